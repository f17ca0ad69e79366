//! A solution's score, in all and by group.

use crate::problem::{ExpectedScore, SECRET_GROUP, Verdict, glob_matches};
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
        let glob = expected.group.as_deref().unwrap_or(SECRET_GROUP);
        let is_named = |group: &&Standing| {
            [format!("{SECRET_GROUP}/{}", group.name), group.name.clone()]
                .iter()
                .any(|name| glob_matches(glob, name))
        };
        let mut standings = Vec::from_iter(
            self.groups.iter().filter(is_named).map(|group| (group, format!(" on {}", group.name))),
        );
        if glob_matches(glob, SECRET_GROUP) {
            standings = vec![(&self.total, String::new())];
        } else if standings.is_empty() {
            return Some(format!("has a score declared for {glob}, which is no scored group"));
        }
        let (low, high) = (*expected.range.start(), *expected.range.end());
        let wanted = match low == high {
            true => units::points(low),
            false => format!("{} to {}", units::points(low), units::points(high)),
        };
        standings.into_iter().find_map(|(standing, place)| {
            let points = standing
                .points()
                .filter(|points| !(low - SLACK..=high + SLACK).contains(points))?;
            Some(format!("scores {}{place}, not {wanted}", units::points(points)))
        })
    }
}
