//! Verdicts, baselines and the audit, on an engine that starts no process.

use std::path::PathBuf;
use std::sync::Arc;

use super::audit;
use super::baseline::Baseline;
use super::check::Check;
use super::{Judge, Overrides, Results, Solution, expectations};
use crate::corpus::{self, Corpus, Filter};
use crate::engine::fake::{Did, Fake, Given};
use crate::problem::Verdict::{self, *};
use crate::problem::{Convention, Family, Generator, Grader, Problem, Program, Reference, Role};
use crate::report::{self, Commands, Report, Reports};
use crate::run::Exit;

/// A problem whose inputs are 0 to 4, and whose answers are their doubles.
pub struct Doubling {
    pub fake: Fake,
    pub problem: Problem,
}

pub fn number(given: &Given) -> i32 {
    given.input.trim().parse().unwrap()
}

pub fn right(given: Given) -> Did {
    Did::print(2 * number(&given))
}

impl Doubling {
    pub fn new(jobs: usize) -> Self {
        let mut it = Self { fake: Fake::new(jobs), problem: Problem::named("Doubling") };
        it.problem.reference =
            Some(Reference::Program(it.tool(Role::Reference, "reference", right)));
        it.add_family("small", 5, |given| Did::print(format!("{}\n", given.arguments[0])));
        it
    }

    pub fn tool(
        &self,
        role: Role,
        name: &str,
        run: impl FnMut(Given) -> Did + Send + 'static,
    ) -> Program {
        Program::new(role, self.fake.program(name, run), Convention::Testlib)
    }

    fn add_family(&mut self, name: &str, count: usize, run: fn(Given) -> Did) {
        let program = self.tool(Role::Generator, name, run);
        let generator = Generator::Program { program, arguments: vec!["{index}".into()] };
        let (name, purpose) = (format!("tests/{name}"), "A number".into());
        self.problem.add_family(&Arc::new(Family { name, purpose, count, generator }));
    }

    fn corpus(&self, filter: &Filter) -> anyhow::Result<Corpus> {
        corpus::planned(&self.fake.engine, &self.problem, 1, filter, &|_| {})
    }

    /// A solution that is right, except where `slip` says what it does.
    pub fn solution(
        &self,
        name: &str,
        mut slip: impl FnMut(i32) -> Option<Did> + Send + 'static,
    ) -> PathBuf {
        self.fake.program(name, move |given| slip(number(&given)).unwrap_or_else(|| right(given)))
    }

    pub fn check(&self, paths: &[PathBuf], fail_fast: bool) -> Results {
        let solutions: Vec<_> = paths.iter().map(|path| Solution::file(path, None)).collect();
        let judge = &Judge::new(&self.problem, Overrides::default());
        let corpus = &self.corpus(&Filter::default()).unwrap();
        let check =
            Check { stops_at: &|_, _| fail_fast, ..Check::new(&self.fake.engine, judge, corpus) };
        check.run(&solutions, &|_| {}).unwrap().0
    }

    pub fn check_as_declared(&self, paths: &[PathBuf]) -> Results {
        let mut results = self.check(paths, false);
        let solutions: Vec<_> = results.solutions.iter().map(|one| one.solution.clone()).collect();
        results.expect(
            &self.problem.submissions,
            &expectations(&self.problem, &solutions).unwrap(),
            false,
        );
        results
    }
}

pub fn report_of(results: Results) -> Reports {
    let commands = Commands { program: "hardcase".into(), judging: vec![], corpus: vec![] };
    Reports::of_one(Report { results, commands, audit: None }, Default::default())
}

fn verdicts(results: &Results) -> Vec<Verdict> {
    results.solutions[0].outcomes.values().map(|outcome| outcome.verdict()).collect()
}

