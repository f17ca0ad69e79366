//! The checks of `verify` that attack the setter's own programs.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;

use super::Finding;
use crate::corpus::{Case, Pipeline};
use crate::engine::{Engine, Worker};
use crate::format::Invalid;
use crate::interrupt;
use crate::parallel::lock;
use crate::problem::{Grader, Problem};
use crate::store::Data;
use crate::text::words::{count, list};
use crate::text::{decode, escape};
use crate::tools::{self, Attempt, Tool};

/// A change can be harmless to one case, so it counts only if it passes on each of this many.
const CASES_TRIED: usize = 3;
const MAX_CASE_BYTES: u64 = 4 << 20;

/// A named change to a text that ends in a newline. `None` where it does not apply.
type Change = (&'static str, fn(&str) -> Option<String>);

const DAMAGED_INPUTS: &[Change] = &[
    ("a line of rubbish at the end", |text| Some(format!("{text}?! rubbish\n"))),
    ("a leading zero", |text| number_in(text).map(|(before, rest)| format!("{before}0{rest}"))),
    ("a doubled space", |text| text.contains(' ').then(|| text.replacen(' ', "  ", 1))),
    ("a trailing space", |text| Some(text.replacen('\n', " \n", 1))),
    ("a huge number", |text| {
        number_in(text).map(|(before, rest)| format!("{before}{}{rest}", "9".repeat(30)))
    }),
    ("a word for a number", |text| {
        number_in(text).map(|(before, rest)| format!("{before}x{rest}"))
    }),
    ("its last value missing", without_last_word),
    ("a blank line at the end", |text| Some(format!("{text}\n"))),
    ("no final newline", |text| text.strip_suffix('\n').map(String::from)),
    ("CRLF line ends", |text| Some(text.replace('\n', "\r\n"))),
    ("nothing in it", |_| Some(String::new())),
];

const DAMAGED_OUTPUTS: &[Change] = &[
    ("nonsense", |_| Some("?! nonsense\n".to_owned())),
    ("an empty output", |text| (!text.trim().is_empty()).then(String::new)),
    ("rubbish after the answer", |text| Some(format!("{text}?! rubbish\n"))),
    ("an answer cut short", |text| without_last_word(text).filter(|rest| !rest.trim().is_empty())),
    ("a changed number", |text| {
        number_in(text).map(|(before, rest)| format!("{before}987654{rest}"))
    }),
    ("nan for a number", |text| {
        let (before, rest) = number_in(text)?;
        Some(format!(
            "{}nan{}",
            before.trim_end_matches('-'),
            &rest[rest.find(char::is_whitespace)?..]
        ))
    }),
];

const RESPACED_OUTPUTS: &[Change] = &[
    ("a trailing space", |text| Some(text.replace('\n', " \n"))),
    ("no final newline", |text| text.strip_suffix('\n').map(String::from)),
    ("a blank line at the end", |text| Some(format!("{text}\n"))),
];

/// The text before the digits of its first number, and from them on.
fn number_in(text: &str) -> Option<(&str, &str)> {
    let is_number =
        |word: &&str| word.parse::<f64>().is_ok() && word.ends_with(|c: char| c.is_ascii_digit());
    let digits = text.split_whitespace().find(is_number)?.trim_start_matches('-');
    Some(text.split_at(digits.as_ptr().addr() - text.as_ptr().addr()))
}

fn without_last_word(text: &str) -> Option<String> {
    let rest = text.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).trim_end();
    (!text.trim().is_empty()).then(|| format!("{rest}\n"))
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", escape::clip(&escape::visible(text.as_bytes()), 60))
}

/// The first case, the smallest and one between, since they differ most.
fn subjects(cases: &[Case]) -> Vec<&Case> {
    let is_handy = |case: &&Case| {
        (1..=MAX_CASE_BYTES).contains(&case.input_bytes)
            && Data::file(&case.answer).size().is_ok_and(|size| size <= MAX_CASE_BYTES)
    };
    let mut handy: Vec<_> = cases.iter().filter(is_handy).collect();
    let first = handy.first().copied();
    handy.sort_by_key(|case| case.input_bytes);
    let mut names = HashSet::new();
    let chosen =
        first.into_iter().chain(handy.first().copied()).chain(handy.get(handy.len() / 2).copied());
    chosen
        .chain(handy.iter().copied())
        .filter(|case| names.insert(&case.name))
        .take(CASES_TRIED)
        .collect()
}

