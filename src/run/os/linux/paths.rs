//! The files that a confined program may open.

use std::io;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};

use crate::run::protocol::{Confinement, Request};

/// Older kernels enforce the part that they know; seccomp covers the rest.
const ABI: ABI = ABI::V6;

pub fn ruleset(request: &Request, allowed: &Confinement) -> Result<RulesetCreated> {
    // The standard streams need rules of their own to be opened again as /dev/stdin and so on.
    let readable = allowed.readable.iter().chain(&request.stdin);
    let writable = allowed.writable.iter().chain(&request.scratch).chain(&request.stdout);
    let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let ordinary = AccessFs::from_all(ABI) & !special;
    Ok(Ruleset::default()
        .handle_access(AccessFs::from_all(ABI))?
        .scope(Scope::from_all(ABI))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI)))?
        .add_rules(path_beneath_rules(writable, ordinary))?
        .add_rules(path_beneath_rules(["/dev/null"], ordinary))?)
}

/// Runs in the child, the only place where /proc/self names the right process.
pub fn enforce(mut ruleset: RulesetCreated) -> io::Result<()> {
    if let Ok(own) = PathFd::new("/proc/self") {
        let rule = PathBeneath::new(own, AccessFs::ReadFile | AccessFs::ReadDir);
        ruleset = ruleset.add_rule(rule).map_err(io::Error::other)?;
    }
    match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::from_raw_os_error(libc::ENOSYS)),
        _ => Ok(()),
    }
}
