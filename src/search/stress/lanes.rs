//! Shares a search among small, medium and large inputs, so that the costly ones do not use it up.

use std::time::{Duration, Instant};

use super::Stress;
use crate::problem::Family;
use crate::spec::Class;

/// For each class, the share of the time that its costly inputs may take.
const SHARES: [f64; 3] = [0.12, 0.15, 0.3];
const LISTING_SHARE: f64 = 0.3;
/// For the larger classes: after how many small draws they start, or at the latest after which
/// share of the time, and one in how many turns is theirs where time does not count.
const STARTS: [(usize, f64, usize); 2] = [(40, 0.2, 8), (70, 0.35, 24)];

/// The families of one class, which take turns.
#[derive(Default)]
pub struct Lane<'a> {
    families: Vec<&'a Family>,
    pub drawn: usize,
}

fn class_of(family: &Family) -> Class {
    family.derived().map_or(Class::Small, |derived| derived.shape.class())
}

impl<'a> Lane<'a> {
    pub fn of(stress: &Stress<'a>, class: Class) -> Self {
        let families = stress.families.iter().map(|family| &**family);
        Self { families: families.filter(|family| class_of(family) == class).collect(), drawn: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.families.is_empty()
    }

    /// The next family, and the number of its input.
    pub fn draw(&mut self) -> Option<(&'a Family, usize)> {
        let family = self.families[self.drawn.checked_rem(self.families.len())?];
        self.drawn += 1;
        Some((family, self.drawn - 1))
    }
}

/// The larger class that has this turn, where time does not count.
pub fn class_in_turn(turn: usize, small_draws: usize) -> Option<Class> {
    let is_due = |(start, _, every): (usize, f64, usize)| {
        2 * small_draws >= start && turn % every == every - 1
    };
    [Class::Large, Class::Medium].into_iter().find(|&class| is_due(STARTS[class as usize - 1]))
}

pub struct Rations {
    started: Instant,
    /// `None` if the search is bounded by inputs alone. Nothing is rationed then, so that it repeats.
    duration: Option<Duration>,
    jobs: usize,
    spent: [Duration; 3],
    pub listed: Duration,
    /// How many larger inputs are under way.
    running: usize,
}

impl Rations {
    pub fn new(stress: &Stress, started: Instant) -> Self {
        let (duration, jobs) =
            (stress.duration.filter(|_| stress.iterations.is_none()), stress.engine.jobs);
        let (spent, listed, running) = Default::default();
        Self { started, duration, jobs, spent, listed, running }
    }

    pub fn is_timed(&self) -> bool {
        self.duration.is_some()
    }

    /// How much of its share a class has used.
    fn used(&self, class: Class) -> f64 {
        self.share(self.spent[class as usize]) / SHARES[class as usize]
    }

    /// Of all the workers' time so far.
    fn share(&self, time: Duration) -> f64 {
        time.div_duration_f64(self.started.elapsed()) / self.jobs as f64
    }

    pub fn allows_listing(&self) -> bool {
        !self.is_timed() || self.share(self.listed) < LISTING_SHARE
    }

    /// Whether an input that is expected to take `cost` may be run now. A larger one has had leave to start.
    pub fn allows(&self, class: Class, cost: Duration) -> bool {
        self.duration.is_none_or(|duration| {
            self.started.elapsed() + cost < duration
                && (class != Class::Small || self.used(class) < 1.0)
        })
    }

    /// The larger class, of those that are `open`, that may start an input now.
    pub fn start(&mut self, open: impl Fn(Class) -> bool, small_draws: usize) -> Option<Class> {
        let passed = self.started.elapsed().div_duration_f64(self.duration?);
        let is_due = |&class: &Class| {
            let (draws, latest, _) = STARTS[class as usize - 1];
            open(class) && (small_draws >= draws || passed > latest) && self.used(class) < 1.0
        };
        let has_room = self.running < self.jobs.div_ceil(2) && passed < 0.92;
        let class = [Class::Medium, Class::Large].into_iter().find(is_due).filter(|_| has_room)?;
        self.running += 1;
        Some(class)
    }

    pub fn finish(&mut self) {
        self.running -= 1;
    }

    pub fn spend(&mut self, class: Class, time: Duration) {
        self.spent[class as usize] += time;
    }
}