fn text_of(data: Data) -> Result<String> {
    Ok(String::from_utf8_lossy(&decode::data(&data.into_bytes()?)).into_owned())
}

/// Gives the validators damaged inputs.
pub fn validators(engine: &Engine, problem: &Problem, cases: &[Case]) -> Result<Option<Finding>> {
    // Beside an input format, a validator only has to add what the format cannot say.
    if problem.validators.is_empty() || problem.format.is_some() {
        return Ok(None);
    }
    let breakdown = Mutex::new(None);
    let accepts = |worker: &mut Worker, case: &Case, text: &str| {
        let outcome =
            tools::validate_under(worker, problem, &case.rules, &Data::Bytes(text.into()));
        interrupt::check()?;
        anyhow::Ok(match Invalid::caught(outcome) {
            Ok(flaw) => flaw.is_none(),
            Err(error) => {
                lock(&breakdown).get_or_insert(format!("on {}: {error:#}", quote(text)));
                false
            }
        })
    };
    // A validator that refuses the sound input too has earned nothing.
    let sound = engine.map(&subjects(cases), |worker, &case| {
        let text = text_of(case.input_data())?;
        Ok(accepts(worker, case, &text)?.then_some((case.clone(), text)))
    })?;
    let texts = Vec::from_iter(sound.into_iter().flatten());
    if texts.is_empty() {
        return Ok(Some(Finding::skipped(
            "the validator refuses damaged inputs",
            "no valid case is small enough",
        )));
    }
    let accepted = engine.map(DAMAGED_INPUTS, |worker, (name, change)| {
        let damaged =
            Vec::from_iter(texts.iter().filter_map(|(case, text)| Some((case, change(text)?))));
        for (case, text) in &damaged {
            if !accepts(worker, case, text)? {
                return Ok(Some(None));
            }
        }
        Ok(damaged.first().map(|(_, text)| Some(format!("{name}, as in {}", quote(text)))))
    })?;
    let tried = accepted.iter().flatten().count();
    let accepted: Vec<_> = accepted.into_iter().flatten().flatten().collect();
    let warning = format!("the validator accepts damaged inputs:\n{}", accepted.join("\n"));
    let claim = format!(
        "the validator refuses {} of {} of damage",
        tried - accepted.len(),
        count(tried, "kind")
    );
    let warnings = (!accepted.is_empty()).then_some(warning).into_iter();
    Ok(Some(Finding::warning(claim, warnings.chain(lock(&breakdown).take()))))
}

/// Gives a checker damaged outputs and right ones with other spacing, and looks for integer
/// answers that a tolerance would blur.
pub fn grader(engine: &Engine, problem: &Problem, cases: &[Case]) -> Result<Option<Finding>> {
    if !problem.judges_outputs() {
        return Ok(None);
    }
    if let Grader::Compare(comparison) = problem.grader {
        for case in cases {
            if let Some(integer) = comparison.loose_integer(Data::file(&case.answer).open()?)? {
                let warning = format!(
                    "the tolerance covers integer answers too: on {}, it accepts the neighbours of {integer}",
                    case.name
                );
                return Ok(Some(Finding::warning(
                    "the tolerance does not tell integers apart",
                    [warning],
                )));
            }
        }
        return Ok(None);
    }
    let subjects = subjects(cases);
    let claim = "the checker refuses damaged outputs, and accepts other spacing";
    if subjects.is_empty() {
        return Ok(Some(Finding::skipped(claim, "no case is small enough")));
    }
    let damaged = DAMAGED_OUTPUTS.iter().map(|change| (change, false));
    let trials: Vec<_> =
        damaged.chain(RESPACED_OUTPUTS.iter().map(|change| (change, true))).collect();
    let warnings = engine.map(&trials, |worker, &(change, is_right)| {
        try_output(worker, problem, &subjects, change, is_right)
    })?;
    let claim = format!("{claim}, on {}", count(subjects.len(), "case"));
    Ok(Some(
        Finding::warning(claim, warnings.into_iter().flatten())
            .or_else("the checker misjudges some changed outputs"),
    ))
}

