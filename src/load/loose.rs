//! Makes a problem of the files beside a solution, or adds them to the problem of that folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::beside::{Beside, COUNTEREXAMPLES};
use super::choose::{Job, Request};
use super::loaded::Loaded;
use super::parts::add_generator;
use super::spec::SpecText;
use super::statement::StatementFile;
use super::{claim, saved, settings};
use crate::corpus::{Manifest, pairs};
use crate::problem::{CasePlan, CaseSource, Grader, Problem, Program, Reference, Role};
use crate::remarks::{self, PassedOver};
use crate::store::files;

pub const GIVEN_BY_FLAGS: &str = "the problem given by flags";

/// The problem of a folder that has no hardcase.toml and is no package. If the user named it, its
/// cases may lie at any depth.
pub fn load(folder: &Path, request: Request) -> Result<Loaded> {
    let (mut beside, owner) = read(folder, request)?;
    if request.path.is_some()
        && (beside.places.iter().any(|(place, _)| place == folder) || !beside.has_cases())
    {
        beside.places = vec![(folder.to_owned(), pairs::find(folder)?)];
    }
    let saved = beside.saved_for(owner.as_deref()).cloned();
    let mut loaded = saved.as_deref().map_or_else(|| Ok(Problem::named("").into()), saved::load)?;
    let mut homes = vec![folder.to_owned(), folder.join("testdata")];
    homes.extend(beside.places.iter().map(|(place, _)| place.clone()));
    if request.path.is_none() && !request.is_as_is {
        homes.extend(request.tests.iter().flat_map(|tests| [tests.clone(), tests.join("..")]));
    }
    settings::apply(&homes, &mut loaded)?;
    add_programs(&beside, owner.as_deref(), &mut loaded, request)?;
    let statement = statement_for(&beside, owner.as_deref(), &loaded, request)?;
    let first = add_cases(beside, owner.as_deref(), &mut loaded, request);
    add_statement(statement, &mut loaded)?;
    let (name, problem) = (files::name(&folder.join(".")), &mut loaded.problem);
    problem.name = match first {
        _ if saved.is_some() => problem.name.clone(),
        _ if request.path.is_none() && request.parts.make_a_problem() => GIVEN_BY_FLAGS.into(),
        _ if request.path.is_none() && !request.tests.is_empty() => "Stored cases".into(),
        Some(place) if place != folder && request.job == Job::Judging => {
            format!("the cases in {name}/{}", files::name(&place))
        }
        _ if request.path.is_some() => name,
        _ => format!("the problem in {name}"),
    };
    problem.folder = (!problem.picked_up.is_empty()).then(|| folder.join("."));
    Ok(Loaded { owner, ..loaded })
}

/// Adds what lies in the folder of a hardcase.toml, as far as its keys leave that open.
pub fn complete(folder: &Path, loaded: &mut Loaded, request: Request) -> Result<()> {
    let (mut beside, owner) = read(folder, request)?;
    add_programs(&beside, owner.as_deref(), loaded, request)?;
    let own = Vec::from_iter(
        loaded.problem.cases.iter().filter_map(CasePlan::saved_input).map(files::normalised),
    );
    for (place, found) in &mut beside.places {
        let is_open = !loaded.names_cases && !matches!(Manifest::read_if_ours(place), Ok(Some(_)));
        found.pairs.retain(|pair| {
            (is_open || place.ends_with(COUNTEREXAMPLES))
                && !own.contains(&files::normalised(&pair.input))
        });
    }
    if let Some(file) =
        beside.saved_for(owner.as_deref()).filter(|_| request.takes_cases() && !loaded.names_cases)
    {
        for case in saved::load(file)?.problem.cases {
            loaded
                .problem
                .add_case(CasePlan { name: case.name.replacen("sample", "cph", 1), ..case });
        }
        loaded.problem.picked_up.push(file.clone());
    }
    let statement = statement_for(&beside, owner.as_deref(), loaded, request)?;
    add_cases(beside, owner.as_deref(), loaded, request);
    loaded.owner = owner;
    add_statement(statement, loaded)
}

/// The statement beside the solution, if nothing else says what the inputs are.
fn statement_for(
    beside: &Beside,
    owner: Option<&str>,
    loaded: &Loaded,
    request: Request,
) -> Result<Option<PathBuf>> {
    let (problem, flags) = (&loaded.problem, request.parts);
    let has_inputs = flags.gives_spec()
        || flags.generator.is_some()
        || loaded.spec.is_some()
        || !problem.stress_schedule.is_empty();
    let can_validate = flags.validator.is_some() || !problem.validators.is_empty();
    let is_wanted =
        request.is_stress || matches!(request.job, Job::Searching | Job::Reading) && !can_validate;
    if is_wanted && !has_inputs { beside.program("statement", owner) } else { Ok(None) }
}

fn add_statement(path: Option<PathBuf>, loaded: &mut Loaded) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    StatementFile::read(&path)?.apply(loaded)?;
    loaded.problem.picked_up.push(path);
    Ok(())
}

