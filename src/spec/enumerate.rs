//! Lists every valid input, level by level. At each level, every name may take more of its simplest values.

use std::collections::VecDeque;

use foldhash::HashSet;
use itertools::Itertools;

use super::column::Pool;
use super::document::{Document, Place};
use super::format::SpecFormat;
use super::interval::Interval;
use super::model::{AxisId, Expr, Fold, Kind, ROOT, Reference, Spec, VarId};
use super::printer;
use super::schedule::Step;
use crate::format::InputFormat;

/// A level is not begun if it takes more choices than this, and so many more for each input so far.
const CHOICES: (usize, usize) = (300_000, 60);
/// Nor if it has more inputs than this, besides as many as there were before.
const INPUTS: usize = 6000;
const MAX_INPUTS: usize = 200_000;
const TESTS_IN_A_PACK: usize = 300;

pub struct Enumeration<'a> {
    format: &'a SpecFormat,
    /// The number of tests, if single tests are listed and then packed.
    count: Option<VarId>,
    /// How many values each name may take; 0 once it has ended.
    width: i128,
    seen: HashSet<Vec<u8>>,
    waiting: VecDeque<Vec<u8>>,
    covered: Covered,
}

/// What the inputs up to the end of a level are.
#[derive(Clone, Default)]
pub struct Covered {
    /// What they keep to, as in "n, m <= 3". There is nothing if they are all that the spec allows.
    pub limits: Vec<String>,
    /// They are tests, of which an input holds many.
    pub are_tests: bool,
}

impl<'a> Enumeration<'a> {
    /// With `may_pack`, an input holds many tests if the spec allows.
    pub fn new(format: &'a SpecFormat, may_pack: bool) -> Self {
        let count = format.dimensions.iter().find(|one| one.counts_tests).map(|one| one.var);
        let SpecFormat { spec, analysis, .. } = format;
        // A test stands alone unless a rule ties it to the count, or to its place.
        let is_tie = |one: Reference| {
            spec.home(one) == ROOT
                || matches!(one, Reference::Position(axis) if spec.axes[axis].parent == ROOT)
        };
        // So does a rule on a total of the tests, but for an upper bound on one that only grows.
        let is_total = |expr: &Expr| expr.vars().iter().any(|&var| !spec.is_drawn(var));
        let only_grows = |var: VarId| match spec.vars[var].kind {
            Kind::Total { fold: Fold::Min, .. } => false,
            Kind::Total { fold: Fold::Sum, .. } => analysis.bounds[var].low >= 0,
            _ => true,
        };
        let is_cap = |holds: &Expr| matches!(holds.as_order(), Some((&Expr::Var(var), Expr::Const(_), _)) if only_grows(var));
        let inner = spec
            .rules
            .iter()
            .filter(|rule| rule.axis != ROOT || is_total(&rule.holds) && !is_cap(&rule.holds))
            .map(|rule| &rule.holds);
        let is_tied = inner
            .chain(spec.axes.iter().filter(|axis| axis.parent != ROOT).map(|axis| &axis.count))
            .flat_map(Expr::all_references)
            .any(is_tie);
        let count = count.filter(|&var| may_pack && !is_tied && analysis.bounds[var].contains(1));
        let (seen, waiting, covered) = Default::default();
        Self { format, count, width: 1, seen, waiting, covered }
    }

    /// Lists the next level. `None` if there is none, or it is too large.
    fn widen(&mut self) -> Option<()> {
        let SpecFormat { spec, analysis, .. } = self.format;
        let width = Some(std::mem::take(&mut self.width)).filter(|&width| width > 0)?;
        let mut limits: Vec<(String, String)> = Vec::new();
        let mut values = |var: VarId| {
            let all = match var {
                _ if spec.is_word(var) => Pool::whole(spec, var, Interval::ALL),
                _ if Some(var) == self.count => Pool::within(Interval::point(1)),
                _ if spec.is_drawn(var) => Pool::whole(spec, var, analysis.bounds[var]),
                _ => return Vec::new(),
            };
            // What points to a row or a vertex must reach the last one.
            let size = analysis.pointed_to(spec, var);
            let more =
                size.map_or(0, |size| (analysis.bounds[size].low - all.range.low).clamp(0, 100));
            let is_selector = spec.vars[var].kind == Kind::Selector;
            let values = simplest(&all, if is_selector { all.range.size() } else { width + more });
            if (values.len() as i128) < all.range.size() {
                limits.push((spec.vars[var].name.clone(), limit(spec, var, &all, &values)));
            }
            values
        };
        let (mut fresh, mut budget) = (Vec::new(), CHOICES.0 + CHOICES.1 * self.seen.len());
        (width < budget as i128 / 4).then_some(())?;
        let values = &spec.var_ids().map(&mut values).collect_vec();
        let mut walk = Walk {
            format: self.format,
            values,
            document: Document::new(spec),
            choices: Vec::new(),
            at: 0,
        };
        loop {
            let text = walk.row(ROOT).map(|()| printer::print(spec, &mut walk.document));
            let is_new = |text: &Vec<u8>| {
                !self.seen.contains(text) && self.format.validate(&mut &text[..]).is_ok()
            };
            fresh.extend(text.filter(is_new));
            budget = budget.checked_sub(walk.at + 1)?;
            (fresh.len() <= INPUTS + self.seen.len() && self.seen.len() < MAX_INPUTS)
                .then_some(())?;
            if !walk.advance() {
                break;
            }
        }
        fresh.sort_by_key(Vec::len);
        self.waiting = fresh.into_iter().filter(|text| self.seen.insert(text.clone())).collect();
        let grouped = limits.iter().map(|one| &one.1).unique().map(|limit| {
            let names = limits.iter().filter(|one| one.1 == *limit).map(|one| &one.0).join(", ");
            limit.replacen('\0', &names, 1)
        });
        self.covered = Covered { limits: grouped.collect(), are_tests: self.count.is_some() };
        // Levels that stay empty double, so that rules which leave few inputs cost few levels.
        let step = if self.waiting.is_empty() { width } else { 1 + width / 4 };
        self.width = if limits.is_empty() { 0 } else { width + step };
        Some(())
    }

