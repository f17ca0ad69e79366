//! Loaders: each parses one source of problems into a [`Problem`](crate::problem::Problem).

mod choose;
mod hardcase_toml;
mod parts;
mod spec;
mod stored;

pub use choose::{choose, for_foreign_cases, problem_around, without_rules};
pub use hardcase_toml::{CONFIG_FILE, TEMPLATE};
pub use parts::Parts;
