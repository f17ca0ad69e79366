//! The data of a scored ICPC package: a folder for each group, with its settings.

use std::collections::HashMap;

use anyhow::{Error, Result};

use serde_json::{Value, json};

use super::contents::{Contents, Materials, Version, number, portable};
use super::{arguments, graders, programs};
use crate::error::usage;
use crate::judge::{Member, Scoreboard};
use crate::problem::{
    Aggregate, CaseRules, Convention, CreditRule, Pick, SAMPLE_GROUP, SECRET_GROUP, Subtask,
};
use crate::tools::Tool;

struct Writer<'a> {
    contents: &'a mut Contents,
    materials: &'a Materials<'a>,
    board: &'a Scoreboard<'a>,
    version: Version,
    maxima: Vec<Option<f64>>,
    /// Where each input was first written, by its hash.
    written: HashMap<String, String>,
}

fn refusal(what: &str) -> Error {
    usage!("this format cannot hold {what}")
}

pub fn add(
    contents: &mut Contents,
    materials: &Materials,
    board: &Scoreboard,
    version: Version,
) -> Result<()> {
    materials.check_whole()?;
    let mut writer = Writer {
        contents,
        materials,
        board,
        version,
        maxima: board.maxima(),
        written: HashMap::new(),
    };
    let whole = board.members.len() - 1;
    match version {
        Version::Legacy if writer.is_legacy_tree(whole) => writer.legacy(whole, "data")?,
        Version::Legacy => writer.legacy_from_groups(whole)?,
        Version::Current => writer.current(whole)?,
    }
    let is_written = |at: &usize| writer.written.contains_key(&writer.hash(*at));
    let loose = Vec::from_iter((0..materials.cases.len()).filter(|at| !is_written(at)));
    match loose.first() {
        Some(&at) => Err(refusal(&format!(
            "a case that is in no group, such as {}",
            materials.cases[at].name
        ))),
        None => Ok(()),
    }
}

