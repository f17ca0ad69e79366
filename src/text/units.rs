//! Durations and sizes as people write them.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

const MAX_DURATION: Duration = Duration::from_secs(7 * 24 * 3600);
const MAX_SIZE: u64 = 1 << 40;

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text.trim())
        .map_err(|_| format!("`{text}` is not a duration; write it with a unit, as 2s or 500ms"))?;
    if !(Duration::from_millis(1)..=MAX_DURATION).contains(&duration) {
        return Err(format!("`{text}` is out of range; give between 1ms and 7days"));
    }
    Ok(duration)
}

/// `MB` means `MiB`, as it does in problem statements.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let stem = lower.trim_end_matches('b').trim_end_matches('i');
    let binary = if stem.ends_with(['k', 'm', 'g']) { format!("{stem}ib") } else { lower.clone() };
    match binary.parse::<bytesize::ByteSize>() {
        Ok(size) if lower.ends_with(char::is_alphabetic) => Some(size.as_u64())
            .filter(|size| (1..=MAX_SIZE).contains(size))
            .ok_or_else(|| format!("`{text}` is out of range; give between 1B and 1TiB")),
        _ => Err(format!("`{text}` is not a size; write it with a unit, as 512MiB")),
    }
}

pub fn duration(duration: Duration) -> String {
    match duration.as_millis() {
        millis @ 0..1000 => format!("{millis} ms"),
        millis if millis % 1000 == 0 => format!("{} s", millis / 1000),
        _ => format!("{:.2} s", duration.as_secs_f64()),
    }
}

/// A score, with no more decimals than it needs.
pub fn points(points: f64) -> String {
    format!("{points:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().iec().to_string().replace(".0 ", " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_need_a_unit_and_a_sane_value() {
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        for text in ["512MiB", "512 MB", "512m", "0.5GiB"] {
            assert_eq!(parse_size(text), Ok(512 * MIB), "{text}");
        }
        for text in ["2", "0s", "-1s", "999years", ""] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        for text in ["512", "0MiB", "-1MiB", "99999999999GiB", "MiB"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
