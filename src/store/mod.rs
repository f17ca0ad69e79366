//! What is kept on disk: the cache, safe reading and writing, hashes, and versioned files.

pub mod cache;
mod data;
pub mod files;
pub mod hash;
pub mod json;
pub mod output;
mod toml_file;

pub use data::Data;
pub use toml_file::TomlFile;
