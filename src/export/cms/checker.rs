//! The checker of a task for CMS, which must be one executable file in CMS's convention.

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::refusal;
use crate::build::{Built, PARTIAL_CREDIT_BASE, Source};
use crate::compare::{Comparison, Spacing};
use crate::export::contents::{Contents, Materials};
use crate::export::graders;
use crate::problem::{Convention, CreditRule, Grader};
use crate::store::Data;

pub fn add(contents: &mut Contents, materials: &Materials) -> Result<()> {
    let problem = materials.problem;
    let source = match &problem.grader {
        Grader::Compare(how) if *how == Comparison::spaced(Spacing::Breaks) => return Ok(()),
        Grader::Compare(how) => {
            if how.spacing != Spacing::Free {
                contents.warnings.push(
                    "the task's checker compares by tokens, so it accepts any spacing".into(),
                );
            }
            Source::from_text(materials.languages.named("cpp")?, &comparer(*how), "cpp")
        }
        Grader::Programs(programs) => {
            let program = &programs[0];
            if !program.arguments.is_empty() || program.reads_trimmed {
                return Err(refusal("a checker that needs arguments or trimmed files"));
            }
            let source = materials.tool(program)?;
            let settings = [
                ("IS_ICPC", i32::from(program.convention == Convention::Icpc)),
                ("TAKES_SHARES", graders::takes_partial_credit(problem).into()),
                ("WHOLE", if problem.credit_rule() == CreditRule::Percent { 100 } else { 1 }),
                ("PERCENT_BASE", PARTIAL_CREDIT_BASE),
                ("ANY_EXIT", program.rejects_by_any_exit.into()),
            ];
            let fill = |adapter: &str| {
                settings.iter().fold(adapter.to_owned(), |text, (name, value)| {
                    text.replace(name, &value.to_string())
                })
            };
            let modules = source.files.keys().filter(|name| !name.starts_with("guard/")).count();
            match (source.extension(), program.convention) {
                (_, Convention::Cms) if source.language.is_none() => {
                    contents.add("check/checker", Data::file(&program.path)).is_executable = true;
                    return Ok(());
                }
                ("c" | "cpp", Convention::Cms) => source,
                ("c" | "cpp", _) => source.with_text(format!(
                    "{}\n{}",
                    source.text(),
                    fill(include_str!("adapter.h"))
                )),
                ("py", convention) if modules == 1 => {
                    let script = match convention {
                        Convention::Cms => format!("#!/usr/bin/env python3\n{}", source.text()),
                        _ => fill(include_str!("adapter.py"))
                            .replace("\"SOURCE\"", &json!(source.text()).to_string()),
                    };
                    contents.add_text("check/checker.py", script.clone());
                    contents.add_script("check/checker".into(), script);
                    contents.notes.push("the checker needs python3 on CMS's workers".into());
                    return Ok(());
                }
                _ => {
                    return Err(refusal(
                        "this checker as one executable; write it in C, C++ or one file of Python",
                    ));
                }
            }
        }
    };
    for (name, bytes) in &source.files {
        let name = if *name == source.file_name {
            format!("checker.{}", source.extension())
        } else {
            name.clone()
        };
        contents.add_text(format!("check/{name}"), bytes.clone());
    }
    // Without this file CMS would compare in its own way, in silence.
    let engine = materials.engine;
    let binary = match engine
        .builder
        .build(&mut engine.worker().runner, &source.with_flags(&["-static", "-s"]))?
    {
        Built::Ready(executable) => {
            executable.binary().context("the checker does not build into one file")?
        }
        Built::Rejected(message) => {
            bail!("the checker does not build statically, as CMS needs\n| {}", message.join("\n| "))
        }
    };
    contents.add("check/checker", binary).is_executable = true;
    Ok(())
}

fn comparer(how: Comparison) -> String {
    let error = |error: Option<f64>| format!("{:e}", error.unwrap_or(0.0));
    include_str!("compare.cpp")
        .replace("IGNORES_CASE", &how.ignores_case.to_string())
        .replace("HAS_TOLERANCE", &how.tolerance.is_some().to_string())
        .replace("ABSOLUTE", &error(how.tolerance.and_then(|one| one.absolute)))
        .replace("RELATIVE", &error(how.tolerance.and_then(|one| one.relative)))
}
