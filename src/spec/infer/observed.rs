//! A spec of what some cases hold, for a person to go on from.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Slack, Writer, layout};
use crate::format::InputFormat;
use crate::spec::SpecFormat;
use crate::spec::model::{ROOT, VarId};

/// A layout is sought in the smallest cases, and held against the rest.
const SEARCHED: (usize, usize) = (12, 200_000);
/// With fewer rows than this in all the cases, a fact may hold by chance.
const LEAST_ROWS: usize = 12;

/// `None` if no layout fits all the inputs.
pub fn observed(inputs: &[Vec<u8>]) -> Option<String> {
    let tidy = |input: &Vec<u8>| {
        input
            .trim_ascii_end()
            .split(|&byte| byte == b'\n')
            .flat_map(|line| [line.trim_ascii(), b"\n"])
            .collect_vec()
            .concat()
    };
    let inputs = inputs.iter().map(tidy).sorted_by_key(Vec::len).collect_vec();
    let lines = inputs.iter().map(|input| layout::lines(input)).collect_vec();
    let small = inputs.partition_point(|input| input.len() <= SEARCHED.1).max(1);
    let searched = inputs[..small]
        .iter()
        .rev()
        .step_by(small.div_ceil(SEARCHED.0))
        .map(|input| layout::lines(input))
        .collect_vec();
    let mut layouts = layout::layouts(&searched);
    // The last is any lines at all.
    layouts.pop();
    let fits = |text: &str| {
        SpecFormat::try_parse(text)
            .ok()
            .filter(|spec| inputs.iter().all(|input| spec.validate(&mut &input[..]).is_ok()))
    };
    let (plain, spec) =
        layouts.iter().cartesian_product([true, false]).find_map(|(layout, has_pointers)| {
            let text = Writer::new(layout, &lines)?
                .spec(layout, Slack { floor: i128::MAX, factor: 0, has_pointers });
            fits(&text).map(|spec| (text, spec))
        })?;
    let mut text = plain.clone();
    let drafts = inputs.iter().filter_map(|input| spec.open(&input[..]).ok());
    let rows = drafts.fold(vec![0; spec.spec.vars.len()], |rows, draft| {
        rows.iter().enumerate().map(|(var, rows)| rows + draft.values(var).len()).collect()
    });
    for choices in guesses(&spec, &rows) {
        text.extend(
            choices
                .into_iter()
                .map(|fact| format!("\n{fact}"))
                .find(|fact| fits(&format!("{plain}{fact}")).is_some()),
        );
    }
    let count = crate::text::words::count(inputs.len(), "case");
    Some(format!(
        "# Observed in {count}. The true bounds may be wider, and a fact may hold by chance.\n{}\n",
        renamed(&spec, &text)
    ))
}

/// Facts that may hold. Of each list, the first that does says the most.
fn guesses(format: &SpecFormat, rows: &[usize]) -> Vec<Vec<String>> {
    let (spec, analysis) = (&format.spec, &format.analysis);
    let is_column = |&var: &VarId| spec.vars[var].axis != ROOT && rows[var] >= LEAST_ROWS;
    let (columns, name) =
        (analysis.numbers(spec).filter(is_column).collect_vec(), |var: VarId| &spec.vars[var].name);
    let mut all = Vec::new();
    for (&one, &other) in columns
        .iter()
        .tuple_windows()
        .filter(|(one, other)| spec.vars[**one].axis == spec.vars[**other].axis)
    {
        let (u, v) = (name(one), name(other));
        let is_edge = analysis.edge_pair(spec, spec.vars[one].axis) == Some((one, other));
        let graphs = [
            format!("tree({u}, {v})"),
            format!("simple({u}, {v}); connected({u}, {v})"),
            format!("simple({u}, {v})"),
            format!("connected({u}, {v})"),
        ];
        all.extend(is_edge.then(|| graphs.into()));
        all.push(["<", "<=", "!="].map(|relation| format!("{u} {relation} {v}")).into());
    }
    for &var in columns.iter().filter(|&&var| {
        analysis.bounds[var].size() > 1 && Some(spec.vars[var].axis) != analysis.tests_axis(spec)
    }) {
        let facts = ["increasing", "decreasing", "permutation", "sorted", "distinct"]
            .map(|fact| format!("{fact}({})", name(var)));
        all.push(facts.into_iter().chain([format!("{0} <= index({0})", name(var))]).collect());
    }
    all
}

/// With the names that statements use, by what each value looks like.
fn renamed(format: &SpecFormat, text: &str) -> String {
    let (spec, analysis) = (&format.spec, &format.analysis);
    let mut names: BTreeMap<&str, String> = BTreeMap::new();
    for var in spec.var_ids().filter(|&var| spec.is_value(var)) {
        let axis = spec.vars[var].axis;
        let is_end = analysis
            .edge_pair(spec, spec.rows_of(axis))
            .is_some_and(|ends| [ends.0, ends.1].contains(&var));
        let usual = match var {
            0 if analysis.tests_axis(spec).is_some() => "t",
            _ if analysis.is_size[var] => "nmqk",
            _ if !spec.is_number(var) => "swg",
            _ if is_end => "uv",
            _ if axis == ROOT || Some(axis) == analysis.tests_axis(spec) => "kxyz",
            _ => "abcdef",
        };
        let free = usual
            .chars()
            .map(String::from)
            .chain((2..).map(|number| format!("{}{number}", &usual[..1])));
        let name = free.into_iter().find(|name| !names.values().contains(name));
        names.extend(name.map(|name| (&*spec.vars[var].name, name)));
    }
    let words = regex_lite::Regex::new(r#""(\\.|[^"])*"|/\[(\\.|[^/])*/|\bx\d+\b"#)
        .expect("the pattern is valid");
    words
        .replace_all(text, |word: &regex_lite::Captures| {
            names.get(&word[0]).map_or(&word[0], String::as_str).to_owned()
        })
        .into_owned()
}
