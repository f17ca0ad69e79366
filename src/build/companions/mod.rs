//! Collects the headers and modules that a problem setter's program uses.
//!
//! They are copied beside the main file. The build then needs no access to the setter's
//! folders, its cache key covers exactly the files that it uses, and it can be exported as it is.

mod headers;
mod includes;
mod modules;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
pub use includes::Includes;

use crate::store::files;

/// Adds to `files` what the one at `path`, which they hold as `main_name`, needs.
pub fn gather(
    files: &mut BTreeMap<String, Vec<u8>>,
    main_name: &str,
    path: &Path,
    includes: Includes,
) -> Result<()> {
    match files::extension(Path::new(main_name)).as_str() {
        _ if matches!(includes, Includes::Within([])) => Ok(()),
        "py" => modules::gather(files, main_name, path, includes),
        "c" | "cpp" => headers::gather(files, main_name, path, includes),
        _ => Ok(()),
    }
}
