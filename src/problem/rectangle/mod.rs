//! The built-in problem: Rectangle Escape (BOJ 16973). This file adapts it to [`Problem`];
//! everything below it is pure computation.

mod draw;
mod extremes;
mod families;
mod grid;
mod instance;
mod parse;
mod reduce;
mod solve;
#[cfg(test)]
mod tests;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::{
    Attempt, CasePlan, Convention, Invalid, Package, PackagedProgram, Picture, Problem, Structure,
    TestData,
};
use crate::base::cache::Reuse;
use crate::base::files;
use crate::base::hash::Key;
use crate::compare::{Comparison, Mismatch};
use crate::run::{Builder, Limits, Runner, Source};
use instance::Instance;

static KNOWN_SOLUTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/testdata/solutions");
const RELEASED_MANIFEST: &[u8] = include_bytes!("../../../testdata/corpus/manifest.json");

pub fn method_names() -> [&'static str; 4] {
    solve::METHODS.map(|(name, _)| name)
}

pub struct Rectangle<'a>(pub &'a Builder);

fn answer_by(method: solve::Method, instance: &Instance) -> Vec<u8> {
    solve::answer_text(method(instance)).into_bytes()
}

/// The answer comes from the bytes as written, once they have passed validation.
fn test_data(instance: &Instance) -> Result<TestData> {
    let input = instance.to_bytes();
    let validated = parse::strict(&input).context("a built-in generator made an invalid input")?;
    Ok(TestData { answer: answer_by(solve::REFERENCE, &validated), input })
}

/// Contest systems run Python with PyPy, which makes the slow programs fast, and they disagree on
/// the compilers for Java, Kotlin, Go and JavaScript.
fn is_portable(solution: &Path) -> bool {
    match files::extension(solution).as_str() {
        "c" | "cpp" | "rs" => true,
        "py" => !files::parent(solution).ends_with("time_limit_exceeded"),
        _ => false,
    }
}

impl Problem for Rectangle<'_> {
    fn name(&self) -> &str {
        "Rectangle Escape"
    }

    fn limits(&self) -> Limits {
        Limits::DEFAULT
    }

    fn plan(&self) -> Vec<CasePlan> {
        let cases = families::all().enumerate().flat_map(|(number, family)| {
            (0..family.count)
                .map(move |at| CasePlan::numbered(family.name, family.purpose, number, at))
        });
        cases.collect()
    }

    fn fingerprint(&self) -> Result<Key> {
        // A test holds the generators to this manifest, so it changes whenever they do.
        Ok(Key::default().with(env!("CARGO_PKG_VERSION")).with(RELEASED_MANIFEST))
    }

    fn make(&self, _: &mut Runner, plan: &CasePlan, seed: u64, _: Reuse) -> Result<TestData> {
        let family = families::all().nth(plan.family).expect("the plan is this problem's");
        test_data(&family.instance(seed, plan.index)).with_context(|| plan.name.clone())
    }

    fn trial_families(&self) -> Vec<String> {
        families::trials::schedule().map(String::from).collect()
    }

    fn trial(&self, _: &mut Runner, family: &str, seed: u64, number: usize) -> Result<TestData> {
        test_data(&families::trials::instance(family, seed, number))
    }

    fn validate(&self, _: &mut Runner, input: &[u8]) -> Result<Result<(), Invalid>> {
        Ok(parse::strict(input).map(drop))
    }

    fn tidy(&self, saved: &[u8]) -> Result<Vec<u8>, Invalid> {
        Ok(parse::lenient(saved)?.to_bytes())
    }

    fn answer(&self, _: &mut Runner, saved: &[u8]) -> Result<Result<Vec<u8>, Invalid>> {
        Ok(parse::lenient(saved).map(|instance| answer_by(solve::REFERENCE, &instance)))
    }

    fn grade(&self, _: &mut Runner, attempt: &Attempt) -> Result<Option<Mismatch>> {
        Ok(attempt
            .comparison
            .unwrap_or(Comparison::Tokens)
            .files(attempt.answer, attempt.output)?)
    }

    fn known_solutions(&self) -> Result<Option<PathBuf>> {
        let files = || KNOWN_SOLUTIONS.dirs().flat_map(Dir::files);
        let key = Key::default()
            .with_all(files().map(|file| file.path().as_os_str().as_encoded_bytes()))
            .with_all(files().map(|file| file.contents()));
        let unpack = |folder: &_| KNOWN_SOLUTIONS.extract(folder).context("cannot write the cache");
        self.0.cache.find_or_make(&format!("solutions-{}", key.name()), unpack).map(Some)
    }

    fn package(&self) -> Result<Package<'_>> {
        let cpp = self.0.languages.named("cpp")?;
        let source = Source::from_text(cpp, include_str!("validator.cpp"), "cpp");
        Ok(Package {
            statement: include_str!("statement.tex").to_owned(),
            validator: Some(PackagedProgram { source, convention: Convention::Icpc }),
            checker: None,
            comparison: Comparison::Tokens,
            reference: None,
            is_portable,
        })
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }
}

impl Structure for Rectangle<'_> {
    fn solve(
        &self,
        saved: &mut dyn BufRead,
        method: Option<&str>,
        explain: bool,
    ) -> Result<Vec<u8>, Invalid> {
        let named = solve::METHODS.iter().find(|(name, _)| Some(*name) == method);
        let instance = parse::lenient(saved)?;
        let working = if explain { solve::explain(&instance) } else { String::new() };
        Ok([
            working.into_bytes(),
            answer_by(named.map_or(solve::REFERENCE, |pair| pair.1), &instance),
        ]
        .concat())
    }

    fn recognises(&self, saved: &[u8]) -> bool {
        parse::has_the_layout(saved)
    }

    fn second_answer(&self, input: &[u8]) -> Result<Vec<u8>, Invalid> {
        Ok(answer_by(solve::SECOND, &parse::lenient(input)?))
    }

    fn extremes(&self, input: &[u8]) -> Result<Vec<(String, bool)>, Invalid> {
        Ok(extremes::reached_by(&parse::lenient(input)?))
    }

    fn released_manifest(&self) -> &'static [u8] {
        RELEASED_MANIFEST
    }

    fn picture(&self, saved: &[u8], rows: usize, columns: usize) -> Result<Picture, Invalid> {
        Ok(draw::draw(&parse::lenient(saved)?, (rows, columns)))
    }

    fn reduce(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(TestData) -> Result<bool>,
    ) -> Result<()> {
        reduce::reduce(parse::lenient(input)?, &mut |candidate| still_fails(test_data(candidate)?))
    }
}
