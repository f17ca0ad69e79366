//! The report of `harden`, for a terminal and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::detail::{indented, quoted};
use super::layout;
use crate::remarks::Remarks;
use crate::search::harden::{Fate, Subject};
use crate::store::json;
use crate::text::style::{BOLD, DIM, GREEN, RED, paint};
use crate::text::words::count;
use crate::text::{escape, words};

const VERSION: u64 = 1;
const UNREFUTED_SHOWN: usize = 10;

pub struct Strength {
    pub problem: String,
    pub seed: u64,
    pub case_count: usize,
    pub is_complete: bool,
    pub subjects: Vec<Subject>,
    /// For each subject that is shown wrong, the start of its example.
    pub examples: Vec<Option<Example>>,
    pub new_cases: Vec<NewCase>,
    pub remarks: Remarks,
}

pub struct Example {
    /// The input and the answer, if they are short.
    pub texts: Option<[String; 2]>,
    pub shown: Shown,
}

/// An example's input on a terminal. Escaped.
pub enum Shown {
    Lines(Vec<String>),
    /// Its size and where it is kept, since it does not fit on the screen.
    Kept(String),
}

pub struct NewCase {
    /// Of its input. Escaped.
    pub path: String,
    pub purpose: String,
    /// The positions of the subjects that fail it.
    pub closes: Vec<usize>,
}

const STATUSES: [&str; 6] =
    ["rejected", "shown_wrong", "not_shown_wrong", "not_built", "not_tried", "not_judged"];

/// Its place in [`STATUSES`].
fn status(subject: &Subject) -> usize {
    match subject.fate {
        Fate::Rejected { .. } => 0,
        Fate::Wrong(_) => 1,
        Fate::Unrefuted { .. } | Fate::Identical => 2,
        Fate::Unbuilt => 3,
        Fate::Untried => 4,
        Fate::Unjudged => 5,
    }
}

impl Strength {
    fn counts(&self, is_counted: impl Fn(&Subject) -> bool) -> [usize; STATUSES.len()] {
        std::array::from_fn(|wanted| {
            self.subjects.iter().filter(|one| is_counted(one) && status(one) == wanted).count()
        })
    }

    fn closers(&self, index: usize) -> Vec<&str> {
        self.new_cases
            .iter()
            .filter(|case| case.closes.contains(&index))
            .map(|case| &*case.path)
            .collect()
    }

    pub fn render(&self) -> String {
        let mut sections = Vec::from_iter(self.unrefuted());
        sections.extend((0..self.subjects.len()).filter_map(|index| self.hole(index)));
        let listed =
            self.new_cases.iter().map(|case| vec![case.path.clone(), case.purpose.clone()]);
        if !self.new_cases.is_empty() {
            sections.push(format!(
                "Wrote {}:\n{}",
                count(self.new_cases.len(), "case"),
                indented(layout::table(&Vec::from_iter(listed), &[]))
            ));
        }
        let mut rows = vec![
            ["", "rejected", "passed, shown wrong", "passed, not shown wrong"]
                .map(String::from)
                .to_vec(),
        ];
        let mut asides = String::new();
        for (noun, is_mutant) in [("mutant", true), ("submission", false)] {
            let [rejected, wrong, unrefuted, unbuilt, untried, unjudged] =
                self.counts(|one| one.mutation.is_some() == is_mutant);
            if rejected + wrong + unrefuted > 0 {
                rows.push(vec![
                    count(rejected + wrong + unrefuted, noun),
                    rejected.to_string(),
                    wrong.to_string(),
                    unrefuted.to_string(),
                ]);
            }
            for (number, why) in [
                (unbuilt, "did not build"),
                (untried, "had no turn in the time"),
                (unjudged, "made the checker or interactor fail"),
            ] {
                asides.extend(
                    (number > 0)
                        .then(|| format!("Not counted: {} that {why}.\n", count(number, noun))),
                );
            }
        }
        let title = format!(
            "{}, on {}, with seed {}:",
            escape::inert(&self.problem),
            count(self.case_count, "case"),
            self.seed
        );
        sections.push(format!("{title}\n{}{asides}", layout::headed(rows, &[1, 2, 3])));
        sections.join("\n")
    }

