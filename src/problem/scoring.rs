//! Subtasks, and how their scores follow from the verdicts of their cases.

use std::sync::Arc;

use super::case::CaseRules;
use super::tool::Program;

pub struct Scoring {
    /// Each comes after those that it holds or requires. The last is the whole problem.
    pub subtasks: Vec<Subtask>,
    pub credit: CreditRule,
    /// A lower score is the better one.
    pub is_minimised: bool,
}

pub struct Subtask {
    pub name: String,
    pub parts: Vec<Part>,
    /// What it is worth, where that is stated.
    pub points: Option<f64>,
    pub aggregate: Aggregate,
    pub verdict: VerdictRule,
    /// Nothing after its first failure counts.
    pub stops: bool,
    /// It scores nothing unless these pass.
    pub requires: Vec<usize>,
    /// The score of a case that fails.
    pub consolation: f64,
    /// Only its last part counts.
    pub ignores_sample: bool,
    /// More than its points is the judge's error.
    pub is_capped: bool,
    /// It has a row in the table of groups.
    pub is_shown: bool,
}

pub enum Part {
    /// A case by name, with its worth if that is not its share of the subtask's points.
    Case(String, Option<f64>),
    /// Every case that is valid under these rules.
    Admitted(Arc<CaseRules>),
    Subtask(usize),
}

#[derive(Clone, PartialEq)]
pub enum Aggregate {
    AllOrNothing,
    Sum,
    Min,
    Max,
    Average,
    /// A legacy package's grader, which gives the verdict too.
    Program(Program),
}

#[derive(Clone, Copy, Default)]
pub struct VerdictRule {
    pub pick: Pick,
    /// One accepted part is enough.
    pub any_suffices: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pick {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// What a checker's score for a case means.
#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CreditRule {
    /// testlib's points are a share of the case's worth, from 0 to 1.
    #[default]
    Fraction,
    Percent,
    /// testlib's points are the case's score.
    Points,
    /// A checker gives none.
    #[serde(skip)]
    Unused,
    /// Every accepted case has one, of any size, as in a legacy ICPC package.
    #[serde(skip)]
    Required,
    /// It is an error where it cannot count, as in a current ICPC package.
    #[serde(skip)]
    Strict,
}

/// A checker's score for one case.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    Points(f64),
    /// Of what the case is worth.
    Share(f64),
}

impl Credit {
    /// Whether it is less than `other`, where none stands for a case's whole worth.
    pub fn is_below(self, other: Option<Self>) -> bool {
        match (self, other.unwrap_or(Self::Share(1.0))) {
            (Self::Share(own), Self::Share(other)) | (Self::Points(own), Self::Points(other)) => {
                own < other - 1e-9
            }
            _ => false,
        }
    }

    /// The lower of two that were given for one case.
    pub fn least(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.filter(|one| one.is_below(other)).or(other).or(one)
    }
}

impl Subtask {
    /// The rules by which cases belong to it, if they are not listed.
    pub fn admits(&self) -> Option<&CaseRules> {
        if let Some(Part::Admitted(rules)) = self.parts.first() { Some(rules) } else { None }
    }

    /// Of a list with an item for each part, those that count for its score.
    pub fn counted<'p, T>(&self, parts: &'p [T]) -> &'p [T] {
        if self.ignores_sample { &parts[parts.len().saturating_sub(1)..] } else { parts }
    }

    pub fn new(name: impl Into<String>, aggregate: Aggregate, points: Option<f64>) -> Self {
        Self {
            name: name.into(),
            parts: Vec::new(),
            points,
            stops: matches!(aggregate, Aggregate::AllOrNothing | Aggregate::Min),
            aggregate,
            verdict: VerdictRule::default(),
            requires: Vec::new(),
            consolation: 0.0,
            ignores_sample: false,
            is_capped: false,
            is_shown: true,
        }
    }
}

impl Scoring {
    /// The score is the sum of the subtasks'.
    pub fn sum_of(mut subtasks: Vec<Subtask>, credit: CreditRule) -> Self {
        let parts = (0..subtasks.len()).map(Part::Subtask).collect();
        subtasks.push(Subtask { parts, is_shown: false, ..Subtask::new("", Aggregate::Sum, None) });
        Self { subtasks, credit, is_minimised: false }
    }
}
