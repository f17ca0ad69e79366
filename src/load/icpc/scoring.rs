//! The groups of a scored ICPC package, by the legacy rules or the current ones.

use anyhow::Result;

use super::Package;
use crate::error::usage;
use crate::load::yaml::Yaml;
use crate::problem::{
    Aggregate, CasePlan, Convention, CreditRule, Part, Pick, Problem, Program, Role, SAMPLE_GROUP,
    SECRET_GROUP, Scoring, Subtask,
};
use crate::text::escape;

const LEGACY_KEYS: [&str; 6] =
    ["grading", "grader_flags", "on_reject", "accept_score", "reject_score", "range"];

struct Tree<'a> {
    package: &'a Package<'a>,
    problem: &'a Problem,
    subtasks: Vec<Subtask>,
}

impl Package<'_> {
    pub(super) fn scoring(&self, problem: &Problem) -> Result<Scoring> {
        let mut tree = Tree { package: self, problem, subtasks: Vec::new() };
        let (top, secret) = (tree.settings("")?, tree.settings(SECRET_GROUP)?);
        // The drafts of the current version still scored as the legacy one does.
        let is_legacy = self.is_legacy
            || LEGACY_KEYS.iter().any(|key| top.get(key).or(secret.get(key)).is_some());
        let credit = if is_legacy {
            tree.add_legacy("", &problem.cases, &top)?;
            if self.kind.has_custom_score { CreditRule::Required } else { CreditRule::Unused }
        } else {
            tree.add_current(&secret)?;
            if self.kind.is_custom { CreditRule::Strict } else { CreditRule::Unused }
        };
        let mut is_minimised = false;
        for section in [self.settings.section("grading")?, self.settings.section("scoring")?] {
            match section.text("objective")?.as_deref() {
                None | Some("max") => {}
                Some("min") => is_minimised = true,
                Some(_) => return Err(section.mistake("objective", "expected `max` or `min`")),
            }
        }
        Ok(Scoring { subtasks: tree.subtasks, credit, is_minimised })
    }
}

/// The cases of the folder `name`, in runs: a subfolder's together, and each of its own alone.
fn split<'c>(name: &str, cases: &'c [CasePlan]) -> Vec<(Option<&'c str>, &'c [CasePlan])> {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let folder =
        |case: &'c CasePlan| case.name[start..].find('/').map(|end| &case.name[..start + end]);
    let mut runs: Vec<(Option<&str>, std::ops::Range<usize>)> = Vec::new();
    for (at, case) in cases.iter().enumerate() {
        match runs.last_mut() {
            Some((last @ Some(_), range)) if *last == folder(case) => range.end += 1,
            _ => runs.push((folder(case), at..at + 1)),
        }
    }
    runs.into_iter().map(|(folder, range)| (folder, &cases[range])).collect()
}

fn finite(number: f64) -> Result<f64, &'static str> {
    Some(number).filter(|number| number.is_finite()).ok_or("expected a finite number")
}

fn short_name(name: &str) -> &str {
    name.strip_prefix("secret/").unwrap_or(name)
}