    fn hole(&self, index: usize) -> Option<String> {
        let (subject, example) = (&self.subjects[index], self.examples[index].as_ref()?);
        let (hole, mut lines) = (subject.hole()?, Vec::new());
        if let Some(mutation) = &subject.mutation {
            let [before, after] = &mutation.texts;
            lines.extend([paint(GREEN, format!("- {before}")), paint(RED, format!("+ {after}"))]);
        }
        match &example.shown {
            Shown::Lines(input) => lines.extend(quoted("input", input)),
            Shown::Kept(place) => lines.push(format!("{} {place}", paint(DIM, "input:"))),
        }
        lines.push(format!("{}: {}", hole.failure.verdict, hole.failure.message));
        lines.push(format!(
            "{} {}",
            paint(DIM, "closed by:"),
            words::list(&self.closers(index), 1)
        ));
        Some(format!(
            "{} {}\n{}",
            paint(RED.bold(), "hole:"),
            paint(BOLD, subject.title()),
            indented(lines)
        ))
    }

    fn unrefuted(&self) -> Option<String> {
        let row = |subject: &Subject| {
            let Fate::Unrefuted { inputs } = subject.fate else { return None };
            let line =
                subject.mutation.as_ref().map(|mutation| escape::clip(&mutation.texts[1], 60));
            Some(vec![subject.title(), count(inputs, "input"), line.unwrap_or_default()])
        };
        let rows = Vec::from_iter(self.subjects.iter().filter_map(row));
        let mut lines = layout::table(&rows[..rows.len().min(UNREFUTED_SHOWN)], &[1]);
        lines.extend(
            rows.len()
                .checked_sub(UNREFUTED_SHOWN + 1)
                .map(|more| format!("and {} more; --json lists them", more + 1)),
        );
        let identical =
            self.subjects.iter().filter(|subject| matches!(subject.fate, Fate::Identical)).count();
        lines.extend((identical > 0).then(|| {
            format!("{} with the same machine code as before", count(identical, "mutant"))
        }));
        (!lines.is_empty()).then(|| {
            format!("Passed and not shown wrong, and so perhaps right:\n{}", indented(lines))
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = |is_counted: &dyn Fn(&Subject) -> bool| {
            Value::from_iter(STATUSES.into_iter().zip(self.counts(is_counted)))
        };
        let mut document = counts(&|_| true);
        let cases =
            self.new_cases.iter().map(|case| json!({"input": case.path, "purpose": case.purpose}));
        for (key, value) in [
            ("version", json!(VERSION)),
            ("problem", json!(self.problem)),
            ("seed", json!(self.seed)),
            ("complete", json!(self.is_complete)),
            ("passed_over", json!(self.remarks.passed_over)),
            ("notes", json!(self.remarks.notes)),
            ("case_count", json!(self.case_count)),
            ("mutants", counts(&|one| one.mutation.is_some())),
            ("submissions", counts(&|one| one.mutation.is_none())),
            ("new_cases", cases.collect()),
            ("programs", (0..self.subjects.len()).map(|index| self.program_json(index)).collect()),
        ] {
            document[key] = value;
        }
        json::write(out, &document)
    }

    fn program_json(&self, index: usize) -> Value {
        let subject = &self.subjects[index];
        let mut record = match &subject.fate {
            Fate::Rejected { case, verdict } => json!({"verdict": verdict, "case": case}),
            Fate::Wrong(hole) => {
                let texts =
                    self.examples[index].as_ref().and_then(|example| example.texts.as_ref());
                json!({
                    "verdict": hole.failure.verdict,
                    "message": hole.failure.message,
                    "input": texts.map(|texts| &texts[0]),
                    "answer": texts.map(|texts| &texts[1]),
                    "closed_by": self.closers(index),
                })
            }
            Fate::Unrefuted { inputs } => json!({"inputs_tried": inputs}),
            Fate::Identical => json!({"same_machine_code": true}),
            Fate::Unbuilt | Fate::Untried | Fate::Unjudged => json!({}),
        };
        (record["path"], record["status"]) =
            (json!(subject.name), json!(STATUSES[status(subject)]));
        if let Some(mutation) = &subject.mutation {
            let [before, after] = &mutation.texts;
            record["mutation"] = json!({"kind": mutation.kind.name(), "line": mutation.line, "before": before, "after": after});
        }
        record
    }
}
