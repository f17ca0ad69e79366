//! Collects the headers, modules and other sources that a program uses.
//!
//! They are copied beside the main file. The build then needs no access to the user's folders,
//! its cache key covers exactly the files that it uses, and it can be exported as it is.

mod header_path;
mod headers;
mod modules;
mod siblings;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use headers::Headers;

use super::library::Includes;
use super::source::Source;

/// Adds to `source` what its main file, which lies at `path`, needs. Returns where those files are.
pub fn gather(source: &mut Source, path: &Path, includes: Includes) -> Result<Vec<PathBuf>> {
    match source.extension() {
        "py" => modules::gather(source, path, includes),
        "c" | "cpp" => {
            let mut headers = Headers::new(includes, path, source, None);
            headers.add(source, path, source.file_name.clone())?;
            headers.add_implementations(source)?;
            Ok(headers.into_paths())
        }
        _ => siblings::gather(source, path, includes),
    }
}
