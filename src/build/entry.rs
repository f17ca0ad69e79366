//! Tells a program from other files, and a whole one from a part.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::csharp;
use super::{is_native_executable, java, tokens};
use crate::store::files;
use crate::text::decode;

pub const C_SOURCES: [&str; 5] = ["c", "cpp", "cc", "cxx", "c++"];
const C_HEADERS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inc", "ipp", "tpp"];
const OTHER_SOURCES: [&str; 9] = ["py", "cs", "java", "kt", "go", "rs", "js", "cjs", "mjs"];

/// Languages that a config file may add, and second names for the others.
const OTHER_LANGUAGES: &[&str] = &[
    "pl", "r", "jl", "fs", "vb", "f90", "cr", "ex", "exs", "erl", "clj", "lisp", "scm", "rkt",
    "groovy", "kts", "ipynb", "awk", "asm", "cob", "adb", "m", "v", "sh", "swift", "rb", "ts",
    "php", "scala", "hs", "ml", "lua", "pas", "d", "zig", "dart", "nim", "py3", "pypy",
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

/// Whether it is C or C++. A header without an extension is told from data by its directives.
pub fn is_c_code(path: &Path) -> bool {
    const DIRECTIVES: [&str; 5] = ["#include", "#pragma ", "#ifndef ", "#ifdef ", "#define "];
    let has_directive = |head: Vec<u8>| {
        let is_directive = |line: &str| DIRECTIVES.iter().any(|start| line.starts_with(start));
        !is_native_executable(&head) && decode::text(&head).lines().any(is_directive)
    };
    match path.extension() {
        Some(_) => [&C_SOURCES[..], &C_HEADERS].concat().contains(&&*files::extension(path)),
        None => files::head(path, 1 << 16).is_some_and(has_directive),
    }
}

/// Whether a source with this extension can be started. A script counts if it prints.
pub fn starts(extension: &str, text: &str) -> bool {
    let prints = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    match extension {
        "java" => java::entry_point(text).main_class.is_some(),
        "cs" => csharp::starts(text),
        "py" => prints(&["print(", "print (", "stdout", "__main__", "os.write"]),
        "js" | "cjs" | "mjs" => prints(&["console.log", "stdout"]),
        _ => tokens::split(text).windows(2).any(|pair| pair == ["main", "("]),
    }
}
