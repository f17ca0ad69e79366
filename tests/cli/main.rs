//! Tests through the real binary, with real compilers.

#[macro_use]
mod support;

mod checking;
#[cfg(target_os = "linux")]
mod confinement;
mod counterexamples;
mod exporting;
mod generating;
mod inputs;
#[cfg(target_os = "linux")]
mod lifetime;
mod many_solutions;
mod own_problem;
mod released;
mod reports;
mod resilience;
mod sources;
mod verdicts;
mod verifying;
