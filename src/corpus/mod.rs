//! Cases: making the planned ones, finding stored ones, choosing among them, and writing them.

mod case;
mod derived;
mod loose_names;
mod manifest;
pub mod pairs;
mod pipeline;
mod planned;
mod saved;
mod select;
mod stored;
mod write;

pub use case::{Case, Corpus};
pub use manifest::{ListedCase, Manifest};
pub use pairs::PassedOver;
pub use pipeline::{Caching, Made, Pipeline, TestData};
pub use planned::{planned, planned_among};
pub use select::{Filter, Shard};
pub use stored::{prepare, recognise};
pub use write::{USUAL_FOLDER, generate};
