//! The value that every source of problems produces.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::family::{CasePlan, CaseSource, Family};
use super::format::InputFormat;
use super::tool::{Grader, Program, Reference};
use crate::build::Includes;
use crate::compare::Comparison;
use crate::run::Limits;
use crate::store::Data;

pub const DEFAULT_SEED: u64 = 1;
pub const SAMPLE_GROUP: &str = "sample";

pub struct Problem {
    pub name: String,
    /// Where its files are. Confined programs cannot read there.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    pub groups: Vec<Group>,
    /// The corpus, in judging order.
    pub cases: Vec<CasePlan>,
    /// What `stress` draws from, in a repeating order.
    pub stress_schedule: Vec<Arc<Family>>,
    /// The edition of the generator behind its derived cases, if it has any.
    pub generator_edition: Option<u32>,
    /// Present if hardcase understands the inputs, and so can validate, shrink and draw them.
    pub format: Option<Arc<dyn InputFormat>>,
    /// All of these must accept an input too.
    pub validators: Vec<Program>,
    pub reference: Option<Reference>,
    pub grader: Grader,
    pub submissions: Submissions,
    /// Folders of headers and modules, for the setter's programs and the known submissions.
    pub include: Vec<PathBuf>,
    /// LaTeX, without the title.
    pub statement: Option<Data>,
    /// The manifest that the default seed must give, if the corpus has been released.
    pub released_manifest: Option<&'static [u8]>,
}

/// The cases whose names start with `NAME/`.
pub struct Group {
    pub name: String,
    /// Whether contestants are shown its cases.
    pub is_sample: bool,
}

/// The known solutions, each in a subfolder named for its expected verdict.
pub struct Submissions {
    pub folder: Option<SubmissionFolder>,
    /// Whether a contest system would give one of them its expected verdict too.
    pub is_portable: fn(&Path) -> bool,
    /// They come with hardcase, whose own checks cover them. So `verify` stops each at its first
    /// failure, and `export` does not time them.
    pub are_vetted: bool,
}

pub enum SubmissionFolder {
    OnDisk(PathBuf),
    Embedded(&'static include_dir::Dir<'static>),
}

impl Problem {
    /// A problem with the usual limits and comparison, and nothing else yet.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            folder: None,
            limits: Limits::DEFAULT,
            groups: Vec::new(),
            cases: Vec::new(),
            stress_schedule: Vec::new(),
            generator_edition: None,
            format: None,
            validators: Vec::new(),
            reference: None,
            grader: Grader::Compare(Comparison::Tokens),
            submissions: Submissions { folder: None, is_portable: |_| true, are_vetted: false },
            include: Vec::new(),
            statement: None,
            released_manifest: None,
        }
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
            self.add_case(CasePlan {
                name: format!("{}-{:02}", family.name, index + 1),
                purpose: family.purpose.clone(),
                source: CaseSource::Generated { family: Arc::clone(family), index },
            });
        }
    }

    pub fn group_of(&self, case_name: &str) -> Option<&Group> {
        let (name, _) = case_name.split_once('/')?;
        self.groups.iter().find(|group| group.name == name)
    }

    /// Whether anything tells valid inputs from others. Only then can one be shrunk.
    pub fn can_validate(&self) -> bool {
        self.format.is_some() || !self.validators.is_empty()
    }

    pub fn reference_program(&self) -> Option<&Program> {
        match &self.reference {
            Some(Reference::Program(program)) => Some(program),
            _ => None,
        }
    }

    pub fn checker(&self) -> Option<&Program> {
        match &self.grader {
            Grader::Checker(program) => Some(program),
            Grader::Compare(_) => None,
        }
    }

    /// The generators, validators and checker, each once. None of them is a solution.
    pub fn tools(&self) -> Vec<&Program> {
        let generators = self.cases.iter().filter_map(|case| match &case.source {
            CaseSource::Generated { family, index: 0 } => family.program(),
            _ => None,
        });
        let mut tools: Vec<_> = generators.chain(&self.validators).chain(self.checker()).collect();
        tools.sort_by_key(|program| &program.path);
        tools.dedup();
        tools
    }

    pub fn is_known_submission(&self, path: &Path) -> bool {
        let Some(SubmissionFolder::OnDisk(folder)) = &self.submissions.folder else { return false };
        path.canonicalize()
            .is_ok_and(|path| folder.canonicalize().is_ok_and(|top| path.starts_with(top)))
    }

    /// Where `solution` may find headers and modules. Only the setter's own solutions get any.
    pub fn includes_of(&self, solution: &Path) -> Includes<'_> {
        if self.reference_program().is_some_and(|reference| reference.is_at(solution)) {
            Includes::Anywhere(&self.include)
        } else if self.is_known_submission(solution) {
            Includes::Within(&self.include)
        } else {
            Includes::NONE
        }
    }
}
