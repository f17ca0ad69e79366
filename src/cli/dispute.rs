//! Shows where an accepted solution and the reference disagree, on as small an input as is found.

use std::time::Duration;

use anyhow::Result;

use super::console;
use super::context::Context;
use super::options::program_name;
use super::progress::Progress;
use crate::corpus::Corpus;
use crate::judge::{Judge, Prepared, Preview, Results, SolutionResult};
use crate::problem::Verdict;
use crate::report::{Commands, Detail};
use crate::search::shrink::Shrink;
use crate::search::{Counterexample, save_case};
use crate::store::hash::Key;
use crate::text::escape;

const MAX_RUNS: usize = 400;
const MAX_TIME: Duration = Duration::from_secs(20);

/// Takes the first such solution only, since the next often fails for the same reason.
pub fn show_first(context: &Context, judge: &Judge, results: &Results) -> Result<()> {
    let disputed = |result: &SolutionResult| {
        result.expected.filter(|expected| expected.verdicts.is_accepted())?;
        let wrong = result.failures().filter(|(_, failure)| {
            matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        });
        // A case with rules of its own is judged otherwise than a new input.
        let cases =
            wrong.map(|(at, _)| &results.cases[at]).filter(|case| case.rules.grader.is_none());
        cases.min_by_key(|case| case.input_bytes)
    };
    let Context { problem, engine, .. } = context;
    let first =
        results.solutions.iter().find_map(|result| Some((&result.solution, disputed(result)?)));
    let Some((solution, case)) = first.filter(|_| {
        problem.can_validate() && problem.reference.is_some() && problem.judges_outputs()
    }) else {
        return Ok(());
    };
    let worker = &mut engine.worker();
    let Prepared::Ready(contestant) = &judge.prepare(worker, solution)? else { return Ok(()) };
    let data = case.data();
    let Some(found) =
        Counterexample::find(judge, worker, contestant, data.input, Some(data.answer))?
    else {
        return Ok(());
    };
    let progress = Progress::start("shrinking");
    let shrink = Shrink {
        judge,
        contestant,
        max_runs: MAX_RUNS,
        max_time: MAX_TIME,
        shrinks_timeouts: false,
        progress: &|_, _| {},
    };
    let best = shrink.run(worker, found).best;
    drop(progress);

    let name =
        format!("dispute-{}", Key::default().with(&best.input).with_all(&best.answer).name());
    let kept = engine.builder.cache.find_or_make(&name, |folder| {
        save_case(folder, "counterexample", &best.input, best.answer.as_deref()).map(drop)
    })?;
    let shrunk = &Corpus::open(&kept.folder)?.cases[0];
    let commands = Commands {
        program: program_name(),
        judging: context.flags.clone(),
        corpus: vec!["--tests".into(), (&kept.folder).into()],
    };
    let detail = Detail {
        case: shrunk,
        preview: &Preview::of(problem, &shrunk.input_data(), false),
        failure: &best.failure,
        repeat: commands.repeat(solution, shrunk),
    };
    console::print_line(&format!(
        "{} and the reference disagree, so one of them is wrong. Shrunk from {}:\n\n{}",
        solution.name(),
        escape::inert(&case.name),
        detail.styled(console::columns())
    ))
}
