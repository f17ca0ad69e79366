//! Says where a spec's cases are not as they were planned, what they reached, and why.

use itertools::Itertools;

use super::derived::Record;
use crate::problem::{CasePlan, CaseSource, Filing};
use crate::remarks::{self, PassedOver, list_any};
use crate::spec::Tier;
use crate::text::words::count;

/// Of so many cases that are meant to be the greatest, one must be large, up to three in all.
const CASES_FOR_ONE_LARGE: usize = 4;

type Entry<'a> = (&'a CasePlan, &'a Record);

/// Logs the gaps. Returns why the corpus is not complete, if it is not. `own` are
/// the other cases, each with the number of its values.
pub fn report(made: &[Entry], own: &[(&CasePlan, i128)]) -> Option<String> {
    // An attack or a quest that came to nothing leaves no gap.
    let is_planned =
        |entry: &Entry<'_>| entry.0.derived().is_none_or(|(one, _)| !one.shape.is_optional());
    let made = made.iter().copied().filter(is_planned).collect_vec();
    let families = made.iter().chunk_by(|entry| family(entry));
    let empty = families
        .into_iter()
        .filter_map(|(name, mut all)| all.all(|one| one.1.filing.is_none()).then_some(name));
    remarks::pass_over(
        empty.map(|name| PassedOver::new(name, "no valid input was found for this family")),
    );
    let by_group = made.iter().copied().chunk_by(|(plan, _)| plan.rules.group.as_ref());
    let shortfalls = by_group.into_iter().filter_map(|(group, all)| {
        let own = own.iter().filter(|(plan, _)| plan.rules.group.as_ref() == group);
        report_group(group, &all.collect_vec(), own.map(|one| one.1).max().unwrap_or(0))
    });
    shortfalls.collect_vec().into_iter().next()
}

fn family<'a>((plan, _): &Entry<'a>) -> &'a str {
    if let CaseSource::Generated { family, .. } = &plan.source { &family.name } else { &plan.name }
}

fn report_group(group: Option<&String>, made: &[Entry], own_volume: i128) -> Option<String> {
    let is_max =
        |entry: &&Entry| entry.0.derived().is_some_and(|(one, _)| one.shape.tier == Tier::Max);
    let with = |filings: &'static [Option<Filing>]| {
        made.iter().filter(move |one| filings.contains(&one.1.filing))
    };
    let obstacle = |entry: Option<&Entry>| {
        entry.and_then(|entry| entry.1.obstacle.clone()).unwrap_or_default()
    };
    let other = || with(&[Some(Filing::Other)]);
    if let Some(names) = list_any(other().map(family).dedup(), 4) {
        log::info!(
            "draws for {names} lack their style, and are filed as `other`: {}",
            obstacle(other().next())
        );
    }
    let rejected = || with(&[None, Some(Filing::Grown), Some(Filing::Partial)]);
    let why = obstacle(rejected().find(is_max).or(rejected().next()));
    let valid = made.iter().filter(|entry| entry.1.filing.is_some());
    let reached = valid.max_by_key(|entry| entry.1.volume).map_or("", |entry| &entry.1.sizes);
    if let Some(names) =
        list_any(rejected().sorted_by_key(|one| !is_max(one)).map(family).dedup(), 3)
    {
        let (grown, reached) = (
            rejected().filter(|one| one.1.filing.is_some()).count(),
            if reached.is_empty() {
                String::new()
            } else {
                format!("; the largest case has {reached}")
            },
        );
        log::warn!(
            "draws for {names} were rejected or too small: {why}\n{} took their place{reached}",
            count(grown, "case")
        );
    }
    let whose = group.map_or("the corpus".to_owned(), |name| format!("the group `{name}`"));
    rejected().next()?;
    let lack = lack(made, own_volume)?;
    Some(format!(
        "{whose} is not complete, since {lack}: it reaches {reached}, and past that {why}\n\
         put the rule or the true bounds in the spec, or add a generator for the cases that it lacks"
    ))
}

/// What too few of the planned cases came to. A large case of the setter's own makes up for any.
fn lack(made: &[Entry], own_volume: i128) -> Option<String> {
    let spec = &made[0].0.derived()?.0.origin.spec;
    let records = |tier| {
        let own = made
            .iter()
            .filter(move |one| one.0.derived().is_some_and(|one| one.0.shape.tier == tier));
        own.map(|one| one.1).collect_vec()
    };
    let (small, max) = (records(Tier::Small), records(Tier::Max));
    let large =
        max.iter().filter(|one| one.filing.is_some() && spec.is_large(one.volume)).collect_vec();
    // Copies of a few rows have far less variety than the draws had.
    let drawn = max.iter().map(|one| one.variety.1).max().unwrap_or(0);
    let varied = large.iter().filter(|one| one.variety.0.pow(2) >= drawn).count();
    let has_gaps =
        max.iter().any(|one| !matches!(one.filing, Some(Filing::AsPlanned | Filing::Other)));
    let needed = if has_gaps { max.len().div_ceil(CASES_FOR_ONE_LARGE).min(3) } else { 0 };
    let found = small.iter().filter(|one| one.filing.is_some()).count();
    Some(match large.len() {
        _ if own_volume > 0 && spec.is_large(own_volume) => return None,
        0 if needed > 0 => "it has no large case".into(),
        few if few < needed => format!("it has only {}", count(few, "large case")),
        _ if varied < needed => "its large cases repeat a few rows or values".into(),
        _ if 2 * found < small.len() => {
            format!("only {found} of its {} small cases were found", small.len())
        }
        _ => return None,
    })
}
