//! Goes on past a checker or interactor that fails. Many do, on what a wrong program prints.

use std::sync::Once;

use anyhow::Result;

use crate::tools::Fault;

/// `None` if that is why there is no judgement. Only the first such failure is a warning.
pub fn judged<T>(judgement: Result<T>) -> Result<Option<T>> {
    static WARNING: Once = Once::new();
    match judgement {
        Err(error) if error.is::<Fault>() => {
            log::debug!("not judged: {error:#}");
            WARNING.call_once(|| {
                log::warn!("{error:#}\nruns on which it fails count for nothing; a contestant could make it fail too");
            });
            Ok(None)
        }
        other => other.map(Some),
    }
}
