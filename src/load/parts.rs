//! The parts of a problem that flags give, in place of those that it has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::compare::Comparison;
use crate::error::usage;
use crate::problem::{
    CaseSource, Convention, Family, Generator, Grader, Problem, Program, Reference, Role,
};
use crate::text::escape;

/// How many cases a lone generator puts in the corpus.
const GENERATED_CASES: usize = 50;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Parts of the problem")]
pub struct Parts {
    /// What the input looks like: a file, or text such as 'n; a[n]; 1 <= n <= 2e5; 1 <= a <= 1e9'
    #[arg(long, value_name = "SPEC")]
    pub spec: Option<String>,
    /// The program that writes the answers
    #[arg(long, visible_alias = "brute", value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// A program that prints an input, given a seed as its argument
    #[arg(long, visible_alias = "gen", value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// A program that accepts or rejects an input
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,
    /// A program that judges an output, where there are many right ones
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// How the validator and the checker are called [default: testlib]
    #[arg(long, value_name = "NAME")]
    pub convention: Option<Convention>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance, conflicts_with = "checker")]
    pub tolerance: Option<f64>,
}

pub(super) const TOLERANCE_RANGE: &str = "the tolerance must be from 0 to below 1, such as 1e-6";

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|tolerance| (0.0..1.0).contains(tolerance)).ok_or(TOLERANCE_RANGE)
}

impl Parts {
    /// Whether they describe a problem of their own, where no other is chosen.
    pub(super) fn make_a_problem(&self) -> bool {
        let programs = [&self.reference, &self.generator, &self.validator, &self.checker];
        self.spec.is_some() || programs.iter().any(|path| path.is_some())
    }

    /// Puts all but the spec in place. `usual` is the convention that the problem declares.
    pub(super) fn apply(&self, problem: &mut Problem, usual: Convention) -> Result<()> {
        let convention = self.convention.unwrap_or(usual);
        let program = |role: Role, path: &Path| match path.is_file() {
            true => Ok(Program { role, path: path.into(), convention }),
            false => Err(usage!("there is no file {} for the {}", escape::path(path), role.name())),
        };
        if let Some(path) = &self.reference {
            problem.reference = Some(Reference::Program(program(Role::Reference, path)?));
        }
        if let Some(path) = &self.validator {
            problem.validators = vec![program(Role::Validator, path)?];
        }
        if let Some(path) = &self.checker {
            problem.grader = Grader::Checker(program(Role::Checker, path)?);
        }
        if let Some(tolerance) = self.tolerance {
            problem.grader = Grader::Compare(Comparison::Float(tolerance));
        }
        if let Some(path) = &self.generator {
            problem.cases.retain(|case| matches!(case.source, CaseSource::Stored { .. }));
            problem.stress_schedule.clear();
            add_generator(problem, program(Role::Generator, path)?);
        }
        if self.convention.is_some() {
            if problem.validators.is_empty() && problem.checker().is_none() {
                return Err(usage!(
                    "--convention is for a validator or a checker, and there is neither"
                ));
            }
            problem.validators.iter_mut().for_each(|validator| validator.convention = convention);
            if let Grader::Checker(checker) = &mut problem.grader {
                checker.convention = convention;
            }
        }
        Ok(())
    }
}

/// Adds the family of a generator that takes a seed and nothing else.
pub(super) fn add_generator(problem: &mut Problem, program: Program) {
    let family = Arc::new(Family {
        name: "tests/generated".into(),
        purpose: "From the generator".into(),
        count: GENERATED_CASES,
        generator: Generator::Program { program, arguments: vec!["{seed}".into()] },
    });
    problem.add_family(&family);
    problem.stress_schedule.push(family);
}
