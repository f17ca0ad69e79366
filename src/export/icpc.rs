//! The two versions of the ICPC problem package. No one layout passes both their validators.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::contents::{Contents, Materials, Version, portable};
use super::{arguments, graders, groups, programs, statement};
use crate::build::Source;
use crate::compare::{Comparison, Spacing};
use crate::corpus::Case;
use crate::error::usage;
use crate::problem::{Convention, CreditRule, Grader, Problem};
use crate::store::hash::{self, Key};
use crate::store::{Data, files};
use crate::text::units::MIB;
use crate::text::words;

pub fn add_package(contents: &mut Contents, materials: &Materials, version: Version) -> Result<()> {
    let problem = materials.problem;
    check_fits(materials, version)?;
    match materials.board {
        Some(board) => groups::add(contents, materials, board, version)?,
        None => add_data(contents, materials, version)?,
    }
    programs::add_graders(contents, problem)?;
    programs::add_submissions(contents, materials, version)?;
    let listed = || materials.cases.iter().filter_map(|case| case.listed.as_ref());
    let of_groups = problem
        .group_rules()
        .filter_map(|rules| Some((rules.format.as_ref()?, rules.group.as_deref())));
    let whole = problem.format.as_ref().map(|format| format.version()).unwrap_or_default();
    let of_groups = of_groups.filter(|(format, _)| format.version().trim_end() != whole.trim_end());
    for (number, (format, group)) in
        problem.format.iter().map(|format| (format, None)).chain(of_groups).enumerate()
    {
        let source = Source::from_text(
            materials.languages.named("cpp")?,
            &format.validator_source(group),
            "cpp",
        );
        let name =
            group.map_or("validator".into(), |name| format!("group{number}-{}", portable(name)));
        programs::add_input_validator(contents, &name, &source, Convention::Icpc, version);
    }
    for (index, program) in problem.validators.iter().enumerate() {
        let (name, source) = (arguments::validator_name(problem, index), materials.tool(program)?);
        programs::add_input_validator(contents, &name, &source, program.convention, version);
    }
    for path in &problem.idle_validators {
        let inside = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
        for file in
            inside.filter(|entry| entry.path().is_file() && files::is_inside(entry.path(), path))
        {
            let name = file.path().strip_prefix(files::parent(path)).unwrap_or(file.path());
            contents.add(format!("input_validators/{}", name.display()), Data::file(file.path()));
        }
    }
    if !problem.can_validate() && problem.idle_validators.is_empty() {
        contents.notes.push("with no validator, the package accepts only its own inputs".into());
        let digests = listed().map(|one| one.input_sha256.as_str());
        programs::add_digest_validator(contents, "input_validators", digests);
    }

    let (statement_folder, checker_folder) = match version {
        Version::Legacy => {
            add_legacy_settings(contents, problem)?;
            match materials.pdf() {
                Some(pdf) => drop(contents.add("problem.pdf", pdf)),
                None => contents.notes.push(
                    "DOMjudge reads no .tex statement; put a statement.pdf in the problem's folder"
                        .into(),
                ),
            }
            ("problem_statement", "output_validators/checker")
        }
        Version::Current => {
            add_current_settings(contents, problem);
            let empty = problem.grader.interactor().map(|_| hash::of_bytes(b""));
            let digests = listed().map(|one| one.answer_sha256.as_str()).chain(empty.as_deref());
            programs::add_digest_validator(contents, "answer_validators", digests);
            contents.notes.push(
                "DOMjudge reads neither a .tex statement nor this version's comparison settings; \
                 for it, use --format icpc-legacy"
                    .into(),
            );
            ("statement", "output_validator")
        }
    };
    graders::add(contents, checker_folder, materials, version)?;
    if let Grader::Compare(Comparison {
        spacing: Spacing::Lines | Spacing::TrimmedLines | Spacing::Breaks | Spacing::Width,
        ..
    }) = problem.grader
    {
        contents
            .warnings
            .push("the format cannot compare by lines, so the package accepts any spacing".into());
    }
    statement::add(contents, statement_folder, problem, version)
}

