//! The few changes that let a source run outside the project in which it was written.

use itertools::Itertools;

use super::{raw_bytes, tokens};

/// The text of a source with this extension, changed as its language needs.
pub fn any(extension: &str, text: &str) -> String {
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    match extension {
        "java" => java(text),
        "go" => go(text),
        "kt" => kotlin(text),
        "py" => python(text),
        _ => text.to_owned(),
    }
}

/// A Go program must be in `package main`, whatever its folder was called.
fn go(text: &str) -> String {
    match tokens::split(text)[..] {
        ["package", name, ..] => tokens::replace(text, &[name], "main"),
        _ => text.to_owned(),
    }
}

/// The JVM keeps packages under `java.` for itself, though javac accepts them.
fn java(text: &str) -> String {
    let tokens = tokens::split(text);
    let ["package", "java", ..] = tokens[..] else { return text.to_owned() };
    let package = tokens[1..].split(|token| *token == ";").next().unwrap_or_default();
    let is_declared = |name: &str| {
        tokens.windows(2).any(|pair| super::java::declares_type(pair[0]) && pair[1] == name)
    };
    let names_own_type = |at: &usize| matches!(tokens[*at..].strip_prefix(package), Some([".", name, ..]) if is_declared(name));
    let uses = [1].into_iter().chain((2..tokens.len()).filter(names_own_type));
    tokens::replace(text, &uses.map(|at| tokens[at]).collect::<Vec<_>>(), "java_")
}

/// kotlinc names the jar's main class without regard to `@file:JvmName`.
fn kotlin(text: &str) -> String {
    let tokens = tokens::split(text);
    let annotation = tokens.windows(4).find(|words| *words == ["@", "file", ":", "JvmName"]);
    tokens::replace(text, annotation.map_or(&[], |words| &words[3..]), "Suppress")
}

/// The text is UTF-8 now, whatever its first two lines declare, unless its code has other bytes.
pub fn python(text: &str) -> String {
    let is_utf8 = raw_bytes::line_in_code("py", text).is_none();
    let mut lines = text.split_inclusive('\n').map(String::from).collect_vec();
    for line in
        lines.iter_mut().take(2).filter(|line| is_utf8 && line.trim_start().starts_with('#'))
    {
        *line = line.replace("coding:", "coding ").replace("coding=", "coding ");
    }
    lines.concat()
}

/// Whether JavaScript has an `import` statement, which only a module may.
pub fn is_module(text: &str) -> bool {
    tokens::split(text).windows(2).any(|pair| {
        let follows = pair[1].starts_with(['{', '*', '"', '\'']) || tokens::is_word(pair[1]);
        pair[0] == "import" && follows
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_is_changed_never_a_comment_or_a_string() {
        assert_eq!(go("// package a\npackage b\nvar b"), "// package a\npackage main\nvar b");
        let imports = "import java.util.List; import java_.A.B; class A { enum B {} }";
        let adapted = format!("// package java;\npackage java_; {imports}");
        assert_eq!(java(&adapted.replace("java_", "java")), adapted);
        assert_eq!(
            kotlin("// @file:JvmName(\n@file:JvmName(\"A\")"),
            "// @file:JvmName(\n@file:Suppress(\"A\")"
        );
        assert_eq!(python("'''\n# coding: cp949 '''\n"), "'''\n# coding  cp949 '''\n");
        assert!(is_module("// const fs = require('fs')\nimport fs from 'fs'"));
        assert!(!is_module("/*\nimport fs\n*/ import('fs'); `\nimport a`"));
    }
}
