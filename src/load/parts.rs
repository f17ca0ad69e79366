//! The parts of a problem that flags give, in place of those that it has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::compare::{Comparison, Spacing, Tolerance};
use crate::error::usage;
use crate::problem::{
    CaseSource, Convention, Family, Generator, Grader, Problem, Program, Reference, Role,
};
use crate::store::files::plain_file_name;
use crate::text::escape;

/// How many cases a lone generator puts in the corpus.
const GENERATED_CASES: usize = 50;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Parts of the problem")]
pub struct Parts {
    /// What the input looks like: a file, or text such as 'n; a[n]; 1 <= n <= 2e5; 1 <= a <= 1e9'
    #[arg(long, value_name = "SPEC", help_heading = None)]
    pub spec: Option<String>,
    /// The problem's statement, from which the spec is inferred: Markdown, HTML, LaTeX or copied text
    #[arg(long, value_name = "FILE", conflicts_with = "spec", help_heading = None)]
    pub statement: Option<PathBuf>,

    /// Add a rule to the spec, such as 'n <= 8' (repeatable)
    #[arg(long = "where", value_name = "RULE", help_heading = None)]
    pub narrowing: Vec<String>,
    /// Use the whole corpus, and not only the cases that `select` chose
    #[arg(long, help_heading = "Choosing cases")]
    pub whole_corpus: bool,
    /// The program that writes the answers
    #[arg(long, visible_alias = "brute", value_name = "FILE", help_heading = None)]
    pub reference: Option<PathBuf>,
    /// A program that prints an input, with any arguments, as in 'gen.py 5'; a seed follows them
    #[arg(long, visible_alias = "gen", value_name = "FILE", help_heading = None)]
    pub generator: Option<PathBuf>,
    /// A program that accepts or rejects an input
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,
    /// A program that judges an output, where there are many right ones
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// A program that talks with the solution, and judges it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "tolerance", "ignore_case", "input_file", "output_file"])]
    pub interactor: Option<PathBuf>,
    /// How often a solution may be run on one case [default: the problem's, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub passes: Option<u16>,
    /// How the validator, the checker and the interactor are called [default: the problem's, or testlib]
    #[arg(long, value_name = "NAME")]
    pub convention: Option<Convention>,
    /// How to compare an output with the answer [default: the problem's way]
    #[arg(long, value_name = "HOW", conflicts_with = "checker")]
    pub compare: Option<Compare>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance, conflicts_with = "checker")]
    pub tolerance: Option<f64>,
    /// Accept letters in either case
    #[arg(long, conflicts_with = "checker")]
    pub ignore_case: bool,
    /// A folder of headers and modules, for solutions too (repeatable)
    #[arg(long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// The file that solutions read, in place of standard input
    #[arg(long, value_name = "NAME", value_parser = plain_file_name)]
    pub input_file: Option<String>,
    /// The file that solutions write, in place of standard output
    #[arg(long, value_name = "NAME", value_parser = plain_file_name)]
    pub output_file: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// Words must match; the white space between them need not
    Tokens,
    /// Lines must match, but for white space at their ends and blank lines at the end
    Lines,
    /// Every byte must match
    Exact,
    /// As tokens, with numbers within the tolerance, which is 1e-6 unless it is given
    Float,
}

impl Compare {
    pub(super) fn comparison(self) -> Comparison {
        match self {
            Self::Tokens => Comparison::TOKENS,
            Self::Lines => Comparison::spaced(Spacing::Lines),
            Self::Exact => Comparison::EXACT,
            Self::Float => Comparison { tolerance: Some(Tolerance::USUAL), ..Comparison::TOKENS },
        }
    }
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let error = text.parse().unwrap_or(f64::NAN);
    Tolerance::checked(error).map(|_| error)
}

impl Parts {
    /// Whether they describe a problem of their own, where no other is chosen.
    pub(super) fn make_a_problem(&self) -> bool {
        let programs =
            [&self.reference, &self.generator, &self.validator, &self.checker, &self.interactor];
        self.gives_spec() || programs.iter().any(|path| path.is_some())
    }

    pub(super) fn gives_spec(&self) -> bool {
        self.spec.is_some() || self.statement.is_some()
    }

