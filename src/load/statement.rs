//! Gives a problem what its statement says: a spec, samples, limits and a way to compare.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::loaded::Loaded;
use super::spec::SpecText;
use crate::compare::{Comparison, Tolerance};
use crate::corpus::pairs;
use crate::error::usage;
use crate::problem::{CasePlan, CaseSource, Grader, Problem, SAMPLE_GROUP};
use crate::statement::{Inferred, Judging, Sample, Statement};
use crate::store::files;
use crate::text::{decode, escape};

pub const EXTENSIONS: [&str; 6] = ["md", "markdown", "html", "htm", "tex", "txt"];
/// A saved page holds scripts and styles too.
const MAX_BYTES: u64 = 4 << 20;
/// A layout is checked with no more saved cases than this, and no larger ones.
const MAX_SAMPLES: (usize, u64) = (20, 1 << 16);

pub struct StatementFile {
    pub name: String,
    pub statement: Statement,
    /// Its own, or else those that lie with it.
    pub samples: Vec<Sample>,
}

impl StatementFile {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) =
            (if path == "-" { "standard input".into() } else { escape::path(path) }, Vec::new());
        if path != "-" {
            bytes = files::read(path, MAX_BYTES)?;
        } else if std::io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(files::too_large(&name, MAX_BYTES));
        }
        if bytes.starts_with(b"%PDF") {
            return Err(usage!(
                "{name} is a PDF, which is not read; copy its text into a file, or give its source"
            ));
        }
        let (text, folder) = (decode::text(&bytes), files::parent(path));
        decode::refuse_zero_bytes(text.as_bytes(), path)?;
        let text = if text.contains("@{keyword.") {
            super::library_checker::filled_statement(&text, folder)?
        } else {
            text
        };
        let statement = Statement::parse(&text).map_err(|why| usage!("{name}: {why}"))?;
        let mut file = Self { samples: statement.samples().into(), name, statement };
        let places = ["../data/sample", "test", "tests", "samples", "sample"]
            .map(|place| folder.join(place));
        if file.samples.is_empty() && path != "-" {
            let found =
                places.iter().find_map(|place| pairs::find(place).ok()).map(|found| found.pairs);
            let examples = files::entries(&folder.join("gen"))
                .into_iter()
                .filter(|path| files::name(path).starts_with("example_"));
            file.add_samples(
                found
                    .into_iter()
                    .flatten()
                    .map(|pair| (pair.input, pair.answer))
                    .chain(examples.map(|path| (path, None))),
            )?;
        }
        Ok(file)
    }

    /// Adds the small ones among these inputs, each with its answer.
    pub fn add_samples(
        &mut self,
        cases: impl Iterator<Item = (PathBuf, Option<PathBuf>)>,
    ) -> Result<()> {
        let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= MAX_SAMPLES.1);
        for (input, answer) in cases.filter(|case| is_small(&case.0)).take(MAX_SAMPLES.0) {
            let answer = answer
                .filter(|path| is_small(path))
                .map(|path| files::read_text(&path))
                .transpose()?;
            self.samples.push(Sample {
                name: escape::path(&files::shortened(&input)),
                input: files::read_text(&input)?,
                answer,
            });
        }
        Ok(())
    }

    pub fn infer(&self) -> Inferred {
        self.statement.infer(&self.samples)
    }

    /// The error for a spec that is unfinished.
    pub fn unfinished(&self, obstacle: &str) -> anyhow::Error {
        usage!("{}: {obstacle}", self.name)
    }

    /// What the problem states itself stays as it is.
    pub fn apply(&self, loaded: &mut Loaded) -> Result<()> {
        let Inferred { text, obstacle, .. } = self.infer();
        if let Some(obstacle) = obstacle {
            let rest = format!(
                "\nthis much was read; finish it, and give it as --spec or save it as input.spec:\n\n{}",
                text.trim_end()
            );
            return Err(self.unfinished(&(obstacle + &rest)));
        }
        let Judging { time, memory, tolerance, ignores_case, many_answers } =
            self.statement.judging();
        let is_open = !loaded.names_grader
            && !loaded.problem.is_package
            && loaded.problem.grader == Grader::default();
        let problem = &mut loaded.problem;
        if problem.gives_allowances && problem.limits == Problem::default().limits {
            problem.state_limits(time, memory);
        }
        if is_open {
            problem.grader = Grader::Compare(Comparison {
                tolerance: tolerance.map(Tolerance::either),
                ignores_case,
                ..Comparison::TOKENS
            });
            let why = |sentence: String| {
                format!(
                    "{} allows more than one answer (\"{}\"), so a right one may differ from the reference's",
                    self.name,
                    escape::clip(&escape::inert(&sentence), 200)
                )
            };
            loaded.lacks_grader = many_answers.map(why);
        }
        if problem.cases.is_empty() {
            for (number, Sample { input, answer, .. }) in (1..).zip(self.samples.iter().cloned()) {
                problem.add_case(CasePlan::new(
                    format!("{SAMPLE_GROUP}/{number}"),
                    "A sample",
                    CaseSource::Text { input, answer },
                ));
            }
            loaded.may_lack_answers = true;
        }
        problem.inferred_spec = Some(text.clone());
        loaded.spec =
            Some(SpecText { origin: format!("the spec inferred from {}", self.name), text });
        Ok(())
    }
}
