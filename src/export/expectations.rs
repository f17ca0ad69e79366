//! What an exported package declares of its submissions, beyond their folders.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::contents::{Contents, Version, number};
use crate::problem::{Expectation, Submissions, Verdict, Verdicts};
use crate::text::words;

#[derive(Default)]
pub(super) struct Declarations {
    /// For each folder, all that some submission in it may get.
    permitted: BTreeMap<&'static str, Verdicts>,
    scores: BTreeMap<String, Value>,
    /// The submissions of which less will be expected than before.
    loosened: Vec<String>,
}

impl Declarations {
    /// Notes that the submission at `path` is exported to `folder`, as `name`.
    pub fn note(
        &mut self,
        known: &Submissions,
        path: &Path,
        folder: &'static str,
        name: &str,
        version: Version,
    ) {
        let declared = known.expectation_of(path).unwrap_or(Expectation::ANYTHING);
        let permitted = self.permitted.entry(folder).or_insert(Verdicts::NONE);
        *permitted = permitted.or(declared.permitted);
        if let Some(total) = known.scores_of(path).find(|one| one.group.is_none()) {
            self.scores.insert(
                name.into(),
                json!({"score": [number(*total.range.start()), number(*total.range.end())]}),
            );
        }
        let is_unusual = Expectation::named(declared.folder).is_some_and(|usual| {
            usual.required != declared.required
                || version == Version::Legacy
                    && usual.permitted.or(declared.permitted) != usual.permitted
        });
        if is_unusual || known.at(path).is_some_and(|one| !one.clauses.is_empty()) {
            self.loosened.push(name.to_owned());
        }
    }

    pub fn add_to(self, contents: &mut Contents, version: Version) {
        // The current version's folders permit only their own verdict beside AC.
        let widened = self.permitted.into_iter().filter_map(|(folder, permitted)| {
            let usual = Expectation::new("", Expectation::named(folder)?.required, Verdicts::NONE);
            (codes(permitted) != codes(usual.permitted))
                .then(|| (folder, json!({"permitted": codes(permitted)})))
        });
        if version == Version::Current {
            contents
                .add_yaml("submissions/submissions.yaml", [widened.collect(), json!(self.scores)]);
        }
        if !self.loosened.is_empty() {
            let names = words::list(&self.loosened, 5);
            contents.notes.push(format!(
                "the rules that submissions.yaml had for these are left out: {names}"
            ));
        }
    }
}

fn codes(verdicts: Verdicts) -> Vec<&'static str> {
    use Verdict::*;
    let all = [(Accepted, "AC"), (WrongAnswer, "WA"), (TimeLimit, "TLE"), (RuntimeError, "RTE")];
    Vec::from_iter(all.iter().filter(|one| verdicts.contains(one.0)).map(|one| one.1))
}
