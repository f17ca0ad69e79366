//! The limits of an ICPC package, and the rule for a time limit that it does not state.

use std::time::Duration;

use anyhow::Result;

use super::Package;
use crate::error::usage;
use crate::load::package::{mebibytes, seconds};
use crate::problem::{Problem, TimeRule};
use crate::store::files;
use crate::text::escape;
use crate::text::units::{self, MIB};

pub const INI_FILE: &str = "domjudge-problem.ini";

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin", "memory",
    "output", "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory",
    "validation_output", "validation_passes",
];
const HARMLESS_KEYS: &[&str] = &["generator_time", "visualizer_time"];

fn factor(number: f64) -> Result<f64, &'static str> {
    Some(number)
        .filter(|number| (1.0..=1000.0).contains(number))
        .ok_or("a multiplier must be from 1 to 1000")
}

impl Package<'_> {
    pub(super) fn add_limits(&self, problem: &mut Problem) -> Result<()> {
        let limits = self.settings.section("limits")?;
        limits.check_keys(KEYS, HARMLESS_KEYS)?;
        problem.limits.memory = limits.number("memory", mebibytes)?.unwrap_or(2048 * MIB);
        problem.limits.output = limits.number("output", mebibytes)?.unwrap_or(8 * MIB);
        problem.code_limit =
            limits.number("code", |kib| mebibytes(kib).map(|bytes| bytes / 1024))?;
        problem.library.build_limits = (
            limits.number("compilation_time", seconds)?.unwrap_or_default(),
            limits.number("compilation_memory", mebibytes)?.unwrap_or_default(),
        );
        problem.tool_memory = limits.number("validation_memory", mebibytes)?.unwrap_or_default();
        problem.tool_time =
            problem.tool_time.max(limits.number("validation_time", seconds)?.unwrap_or_default());

        if self.kind.is_multi_pass {
            let count = |number: f64| {
                Some(number as usize).filter(|&count| count > 0).ok_or("there is at least 1 pass")
            };
            problem.passes = limits.number("validation_passes", count)?.unwrap_or(2);
        }
        let in_file = |name: &str, text: &str| {
            let number =
                text.trim().parse().map_err(|_| "expected a number of seconds").and_then(seconds);
            number.map_err(|why| usage!("{}: {why}", escape::path(&self.folder.join(name))))
        };
        let hidden = self.folder.join(".timelimit");
        let hidden = hidden
            .exists()
            .then(|| in_file(".timelimit", &files::read_text(&hidden)?))
            .transpose()?;
        let ini = self.ini.get("timelimit").map(|text| in_file(INI_FILE, text)).transpose()?;
        match (limits.number("time_limit", seconds)?.or(ini), hidden) {
            (Some(stated), Some(other)) if stated != other => {
                let [stated, other] = [stated, other].map(units::duration);
                let name = escape::path(&self.folder.join(".timelimit"));
                return Err(usage!(
                    "{name} says {other}, but the package's settings say {stated}; remove one"
                ));
            }
            (Some(time), _) | (_, Some(time)) => problem.limits.time = time,
            (None, None) => {
                let multipliers = limits.section("time_multipliers")?;
                multipliers.check_keys(&["ac_to_time_limit", "time_limit_to_tle"], &[])?;
                let stated = multipliers
                    .number("ac_to_time_limit", factor)?
                    .or(limits.number("time_multiplier", factor)?);
                problem.time_rule = Some(TimeRule {
                    multiplier: stated.unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
                    resolution: limits
                        .number("time_resolution", seconds)?
                        .unwrap_or(Duration::from_secs(1)),
                });
            }
        }
        Ok(())
    }
}