impl<'a> Writer<'a> {
    fn subtask(&self, index: usize) -> &'a Subtask {
        &self.board.scoring.subtasks[index]
    }

    fn inner(&self, index: usize) -> Vec<usize> {
        let inner =
            |member: &Member| if let Member::Subtask(inner) = member { Some(*inner) } else { None };
        self.board.members[index].iter().filter_map(inner).collect()
    }

    fn cases(&self, index: usize) -> Vec<(usize, Option<f64>)> {
        let case = |member: &Member| {
            if let Member::Case(at, worth) = member { Some((*at, *worth)) } else { None }
        };
        self.board.members[index].iter().filter_map(case).collect()
    }

    fn hash(&self, at: usize) -> String {
        let case = &self.materials.cases[at];
        case.listed.as_ref().map_or_else(
            || case.name.clone(),
            |listed| listed.input_sha256.clone() + &listed.answer_sha256,
        )
    }

    /// Contest systems sort names as text, so a running number keeps the judging order.
    fn numbered(&self, folder: &str, number: usize, count: usize, name: &str) -> String {
        format!(
            "{folder}/{:0digits$}-{}",
            number + 1,
            portable(name),
            digits = count.to_string().len()
        )
    }

    /// The validators' arguments for the case `at` as one of a subtask's, or else for a new case of it.
    fn arguments(&self, index: Option<usize>, at: Option<usize>) -> Result<Value> {
        let usual = CaseRules::default();
        let rules = match (index.and_then(|index| self.subtask(index).admits()), at) {
            (Some(rules), _) => rules,
            (_, Some(at)) => &self.materials.cases[at].rules,
            _ => &usual,
        };
        arguments::settings(self.materials.problem, rules, self.version)
    }

    fn add_case(&mut self, stem: String, at: usize) {
        let hash = self.hash(at);
        self.contents.add_case(&stem, "ans", &self.materials.cases[at], self.written.get(&hash));
        self.written.entry(hash).or_insert(stem);
    }

    /// Adds a folder of cases, with the `rules` that score them.
    fn add_cases(
        &mut self,
        folder: &str,
        index: Option<usize>,
        positions: &[usize],
        rules: Value,
    ) -> Result<()> {
        let usual = self.arguments(index, positions.first().copied())?;
        self.contents
            .add_yaml(format!("{folder}/{}", self.version.settings_file()), [usual.clone(), rules]);
        for (number, &at) in positions.iter().enumerate() {
            let name = self.materials.cases[at].name.split_once('/').map_or("", |(_, rest)| rest);
            let (stem, own) = (
                self.numbered(folder, number, positions.len(), name),
                self.arguments(index, Some(at))?,
            );
            if own != usual && self.version == Version::Current {
                self.contents.add_yaml(format!("{stem}.yaml"), [own]);
            }
            self.add_case(stem, at);
        }
        Ok(())
    }

    fn add_samples(&mut self, rules: Value) -> Result<()> {
        let Materials { problem, cases, .. } = self.materials;
        let samples =
            Vec::from_iter((0..cases.len()).filter(|&at| problem.is_sample(&cases[at].name)));
        self.add_cases("data/sample", None, &samples, rules)
    }

    /// Whether the subtasks are laid out as a legacy package's folders already.
    fn is_legacy_tree(&self, whole: usize) -> bool {
        let names =
            Vec::from_iter(self.inner(whole).into_iter().map(|inner| &*self.subtask(inner).name));
        self.materials.problem.is_package
            && [&[SAMPLE_GROUP, SECRET_GROUP][..], &[SECRET_GROUP]].contains(&&names[..])
    }

    /// The groups, or the whole if it has none.
    fn groups(&self, whole: usize) -> Vec<usize> {
        Some(self.inner(whole)).filter(|inner| !inner.is_empty()).unwrap_or(vec![whole])
    }

    fn legacy_from_groups(&mut self, whole: usize) -> Result<()> {
        if graders::takes_partial_credit(self.materials.problem) {
            return Err(refusal(
                "a checker's partial scores as this problem has them; --format icpc can",
            ));
        }
        if self.subtask(whole).aggregate != Aggregate::Sum && !self.inner(whole).is_empty() {
            return Err(refusal("groups whose scores are not added up; --format icpc can"));
        }
        let top = json!({"on_reject": "continue", "grader_flags": "ignore_sample", "range": self.range(whole)});
        self.contents.add_yaml("data/testdata.yaml", [top]);
        self.contents.add_yaml(
            "data/secret/testdata.yaml",
            [json!({"grader_flags": "first_error accept_if_any_accepted"})],
        );
        self.add_samples(
            json!({"accept_score": 0, "grader_flags": "first_error", "range": "0 0"}),
        )?;
        let groups = self.groups(whole);
        for (number, &group) in groups.iter().enumerate() {
            self.legacy(
                group,
                &self.numbered("data/secret", number, groups.len(), &self.subtask(group).name),
            )?;
        }
        Ok(())
    }

    /// An unbounded one is left out, since DOMjudge takes only finite numbers.
    fn range(&self, index: usize) -> Option<String> {
        // A sum of fractions may come out a hair above its whole.
        let is_exact =
            self.board.members.iter().flatten().all(
                |member| !matches!(member, Member::Case(_, Some(worth)) if worth.fract() != 0.0),
            );
        let most = self.maxima[index].map(|most| if is_exact { most } else { most + 1e-4 });
        most.map(|most| format!("0 {most}"))
    }

    fn legacy(&mut self, index: usize, folder: &str) -> Result<()> {
        let subtask = self.subtask(index);
        // Each with the subtask whose rules it meets.
        let mut members =
            Vec::from_iter(self.board.members[index].iter().map(|&member| (member, index)));
        let own = self.cases(index);
        let worth = own.first().and_then(|case| case.1);
        let mut required = subtask.requires.clone();
        // The format has no dependencies, so a group repeats the cases of those that it requires.
        while let Some(other) = required.pop() {
            if !subtask.stops {
                return Err(refusal(
                    "a group that is summed and requires another; --format icpc can",
                ));
            }
            let is_new = |at: &usize| {
                !members
                    .iter()
                    .any(|member| matches!(member.0, Member::Case(known, _) if known == *at))
            };
            let more =
                Vec::from_iter(self.cases(other).into_iter().map(|case| case.0).filter(is_new));
            members.splice(0..0, more.into_iter().map(|at| (Member::Case(at, worth), other)));
            required.extend(&self.subtask(other).requires);
        }
        let usual = self.arguments(Some(index), own.first().map(|case| case.0))?;
        let scores = json!({"accept_score": worth.map(number), "range": self.range(index)});
        let settings = [self.legacy_rules(subtask)?, scores, usual.clone()];
        self.contents.add_yaml(format!("{folder}/testdata.yaml"), settings);
        for (number, &(member, owner)) in members.iter().enumerate() {
            match member {
                Member::Subtask(inner) if folder == "data" => {
                    self.legacy(inner, &format!("data/{}", self.subtask(inner).name))?
                }
                Member::Subtask(inner) => {
                    let name = self.subtask(inner).name.rsplit('/').next().unwrap_or_default();
                    self.legacy(inner, &self.numbered(folder, number, members.len(), name))?;
                }
                Member::Case(at, its_worth) => {
                    let name = self.materials.cases[at].name.rsplit('/').next().unwrap_or_default();
                    let mut stem = self.numbered(folder, number, members.len(), name);
                    // The cases of one folder are all worth the same, and validated alike.
                    let its_arguments = self.arguments(Some(owner), Some(at))?;
                    if its_worth != worth || its_arguments != usual && folder != "data/sample" {
                        let worth = json!({"accept_score": self::number(its_worth.unwrap_or(0.0))});
                        self.contents
                            .add_yaml(format!("{stem}/testdata.yaml"), [worth, its_arguments]);
                        stem += "/1";
                    }
                    self.add_case(stem, at);
                }
                Member::Absent => {}
            }
        }
        Ok(())
    }

    fn legacy_rules(&mut self, subtask: &Subtask) -> Result<Value> {
        let verdict = match subtask.verdict.pick {
            Pick::FirstError => "first_error",
            Pick::WorstError => "worst_error",
            Pick::AlwaysAccept => "always_accept",
        };
        let is_any_enough = subtask.verdict.any_suffices
            || subtask.aggregate == Aggregate::Sum
                && subtask.verdict.pick == Pick::FirstError
                && !subtask.stops;
        let more = [
            (is_any_enough, " accept_if_any_accepted"),
            (subtask.ignores_sample, " ignore_sample"),
        ];
        let more = String::from_iter(more.iter().filter(|flag| flag.0).map(|flag| flag.1));
        let usual = |score: &str| ("default", format!("{score} {verdict}{more}"));
        let (grading, flags) = match &subtask.aggregate {
            Aggregate::AllOrNothing | Aggregate::Min => usual("min"),
            Aggregate::Sum => usual("sum"),
            Aggregate::Max => usual("max"),
            Aggregate::Average => usual("avg"),
            Aggregate::Program(program) => {
                if !self.contents.files.iter().any(|file| file.path.starts_with("graders/")) {
                    let source = Tool::new(self.materials.problem, program)
                        .source(self.materials.languages)?;
                    programs::add_program(
                        self.contents,
                        "graders/grader",
                        &source,
                        Convention::Icpc,
                        Some(Version::Legacy),
                        &str::to_owned,
                    );
                }
                ("custom", program.arguments.join(" "))
            }
        };
        let on_reject = if subtask.stops { "break" } else { "continue" };
        Ok(
            json!({"on_reject": on_reject, "grading": grading, "grader_flags": flags, "reject_score": number(subtask.consolation)}),
        )
    }

    fn current(&mut self, mut whole: usize) -> Result<()> {
        let scoring = self.board.scoring;
        if self.is_legacy_tree(whole) {
            let (top, inner) = (self.subtask(whole), self.inner(whole));
            let is_plain = top.aggregate == Aggregate::Sum
                && (top.ignores_sample || inner.len() == 1 || self.maxima[inner[0]] == Some(0.0));
            if !is_plain || scoring.credit == CreditRule::Required || scoring.is_minimised {
                return Err(refusal("this package's legacy scoring; --format icpc-legacy can"));
            }
            whole = inner[inner.len() - 1];
        }
        self.add_samples(Value::Null)?;
        let (groups, mut folders) = (self.groups(whole), HashMap::<_, String>::new());
        for (number, &group) in groups.iter().enumerate() {
            let folder = match group == whole {
                true => "data/secret".to_owned(),
                false => {
                    self.numbered("data/secret", number, groups.len(), &self.subtask(group).name)
                }
            };
            let mut settings = self.current_rules(group, false)?;
            let problem = self.materials.problem;
            let is_adapted =
                problem.grader.programs().iter().any(|one| one.convention == Convention::Testlib);
            if is_adapted
                && arguments::for_outputs(&problem.grader).is_empty()
                && self.is_pass_fail(group)
                && graders::takes_partial_credit(problem)
            {
                settings["output_validator_args"] = json!([graders::ALL_OR_NOTHING]);
            }
            if self.maxima[group].is_some_and(|most| most.fract() != 0.0) {
                self.contents.warnings.push(format!(
                    "the points of {folder} are no whole number, which some tools demand"
                ));
            }
            let name = |&other: &usize| match folders.get(&other) {
                Some(folder) if self.is_pass_fail(other) => Ok(folder.clone()),
                None if self.subtask(other).name == SAMPLE_GROUP => Ok(SAMPLE_GROUP.to_owned()),
                _ => Err(refusal("a group that requires one which is not all or nothing")),
            };
            let required: Vec<_> =
                self.subtask(group).requires.iter().map(name).collect::<Result<_>>()?;
            settings["require_pass"] = json!(Some(required).filter(|all| !all.is_empty()));
            self.add_cases(
                &folder,
                Some(group),
                &Vec::from_iter(self.cases(group).iter().map(|case| case.0)),
                settings,
            )?;
            folders.insert(group, folder["data/".len()..].to_owned());
        }
        if groups != [whole] {
            self.add_cases("data/secret", None, &[], self.current_rules(whole, true)?)?;
        }
        Ok(())
    }

    fn is_pass_fail(&self, index: usize) -> bool {
        match self.subtask(index).aggregate {
            Aggregate::AllOrNothing => true,
            _ if self.maxima[index] == Some(0.0) => true,
            Aggregate::Min => !graders::takes_partial_credit(self.materials.problem),
            _ => false,
        }
    }

    fn current_rules(&self, index: usize, may_nest: bool) -> Result<Value> {
        let (subtask, cases) = (self.subtask(index), self.cases(index));
        let is_even = cases.iter().all(|case| case.1 == cases[0].1);
        let is_flat = if may_nest { cases.is_empty() } else { self.inner(index).is_empty() };
        let aggregation = match subtask.aggregate {
            _ if !is_even || !is_flat || subtask.consolation != 0.0 => None,
            _ if self.is_pass_fail(index) => Some("pass-fail"),
            Aggregate::Min => Some("min"),
            Aggregate::Sum if !subtask.stops => Some("sum"),
            _ => None,
        };
        let aggregation = aggregation.ok_or_else(|| {
            refusal(&format!("the way that `{}` is scored; try --format icpc-legacy", subtask.name))
        })?;
        Ok(
            json!({"max_score": self.maxima[index].map_or("unbounded".into(), number), "score_aggregation": aggregation}),
        )
    }
}
