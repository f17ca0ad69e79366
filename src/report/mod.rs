//! Turns results into text, pictures and files. Nothing here judges, reads a file or prints.

pub mod audit;
mod commands;
pub mod csv;
mod detail;
mod diff;
pub mod harden;
pub mod html;
pub mod image;
pub mod json;
pub mod junit;
mod layout;
pub mod markdown;
pub mod picture;
mod reports;
mod scores;
pub mod stress;
mod summary;
pub mod terminal;
#[cfg(test)]
mod tests;

pub use commands::Commands;
pub use detail::Detail;
pub use layout::table;
pub use reports::{Report, Reports};
