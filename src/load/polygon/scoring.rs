//! The groups and points of a Polygon package.

use anyhow::Result;
use roxmltree::Node;

use super::{Package, all, first};
use crate::load::package;
use crate::problem::{Aggregate, CasePlan, CreditRule, Part, Scoring, Subtask};
use crate::store::files;

/// Holds the tests that are in no group.
const UNGROUPED: &str = "tests";

impl<'a> Package<'a> {
    /// `cases` has one for each test. `None` if nothing has points.
    pub(super) fn scoring(
        &self,
        testset: Node<'a, 'a>,
        cases: &[CasePlan],
    ) -> Result<Option<Scoring>> {
        let (tests, groups) = (all(testset, "tests/test"), all(testset, "groups/group"));
        let worths: Vec<f64> =
            tests.iter().map(|&test| self.points(test)).collect::<Result<_>>()?;
        let stated: Vec<f64> =
            groups.iter().map(|&group| self.points(group)).collect::<Result<_>>()?;
        let is_left_to_checker = worths.iter().chain(&stated).all(|&points| points == 0.0);
        if is_left_to_checker
            && !(tests.iter().any(|test| test.has_attribute("points")) && self.gives_points())
        {
            return Ok(None);
        }
        let group_of = |test: &Node<'a, 'a>| test.attribute("group").unwrap_or(UNGROUPED);
        let mut pending = Vec::new();
        for name in tests.iter().map(group_of) {
            if !pending.contains(&name) {
                pending.push(name);
            }
        }
        let declared =
            |name: &str| groups.iter().position(|group| group.attribute("name") == Some(name));
        let needs = |name: &str| {
            let listed = declared(name)
                .map(|at| all(groups[at], "dependencies/dependency"))
                .unwrap_or_default();
            Vec::from_iter(listed.iter().filter_map(|one| one.attribute("group")))
        };
        let mut subtasks: Vec<Subtask> = Vec::new();
        while !pending.is_empty() {
            let ready = pending
                .iter()
                .position(|name| needs(name).iter().all(|need| !pending.contains(need)));
            let name = pending.remove(
                ready.ok_or_else(|| self.mistake("its groups depend on each other in a circle"))?,
            );
            let members = || (0..tests.len()).filter(|&at| group_of(&tests[at]) == name);
            let sum: f64 = members().map(|at| worths[at]).sum();
            let own = declared(name).map(|at| stated[at]).filter(|&points| points > 0.0);
            let (aggregate, points, is_by_test) =
                match declared(name).and_then(|at| groups[at].attribute("points-policy")) {
                    Some("complete-group") => (Aggregate::Min, own.unwrap_or(sum), false),
                    Some("each-test") | None if sum == 0.0 => {
                        (Aggregate::Sum, own.unwrap_or(0.0), false)
                    }
                    Some("each-test") | None => (Aggregate::Sum, sum, true),
                    Some(other) => {
                        return Err(self.mistake(format!("no `points-policy` is called `{other}`")));
                    }
                };
            let position = |need: &&str| subtasks.iter().position(|one| one.name == *need);
            subtasks.push(Subtask {
                parts: members()
                    .map(|at| Part::Case(cases[at].name.clone(), is_by_test.then_some(worths[at])))
                    .collect(),
                requires: needs(name).iter().filter_map(position).collect(),
                ..Subtask::new(name, aggregate, Some(points).filter(|_| !is_left_to_checker))
            });
        }
        let is_stock = first(self.root, "assets/checker")
            .and_then(|one| one.attribute("name"))
            .is_some_and(|name| name.starts_with("std::"));
        let credit = match self.judging("treat-points-from-checker-as-percent") {
            _ if is_stock && first(self.root, "assets/interactor").is_none() => CreditRule::Unused,
            Some("true") if !is_left_to_checker => CreditRule::Percent,
            _ => CreditRule::Points,
        };
        Ok(Some(Scoring::sum_of(subtasks, credit)))
    }

    /// Whether the source of its checker or interactor calls for points.
    fn gives_points(&self) -> bool {
        let sources = ["assets/checker/source", "assets/interactor/source"]
            .map(|path| first(self.root, path));
        let paths = sources
            .iter()
            .flatten()
            .filter_map(|source| package::member(self.folder, source.attribute("path")?).ok());
        paths
            .filter_map(|path| files::read_text(&path).ok())
            .any(|text| text.contains("quitp") || text.contains("_points"))
    }

    fn points(&self, node: Node) -> Result<f64> {
        let text = node.attribute("points").unwrap_or("0");
        let points = text.trim().parse().ok().filter(|points| (0.0..=1e9).contains(points));
        points.ok_or_else(|| self.mistake(format!("`{text}` is not a number of points")))
    }
}
