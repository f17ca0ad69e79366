//! A problem's subtasks, laid over the cases of one corpus.
//!
//! A score is a function of the outcomes alone. Leaving out cases only saves time.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};

use super::outcome::{Outcome, Outcomes};
use super::score::{Mark, Score, Standing};
use crate::build::Call;
use crate::corpus::{Caching, Case, Corpus, Pipeline};
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::problem::CaseRules;
use crate::problem::Verdict::{self, *};
use crate::problem::{
    Aggregate, Credit, CreditRule, Part, Pick, Problem, Program, Scoring, Subtask,
};
use crate::store::Data;
use crate::text::{escape, units, words};
use crate::tools::{self, Tool};

/// The failures, worst first, by the names that a legacy grader knows.
const ERRORS: [(Verdict, &str); 5] = [
    (RuntimeError, "RTE"),
    (MemoryLimit, "RTE"),
    (TimeLimit, "TLE"),
    (OutputLimit, "WA"),
    (WrongAnswer, "WA"),
];

pub struct Scoreboard<'a> {
    problem: &'a Problem,
    pub scoring: &'a Scoring,
    cases: &'a [Case],
    /// For each subtask.
    pub members: Vec<Vec<Member>>,
    /// For each case, the subtasks that hold it directly.
    holders: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub enum Member {
    /// A position in the corpus, and what the case is worth if that is bounded.
    Case(usize, Option<f64>),
    Subtask(usize),
    /// Cases that belong, but are not in this corpus.
    Absent,
}

/// A subtask that has cases of its own, or a whole corpus without subtasks.
pub struct Group<'a> {
    /// Completes a phrase, as " in small" does.
    pub place: String,
    pub rules: Option<&'a CaseRules>,
    /// Positions in the corpus.
    pub members: Vec<usize>,
}

impl<'a> Group<'a> {
    pub fn all(board: Option<&Scoreboard<'a>>, case_count: usize) -> Vec<Self> {
        let Some(board) = board else {
            return vec![Self {
                place: String::new(),
                rules: None,
                members: (0..case_count).collect(),
            }];
        };
        let all =
            board.scoring.subtasks.iter().zip(&board.members).map(|(subtask, members)| Self {
                place: format!(" in {}", subtask.name),
                rules: subtask.admits(),
                members: members
                    .iter()
                    .filter_map(
                        |member| if let Member::Case(at, _) = member { Some(*at) } else { None },
                    )
                    .collect(),
            });
        all.filter(|group| !group.members.is_empty()).collect()
    }
}

impl<'a> Scoreboard<'a> {
    /// `None` unless the problem is scored.
    pub fn new(engine: &Engine, problem: &'a Problem, corpus: &'a Corpus) -> Result<Option<Self>> {
        let Some(scoring) = &problem.scoring else { return Ok(None) };
        let cases = &corpus.cases[..];
        let positions: HashMap<_, _> = cases.iter().map(|case| &*case.name).zip(0..).collect();
        let pipeline = Pipeline::new(problem, 0, Caching::Programs);
        let mut board = Self {
            problem,
            scoring,
            cases,
            members: Vec::new(),
            holders: vec![Vec::new(); cases.len()],
        };
        for (index, subtask) in scoring.subtasks.iter().enumerate() {
            let mut members = Vec::new();
            for part in &subtask.parts {
                match part {
                    Part::Subtask(inner) => members.push(Member::Subtask(*inner)),
                    Part::Case(name, worth) => {
                        members.push(
                            positions
                                .get(&**name)
                                .map_or(Member::Absent, |&at| Member::Case(at, *worth)),
                        );
                    }
                    Part::Admitted(rules) => {
                        let fits = engine.map(cases, |worker, case| {
                            Ok(Invalid::caught(pipeline.validated(
                                worker,
                                rules,
                                case.input_data(),
                            ))?
                            .is_none())
                        })?;
                        members.extend(
                            (0..cases.len())
                                .filter(|&at| fits[at])
                                .map(|at| Member::Case(at, None)),
                        );
                        members.extend(
                            (corpus.left_out > 0 || members.is_empty()).then_some(Member::Absent),
                        );
                    }
                }
            }
            let shares = if subtask.aggregate == Aggregate::Sum { members.len() } else { 1 };
            for member in &mut members {
                if let Member::Case(at, worth) = member {
                    *worth = worth.or(subtask.points.map(|points| points / shares as f64));
                    if worth.is_none()
                        && scoring.credit == CreditRule::Points
                        && problem.judges_outputs()
                    {
                        let (input, answer) =
                            (cases[*at].input_data(), Data::file(&cases[*at].answer));
                        *worth = match tools::credit_of_answer(
                            &mut engine.worker(),
                            problem,
                            &input,
                            &answer,
                        )? {
                            Some(Credit::Points(points)) => Some(points),
                            _ => Some(0.0),
                        };
                    }
                    board.holders[*at].push(index);
                }
            }
            board.members.push(members);
        }
        let is_loose =
            |at: &usize| board.holders[*at].is_empty() && !problem.is_sample(&cases[*at].name);
        let loose = Vec::from_iter((0..cases.len()).filter(is_loose).map(|at| &cases[at].name));
        if !loose.is_empty() {
            log::warn!(
                "these cases are in no group, so they count for no score: {}",
                words::list(&loose, 3)
            );
        }
        Ok(Some(board))
    }