fn try_output(
    worker: &mut Worker,
    problem: &Problem,
    cases: &[&Case],
    (name, change): &Change,
    is_right: bool,
) -> Result<Option<String>> {
    let mut warning = None;
    for case in cases {
        let answer = &Data::file(&case.answer);
        let Some(text) = change(&text_of(answer.clone())?) else { continue };
        let attempt = Attempt {
            input: &case.input_data(),
            answer,
            output: &Data::Bytes(text.clone().into()),
        };
        let graded = tools::grade(worker, problem, problem.grader_for(&case.rules), &attempt);
        interrupt::check()?;
        let example = format!("on {}, as in {}", case.name, quote(&text));
        match (graded, is_right) {
            (Err(error), _) => {
                return Ok(Some(format!(
                    "a contestant who prints {name} on {} would stop the run: {error:#}",
                    case.name
                )));
            }
            (Ok(Some(_)), true) => {
                return Ok(Some(format!(
                    "the checker rejects a right answer with {name} {example}"
                )));
            }
            (Ok(Some(_)), false) => return Ok(None),
            (Ok(None), false) => {
                warning.get_or_insert(format!(
                    "the checker accepts {name} {example}; its exit code is the verdict"
                ));
            }
            (Ok(None), true) => {}
        }
    }
    Ok(warning)
}

/// The cases that have the same input.
pub struct Repeats {
    cases: usize,
    distinct: usize,
    /// The names in each set of them.
    twins: Vec<String>,
}

impl Repeats {
    /// Of each case's name and its input's hash.
    pub fn of<'a>(cases: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let by_input = cases.map(|(name, hash)| (hash, name)).into_group_map();
        let twins = by_input.values().filter(|names| names.len() > 1).map(|names| list(names, 3));
        Self {
            cases: by_input.values().map(Vec::len).sum(),
            distinct: by_input.len(),
            twins: twins.sorted().collect(),
        }
    }

    /// A few repeats are normal where the inputs are tiny, and more where subtasks have cases alike.
    pub fn warning(&self, problem: &Problem) -> Option<String> {
        (4 * self.distinct < 3 * self.cases && problem.scoring.is_none()).then(|| {
            let twins = self.twins.iter().take(5).join("\n");
            format!(
                "only {} of the inputs are distinct; these cases have the same input:\n{twins}",
                self.distinct
            )
        })
    }
}

/// Looks for generators that ignore their seed, repeated inputs, and a reference that says nothing.
pub fn variety(engine: &Engine, pipeline: &Pipeline, cases: &[Case]) -> Result<Finding> {
    const DRAWS: usize = 4;
    let problem = pipeline.problem;
    let hashes = engine.map(cases, |_, case| {
        Ok((case.input_data().sha256()?, Data::file(&case.answer).sha256()?))
    })?;
    let inputs =
        Repeats::of(cases.iter().zip(&hashes).map(|(case, (input, _))| (&*case.name, &**input)));
    let is_chosen = |name: &str| {
        cases
            .iter()
            .any(|case| case.name.rsplit_once('-').is_some_and(|(family, _)| family == name))
    };
    let seeded: Vec<_> =
        problem.stress_schedule.iter().filter(|family| is_chosen(&family.name)).collect();
    let constant = engine.map(&seeded, |worker, family| {
        let Some(program) = family.program() else { return Ok(None) };
        let mut seen = HashSet::new();
        for number in 0..DRAWS {
            let reseeded =
                Pipeline { seed: pipeline.seed.wrapping_add(number as u64), ..*pipeline };
            seen.insert(reseeded.first_input(worker, family)?.sha256()?);
            if seen.len() > 1 {
                return Ok(None);
            }
        }
        let generator = Tool::new(problem, program).describe(&[]);
        Ok(Some(format!(
            "{generator} prints the same input for {DRAWS} seeds in {}; seed it from its argument",
            family.name
        )))
    })?;

    let mut warnings: Vec<_> = constant.into_iter().flatten().collect();
    let answers: HashSet<_> = hashes.iter().map(|(_, answer)| answer).collect();
    if answers.len() == 1 && inputs.distinct >= 5 && problem.judges_outputs() {
        warnings
            .push("every case has the same answer, so a solution need not read the input".into());
    }
    warnings.extend(inputs.warning(problem));
    // A scored package repeats its cases in every group that they fit.
    let is_listed =
        !(problem.scoring.is_some() && problem.is_package || problem.submissions.are_vetted);
    let notes = inputs
        .twins
        .iter()
        .filter(|_| is_listed)
        .map(|names| format!("duplicates: {names}"))
        .collect();
    let claim = format!("{}, {} distinct", count(cases.len(), "case"), inputs.distinct);
    Ok(Finding { notes, ..Finding::warning(claim, warnings) })
}
