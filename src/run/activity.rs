//! What a running program is doing at one moment.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    /// On a core, or ready for one.
    Running,
    /// Blocked until somebody else reads or writes. `wakeups` changes if it has moved meanwhile.
    Waiting { is_writing: bool, wakeups: u64 },
    /// Asleep for a reason of its own.
    Idle,
    /// The system does not say.
    Unknown,
}
