//! What kind of problem an ICPC package holds, by its `type` and `validation`.

use anyhow::Result;

use crate::load::yaml::Yaml;

#[derive(Default)]
pub struct Kind {
    /// It has an output validator of its own.
    pub is_custom: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_scored: bool,
    /// The legacy `validation: custom score`.
    pub has_custom_score: bool,
}

impl Kind {
    /// `must_ask` says that a validator which `validation` does not ask for is idle, as in
    /// problemtools' legacy version. Later versions and DOMjudge use any that is there.
    pub fn of(settings: &Yaml, must_ask: bool, has_checker: bool) -> Result<Self> {
        let validation = settings.words("validation")?;
        let is_custom = validation.is_none() && !must_ask && has_checker;
        let mut kind = Self { is_custom, ..Self::default() };
        for (key, words) in [("type", settings.words("type")?), ("validation", validation)] {
            for word in words.iter().flatten() {
                match (key, word.as_str()) {
                    ("type", "pass-fail") | ("validation", "default") => {}
                    ("type", "scoring") => kind.is_scored = true,
                    ("validation", "custom") => kind.is_custom = true,
                    ("validation", "score") => kind.has_custom_score = true,
                    (_, "interactive") => kind.is_interactive = true,
                    (_, "multi-pass") => kind.is_multi_pass = true,
                    _ => return Err(settings.unsupported(key)),
                }
            }
        }
        if kind.has_custom_score && !kind.is_scored {
            return Err(settings.mistake("validation", "`score` needs `type: scoring`"));
        }
        kind.is_custom |= kind.is_interactive || kind.is_multi_pass || kind.has_custom_score;
        if has_checker && !kind.is_custom {
            log::warn!(
                "{}",
                settings.mistake(
                    "validation",
                    "it is not `custom`, so the output validator is not used"
                )
            );
        }
        Ok(kind)
    }
}
