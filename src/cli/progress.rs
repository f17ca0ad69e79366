//! Progress bars on standard error, shown only where colour would be.

use std::any::Any;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::judge::check::Check;
use crate::judge::check::Event;
use crate::judge::{Results, Solution};

static BARS: LazyLock<Option<MultiProgress>> = LazyLock::new(|| {
    let is_wanted = io::stderr().is_terminal()
        && anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    is_wanted.then(MultiProgress::new)
});

/// Hides the bars while `print` writes to standard error.
pub fn suspend(print: impl FnOnce()) {
    match &*BARS {
        Some(bars) => bars.suspend(print),
        None => print(),
    }
}

/// Gives a build a line of its own, until the result is dropped.
pub fn show_build(label: &str) -> Box<dyn Any> {
    let progress = Progress::start("compiling");
    progress.restyle("{prefix} {msg} {spinner} {elapsed}");
    progress.say(label.to_owned());
    Box::new(progress)
}

pub struct Progress {
    bar: ProgressBar,
    failures: AtomicUsize,
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        BARS.iter().for_each(|bars| bars.remove(&self.bar));
    }
}

impl Progress {
    /// It clears itself when dropped.
    pub fn start(activity: &'static str) -> Self {
        let bar = ProgressBar::hidden().with_prefix(activity);
        let progress = Self { bar, failures: AtomicUsize::new(0) };
        progress.restyle("{prefix} {spinner} {msg}");
        if let Some(bars) = &*BARS {
            bars.add(progress.bar.clone());
            let bar = progress.bar.downgrade();
            // The bar's own ticker would panic if the system refused it a thread.
            let _ = std::thread::Builder::new().spawn(move || {
                while bar.upgrade().inspect(ProgressBar::tick).is_some() {
                    std::thread::sleep(Duration::from_millis(100));
                }
            });
        }
        progress
    }

    fn restyle(&self, template: &str) {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        self.bar.set_style(style.progress_chars("=> "));
    }

    fn begin(&self, activity: &'static str, total: usize) {
        self.bar.set_prefix(activity);
        self.bar.set_position(0);
        self.bar.set_length(total as u64);
        self.restyle("{prefix} [{bar:30}] {pos}/{len} {msg:.red}");
    }

    pub fn say(&self, message: String) {
        self.bar.set_message(message);
    }

    pub fn made_case(&self, total: usize) {
        if self.bar.length().is_none() {
            self.begin("generating", total);
        }
        self.bar.inc(1);
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Building { solutions } => self.begin("building", solutions),
            Event::Judging { runs } => self.begin("judging", runs),
            Event::Built | Event::Judged { has_failed: false } => self.bar.inc(1),
            Event::Judged { has_failed: true } => {
                self.say(format!("{} failed", self.failures.fetch_add(1, Relaxed) + 1));
                self.bar.inc(1);
            }
        }
    }
}

/// Runs a check under a progress bar.
pub fn run(check: &Check, solutions: &[Solution]) -> Result<(Results, Option<Error>)> {
    if solutions.iter().any(|one| one.path().is_some()) {
        check.engine.builder.sandbox.is_active()?;
    }
    let progress = Progress::start("building");
    check.run(solutions, &|event| progress.show(event))
}
