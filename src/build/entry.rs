//! Tells a whole program from a part of one.

use std::path::Path;

use super::{java, tokens};
use crate::store::files;

pub const C_SOURCES: [&str; 5] = ["c", "cpp", "cc", "cxx", "c++"];
const C_HEADERS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inc", "ipp", "tpp"];
const OTHER_SOURCES: [&str; 8] = ["py", "java", "kt", "go", "rs", "js", "cjs", "mjs"];

pub fn is_code(path: &Path) -> bool {
    [&C_SOURCES[..], &C_HEADERS, &OTHER_SOURCES].concat().contains(&&*files::extension(path))
}

/// Whether a source with this extension can be started. A script counts if it prints.
pub fn starts(extension: &str, text: &str) -> bool {
    let prints = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    match extension {
        "java" => java::entry_point(text).main_class.is_some(),
        "py" => prints(&["print(", "print (", "stdout", "__main__", "os.write"]),
        "js" | "cjs" | "mjs" => prints(&["console.log", "stdout"]),
        _ => tokens::split(text).windows(2).any(|pair| pair == ["main", "("]),
    }
}