    /// Which subtasks have failed, before any case is judged.
    pub(super) fn clean_slate(&self) -> Vec<bool> {
        vec![false; self.members.len()]
    }

    pub(super) fn note_failure(&self, failed: &mut [bool], position: usize) {
        self.holders[position].iter().for_each(|&holder| failed[holder] = true);
    }

    /// Whether the case can no longer change the score.
    pub(super) fn is_moot(&self, failed: &[bool], position: usize) -> bool {
        let is_settled = |&index: &usize| {
            failed[index] && self.scoring.subtasks[index].stops || self.is_blocked(failed, index)
        };
        !self.holders[position].is_empty() && self.holders[position].iter().all(is_settled)
    }

    fn is_blocked(&self, failed: &[bool], index: usize) -> bool {
        let mut is_lost = Vec::with_capacity(index);
        let lacks =
            |subtask: &Subtask, is_lost: &[bool]| subtask.requires.iter().any(|&one| is_lost[one]);
        for (subtask, &has_failed) in self.scoring.subtasks[..index].iter().zip(failed) {
            is_lost.push(has_failed || lacks(subtask, &is_lost));
        }
        lacks(&self.scoring.subtasks[index], &is_lost)
    }

    /// The best score of each subtask, where there is one.
    pub fn maxima(&self) -> Vec<Option<f64>> {
        let mut maxima: Vec<Option<f64>> = Vec::new();
        for (subtask, members) in self.scoring.subtasks.iter().zip(&self.members) {
            let best = subtask.counted(members).iter().map(|member| match *member {
                Member::Case(_, worth) => {
                    worth.filter(|_| self.scoring.credit != CreditRule::Required)
                }
                Member::Subtask(inner) => maxima[inner],
                Member::Absent => None,
            });
            let computed =
                best.collect::<Option<Vec<_>>>().and_then(|all| combine(&subtask.aggregate, &all));
            let computed = computed.filter(|_| {
                subtask.aggregate != Aggregate::AllOrNothing || subtask.points.is_none()
            });
            let computed = computed
                .filter(|&most| !subtask.is_capped || subtask.points.is_none_or(|cap| most <= cap));
            maxima
                .push(computed.or(subtask.points).filter(|_| !self.scoring.is_minimised).map(tidy));
        }
        maxima
    }

