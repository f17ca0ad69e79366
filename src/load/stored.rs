//! Inputs that the setter wrote by hand.

use std::path::Path;

use anyhow::Result;

use crate::corpus::pairs;
use crate::problem::{CasePlan, CaseSource};

/// The cases in `folder`, if there is one, as members of `group`.
pub fn find(folder: Option<&Path>, group: &str, purpose: &str) -> Result<Vec<CasePlan>> {
    let pairs::Found { pairs, passed_over } =
        folder.map(pairs::find).transpose()?.unwrap_or_default();
    crate::remarks::pass_over(passed_over);
    let case = |pair: pairs::Pair| {
        let source = CaseSource::Stored { input: pair.input, answer: pair.answer };
        CasePlan::new(format!("{group}/{}", pair.name), purpose, source)
    };
    Ok(pairs.into_iter().map(case).collect())
}