#[test]
fn a_limit_counts_before_a_crash_and_a_crash_before_the_output() {
    let it = Doubling::new(2);
    let mixed = it.solution("mixed", |n| match n {
        1 => Some(Did::print(99)),
        2 => Some(Did { exit: Exit::Code(1), ..Did::print(4) }),
        3 => Some(Did::exit(1).taking(9000)),
        4 => Some(Did::print(8).taking(9000)),
        _ => None,
    });
    let results = it.check(&[mixed], false);
    assert_eq!(verdicts(&results), [Accepted, WrongAnswer, RuntimeError, TimeLimit, TimeLimit]);
    assert_eq!(results.solutions[0].verdict(), Some(WrongAnswer));
}

#[test]
fn fail_fast_ends_at_the_first_failure_whatever_the_jobs() {
    for jobs in [1, 4] {
        let it = Doubling::new(jobs);
        let late = it.solution("late", |n| (n >= 2).then(|| Did::print(-1)));
        assert_eq!(verdicts(&it.check(&[late], true)), [Accepted, Accepted, WrongAnswer]);
    }
}

#[test]
fn a_run_near_the_limit_is_repeated_and_the_repeat_counts() {
    for (times, verdict) in [([2100, 1000], Accepted), ([1900, 2100], TimeLimit)] {
        let it = Doubling::new(1);
        let mut times = times.into_iter();
        let noisy = it.solution("noisy", move |n| {
            (n == 0).then(|| Did::print(0).taking(times.next().unwrap()))
        });
        let results = it.check(&[noisy], false);
        let outcomes = &results.solutions[0].outcomes;
        assert_eq!((outcomes[&0].verdict(), outcomes[&0].was_retimed), (verdict, true));
        assert_eq!(it.fake.runs_of("noisy"), 6);
    }
}

#[test]
fn a_failing_checker_stops_the_run_without_a_verdict() {
    let mut it = Doubling::new(1);
    let checker = it.tool(Role::Checker, "checker", |given| {
        Did::exit(if std::fs::read(&given.arguments[1]).unwrap() == b"odd" { 3 } else { 0 })
    });
    it.problem.grader = Grader::Programs(vec![checker]);
    let results = it.check(&[it.solution("odd", |n| (n == 2).then(|| Did::print("odd")))], false);
    assert_eq!(results.solutions[0].verdict(), None);
    assert!(results.stopped_by.unwrap().contains("tests/small-03: the checker"));
}

#[test]
fn only_the_chosen_cases_are_made_and_each_only_once() {
    let mut it = Doubling::new(2);
    it.add_family("broken", 1, |_| Did::exit(4));
    let filter = Filter { only: vec![], skip: vec!["broken".into(), "small-05".into()] };
    for _ in 0..2 {
        assert_eq!(it.corpus(&filter).unwrap().cases.len(), 4);
        assert_eq!(["small", "reference", "broken"].map(|name| it.fake.runs_of(name)), [4, 4, 0]);
    }
    let error = it.corpus(&Filter::default()).err().unwrap();
    assert!(format!("{error:#}").starts_with("cannot make tests/broken-01"));
}

#[test]
fn one_engine_serves_several_problems() {
    let mut it = Doubling::new(2);
    let solution = [it.solution("right", |_| None)];
    assert_eq!(verdicts(&it.check(&solution, false)), [Accepted; 5]);
    let zero = it.tool(Role::Reference, "zero", |_| Did::print(0));
    let cases = it.problem.cases[..2].to_vec();
    it.problem =
        Problem { cases, reference: Some(Reference::Program(zero)), ..Problem::named("Zero") };
    assert_eq!(verdicts(&it.check(&solution, false)), [Accepted, WrongAnswer]);
    assert_eq!(it.fake.runs_of("small"), 5);
}

