//! The value that every source of problems produces.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::case::{CasePlan, CaseRules, CaseSource, Example};
use super::family::Family;
use super::scoring::{CreditRule, Part, Scoring};
use super::submissions::Submissions;
use super::tool::{Grader, Program, Reference};
use crate::build::{
    Author, Builder, Includes, Languages, Library, Setter, Source, UnknownLanguage,
};
use crate::format::InputFormat;
use crate::run::Limits;
use crate::spec::Hints;
use crate::spec::SpecFormat;
use crate::store::{Data, files};
use crate::text::escape;

pub const DEFAULT_SEED: u64 = 1;
pub const SAMPLE_GROUP: &str = "sample";
pub const SECRET_GROUP: &str = "secret";

#[derive(Default)]
pub struct Problem {
    pub name: String,
    /// Where its files are. Confined programs cannot read there.
    pub folder: Option<PathBuf>,
    /// The files and folders that it was read from, and that no flag named.
    pub picked_up: Vec<PathBuf>,
    /// It is another tool's package, and so somebody else's code.
    pub is_package: bool,
    pub limits: Limits,
    /// Present as long as the time limit has yet to be derived.
    pub time_rule: Option<TimeRule>,
    /// The time limit was derived on this machine, so it is not scaled.
    pub is_time_derived: bool,
    /// Whether slow languages get more time and memory.
    pub gives_allowances: bool,
    /// The least time and memory that a generator, validator or checker is given.
    pub tool_time: Duration,
    pub tool_memory: u64,
    /// The largest source of a solution, in bytes.
    pub code_limit: Option<u64>,
    /// The only languages that solutions may be in, if there is such a rule.
    pub languages: Option<Vec<String>>,
    pub named_files: NamedFiles,
    pub groups: Vec<Group>,
    /// The corpus, in judging order.
    pub cases: Vec<CasePlan>,
    /// The part of the corpus that is shipped, if `select` has chosen one.
    pub selection: Option<super::Selection>,
    /// What `stress` draws from, in a repeating order.
    pub stress_schedule: Vec<Arc<Family>>,
    /// The edition of the generator behind its derived cases, if it has any.
    pub generator_edition: Option<u32>,
    /// Present if hardcase understands the inputs, and so can validate, shrink and draw them.
    pub format: Option<Arc<dyn InputFormat>>,
    /// The same, if it is a spec.
    pub spec: Option<Arc<SpecFormat>>,
    /// Its text, if it was read from a statement.
    pub inferred_spec: Option<String>,
    /// `--where` has added rules to that spec.
    pub is_narrowed: bool,
    /// All of these must accept an input too.
    pub validators: Vec<Program>,
    /// The validators that hardcase cannot run.
    pub idle_validators: Vec<PathBuf>,
    pub examples: Vec<Example>,
    pub reference: Option<Reference>,
    pub grader: Grader,
    /// The grader that a flag replaced. The setter's answers are still held to this one.
    pub own_grader: Option<Grader>,
    /// How often a solution may be run on one case.
    pub passes: usize,
    pub scoring: Option<Scoring>,
    pub submissions: Submissions,
    pub library: Library,
    /// LaTeX, without the title.
    pub statement: Option<Data>,
    /// The statement as its author keeps it, in any markup.
    pub statement_file: Option<PathBuf>,
    /// The manifest that the default seed must give, if the corpus has been released.
    pub released_manifest: Option<&'static [u8]>,
}

/// The cases whose names start with `NAME/`.
pub struct Group {
    pub name: String,
    /// Whether contestants are shown its cases.
    pub is_sample: bool,
}

/// How a time limit follows from the slowest run of the submissions that must meet it.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution: Duration,
}

/// The files that solutions use in place of the standard streams.
#[derive(Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }
}

