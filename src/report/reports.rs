//! What every report of a run is made from.

use super::commands::Commands;
use crate::judge::audit::Audit;
use crate::judge::{Results, SolutionResult};
use crate::remarks::Remarks;

/// The results on one problem.
pub struct Report {
    pub results: Results,
    pub commands: Commands,
    /// Present if it is of `verify`.
    pub audit: Option<Audit>,
}

pub struct Reports {
    /// The problem's name, or the folder of many.
    pub title: String,
    pub by_problem: Vec<Report>,
    /// It is of `--problems`, however many were judged.
    pub is_of_many: bool,
    pub remarks: Remarks,
}

impl Reports {
    pub fn of_one(report: Report, remarks: Remarks) -> Self {
        Self {
            title: report.results.problem.clone(),
            by_problem: vec![report],
            is_of_many: false,
            remarks,
        }
    }

    pub fn results(&self) -> impl Iterator<Item = &Results> + Clone {
        self.by_problem.iter().map(|report| &report.results)
    }

    pub fn solutions(&self) -> impl Iterator<Item = (&Report, &SolutionResult)> + Clone {
        self.by_problem
            .iter()
            .flat_map(|report| report.results.solutions.iter().map(move |result| (report, result)))
    }

    pub fn audits(&self) -> impl Iterator<Item = (&Results, &Audit)> + Clone {
        self.by_problem.iter().filter_map(|report| Some((&report.results, report.audit.as_ref()?)))
    }

    pub fn case_count(&self) -> usize {
        self.results().map(|results| results.cases.len()).sum()
    }

    pub fn is_scored(&self) -> bool {
        self.results().any(|results| results.is_scored)
    }

    pub fn reused_count(&self) -> usize {
        self.results().map(Results::reused_count).sum()
    }

    pub fn left_out(&self) -> usize {
        self.results().map(|results| results.left_out).sum()
    }

    /// Why not everything was judged.
    pub fn stopped_by(&self) -> Option<String> {
        let why = |results: &Results| {
            let whose =
                if self.is_of_many { format!("{}: ", results.problem) } else { String::new() };
            Some(whose + results.stopped_by.as_ref()?)
        };
        self.results().filter_map(why).reduce(|all, next| format!("{all}; {next}"))
    }
}
