//! Takes a solution through one case: every pass of it, alone or with the interactor.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::checker::{self, Attempt};
use super::feed::Feed;
use super::program::{Fault, ICPC_ACCEPTED, ICPC_REJECTED, Tool};
use super::ruling::{self, Ruling};
use crate::build::{Call, Partner, Run};
use crate::engine::Worker;
use crate::problem::{CaseRules, Convention, Credit, Grader, Problem, Program};
use crate::run::{Course, Exit, Seat};
use crate::store::{Data, files};

const NEXT_PASS: &str = "nextpass.in";
static EMPTY: Data = Data::EMPTY;

/// One pass, and its ruling if that counts.
type Turn = (Run, Option<Ruling>);

/// Runs the solution once.
type Launch<'a> = &'a mut dyn FnMut(&mut Worker, &Call) -> Result<Run>;

#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub problem: &'a Problem,
    pub rules: &'a CaseRules,
    pub input: &'a Data,
    /// `None` if there is none, or none yet.
    pub answer: Option<&'a Data>,
    /// The solution's limits and output file.
    pub call: Call<'a>,
    pub is_recorded: bool,
}

pub struct Played {
    /// Of the last pass.
    pub run: Run,
    pub pass: usize,
    /// The most that any pass used.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// `None` if the solution crashed or went past a limit.
    pub ruling: Option<Ruling>,
    /// What a testlib interactor wrote for the checker.
    pub log: Option<PathBuf>,
    /// Which of the messages that the package expects an ICPC checker wrote, if one ruled.
    pub messages: Option<Vec<String>>,
}

/// What one pass hands to the next.
struct Handover {
    input: PathBuf,
    /// The files of the feedback folder, each with its name there.
    feedback: Vec<(PathBuf, PathBuf)>,
}

