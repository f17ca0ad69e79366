//! The families that follow from a spec, and the names under which their cases are filed.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::family::{Family, Generator};
use crate::format::InputFormat;
use crate::spec::{EDITION, Hints, Shape, SpecFormat, Tier};
use crate::store::hash::Key;

/// How many of a corpus's greatest cases are grown, if their draws are rejected.
const GROWN_CASES: usize = 12;

/// What the families of one spec share.
pub struct Origin {
    pub spec: Arc<SpecFormat>,
    pub hints: Hints,
    pub samples: Vec<Vec<u8>>,
    /// The subtask whose rules the spec has.
    pub group: Option<String>,
    /// The small valid inputs that cases grow from.
    pub seeds: Shared,
    /// Small inputs with their answers, and the answer that large draws share.
    pub survey: Shared,
    pub large_answer: Shared,
}

/// What many cases need and one finds out, as JSON.
pub type Shared = Mutex<Option<Vec<u8>>>;

/// Nobody asked for any one of its cases, so one that cannot be made, or that repeats another, is left out.
pub struct Derived {
    pub origin: Arc<Origin>,
    pub shape: Shape,
    /// How many cases of its origin come before its first, and how many of its own tier.
    pub before: (usize, usize),
}

/// Under which name a derived case is filed.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filing {
    AsPlanned,
    /// It has its family's size, but not the style.
    Other,
    /// Its draws were rejected, so it was grown to their size.
    Grown,
    /// It fell short of the greatest size.
    Partial,
}

impl Origin {
    pub fn new(spec: &Arc<SpecFormat>, samples: Vec<Vec<u8>>, group: Option<&str>) -> Self {
        let mut hints = spec.hints();
        // An invalid sample is reported when it is made a case.
        let drafts = samples.iter().filter_map(|sample| spec.open(&sample[..]).ok());
        drafts.for_each(|sample| spec.learn_from(&sample, &mut hints));
        Self {
            spec: Arc::clone(spec),
            hints,
            samples,
            group: group.map(Into::into),
            seeds: Shared::default(),
            survey: Shared::default(),
            large_answer: Shared::default(),
        }
    }

    /// Changes whenever the inputs of its corpus do.
    pub fn key(&self) -> Key {
        let spec = Key::default().with(EDITION.to_string()).with(self.spec.version());
        spec.with_all(&self.samples).with(format!("{:?}", self.hints))
    }

    /// The families of its corpus. A subtask's small cases count in other subtasks too, so with
    /// `is_shared` they are fewer.
    pub fn corpus_families(self, is_shared: bool) -> Vec<Arc<Family>> {
        let mut shapes = [self.spec.corpus_shapes(&self.hints), self.spec.answer_shapes()].concat();
        let shared = shapes.iter_mut().filter(|shape| is_shared && shape.tier == Tier::Small);
        shared.for_each(|shape| shape.count = shape.count.div_ceil(3));
        self.families(shapes)
    }

    /// One round of `stress`. The setter's `own` families know the problem, so they take every fourth turn.
    pub fn stress_schedule(self, own: &[Arc<Family>]) -> Vec<Arc<Family>> {
        let (shapes, mut own) = (self.spec.stress_shapes(), own.iter().cycle());
        self.families(shapes)
            .chunks(3)
            .flat_map(|three| three.iter().chain(own.next()))
            .cloned()
            .collect()
    }

    fn families(self, shapes: Vec<Shape>) -> Vec<Arc<Family>> {
        let (origin, mut counts) = (Arc::new(self), [0; 3]);
        let family = |shape: Shape| {
            let before = (counts.iter().sum(), counts[shape.tier as usize]);
            counts[shape.tier as usize] += shape.count;
            let (name, count) = (origin.name(shape.tier.name(), &shape.name), shape.count);
            let generator = Generator::Derived(Box::new(Derived {
                origin: Arc::clone(&origin),
                shape,
                before,
            }));
            Arc::new(Family { name, purpose: String::new(), count, generator })
        };
        shapes.into_iter().map(family).collect()
    }

    fn name(&self, tier: &str, family: &str) -> String {
        self.group
            .as_ref()
            .map_or(format!("{tier}/{family}"), |group| format!("{group}/{tier}-{family}"))
    }
}

impl Derived {
    /// The name of its case `index`, unless that is the planned one.
    pub fn name(&self, index: usize, filing: Filing) -> Option<String> {
        let is_large = self.shape.tier == Tier::Max;
        let tier = if is_large { Tier::Max } else { Tier::Small }.name();
        let (tier, family) = match filing {
            Filing::Other => (tier, "other"),
            Filing::Grown => (tier, "grown"),
            Filing::Partial if self.shape.quest.is_some() => ("partial", &*self.shape.name),
            Filing::Partial if is_large => ("partial", "short"),
            _ => return None,
        };
        Some(format!("{}-{:03}", self.origin.name(tier, family), self.before.0 + index + 1))
    }

    /// Whether case `index` is grown if no draw is accepted. Those past the corpus always are.
    pub fn grows(&self, index: usize) -> bool {
        let is_due = index >= self.shape.count || self.before.1 + index < GROWN_CASES;
        !self.shape.is_optional() && (self.shape.tier != Tier::Max || is_due)
    }
}
