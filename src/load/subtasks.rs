//! The `[[group]]` tables of a hardcase.toml: subtasks, each with its points and added rules.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::choose::Request;
use super::package::plain_name;
use super::spec::SpecText;
use crate::error::usage;
use crate::problem::{
    Aggregate, CaseRules, CreditRule, Part, Problem, SAMPLE_GROUP, Scoring, Subtask,
};
use crate::store::TomlFile;
use crate::text::words;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenGroup {
    name: Spanned<String>,
    points: Spanned<f64>,
    rules: Option<String>,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
    #[serde(default)]
    scoring: Method,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Method {
    #[default]
    AllOrNothing,
    Sum,
    Min,
}

/// Subtasks that have yet to get their cases, which they do once flags and the spec are in place.
#[derive(Default)]
pub struct Subtasks {
    /// Each with the rules that it adds to the spec.
    groups: Vec<(Subtask, Option<String>)>,
    credit: CreditRule,
}

impl Subtasks {
    pub fn read(file: &TomlFile, written: &[WrittenGroup], credit: CreditRule) -> Result<Self> {
        let mut groups: Vec<(Subtask, _)> = Vec::new();
        for group in written {
            let name = file.convert(Some(&group.name), plain_name)?.unwrap_or_default();
            let earlier = || groups.iter().map(|(subtask, _)| subtask.name.as_str());
            if earlier().chain([SAMPLE_GROUP]).any(|other| other.eq_ignore_ascii_case(&name)) {
                return Err(
                    file.mistake(group.name.span(), format!("there is already a group `{name}`"))
                );
            }
            let points = *group.points.get_ref();
            if !(0.0..=1e9).contains(&points) {
                return Err(file.mistake(group.points.span(), "points must be from 0 to 1e9"));
            }
            let position = |wanted: &Spanned<String>| {
                earlier().position(|other| other == wanted.get_ref()).ok_or_else(|| {
                    let nearest = words::suggestion(wanted.get_ref(), earlier());
                    file.mistake(
                        wanted.span(),
                        format!("no group above this one is called `{wanted}`{nearest}"),
                    )
                })
            };
            let requires = group.requires.iter().map(position).collect::<Result<_>>()?;
            let aggregate = match group.scoring {
                Method::AllOrNothing => Aggregate::AllOrNothing,
                Method::Sum => Aggregate::Sum,
                Method::Min => Aggregate::Min,
            };
            groups.push((
                Subtask { requires, ..Subtask::new(name, aggregate, Some(points)) },
                group.rules.clone(),
            ));
        }
        Ok(Self { groups, credit })
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// A suggestion, if `name` is nearly that of a group.
    pub fn slip_for(&self, name: &str) -> Option<String> {
        let names = || self.groups.iter().map(|(subtask, _)| subtask.name.as_str());
        Some(words::suggestion(name, names()))
            .filter(|nearest| !nearest.is_empty() && !names().any(|one| one == name))
    }

    pub fn rules_of(&self, case_name: &str) -> Option<&str> {
        let (group, _) = case_name.split_once('/')?;
        self.groups.iter().find(|(subtask, _)| subtask.name == group)?.1.as_deref()
    }

    /// Gives each group its cases: those under its name, and with a spec, all that meet its rules.
    pub fn add_to(
        self,
        problem: &mut Problem,
        spec: Option<&SpecText>,
        request: Request,
    ) -> Result<()> {
        let mut subtasks = Vec::new();
        for (mut subtask, added) in self.groups {
            let name = &subtask.name;
            let validators = Some(problem.validators_in_group(name));
            let format = match (spec, &added) {
                (Some(spec), _) => Some(spec.add_group(problem, name, added.as_deref())?),
                (None, Some(_)) => {
                    return Err(usage!(
                        "the group `{name}` has `rules`, which need a `spec` to add to"
                    ));
                }
                (None, None) => None,
            };
            let rules = Arc::new(CaseRules {
                group: Some(name.clone()),
                format,
                validators,
                ..CaseRules::default()
            });
            let prefixes = [format!("{name}/"), format!("written/{name}/")];
            for case in &mut problem.cases {
                if prefixes.iter().any(|prefix| case.name.starts_with(prefix)) {
                    case.rules = Arc::clone(&rules);
                    subtask.parts.push(Part::Case(case.name.clone(), None));
                }
            }
            if subtask.parts.is_empty() && !(spec.is_some() && request.only_reads()) {
                return Err(usage!(
                    "the group `{name}` has no cases; give a family `group = \"{name}\"`, or put inputs in inputs/{name}/"
                ));
            }
            if spec.is_some() {
                subtask.parts = vec![Part::Admitted(rules)];
            }
            subtasks.push(subtask);
        }
        problem.scoring = Some(Scoring::sum_of(subtasks, self.credit));
        Ok(())
    }
}
