//! Which of a problem's planned cases a command makes: those of its selection, and of `--only` and `--skip`.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Filter, ListedCase};
use crate::error::usage;
use crate::problem::{CasePlan, Problem, Selection};
use crate::text::escape;

pub(super) struct Wanted<'a> {
    pub plans: Vec<&'a CasePlan>,
    /// How many plans the filter leaves out. Those that a selection does are no part of the test set.
    left_out: usize,
    /// A derived case's name is known only once it is made, so these are all that may come.
    names: HashSet<String>,
    /// The cases that the selection promises, each with the start of its input's hash.
    pub promised: Vec<(&'a str, &'a str)>,
}

impl<'a> Wanted<'a> {
    /// `--only` names cases of the whole corpus, since a setter uses it on families that no selection has seen.
    pub fn new(problem: &'a Problem, seed: u64, filter: &Filter) -> Result<Self> {
        ensure!(
            !problem.cases.is_empty(),
            usage!(
                "the problem has no cases; give --tests, describe its input with --spec, or name a --generator"
            )
        );
        let selection = problem.selection.as_ref().filter(|_| filter.only.is_empty());
        selection.iter().try_for_each(|selection| selection.check_fits(problem, seed))?;
        let is_selected = |plan: &CasePlan, name: &String| {
            selection.is_none_or(|selection| {
                plan.is_own() || plan.is_found() || selection.cases.contains_key(name)
            })
        };
        let names =
            problem.cases.iter().flat_map(|plan| plan.names().map(move |name| (name, plan)));
        let mut chosen = filter.apply(names.collect(), |(name, _)| name)?;
        chosen.retain(|(name, plan)| !filter.skips(&plan.name) && is_selected(plan, name));
        let plans = chosen.iter().map(|one| one.1).dedup_by(|a, b| a.name == b.name).collect_vec();
        let all = problem
            .cases
            .iter()
            .filter(|plan| plan.names().any(|name| is_selected(plan, &name)))
            .count();
        let own: HashSet<_> =
            problem.cases.iter().filter(|plan| plan.is_own()).map(|plan| &plan.name).collect();
        let skipped: HashSet<_> = problem
            .cases
            .iter()
            .filter(|plan| filter.skips(&plan.name))
            .flat_map(CasePlan::names)
            .collect();
        let promised = selection.into_iter().flat_map(|selection| &selection.cases);
        let promised = promised.filter(|(name, _)| {
            !own.contains(name) && !skipped.contains(*name) && !filter.skips(name)
        });
        Ok(Self {
            left_out: all - plans.len(),
            plans,
            names: chosen.into_iter().map(|one| one.0).collect(),
            promised: promised.map(|(name, chosen)| (&**name, &*chosen.input)).collect(),
        })
    }

    /// Drops the cases that came out under a name that is not wanted, and returns how many are left out in all.
    pub fn narrow<T>(
        &self,
        made: &mut Vec<T>,
        listed: impl Fn(&T) -> &ListedCase,
    ) -> Result<usize> {
        let count = made.len();
        made.retain(|case| self.names.contains(&listed(case).name));
        for (name, hash) in &self.promised {
            if !made
                .iter()
                .map(&listed)
                .any(|case| case.name == *name && case.input_sha256.starts_with(hash))
            {
                return Err(Selection::stale(&format!(
                    "{} is gone or has changed (drawn cases depend on the samples and the reference too)",
                    escape::inert(name)
                )));
            }
        }
        ensure!(!made.is_empty(), usage!("--only and --skip leave no cases"));
        Ok(self.left_out + count - made.len())
    }
}