/// Refuses what the format cannot hold.
fn check_fits(materials: &Materials, version: Version) -> Result<()> {
    let Problem { named_files, grader, .. } = materials.problem;
    let is_legacy = version == Version::Legacy;
    let refused = [
        (named_files.are_used(), "named input and output files"),
        (is_legacy && materials.problem.passes > 1, "several passes; --format icpc can"),
        (
            materials.board.is_some()
                && materials.cases.iter().any(|case| case.rules.grader.is_some()),
            "groups whose cases are compared in ways of their own",
        ),
        (
            grader.checkers().iter().any(|one| one.arguments != grader.checkers()[0].arguments),
            "output validators with arguments of their own",
        ),
        (
            is_legacy && materials.cases.iter().any(|case| case.rules.grader.is_some()),
            "cases that are compared in ways of their own; --format icpc can",
        ),
    ];
    match refused.iter().find(|(applies, _)| *applies) {
        Some((_, what)) => Err(usage!("this format cannot hold {what}")),
        None => Ok(()),
    }
}

/// Contest systems sort cases as text, so a running number keeps the judging order.
fn add_data(contents: &mut Contents, materials: &Materials, version: Version) -> Result<()> {
    let digits = materials.cases.len().to_string().len();
    let (mut inputs, mut answers) = (HashSet::new(), HashSet::new());
    let is_first = |case: &&Case| {
        let flags = arguments::settings(materials.problem, &case.rules, Version::Current).ok();
        let Some(listed) = &case.listed else { return true };
        let input = (listed.input_sha256.clone(), flags);
        let has_new_answer = answers.insert((input.clone(), listed.answer_sha256.clone()));
        // A package or an interactor may keep half of a case in its answer file. Elsewhere, another
        // answer is only another right output.
        let answer_is_data = case.is_official || !materials.problem.judges_outputs();
        inputs.insert(input) || (answer_is_data && has_new_answer)
    };
    let (cases, repeats): (Vec<_>, Vec<_>) = materials.cases.iter().partition(is_first);
    if !repeats.is_empty() {
        let names: Vec<_> = repeats.iter().map(|case| &case.name).collect();
        contents.notes.push(format!(
            "left out, as the format forbids repeated inputs: {}",
            words::list(&names, 5)
        ));
    }
    let (problem, mut numbers) = (materials.problem, 1..);
    let (samples, secret): (Vec<_>, Vec<_>) =
        cases.into_iter().partition(|case| problem.is_sample(&case.name));
    for (group, cases) in [("sample", samples), ("secret", secret)] {
        let mut placed = Vec::new();
        for (case, number) in cases.into_iter().zip(&mut numbers) {
            let name = portable(case.name.strip_prefix(&format!("{group}/")).unwrap_or(&case.name));
            placed.push((
                format!("{number:0digits$}-{name}"),
                case,
                arguments::settings(problem, &case.rules, version)?,
            ));
        }
        let usual = placed.first().map(|first| first.2.clone()).unwrap_or_default();
        contents.add_yaml(format!("data/{group}/{}", version.settings_file()), [usual.clone()]);
        for run in placed.chunk_by(|a, b| a.2 == b.2) {
            let (first, _, settings) = &run[0];
            // The legacy version has settings only for folders.
            let is_apart = version == Version::Legacy && *settings != usual && group == "secret";
            let folder =
                if is_apart { format!("data/{group}/{first}") } else { format!("data/{group}") };
            if is_apart {
                contents.add_yaml(format!("{folder}/testdata.yaml"), [settings.clone()]);
            }
            for (name, case, _) in run {
                contents.add_case(&format!("{folder}/{name}"), "ans", case, None);
                if version == Version::Current && *settings != usual {
                    contents.add_yaml(format!("{folder}/{name}.yaml"), [settings.clone()]);
                }
            }
        }
    }
    Ok(())
}

