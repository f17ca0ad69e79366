//! `check --problems`: a contest or an archive, of which only the problems in use are loaded.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};

use super::Args;
use crate::cli::context::{self, Context};
use crate::cli::exit::{self, Exit};
use crate::corpus::PassedOver;
use crate::engine::Engine;
use crate::error::{Interrupted, usage};
use crate::judge::baseline::Baseline;
use crate::judge::{Discovered, Results, Solution, discover, known_submissions};
use crate::load::{self, Archive};
use crate::report::{Report, Reports};
use crate::store::cache::Cache;
use crate::store::files;
use crate::text::{escape, words};

/// The solutions for each problem that has any, by its position in the archive.
type Placed = BTreeMap<usize, Vec<Solution>>;

impl Args {
    pub(super) fn run_on_many(&self, folder: &Path) -> Result<Exit> {
        exit::catch_signals()?;
        let cache = Cache::from_environment()?;
        let archive = &Archive::open(folder, &cache)?;
        let engine =
            &context::engine(&self.target.machine, cache, self.jobs.count(), &[folder.to_owned()])?;
        let (placed, unplaced) = self.place(engine, archive)?;
        let baseline =
            self.prepare_reports(engine, &Vec::from_iter(placed.values().flatten().cloned()))?;
        let mut placed = Vec::from_iter(placed);
        if let Some(shard) = self.shard {
            placed = shard.apply(placed, "problem", |(_, solutions)| solutions.len() as u64)?;
        }

        let title = escape::path(folder);
        let mut reports = Reports { title, by_problem: Vec::new(), is_of_many: true, unplaced };
        let mut interruption = None;
        for (at, solutions) in placed {
            let path = &archive.problems[at];
            let judged = self.judge_one(engine, path, solutions.clone(), baseline.as_ref());
            let (mut report, stopped_by) = judged.unwrap_or_else(|error| {
                let stand_in = [Solution::file(path, None)];
                let results = Results::unjudged(
                    files::name(path),
                    if solutions.is_empty() { &stand_in } else { &solutions },
                );
                (Report { results, commands: self.judging.commands(&[], Vec::new()) }, Some(error))
            });
            match stopped_by {
                Some(error) if error.is::<Interrupted>() => interruption = Some(error),
                Some(error) => report.results.give_up(&format!("{error:#}")),
                None => {}
            }
            reports.by_problem.push(report);
            if interruption.is_some() {
                break;
            }
        }
        if let Some(baseline) = baseline.filter(|_| self.solutions.is_empty()) {
            baseline.check_fits(&Vec::from_iter(
                reports.solutions().map(|(_, result)| result.solution.clone()),
            ))?;
        }
        self.conclude(&reports, interruption)
    }

    /// Also returns the solutions that have no one problem. With none given, every problem is listed.
    fn place(&self, engine: &Engine, archive: &Archive) -> Result<(Placed, Vec<PassedOver>)> {
        if self.solutions.is_empty() {
            return Ok((
                (0..archive.problems.len()).map(|at| (at, Vec::new())).collect(),
                Vec::new(),
            ));
        }
        let languages = &engine.builder.languages;
        let chosen =
            self.judging.language.as_ref().map(|name| languages.named(name)).transpose()?;
        let Discovered { solutions, passed_over } =
            discover(&self.solutions, &load::without_rules(), languages, chosen)?;
        let (mut placed, mut unplaced) = (Placed::new(), Vec::new());
        for solution in solutions {
            let Some(path) = solution.path() else { continue };
            let named = self
                .solutions
                .iter()
                .find(|named| path.starts_with(named))
                .map_or(path, AsRef::as_ref);
            match archive.matches(path, named)[..] {
                [only] => placed.entry(only).or_default().push(solution),
                [] => unplaced.push(PassedOver::new(path, "its path names none of the problems")),
                ref several => {
                    let names: Vec<_> =
                        several.iter().map(|&at| escape::path(&archive.problems[at])).collect();
                    log::info!("{} could be for {}", solution.name(), words::list(&names, 4));
                    unplaced.push(PassedOver::new(path, "its path names several problems"));
                }
            }
        }
        PassedOver::warn(&unplaced);
        if placed.is_empty() {
            return Err(usage!(
                "no solution is for any of these problems; each goes by a folder's name, or the problem's number in its path"
            ));
        }
        Ok((placed, [passed_over, unplaced].concat()))
    }

    fn judge_one(
        &self,
        engine: &Arc<Engine>,
        path: &Path,
        mut solutions: Vec<Solution>,
        baseline: Option<&Baseline>,
    ) -> Result<(Report, Option<Error>)> {
        let paths: Vec<_> =
            solutions.iter().filter_map(Solution::path).map(Path::to_owned).collect();
        let mut context = Context::among(&self.target, engine, path, &paths)?;
        if !self.solutions.is_empty() {
            let tools = context.problem.tools();
            solutions.retain(|one| {
                !one.path()
                    .is_some_and(|file| tools.iter().any(|tool| files::is_inside(file, &tool.path)))
            });
            return self.judge(
                &mut context,
                Discovered { solutions, passed_over: Vec::new() },
                self.expect,
                baseline,
            );
        }
        let mut known = known_submissions(&engine.builder, &context.problem, None)?;
        if known.solutions.is_empty() {
            return Err(usage!("it has no submissions that run here"));
        }
        for solution in &mut known.solutions {
            solution.label = format!("{}/{}", escape::path(path), solution.label);
        }
        self.judge(&mut context, known, baseline.is_none(), baseline)
    }
}
