//! Says where a spec's cases are not as they were planned, what they reached, and why.

use itertools::Itertools;

use super::derived::Record;
use crate::problem::{CasePlan, CaseSource, Filing};
use crate::remarks::{self, PassedOver, list_any};
use crate::spec::Tier;
use crate::text::words::count;

type Entry<'a> = (&'a CasePlan, &'a Record);

/// Logs the gaps. Returns why the corpus is not complete, if it has no large case. `own` are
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
    let volume = made.iter().map(|entry| entry.1.volume).fold(own_volume, i128::max);
    (rejected().any(|entry| is_max(&entry)) && !made[0].0.derived()?.0.origin.spec.is_large(volume)).then(|| {
        format!(
            "{whose} is not complete, since it has no large case: it reaches {reached}, and past that {why}\n\
             put the rule or the true bounds in the spec, or add a generator for large cases"
        )
    })
}
