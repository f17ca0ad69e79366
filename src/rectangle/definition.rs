//! Rectangle Escape as a [`Problem`] with native tools. The other files here are pure computation.

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use include_dir::{Dir, include_dir};

use super::families::{self, trials};
use super::instance::Instance;
use super::{draw, extremes, parse, reduce, solve};
use crate::deadline::Deadline;
use crate::format::{InputFormat, Invalid, Picture};
use crate::problem::{
    Family, Generator, Known, NativeReference, Problem, Reference, Solver, Submissions,
};
use crate::store::{Data, files, hash};

pub const NAME: &str = "Rectangle Escape";
static KNOWN_SOLUTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/testdata/solutions");
const RELEASED_MANIFEST: &[u8] = include_bytes!("../../testdata/corpus/manifest.json");

pub fn method_names() -> [&'static str; 4] {
    solve::METHODS.map(|(name, _)| name)
}

pub fn problem() -> Problem {
    // A test holds the generators to the manifest, so it changes whenever they do.
    let version = hash::of_bytes(RELEASED_MANIFEST);
    let method = |(name, method): (&'static str, solve::Method)| {
        (name, solver(move |instance| solve::answer_text(method(instance))))
    };
    let mut problem = Problem {
        format: Some(Arc::new(Board)),
        reference: Some(Reference::Native(NativeReference {
            version: version.clone(),
            methods: solve::METHODS.map(method).into(),
            explain: solver(solve::explain),
        })),
        submissions: Submissions {
            known: Known::Embedded(&KNOWN_SOLUTIONS),
            is_portable,
            are_vetted: true,
            ..Submissions::default()
        },
        statement: Some(Data::Bytes(include_bytes!("statement.tex").into())),
        released_manifest: Some(RELEASED_MANIFEST),
        ..Problem::named(NAME)
    };
    for family in families::all() {
        let generator = generator(&version, |seed, index| family.instance(seed, index));
        let (name, purpose) = (family.name.to_owned(), family.purpose.to_owned());
        problem.add_family(&Arc::new(Family { name, purpose, count: family.count, generator }));
    }
    let trial = |name: &'static str| {
        let generator = generator(&version, move |seed, at| trials::instance(name, seed, at));
        Arc::new(Family { name: name.to_owned(), purpose: String::new(), count: 0, generator })
    };
    problem.stress_schedule = trials::schedule().map(trial).collect();
    problem
}

fn generator(
    version: &str,
    build: impl Fn(u64, usize) -> Instance + Send + Sync + 'static,
) -> Generator {
    let generate = Box::new(move |seed, index| Ok(build(seed, index).to_bytes()));
    Generator::Native { version: version.to_owned(), generate }
}

fn solver(answer: impl Fn(&Instance) -> String + Send + Sync + 'static) -> Solver {
    Box::new(move |saved| Ok(answer(&parse::lenient(saved)?).into_bytes()))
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

struct Board;

impl InputFormat for Board {
    fn version(&self) -> String {
        "board".to_owned()
    }

    fn validate(&self, input: &mut dyn BufRead) -> Result<(), Invalid> {
        parse::strict(input).map(drop)
    }

    fn normalise(&self, saved: &mut dyn BufRead, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(&parse::lenient(saved)?.to_bytes())?)
    }

    fn bounds(&self, input: &mut dyn BufRead) -> Result<Vec<(String, bool)>, Invalid> {
        Ok(extremes::reached_by(&parse::lenient(input)?))
    }

    fn picture(&self, saved: &mut dyn BufRead, rows: usize, columns: usize) -> Result<Picture> {
        Ok(draw::draw(&parse::lenient(saved)?, (rows, columns)))
    }

    fn shrink(
        &self,
        input: &[u8],
        deadline: Deadline,
        still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool>,
    ) -> Result<()> {
        reduce::reduce(parse::lenient(input)?, deadline, &mut |candidate| {
            still_fails(candidate.to_bytes())
        })
    }

    fn validator_source(&self, _: Option<&str>) -> String {
        include_str!("validator.cpp").to_owned()
    }
}
