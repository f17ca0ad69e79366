//! Tells a program from other files, and a whole one from a part.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{is_native_executable, java, tokens};
use crate::store::files;

pub const C_SOURCES: [&str; 5] = ["c", "cpp", "cc", "cxx", "c++"];
const C_HEADERS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inc", "ipp", "tpp"];
const OTHER_SOURCES: [&str; 8] = ["py", "java", "kt", "go", "rs", "js", "cjs", "mjs"];

/// Languages that a config file may add, and second names for the others.
const OTHER_LANGUAGES: &[&str] = &[
    "pl", "r", "jl", "fs", "vb", "f90", "cr", "ex", "exs", "erl", "clj", "lisp", "scm", "rkt",
    "groovy", "kts", "ipynb", "awk", "asm", "cob", "adb", "m", "v", "sh", "cs", "swift", "rb",
    "ts", "php", "scala", "hs", "ml", "lua", "pas", "d", "zig", "dart", "nim", "py3", "pypy",
];

/// Whether it is named as a program's source, in any language.
pub fn is_source(path: &Path) -> bool {
    [&C_SOURCES[..], &OTHER_SOURCES, OTHER_LANGUAGES].concat().contains(&&*files::extension(path))
}

/// Whether it is a compiled program.
pub fn is_executable(path: &Path) -> bool {
    !["so", "o", "dylib"].contains(&&*files::extension(path))
        && path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
        && files::head(path, 4).is_some_and(|head| is_native_executable(&head))
}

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