    /// As many of the waiting tests as one input can hold.
    fn pack(&mut self) -> Option<Vec<u8>> {
        let mut count = self.waiting.len().min(TESTS_IN_A_PACK);
        while count > 1 {
            let bodies = self.waiting.iter().take(count).flat_map(|test| &test[b"1\n".len()..]);
            let input = format!("{count}\n").bytes().chain(bodies.copied()).collect_vec();
            if self.format.validate(&mut &input[..]).is_ok() {
                self.waiting.drain(..count);
                return Some(input);
            }
            count /= 2;
        }
        self.waiting.pop_front()
    }
}

impl Iterator for Enumeration<'_> {
    /// An input and, if it is the last of a level, what they have covered.
    type Item = (Vec<u8>, Option<Covered>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() {
            self.widen()?;
        }
        let input = if self.count.is_some() { self.pack() } else { self.waiting.pop_front() }?;
        let mut covered = None;
        // A level that adds nothing is covered too.
        while self.waiting.is_empty() {
            covered = Some(self.covered.clone());
            if self.widen().is_none() {
                break;
            }
        }
        Some((input, covered))
    }
}

/// Up to `count` values, from those nearest to zero outwards.
fn simplest(pool: &Pool, count: i128) -> Vec<i128> {
    let (range, pivot) = (pool.range, pool.range.nearest(0));
    let outwards = (pivot..=range.high).interleave((range.low..pivot).rev());
    outwards.take(count as usize).map(|at| pool.value(at)).collect()
}

/// Says that a name keeps to `values` of `all`. A zero byte stands for the name.
fn limit(spec: &Spec, var: VarId, all: &Pool, values: &[i128]) -> String {
    if spec.is_word(var) || matches!(spec.vars[var].kind, Kind::Char(_)) {
        return format!(
            "\0 in {:?}",
            String::from_iter(values.iter().map(|&byte| char::from(byte as u8)))
        );
    }
    let (&low, &high) = values.iter().minmax().into_option().expect("a name has a value");
    let [least, most] = [low, high].map(|value| spec.show(var, value));
    match (low == all.value(all.range.low), high == all.value(all.range.high)) {
        (true, _) => format!("\0 <= {most}"),
        (_, true) => format!("\0 >= {least}"),
        _ => format!("{least} <= \0 <= {most}"),
    }
}

/// Makes one input by a list of choices, which then counts up like an odometer.
struct Walk<'a> {
    format: &'a SpecFormat,
    /// For each name its values, and for a word its letters.
    values: &'a [Vec<i128>],
    document: Document,
    /// Each choice, and how many there were to choose from.
    choices: Vec<(usize, usize)>,
    at: usize,
}

