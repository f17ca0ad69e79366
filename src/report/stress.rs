//! What a search that found nothing has tried, and what it has not, since that is all that it shows.

use itertools::{Itertools, izip};

use crate::problem::Problem;
use crate::search::stress::Tally;
use crate::spec::{Covered, Dimension};
use crate::text::words::count;
use crate::text::{escape, units};

/// `saved` is the number of saved cases that were passed.
pub fn no_failure(problem: &Problem, tally: &Tally, saved: usize) -> String {
    let families = tally.by_family.iter().map(|(family, number)| format!("{number} {family}"));
    let (all, time) = (count(tally.tried, "input"), units::duration(tally.elapsed));
    let what = match (problem.checks_without_answers(), problem.lacks_answers()) {
        (true, _) => "crash, time-out or rejected output",
        (_, true) => "crash or time-out",
        _ => "failure",
    };
    let headline = format!(
        "No {what} on {all} in {time}: {}",
        escape::inert(&families.collect_vec().join(", "))
    );
    let tried = tried(problem, tally, saved).into_iter().map(|line| format!("Tried: {line}"));
    let untried = untried(problem, tally).into_iter().map(|line| format!("Not tried: {line}"));
    [headline].into_iter().chain(tried).chain(untried).map(|line| line + "\n").collect()
}

/// What an input that was found must also keep, if it is to count.
pub fn promises(problem: &Problem) -> String {
    let checked = if problem.validators.is_empty() {
        "nothing has checked"
    } else {
        "is left to the validator"
    };
    let line = |promise: &String| {
        format!("It counts only if this holds, which {checked}: {}\n", escape::inert(promise))
    };
    problem.promises().iter().map(line).collect()
}

fn tried(problem: &Problem, tally: &Tally, saved: usize) -> Vec<String> {
    let mut parts = vec![format!(
        "{} distinct, the largest of {}",
        tally.tried,
        units::size(tally.largest_bytes)
    )];
    parts.extend((tally.tests > 0).then(|| format!("holding {}", count(tally.tests, "test"))));
    parts.extend((!problem.can_validate()).then(|| "none checked by a validator".to_owned()));
    parts.extend((saved > 0).then(|| format!("after {}", count(saved, "saved case"))));
    let mut lines = vec![parts.join(", ")];
    lines.extend(tally.covered.as_ref().map(|Covered { limits, are_tests }| {
        let noun = if *are_tests { "single test" } else { "input" };
        match &limits[..] {
            [] => {
                let others = [
                    (!problem.validators.is_empty(), "the validator"),
                    (problem.is_narrowed, "--where"),
                ];
                let others =
                    others.iter().filter(|one| one.0).map(|one| format!(" and {}", one.1)).join("");
                format!(
                    "every {noun} that the spec{others} allow{}",
                    if others.is_empty() { "s" } else { "" }
                )
            }
            limits => format!("every {noun} with {}", escape::inert(&limits.join("; "))),
        }
    }));
    let dimensions = problem.spec.as_ref().map_or(&[][..], |spec| spec.dimensions());
    if !dimensions.is_empty() && !tally.is_whole() {
        let reach =
            |(one, reach): (&Dimension, _)| format!("{} = {reach} of {}", one.name, one.most);
        lines.push(format!("up to {}", izip!(dimensions, &tally.answered).map(reach).join(", ")));
        let further =
            izip!(dimensions, &tally.reached, &tally.answered).filter(|one| one.1 > one.2);
        let further = further.map(|(one, reach, _)| format!("{} = {reach}", one.name)).join(", ");
        lines.extend(
            (!further.is_empty())
                .then(|| format!("for crashes and time-outs alone, up to {further}")),
        );
    }
    lines
}

fn untried(problem: &Problem, tally: &Tally) -> Vec<String> {
    let mut lines = Vec::new();
    if problem.checks_without_answers() {
        lines.push(
            "what the checker needs an answer for, since each output stood in for it; give --brute"
                .into(),
        );
    } else if problem.lacks_answers() {
        lines.push("whether any output is right; give --brute".into());
    }
    if tally.alone > 0 {
        let why = if tally.slow.is_some() { "is too slow" } else { "fails" };
        let who = if problem.lacks_answers() { "checker" } else { "reference" };
        lines.push(format!(
            "the outputs for {}, at or past where the {who} {why}",
            count(tally.alone, "input")
        ));
    }
    if tally.unfinished > 0 {
        lines.push(format!(
            "{} that the reference was still working on when the time ran out",
            count(tally.unfinished, "input")
        ));
    }
    let dimensions = problem.spec.iter().flat_map(|spec| spec.dimensions()).zip(&tally.reached);
    let short = dimensions
        .filter(|(one, reach)| one.is_size && !one.counts_tests && 2 * **reach < one.most);
    let short = short.map(|(one, reach)| format!("{} above {reach}", one.name)).join(", ");
    lines.extend((!short.is_empty() && !tally.is_whole()).then_some(short));
    lines.extend(problem.is_narrowed.then(|| "what --where leaves out".into()));
    let usual =
        tally.answers.iter().find(|&(_, &times)| 10 * times >= 9 * (tally.tried - tally.alone));
    if let Some((answer, times)) = usual.filter(|_| tally.tried >= 20 && !tally.is_whole()) {
        let others = tally.tried - tally.alone - times;
        lines.push(format!(
            "many answers but `{}`; {} had another",
            escape::visible(answer),
            count(others, "input")
        ));
    }
    lines
}
