//! The arguments of the format's default output validator.

use crate::compare::{Comparison, Spacing, Tolerance};

pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignores_case: true, ..Comparison::TOKENS };
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        let (is_absolute, is_relative) = match flag {
            "case_sensitive" => {
                comparison.ignores_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.spacing = Spacing::Exact;
                continue;
            }
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        };
        let error = words.next().and_then(|word| word.parse::<f64>().ok());
        let error = error.filter(|error| error.is_finite() && *error >= 0.0);
        let error =
            Some(error.ok_or_else(|| format!("`{flag}` needs a number after it, such as 1e-6"))?);
        let tolerance =
            comparison.tolerance.get_or_insert(Tolerance { absolute: None, relative: None });
        tolerance.absolute = error.filter(|_| is_absolute).or(tolerance.absolute);
        tolerance.relative = error.filter(|_| is_relative).or(tolerance.relative);
    }
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Comparison, String> {
        comparison(&Vec::from_iter(text.split_whitespace().map(String::from)))
    }

    #[test]
    fn case_is_ignored_unless_a_flag_says_otherwise() {
        assert!(parse("").unwrap().ignores_case);
        assert_eq!(parse("case_sensitive space_change_sensitive"), Ok(Comparison::EXACT));
    }

    #[test]
    fn the_last_flag_for_each_error_counts() {
        let found = parse("float_tolerance 1e-3 float_relative_tolerance 0.5").unwrap().tolerance;
        assert_eq!(found, Some(Tolerance { absolute: Some(1e-3), relative: Some(0.5) }));
        assert!(
            ["float_tolerance", "float_tolerance nan", "fuzzy"]
                .iter()
                .all(|text| parse(text).is_err())
        );
    }
}
