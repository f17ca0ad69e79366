//! The part of an audit that judges the known solutions.

use anyhow::Result;

use crate::build::{MissingTool, Source};
use crate::cli::context::Context;
use crate::cli::progress;
use crate::cli::reports::log_errors;
use crate::cli::{console, dispute};
use crate::corpus::Corpus;
use crate::judge::audit::{self, Finding};
use crate::judge::check::Check;
use crate::judge::{
    Discovered, Judge, Outcome, Overrides, Results, Solution, expectations, margins,
};
use crate::problem::{Expectation, Verdict};
use crate::report;
use crate::store::cache::Reuse;
use crate::text::words;

const AS_DECLARED: &str = "the known solutions get their declared verdicts";

pub struct Judged {
    pub findings: Vec<Finding>,
    pub results: Results,
}

/// Prints the table of solutions.
pub fn judge_known(
    context: &Context,
    known: Discovered,
    corpus: &Corpus,
    are_vetted: bool,
    reuse: Reuse,
) -> Result<Judged> {
    let Context { problem, engine, .. } = context;
    let Discovered { mut solutions, passed_over } = known;
    let not_run = passed_over.len() + leave_out_spare_languages(context, &mut solutions);
    // Where there are no answers to hold it to, the reference is judged like the others.
    let listed = solutions.len();
    solutions.extend(
        Solution::unlisted_reference(problem, &solutions).filter(|_| !problem.judges_outputs()),
    );
    if solutions.is_empty() || corpus.cases.is_empty() {
        let is_unrunnable = solutions.is_empty() && not_run > 0;
        let why = if is_unrunnable {
            "none can run here"
        } else {
            "there are no solutions, or no sound cases"
        };
        let (mut finding, mut results) =
            (Finding::skipped(AS_DECLARED, why), Results::unjudged(problem.name.clone(), &[]));
        // Without a reference either, no program has confirmed the answers.
        if is_unrunnable && problem.reference.is_none() {
            let error = "none of the known solutions can run here";
            log::error!("{error}");
            (finding, results.stopped_by) =
                (Finding::new(error, ["see `hardcase doctor`".into()]), Some(error.into()));
        }
        return Ok(Judged { findings: vec![finding], results });
    }
    let mut expected = expectations(problem, &solutions[..listed])?;
    expected.resize(solutions.len(), Expectation::ACCEPTED);
    let judge = &Judge::new(problem, Overrides::default());

    let is_lenient = problem.submissions.first_failure_suffices;
    let stops_at = &|index: usize, outcome: &Outcome| {
        let verdict = outcome.verdict();
        let known = solutions[index].path().and_then(|path| problem.submissions.at(path));
        // Each further time-out would cost the whole limit, and the package asks for no more.
        let is_slow_as_declared = verdict == Verdict::TimeLimit
            && outcome.is_cut_off
            && expected[index].required.contains(verdict)
            && (is_lenient || !expected[index].is_wrong());
        let is_settled = is_slow_as_declared || expected[index].is_settled_by(verdict);
        are_vetted
            || problem.scoring.is_none()
                && is_settled
                && known.is_none_or(|known| known.clauses.is_empty())
    };
    let check = Check {
        stops_at,
        reuse: Some(reuse),
        timed: context.timed.as_ref(),
        ..Check::new(engine, judge, corpus)
    };
    let (mut results, stopped_by) = progress::run(&check, &solutions)?;
    results.expect(&problem.submissions, &expected, is_lenient);
    console::print(&report::audit::exposures(&results))?;
    log_errors(&results);
    if stopped_by.is_none() && !are_vetted {
        dispute::show_first(context, judge, &results)?;
    }

    let wrong = expected.iter().filter(|one| one.is_wrong()).count();
    let rest = if not_run > 0 { format!(", and {not_run} more not run") } else { String::new() };
    let reused = match results.reused_count() {
        0 => String::new(),
        number => format!("; {} reused", words::count(number, "result")),
    };
    let claim =
        format!("{AS_DECLARED}: {} right, {wrong} wrong{rest}{reused}", expected.len() - wrong);
    let time_limit = problem.time_limit(&engine.builder);
    let mut warnings = audit::package::later_strays(&results);
    if !are_vetted {
        warnings.extend(audit::reliance_on_allowances(problem, &results, time_limit));
    }
    let surprises = audit::surprises(&results);
    let denial = (!surprises.is_empty()).then(|| {
        format!(
            "not as declared: {} of {}{rest}{reused}",
            surprises.len(),
            words::count(expected.len(), "known solution")
        )
    });
    let mut findings = vec![Finding { warnings, denial, ..Finding::new(claim, surprises) }];
    if wrong == 0 {
        findings.push(Finding::skipped("the cases reject wrong solutions", "none is known"));
    }
    if !are_vetted {
        findings.extend(margins::finding(&results, time_limit));
        findings.extend(audit::narrow_escapes(&results));
    }
    stopped_by.map_or(Ok(Judged { findings, results }), Err)
}

/// Leaves out the accepted solutions whose language is not installed. Unlike wrong ones, they say
/// nothing of the corpus's strength. Returns how many there were.
fn leave_out_spare_languages(context: &Context, solutions: &mut Vec<Solution>) -> usize {
    let builder = &context.engine.builder;
    let lacks_toolchain = |solution: &Solution| {
        let path = solution.path().filter(|_| solution.is_declared_accepted(&context.problem))?;
        let language =
            Source::read(path, &builder.languages, None, context.problem.includes_of(path))
                .ok()?
                .language?;
        builder.programs(&language).err().filter(anyhow::Error::is::<MissingTool>)
    };
    let spare: Vec<_> = solutions.extract_if(.., |one| lacks_toolchain(one).is_some()).collect();
    if !spare.is_empty() {
        let names: Vec<_> = spare.iter().map(Solution::name).collect();
        log::warn!(
            "not run, for lack of a toolchain: {}; see `hardcase doctor`",
            words::list(&names, 9)
        );
    }
    spare.len()
}