    /// Puts all but the spec in place. `usual` is the convention that the problem declares.
    pub fn apply(&self, problem: &mut Problem, usual: Convention) -> Result<()> {
        let convention = self.convention.unwrap_or(usual);
        let program = |role: Role, path: &Path| match path.exists() {
            true => Ok(Program::new(role, path, convention)),
            false => Err(usage!("there is no file {} for the {}", escape::path(path), role.name())),
        };
        if let Some(path) = &self.reference {
            problem.reference = Some(Reference::Program(program(Role::Reference, path)?));
        }
        if let Some(path) = &self.validator {
            let validator = program(Role::Validator, path)?;
            problem.change_validators(|all| *all = vec![validator.clone()]);
            problem.idle_validators.clear();
        }
        if self.checker.is_some() || self.interactor.is_some() {
            let given = |role, path: &Option<PathBuf>| {
                path.as_ref().map(|path| program(role, path)).transpose()
            };
            let interactor =
                given(Role::Interactor, &self.interactor)?.or(problem.grader.interactor().cloned());
            let checkers = given(Role::Checker, &self.checker)?
                .map_or(problem.grader.checkers().into(), |one| vec![one]);
            let grader = Grader::Programs(interactor.into_iter().chain(checkers).collect());
            problem.replace_graders(|_| grader.clone());
        } else if self.compare.is_some() || self.loosen() {
            if self.compare == Some(Compare::Exact) && self.loosen() {
                return Err(usage!("--compare exact allows no --tolerance or --ignore-case"));
            }
            if problem.grader.interactor().is_some() {
                return Err(usage!(
                    "this problem's interactor gives the verdict, so no output is compared"
                ));
            }
            if let Some(checker) =
                problem.grader.checkers().first().filter(|_| self.compare.is_none())
            {
                return Err(usage!(
                    "the checker {} decides, so --tolerance and --ignore-case have no say; add --compare to judge without it",
                    escape::path(&checker.path)
                ));
            }
            problem.replace_graders(|own| Grader::Compare(self.comparison(own)));
        }
        if let Some(line) = &self.generator {
            let words =
                line.to_str().filter(|_| !line.exists()).and_then(shlex::split).unwrap_or_default();
            let (path, arguments) = words
                .split_first()
                .map_or((&**line, &[][..]), |(path, rest)| (path.as_ref(), rest));
            problem.cases.retain(|case| !matches!(case.source, CaseSource::Generated { .. }));
            problem.stress_schedule.clear();
            add_generator(problem, program(Role::Generator, path)?, arguments);
        }
        if let Some(missing) = self.include.iter().find(|folder| !folder.is_dir()) {
            return Err(usage!("--include: there is no folder {}", escape::path(missing)));
        }
        problem.library.shared_folders.splice(0..0, self.include.iter().cloned());
        let named = &mut problem.named_files;
        named.input = self.input_file.clone().or(named.input.take());
        named.output = self.output_file.clone().or(named.output.take());
        problem.passes = self.passes.map_or(problem.passes, usize::from);
        self.apply_convention(problem)?;
        check_players(problem)
    }

    fn loosen(&self) -> bool {
        self.tolerance.is_some() || self.ignore_case
    }

    /// The comparison that the flags make of a case's `own` grader.
    fn comparison(&self, own: &Grader) -> Comparison {
        let mut comparison = match (self.compare, own) {
            (Some(compare), _) => compare.comparison(),
            (None, Grader::Compare(own)) if *own != Comparison::EXACT => *own,
            (None, _) => Comparison::TOKENS,
        };
        comparison.ignores_case |= self.ignore_case;
        comparison.tolerance = self.tolerance.map(Tolerance::either).or(comparison.tolerance);
        comparison
    }

    fn apply_convention(&self, problem: &mut Problem) -> Result<()> {
        let Some(convention) = self.convention else { return Ok(()) };
        // A package knows how its own programs are called.
        let is_for_flags =
            self.validator.is_some() || self.checker.is_some() || self.interactor.is_some();
        if problem.is_package && is_for_flags {
            return Ok(());
        }
        if problem.is_package
            || problem.validators.is_empty() && problem.grader.programs().is_empty()
        {
            return Err(usage!(
                "--convention is for a validator or a checker of your own, and there is neither"
            ));
        }
        problem.change_validators(|all| {
            all.iter_mut().for_each(|validator| validator.convention = convention)
        });
        if let Grader::Programs(checkers) = &mut problem.grader {
            checkers.iter_mut().for_each(|checker| checker.convention = convention);
        }
        Ok(())
    }
}

/// Refuses an interactor or a number of passes that does not go with the rest of the problem.
fn check_players(problem: &Problem) -> Result<()> {
    let Problem { grader, named_files: named, .. } = problem;
    let is_icpc = |program: &Program| program.convention == Convention::Icpc;
    let why = match grader.interactor() {
        Some(interactor) if is_icpc(interactor) && !grader.checkers().is_empty() => {
            "an ICPC interactor decides alone; remove the checker"
        }
        Some(interactor) if interactor.convention == Convention::Cms => {
            "CMS's convention is for a checker, and not for an interactor"
        }
        Some(_) if named.are_used() => {
            "an interactor talks over the standard streams; remove the named files"
        }
        None if problem.passes > 1 && !grader.checkers().last().is_some_and(is_icpc) => {
            "several passes need an interactor, or a checker in the ICPC convention, to write the next input"
        }
        _ => return Ok(()),
    };
    Err(usage!("{why}"))
}

/// Adds the family of a generator that takes a seed, after `arguments` unless one holds `{seed}`.
pub(super) fn add_generator(problem: &mut Problem, program: Program, arguments: &[String]) {
    let lacks_seed = !arguments.iter().any(|word| word.contains("{seed}"));
    let arguments = arguments.iter().cloned().chain(lacks_seed.then(|| "{seed}".into())).collect();
    let family = Arc::new(Family {
        name: "tests/generated".into(),
        purpose: "From the generator".into(),
        count: GENERATED_CASES,
        generator: Generator::Program { program, arguments },
    });
    problem.add_family(&family);
    problem.stress_schedule.push(family);
}
