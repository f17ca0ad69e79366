//! Runs a solution and its interactor, joined by two pipes.
//!
//! The programs talk directly. The judge keeps copies of the pipes' ends, which takes the races out:
//! nobody dies of a broken pipe, and the interactor does not learn that the solution has crashed
//! until it has answered all that the solution wrote.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::activity::Activity;
use super::helper_process::HelperProcess;
use super::limits::Limits;
use super::measurement::{Cutoff, Exit, Measurement};
use super::os;
use super::protocol::Request;
use super::transcript::{Line, Recorder, Speaker};
use crate::interrupt;

const TICK: Duration = Duration::from_millis(25);
/// Two programs that have both been blocked for this long will stay so.
const PATIENCE: Duration = Duration::from_millis(500);
/// How many of the solution's wall limits an interactor may sleep away between its replies.
const ENDLESS: u32 = 4;

pub struct Conversation<'a> {
    pub solution: (&'a Request, Limits),
    pub interactor: (&'a Request, Limits),
    /// Whether an interactor that ends like this leaves the verdict open.
    pub is_content: fn(Exit) -> bool,
    /// Relays slow a conversation, so no verdict comes from one that is recorded.
    pub is_recorded: bool,
}

pub struct Exchange {
    pub solution: Measurement,
    pub interactor: Measurement,
    pub course: Course,
    pub transcript: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// The interactor ended by itself, not because the solution had.
    InteractorLeft,
    /// The interactor was shown the end of the solution's output.
    SolutionLeft,
    /// Each waited for the other, and both were stopped.
    Deadlock { is_solution_writing: bool },
    /// They went on talking, too slowly for any limit on CPU time, and both were stopped.
    Endless,
}

impl Course {
    /// Whether the interactor was stopped, and so has no word.
    pub fn is_broken_off(self) -> bool {
        matches!(self, Self::Deadlock { .. } | Self::Endless)
    }
}

struct Side<'a> {
    helper: &'a mut HelperProcess,
    limits: Limits,
    /// A copy of the end that it reads, which is drained once it has ended.
    inbox: Option<PipeReader>,
    /// How long it has kept the other side waiting without computing.
    idle: Duration,
    is_stopped: bool,
    ended: Option<Measurement>,
}

struct Watch<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    /// A copy of the end that the solution writes. While it is open the interactor reads no end.
    held: Option<PipeWriter>,
    course: Course,
    /// What the two were last seen doing, and since when.
    seen: ([Activity; 2], Instant),
    /// When the solution was last seen to have moved.
    solution_moved: Instant,
}

impl Conversation<'_> {
    pub(super) fn hold(
        &self,
        main: &mut HelperProcess,
        partner: &mut HelperProcess,
    ) -> Result<Exchange> {
        let mut recorder = Recorder::default();
        let mut channel = |speaker| {
            let (mut reader, writer) = io::pipe()?;
            os::widen(&writer);
            if self.is_recorded {
                let (relayed, relay) = io::pipe()?;
                recorder.relay(speaker, std::mem::replace(&mut reader, relayed), relay)?;
            }
            io::Result::Ok((reader, writer))
        };
        let (questions, asks) = channel(Speaker::Solution)?;
        let (answers, replies) = channel(Speaker::Interactor)?;
        partner.begin(self.interactor.0, Some([questions.try_clone()?.into(), replies.into()]))?;
        main.begin(self.solution.0, Some([answers.try_clone()?.into(), asks.try_clone()?.into()]))?;
        let watch = Watch {
            solution: Side::new(main, self.solution.1, answers),
            interactor: Side::new(partner, self.interactor.1, questions),
            held: Some(asks),
            course: Course::InteractorLeft,
            seen: ([Activity::Running; 2], Instant::now()),
            solution_moved: Instant::now(),
        };
        let exchange = watch.finish(self.is_content)?;
        Ok(Exchange { transcript: recorder.finish(), ..exchange })
    }
}

impl<'a> Side<'a> {
    fn new(helper: &'a mut HelperProcess, limits: Limits, inbox: PipeReader) -> Self {
        let idle = Duration::ZERO;
        Self { helper, limits, inbox: Some(inbox), idle, is_stopped: false, ended: None }
    }

