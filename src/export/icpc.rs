//! The two versions of the ICPC problem package. No one layout passes both their validators.

use std::collections::HashSet;

use anyhow::Result;

use super::contents::{Contents, Materials, Version, portable};
use super::{programs, statement};
use crate::build::Source;
use crate::compare::Comparison;
use crate::corpus::Case;
use crate::problem::{Convention, Grader, Problem};
use crate::store::hash::Key;
use crate::text::units::MIB;
use crate::text::words;
use crate::tools::Tool;

pub fn add_package(contents: &mut Contents, materials: &Materials, version: Version) -> Result<()> {
    let problem = materials.problem;
    let source_of = |program| Tool::new(problem, program).source(materials.languages);
    add_data(contents, materials);
    programs::add_submissions(contents, materials, version)?;
    let listed = || materials.cases.iter().filter_map(|case| case.listed.as_ref());
    if let Some(format) = &problem.format {
        let source = Source::from_text(
            materials.languages.named("cpp")?,
            &format.validator_source()?,
            "cpp",
        );
        programs::add_input_validator(contents, "validator", &source, Convention::Icpc, version);
    }
    for (number, program) in (usize::from(problem.format.is_some())..).zip(&problem.validators) {
        let name =
            if number == 0 { "validator".into() } else { format!("validator{}", number + 1) };
        programs::add_input_validator(
            contents,
            &name,
            &source_of(program)?,
            program.convention,
            version,
        );
    }
    if !problem.can_validate() {
        contents.notes.push("with no validator, the package accepts only its own inputs".into());
        let digests = listed().map(|one| one.input_sha256.as_str());
        programs::add_digest_validator(contents, "input_validators", digests);
    }

    let (statement_folder, checker_folder) = match version {
        Version::Legacy => {
            add_legacy_settings(contents, problem);
            contents.notes.push("DOMjudge reads no .tex statement; add problem.pdf for it".into());
            ("problem_statement", "output_validators/checker")
        }
        Version::Current => {
            add_current_settings(contents, problem);
            let digests = listed().map(|one| one.answer_sha256.as_str());
            programs::add_digest_validator(contents, "answer_validators", digests);
            contents.notes.push(
                "DOMjudge reads neither a .tex statement nor this version's comparison settings; \
                 for it, use --format icpc-legacy"
                    .into(),
            );
            ("statement", "output_validator")
        }
    };
    if let Some(checker) = problem.checker() {
        programs::add_checker(
            contents,
            checker_folder,
            &source_of(checker)?,
            checker.convention,
            version,
        );
    }
    statement::add(contents, statement_folder, problem)
}

/// Contest systems sort cases as text, so a running number keeps the judging order.
fn add_data(contents: &mut Contents, materials: &Materials) {
    let digits = materials.cases.len().to_string().len();
    let mut seen = HashSet::new();
    let is_first =
        |case: &&Case| case.listed.as_ref().is_none_or(|one| seen.insert(one.input_sha256.clone()));
    let (cases, repeats): (Vec<_>, Vec<_>) = materials.cases.iter().partition(is_first);
    if !repeats.is_empty() {
        let names: Vec<_> = repeats.iter().map(|case| &case.name).collect();
        contents.notes.push(format!(
            "left out, as the format forbids repeated inputs: {}",
            words::list(&names, 5)
        ));
    }
    for (number, case) in (1..).zip(cases) {
        let group = materials.problem.group_of(&case.name).filter(|group| group.is_sample);
        let sample = group.map(|group| &case.name[group.name.len() + 1..]);
        let (folder, name) = sample.map_or(("secret", case.name.as_str()), |name| ("sample", name));
        contents.add_case(
            &format!("data/{folder}/{number:0digits$}-{}", portable(name)),
            "ans",
            case,
        );
    }
}

fn add_legacy_settings(contents: &mut Contents, problem: &Problem) {
    let validation = match problem.grader {
        Grader::Checker(_) => "validation: custom".to_owned(),
        Grader::Compare(comparison) => {
            format!("validator_flags: {}", comparison_flags(comparison).join(" "))
        }
    };
    let (name, sizes) = (identity(problem), size_limits(problem));
    contents.add_text("problem.yaml", format!("{name}{validation}\nlimits:\n{sizes}"));
    let seconds = problem.limits.time.as_secs_f64();
    contents.add_text(".timelimit", format!("{seconds}\n"));
    contents.add_text("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
}

fn add_current_settings(contents: &mut Contents, problem: &Problem) {
    let time = problem.limits.time;
    // The limit must be a multiple of the resolution, which is otherwise a second.
    let resolution = if time.subsec_millis() == 0 { "" } else { "  time_resolution: 0.001\n" };
    let settings = format!(
        "problem_format_version: 2025-09\n{}limits:\n  time_limit: {:?}\n{resolution}{}",
        identity(problem),
        time.as_secs_f64(),
        size_limits(problem),
    );
    contents.add_text("problem.yaml", settings);
    if let Grader::Compare(comparison) = problem.grader {
        let flags: Vec<_> = comparison_flags(comparison).iter().map(|flag| quoted(flag)).collect();
        for group in ["sample", "secret"] {
            let text = format!("output_validator_args: [{}]\n", flags.join(", "));
            contents.add_text(format!("data/{group}/test_group.yaml"), text);
        }
    }
}

/// The name, UUID and licence. The tools demand a licence, and `permission` grants nothing.
fn identity(problem: &Problem) -> String {
    let name = &problem.name;
    let owner = quoted(&format!("The authors of {name}"));
    format!(
        "name: {}\nuuid: {}\nlicense: permission\nrights_owner: {owner}\n",
        quoted(name),
        uuid(name)
    )
}

fn size_limits(problem: &Problem) -> String {
    let limits = problem.limits;
    format!(
        "  memory: {}\n  output: {}\n",
        limits.memory.div_ceil(MIB),
        limits.output.div_ceil(MIB)
    )
}

/// The standard output validator ignores case unless told otherwise, and hardcase does not.
fn comparison_flags(comparison: Comparison) -> Vec<String> {
    let more = match comparison {
        Comparison::Tokens => vec![],
        Comparison::Exact => vec!["space_change_sensitive".to_owned()],
        Comparison::Float(tolerance) => vec!["float_tolerance".to_owned(), tolerance.to_string()],
    };
    [vec!["case_sensitive".to_owned()], more].concat()
}

/// A JSON string is a YAML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Derived from the name, so that exporting again updates a problem instead of adding one.
fn uuid(name: &str) -> String {
    let hex = Key::default().with("hardcase problem").with(name).name();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
