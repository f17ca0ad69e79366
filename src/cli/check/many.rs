//! `check --problems`: a contest or an archive, of which only the problems in use are loaded.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};

use super::Args;
use crate::cli::contest::Contest;
use crate::cli::context::{Context, Task};
use crate::cli::exit::{self, Exit};
use crate::engine::Engine;
use crate::error::{Interrupted, usage};
use crate::judge::baseline::Baseline;
use crate::judge::{Results, Solution, Status, discover, known_submissions};
use crate::load::{Archive, Beside, Job};
use crate::problem::Problem;
use crate::remarks::{self, PassedOver};
use crate::report::{Report, Reports};
use crate::store::files;
use crate::text::{escape, words};

/// The solutions for each problem that has any, by its position in the archive and, where problems
/// share a folder, the stem that leads the names of its files.
type Placed = BTreeMap<(usize, Option<String>), Vec<Solution>>;
/// The solutions that have no one problem, each with the reason.
type Strays = Vec<(Solution, &'static str)>;

impl Args {
    pub(super) fn run_on_many(&self, folder: &Path) -> Result<Exit> {
        exit::catch_signals()?;
        let Contest { archive, engine, .. } =
            &Contest::open(folder, &self.target, self.jobs.count())?;
        let (placed, strays) = self.place(engine, archive)?;
        let baseline = self.prepare_reports(&Vec::from_iter(placed.values().flatten().cloned()))?;
        let lost = self.sort_out(strays, baseline.as_ref());
        let mut placed = Vec::from_iter(placed);
        if let Some(shard) = self.shard {
            placed = shard.apply(placed, "problem", |(_, solutions)| solutions.len() as u64)?;
        }

        let title = escape::path(folder);
        let mut reports = Reports {
            title,
            by_problem: Vec::from_iter(lost),
            is_of_many: true,
            remarks: Default::default(),
        };
        let mut interruption = None;
        for ((at, _), solutions) in placed {
            let path = &archive.problems[at];
            let judged =
                self.judge_one(engine, archive, path, solutions.clone(), baseline.as_ref());
            let (mut report, stopped_by) = judged.unwrap_or_else(|error| {
                let stand_in =
                    [Solution { label: archive.name_of(path), ..Solution::file(path, None) }];
                let results = Results::unjudged(
                    files::name(path),
                    if solutions.is_empty() { &stand_in } else { &solutions },
                );
                (self.bare_report(results), Some(error))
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
        if reports.solutions().next().is_none() && interruption.is_none() && self.shard.is_none() {
            return Err(usage!("found no solutions, only the problems' own programs"));
        }
        if let Some(baseline) = baseline.filter(|_| self.solutions.is_empty()) {
            baseline.check_fits(&Vec::from_iter(
                reports.solutions().map(|(_, result)| result.solution.clone()),
            ))?;
        }
        self.conclude(&Reports { remarks: remarks::so_far(), ..reports }, interruption)
    }

    /// Lists the strays as passed over. But one that was named, or that the baseline has, was
    /// meant to be judged, so it is reported as an error.
    fn sort_out(&self, strays: Strays, baseline: Option<&Baseline>) -> Option<Report> {
        let (lost, spare): (Vec<_>, Vec<_>) = strays.into_iter().partition(|(solution, _)| {
            self.solutions.iter().any(|named| solution.path() == Some(named))
                || baseline.is_some_and(|baseline| baseline.has(solution))
        });
        remarks::pass_over(
            spare.iter().map(|(solution, reason)| PassedOver { path: solution.name(), reason }),
        );
        let (solutions, reasons): (Vec<_>, Vec<_>) = lost.into_iter().unzip();
        let mut results = Results::unjudged("no problem".into(), &solutions);
        for (result, reason) in results.solutions.iter_mut().zip(reasons) {
            result.status = Status::Error(reason.into());
        }
        (!solutions.is_empty()).then(|| self.bare_report(results))
    }

    /// With no solutions given, every problem is listed.
    fn place(&self, engine: &Engine, archive: &Archive) -> Result<(Placed, Strays)> {
        if self.solutions.is_empty() {
            let all = (0..archive.problems.len()).map(|at| ((at, None), Vec::new()));
            return Ok((all.collect(), Vec::new()));
        }
        let languages = &engine.builder.languages;
        let chosen =
            self.judging.language.as_ref().map(|name| languages.named(name)).transpose()?;
        let solutions =
            discover(&self.solutions, &Problem::default(), languages, chosen)?.solutions;
        let (mut placed, mut strays, mut folders) = (Placed::new(), Strays::new(), BTreeMap::new());
        for solution in solutions {
            let Some(path) = solution.path() else { continue };
            let named = self
                .solutions
                .iter()
                .find(|named| path.starts_with(named))
                .map_or(path, AsRef::as_ref);
            match archive.matches(path, named)[..] {
                [only] => {
                    let beside = folders
                        .entry(only)
                        .or_insert_with(|| Beside::read(&archive.problems[only], &[]).ok());
                    let owner = beside.as_ref().and_then(|beside| beside.owner_of(path));
                    placed.entry((only, owner.map(String::from))).or_default().push(solution);
                }
                [] => strays.push((solution, "its path names none of the problems")),
                ref several => {
                    let names: Vec<_> =
                        several.iter().map(|&at| archive.name_of(&archive.problems[at])).collect();
                    log::info!("{} could be for {}", solution.name(), words::list(&names, 4));
                    strays.push((solution, "its path names several problems"));
                }
            }
        }
        if placed.is_empty() {
            return Err(usage!(
                "no solution is for any of these problems; each goes by a folder's name, or the problem's number in its path"
            ));
        }
        Ok((placed, strays))
    }

    fn judge_one(
        &self,
        engine: &Arc<Engine>,
        archive: &Archive,
        path: &Path,
        mut solutions: Vec<Solution>,
        baseline: Option<&Baseline>,
    ) -> Result<(Report, Option<Error>)> {
        let paths: Vec<_> =
            solutions.iter().filter_map(Solution::path).map(Path::to_owned).collect();
        let mut context = Context::among(
            &self.target,
            engine,
            path,
            Task { job: Job::Judging, solutions: &paths, ..Task::default() },
        )?;
        if !self.solutions.is_empty() {
            let tools = context.problem.tools();
            solutions.retain(|one| {
                !one.path()
                    .is_some_and(|file| tools.iter().any(|tool| files::is_inside(file, &tool.path)))
            });
            return self.judge(&mut context, &solutions, self.expect, baseline);
        }
        let mut known = known_submissions(&engine.builder, &context.problem, None)?;
        if known.solutions.is_empty() {
            return Err(usage!("it has no submissions that run here"));
        }
        for solution in &mut known.solutions {
            solution.label = format!("{}/{}", archive.name_of(path), solution.label);
        }
        self.judge(&mut context, &known.solutions, baseline.is_none(), baseline)
    }
}
