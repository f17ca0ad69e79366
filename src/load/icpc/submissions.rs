//! The submissions of an ICPC package, and what its folders and submissions.yaml expect of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::{Package, language_id, members};
use crate::build::{Dialect, entry};
use crate::error::usage;
use crate::load::package;
use crate::load::yaml::Yaml;
use crate::problem::Verdict::*;
use crate::problem::{
    Clause, Expectation, ExpectedScore, Known, Problem, SECRET_GROUP, Submission, Verdicts,
    glob_covers,
};
use crate::remarks::{self, PassedOver};
use crate::store::files;
use crate::text::{escape, words};

const TAG: &str = "@EXPECTED_RESULTS@";
const RULE_KEYS: [&str; 4] = ["permitted", "required", "message", "score"];
const OTHER_KEYS: [&str; 5] =
    ["language", "entrypoint", "authors", "model_solution", "use_for_time_limit"];
/// A reference is taken from the fastest language that there is one in.
const BY_SPEED: [&str; 10] = ["cpp", "cc", "cxx", "c", "rs", "go", "java", "kt", "py", ""];

impl Package<'_> {
    pub(super) fn add_submissions(&self, problem: &mut Problem) -> Result<()> {
        let top = self.folder.join("submissions");
        let rules = Yaml::read(&top.join("submissions.yaml"))?;
        let (mut all, mut models, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let (kinds, loose): (Vec<_>, Vec<_>) =
            members(&top).into_iter().partition(|path| path.is_dir());
        let loose = loose.into_iter().filter(|path| entry::is_source(path));
        remarks::pass_over(
            loose.map(|path| {
                PassedOver::new(path, "a submission lies in a folder such as accepted/")
            }),
        );
        for kind in kinds.iter().map(|path| files::name(path)) {
            for path in self.programs(&[&format!("submissions/{kind}")])? {
                let name = format!("{kind}/{}", files::name(&path));
                let matching = rules.keys().filter(|glob| glob_covers(glob, &name));
                let matching: Vec<_> =
                    matching.map(|glob| Ok((glob, rules.section(glob)?))).collect::<Result<_>>()?;
                let tagged = tagged(&path)?;
                if matching.is_empty() && tagged.is_none() {
                    check_folder(&top.join(&kind));
                }
                let mut dialect = Dialect::default();
                for (_, rule) in &matching {
                    dialect.variant = rule.text("language")?.or(dialect.variant);
                    dialect.entry = rule.text("entrypoint")?.or(dialect.entry);
                    models.extend(rule.is_set("model_solution")?.then(|| path.clone()));
                }
                // For plain Python its extension says as much, and leaves the choice of PyPy open.
                let is_plain = |code: &&str| {
                    ["python3", "python"].contains(code)
                        && (path.is_dir() || files::extension(&path) == "py")
                };
                dialect.language =
                    dialect.variant.as_deref().filter(|code| !is_plain(code)).map(language_id);
                problem.library.set_dialect(&path, dialect);
                for (_, rule) in &matching {
                    problem.submissions.scores.extend(expected_scores(&path, rule)?);
                }
                all.push(self.submission(path, &kind, tagged, &matching)?);
                names.push(name);
            }
        }
        check_globs(&rules, &names, problem)?;
        let speed = |one: &&Submission| {
            BY_SPEED.iter().position(|known| *known == files::extension(&one.path))
        };
        let accepted =
            all.iter().filter(|one| one.expectation.is_accepted() && speed(one).is_some());
        let best = accepted.min_by_key(|one| (!models.contains(&one.path), speed(one)));
        problem.reference = best.map(|one| package::reference(&one.path));
        problem.submissions.known = Known::Listed(all);
        problem.submissions.first_failure_suffices = self.is_legacy;
        Ok(())
    }

    fn submission(
        &self,
        path: PathBuf,
        kind: &str,
        tagged: Option<Verdicts>,
        rules: &[(&str, Yaml)],
    ) -> Result<Submission> {
        let usual = Expectation::named(kind).unwrap_or(Expectation::ANYTHING);
        let usual = match usual.folder {
            "time_limit_exceeded" | "run_time_error" if !self.is_legacy => {
                Expectation::new(usual.folder, usual.required, Verdicts::NONE)
            }
            _ => usual,
        };
        let is_binding = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"]
            .contains(&usual.folder);
        if is_binding && tagged.is_some_and(|tagged| !usual.is_met_by(tagged.to_vec().into_iter()))
        {
            log::warn!("{}: its folder decides, not its {TAG}", escape::path(&path));
        }
        let usual = tagged
            .filter(|_| !is_binding)
            .map_or(usual, |tagged| Expectation::new("", tagged, Verdicts::NONE));
        let mut submission = Submission::new(path, usual);
        let (mut timing, mut timed_parts) = (None, Vec::new());
        // A key that is just the folder's name replaces that folder's default. The others add to it.
        for (glob, rule) in rules
            .iter()
            .filter(|(glob, _)| *glob == kind)
            .chain(rules.iter().filter(|(glob, _)| *glob != kind))
        {
            let own = &mut submission.expectation;
            let (permitted, required) = (verdicts(rule, "permitted")?, verdicts(rule, "required")?);
            if *glob == kind {
                own.required =
                    required.unwrap_or(if own.is_wrong() { own.required } else { Verdicts::ANY });
                own.permitted = permitted.unwrap_or(own.permitted);
            } else {
                own.permitted = own.permitted.and(permitted.unwrap_or(Verdicts::ANY));
                own.required = required.filter(|_| !own.is_wrong()).unwrap_or(own.required);
            }
            if required.is_some_and(|required| required != own.required)
                || rule.get("message").is_some()
            {
                submission.clauses.push(clause("*", rule)?);
            }
            for cases in rule.keys().filter(|key| is_glob_of_cases(key)) {
                if !rule.is_section(cases) {
                    let nearest = words::suggestion(cases, RULE_KEYS.into_iter().chain(OTHER_KEYS));
                    return Err(rule.mistake(cases, format!("there is no such key{nearest}")));
                }
                let (part, clause) = (rule.section(cases)?, clause(cases, &rule.section(cases)?)?);
                if is_timed(
                    part.text("use_for_time_limit")?,
                    !clause.expectation.permitted.contains(TimeLimit),
                ) {
                    timed_parts.push(cases.to_owned());
                }
                submission.clauses.push(clause);
            }
            timing = rule.text("use_for_time_limit")?.or(timing);
        }
        let expected = submission.expectation;
        let must_be_fast = if self.is_legacy {
            expected.is_accepted()
        } else {
            !expected.permitted.contains(TimeLimit)
        };
        if timing.as_deref() != Some("false") {
            submission.timed_on =
                if is_timed(timing, must_be_fast) { vec!["*".into()] } else { timed_parts };
        }
        Ok(submission)
    }
}