impl Tree<'_> {
    /// A folder's own, without those that it inherits.
    fn settings(&self, name: &str) -> Result<Yaml> {
        self.package.group_settings(
            self.problem,
            &self.package.folder.join("data").join(name),
            None,
        )
    }

    fn push(&mut self, subtask: Subtask) -> usize {
        self.subtasks.push(subtask);
        self.subtasks.len() - 1
    }

    fn add_legacy(&mut self, name: &str, cases: &[CasePlan], settings: &Yaml) -> Result<usize> {
        // The old keys of problem.yaml override those of every group, as in problemtools.
        let overridden = &self.package.settings.section("grading")?.over(settings);
        let mut subtask = self.legacy_rules(name, overridden)?;
        let worth = overridden.number("accept_score", finite)?.unwrap_or(1.0);
        for (folder, cases) in split(name, cases) {
            subtask.parts.push(match folder {
                Some(folder) => Part::Subtask(self.add_legacy(
                    folder,
                    cases,
                    &self.settings(folder)?.over(settings),
                )?),
                None => Part::Case(cases[0].name.clone(), Some(worth)),
            });
        }
        let has_cases = subtask.parts.iter().any(|part| matches!(part, Part::Case(..)));
        subtask.is_shown = match name.split_once('/') {
            Some((top, rest)) => top == SECRET_GROUP && !rest.contains('/'),
            None if name == SAMPLE_GROUP => {
                worth != 0.0
                    && !self
                        .settings("")?
                        .words("grader_flags")?
                        .unwrap_or_default()
                        .contains(&"ignore_sample".into())
            }
            None => has_cases,
        };
        Ok(self.push(subtask))
    }

    fn legacy_rules(&self, name: &str, settings: &Yaml) -> Result<Subtask> {
        let range = settings.words("range")?.unwrap_or_default();
        let most = range.get(1).and_then(|word| finite(word.parse().ok()?).ok());
        let mut subtask = Subtask::new(short_name(name), Aggregate::Sum, most);
        subtask.consolation = settings.number("reject_score", finite)?.unwrap_or(0.0);
        subtask.stops = match settings.text("on_reject")?.as_deref() {
            None | Some("break" | "first_error" | "worst_error") => true,
            Some("continue" | "grade") => false,
            Some(_) => return Err(settings.mistake("on_reject", "expected `break` or `continue`")),
        };
        let flags = settings.words("grader_flags")?.unwrap_or_default();
        match settings.text("grading")?.as_deref() {
            None | Some("default") => {}
            Some("custom") => {
                let [path] = &self.package.programs(&["graders"])?[..] else {
                    return Err(settings
                        .mistake("grading", "`custom` needs exactly one program in graders/"));
                };
                let grader =
                    Program::new(Role::Scorer, path, Convention::Icpc).with_arguments(flags);
                return Ok(Subtask { aggregate: Aggregate::Program(grader), ..subtask });
            }
            Some(_) => return Err(settings.mistake("grading", "expected `default` or `custom`")),
        }
        subtask.verdict.pick = Pick::WorstError;
        for flag in &flags {
            match flag.as_str() {
                "sum" => subtask.aggregate = Aggregate::Sum,
                "avg" => subtask.aggregate = Aggregate::Average,
                "min" => subtask.aggregate = Aggregate::Min,
                "max" => subtask.aggregate = Aggregate::Max,
                "worst_error" | "no_errors" => subtask.verdict.pick = Pick::WorstError,
                "first_error" => subtask.verdict.pick = Pick::FirstError,
                "always_accept" => subtask.verdict.pick = Pick::AlwaysAccept,
                "accept_if_any_accepted" => subtask.verdict.any_suffices = true,
                "ignore_sample" => subtask.ignores_sample = name.is_empty(),
                _ => log::warn!(
                    "{}",
                    settings
                        .mistake("grader_flags", format!("the default grader ignores `{flag}`"))
                ),
            }
        }
        Ok(subtask)
    }

    fn add_current(&mut self, settings: &Yaml) -> Result<()> {
        let cases = &self.problem.cases;
        let (samples, secret) =
            cases.split_at(cases.partition_point(|case| self.problem.is_sample(&case.name)));
        let named = |cases: &[CasePlan]| {
            Vec::from_iter(cases.iter().map(|case| Part::Case(case.name.clone(), None)))
        };
        // It never scores, but a group may require it.
        let sample = Subtask::new(SAMPLE_GROUP, Aggregate::AllOrNothing, Some(0.0));
        self.push(Subtask { parts: named(samples), stops: false, is_shown: false, ..sample });
        let mut whole = self.current_rules(SECRET_GROUP, settings, Aggregate::Sum, Some(100.0))?;
        for (folder, cases) in split(SECRET_GROUP, secret) {
            let data = self.package.folder.join("data");
            let is_group = |folder: &&str| {
                ["test_group.yaml", "testdata.yaml"]
                    .iter()
                    .any(|file| data.join(folder).join(file).exists())
            };
            let Some(folder) = folder.filter(is_group) else {
                whole.parts.extend(named(cases));
                continue;
            };
            let group =
                self.current_rules(folder, &self.settings(folder)?, Aggregate::AllOrNothing, None)?;
            whole.parts.push(Part::Subtask(self.push(Subtask { parts: named(cases), ..group })));
            whole.is_shown = false;
        }
        if !whole.is_shown && whole.parts.iter().any(|part| matches!(part, Part::Case(..))) {
            let folder = escape::path(&self.package.folder.join("data/secret"));
            return Err(usage!(
                "{folder} holds both groups and cases; move the cases into a group"
            ));
        }
        self.push(whole);
        Ok(())
    }

    fn current_rules(
        &self,
        name: &str,
        settings: &Yaml,
        usual: Aggregate,
        points: Option<f64>,
    ) -> Result<Subtask> {
        if let Some(key) =
            LEGACY_KEYS.iter().chain(&["scoring"]).find(|key| settings.get(key).is_some())
        {
            return Err(settings.unsupported(key));
        }
        let points = match settings.text("max_score")?.as_deref() {
            Some("unbounded") => None,
            _ => settings.number("max_score", finite)?.or(points),
        };
        let aggregate = match settings.text("score_aggregation")?.as_deref() {
            None => usual,
            Some("pass-fail") => Aggregate::AllOrNothing,
            Some("sum") => Aggregate::Sum,
            Some("min") => Aggregate::Min,
            Some(_) => {
                return Err(
                    settings.mistake("score_aggregation", "expected `pass-fail`, `sum` or `min`")
                );
            }
        };
        let position = |wanted: &String| {
            let found = self.subtasks.iter().position(|one| one.name == short_name(wanted));
            found.ok_or_else(|| {
                settings.mistake("require_pass", format!("no earlier group is called `{wanted}`"))
            })
        };
        let requires = settings
            .words("require_pass")?
            .iter()
            .flatten()
            .map(position)
            .collect::<Result<_>>()?;
        Ok(Subtask {
            requires,
            is_capped: true,
            ..Subtask::new(short_name(name), aggregate, points)
        })
    }
}
