//! The loader of Polygon packages, full and standard.

mod scoring;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result};
use roxmltree::{Document, Node};

use super::loaded::Loaded;
use super::package::{self, mebibytes, seconds, unsupported};
use crate::build::Dialect;
use crate::error::usage;
use crate::problem::Verdict::*;
use crate::problem::{
    CasePlan, CaseRules, CaseSource, Convention, Expectation, Family, Generator, Grader, Known,
    Problem, Program, Role, SAMPLE_GROUP, SECRET_GROUP, Submission, Verdicts,
};
use crate::store::files;
use crate::text::escape;
use crate::text::units::MIB;

const MAIN_TESTSET: &str = "tests";

struct Package<'a> {
    folder: &'a Path,
    file: &'a Path,
    root: Node<'a, 'a>,
}

/// The elements at a path such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

pub fn load(folder: &Path) -> Result<Loaded> {
    let file = &folder.join("problem.xml");
    let text = files::read_text(file)?;
    let document = Document::parse(text.trim_start())
        .map_err(|why| usage!("{}: {why}", escape::path(file)))?;
    let package = Package { folder, file, root: document.root_element() };
    let testsets = all(package.root, "judging/testset");
    let main = testsets
        .iter()
        .find(|one| one.attribute("name") == Some(MAIN_TESTSET))
        .or(testsets.first());
    let testset =
        *main.ok_or_else(|| package.mistake("it has no judging/testset; is it Polygon's?"))?;
    for other in testsets
        .iter()
        .filter(|&&other| other != testset)
        .filter_map(|other| other.attribute("name"))
    {
        log::info!("the testset `{other}` is not judged, only the main one");
    }
    if !all(package.root, "files/resources/file/assets").is_empty() {
        return Err(unsupported(file, "a resource that is built with solutions"));
    }

    if first(package.root, "assets/scorer").is_some() {
        return Err(unsupported(file, "a `scorer`"));
    }

    let mut problem = Problem::package(package.name(), folder);
    problem.library.own_folders.push(folder.join("files"));
    package.add_limits(&mut problem, testset)?;
    let testset_arguments =
        ["--testset", testset.attribute("name").unwrap_or(MAIN_TESTSET)].map(String::from);
    for node in all(package.root, "assets/validators/validator") {
        let validator = package.program(&mut problem, node, Role::Validator)?;
        problem.validators.push(validator.with_arguments(testset_arguments.to_vec()));
    }
    let checker = first(package.root, "assets/checker")
        .map(|node| package.program(&mut problem, node, Role::Checker));

    let interactor = first(package.root, "assets/interactor")
        .map(|node| package.program(&mut problem, node, Role::Interactor));
    let judges: Vec<_> = interactor.into_iter().chain(checker).collect::<Result<_>>()?;
    let lacks_grader =
        judges.is_empty().then(|| package.mistake("it names no checker").to_string());
    if !judges.is_empty() {
        problem.grader = Grader::Programs(judges);
    }
    let passes = package
        .judging("run-count")
        .map_or(Some(1), |count| count.parse().ok().filter(|&count| count > 0));
    problem.passes =
        passes.ok_or_else(|| package.mistake("`run-count` must be a whole number from 1"))?;
    let runs = all(package.root, "assets/interactor/runs/run");
    let is_listed = |pass: usize| {
        runs.iter().any(|run| run.text().is_some_and(|text| text.trim().parse() == Ok(pass)))
    };
    if !runs.is_empty() && !(1..=problem.passes).all(is_listed) {
        return Err(unsupported(file, "an interactor for only some `runs`"));
    }
    package.add_tests(&mut problem, testset)?;
    problem.scoring = package.scoring(testset, &problem.cases)?;
    package.add_solutions(&mut problem)?;
    Ok(Loaded { lacks_grader, ..problem.into() })
}

impl<'a> Package<'a> {
    fn mistake(&self, what: impl std::fmt::Display) -> Error {
        usage!("{}: {what}", escape::path(self.file))
    }

