//! C and C++ headers. They go flat beside the main file, and each `#include` is pointed there.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;

use super::includes::{Includes, read_text};
use crate::store::files;

pub fn gather(
    gathered: &mut BTreeMap<String, Vec<u8>>,
    main_name: &str,
    main: &Path,
    includes: Includes,
) -> Result<()> {
    let mut names = HashMap::from([(main.canonicalize()?, main_name.to_owned())]);
    let mut pending = vec![(main.to_owned(), main_name.to_owned())];
    while let Some((path, name)) = pending.pop() {
        let mut adopt = |wanted: &str| -> Option<String> {
            let found = includes.find(wanted, files::parent(&path))?;
            if !names.contains_key(&found) {
                let mut name = Path::new(wanted).file_name()?.to_string_lossy().into_owned();
                while names.values().any(|taken| *taken == name) {
                    name.insert(0, '_');
                }
                names.insert(found.clone(), name.clone());
                pending.push((found.clone(), name));
            }
            names.get(&found).cloned()
        };
        let redirect = |line: &str| match included_header(line).and_then(&mut adopt) {
            Some(name) => format!("#include \"{name}\"{}\n", after_header(line)),
            None => format!("{line}\n"),
        };
        let text: String = read_text(&path)?.lines().map(redirect).collect();
        gathered.insert(name, text.into_bytes());
    }
    Ok(())
}

fn included_header(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let name = rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next();
    // `<random>` is the library's, even beside a compiled generator of that name.
    name.filter(|name| name.contains('.'))
}

/// A comment after the directive may go on over the next lines.
fn after_header(line: &str) -> &str {
    line.splitn(3, ['"', '<', '>']).nth(2).unwrap_or_default()
}
