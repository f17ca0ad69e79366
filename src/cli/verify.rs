use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Exit;
use super::check::report_errors;
use super::options::{Jobs, Setting};
use super::session::Session;
use crate::base::error::usage;
use crate::base::{console, escape, interrupt, words};
use crate::corpus::{Case, Corpus, Filter, Manifest, USUAL_FOLDER};
use crate::judge::audit::{self, Finding};
use crate::judge::check::Check;
use crate::judge::{Judge, Overrides, Solution, Verdict, expected_verdicts};
use crate::problem::DEFAULT_SEED;
use crate::report::{self, progress::Progress};
use crate::run::{MissingTool, Reach, Runner, Source};

/// A generator that seeds itself from the clock repeats within the same second.
const CLOCK_TICK: Duration = Duration::from_millis(1050);
const AS_DECLARED: &str = "every known solution gets its declared verdict";

/// Audit the corpus: hashes, answers, bounds, and the known solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hardcase verify\n  hardcase verify --tests corpus --solutions submissions"
)]
pub struct Args {
    /// Audit this folder of cases [default: the problem's corpus]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the problem's corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, conflicts_with = "tests")]
    seed: u64,
    /// Solutions in folders named accepted, wrong_answer, ... [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    setting: Setting,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        interrupt::catch()?;
        self.setting.open(self.tests.as_slice(), |session| self.verify(session))
    }

    fn verify(&self, session: Session) -> Result<Exit> {
        let runners = &mut self.jobs.runners();
        let solutions = session.known_solutions(self.solutions.as_deref())?;
        if let Some(folder) = self.solutions.as_ref().filter(|_| solutions.is_empty()) {
            return Err(usage!("found no solutions in {}", escape::path(folder)));
        }
        let Corpus { mut cases, seed, .. } =
            session.corpus(self.tests.as_slice(), self.seed, &self.filter, runners)?;
        let made = Instant::now();

        let mut findings = vec![audit::hashes(&mut cases)];
        findings.extend(match &self.tests {
            Some(folder) => Manifest::read_if_ours(folder)?
                .map(|manifest| audit::completeness(session.problem, &manifest)),
            None => self.written_copy(session, &cases),
        });
        findings.extend(audit::contents(session.problem, &cases, runners)?);
        if let Some(case) = cases.first()
            && let Some(doubt) = audit::leniency(session.problem, &mut runners[0], case)?
        {
            console::warn(&doubt);
        }
        let (verdicts, has_errors) = judge_known(session, solutions, &cases, runners)?;
        std::thread::sleep(CLOCK_TICK.saturating_sub(made.elapsed()));
        findings.extend([audit::repeatability(session.problem, &cases, seed, runners)?, verdicts]);

        console::print(&findings.iter().map(report::audit::finding).collect::<String>())?;
        Ok(match findings.iter().any(|finding| !finding.faults.is_empty()) {
            _ if has_errors => Exit::CannotJudge,
            has_faults => Exit::failed_if(has_faults),
        })
    }

    /// What `generate` left in the current folder, for which a passed audit would seem to vouch.
    fn written_copy(&self, session: Session, audited: &[Case]) -> Option<Finding> {
        let folder = Path::new(USUAL_FOLDER);
        Manifest::read_if_ours(folder).ok()?.filter(|one| one.problem == session.problem.name())?;
        let claim = format!("the files in {USUAL_FOLDER}/ match their manifest");
        let mut written = match Corpus::open(folder) {
            Ok(corpus) => self.filter.apply(corpus.cases, |case| &case.name).unwrap_or_default(),
            Err(error) => return Some(Finding::new(claim, [error.to_string()])),
        };
        written.retain(|case| case.entry.is_some());
        if written.iter().map(|case| &case.entry).ne(audited.iter().map(|case| &case.entry)) {
            console::warn(&format!(
                "{USUAL_FOLDER}/ holds other cases than those audited; `hardcase generate` updates \
                 it, and --tests {USUAL_FOLDER} audits it as it is"
            ));
        }
        Some(Finding { claim, ..audit::hashes(&mut written) })
    }
}

/// Prints the table of solutions. Also returns whether any could not be judged.
fn judge_known<'a>(
    session: Session<'a>,
    mut solutions: Vec<Solution<'a>>,
    cases: &[Case],
    runners: &mut [Runner],
) -> Result<(Finding, bool)> {
    leave_out_spare_languages(session, &mut solutions);
    if solutions.is_empty() || cases.is_empty() {
        return Ok((
            Finding::skipped(AS_DECLARED, "there are no solutions, or no sound cases"),
            false,
        ));
    }
    let expected = expected_verdicts(&solutions)?;
    session.builder.sandbox.is_active()?;
    let judge = &Judge::new(session.problem, session.builder, Overrides::default(), runners.len());
    let progress = Progress::start("building");
    let check = Check { judge, cases, fail_fast: true };
    let mut results = check.run(runners, &solutions, &|event| progress.show(event))?;
    drop(progress);
    results.expect(expected);
    console::print(&report::audit::exposures(&results))?;
    let has_errors = report_errors(&results);
    let finding = Finding::new(AS_DECLARED, audit::surprises(&results));
    results.stopped_by.map_or(Ok((finding, has_errors)), Err)
}

/// A right solution says nothing of the corpus's strength, so one in a language that is not
/// installed is no reason to fail the audit. A wrong one is.
fn leave_out_spare_languages(session: Session, solutions: &mut Vec<Solution>) {
    let lacks_toolchain = |solution: &Solution| {
        let path = solution
            .path()
            .filter(|path| Verdict::declared_for(path) == Some(Verdict::Accepted))?;
        let language =
            Source::read(path, &session.builder.languages, None, Reach::ALONE).ok()?.language?;
        session.builder.programs(language).err().filter(anyhow::Error::is::<MissingTool>)
    };
    let spare: Vec<_> = solutions.extract_if(.., |one| lacks_toolchain(one).is_some()).collect();
    if !spare.is_empty() {
        let names: Vec<_> = spare.iter().map(Solution::name).collect();
        console::warn(&format!(
            "not run, for lack of a toolchain: {}; see `hardcase doctor`",
            words::list(&names, 9)
        ));
    }
}
