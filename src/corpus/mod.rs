//! Cases: making the planned ones, finding stored ones, choosing among them, and writing them.

mod case;
mod derived;
mod gaps;
pub mod loose_names;
mod manifest;
pub mod pairs;
mod pipeline;
mod planned;
mod quests;
mod saved;
pub mod search;
mod select;
mod stored;
mod survey;
mod wanted;
mod write;

pub use case::{Case, Corpus};
pub use manifest::{ListedCase, Manifest};
pub use pipeline::{Caching, Evaluated, Made, Pipeline, SelfRejection, TestData};
pub use planned::{check_answers, planned, planned_among};
pub use select::{Filter, Shard};
pub use stored::{prepare, recognise};
pub use write::{USUAL_FOLDER, generate};
