//! The settings that other tools keep beside loose cases. Each is honoured, or refused by name.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds};
use super::yaml::Yaml;
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::problem::{Convention, Grader, Problem, Program, Role};
use crate::store::files;
use crate::text::escape;
use crate::text::units::{parse_duration, parse_size};

/// Applies a file to the problem. Returns the setting that it could not, if there is one.
type Reader = fn(&Yaml, &mut Problem) -> Result<Option<String>>;

/// A file's name, words of which it must hold one, and whose it then is.
const TOOLS: [(&str, &[&str], &str, Option<Reader>); 10] = [
    (
        "config.yaml",
        &["time:", "memory:", "checker", "subtasks:", "interactor:", "filename:"],
        "Hydro",
        Some(hydro),
    ),
    ("config.yml", &["time_limit", "memory_limit", "sinol"], "sinol-make", Some(sinol)),
    ("metadata.json", &["sample_in_pattern", "judge_type"], "atcoder-tools", Some(atcoder_tools)),
    ("scorer.cpp", &[""], "tcframe", None),
    ("communicator.cpp", &[""], "tcframe", None),
    ("spec.cpp", &["TimeLimit(", "MemoryLimit("], "tcframe", None),
    ("PROBLEM", &["problem("], "Rime", None),
    ("init.yml", &["test_cases", "archive:"], "DMOJ", None),
    ("problem.conf", &["n_tests"], "UOJ", None),
    ("data.yml", &["subtasks:", "specialJudge:", "inputFile:"], "SYZOJ", None),
];

pub fn apply(folders: &[PathBuf], loaded: &mut Loaded) -> Result<()> {
    let mut seen = HashSet::new();
    for folder in folders.iter().filter(|one| seen.insert(files::shortened(one))) {
        for (name, signs, tool, reader) in TOOLS {
            let file = files::shortened(&folder.join(name));
            if !files::read_text(&file)
                .is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
            {
                continue;
            }
            let unread = match reader {
                Some(read) => read(&Yaml::read(&file)?, &mut loaded.problem)?,
                None => Some("it".into()),
            };
            let name = escape::path(&file);
            loaded.unread_settings = loaded.unread_settings.take().or(unread.map(|what| {
                format!("{name} is {tool}'s, and hardcase does not read {what}; set the limits with flags")
            }));
            loaded.problem.picked_up.extend(reader.map(|_| file));
        }
    }
    Ok(())
}

fn first_key(config: &Yaml, keys: &[&str]) -> Option<String> {
    keys.iter().find(|key| config.get(key).is_some()).map(|key| format!("its `{key}`"))
}

fn hydro(config: &Yaml, problem: &mut Problem) -> Result<Option<String>> {
    let with_unit = |key: &str, unit: &str| {
        anyhow::Ok(
            config
                .text(key)?
                .map(|text| if text.ends_with(char::is_numeric) { text + unit } else { text }),
        )
    };
    let time = with_unit("time", "ms")?.map(|text| parse_duration(&text)).transpose();
    let memory = with_unit("memory", "m")?.map(|text| parse_size(&text)).transpose();
    problem.state_limits(
        time.map_err(|why| config.mistake("time", why))?,
        memory.map_err(|why| config.mistake("memory", why))?,
    );
    if let Some(name) = config.text("filename")? {
        let name = files::plain_file_name(&name).map_err(|why| config.mistake("filename", why))?;
        problem.named_files.input = Some(format!("{name}.in"));
        problem.named_files.output = Some(format!("{name}.out"));
    }
    let checker = config
        .text("checker")
        .ok()
        .flatten()
        .and_then(|name| package::member(files::parent(&config.file), name).ok());
    problem.grader = match (config.text("checker_type")?.as_deref(), checker) {
        (None | Some("default"), None) if config.get("checker").is_none() => {
            Grader::Compare(Comparison::spaced(Spacing::Lines))
        }
        (Some("testlib"), Some(path)) => {
            Grader::Programs(vec![Program::new(Role::Checker, path, Convention::Testlib)])
        }
        _ => return Ok(first_key(config, &["checker", "checker_type"])),
    };
    let nested = ["subtasks", "cases"]
        .map(|key| config.get(key).map(ToString::to_string).unwrap_or_default())
        .concat();
    if !nested.is_empty() {
        log::info!("the subtasks in {} are not scored", escape::path(&config.file));
    }
    let kind = config
        .text("type")?
        .filter(|kind| kind != "default")
        .map(|kind| format!("the type `{kind}`"));
    let has_limits = nested.contains("\"time\":") || nested.contains("\"memory\":");
    Ok(kind
        .or(has_limits.then(|| "the limits of its subtasks".into()))
        .or(first_key(config, &["interactor", "user_extra_files"])))
}

fn sinol(config: &Yaml, problem: &mut Problem) -> Result<Option<String>> {
    problem.state_limits(
        config.number("time_limit", |millis| seconds(millis / 1000.0))?,
        config.number("memory_limit", |kib| mebibytes(kib / 1024.0))?,
    );
    let programs = files::entries(&config.file.with_file_name("prog"));
    let is_judge =
        |path: &&PathBuf| ["chk", "soc"].iter().any(|end| files::stem(path).ends_with(end));
    let keys = [
        "time_limits",
        "memory_limits",
        "override_limits",
        "extra_compilation_files",
        "extra_execution_files",
    ];
    Ok(programs.iter().find(is_judge).map(|path| escape::path(path)).or(first_key(config, &keys)))
}

fn atcoder_tools(metadata: &Yaml, problem: &mut Problem) -> Result<Option<String>> {
    problem.state_limits(metadata.number("timeout_ms", |millis| seconds(millis / 1000.0))?, None);
    let judge = metadata.section("judge")?;
    match (judge.text("judge_type")?.as_deref(), judge.number("diff", Tolerance::checked)?) {
        (None | Some("normal"), _) => {}
        (Some("decimal"), Some(Tolerance { absolute, relative })) => {
            let kind = judge.text("error_type")?.unwrap_or_default();
            let tolerance = Tolerance {
                absolute: absolute.filter(|_| kind != "relative"),
                relative: relative.filter(|_| kind != "absolute"),
            };
            problem.grader =
                Grader::Compare(Comparison { tolerance: Some(tolerance), ..Comparison::TOKENS });
        }
        (Some(kind), _) => return Ok(Some(format!("the `judge_type` `{kind}`"))),
    }
    Ok(None)
}