    /// `outcomes` is `None` for a solution that does not compile.
    pub(super) fn score(&self, worker: &mut Worker, outcomes: Option<&Outcomes>) -> Result<Score> {
        let mut standings: Vec<Standing> = Vec::new();
        for ((subtask, members), most) in
            self.scoring.subtasks.iter().zip(&self.members).zip(self.maxima())
        {
            let first_failure = members.iter().find_map(|member| match *member {
                Member::Case(at, worth) => {
                    let outcome = outcomes?.get(&at)?;
                    (outcome.failure.is_some() || self.is_partial(subtask, outcome, worth))
                        .then_some(at)
                }
                Member::Subtask(inner) => standings[inner].first_failure,
                Member::Absent => None,
            });
            let size = |member: &Member| match *member {
                Member::Subtask(inner) => standings[inner].case_count,
                member => usize::from(matches!(member, Member::Case(..))),
            };
            let required = || subtask.requires.iter().map(|&one| &standings[one]);
            let blocker = required().find(|one| {
                one.is_short() || one.mark.is_some_and(|mark| mark.verdict != Accepted)
            });
            let mark = match (outcomes, blocker) {
                (None, _) => Some(Mark { verdict: CompileError, points: 0.0 }),
                (_, Some(blocker)) => blocker
                    .mark
                    .map(|mark| Mark { verdict: mark.verdict.max(WrongAnswer), points: 0.0 }),
                _ if required().any(|one| one.mark.is_none()) => None,
                (Some(outcomes), None) => {
                    self.mark(worker, subtask, members, outcomes, &standings)?
                }
            };
            standings.push(Standing {
                name: subtask.name.clone(),
                mark,
                most,
                first_failure,
                blocked_by: blocker.filter(|_| outcomes.is_some()).map(|one| one.name.clone()),
                case_count: members.iter().map(size).sum(),
            });
        }
        let is_share =
            |outcome: &Outcome| outcome.credit.is_some_and(|credit| credit.is_below(None));
        let has_lost_points = standings.iter().any(|one| one.first_failure.is_some())
            || outcomes.is_some_and(|all| all.values().any(is_share));
        let total = standings.last().cloned().context("the problem has no subtasks")?;
        let shown = standings
            .into_iter()
            .zip(&self.scoring.subtasks)
            .filter(|(_, subtask)| subtask.is_shown);
        Ok(Score {
            total,
            groups: shown.map(|(one, _)| one).collect(),
            is_minimised: self.scoring.is_minimised,
            has_lost_points,
        })
    }

    /// Whether the checker gave the case at this position less than it is worth.
    pub fn loses_points(&self, at: usize, outcome: &Outcome) -> bool {
        self.holders[at].iter().any(|&holder| {
            self.members[holder].iter().any(|member| {
                matches!(*member, Member::Case(its, worth)
                    if its == at && self.is_partial(&self.scoring.subtasks[holder], outcome, worth))
            })
        })
    }

    fn is_partial(&self, subtask: &Subtask, outcome: &Outcome, worth: Option<f64>) -> bool {
        // If the checker scores every case, a case has no worth of its own. Its best is then the group's,
        // where that takes the least of its cases.
        let whole = match self.scoring.credit {
            CreditRule::Required => subtask
                .points
                .filter(|_| subtask.aggregate == Aggregate::Min && !self.scoring.is_minimised),
            _ => worth,
        };
        outcome.credit.zip(whole).is_some_and(|(credit, whole)| {
            whole > 0.0 && (credit.is_below(None) || credit.is_below(Some(Credit::Points(whole))))
        })
    }

    fn mark(
        &self,
        worker: &mut Worker,
        subtask: &Subtask,
        members: &[Member],
        outcomes: &Outcomes,
        standings: &[Standing],
    ) -> Result<Option<Mark>> {
        let mut marks = Vec::new();
        for member in members {
            let mark = match *member {
                Member::Case(at, worth) => {
                    let mark =
                        outcomes.get(&at).map(|outcome| self.case_mark(subtask, outcome, worth));
                    mark.transpose().with_context(|| format!("on {}", self.cases[at].name))?
                }
                Member::Subtask(inner) => standings[inner].mark,
                Member::Absent => None,
            };
            let Some(mark) = mark else { return Ok(None) };
            marks.push(mark);
            if subtask.stops && mark.verdict != Accepted {
                break;
            }
        }
        if let (Aggregate::Program(grader), [_, ..]) = (&subtask.aggregate, &marks[..]) {
            return self.ask(worker, grader, &marks).map(Some);
        }
        let marks = subtask.counted(&marks);
        let has = |verdict| marks.iter().any(|mark| mark.verdict == verdict);
        let verdict = match subtask.verdict.pick {
            _ if subtask.verdict.any_suffices && has(Accepted) => None,
            Pick::FirstError => marks.iter().map(|mark| mark.verdict).find(|&one| one != Accepted),
            Pick::WorstError => ERRORS.iter().map(|error| error.0).find(|&one| has(one)),
            Pick::AlwaysAccept => None,
        };
        let points = match subtask.aggregate {
            Aggregate::AllOrNothing if subtask.points.is_some() => {
                subtask.points.filter(|_| verdict.is_none())
            }
            _ => combine(&subtask.aggregate, &Vec::from_iter(marks.iter().map(|mark| mark.points))),
        };
        let points = tidy(points.unwrap_or(0.0));
        if let Some(cap) = subtask.points.filter(|&cap| subtask.is_capped && points > cap + 1e-6) {
            let [points, cap] = [points, cap].map(units::points);
            bail!(
                "{} scores {points}, above its `max_score` of {cap}; correct that, or its groups'",
                subtask.name
            );
        }
        Ok(Some(Mark { verdict: verdict.unwrap_or(Accepted), points }))
    }