impl Walk<'_> {
    fn choose(&mut self, values: &[i128]) -> Option<i128> {
        if self.at == self.choices.len() {
            self.choices.push((0, values.len()));
        }
        self.at += 1;
        values.get(self.choices[self.at - 1].0).copied()
    }

    /// Returns whether there is a next list. One that ended early stands for all that start with it.
    fn advance(&mut self) -> bool {
        self.choices.truncate(std::mem::take(&mut self.at));
        while self.choices.pop_if(|(choice, count)| *choice + 1 >= *count).is_some() {}
        self.choices.last_mut().map(|last| last.0 += 1).is_some()
    }

    /// Fills the current row of `axis`. `None` once it breaks a rule.
    fn row(&mut self, axis: AxisId) -> Option<()> {
        let (spec, values) = (&self.format.spec, self.values);
        for var in spec.members(axis) {
            if !self.document.is_in(spec, spec.vars[var].axis) {
                continue;
            }
            let value = self.choose(&values[var])?;
            self.document.set(spec, var, value);
            if let Some(word) = spec.word_of(var) {
                self.word(word, usize::try_from(value).ok()?)?;
            }
            let breaks = |step: &Step| matches!(*step, Step::Rule(rule) if self.document.evaluate(spec, &spec.rules[rule].holds) == Some(0));
            (!self.format.schedule.after_value[spec.word_of(var).unwrap_or(var)]
                .iter()
                .any(breaks))
            .then_some(())?;
        }
        for inner in spec.inner_axes(axis) {
            let count = &spec.axes[inner].count;
            for total in
                count.vars().into_iter().filter(|&var| spec.totals().any(|one| one.0 == var))
            {
                let cursor = self.document.cursor.clone();
                self.document.compute_total(spec, total, spec.vars[total].axis)?;
                self.document.cursor = cursor;
            }
            let count = if self.document.is_in(spec, spec.axes[inner].parent) {
                self.document.evaluate(spec, count)?
            } else {
                0
            };
            for (position, row) in
                self.document.set_span(spec, inner, usize::try_from(count).ok()?).enumerate()
            {
                self.document.enter(spec, inner, Place { row, position });
                self.row(inner)?;
            }
        }
        Some(())
    }

    fn word(&mut self, var: VarId, length: usize) -> Option<()> {
        let spec = &self.format.spec;
        let (pattern, mut state, mut word) = (spec.pattern_of(var)?, 1, Vec::new());
        for more in (0..length).rev() {
            let fits = |letter: &i128| pattern.can_finish(pattern.step(state, *letter as u8), more);
            let letter =
                self.choose(&self.values[var].iter().copied().filter(fits).collect_vec())? as u8;
            state = pattern.step(state, letter);
            word.push(letter);
        }
        self.document.set_word(spec, var, word.into());
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(text: &str) -> Vec<(String, Option<Covered>)> {
        let format = SpecFormat::parse("spec", text).unwrap();
        let all = Enumeration::new(&format, true).take(5000);
        all.map(|(input, covered)| (String::from_utf8(input).unwrap(), covered)).collect()
    }

    #[test]
    fn a_small_domain_is_listed_whole_and_each_input_once() {
        // The counts are the known ones: sums of powers, factorials, and Cayley's formula.
        for (text, count) in [
            ("n; a[n]; 0 <= n <= 3; -1 <= a <= 1", 1 + 3 + 9 + 27),
            ("n; p[n]; 1 <= n <= 4; permutation(p)", 1 + 2 + 6 + 24),
            ("n; repeat n - 1 { u v }; n == 4; 1 <= u < v <= n; tree(u, v)", 16 * 6),
            ("s; s matches /[ab]+c?/; len(s) <= 3", 2 + 4 + 8 + 2 + 4),
            ("q; repeat q { 1 x | 2 }; 1 <= q <= 2; x in [5, 70]", 3 + 9),
            ("n m; g[n][m]; 1 <= n, m <= 2; g in \"#.\"; count(g, \"#\") == 1", 1 + 2 + 2 + 4),
            ("repeat { a }; 0; 1 <= a <= 2; count(a) <= 2", 1 + 2 + 4),
            ("k[2]; b[sum(k)]; 0 <= k, b <= 1", 1 + 2 + 2 + 4),
            ("x; 0 <= x <= 1; decimals(x) == 1", 11),
            ("n; 1 <= n <= 1000; n % 100 == 1", 10),
            ("t; repeat t { x }; 1 <= t <= 3; 1 <= x <= t", 1 + 4 + 27),
            ("t; repeat t { x }; 1 <= t <= 2; 1 <= x <= 3; min(x) <= 1", 1 + 5),
            ("t; repeat t { x }; 1 <= t <= 2; -1 <= x <= 1; sum(x) <= 0", 2 + 6),
        ] {
            let all = listed(text);
            assert_eq!(
                (all.len(), all.iter().map(|one| &one.0).unique().count()),
                (count, count),
                "{text}"
            );
            assert!(all[count - 1].1.as_ref().is_some_and(|last| last.limits.is_empty()), "{text}");
        }
    }

    #[test]
    fn a_level_says_what_it_covers_and_a_large_domain_is_never_called_whole() {
        let all = listed("n; a[n]; 1 <= n <= 1e5; -9 <= a <= 9");
        assert_eq!(all[0].0, "1\n0\n");
        assert_eq!(all[3 + 9 + 27 - 1].1.as_ref().unwrap().limits, ["n <= 3", "-1 <= a <= 1"]);
        assert!(all.iter().flat_map(|one| &one.1).all(|covered| !covered.limits.is_empty()));
    }

    #[test]
    fn single_tests_are_packed_as_far_as_the_rules_allow() {
        let all = listed("t; repeat t { n; a[n] }; 1 <= t <= 50; 1 <= n, a <= 3; sum(n) <= 40");
        let counts = all.iter().map(|one| one.0.lines().next().unwrap().parse::<usize>().unwrap());
        assert_eq!((counts.sum::<usize>(), all.len() < 8), (3 + 9 + 27, true));
        assert!(all.last().unwrap().1.as_ref().unwrap().are_tests);
    }
}