    fn judging(&self, attribute: &str) -> Option<&'a str> {
        first(self.root, "judging")?.attribute(attribute).filter(|value| !value.is_empty())
    }

    fn name(&self) -> String {
        let names = all(self.root, "names/name");
        let best = names.iter().min_by_key(|name| name.attribute("language") != Some("english"));
        let name =
            best.and_then(|name| name.attribute("value")).filter(|name| !name.trim().is_empty());
        name.or(self.root.attribute("short-name"))
            .map_or_else(|| files::name(self.folder), String::from)
    }

    fn text(&self, node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
        let text = first(node, name).and_then(|one| one.text());
        text.map(str::trim).ok_or_else(|| self.mistake(format!("`{name}` is missing")))
    }

    fn add_limits(&self, problem: &mut Problem, testset: Node<'a, 'a>) -> Result<()> {
        let number = |name| anyhow::Ok(self.text(testset, name)?.parse().unwrap_or(f64::NAN));
        let time = seconds(number("time-limit")? / 1000.0);
        problem.limits.time = time.map_err(|why| self.mistake(format!("`time-limit`: {why}")))?;
        let memory = mebibytes(number("memory-limit")? / MIB as f64);
        problem.limits.memory =
            memory.map_err(|why| self.mistake(format!("`memory-limit`: {why}")))?;
        let named = |attribute| {
            let name = self.judging(attribute).filter(|name| !["stdin", "stdout"].contains(name));
            name.map(files::plain_file_name).transpose().map_err(|why| self.mistake(why))
        };
        (problem.named_files.input, problem.named_files.output) =
            (named("input-file")?, named("output-file")?);
        Ok(())
    }

    /// The path of the `source` in `node`, whose language is noted on the way.
    fn source(&self, problem: &mut Problem, node: Node<'a, 'a>) -> Result<PathBuf> {
        let source = first(node, "source").filter(|source| source.has_attribute("path"));
        let source = source
            .ok_or_else(|| self.mistake(format!("a `{}` has no source", node.tag_name().name())))?;
        let path = package::member(self.folder, source.attribute("path").unwrap_or_default())?;
        problem.library.set_dialect(&path, dialect(source.attribute("type").unwrap_or_default()));
        Ok(path)
    }

    fn program(&self, problem: &mut Problem, node: Node<'a, 'a>, role: Role) -> Result<Program> {
        Ok(Program::new(role, self.source(problem, node)?, Convention::Testlib))
    }

    fn add_tests(&self, problem: &mut Problem, testset: Node<'a, 'a>) -> Result<()> {
        let tests = all(testset, "tests/test");
        if self.text(testset, "test-count")?.parse() != Ok(tests.len()) {
            return Err(self.mistake(format!(
                "`test-count` is not {}, the number of tests listed",
                tests.len()
            )));
        }
        let mut commands = HashSet::new();
        for (number, test) in (1..).zip(&tests) {
            let path = |name| {
                let path = numbered(self.text(testset, name)?, number);
                path.ok_or_else(|| self.mistake(format!("`{name}` needs one %d, as in tests/%02d")))
            };
            let (input, answer) = (path("input-path-pattern")?, path("answer-path-pattern")?);
            let present = |name: &String| {
                self.folder
                    .join(name)
                    .exists()
                    .then(|| package::member(self.folder, name))
                    .transpose()
            };
            let command = test.attribute("cmd");
            // A full package can do without its generators.
            let generator = command.map(|command| self.generator(problem, command));
            if let Some(Ok(generator)) = &generator
                && !test.has_attribute("from-file")
                && commands.insert(command)
            {
                problem.stress_schedule.push(reseeded(generator));
            }
            let source = match (present(&input)?, present(&answer)?, generator) {
                (Some(input), Some(answer), _) => CaseSource::Official { input, answer },
                (None, answer, Some(generator)) => {
                    let by_number =
                        [format!("{number}"), format!("0{number}"), format!("00{number}")];
                    let named = test
                        .attribute("from-file")
                        .and_then(|name| files::plain_file_name(name).ok());
                    CaseSource::Command {
                        generator: generator?,
                        files: named.into_iter().chain(by_number).collect(),
                        answer,
                    }
                }
                (_, answer, _) => {
                    CaseSource::Stored { input: package::member(self.folder, &input)?, answer }
                }
            };
            let group =
                if test.attribute("sample") == Some("true") { SAMPLE_GROUP } else { SECRET_GROUP };
            let rules = Arc::new(CaseRules {
                validators: test.attribute("group").map(|name| problem.validators_in_group(name)),
                ..CaseRules::default()
            });
            let purpose = test.attribute("description").or(command).unwrap_or_default();
            problem.add_case(CasePlan {
                rules,
                ..CasePlan::new(format!("{group}/{number:02}"), purpose, source)
            });
        }
        Ok(())
    }

    fn generator(&self, problem: &mut Problem, command: &str) -> Result<Program> {
        // No shell reads it: only double quotes are special.
        let pieces = command.split('"').enumerate();
        let words = pieces.flat_map(|(at, piece)| {
            if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
        });
        let words = Vec::from_iter(words.map(String::from));
        let (name, arguments) =
            words.split_first().ok_or_else(|| self.mistake("a test has an empty `cmd`"))?;
        let is_it = |node: &Node<'a, 'a>| {
            let path =
                first(*node, "source").and_then(|source| source.attribute("path")).map(Path::new);
            path.is_some_and(|path| [files::stem(path), files::name(path)].contains(name))
        };
        let node = all(self.root, "files/executables/executable").into_iter().find(is_it);
        let node = node.ok_or_else(|| {
            self.mistake(format!("the generator `{name}` is not among the executables"))
        })?;
        Ok(self.program(problem, node, Role::Generator)?.with_arguments(arguments.to_vec()))
    }

    fn add_solutions(&self, problem: &mut Problem) -> Result<()> {
        let mut known = Vec::new();
        for node in all(self.root, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or_default();
            let slow = Verdicts::of(&[TimeLimit]);
            let expectation = match tag {
                "do-not-run" | "failed" => continue,
                "main" => Some(Expectation::ACCEPTED),
                "presentation-error" => Expectation::named("wrong_answer"),
                "time-limit-exceeded-or-accepted" => Some(Expectation::at_worst(slow)),
                "time-limit-exceeded-or-memory-limit-exceeded" => Some(Expectation::new(
                    "brute_force",
                    slow.or(Verdicts::of(&[MemoryLimit])),
                    Verdicts::NONE,
                )),
                "runtime-error" => Expectation::named("run_time_error"),
                other => Expectation::named(other),
            };
            let expectation = expectation
                .ok_or_else(|| self.mistake(format!("no solution's tag is called `{tag}`")))?;
            let path = self.source(problem, node)?;
            if tag == "main" {
                problem.reference = Some(package::reference(&path));
            }
            known.push(Submission::new(path, expectation));
        }
        problem.submissions.known = Known::Listed(known);
        Ok(())
    }
}

/// testlib seeds itself from all its arguments, so one more gives a fresh input of the same kind.
fn reseeded(generator: &Program) -> Arc<Family> {
    let arguments = [&generator.arguments[..], &["{seed}".to_owned()]].concat();
    Arc::new(Family {
        name: format!("{SECRET_GROUP}/{}", files::stem(&generator.path)),
        purpose: String::new(),
        count: 0,
        generator: Generator::Program { program: generator.with_arguments(Vec::new()), arguments },
    })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let width = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}

/// How a source of a type such as `cpp.g++17` is built.
fn dialect(kind: &str) -> Dialect {
    let standard = match kind {
        "cpp.g++" | "cpp.g++11" | "cpp.g++14" => Some("gnu++14"),
        _ if kind.starts_with("cpp") && kind.ends_with("20") => Some("gnu++20"),
        _ => None,
    };
    let language = match kind.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default() {
        _ if ["python.2", "python.pypy2"].iter().any(|old| kind.starts_with(old)) => {
            Some("python 2")
        }
        _ if kind.contains("pypy") => Some("pypy"),
        known @ ("cpp" | "c") => Some(known),
        _ => None,
    };
    Dialect { language: language.map(String::from), standard, ..Dialect::default() }
}