fn is_timed(setting: Option<String>, must_be_fast: bool) -> bool {
    setting
        .as_deref()
        .map_or(must_be_fast, |setting| setting == "lower" || setting == "true" && must_be_fast)
}

/// The verdicts that a comment in the source permits, as DOMjudge and BAPCtools read it.
fn tagged(path: &Path) -> Result<Option<Verdicts>> {
    let sources = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    let mut texts = sources.filter_map(|entry| files::read_text(entry.path()).ok());
    let listed = texts
        .find_map(|text| Some(text.to_uppercase().split_once(TAG)?.1.lines().next()?.to_owned()));
    let add = |all: Verdicts, word: &str| {
        Ok(all.or(match &*word.replace('-', "_") {
            "CORRECT" | "ACCEPTED" => Verdicts::of(&[Accepted]),
            "WRONG_ANSWER" | "NO_OUTPUT" => Verdicts::of(&[WrongAnswer]),
            "OUTPUT_LIMIT" => Verdicts::of(&[OutputLimit]),
            "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => Verdicts::of(&[TimeLimit]),
            "RUN_ERROR" | "RUN_TIME_ERROR" | "MEMORY_LIMIT" => Verdicts::CRASHES,
            "COMPILER_ERROR" => Verdicts::of(&[CompileError]),
            _ => {
                return Err(usage!(
                    "{}: `{word}` in its {TAG} is no verdict, such as CORRECT or TIMELIMIT",
                    escape::path(path)
                ));
            }
        }))
    };
    let words = |line: &String| {
        line.split(',')
            .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()))
            .try_fold(Verdicts::NONE, add)
    };
    listed.as_ref().map(words).transpose()
}