impl Problem {
    /// A problem with the usual limits and comparison, and nothing else yet.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), gives_allowances: true, passes: 1, ..Self::default() }
    }

    /// The start of another tool's package, whose limits are the same for every language.
    pub fn package(name: impl Into<String>, folder: &Path) -> Self {
        let name = Some(name.into().trim().to_owned()).filter(|name| !name.is_empty());
        Self {
            folder: Some(folder.join(".")),
            is_package: true,
            gives_allowances: false,
            tool_time: Duration::from_secs(60),
            ..Self::named(name.unwrap_or_else(|| files::name(folder)))
        }
    }

    /// Sets the limits that are stated. Once any is, no language gets more.
    pub fn state_limits(&mut self, time: Option<Duration>, memory: Option<u64>) {
        self.gives_allowances &= time.is_none() && memory.is_none();
        self.limits.time = time.unwrap_or(self.limits.time);
        self.limits.memory = memory.unwrap_or(self.limits.memory);
    }

    /// Its time limit on the machine of `builder`, before any allowance.
    pub fn time_limit(&self, builder: &Builder) -> Duration {
        if self.is_time_derived { self.limits.time } else { builder.scale(self.limits.time) }
    }

    /// How the comparison of some case is looser than one word for word, if it is.
    pub fn looseness(&self) -> Option<String> {
        let graders = self.cases.iter().filter_map(|case| case.rules.grader.as_ref());
        [&self.grader].into_iter().chain(graders).find_map(|grader| match grader {
            Grader::Compare(comparison) => comparison.looseness(),
            Grader::Programs(_) => None,
        })
    }

    /// Appends a case to the corpus, and its group if that is new.
    pub fn add_case(&mut self, case: CasePlan) {
        if self.group_of(&case.name).is_none()
            && let Some((name, _)) = case.name.split_once('/')
        {
            self.groups.push(Group { name: name.to_owned(), is_sample: name == SAMPLE_GROUP });
        }
        self.cases.push(case);
    }

    /// Appends the family's cases, as `group/family-01` and so on.
    pub fn add_family(&mut self, family: &Arc<Family>) {
        for index in 0..family.count {
            let source = CaseSource::Generated { family: Arc::clone(family), index };
            let digits = family.count.to_string().len().max(2);
            self.add_case(CasePlan::new(
                format!("{}-{:0digits$}", family.name, index + 1),
                &family.purpose,
                source,
            ));
        }
    }

    pub fn group_of(&self, case_name: &str) -> Option<&Group> {
        let (name, _) = case_name.split_once('/')?;
        self.groups.iter().find(|group| group.name == name)
    }

    pub fn is_sample(&self, case_name: &str) -> bool {
        self.group_of(case_name).is_some_and(|group| group.is_sample)
    }

    /// The families of the corpus that are drawn from its spec, each once.
    pub fn derived_families(&self) -> impl Iterator<Item = &Arc<Family>> {
        let is_drawn =
            |case: &&CasePlan| case.derived().is_some_and(|(one, _)| one.shape.quest.is_none());
        self.cases.iter().filter(is_drawn).filter_map(|case| match &case.source {
            CaseSource::Generated { family, index: 0 } => Some(family),
            _ => None,
        })
    }

    /// What edits lean towards: the hints of its spec, and the constants in a `source`.
    pub fn hints(&self, source: &str) -> Hints {
        let mut hints = self.spec.as_ref().map(|spec| spec.hints()).unwrap_or_default();
        hints.add_source(source);
        hints
    }

    /// What the edits of `stress` lean towards: as its draws do, or else as those of `source`.
    pub fn stress_hints(&self, source: &str) -> Hints {
        let derived = self.stress_schedule.iter().find_map(|family| family.derived());
        derived.map_or_else(|| self.hints(source), |derived| derived.origin.hints.clone())
    }

    pub fn promises(&self) -> &[String] {
        self.spec.as_ref().map_or(&[], |spec| spec.promises())
    }

    pub fn grader_for<'a>(&'a self, rules: &'a CaseRules) -> &'a Grader {
        rules.grader.as_ref().unwrap_or(&self.grader)
    }

    pub fn validators_for<'a>(&'a self, rules: &'a CaseRules) -> &'a [Program] {
        rules.validators.as_ref().unwrap_or(&self.validators)
    }

    /// Whether one output of a solution, held against an answer, decides a case.
    pub fn judges_outputs(&self) -> bool {
        self.passes == 1 && self.grader.interactor().is_none()
    }

    /// Whether nothing gives the answers that outputs are held against.
    pub fn lacks_answers(&self) -> bool {
        self.reference.is_none() && self.judges_outputs()
    }

    /// Whether a checker is then all that judges an output.
    pub fn checks_without_answers(&self) -> bool {
        self.lacks_answers() && !self.grader.checkers().is_empty()
    }

    pub fn credit_rule(&self) -> CreditRule {
        self.scoring.as_ref().map_or(CreditRule::Unused, |scoring| scoring.credit)
    }

    /// Whether anything tells valid inputs from others. Only then can one be shrunk.
    pub fn can_validate(&self) -> bool {
        self.format.is_some() || !self.validators.is_empty()
    }

    /// Sets aside a package's validators whose language is not set up.
    pub fn set_aside_unknown_validators(&mut self, languages: &Languages) {
        let is_unknown = |path: &PathBuf| {
            let read = || Source::read(path, languages, None, self.includes_of_own(path, false));
            // Reading one takes its headers along, which `check` should not wait for.
            self.is_package
                && files::extension(path) != "cpp"
                && read().is_err_and(|error| error.is::<UnknownLanguage>())
        };
        let unknown =
            Vec::from_iter(self.validators.iter().map(|one| one.path.clone()).filter(is_unknown));
        if !unknown.is_empty() {
            self.change_validators(|all| all.retain(|one| !unknown.contains(&one.path)));
            self.idle_validators.extend(unknown);
        }
    }

    pub fn warn_of_idle_validators(&self) {
        for path in &self.idle_validators {
            log::warn!(
                "the validator {} is not run, since hardcase does not have its language",
                escape::path(path)
            );
        }
    }

    /// Applies `change` to the usual validators, and to those of each case that has its own.
    pub fn change_validators(&mut self, change: impl Fn(&mut Vec<Program>)) {
        change(&mut self.validators);
        self.all_rules().filter_map(|rules| rules.validators.as_mut()).for_each(change);
    }

    /// Replaces the usual grader, and that of each case that has its own.
    pub fn replace_graders(&mut self, replacement: impl Fn(&Grader) -> Grader) {
        let grader = replacement(&self.grader);
        for rules in self.all_rules() {
            rules.grader = rules.grader.as_ref().map(&replacement).filter(|own| *own != grader);
        }
        self.own_grader = Some(std::mem::replace(&mut self.grader, grader));
    }

    /// The rules of the subtasks that take every case which meets them.
    pub fn group_rules(&self) -> impl Iterator<Item = &CaseRules> {
        self.scoring
            .iter()
            .flat_map(|scoring| &scoring.subtasks)
            .filter_map(|subtask| subtask.admits())
    }

    /// Its validators, as they are told of a case's group.
    pub fn validators_in_group(&self, name: &str) -> Vec<Program> {
        let told = |one: &Program| {
            one.with_arguments([&one.arguments[..], &["--group".into(), name.into()]].concat())
        };
        self.validators.iter().map(told).collect()
    }

    pub fn all_rules(&mut self) -> impl Iterator<Item = &mut CaseRules> {
        let examples = self.examples.iter_mut().map(|example| &mut example.rules);
        let subtasks = self.scoring.iter_mut().flat_map(|scoring| &mut scoring.subtasks);
        let admitting =
            subtasks.flat_map(|subtask| &mut subtask.parts).filter_map(|part| match part {
                Part::Admitted(rules) => Some(rules),
                _ => None,
            });
        self.cases
            .iter_mut()
            .map(|case| &mut case.rules)
            .chain(examples)
            .chain(admitting)
            .map(Arc::make_mut)
    }

    pub fn reference_program(&self) -> Option<&Program> {
        match &self.reference {
            Some(Reference::Program(program)) => Some(program),
            _ => None,
        }
    }

    /// The generators, validators and checkers, each once. None of them is a solution.
    pub fn tools(&self) -> Vec<&Program> {
        let generators = self.cases.iter().filter_map(CasePlan::generator);
        let mut tools: Vec<_> =
            generators.chain(&self.validators).chain(self.grader.programs()).collect();
        tools.sort_by_key(|program| &program.path);
        tools.dedup_by_key(|program| &program.path);
        tools
    }

    /// How the setter's program at `path` is put together.
    pub fn includes_of_own(&self, path: &Path, is_solution: bool) -> Includes<'_> {
        let package = self.folder.as_deref().filter(|folder| {
            self.is_package && files::normalised(path).starts_with(files::normalised(folder))
        });
        Includes {
            library: &self.library,
            author: package.map_or(Author::User, Author::Package),
            is_solution,
        }
    }

    /// How `solution` is put together, whoever wrote it.
    pub fn includes_of(&self, solution: &Path) -> Includes<'_> {
        let own = self.includes_of_own(solution, true);
        let is_reference =
            self.reference_program().is_some_and(|reference| reference.is_at(solution));
        match &self.folder {
            _ if is_reference => own,
            Some(folder) if self.submissions.has(solution) => {
                Includes { author: Author::Package(folder), ..own }
            }
            _ => Includes { author: Author::Contestant(self), ..own },
        }
    }
}

impl Setter for Problem {
    fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn has_solution(&self, file: &Path) -> bool {
        self.reference_program().is_some_and(|one| one.is_at(file)) || self.submissions.has(file)
    }
}