    fn awaited(&self) -> Option<BorrowedFd<'_>> {
        match &self.ended {
            None => Some(self.helper.awaited()),
            Some(_) => self.inbox.as_ref().map(AsFd::as_fd),
        }
    }

    /// Call it when what is [`awaited`](Self::awaited) is ready.
    fn attend(&mut self) -> Result<()> {
        if self.ended.is_none() {
            self.ended = Some(self.helper.reply()?.map_err(|message| anyhow!(message))?);
        } else {
            self.inbox.take_if(|inbox| matches!(inbox.read(&mut [0; 1 << 16]), Ok(0)));
        }
        Ok(())
    }

    fn stop(&mut self) -> Result<()> {
        let is_due = self.ended.is_none() && !std::mem::replace(&mut self.is_stopped, true);
        if is_due { self.helper.stop() } else { Ok(()) }
    }

    fn activity(&self) -> Option<Activity> {
        self.ended.is_none().then(|| self.helper.activity())
    }

    fn is_overdue(&self) -> bool {
        self.idle > self.limits.wall()
    }

    fn into_measurement(self) -> Measurement {
        let overdue = self.is_overdue().then_some(Cutoff::Wall);
        let measured = self.ended.expect("both sides have ended");
        Measurement { stopped_by: measured.stopped_by.or(overdue), ..measured }
    }
}

impl Watch<'_> {
    fn finish(mut self, is_content: fn(Exit) -> bool) -> Result<Exchange> {
        let mut last_look = Instant::now();
        loop {
            interrupt::check()?;
            self.wait()?;
            let limits = self.solution.limits;
            match (&self.solution.ended, &self.interactor.ended) {
                (Some(_), Some(_)) => break,
                (None, Some(interactor)) if !is_content(interactor.exit) => self.solution.stop()?,
                (Some(solution), None) if solution.has_succeeded(limits) => self.release(),
                _ => {}
            }
            if last_look.elapsed() >= TICK {
                // A judge that was starved or suspended saw nothing of the gap.
                self.look(last_look.elapsed().min(4 * TICK))?;
                last_look = Instant::now();
            }
        }
        let (mut solution, interactor) =
            (self.solution.into_measurement(), self.interactor.into_measurement());
        if self.course.is_broken_off() {
            solution.stopped_by = Some(Cutoff::Wall);
        }
        Ok(Exchange { solution, interactor, course: self.course, transcript: Vec::new() })
    }

    fn wait(&mut self) -> Result<()> {
        let ready = os::readable([self.solution.awaited(), self.interactor.awaited()], TICK)?;
        let sides = [&mut self.solution, &mut self.interactor].into_iter().zip(ready);
        sides.filter(|(_, is_ready)| *is_ready).try_for_each(|(side, _)| side.attend())
    }

    fn break_off(&mut self, course: Course) -> Result<()> {
        self.course = course;
        self.solution.stop().and_then(|()| self.interactor.stop())
    }

    /// Lets the interactor read the end of the solution's output.
    fn release(&mut self) {
        if self.held.take().is_some() && self.course == Course::InteractorLeft {
            self.course = Course::SolutionLeft;
        }
    }

    /// Charges the time that has `passed` to whoever kept the other waiting.
    fn look(&mut self, passed: Duration) -> Result<()> {
        use Activity::{Idle, Running, Unknown, Waiting};
        let (solution, interactor) = (self.solution.activity(), self.interactor.activity());
        let now = [solution, interactor].map(|one| one.unwrap_or(Idle));
        if now[0] != self.seen.0[0] {
            self.solution_moved = Instant::now();
        }
        let is_endless = self.interactor.idle > ENDLESS * self.solution.limits.wall()
            && self.solution_moved.elapsed() < PATIENCE;
        if now != self.seen.0 {
            self.seen = (now, Instant::now());
        }
        let unchanged = self.seen.1.elapsed();
        match (solution, interactor) {
            (Some(Waiting { is_writing, .. }), Some(Waiting { .. })) if unchanged >= PATIENCE => {
                self.break_off(Course::Deadlock { is_solution_writing: is_writing })?;
            }
            (Some(_), Some(_)) if is_endless => self.break_off(Course::Endless)?,
            (None, Some(Waiting { is_writing: false, .. })) if unchanged >= TICK => self.release(),
            (None, Some(Idle | Unknown)) if unchanged >= 4 * PATIENCE => self.release(),
            _ => {}
        }
        let is_to_blame = |own: Option<Activity>, other: Option<Activity>| match own {
            Some(Idle | Unknown) => other != Some(Running),
            own => matches!(own, Some(Waiting { .. })) && other.is_none(),
        };
        for (side, own, other) in [
            (&mut self.solution, solution, interactor),
            (&mut self.interactor, interactor, solution),
        ] {
            if is_to_blame(own, other) && !side.is_stopped {
                side.idle += passed;
                if side.is_overdue() {
                    side.stop()?;
                }
            }
        }
        Ok(())
    }
}
