use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::exit::Exit;
use super::input::cases_in;
use crate::corpus::pairs::Pair;
use crate::error::usage;
use crate::load::{CONFIG_FILE, StatementFile};
use crate::spec;
use crate::statement::Judging;
use crate::store::files;
use crate::text::{decode, escape, units};

/// The cases that a spec is inferred from are no larger than this together.
const MAX_CASE_BYTES: u64 = 256 << 20;

/// Print the spec of a problem's input, from its statement or from its cases
///
/// It exits 1 if the spec has a `promise` line, and 2 if it is unfinished.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase infer statement.md --out a\n  hardcase infer --tests data"
)]
pub struct Args {
    /// Markdown, HTML, LaTeX or text copied from a browser, in English; - is standard input
    #[arg(value_name = "STATEMENT", required_unless_present = "tests")]
    statement: Option<PathBuf>,

    /// A folder of cases, which serve as more samples, or alone give a spec of what they hold
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,

    /// Write a problem folder: the spec, the samples, and any limits; no file in it is replaced
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let cases = self.tests.as_deref().map(cases_in).transpose()?.unwrap_or_default();
        let Some(path) = &self.statement else {
            let text = observed(&cases)?;
            console::print(&text)?;
            return self.write(vec![("input.spec".into(), text)]).map(|()| Exit::Passed);
        };
        let mut file = StatementFile::read(path)?;
        let own = file.samples.len();
        file.add_samples(cases.into_iter().map(|pair| (pair.input, None)))?;
        let (inferred, judging) = (file.infer(), file.statement.judging());
        console::print(&inferred.text)?;
        if let Some(sentence) = &judging.many_answers {
            log::warn!(
                "more than one answer is right, so the problem needs a checker: \"{}\"",
                escape::clip(&escape::inert(sentence), 200)
            );
        }
        let mut written = vec![("input.spec".into(), inferred.text)];
        for (number, sample) in (1..).zip(file.samples.drain(..own)) {
            written.push((format!("test/sample-{number}.in"), sample.input));
            written
                .extend(sample.answer.map(|answer| (format!("test/sample-{number}.out"), answer)));
        }
        let name = file
            .statement
            .title()
            .map(String::from)
            .or_else(|| self.out.as_ref().map(|out| files::name(&out.join("."))));
        written.extend(
            settings(&name.unwrap_or_default(), &judging).map(|text| (CONFIG_FILE.into(), text)),
        );
        self.write(written)?;
        match inferred.obstacle {
            Some(obstacle) => Err(file.unfinished(&format!("{obstacle}\nthe spec is unfinished"))),
            None => Ok(Exit::failed_if(inferred.has_promises)),
        }
    }

    /// Writes all the files or none. One that is there already may stay only if it is the same.
    fn write(&self, mut written: Vec<(String, String)>) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        written
            .retain(|(name, text)| files::read_text(&out.join(name)).ok().as_ref() != Some(text));
        files::check_free(written.iter().map(|file| out.join(&file.0)))?;
        for (name, text) in written {
            files::write(&out.join(&name), text.as_bytes())?;
            console::print_aside(&format!("Wrote {}\n", escape::path(&out.join(name))));
        }
        Ok(())
    }
}

fn observed(cases: &[Pair]) -> Result<String> {
    if cases
        .iter()
        .filter_map(|pair| pair.input.metadata().ok())
        .map(|file| file.len())
        .sum::<u64>()
        > MAX_CASE_BYTES
    {
        return Err(usage!(
            "the cases are larger than the limit of {} together; give some of them",
            units::size(MAX_CASE_BYTES)
        ));
    }
    let inputs =
        cases.iter().map(|pair| Ok(decode::data(&files::read(&pair.input, MAX_CASE_BYTES)?)));
    spec::observed(&inputs.collect::<Result<Vec<_>>>()?).ok_or_else(|| usage!("no layout was found that fits all of the cases; give the statement too, or write a spec"))
}

/// A hardcase.toml, if the statement gives anything for one.
fn settings(name: &str, judging: &Judging) -> Option<String> {
    let keys = [
        judging.time.map(|time| format!("time-limit = \"{}ms\"", time.as_millis())),
        judging.memory.map(|bytes| format!("memory-limit = \"{}MiB\"", bytes >> 20)),
        judging.tolerance.map(|error| format!("tolerance = {error:e}")),
        judging.ignores_case.then(|| "ignore-case = true".into()),
    ];
    let keys = String::from_iter(keys.into_iter().flatten().map(|key| key + "\n"));
    let name = serde_json::Value::from(escape::inert(name));
    (!keys.is_empty()).then(|| format!("version = 1\nname = {name}\nspec = \"input.spec\"\n{keys}"))
}
