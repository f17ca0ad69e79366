//! Turns samples of a process tree into totals, and decides when a cutoff is reached.

use std::collections::HashMap;
use std::time::Duration;

use super::limits::MAX_TASKS;
use super::measurement::Cutoff;
use super::protocol::Cutoffs;

/// However starved a run is, it ends at this multiple of its wall limit.
const MAX_WALL_FACTOR: u32 = 10;

#[derive(Default)]
pub struct Sample {
    pub processes: Vec<ProcessSample>,
    /// CPU time of the processes that the helper has already reaped.
    pub reaped_cpu: Duration,
    /// How long the most starved thread has waited for a core.
    pub queued: Duration,
}

#[derive(Clone, Default)]
pub struct ProcessSample {
    pub pid: i32,
    pub own_cpu: Duration,
    /// CPU time of the children that this process has waited for.
    pub children_cpu: Duration,
    pub memory: u64,
    pub threads: usize,
}

#[derive(Default)]
pub struct Meter {
    /// The kernel forgets the time of children that nobody waits for, so it is remembered here.
    last_seen_cpu: HashMap<i32, Duration>,
    accounted_cpu: Duration,
    previous_memory: u64,
    pub peak_memory: u64,
    tasks: usize,
    queued: Duration,
}

impl Meter {
    pub fn record(&mut self, sample: &Sample) {
        let processes = || sample.processes.iter();
        self.last_seen_cpu.extend(processes().map(|process| (process.pid, process.own_cpu)));
        let live: Duration = processes().map(|one| one.own_cpu + one.children_cpu).sum();
        self.accounted_cpu = sample.reaped_cpu + live;

        // A child that has not yet replaced itself shows its parent's memory a second time, so
        // a sum counts only when it lasts for two samples.
        let total = processes().map(|process| process.memory).sum();
        let largest = processes().map(|process| process.memory).max().unwrap_or(0);
        self.peak_memory = self.peak_memory.max(largest).max(self.previous_memory.min(total));
        self.previous_memory = total;

        self.tasks = processes().map(|process| process.threads).sum();
        self.queued = self.queued.max(sample.queued);
    }

    pub fn cpu(&self) -> Duration {
        self.accounted_cpu.max(self.last_seen_cpu.values().sum())
    }

    pub fn cutoff(&self, cutoffs: &Cutoffs, wall: Duration) -> Option<Cutoff> {
        // Waiting for a core is the machine's doing, not the program's.
        let wall_limit = (cutoffs.wall + self.queued).min(cutoffs.wall * MAX_WALL_FACTOR);
        [
            (self.peak_memory > cutoffs.memory, Cutoff::Memory),
            (self.tasks > MAX_TASKS, Cutoff::Tasks),
            (self.cpu() > cutoffs.cpu, Cutoff::Cpu),
            (wall > wall_limit, Cutoff::Wall),
        ]
        .into_iter()
        .find_map(|(reached, cutoff)| reached.then_some(cutoff))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const CUTOFFS: Cutoffs =
        Cutoffs { cpu: SECOND, wall: Duration::from_secs(3), memory: 100, output: 0 };

    fn sample(processes: &[(i32, u64, u64)]) -> Sample {
        let processes = processes.iter().map(|&(pid, millis, memory)| ProcessSample {
            pid,
            own_cpu: Duration::from_millis(millis),
            memory,
            ..ProcessSample::default()
        });
        Sample { processes: processes.collect(), ..Sample::default() }
    }

    #[test]
    fn time_of_children_that_vanish_still_counts() {
        let mut meter = Meter::default();
        meter.record(&sample(&[(1, 0, 1), (2, 600, 1)]));
        assert_eq!(meter.cutoff(&CUTOFFS, SECOND), None);
        meter.record(&sample(&[(1, 0, 1), (3, 600, 1)]));
        assert_eq!(meter.cutoff(&CUTOFFS, SECOND), Some(Cutoff::Cpu));
    }

    #[test]
    fn summed_memory_counts_only_when_it_lasts() {
        let mut meter = Meter::default();
        meter.record(&sample(&[(1, 0, 60), (2, 0, 60)]));
        assert_eq!(meter.cutoff(&CUTOFFS, SECOND), None);
        meter.record(&sample(&[(1, 0, 60), (2, 0, 60)]));
        assert_eq!(meter.cutoff(&CUTOFFS, SECOND), Some(Cutoff::Memory));
    }

    #[test]
    fn waiting_for_a_core_extends_the_wall_limit_up_to_a_bound() {
        let mut meter = Meter::default();
        assert_eq!(meter.cutoff(&CUTOFFS, 4 * SECOND), Some(Cutoff::Wall));
        meter.record(&Sample { queued: 100 * SECOND, ..Sample::default() });
        assert_eq!(meter.cutoff(&CUTOFFS, 29 * SECOND), None);
        assert_eq!(meter.cutoff(&CUTOFFS, 31 * SECOND), Some(Cutoff::Wall));
    }
}