/// Adds the counterexamples that were saved in `folder`, unless they are there already.
pub fn add_counterexamples(folder: &Path, loaded: &mut Loaded, request: Request) -> Result<()> {
    let place = folder.join(COUNTEREXAMPLES);
    if place.is_dir()
        && !loaded.problem.picked_up.iter().any(|taken| files::is_inside(&place, taken))
    {
        let (mut beside, owner) = read(folder, request)?;
        beside.places.retain(|(other, _)| *other == place);
        add_cases(beside, owner.as_deref(), loaded, request);
    }
    Ok(())
}

fn read(folder: &Path, request: Request) -> Result<(Beside, Option<String>)> {
    let beside = Beside::read(folder, request.solutions)?;
    let solutions = Vec::from_iter(request.solutions.iter().flat_map(|one| claim::sources_in(one)));
    let owner = beside.owner_of_all(&solutions);
    // Cases that are asked for by name are for every solution.
    Ok((beside, if request.tests.is_empty() { owner? } else { owner.unwrap_or(None) }))
}

fn add_programs(
    beside: &Beside,
    owner: Option<&str>,
    loaded: &mut Loaded,
    request: Request,
) -> Result<()> {
    let (problem, convention, flags) = (&mut loaded.problem, loaded.convention, request.parts);
    let searches = matches!(request.job, Job::Searching | Job::Reading);
    let is_graded = loaded.names_grader || !problem.grader.programs().is_empty();
    let lacks_inputs = searches
        && !flags.gives_spec()
        && flags.generator.is_none()
        && loaded.spec.is_none()
        && problem.stress_schedule.is_empty();
    let mut judges = Vec::new();
    for (name, role, is_wanted) in [
        (
            "interactor",
            Some(Role::Interactor),
            !is_graded && flags.interactor.is_none() && flags.compare.is_none(),
        ),
        (
            "checker",
            Some(Role::Checker),
            !is_graded && flags.checker.is_none() && flags.compare.is_none(),
        ),
        (
            "validator",
            Some(Role::Validator),
            problem.validators.is_empty() && flags.validator.is_none(),
        ),
        (
            "brute",
            Some(Role::Reference),
            searches && problem.reference.is_none() && flags.reference.is_none(),
        ),
        ("gen", Some(Role::Generator), lacks_inputs),
        (
            "input",
            None,
            lacks_inputs
                || !flags.narrowing.is_empty() && !flags.gives_spec() && loaded.spec.is_none(),
        ),
    ] {
        let Some(path) = (if is_wanted { beside.program(name, owner)? } else { None }) else {
            continue;
        };
        match role.map(|role| (role, Program::new(role, &path, convention))) {
            Some((Role::Validator, program)) => problem.validators.push(program),
            Some((Role::Reference, program)) => {
                problem.reference = Some(Reference::Program(program))
            }
            Some((Role::Generator, program)) => add_generator(problem, program, &[]),
            Some((_, program)) => judges.push(program),
            None => loaded.spec = Some(SpecText::read(&path)?),
        }
        problem.picked_up.push(path);
    }
    if !judges.is_empty() {
        problem.grader = Grader::Programs(judges);
        loaded.lacks_grader = None;
    }
    Ok(())
}

/// Returns the first place that had any.
fn add_cases(
    mut beside: Beside,
    owner: Option<&str>,
    loaded: &mut Loaded,
    request: Request,
) -> Option<PathBuf> {
    if !request.takes_cases() {
        return None;
    }
    beside.places.retain(|(_, found)| !found.pairs.is_empty());
    beside.keep_cases_of(owner);
    let (problem, first) =
        (&mut loaded.problem, beside.places.first().map(|(place, _)| place.clone()));
    for (place, found) in beside.places {
        let is_own = place == beside.folder;
        let has_prefix = !problem.cases.is_empty() || place.ends_with(COUNTEREXAMPLES) && !is_own;
        let prefix = match (has_prefix, is_own) {
            (false, _) => String::new(),
            (true, true) => "beside/".into(),
            (true, false) => files::name(&place) + "/",
        };
        let is_listed = is_own && request.path.is_none();
        problem.picked_up.extend((!is_listed).then_some(place));
        for pairs::Pair { mut name, input, answer } in found.pairs {
            name.insert_str(0, &prefix);
            while has_prefix && problem.cases.iter().any(|case| case.name == name) {
                name.push('_');
            }
            problem.picked_up.extend(is_listed.then(|| input.clone()));
            problem.add_case(CasePlan::new(name, "", CaseSource::Stored { input, answer }));
        }
        loaded.may_lack_answers = true;
    }
    first
}

/// Passes over the saved cases that have no answer.
pub fn drop_unanswered(problem: &mut Problem) {
    let lacks = |case: &mut CasePlan| {
        matches!(
            case.source,
            CaseSource::Stored { answer: None, .. } | CaseSource::Text { answer: None, .. }
        )
    };
    let name = |case: CasePlan| case.saved_input().map_or(case.name.clone().into(), Path::to_owned);
    let dropped = problem.cases.extract_if(.., lacks).map(name);
    remarks::pass_over(
        dropped.map(|path| PassedOver::new(path, "it has no answer; --reference would make one")),
    );
}