    fn case_mark(&self, subtask: &Subtask, outcome: &Outcome, worth: Option<f64>) -> Result<Mark> {
        let (rule, is_whole) = (self.scoring.credit, subtask.aggregate == Aggregate::AllOrNothing);
        let points = match (outcome.credit, worth) {
            _ if outcome.failure.is_some() => subtask.consolation,
            (Some(Credit::Points(points)), _) if rule == CreditRule::Required => points,
            _ if rule == CreditRule::Required => bail!("the output validator wrote no score.txt"),
            (_, Some(0.0)) if subtask.points.is_some() => 0.0,
            (Some(_), _) if rule == CreditRule::Strict && is_whole => {
                bail!("the output validator wrote a score in {}, which is pass-fail", subtask.name)
            }
            (Some(Credit::Points(points)), _)
                if points < 0.0
                    || subtask.points.and(worth).is_some_and(|worth| points > worth + 1e-6) =>
            {
                let worth =
                    worth.map(|worth| format!(", and it is worth {}", units::points(worth)));
                bail!(
                    "the checker gives {} points{}",
                    units::points(points),
                    worth.unwrap_or_default()
                )
            }
            (Some(Credit::Points(points)), _) => points,
            (Some(Credit::Share(share)), Some(worth)) => share * worth,
            (None, Some(worth)) => worth,
            (_, None) if rule == CreditRule::Points => 0.0,
            (_, None) => {
                bail!("{} is unbounded, so the output validator must write score.txt", subtask.name)
            }
        };
        let is_lost =
            is_whole && outcome.failure.is_none() && self.is_partial(subtask, outcome, worth);
        Ok(if is_lost {
            Mark { verdict: WrongAnswer, points: 0.0 }
        } else {
            Mark { verdict: outcome.verdict(), points }
        })
    }

    /// Has a legacy package's own grader combine the marks.
    fn ask(&self, worker: &mut Worker, program: &Program, marks: &[Mark]) -> Result<Mark> {
        let name =
            |verdict| ERRORS.iter().find(|error| error.0 == verdict).map_or("AC", |error| error.1);
        let lines = marks.iter().map(|mark| format!("{} {:?}\n", name(mark.verdict), mark.points));
        let input = worker.runner.stage("marks", &Data::Bytes(String::from_iter(lines).into()))?;
        let grader = Tool::new(self.problem, program);
        let said = grader
            .output(worker, &Call { stdin: Some(&input), ..grader.call(worker) })?
            .into_bytes()?;
        let parsed = str::from_utf8(&said).ok().and_then(|text| {
            let [word, points] = Vec::from_iter(text.split_whitespace())[..] else { return None };
            let verdict = [Accepted, WrongAnswer, TimeLimit, RuntimeError]
                .into_iter()
                .find(|&one| name(one) == word);
            Some(Mark {
                verdict: verdict?,
                points: points.parse().ok().filter(|one: &f64| one.is_finite())?,
            })
        });
        parsed.with_context(|| {
            let said = escape::clip(&escape::visible(said.trim_ascii()), 80);
            format!("{} printed \"{said}\", not a verdict and a score", grader.describe(&[]))
        })
    }
}

fn combine(aggregate: &Aggregate, points: &[f64]) -> Option<f64> {
    let fold = |by: fn(f64, f64) -> f64| points.iter().copied().reduce(by);
    match aggregate {
        Aggregate::AllOrNothing | Aggregate::Min => fold(f64::min),
        Aggregate::Max => fold(f64::max),
        Aggregate::Sum => fold(|a, b| a + b),
        Aggregate::Average => fold(|a, b| a + b).map(|sum| sum / points.len() as f64),
        Aggregate::Program(_) => None,
    }
}

/// Rounds away what adding fractions leaves, so that three thirds of 100 are 100.
fn tidy(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