fn add_legacy_settings(contents: &mut Contents, problem: &Problem) -> Result<()> {
    let validation = match (
        problem.grader.interactor(),
        problem.credit_rule() == CreditRule::Required,
    ) {
        _ if problem.grader.programs().is_empty() => None,
        // DOMjudge would take any more words for a problem that is not interactive.
        (Some(_), has_score) => {
            contents.warnings.extend(has_score.then(|| "for problemtools, add `score` to the `validation` in problem.yaml; DOMjudge needs it left out".into()));
            Some("custom interactive")
        }
        (None, true) => Some("custom score"),
        (None, false) => Some("custom"),
    };
    let flags = arguments::joined(&arguments::for_outputs(&problem.grader))?;
    let own = json!({
        "type": problem.scoring.as_ref().map(|_| "scoring"),
        "grading": {"objective": problem.scoring.as_ref().filter(|one| one.is_minimised).map(|_| "min")},
        "validation": validation,
        "validator_flags": Some(flags).filter(|flags| !flags.is_empty()),
    });
    contents.add_yaml("problem.yaml", [shared_settings(problem), own]);
    let seconds = problem.limits.time.as_secs_f64();
    contents.add_text(".timelimit", format!("{seconds}\n"));
    contents.add_text("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
    Ok(())
}

fn add_current_settings(contents: &mut Contents, problem: &Problem) {
    let (time, mut all) = (problem.limits.time, shared_settings(problem));
    let kinds = [
        (problem.scoring.is_some(), "scoring"),
        (problem.grader.interactor().is_some(), "interactive"),
        (problem.passes > 1, "multi-pass"),
    ];
    // DOMjudge reads no list.
    all["type"] = match Vec::from_iter(kinds.iter().filter(|kind| kind.0).map(|kind| kind.1))[..] {
        [] => Value::Null,
        [only] => json!(only),
        ref several => json!(several),
    };
    all["problem_format_version"] = json!("2025-09");
    all["languages"] = json!(
        problem
            .languages
            .as_ref()
            .map(|ids| Vec::from_iter(ids.iter().map(|id| programs::language_code(id))))
    );
    all["limits"]["time_limit"] = json!(time.as_secs_f64());
    // The limit must be a multiple of the resolution, which is otherwise a second.
    all["limits"]["time_resolution"] = json!((time.subsec_millis() > 0).then_some(0.001));
    all["limits"]["validation_passes"] = json!(Some(problem.passes).filter(|&passes| passes > 1));
    let constants = &problem.library.constants;
    for (name, variant, text) in constants
        .iter()
        .filter_map(|(key, text)| key.split_once('.').map(|(name, variant)| (name, variant, text)))
    {
        let value = text
            .parse::<i64>()
            .ok()
            .filter(|whole| whole.to_string() == *text)
            .map_or(json!(text), Value::from);
        match constants.keys().filter(|key| key.starts_with(&format!("{name}."))).count() {
            1 if variant == "value" => all["constants"][name] = value,
            _ => all["constants"][name][variant] = value,
        }
    }
    contents.add_yaml("problem.yaml", [all]);
}

/// The tools demand a licence, and `permission` grants nothing.
fn shared_settings(problem: &Problem) -> Value {
    let (name, limits) = (&problem.name, problem.limits);
    json!({
        "name": name,
        "uuid": uuid(name),
        "license": "permission",
        "rights_owner": format!("The authors of {name}"),
        "limits": {
            "memory": limits.memory.div_ceil(MIB),
            "output": limits.output.div_ceil(MIB),
            "code": problem.code_limit.map(|bytes| bytes / 1024),
            "validation_memory": (problem.tool_memory > 0).then_some(problem.tool_memory / MIB),
        },
    })
}

/// Derived from the name, so that exporting again updates a problem instead of adding one.
fn uuid(name: &str) -> String {
    let hex = Key::default().with("hardcase problem").with(name).name();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
