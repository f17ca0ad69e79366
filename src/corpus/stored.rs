//! Cases in a folder of the user's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case::{Case, Corpus};
use super::manifest::Manifest;
use super::pairs;
use super::pipeline::{Caching, Pipeline};
use super::write::is_half_written;
use crate::engine::Worker;
use crate::error::usage;
use crate::problem::{CaseSource, Problem};
use crate::store::{Data, files};
use crate::text::{decode, escape, words};
use crate::{remarks, tools};

impl Corpus {
    /// The cases of several folders. A folder whose names clash with an earlier one's gets its own
    /// name in front of them; the others keep theirs, and so still match a baseline.
    pub fn open_all(folders: &[PathBuf], needs_answers: bool) -> Result<Self> {
        let mut all = Self::default();
        let (mut seen, mut names) = (HashSet::new(), HashSet::new());
        for folder in folders {
            let Self { mut cases, seed, made_for, shortfall, unanswered, left_out, .. } =
                Self::read(folder, needs_answers)?;
            let real = folder.canonicalize()?;
            let label = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if !seen.insert(real) {
                continue;
            }
            while cases.iter().any(|case| names.contains(&case.name)) {
                cases.iter_mut().for_each(|case| case.name = format!("{label}/{}", case.name));
            }
            names.extend(cases.iter().map(|case| case.name.clone()));
            all.cases.extend(cases);
            all.seed = all.seed.or(seed);
            all.made_for.extend(made_for);
            all.left_out += left_out;
            all.unanswered.extend(unanswered);
            all.shortfall = all.shortfall.take().or(shortfall);
        }
        Ok(all)
    }

    /// The manifest's cases in its order, then any others.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read(folder, true)
    }

    fn read(folder: &Path, needs_answers: bool) -> Result<Self> {
        let name = escape::path(folder);
        if is_half_written(folder) {
            return Err(usage!("{name} was left half written; run `generate` on it again"));
        }
        let pairs::Found { pairs, passed_over } = pairs::find(folder)?;
        remarks::pass_over(passed_over);
        let (mut corpus, mut cases) = (Self::default(), Vec::new());
        if let Some(manifest) = Manifest::read_if_ours(folder)? {
            (corpus.seed, corpus.made_for) = (Some(manifest.seed), vec![manifest.problem]);
            (corpus.left_out, corpus.shortfall) = (manifest.cases_left_out, manifest.shortfall);
            corpus.unanswered = manifest.unanswered;
            for listed in manifest.cases {
                let [(input, _), (answer, _)] = listed.files(folder);
                cases.push(Case::from_manifest(listed, input, answer));
            }
        }

        let known: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
        let mut unanswered = Vec::new();
        for pair in pairs.into_iter().filter(|pair| !known.contains(&pair.name)) {
            let pairs::Pair { name, input, answer } = pair;
            match answer {
                Some(answer) => cases.push(Case::new(name, input, answer)),
                None if !needs_answers => cases.push(Case {
                    lacks_answer: true,
                    ..Case::new(name, input, "/dev/null".into())
                }),
                None => unanswered.push(escape::path(&input)),
            }
        }
        if let Some(names) = remarks::list_any(unanswered, 3) {
            return Err(usage!(
                "no .out or .ans file holds the answer to {names}; name a right solution with --reference"
            ));
        }
        if cases.is_empty() {
            return Err(usage!("{name} holds no cases; they are .in files with .out or .ans"));
        }
        Ok(Self { cases, ..corpus })
    }
}

/// Normalises and validates a stored case, once, since a flaw in it would be blamed on solutions.
/// It may fail with [`Invalid`](crate::format::Invalid).
pub fn prepare(worker: &mut Worker, problem: &Problem, case: &Case) -> Result<Case> {
    let saved = Data::bounded_file(&case.input)?;
    let mut case = case.clone();
    let keep = |worker: &Worker, data: Data| {
        let copy = worker.engine.temporary_path()?;
        data.write_to(&copy).map(|()| copy)
    };
    let keep_clean = |worker: &mut Worker, data: &Data| {
        tools::clean_copy(worker, "normalised", data).and_then(|clean| keep(worker, clean))
    };
    match &case.listed {
        Some(listed) if listed.input_bytes == saved.size()? => {}
        // A checkout has changed only its line ends.
        Some(_) => {
            case.normalised_input = Some(keep_clean(worker, &saved)?);
            case.answer = keep_clean(worker, &case.answer_data())?;
        }
        None if case.is_official => {
            if decode::is_from_windows(saved.open()?)? {
                case.normalised_input = Some(keep_clean(worker, &saved)?);
            }
        }
        None => {
            tools::refuse_zero_bytes(&Data::file(&case.answer))?;
            let input = tools::normalise(worker, problem, &saved)?;
            tools::validate_under(worker, problem, &case.rules, &input)?;
            if input.path() != saved.path() {
                case.normalised_input = Some(keep(worker, input)?);
            }
            if case.lacks_answer {
                let answer = tools::solve(worker, problem, &case.input_data())?;
                case.answer = keep(worker, answer)?;
            }
        }
    }
    // The rules may have changed since it was generated.
    let has_rules = problem.format.is_some() || !problem.validators_for(&case.rules).is_empty();
    if case.listed.is_some() && !case.is_official && has_rules {
        Pipeline::new(problem, 0, Caching::Everything).validated(
            worker,
            &case.rules,
            case.input_data(),
        )?;
    }
    Ok(case)
}

/// Gives the stored cases that are a package's own, or copies of those, the rules that they have there.
pub fn recognise(problem: &Problem, cases: &mut [Case]) {
    let (mut by_file, mut by_name) = (HashMap::new(), HashMap::new());
    for plan in problem.cases.iter().filter(|_| problem.is_package || problem.scoring.is_some()) {
        by_name.extend(plan.names().map(|name| (words::unpadded(&name), plan)));
        if let CaseSource::Official { input, .. } = &plan.source {
            by_file.insert(files::normalised(input), plan);
        }
    }
    for case in cases {
        let copied = || by_name.get(&words::unpadded(&case.listed.as_ref()?.name));
        if let Some(plan) = by_file.get(&files::normalised(&case.input)).or_else(copied) {
            case.adopt(plan);
        }
    }
}
