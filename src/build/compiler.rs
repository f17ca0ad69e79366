//! What hardcase knows of particular compilers, beyond a language's commands.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::language::Language;

/// Where a compiler lists the files that it read, in make's syntax.
pub const READS_FILE: &str = ".reads";
/// In a build, the headers that count where the system has none of their name.
pub const FALLBACK_FOLDER: &str = "fallback";
/// C++23, under the name that GCC 11 and Clang 13 also know.
pub const NEWEST_CPP: &str = "-std=gnu++2b";

#[rustfmt::skip]
pub const SANITIZERS: &[&str] = &[
    "-Og", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// GCC or Clang, for C or C++.
    CFamily,
    Rustc,
    Other,
}

impl Compiler {
    pub fn of(language: &Language) -> Self {
        let name = language.build.first().and_then(|word| Path::new(word).file_name()?.to_str());
        let is =
            |known: &[&str]| name.unwrap_or_default().split('-').any(|part| known.contains(&part));
        if is(&["gcc", "g++", "cc", "c++", "clang", "clang++"]) {
            Self::CFamily
        } else if is(&["rustc"]) {
            Self::Rustc
        } else {
            Self::Other
        }
    }

    /// The flags that make it write [`READS_FILE`], if it can.
    pub fn listing_flags(self) -> Vec<String> {
        match self {
            Self::CFamily => vec!["-MD".into(), "-MF".into(), READS_FILE.into()],
            Self::Rustc => vec![format!("--emit=link,dep-info={READS_FILE}")],
            Self::Other => Vec::new(),
        }
    }
}

/// The files in a make rule that lie outside the build's folder.
pub fn outside_files(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split_ascii_whitespace().filter(|word| !word.ends_with(':'));
    let paths = words.map(|word| PathBuf::from(word.replace('\0', " ")));
    paths.filter(|path| path.is_absolute() || path.starts_with("..")).sorted().dedup().collect()
}

/// A stand-in for `<bits/stdc++.h>`, which only GCC's own library has.
pub fn all_headers() -> String {
    const HEADERS: &str = "cassert cctype cerrno cfenv cfloat cinttypes climits clocale cmath csetjmp \
        csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype algorithm any array \
        atomic bit bitset charconv chrono compare complex concepts condition_variable deque exception \
        format forward_list fstream functional future initializer_list iomanip ios iostream istream \
        iterator limits list locale map memory mutex new numbers numeric optional ostream queue random \
        ranges ratio regex set span sstream stack stdexcept streambuf string string_view thread tuple \
        type_traits typeinfo unordered_map unordered_set utility valarray variant vector";
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    HEADERS.split_whitespace().map(include).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_gives_the_outside_files_with_their_spaces() {
        let rule = "main: main.c own.h /usr/a.h \\\n /my\\ lib/b.h\n/usr/a.h:\n";
        assert_eq!(outside_files(rule), ["/my lib/b.h", "/usr/a.h"].map(PathBuf::from));
    }
}
