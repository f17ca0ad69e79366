//! The tests that the CPH editor extension saves, in one file for each source.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::loaded::Loaded;
use super::package::{mebibytes, seconds, unsupported};
use crate::compare::{Comparison, Spacing};
use crate::error::usage;
use crate::problem::{CasePlan, CaseSource, Grader, Problem};
use crate::store::files;
use crate::text::escape;

const FOLDER: &str = ".cph";

pub fn is_saved_file(path: &Path) -> bool {
    files::extension(path) == "prob" && path.is_file()
}

/// The name of the source that a saved file is for. Its hash is ignored, since that goes stale when a folder moves.
fn source_name(file: &Path) -> Option<String> {
    Some(files::stem(file).strip_prefix('.')?.rsplit_once('_')?.0.to_owned())
}

/// The newest saved file for each source in `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten();
    let mut saved =
        Vec::from_iter(entries.map(|entry| entry.path()).filter(|path| is_saved_file(path)));
    saved.sort_by_cached_key(|path| {
        (
            source_name(path),
            std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()),
        )
    });
    saved.dedup_by_key(|path| source_name(path));
    saved
}

/// Where the source of a saved file would be.
pub fn source_of(file: &Path) -> Option<PathBuf> {
    Some(file.parent()?.with_file_name(source_name(file)?))
}

pub fn load(file: &Path) -> Result<Loaded> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Saved {
        name: String,
        url: Option<String>,
        #[serde(default)]
        interactive: bool,
        time_limit: Option<f64>,
        memory_limit: Option<f64>,
        custom_checker_path: Option<String>,
        tests: Vec<Test>,
    }
    #[derive(Deserialize)]
    struct Test {
        input: String,
        output: String,
    }
    let mistake = |why: &dyn std::fmt::Display| usage!("{}: {why}", escape::path(file));
    let saved: Saved =
        serde_json::from_str(&files::read_text(file)?).map_err(|why| mistake(&why))?;

    let name = Some(saved.name)
        .filter(|name| !name.trim().is_empty())
        .unwrap_or_else(|| files::name(file));
    let mut problem = Problem { folder: Some(files::parent(file).into()), ..Problem::named(name) };
    problem.grader = Grader::Compare(Comparison::spaced(Spacing::TrimmedLines));
    let time =
        saved.time_limit.filter(|&millis| millis > 0.0).map(|millis| seconds(millis / 1000.0));
    let memory = saved.memory_limit.filter(|&size| size > 0.0).map(mebibytes);
    problem.state_limits(
        time.transpose().map_err(|why| mistake(&why))?,
        memory.transpose().map_err(|why| mistake(&why))?,
    );
    problem.gives_allowances |= saved.url.is_some_and(|url| url.contains("acmicpc.net"));
    problem.picked_up.push(file.to_owned());
    for (number, Test { input, output }) in (1..).zip(saved.tests) {
        let answer = Some(output).filter(|text| !text.trim().is_empty());
        problem.add_case(CasePlan::new(
            format!("sample/{number}"),
            "",
            CaseSource::Text { input, answer },
        ));
    }
    let checker = saved.custom_checker_path.filter(|path| !path.trim().is_empty());
    let lacks_grader = checker.map(|_| unsupported(file, "`customCheckerPath`").to_string());
    let lacks_interactor = saved
        .interactive
        .then(|| unsupported(file, "an interactive problem without its interactor").to_string());
    Ok(Loaded { lacks_grader, lacks_interactor, may_lack_answers: true, ..problem.into() })
}
