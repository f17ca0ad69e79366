//! The data of a scored ICPC package: a folder for each group, with its settings.

use std::collections::HashMap;

use anyhow::{Error, Result};

use super::contents::{Contents, Materials, Version, portable, quoted};
use super::{graders, programs};
use crate::error::usage;
use crate::judge::{Member, Scoreboard};
use crate::problem::{
    Aggregate, Convention, CreditRule, Pick, SAMPLE_GROUP, SECRET_GROUP, Subtask,
};
use crate::tools::Tool;

struct Writer<'a> {
    contents: &'a mut Contents,
    materials: &'a Materials<'a>,
    board: &'a Scoreboard<'a>,
    maxima: Vec<Option<f64>>,
    /// Where each input was first written, by its hash.
    written: HashMap<String, String>,
}

fn refusal(what: &str) -> Error {
    usage!("this format cannot hold {what}")
}

/// `shared` is the settings of the current version that apply to every case.
pub fn add(
    contents: &mut Contents,
    materials: &Materials,
    board: &Scoreboard,
    version: Version,
    shared: &str,
) -> Result<()> {
    if board.members.iter().flatten().any(|member| matches!(member, Member::Absent)) {
        return Err(usage!(
            "a scored problem is exported with all its cases; leave out --only and --skip"
        ));
    }
    let mut writer =
        Writer { contents, materials, board, maxima: board.maxima(), written: HashMap::new() };
    let whole = board.members.len() - 1;
    match version {
        Version::Legacy if writer.is_legacy_tree(whole) => writer.legacy(whole, "data")?,
        Version::Legacy => writer.legacy_from_groups(whole)?,
        Version::Current => writer.current(whole, shared)?,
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

    fn add_case(&mut self, stem: String, at: usize) {
        let case = &self.materials.cases[at];
        match self.written.get(&self.hash(at)) {
            Some(first) => self.contents.add_twin(&stem, first, case),
            None => {
                self.contents.add_case(&stem, "ans", case);
                self.written.insert(self.hash(at), stem);
            }
        }
    }

    fn add_cases(&mut self, folder: &str, positions: &[usize]) {
        for (number, &at) in positions.iter().enumerate() {
            let name = self.materials.cases[at].name.split_once('/').map_or("", |(_, rest)| rest);
            self.add_case(self.numbered(folder, number, positions.len(), name), at);
        }
    }

    fn add_samples(&mut self) {
        let Materials { problem, cases, .. } = self.materials;
        self.add_cases(
            "data/sample",
            &Vec::from_iter((0..cases.len()).filter(|&at| problem.is_sample(&cases[at].name))),
        );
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
        let range = self.range(whole);
        for (folder, settings) in [
            ("data", format!("on_reject: continue\ngrader_flags: ignore_sample\n{range}")),
            ("data/sample", "accept_score: 0\ngrader_flags: first_error\nrange: 0 0\n".to_owned()),
            ("data/secret", "grader_flags: first_error accept_if_any_accepted\n".to_owned()),
        ] {
            self.contents.add_text(format!("{folder}/testdata.yaml"), settings);
        }
        self.add_samples();
        let groups = self.groups(whole);
        for (number, &group) in groups.iter().enumerate() {
            self.legacy(
                group,
                &self.numbered("data/secret", number, groups.len(), &self.subtask(group).name),
            )?;
        }
        Ok(())
    }

    fn range(&self, index: usize) -> String {
        // A sum of fractions may come out a hair above its whole.
        let is_exact =
            self.board.members.iter().flatten().all(
                |member| !matches!(member, Member::Case(_, Some(worth)) if worth.fract() != 0.0),
            );
        let most = self.maxima[index].map(|most| if is_exact { most } else { most + 1e-4 });
        most.map_or("range: -inf inf\n".into(), |most| format!("range: 0 {most}\n"))
    }

    fn legacy(&mut self, index: usize, folder: &str) -> Result<()> {
        let (subtask, mut members) = (self.subtask(index), self.board.members[index].clone());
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
                    .any(|member| matches!(member, Member::Case(known, _) if known == at))
            };
            let more =
                Vec::from_iter(self.cases(other).into_iter().map(|case| case.0).filter(is_new));
            members.splice(0..0, more.into_iter().map(|at| Member::Case(at, worth)));
            required.extend(&self.subtask(other).requires);
        }
        let accept = worth.map(|worth| format!("accept_score: {worth}\n")).unwrap_or_default();
        let settings = self.legacy_rules(subtask)? + &accept + &self.range(index);
        self.contents.add_text(format!("{folder}/testdata.yaml"), settings);
        for (number, member) in members.iter().enumerate() {
            match *member {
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
                    // The cases of one folder are all worth the same.
                    if its_worth != worth {
                        self.contents.add_text(
                            format!("{stem}/testdata.yaml"),
                            format!("accept_score: {}\n", its_worth.unwrap_or(0.0)),
                        );
                        stem += "/1";
                    }
                    self.add_case(stem, at);
                }
                Member::Absent => {}
            }
        }
        Ok(())
    }

    fn legacy_rules(&mut self, subtask: &Subtask) -> Result<String> {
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
                        (Convention::Icpc, &[]),
                        Version::Legacy,
                        &str::to_owned,
                    );
                }
                ("custom", program.arguments.join(" "))
            }
        };
        let on_reject = if subtask.stops { "break" } else { "continue" };
        Ok(format!(
            "on_reject: {on_reject}\ngrading: {grading}\ngrader_flags: {}\nreject_score: {}\n",
            quoted(&flags),
            subtask.consolation
        ))
    }

    fn current(&mut self, mut whole: usize, shared: &str) -> Result<()> {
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
        self.add_samples();
        if !shared.is_empty() {
            self.contents.add_text("data/sample/test_group.yaml", shared);
        }
        let (groups, mut folders) = (self.groups(whole), HashMap::<_, String>::new());
        for (number, &group) in groups.iter().enumerate() {
            let folder = match group == whole {
                true => "data/secret".to_owned(),
                false => {
                    self.numbered("data/secret", number, groups.len(), &self.subtask(group).name)
                }
            };
            let mut settings = self.current_rules(group, false)? + shared;
            let problem = self.materials.problem;
            let is_adapted =
                problem.grader.programs().iter().any(|one| one.convention == Convention::Testlib);
            if is_adapted
                && shared.is_empty()
                && self.is_pass_fail(group)
                && graders::takes_partial_credit(problem)
            {
                settings += &format!("output_validator_args: [{}]\n", graders::ALL_OR_NOTHING);
            }
            if self.maxima[group].is_some_and(|most| most.fract() != 0.0) {
                self.contents.warnings.push(format!(
                    "the points of {folder} are no whole number, which some tools demand"
                ));
            }
            let name = |&other: &usize| match folders.get(&other) {
                Some(folder) if self.is_pass_fail(other) => Ok(quoted(folder)),
                None if self.subtask(other).name == SAMPLE_GROUP => Ok(SAMPLE_GROUP.to_owned()),
                _ => Err(refusal("a group that requires one which is not all or nothing")),
            };
            let required: Vec<_> =
                self.subtask(group).requires.iter().map(name).collect::<Result<_>>()?;
            if !required.is_empty() {
                settings += &format!("require_pass: [{}]\n", required.join(", "));
            }
            self.contents.add_text(format!("{folder}/test_group.yaml"), settings);
            self.add_cases(&folder, &Vec::from_iter(self.cases(group).iter().map(|case| case.0)));
            folders.insert(group, folder["data/".len()..].to_owned());
        }
        if groups != [whole] {
            self.contents
                .add_text("data/secret/test_group.yaml", self.current_rules(whole, true)? + shared);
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

    fn current_rules(&self, index: usize, may_nest: bool) -> Result<String> {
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
        let most = self.maxima[index].map_or("unbounded".into(), |most| most.to_string());
        Ok(format!("max_score: {most}\nscore_aggregation: {aggregation}\n"))
    }
}