/// Warns of a folder that declares nothing of its submissions.
fn check_folder(folder: &Path) {
    let name = files::name(folder);
    if Expectation::named(&name).is_none() {
        let nearest = words::suggestion(&name, Expectation::ALL.map(|one| one.folder));
        log::warn!(
            "{} names no verdict, so what lies in it may get any{nearest}",
            escape::path(folder)
        );
    }
}

/// Warns of each rule that applies to no submission or no case, and so could never be broken.
fn check_globs(rules: &Yaml, submissions: &[String], problem: &Problem) -> Result<()> {
    for glob in rules.keys() {
        if Expectation::named(glob).is_none()
            && !submissions.iter().any(|name| glob_covers(glob, name))
        {
            log::warn!("{}", rules.mistake(glob, "no submission has such a name"));
        }
        let rule = rules.section(glob)?;
        for cases in rule.keys().filter(|key| is_glob_of_cases(key) && rule.is_section(key)) {
            rule.section(cases)?.check_keys(&RULE_KEYS, &OTHER_KEYS)?;
            if !problem.cases.iter().any(|case| glob_covers(cases, &case.name)) {
                log::warn!("{}", rule.mistake(cases, "no group or case has such a name"));
            }
        }
    }
    Ok(())
}

fn is_glob_of_cases(key: &str) -> bool {
    !RULE_KEYS.contains(&key) && !OTHER_KEYS.contains(&key)
}

fn expected_scores(path: &Path, rule: &Yaml) -> Result<Vec<ExpectedScore>> {
    let mut found = Vec::new();
    for key in [None].into_iter().chain(rule.keys().filter(|key| rule.is_section(key)).map(Some)) {
        let rule = key.map_or_else(|| Ok(rule.clone()), |key| rule.section(key))?;
        let Some(words) = rule.words("score")? else { continue };
        let range = match Vec::from_iter(words.iter().map(|word| word.parse().ok()))[..] {
            [Some(only)] => only..=only,
            [Some(low), Some(high)] => low..=high,
            _ => return Err(rule.mistake("score", "expected a number, or a list of two")),
        };
        let group = key.filter(|key| *key != SECRET_GROUP).map(String::from);
        found.push(ExpectedScore { path: path.to_owned(), group, range });
    }
    Ok(found)
}

fn clause(cases: &str, rule: &Yaml) -> Result<Clause> {
    let [permitted, required] = ["permitted", "required"]
        .map(|key| anyhow::Ok(verdicts(rule, key)?.unwrap_or(Verdicts::ANY)));
    let expectation = Expectation { folder: "", required: required?, permitted: permitted? };
    Ok(Clause { cases: cases.to_owned(), expectation, message: rule.text("message")? })
}

fn verdicts(rule: &Yaml, key: &str) -> Result<Option<Verdicts>> {
    let add = |all: Verdicts, word: &String| {
        Ok(all.or(match word.as_str() {
            "AC" => Verdicts::of(&[Accepted]),
            "WA" => Verdicts::of(&[WrongAnswer, OutputLimit]),
            "TLE" => Verdicts::of(&[TimeLimit]),
            "RTE" => Verdicts::CRASHES,
            _ => return Err(rule.mistake(key, format!("`{word}` is none of AC, WA, TLE and RTE"))),
        }))
    };
    rule.words(key)?.map(|words| words.iter().try_fold(Verdicts::NONE, add)).transpose()
}
