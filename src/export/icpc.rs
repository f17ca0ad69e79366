//! The two versions of the ICPC problem package. No one layout passes both their validators.

use anyhow::Result;

use super::{Contents, Materials, portable, programs};
use crate::base::hash::Key;
use crate::base::units::MIB;
use crate::compare::Comparison;
use crate::problem::{Package, Problem, SAMPLE_GROUP};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Current,
}

pub fn add_package(contents: &mut Contents, materials: &Materials, version: Version) -> Result<()> {
    let problem = materials.problem;
    let package = problem.package()?;
    add_data(contents, materials);
    programs::add_submissions(contents, materials, &package)?;
    programs::add_input_validator(contents, package.validator.as_ref());

    let (statement_folder, checker_folder) = match version {
        Version::Legacy => {
            add_legacy_settings(contents, problem, &package);
            ("problem_statement", "output_validators/checker")
        }
        Version::Current => {
            add_current_settings(contents, problem, &package);
            programs::add_answer_validator(contents);
            ("statement", "output_validator")
        }
    };
    if let Some(checker) = &package.checker {
        programs::add_checker(contents, checker_folder, checker);
    }
    if package.statement.is_empty() {
        contents.notes.push("the statement is only a title; write it in statement.tex".to_owned());
    }
    let has_title = package.statement.contains("\\problemname");
    let title = if has_title {
        String::new()
    } else {
        format!("\\problemname{{{}}}\n\n", latex(problem.name()))
    };
    contents.add_text(format!("{statement_folder}/problem.en.tex"), title + &package.statement);
    Ok(())
}

/// Contest systems sort cases as text, so a running number keeps the judging order.
fn add_data(contents: &mut Contents, materials: &Materials) {
    let digits = materials.cases.len().to_string().len();
    for (number, case) in (1..).zip(materials.cases) {
        let sample = case.name.strip_prefix(SAMPLE_GROUP).and_then(|rest| rest.strip_prefix('/'));
        let (folder, name) = sample.map_or(("secret", case.name.as_str()), |name| ("sample", name));
        contents.add_case(
            &format!("data/{folder}/{number:0digits$}-{}", portable(name)),
            "ans",
            case,
        );
    }
}

fn add_legacy_settings(contents: &mut Contents, problem: &dyn Problem, package: &Package) {
    let validation = match package.checker {
        Some(_) => "validation: custom".to_owned(),
        None => format!("validator_flags: {}", comparison_flags(package.comparison).join(" ")),
    };
    let (name, sizes) = (quoted(problem.name()), size_limits(problem));
    contents.add_text("problem.yaml", format!("name: {name}\n{validation}\nlimits:\n{sizes}"));
    let seconds = problem.limits().time.as_secs_f64();
    contents.add_text(".timelimit", format!("{seconds}\n"));
    contents.add_text("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
}

fn add_current_settings(contents: &mut Contents, problem: &dyn Problem, package: &Package) {
    let time = problem.limits().time;
    // The limit must be a multiple of the resolution, which is otherwise a second.
    let resolution = if time.subsec_millis() == 0 { "" } else { "  time_resolution: 0.001\n" };
    let settings = format!(
        "problem_format_version: 2025-09\nname: {}\nuuid: {}\nlimits:\n  time_limit: {:?}\n{resolution}{}",
        quoted(problem.name()),
        uuid(problem.name()),
        time.as_secs_f64(),
        size_limits(problem),
    );
    contents.add_text("problem.yaml", settings);
    if package.checker.is_none() {
        let flags: Vec<_> =
            comparison_flags(package.comparison).iter().map(|flag| quoted(flag)).collect();
        for group in ["sample", "secret"] {
            let text = format!("output_validator_args: [{}]\n", flags.join(", "));
            contents.add_text(format!("data/{group}/test_group.yaml"), text);
        }
    }
}

fn size_limits(problem: &dyn Problem) -> String {
    let limits = problem.limits();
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

fn latex(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
