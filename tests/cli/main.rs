//! Tests through the real binary, with real compilers.

#[macro_use]
mod support;

mod answers;
mod assurance;
mod auditing;
mod checking;
mod choosing;
#[cfg(target_os = "linux")]
mod confinement;
mod counterexamples;
mod exporting;
mod format_rules;
mod generating;
mod hardening;
mod inputs;
mod interactive;
#[cfg(target_os = "linux")]
mod lifetime;
mod loose_cases;
mod manual;
mod many_problems;
mod many_solutions;
mod messages;
mod overwriting;
mod own_problem;
mod packages;
mod projects;
mod released;
mod reports;
mod resilience;
mod reuse;
mod saved_forms;
mod scores;
mod shipping;
mod slowest;
mod sources;
mod spec_agreement;
mod spec_readings;
mod specs;
mod stale_cache;
mod statements;
mod stressing;
mod surroundings;
mod true_cases;
mod unearned;
mod verdicts;
mod verifying;
mod warm;
