//! The loader of CMS's own format, for batch tasks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds, unsupported};
use super::yaml::Yaml;
use crate::compare::{Comparison, Spacing};
use crate::error::usage;
use crate::problem::{Aggregate, Convention, CreditRule, Part, Program, Role, Scoring, Subtask};
use crate::problem::{CasePlan, CaseSource, Grader, NamedFiles, Problem};
use crate::remarks::{self, PassedOver};
use crate::store::files;
use crate::text::escape;

#[rustfmt::skip]
const DECISIVE_KEYS: &[&str] = &[
    "time_limit", "timeout", "memory_limit", "memlimit", "infile", "outfile", "n_input", "output_only",
];
#[rustfmt::skip]
const HARMLESS_KEYS: &[&str] = &[
    "name", "nome_breve", "title", "nome", "version", "primary_language", "public_testcases", "risultati",
    "total_value", "score_mode", "score_precision", "score_type", "score_type_parameters", "feedback_level",
    "max_submission_number", "max_user_test_number", "min_submission_interval", "min_user_test_interval",
    "token_mode", "token_initial", "token_max", "token_total", "token_max_number", "token_min_interval",
    "token_gen_initial", "token_gen_number", "token_gen_interval", "token_gen_time", "token_gen_max",
];

/// The extensions of a task's programs. Of several with one name, the last is taken.
const KINDS: [&str; 6] = ["", "py", "java", "rs", "c", "cpp"];

pub fn load(folder: &Path) -> Result<Loaded> {
    let task = Yaml::read(&folder.join("task.yaml"))?;
    task.check_keys(DECISIVE_KEYS, HARMLESS_KEYS)?;
    if task.is_set("output_only")? {
        return Err(task.unsupported("output_only"));
    }
    let inside = |name| files::entries(&folder.join(name));
    let is_called = |path: &PathBuf, names: &[&str]| names.contains(&&*files::stem(path));
    let helpers = [inside("check"), inside("cor"), inside("sol")].concat();
    if let Some(path) = helpers.iter().find(|path| is_called(path, &["manager", "stub", "grader"]))
    {
        return Err(unsupported(path, "a manager or a grader of CMS's"));
    }
    // CMS runs the executable, which may be for another machine than this.
    let checkers = helpers.iter().filter(|path| {
        is_called(path, &["checker", "correttore"]) && !path.starts_with(folder.join("sol"))
    });
    let rank = |path: &&PathBuf| KINDS.iter().position(|one| *one == files::extension(path));
    let checker = checkers.max_by_key(rank);
    let solutions = helpers.iter().filter(|path| is_called(path, &["solution", "soluzione"]));
    let solution = solutions.filter(|path| rank(path) > Some(0)).max_by_key(rank);
    // Several keys also go by an older name.
    let either = |key, older| if task.get(key).is_some() { key } else { older };
    let title = task.text(either("title", "nome"))?.or(task.text(either("name", "nome_breve"))?);
    let mut problem = Problem::package(title.unwrap_or_default(), folder);
    problem.reference = solution.map(|path| package::reference(path));
    let limits = &mut problem.limits;
    limits.time = task.number(either("time_limit", "timeout"), seconds)?.unwrap_or(limits.time);
    limits.memory =
        task.number(either("memory_limit", "memlimit"), mebibytes)?.unwrap_or(limits.memory);
    let is_absent = |wanted| task.keys().all(|key| key != wanted);
    let named = |key, usual: &str| {
        let name = if is_absent(key) { Some(usual.to_owned()) } else { task.text(key)? };
        let name = name.filter(|name| !name.is_empty()).map(|name| files::plain_file_name(&name));
        name.transpose().map_err(|why| task.mistake(key, why))
    };
    problem.named_files = NamedFiles {
        input: named("infile", "input.txt")?,
        output: named("outfile", "output.txt")?,
    };
    problem.grader = match checker {
        Some(path) => Grader::Programs(vec![Program::new(Role::Checker, path, Convention::Cms)]),
        None => Grader::Compare(Comparison::spaced(Spacing::Breaks)),
    };

    let mut inputs = inside("input");
    for number in 0..task.number("n_input", |number| Ok(number as usize))?.unwrap_or(inputs.len()) {
        inputs.retain(|path| !path.ends_with(format!("input{number}.txt")));
        let [input, answer] = ["input", "output"]
            .map(|side| package::member(folder, format!("{side}/{side}{number}.txt")));
        let source = CaseSource::Official { input: input?, answer: answer? };
        problem.add_case(CasePlan::new(format!("secret/{number}"), "", source));
    }
    remarks::pass_over(inputs.iter().map(|path| PassedOver::new(path, "it lies past `n_input`")));
    problem.scoring = Some(scoring(&task, folder, problem.cases.len())?);
    Ok(problem.into())
}

