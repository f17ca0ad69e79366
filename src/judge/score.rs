//! A solution's score, in all and by group.

use crate::problem::{ExpectedScore, Verdict};
use crate::text::units;

/// Scores are sums of fractions, and a package may state one to a few decimals only.
const SLACK: f64 = 1e-4;

pub struct Score {
    pub total: Standing,
    pub groups: Vec<Standing>,
    pub is_minimised: bool,
    /// Some case got less than its worth.
    pub has_lost_points: bool,
}

#[derive(Clone)]
pub struct Standing {
    pub name: String,
    /// `None` if some of its cases were not judged.
    pub mark: Option<Mark>,
    /// The best score, if there is one.
    pub most: Option<f64>,
    /// The position of its first case that fails, or gets less than its worth.
    pub first_failure: Option<usize>,
    /// The group that it requires and that failed.
    pub blocked_by: Option<String>,
    pub case_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub points: f64,
}

impl Standing {
    pub fn points(&self) -> Option<f64> {
        self.mark.map(|mark| mark.points)
    }

    /// Whether it is known to be below the best score.
    pub fn is_short(&self) -> bool {
        self.points().zip(self.most).is_some_and(|(points, most)| points < most - SLACK)
    }

    /// As in "30/100".
    pub fn fraction(&self) -> String {
        let most = self.most.map(|most| format!("/{}", units::points(most))).unwrap_or_default();
        self.points().map_or("?".into(), units::points) + &most
    }
}

impl Score {
    /// Whether it is below the best score, which may be known even where the total is not.
    pub fn is_short(&self) -> bool {
        match self.total.mark {
            Some(_) => self.total.is_short(),
            None => self.has_lost_points || self.groups.iter().any(Standing::is_short),
        }
    }

    pub fn is_worse_than(&self, earlier: f64) -> bool {
        let sign = if self.is_minimised { -1.0 } else { 1.0 };
        self.total.points().is_some_and(|now| sign * (earlier - now) > SLACK)
    }

    /// Completes "the solution ...", if the score is not as expected.
    pub fn departure_from(&self, expected: &ExpectedScore) -> Option<String> {
        let (standing, place) = match &expected.group {
            Some(name) => match self.groups.iter().find(|group| group.name == *name) {
                Some(group) => (group, format!(" on {name}")),
                None => {
                    return Some(format!(
                        "has a score declared for {name}, which is no scored group"
                    ));
                }
            },
            None => (&self.total, String::new()),
        };
        let (low, high, points) =
            (*expected.range.start(), *expected.range.end(), standing.points()?);
        let wanted = match low == high {
            true => units::points(low),
            false => format!("{} to {}", units::points(low), units::points(high)),
        };
        (!(low - SLACK..=high + SLACK).contains(&points))
            .then(|| format!("scores {}{place}, not {wanted}", units::points(points)))
    }
}
