//! A precompiled `<bits/stdc++.h>`, which is most of the time that such a source takes to build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::builder::{Builder, Built};
use super::source::Source;
use super::tokens;
use crate::interrupt;
use crate::run::Runner;
use crate::store::cache::Reuse;
use crate::store::files;
use crate::text::units::MIB;

/// What the compiler's output is kept as.
pub const FILE_NAME: &str = "header.gch";
/// In a smaller cache it would push out everything else.
const LEAST_CACHE: u64 = 512 * MIB;
/// Where a build finds it.
pub const FOLDER: &str = ".precompiled";

impl Builder {
    /// It takes as long to make as three plain builds, so it is made when a second build wants it.
    pub(super) fn precompiled_header(
        &self,
        runner: &mut Runner,
        source: &Source,
    ) -> Option<PathBuf> {
        static MAKING: Mutex<()> = Mutex::new(());
        let header = header_for(source).filter(|_| self.cache.limit >= LEAST_CACHE)?;
        let plan = self.plan(&header).ok()?;
        if let Some((_, folder)) = self.find(&plan).ok()? {
            return Some(folder.join(FILE_NAME));
        }
        let [wanted, refused] =
            ["wanted", "refused"].map(|note| format!("{note}-{}", plan.key.clone().name()));
        let note = |name: &str| self.cache.find_or_make(name, |_| Ok(())).ok().and(None);
        if self.cache.find(&wanted).ok()?.is_none() {
            return note(&wanted);
        }
        let _alone =
            MAKING.try_lock().ok().filter(|_| matches!(self.cache.find(&refused), Ok(None)))?;
        match self.find_or_compile(runner, &header, Reuse::Allowed) {
            Ok(Built::Ready(made)) => Some(made.folder?.join(FILE_NAME)),
            _ if interrupt::requested() => None,
            _ => note(&refused),
        }
    }
}

/// The header to precompile for `source`, with the same flags. Only a source that starts with it
/// has one, since a macro or a pragma before it could change what it means.
fn header_for(source: &Source) -> Option<Source> {
    const START: [&str; 11] = ["#", "include", "<", "bits", "/", "stdc", "+", "+", ".", "h", ">"];
    let text = source.text();
    let is_alone = source.units.is_empty() && source.guessed_units.is_empty();
    if !(source.is_plain_cpp() && is_alone && tokens::split(&text).starts_with(&START)) {
        return None;
    }
    let files = BTreeMap::from([("header.hpp".to_owned(), b"#include <bits/stdc++.h>\n".to_vec())]);
    let mut header = Source::of_files(source.language.clone(), "header.hpp".into(), files);
    (header.flags, header.label) = (source.flags.clone(), "<bits/stdc++.h>".into());
    Some(header)
}

pub fn is_header(source: &Source) -> bool {
    source.extension() == "hpp"
}

/// Puts `header` where a compiler in `folder` finds it. Returns the flags that make it look.
pub fn offer(header: &Path, folder: &Path) -> Result<[&'static str; 3]> {
    let link = folder.join(FOLDER).join("bits/stdc++.h.gch");
    files::create_folder(files::parent(&link))?;
    std::os::unix::fs::symlink(header, &link).with_context(files::cannot_write(&link))?;
    Ok(["-I", FOLDER, "-fpch-deps"])
}