/// Points, and the cases: the next so many, or those whose codenames match or are listed.
#[derive(Deserialize)]
struct Parameter(f64, Members);

#[derive(Deserialize)]
#[serde(untagged)]
enum Members {
    Count(usize),
    Pattern(String),
    Listed(Vec<String>),
}

/// Without subtasks, every case is worth the same.
fn scoring(task: &Yaml, folder: &Path, count: usize) -> Result<Scoring> {
    const KEY: &str = "score_type_parameters";
    let case = |number: usize| Part::Case(format!("secret/{number}"), None);
    let summed = |points: f64| {
        let whole = Subtask {
            parts: (0..count).map(case).collect(),
            ..Subtask::new("all", Aggregate::Sum, Some(points))
        };
        Scoring::sum_of(vec![whole], CreditRule::Fraction)
    };
    // CMS heeds these keys only if it has all three.
    let stated =
        task.text("score_type")?.zip(task.get(KEY)).filter(|_| task.get("n_input").is_some());
    let parameters: Vec<Parameter> = match stated {
        Some((kind, value)) if kind == "GroupMin" => serde_json::from_value(value.clone())
            .map_err(|_| {
                task.mistake(KEY, "expected a list of points and cases, as in [[30, 5], [70, 10]]")
            })?,
        Some((kind, _)) if kind == "Sum" => {
            return Ok(summed(task.number(KEY, Ok)?.unwrap_or_default() * count as f64));
        }
        Some(_) => return Err(task.unsupported("score_type")),
        None => subtasks_in(&folder.join("gen/GEN"))?,
    };
    if parameters.is_empty() {
        return Ok(summed(task.number("total_value", Ok)?.unwrap_or(100.0)));
    }
    let codename = |number: &usize| format!("{number:03}");
    let mut in_order = (0..count).sorted_by_key(codename);
    let mut subtasks = Vec::new();
    for (number, Parameter(points, members)) in parameters.into_iter().enumerate() {
        let parts = match members {
            Members::Count(next) => in_order.by_ref().take(next).map(case).collect_vec(),
            Members::Listed(names) => {
                (0..count).filter(|one| names.contains(&codename(one))).map(case).collect()
            }
            Members::Pattern(pattern) => {
                let pattern =
                    Regex::new(&format!("^(?:{pattern})")).map_err(|why| task.mistake(KEY, why))?;
                (0..count).filter(|one| pattern.is_match(&codename(one))).map(case).collect()
            }
        };
        if parts.is_empty() {
            return Err(task.mistake(KEY, format!("subtask {number} has no cases")));
        }
        subtasks.push(Subtask {
            parts,
            ..Subtask::new(format!("subtask{number}"), Aggregate::Min, Some(points))
        });
    }
    Ok(Scoring::sum_of(subtasks, CreditRule::Fraction))
}

/// In this file `#ST: 30` starts a subtask, and each command or `#COPY:` is a case.
fn subtasks_in(path: &Path) -> Result<Vec<Parameter>> {
    let text = if path.exists() { files::read_text(path)? } else { String::new() };
    let mut subtasks = Vec::new();
    for line in text.lines() {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let points = points.trim().parse().map_err(|_| {
                usage!("{}: expected points in `{}`", escape::path(path), escape::inert(line))
            })?;
            subtasks.push(Parameter(points, Members::Count(0)));
        } else if let Some(Parameter(_, Members::Count(cases))) = subtasks.last_mut() {
            *cases +=
                usize::from(!command.trim().is_empty() || comment.trim().starts_with("COPY:"));
        }
    }
    Ok(subtasks)
}
