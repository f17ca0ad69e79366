//! The seam through which every process starts, and the real thing behind it.

use std::path::Path;

use anyhow::Result;
use rustix::event::{Timespec, poll};

use super::conversation::{Conversation, Exchange};
use super::helper_process::HelperProcess;
use super::protocol::{Reply, Request};
use crate::interrupt;

/// After an `Err` a launcher is of no more use.
pub trait Launcher: Send {
    /// A private folder that lasts as long as the launcher.
    fn folder(&self) -> &Path;

    /// Runs one process to its end.
    fn launch(&mut self, request: &Request) -> Result<Reply>;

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

    fn launch(&mut self, request: &Request) -> Result<Reply> {
        self.main.begin(request, None)?;
        let patience = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        loop {
            interrupt::check()?;
            if poll(&mut [self.main.awaited()], Some(&patience)).is_ok_and(|count| count > 0) {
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
