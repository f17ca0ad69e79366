//! Loaders: each parses one source of problems into a [`Problem`](crate::problem::Problem).

mod archive;
mod beside;
mod cargo_compete;
mod choose;
mod claim;
mod cms;
mod cph;
mod hardcase_toml;
mod icpc;
mod layout;
mod library_checker;
mod loaded;
mod loose;
mod package;
mod parts;
mod polygon;
mod requested;
mod saved;
mod selection;
mod settings;
mod spec;
mod statement;
mod stored;
mod subtasks;
mod testcase_ac;
mod unzip;
mod yaml;

pub use self::statement::StatementFile;
pub use archive::Archive;
pub use beside::Beside;
pub use choose::{Choice, Job, Request, choose};
pub use hardcase_toml::TEMPLATE;
pub use layout::CONFIG_FILE;
pub use parts::{Compare, Parts};
pub use selection::add_found_cases;
pub use unzip::unpacked;