#[test]
fn a_baseline_fails_only_what_got_worse() {
    let it = Doubling::new(1);
    let wrong_on = |name, bad: i32| it.solution(name, move |n| (n == bad).then(|| Did::print(-1)));
    let before = it.check(&[wrong_on("same", 1), wrong_on("moved", 1)], false);
    let mut json = Vec::new();
    report::json::write(&report_of(before), &mut json).unwrap();
    let baseline =
        Baseline::read(&it.fake.write("b.json", &String::from_utf8(json).unwrap())).unwrap();

    let mut now = it.check(&[wrong_on("same", 1), wrong_on("moved", 3), wrong_on("new", 0)], false);
    baseline.compare(&mut now);
    assert_eq!(
        Vec::from_iter(now.solutions.iter().map(|one| one.is_failed())),
        [false, true, false]
    );
    let [_, moved, new] = [0, 1, 2].map(|at| now.solutions[at].change.as_ref().unwrap());
    assert_eq!((&moved.worse[..], &moved.fixed[..], new.is_new), (&[3][..], &[1][..], true));
}

#[test]
fn the_audit_names_survivors_and_other_surprises() {
    let it = Doubling::new(2);
    let results = it.check_as_declared(&[
        it.solution("accepted/right", |_| None),
        it.solution("accepted/crashes", |n| (n == 4).then(|| Did::exit(1))),
        it.solution("wrong_answer/caught", |n| (n == 4).then(|| Did::print(0))),
        it.solution("wrong_answer/missed", |n| (n == 5).then(|| Did::print(0))),
    ]);
    let [crashes, missed] = &audit::surprises(&results)[..] else { panic!("expected two") };
    assert!(crashes.contains("crashes gets RE, not AC, on tests/small-05"), "{crashes}");
    assert!(missed.contains("missed survives"), "{missed}");
}

#[test]
fn the_audit_notices_a_reference_that_does_not_repeat() {
    let mut it = Doubling::new(1);
    let mut calls = 0;
    let drifting = it.tool(Role::Reference, "drifting", move |given| {
        calls += 1;
        if calls > 5 && number(&given) == 1 { Did::print(3) } else { right(given) }
    });
    it.problem.reference = Some(Reference::Program(drifting));
    let (engine, mut cases) = (&it.fake.engine, it.corpus(&Filter::default()).unwrap().cases);
    let answers = &audit::answers(engine, &it.problem, &mut cases, &[]).unwrap()[1];
    assert_eq!(answers.faults, ["tests/small-02: expected 2, found 3"]);
    let repeats = audit::repeatability(engine, &it.problem, &cases, Some(1)).unwrap();
    assert!(matches!(&repeats.faults[..], [one] if one.contains("the answer differs")));
}

#[test]
fn expected_verdicts_are_sets_and_do_not_depend_on_the_order_of_the_cases() {
    let it = Doubling::new(2);
    let did = |verdict| match verdict {
        WrongAnswer => Some(Did::print(-1)),
        TimeLimit => Some(Did::print(-1).taking(9000)),
        RuntimeError => Some(Did::exit(1)),
        _ => None,
    };
    for (folder, pair, is_met) in [
        ("wrong_answer", [WrongAnswer, Accepted], true),
        ("wrong_answer", [WrongAnswer, RuntimeError], false),
        ("time_limit_exceeded", [WrongAnswer, TimeLimit], true),
        ("time_limit_exceeded", [WrongAnswer, Accepted], false),
        ("time_limit_exceeded", [RuntimeError, TimeLimit], false),
        ("run_time_error", [WrongAnswer, RuntimeError], true),
        ("rejected", [WrongAnswer, TimeLimit], true),
        ("rejected", [Accepted, Accepted], false),
        ("brute_force", [RuntimeError, TimeLimit], true),
        ("brute_force", [WrongAnswer, TimeLimit], false),
        ("partially_accepted", [Accepted, TimeLimit], true),
    ] {
        for order in [pair, [pair[1], pair[0]]] {
            let path = it.solution(&format!("{folder}/a"), move |n| did(*order.get(n as usize)?));
            let results = it.check_as_declared(&[path]);
            assert_eq!(!results.solutions[0].is_failed(), is_met, "{folder} {order:?}");
        }
    }
}
