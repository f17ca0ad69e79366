use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::exit::{self, Exit};
use super::options::{Jobs, MachineArgs};
use super::progress::Progress;
use super::{console, context};
use crate::build::{Language, MissingTool};
use crate::engine::{self, Worker};
use crate::report::table;
use crate::run::{InheritedLimit, Limits};
use crate::store::cache::{Cache, Reuse};
use crate::text::style::{GREEN, RED, YELLOW, paint};
use crate::text::{escape, units};
use crate::{interrupt, run};

/// Try each toolchain and the confinement, and say what works here
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase doctor")]
pub struct Args {
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        exit::catch_signals()?;
        let engine =
            context::engine(&self.machine, Cache::from_environment()?, self.jobs.count(), &[])?;
        let builder = &engine.builder;
        let confinement = confinement(&mut engine.worker());
        let progress = Progress::start("trying the toolchains");
        let languages = engine.map(builder.languages.all(), |worker, language| {
            let row = toolchain(worker, language);
            interrupt::check().map(|()| row)
        })?;
        drop(progress);

        let (place, limit) =
            (escape::path(builder.cache.folder()?), units::size(builder.cache.limit));
        let cache = ("cache".to_owned(), Ok((true, format!("{place}, at most {limit}"))));
        for limit in InheritedLimit::below(Limits::DEFAULT) {
            log::warn!(
                "{limit} is below what problems usually allow; a solution that meets it gets no verdict"
            );
        }
        let mut is_broken = false;
        let mut rows = Vec::new();
        for (subject, state) in
            languages.into_iter().chain([("confinement".to_owned(), confinement), cache])
        {
            is_broken |= state.is_err();
            let (mark, text) = match state {
                Ok((true, text)) => (paint(GREEN, "ok"), text),
                Ok((false, text)) => (paint(YELLOW, "missing"), text),
                Err(error) => (paint(RED, "broken"), format!("{error:#}")),
            };
            let mut labels = vec![escape::inert(&subject), mark];
            for line in text.lines() {
                rows.push(
                    [
                        std::mem::replace(&mut labels, vec![String::new(); 2]),
                        vec![escape::inert(line)],
                    ]
                    .concat(),
                );
            }
        }
        console::print_line(&table(&rows, &[]).join("\n"))?;
        Ok(if is_broken { Exit::CannotJudge } else { Exit::Passed })
    }
}

/// Whether a thing is present, and what to say of it. An error if it is present but broken.
type State = Result<(bool, String)>;

fn toolchain(worker: &mut Worker, language: &Arc<Language>) -> (String, State) {
    let builder = &worker.engine.builder;
    let tried = builder
        .check_health(&mut worker.runner, language, Reuse::Never)
        .and_then(|()| builder.programs(language));
    let state = match tried {
        Ok(programs) => {
            let paths: Vec<_> = programs.iter().map(|path| escape::path(path)).collect();
            let untried =
                if language.has_probe() { "" } else { " (found; it has no `probe` to try)" };
            Ok((true, paths.join(", ") + untried))
        }
        Err(error) if error.is::<MissingTool>() => Ok((false, error.to_string())),
        Err(error) => Err(error),
    };
    (language.id.clone(), state)
}

/// Runs this binary as a solution that tries to escape, at targets made for the purpose.
fn confinement(worker: &mut Worker) -> State {
    if !worker.engine.builder.sandbox.is_active()? {
        let why = run::confinement_support().err().unwrap_or_else(|| "--sandbox off".to_owned());
        return Ok((false, format!("{why}; programs run with limits only")));
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let escapes = engine::try_escapes(worker, listener.local_addr()?)?;
    if !escapes.is_empty() {
        bail!("a confined program could {}", escapes.join(", "));
    }
    let means = run::confinement_support().unwrap_or_default();
    Ok((
        true,
        format!("{means}: files, network, signals, processes and environment were all denied"),
    ))
}
