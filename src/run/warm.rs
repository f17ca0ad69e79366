//! The servers that one runner keeps, and the room for them that all runners share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::{Resource, getrlimit};

use super::launcher::Wanted;
use super::measurement::Measurement;
use super::protocol::Request;
use super::server::{Order, Server};

/// The weight of all the servers together, at the most.
const ROOM: usize = 96;
const FILES_FOR_EACH: u64 = 12;
/// One that has rested this long gives its room to another.
const IDLE: Duration = Duration::from_secs(5);

static TAKEN: AtomicUsize = AtomicUsize::new(0);

/// What servers know a program by. They end soon after it is dropped.
pub struct Tenant {
    /// What a server of it costs, against one that forks.
    pub weight: usize,
}

#[derive(Default)]
pub struct Servers(Vec<Kept>);

struct Kept {
    server: Server,
    tenant: Weak<Tenant>,
    /// The limits that it was started under.
    limits: [u64; 2],
    used: Instant,
    _room: Room,
}

struct Room(usize);

impl Servers {
    /// Runs `order` in the tenant's server, which `request` starts. `None` if there is no room for one.
    pub fn run(
        &mut self,
        tenant: &Arc<Tenant>,
        request: impl FnOnce() -> Request,
        order: &Order,
        wanted: &Wanted,
    ) -> Result<Option<Measurement>> {
        let limits = [order.cutoffs.memory, order.cutoffs.output];
        let is_its =
            |one: &Kept| one.tenant.as_ptr() == Arc::as_ptr(tenant) && one.limits == limits;
        let mut kept = match self.0.iter().position(is_its) {
            Some(at) => self.0.swap_remove(at),
            None => {
                self.0.retain(|one| one.tenant.strong_count() > 0);
                let room = Room::take(tenant.weight).or_else(|| {
                    self.0.retain(|one| one.used.elapsed() < IDLE);
                    Room::take(tenant.weight)
                });
                let Some(_room) = room else { return Ok(None) };
                let (server, tenant) = (Server::start(request(), wanted)?, Arc::downgrade(tenant));
                Kept { server, tenant, limits, used: Instant::now(), _room }
            }
        };
        let measured = kept.server.run(order, wanted)?;
        kept.used = Instant::now();
        self.0.extend(measured.stopped_by.is_none().then_some(kept));
        Ok(Some(measured))
    }
}

impl Room {
    fn take(weight: usize) -> Option<Self> {
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let all = ROOM.min((files / FILES_FOR_EACH) as usize).min(super::room_for_jobs());
        let taken = |taken: usize| Some(taken + weight).filter(|&then| then <= all);
        TAKEN.fetch_update(Relaxed, Relaxed, taken).ok().map(|_| Self(weight))
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        TAKEN.fetch_sub(self.0, Relaxed);
    }
}