impl Game<'_> {
    pub fn play(&self, worker: &mut Worker, launch: Launch) -> Result<Played> {
        // A copy, so that the solution cannot tell where the answers are.
        let first = worker.runner.stage("input", self.input)?;
        let mut handover = Handover { input: first.clone(), feedback: Vec::new() };
        let (mut cpu, mut wall, mut memory) = (Duration::ZERO, Duration::ZERO, 0);
        let (mut pass, mut credit) = (1, None);
        loop {
            let (run, mut ruling) = match self.grader().interactor() {
                Some(interactor) => self.converse(worker, launch, interactor, &handover)?,
                None => self.answer_once(worker, launch, &handover)?,
            };
            (cpu, wall) = (cpu.max(run.measured.cpu), wall.max(run.measured.wall));
            memory = memory.max(run.measured.peak_memory);
            let log = self.keep_log(worker)?;
            // An ICPC validator's score stays in its feedback folder. testlib's must be kept for it.
            if let (Some(Ok(own)), Some(_)) = (&mut ruling, &log) {
                credit = Credit::least(credit, *own);
                *own = credit;
            }
            if let Some(next) = self.next_pass(worker, pass, ruling.as_ref(), log.as_deref())? {
                (handover, pass) = (next, pass + 1);
                continue;
            }
            if let (Some(Ok(_)), Some(log), Some(answer)) = (&ruling, &log, self.answer) {
                let attempt =
                    Attempt { input: &Data::file(first), answer, output: &Data::file(log) };
                let checked = checker::rule(worker, self.problem, self.grader(), &attempt, &[])?;
                ruling = Some(checked.map(|own| Credit::least(own, credit)));
            }
            let messages = if ruling.is_some() { self.messages(worker)? } else { None };
            return Ok(Played { run, pass, cpu, wall, memory, ruling, log, messages });
        }
    }

    fn grader(&self) -> &Grader {
        self.problem.grader_for(self.rules)
    }

    /// Where the last checker or the interactor ran.
    fn feedback_folder(&self, worker: &mut Worker) -> Result<PathBuf> {
        worker.runner.scratch(self.grader().interactor().map_or(Seat::Main, |_| Seat::Partner))
    }

    fn messages(&self, worker: &mut Worker) -> Result<Option<Vec<String>>> {
        let mut wanted = self.problem.submissions.messages();
        if wanted.is_empty() || self.grader().programs().is_empty() {
            return Ok(None);
        }
        let written =
            fs::read(self.feedback_folder(worker)?.join("judgemessage.txt")).unwrap_or_default();
        wanted.retain(|text| memchr::memmem::find(&written, text.as_bytes()).is_some());
        Ok(Some(wanted))
    }

    fn answer_once(&self, worker: &mut Worker, launch: Launch, given: &Handover) -> Result<Turn> {
        let feed = Feed::new(&self.problem.named_files, self.rules, &given.input);
        let run = launch(worker, &feed.call(self.call))?;
        if !run.has_ended_well() {
            return Ok((run, None));
        }
        let (problem, output) = (self.problem, &Data::file(&run.stdout));
        let answer = match self.answer {
            Some(answer) => answer,
            None if !problem.judges_outputs() => &EMPTY,
            // What a checker rejects though it is the answer too is wrong whatever the answer is.
            None if problem.checks_without_answers() => output,
            None => return Ok((run, Some(Ok(None)))),
        };
        let attempt = Attempt { input: &Data::file(&given.input), answer, output };
        let mut ruling = checker::rule(worker, problem, self.grader(), &attempt, &given.feedback);
        if self.answer.is_none() && problem.judges_outputs() {
            ruling = checker::without_answer(ruling, output);
        }
        Ok((run, Some(ruling?)))
    }

    fn converse(
        &self,
        worker: &mut Worker,
        launch: Launch,
        program: &Program,
        given: &Handover,
    ) -> Result<Turn> {
        let interactor = Tool::new(self.problem, program);
        let answer = worker.runner.stage("graded-answer", self.answer.unwrap_or(&EMPTY))?;
        let (input, feedback) = (&*given.input, worker.runner.scratch(Seat::Partner)?.join(""));
        let own: [OsString; 3] = match program.convention {
            Convention::Testlib | Convention::Cms => {
                [input.into(), feedback.join("log").into(), (&answer).into()]
            }
            Convention::Icpc => [input.into(), (&answer).into(), (&feedback).into()],
        };
        let partner = Partner {
            executable: &*interactor.executable(worker)?,
            call: Call {
                arguments: &interactor.with_own_arguments(&own),
                readable: &[input, &answer],
                placed: &given.feedback,
                ..interactor.call(worker)
            },
            is_content: ruling::may_accept(program.convention),
            is_recorded: self.is_recorded,
        };
        let arguments = &Vec::from_iter(self.rules.arguments.iter().map(Into::into));
        let call =
            Call { arguments, placed: &self.rules.files, partner: Some(&partner), ..self.call };
        let run = launch(worker, &call)?;
        let dialogue = run.dialogue.as_ref().context("the interactor did not run")?;
        if dialogue.course.is_broken_off() {
            return Ok((run, None));
        }
        let ruling = interactor
            .vet(worker, &interactor.call(worker), &dialogue.partner)
            .and_then(|()| ruling::read(&interactor, &dialogue.partner, &feedback));
        let exit = dialogue.partner.measured.exit;
        let has_crashed = !matches!(exit, Exit::Code(0 | ICPC_ACCEPTED | ICPC_REJECTED));
        let ruling = match ruling {
            Err(error) if has_crashed && dialogue.course == Course::SolutionLeft => {
                let mut fault: Fault = error.downcast()?;
                fault.message += "\nan interactor must reject output that is malformed or missing, not crash on it";
                bail!(fault)
            }
            ruling => ruling?,
        };
        let is_decisive =
            run.has_ended_well() || ruling.is_err() && dialogue.course == Course::InteractorLeft;
        Ok((run, is_decisive.then_some(ruling)))
    }

    fn keep_log(&self, worker: &mut Worker) -> Result<Option<PathBuf>> {
        if self.grader().interactor().is_none_or(|one| one.convention != Convention::Testlib) {
            return Ok(None);
        }
        let (written, kept) =
            (worker.runner.scratch(Seat::Partner)?.join("log"), worker.runner.fresh_path("log")?);
        match files::is_plain(&written) {
            true => files::rename(&written, &kept)?,
            false => files::write(&kept, b"")?,
        }
        Ok(Some(kept))
    }

    fn next_pass(
        &self,
        worker: &mut Worker,
        pass: usize,
        ruling: Option<&Ruling>,
        log: Option<&Path>,
    ) -> Result<Option<Handover>> {
        let (Some(ruling), Some(program)) = (ruling, self.grader().programs().last()) else {
            return Ok(None);
        };
        let folder = self.feedback_folder(worker)?;
        let may_go_on = ruling.is_ok() && pass < self.problem.passes;
        let asked = folder.join(NEXT_PASS);
        let next = match log {
            Some(log) if may_go_on && Data::file(log).size()? > 0 => log,
            None if program.convention == Convention::Icpc && files::is_plain(&asked) => &asked,
            _ => return Ok(None),
        };
        let name = Tool::new(self.problem, program).describe(&[]);
        ensure!(ruling.is_ok(), "{name} rejects the output, but wrote {NEXT_PASS}");
        if pass == self.problem.passes {
            bail!("{name} asks for pass {}, but the problem allows {pass}; see --passes", pass + 1);
        }
        let input = worker.runner.fresh_path("next-input")?;
        files::rename(next, &input)?;
        let kept = folder.with_file_name("feedback");
        files::remove_tree(&kept).with_context(files::cannot_write(&kept))?;
        files::rename(&folder, &kept)?;
        let entries = WalkDir::new(&kept).min_depth(1).into_iter().flatten();
        let entries = entries.filter(|entry| !entry.path_is_symlink()).map(DirEntry::into_path);
        let named = |path: PathBuf| Some((path.strip_prefix(&kept).ok()?.into(), path));
        let feedback = entries.filter_map(named).collect();
        // Even the dates of an emptied folder could carry a message to the next pass.
        let scratch = worker.runner.scratch(Seat::Main)?;
        files::remove_tree(&scratch).with_context(files::cannot_write(&scratch))?;
        Ok(Some(Handover { input, feedback }))
    }
}
