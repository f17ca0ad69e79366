//! Choosing cases: by name, and by shard.

use std::cmp::Reverse;
use std::str::FromStr;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::error::usage;
use crate::text::words;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Filter {
    /// Use only this group, family or case (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Choosing cases")]
    pub only: Vec<String>,
    /// Leave out this group, family or case (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Choosing cases")]
    pub skip: Vec<String>,
}

impl Filter {
    pub fn skips(&self, name: &str) -> bool {
        self.skip.iter().any(|pattern| matches(pattern, name))
    }

    pub fn admits(&self, name: &str) -> bool {
        (self.only.is_empty() || self.only.iter().any(|one| matches(one, name)))
            && !self.skips(name)
    }

    /// Keeps the chosen items. A name that matches nothing is an error, since a slip in one would
    /// quietly change what is judged.
    pub fn apply<T>(&self, mut items: Vec<T>, name: impl Fn(&T) -> &str) -> Result<Vec<T>> {
        for pattern in self.only.iter().chain(&self.skip) {
            if !items.iter().any(|item| matches(pattern, name(item))) {
                let known = items.iter().flat_map(|item| aliases(name(item)));
                let nearest = words::suggestion(pattern, known.sorted().dedup());
                let groups = items.iter().filter_map(|item| name(item).split('/').next());
                let groups = words::list(&groups.sorted().dedup().collect_vec(), 8);
                return Err(usage!(
                    "no group, family or case is called `{pattern}`{nearest}\nthere are {groups}"
                ));
            }
        }
        // A case's whole name means that case, even if it is also part of another's.
        let is_case = |pattern: &String| items.iter().any(|item| name(item) == pattern);
        let is_exact = !self.only.is_empty() && self.only.iter().all(is_case);
        items.retain(|item| {
            self.admits(name(item)) && (!is_exact || self.only.iter().any(|one| one == name(item)))
        });
        ensure!(!items.is_empty(), usage!("--only and --skip leave no cases"));
        Ok(items)
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    aliases(name).any(|alias| {
        words::unpadded(alias) == words::unpadded(pattern)
            || Some(alias) == pattern.strip_suffix(".in")
    })
}

/// Every run of a name's parts, with and without the case's number.
fn aliases(name: &str) -> impl Iterator<Item = &str> {
    let slashes = || name.match_indices('/').map(|(at, _)| at);
    let family = name.rfind('-').filter(|&at| name[at + 1..].bytes().all(|b| b.is_ascii_digit()));
    let starts = [0].into_iter().chain(slashes().map(|at| at + 1));
    starts.flat_map(move |start| {
        let ends = slashes().chain(family).chain([name.len()]);
        ends.filter(move |&end| end > start).map(move |end| &name[start..end])
    })
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        numbers
            .filter(|(index, count)| (1..=*count).contains(index))
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| "write it as K/N with K from 1 to N, such as 2/4".to_owned())
    }
}

impl Shard {
    /// Deals the items out largest first, so that shards are even in number and in size.
    pub fn apply<T>(self, items: Vec<T>, noun: &str, size: impl Fn(&T) -> u64) -> Result<Vec<T>> {
        let Self { index, count } = self;
        if index > items.len() {
            let have = words::count(items.len(), noun);
            return Err(usage!("shard {index}/{count} of {have} is empty; use fewer shards"));
        }
        let by_size = items.into_iter().enumerate().sorted_by_key(|(_, item)| Reverse(size(item)));
        let mine = by_size.skip(index - 1).step_by(count).sorted_by_key(|(position, _)| *position);
        Ok(mine.map(|(_, item)| item).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_group_a_family_or_a_case_but_never_a_fragment() {
        for pattern in
            ["edge", "edge/", "last-row", "edge/last-row", "last-row-01", "last-row-01.in"]
        {
            assert!(matches(pattern, "edge/last-row-01"), "{pattern}");
        }
        for pattern in ["", "edg", "last", "row-01", "01", "edge/last-row-0"] {
            assert!(!matches(pattern, "edge/last-row-01"), "{pattern}");
        }
    }
}
