//! The arguments that an ICPC package gives its validators, for each group or case.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::contents::Version;
use crate::compare::{Spacing, Tolerance};
use crate::error::usage;
use crate::problem::{CaseRules, Grader, Problem};

/// The name in the package of the problem's validator at `index`. A spec's own comes before them.
pub fn validator_name(problem: &Problem, index: usize) -> String {
    match index + usize::from(problem.format.is_some()) {
        0 => "validator".into(),
        number => format!("validator{}", number + 1),
    }
}

/// The setting that tells the input validators under which `rules` a case stands.
fn for_inputs(problem: &Problem, rules: &CaseRules, version: Version) -> Result<Value> {
    let mut lists =
        Vec::from_iter(problem.validators_for(rules).iter().map(|one| one.arguments.clone()));
    if let Some(name) = rules.group.as_ref().filter(|_| lists.is_empty()) {
        lists.push(vec!["--group".into(), name.clone()]);
    }
    let is_shared = lists.iter().all(|list| *list == lists[0]);
    let shared = lists.first().cloned().unwrap_or_default();
    Ok(match version {
        Version::Current if is_shared => json!({"input_validator_args": shared}),
        Version::Current => {
            let by_name =
                lists.iter().enumerate().map(|(at, list)| (validator_name(problem, at), list));
            json!({"input_validator_args": BTreeMap::from_iter(by_name)})
        }
        Version::Legacy if is_shared => json!({"input_validator_flags": joined(&shared)?}),
        Version::Legacy => {
            return Err(usage!(
                "this format cannot give validators arguments of their own; --format icpc can"
            ));
        }
    })
}

/// Words in one text, which the legacy tools split at its spaces.
pub fn joined(words: &[String]) -> Result<String> {
    match words.iter().find(|word| word.contains(char::is_whitespace)) {
        Some(word) => Err(usage!(
            "this format cannot hold the argument `{word}`, for its space; --format icpc can"
        )),
        None => Ok(words.join(" ")),
    }
}

/// Those of the output validator. The standard one ignores case unless told otherwise.
pub fn for_outputs(grader: &Grader) -> Vec<String> {
    let comparison = match grader {
        Grader::Programs(all) => {
            return all.iter().take(1).flat_map(|one| one.arguments.clone()).collect();
        }
        Grader::Compare(comparison) => comparison,
    };
    let errors = match comparison.tolerance {
        None => vec![],
        Some(Tolerance { absolute, relative }) if absolute == relative => {
            vec![("float_tolerance", absolute)]
        }
        Some(Tolerance { absolute, relative }) => {
            vec![("float_absolute_tolerance", absolute), ("float_relative_tolerance", relative)]
        }
    };
    let errors =
        errors.into_iter().filter_map(|(flag, error)| Some([flag.to_owned(), error?.to_string()]));
    let strict = [
        (!comparison.ignores_case, "case_sensitive"),
        (comparison.spacing == Spacing::Exact, "space_change_sensitive"),
    ];
    strict
        .iter()
        .filter(|flag| flag.0)
        .map(|flag| flag.1.to_owned())
        .chain(errors.flatten())
        .collect()
}

/// What applies to a case under `rules`, without what says nothing.
pub fn settings(problem: &Problem, rules: &CaseRules, version: Version) -> Result<Value> {
    let mut all = for_inputs(problem, rules, version)?;
    if version == Version::Current {
        all["output_validator_args"] = json!(for_outputs(problem.grader_for(rules)));
    }
    let is_unset = |value: &Value| *value == json!([]) || *value == "";
    // An empty list overrides an inherited one, so it is needed only where some case differs.
    if problem
        .cases
        .iter()
        .all(|case| case.rules.validators.is_none() && case.rules.grader.is_none())
    {
        all.as_object_mut().into_iter().for_each(|map| map.retain(|_, value| !is_unset(value)));
    }
    Ok(all)
}
