//! The loader of testcase.ac's problems, whose files go by the start of their names.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds};
use super::yaml::Yaml;
use crate::build::Dialect;
use crate::compare::{Comparison, Spacing};
use crate::problem::{
    CasePlan, CaseSource, Convention, Expectation, Family, Generator, Grader, Known, Problem,
    Program, Role, SAMPLE_GROUP, SECRET_GROUP, Submission,
};
use crate::store::files;
use crate::text::units::MIB;

/// The site's own checks run each generator on the seeds below this.
const SEEDS: usize = 100;
const DECISIVE_KEYS: &[&str] =
    &["timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly", "codes"];

pub fn load(folder: &Path) -> Result<Loaded> {
    let metadata = Yaml::read(&folder.join("metadata.yaml"))?;
    metadata.check_keys(DECISIVE_KEYS, &["title", "externalLink", "authors"])?;
    let number = files::name(folder);
    let name = metadata.text("title")?.map_or(number.clone(), |title| format!("{number} {title}"));
    let mut problem = Problem::package(name, folder);
    let link = metadata.text("externalLink")?.unwrap_or_default();
    problem.gives_allowances = link.is_empty() || link.contains("acmicpc");
    // A problem with no input may have a limit of 0.
    let time = metadata.number("timeLimitMs", |millis| {
        (millis != 0.0).then(|| seconds(millis / 1000.0)).transpose()
    })?;
    problem.limits.time = time.flatten().unwrap_or(problem.limits.time);
    let memory = metadata
        .number("memoryLimitMb", |size| (size != 0.0).then(|| mebibytes(size)).transpose())?;
    problem.limits.memory = memory.flatten().unwrap_or(256 * MIB);
    problem.grader = Grader::Compare(Comparison::spaced(Spacing::Width));
    problem.library.own_folders.extend(package::find_above(folder, "third_party/testlib"));
    let codes = metadata.section("codes")?;
    for file in codes.keys() {
        problem
            .library
            .set_dialect(&folder.join(file), dialect(&codes.text(file)?.unwrap_or_default()));
    }
    if metadata.is_set("outputOnly")? {
        let source = CaseSource::Text { input: String::new(), answer: None };
        problem.add_case(CasePlan::new(
            format!("{SECRET_GROUP}/empty"),
            "The problem has no input",
            source,
        ));
    }

    let mut known = Vec::new();
    let mut paths = files::entries(&folder.join("."));
    // Samples first, and the many generated cases last.
    paths.sort_by_key(|path| {
        (!files::name(path).starts_with("sample"), files::name(path).starts_with("generator"))
    });
    for name in paths.iter().filter(|path| !path.is_dir()).map(|path| files::name(path)) {
        let is = |start: &str| name.starts_with(start) && !name.contains(".out");
        if is("correct") || is("rejected") {
            let expectation =
                Expectation::named(if is("correct") { "accepted" } else { "rejected" });
            known.push(Submission::new(
                package::member(folder, &name)?,
                expectation.unwrap_or(Expectation::ANYTHING),
            ));
        } else if !name.contains(".out") {
            add_file(&mut problem, folder, &name)?;
        }
    }
    let correct = known.iter().filter(|one| one.expectation.is_accepted());
    // Few machines have C#.
    problem.reference = correct
        .min_by_key(|one| files::extension(&one.path) == "cs")
        .map(|one| package::reference(&one.path));
    problem.submissions.known = Known::Listed(known);
    let lacks_checker = metadata.is_set("isSpecialJudge")? && problem.grader.programs().is_empty();
    let lacks_grader = lacks_checker
        .then(|| metadata.mistake("isSpecialJudge", "there is no checker.cpp").to_string());
    Ok(Loaded { lacks_grader, ..problem.into() })
}

/// Takes a tool or an input for what its name says.
fn add_file(problem: &mut Problem, folder: &Path, name: &str) -> Result<()> {
    let program =
        |role| anyhow::Ok(Program::new(role, package::member(folder, name)?, Convention::Testlib));
    let answer = |answer: String| {
        (answer != name && folder.join(&answer).exists())
            .then(|| package::member(folder, answer))
            .transpose()
    };
    let group = if name.starts_with("sample") { SAMPLE_GROUP } else { SECRET_GROUP };
    let case_name = format!("{group}/{}", name.strip_suffix(".in").unwrap_or(name));
    if name == "validator.cpp" {
        problem.validators.push(program(Role::Validator)?);
    } else if name == "checker.cpp" {
        let checker = Program { reads_trimmed: true, ..program(Role::Checker)? };
        problem.grader = Grader::Programs(vec![checker]);
    } else if name.starts_with("generator") {
        let program = program(Role::Generator)?;
        let family = |count, argument: &str| {
            let generator =
                Generator::Program { program: program.clone(), arguments: vec![argument.into()] };
            Arc::new(Family {
                name: format!("generated/{name}"),
                purpose: String::new(),
                count,
                generator,
            })
        };
        problem.add_family(&family(SEEDS, "{index}"));
        problem.stress_schedule.push(family(0, "{seed}"));
    } else if name.starts_with("singlegen") {
        let source = CaseSource::Command {
            generator: program(Role::Generator)?,
            files: Vec::new(),
            answer: answer(format!("{name}.out"))?,
        };
        problem.add_case(CasePlan::new(case_name, "", source));
    } else if name.starts_with("testcase") || name.contains(".in") {
        let input = package::member(folder, name)?;
        let source = match answer(name.replacen(".in", ".out", 1))? {
            Some(answer) => CaseSource::Official { input, answer },
            None => CaseSource::Stored { input, answer: None },
        };
        problem.add_case(CasePlan::new(case_name, "", source));
    }
    Ok(())
}

fn dialect(tag: &str) -> Dialect {
    let standard = match tag {
        "cpp14" => Some("gnu++14"),
        "cpp20" => Some("gnu++20"),
        "c99" => Some("gnu99"),
        _ => None,
    };
    Dialect {
        language: (tag == "pypy3").then(|| "pypy".to_owned()),
        standard,
        ..Dialect::default()
    }
}
