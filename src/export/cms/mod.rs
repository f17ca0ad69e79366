//! A task for CMS, in the layout that its loader calls italy_yaml.

mod checker;

use anyhow::{Error, Result};
use itertools::Itertools;
use serde_json::json;

use super::contents::{Contents, Materials, number};
use super::graders;
use crate::error::usage;
use crate::judge::{Member, Scoreboard};
use crate::problem::{Aggregate, CreditRule};
use crate::text::units::MIB;

/// Points, and the positions of the cases whose least score they are multiplied by.
type Subtask = (f64, Vec<usize>);

fn refusal(what: &str) -> Error {
    usage!("a task for CMS cannot hold {what}")
}

pub fn add_task(contents: &mut Contents, materials: &Materials) -> Result<()> {
    let Materials { problem, cases, short_name, .. } = *materials;
    let scoring = problem.scoring.as_ref();
    let refused = [
        (problem.passes > 1, "several passes"),
        (
            problem.grader.interactor().is_some(),
            "an interactor, which would have to be rewritten as a manager",
        ),
        (!problem.library.graders.is_empty(), "this package's grader"),
        (problem.grader.checkers().len() > 1, "several checkers"),
        (
            cases.iter().any(|case| case.rules.grader.is_some()),
            "cases that are compared in ways of their own",
        ),
        (scoring.is_some_and(|one| one.is_minimised), "a score that is better when lower"),
        (
            matches!(problem.credit_rule(), CreditRule::Points | CreditRule::Required),
            "a checker that gives points, and not a share of them",
        ),
    ];
    if let Some((_, what)) = refused.iter().find(|(applies, _)| *applies) {
        return Err(refusal(what));
    }
    let samples = (0..cases.len()).filter(|&at| problem.is_sample(&cases[at].name)).collect_vec();
    let mut subtasks = match materials.board {
        Some(board) => flatten(materials, board, board.members.len() - 1)?,
        None => vec![(100.0, (0..cases.len()).collect())],
    };
    // Contestants see the samples' results first.
    if !samples.is_empty() && !subtasks.iter().any(|(_, members)| *members == samples) {
        subtasks.insert(0, (0.0, samples));
    }
    for (at, case) in cases.iter().enumerate() {
        contents.add(format!("input/input{at}.txt"), case.input_data());
        contents.add(format!("output/output{at}.txt"), case.answer_data());
    }
    contents.case_count = cases.len();
    // A pattern of the cases' codenames lets subtasks share them.
    let parameter = |(points, members): &Subtask| {
        json!([
            number(*points),
            format!("^({})$", members.iter().map(|at| format!("{at:03}")).join("|"))
        ])
    };
    let named = &problem.named_files;
    let settings = json!({
        "name": short_name,
        "title": problem.name,
        "primary_language": "en",
        "time_limit": number(problem.limits.time.as_secs_f64()),
        "memory_limit": problem.limits.memory.div_ceil(MIB),
        "infile": named.input.as_deref().unwrap_or_default(),
        "outfile": named.output.as_deref().unwrap_or_default(),
        "n_input": cases.len(),
        "public_testcases": "all",
        "token_mode": "disabled",
        "score_mode": "max_subtask",
        "score_precision": 2,
        "score_type": "GroupMin",
        "score_type_parameters": subtasks.iter().map(parameter).collect_vec(),
    });
    contents.add_yaml("task.yaml", [settings]);
    checker::add(contents, materials)?;
    if let Some(source) = materials.reference()?.filter(|source| source.files.len() == 1) {
        contents.add_text(format!("sol/solution.{}", source.extension()), source.text().as_bytes());
    }
    match materials.pdf() {
        Some(pdf) => drop(contents.add("statement/statement.pdf", pdf)),
        None => contents.notes.push("there is no statement; put a statement.pdf in the problem's folder, or import with --no-statement".into()),
    }
    Ok(())
}

/// The subtasks of CMS's `GroupMin` that add up to the subtask at `index`.
fn flatten(materials: &Materials, board: &Scoreboard, index: usize) -> Result<Vec<Subtask>> {
    let (subtask, members) = (&board.scoring.subtasks[index], &board.members[index]);
    let odd = || refusal(&format!("the way that `{}` is scored", subtask.name));
    let (mut cases, mut inner) = (Vec::new(), Vec::new());
    for member in subtask.counted(members) {
        match *member {
            Member::Case(at, worth) => cases.push((worth.ok_or_else(odd)?, vec![at])),
            Member::Subtask(other) => inner.extend(flatten(materials, board, other)?),
            Member::Absent => materials.check_whole()?,
        }
    }
    let is_partial = graders::takes_partial_credit(materials.problem);
    let mut all = match subtask.aggregate {
        _ if subtask.consolation != 0.0 => return Err(odd()),
        Aggregate::Sum if !subtask.stops || members.len() == 1 => [inner, cases].concat(),
        Aggregate::AllOrNothing if is_partial && board.maxima()[index] != Some(0.0) => {
            return Err(refusal("an all-or-nothing group beside one that takes partial scores"));
        }
        Aggregate::AllOrNothing | Aggregate::Min
            if inner.is_empty() && cases.iter().map(|case| case.0).all_equal() =>
        {
            vec![(
                board.maxima()[index].ok_or_else(odd)?,
                cases.into_iter().flat_map(|case| case.1).collect(),
            )]
        }
        _ => return Err(odd()),
    };
    // CMS has no dependencies, so a subtask takes in the cases of those that it requires.
    for &required in &subtask.requires {
        if is_partial {
            return Err(refusal("a group that requires another, where there are partial scores"));
        }
        let more =
            flatten(materials, board, required)?.into_iter().flat_map(|one| one.1).collect_vec();
        all.iter_mut().for_each(|(_, own)| {
            *own = own.iter().chain(&more).copied().sorted().dedup().collect()
        });
    }
    Ok(all)
}
