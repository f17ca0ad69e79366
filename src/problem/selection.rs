//! selection.toml: the cases that `select` chose to ship.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::{CaseSource, DEFAULT_SEED, Problem};
use crate::error::usage;
use crate::store::hash::Key;

pub const SELECTION_FILE: &str = "selection.toml";
/// How much of a hash is kept.
const DIGITS: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    version: u32,
    /// Of the generator, if the problem has a spec.
    edition: Option<u32>,
    /// A hash of the spec, its groups' rules, and the generators' families.
    spec: String,
    pub cases: BTreeMap<String, Chosen>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chosen {
    /// The start of its input's SHA-256.
    pub input: String,
    pub why: String,
}

impl Selection {
    pub const HEADING: &str = "# The cases that `hardcase select` chose.";

    pub fn new(problem: &Problem, cases: BTreeMap<String, Chosen>) -> Self {
        Self { version: 1, edition: problem.generator_edition, spec: fingerprint(problem), cases }
    }

    /// Fails if the cases that it chose among are no longer the problem's.
    pub fn check_fits(&self, problem: &Problem, seed: u64) -> Result<()> {
        if seed != DEFAULT_SEED {
            return Err(usage!(
                "{SELECTION_FILE} chose among the cases of seed {DEFAULT_SEED}; leave out --seed, or give --whole-corpus"
            ));
        }
        if self.edition.zip(problem.generator_edition).is_some_and(|(its, ours)| its != ours) {
            return Err(Self::stale("it is of another edition of the generator"));
        }
        if self.spec != fingerprint(problem) {
            return Err(Self::stale(
                "the spec, a group's rules or a generator's family has changed",
            ));
        }
        Ok(())
    }

    pub fn stale(why: &str) -> anyhow::Error {
        usage!(
            "{SELECTION_FILE} is out of date, since {why}; run `hardcase select` again, or give --whole-corpus"
        )
    }

    /// One line for each case, so that a change shows well in a diff. A JSON string is a TOML string.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\nversion = {}", Self::HEADING, self.version)?;
        self.edition.iter().try_for_each(|edition| writeln!(out, "edition = {edition}"))?;
        writeln!(out, "spec = \"{}\"\n\n[cases]", self.spec)?;
        self.cases.iter().try_for_each(|(name, Chosen { input, why })| {
            writeln!(
                out,
                "{} = {{ input = \"{}\", why = {} }}",
                json!(name),
                &input[..DIGITS],
                json!(why)
            )
        })
    }
}

/// Spacing and comments have no say.
fn fingerprint(problem: &Problem) -> String {
    let of_groups = problem.group_rules().filter_map(|rules| rules.format.as_ref());
    let texts = problem.format.iter().chain(of_groups).map(|format| format.version());
    let bare = |line: &str| {
        let code =
            line.split_once('#').map(|(code, _)| code).filter(|code| !code.contains(['"', '\'']));
        code.unwrap_or(line).replace(char::is_whitespace, "")
    };
    let texts = texts.map(|text| text.lines().map(bare).filter(|line| !line.is_empty()).join("\n"));
    let generated = problem.cases.iter().filter(|plan| {
        matches!(plan.source, CaseSource::Generated { .. }) && plan.generator().is_some()
    });
    Key::default().with_all(texts).with_all(generated.map(|plan| &plan.name)).name()[..DIGITS]
        .to_owned()
}
