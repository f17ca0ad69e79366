//! The loader of CMS's own format, as far as a task is a plain one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds, unsupported};
use super::yaml::Yaml;
use crate::compare::{Comparison, Spacing};
use crate::problem::{CasePlan, CaseSource, Grader, NamedFiles, Problem};
use crate::remarks::{self, PassedOver};
use crate::store::files;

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
    let checker = helpers.iter().find(|path| is_called(path, &["checker", "correttore"]));
    let lacks_grader =
        checker.map(|path| unsupported(path, "a checker in CMS's convention").to_string());

    // Several keys also go by an older name.
    let either = |key, older| if task.get(key).is_some() { key } else { older };
    let title = task.text(either("title", "nome"))?.or(task.text(either("name", "nome_breve"))?);
    let mut problem = Problem::package(title.unwrap_or_default(), folder);
    let limits = &mut problem.limits;
    limits.time = task.number(either("time_limit", "timeout"), seconds)?.unwrap_or(limits.time);
    limits.memory =
        task.number(either("memory_limit", "memlimit"), mebibytes)?.unwrap_or(limits.memory);
    let is_absent = |wanted| task.keys().all(|key| key != wanted);
    let named = |key, usual: &str| {
        let name = if is_absent(key) { Some(usual.to_owned()) } else { task.text(key)? };
        let name = name.filter(|name| !name.is_empty()).map(|name| package::plain_file_name(&name));
        name.transpose().map_err(|why| task.mistake(key, why))
    };
    problem.named_files = NamedFiles {
        input: named("infile", "input.txt")?,
        output: named("outfile", "output.txt")?,
    };
    problem.grader = Grader::Compare(Comparison::spaced(Spacing::Breaks));
    if task.get("score_type_parameters").is_some()
        || files::read_text(&folder.join("gen/GEN")).is_ok_and(|text| text.contains("ST:"))
    {
        log::info!("the subtasks of {} are not scored", problem.name);
    }
    let mut inputs = inside("input");
    for number in 0..task.number("n_input", |number| Ok(number as usize))?.unwrap_or(inputs.len()) {
        inputs.retain(|path| !path.ends_with(format!("input{number}.txt")));
        let [input, answer] = ["input", "output"]
            .map(|side| package::member(folder, format!("{side}/{side}{number}.txt")));
        let source = CaseSource::Official { input: input?, answer: answer? };
        problem.add_case(CasePlan::new(format!("secret/{number}"), "", source));
    }
    remarks::pass_over(inputs.iter().map(|path| PassedOver::new(path, "it lies past `n_input`")));
    Ok(Loaded { lacks_grader, ..problem.into() })
}
