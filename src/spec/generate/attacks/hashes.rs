//! Values that collide in the hash tables of C++, CPython and PyPy.

use crate::spec::generate::Style;
use crate::spec::interval::Interval;

/// The numbers of buckets that libstdc++'s unordered containers grow through.
const BUCKETS: [i128; 12] =
    [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697, 1_447_153];

/// `None` if the range is too narrow for the attack.
pub fn colliding(style: Style, range: Interval, count: usize) -> Option<Vec<i128>> {
    match style {
        Style::CppHash => one_bucket(range, count),
        _ => one_probe_chain(range, count, style),
    }
}

/// Multiples of a table's number of buckets, as many as make it grow to just that number.
fn one_bucket(range: Interval, count: usize) -> Option<Vec<i128>> {
    let low = range.low.max(0);
    let plan = |pair: &[i128]| {
        let keys = ((range.high - low) / pair[1]).min(pair[1]).min(count as i128);
        // Too few multiples are made up for by other keys, which only grow the table.
        let fillers = (pair[0] + 1 - keys).max(0);
        (keys * (count as i128 - pair[0].max(keys / 2)), pair[1], keys, fillers)
    };
    let (_, buckets, keys, fillers) =
        BUCKETS.windows(2).map(plan).filter(|plan| plan.0 > 0).max()?;
    let value = |at: i128| {
        if at < fillers { low + at } else { low + (1 + (at - fillers) % keys) * buckets }
    };
    Some((0..count as i128).map(|at| range.nearest(value(at))).collect())
}

/// Small keys that fill the slots which one other key probes, and then that key again and again.
/// An integer is its own hash in Python, so each small key sits in the slot of its own number.
fn one_probe_chain(range: Interval, count: usize, style: Style) -> Option<Vec<i128>> {
    let (is_set, is_pypy) = (style == Style::PythonSet, style == Style::PyPyHash);
    // A dict doubles when it is two thirds full. A set quadruples at three fifths, and probes ten
    // neighbouring slots at a time. PyPy has one table for both, which quadruples at two thirds.
    let sizes = (5..=17)
        .rev()
        .filter(|bits| if bits % 2 == 1 { !is_pypy } else { !is_set })
        .map(|bits| 1_i128 << bits);
    let size = sizes.into_iter().find(|&size| {
        size * 11 / 20 <= count as i128 / 2 && 2 * size <= range.high && range.low <= 16
    })?;
    let (victim, wanted) = (size + size / 2, (size * 11 / 20) as usize);
    let (mut slot, mut perturb) = (victim % size, victim);
    let mut is_taken = vec![false; size as usize];
    let mut keys = Vec::new();
    for _ in 0..size {
        let run = if is_set && slot + 9 < size { 10 } else { 1 };
        for key in
            (slot..slot + run).filter(|&key| !std::mem::replace(&mut is_taken[key as usize], true))
        {
            keys.push(if key < range.low { key + size } else { key });
        }
        if keys.len() >= wanted {
            break;
        }
        slot = (5 * slot + if is_pypy { perturb } else { perturb >> 5 } + 1) % size;
        perturb >>= 5;
    }
    keys.resize(count, victim);
    Some(keys)
}
