//! Services that every other part uses and that know nothing about judging.

pub mod cache;
pub mod config;
pub mod console;
pub mod decode;
pub mod error;
pub mod escape;
pub mod files;
pub mod hash;
pub mod interrupt;
pub mod json;
pub mod pairs;
pub mod parallel;
pub mod units;
pub mod words;
