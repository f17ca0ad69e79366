//! The seam through which every process starts, and the real thing behind it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::conversation::{Conversation, Exchange};
use super::helper_process::HelperProcess;
use super::os;
use super::protocol::{Reply, Request};
use crate::deadline::OutOfBudget;
use crate::interrupt;

/// Whether the result of a run is still of use.
#[derive(Clone, Default)]
pub struct Wanted {
    is_over: Arc<AtomicBool>,
}

impl Wanted {
    pub fn no_more(&self) {
        self.is_over.store(true, Relaxed);
    }

    /// Fails on Ctrl-C too.
    pub fn check(&self) -> Result<()> {
        interrupt::check()?;
        if self.is_over.load(Relaxed) { Err(OutOfBudget.into()) } else { Ok(()) }
    }
}

/// After an `Err` a launcher is of no more use.
pub trait Launcher: Send {
    /// A private folder that lasts as long as the launcher.
    fn folder(&self) -> &Path;

    /// Runs one process to its end.
    fn launch(&mut self, request: &Request, wanted: &Wanted) -> Result<Reply>;

    /// Runs two, each reading what the other writes.
    fn converse(&mut self, conversation: &Conversation) -> Result<Exchange>;
}

pub struct Helpers {
    /// Started for the first conversation. It works in the main one's folder, so it ends first.
    partner: Option<HelperProcess>,
    main: HelperProcess,
}

impl Helpers {
    pub fn start() -> Result<Self> {
        Ok(Self { partner: None, main: HelperProcess::start()? })
    }
}

impl Launcher for Helpers {
    fn folder(&self) -> &Path {
        &self.main.folder
    }

    fn launch(&mut self, request: &Request, wanted: &Wanted) -> Result<Reply> {
        self.main.begin(request, None)?;
        let patience = Duration::from_millis(50);
        loop {
            wanted.check()?;
            if let Ok([true]) = os::readable([Some(self.main.awaited())], patience) {
                return self.main.reply();
            }
        }
    }

    fn converse(&mut self, conversation: &Conversation) -> Result<Exchange> {
        let partner = match &mut self.partner {
            Some(partner) => partner,
            empty => empty.insert(HelperProcess::start()?),
        };
        conversation.hold(&mut self.main, partner)
    }
}
