use std::path::PathBuf;

use anyhow::Result;
use include_dir::{Dir, File};

use super::console;
use super::exit::Exit;
use super::options::program_name;
use crate::load::TEMPLATE;
use crate::store::files;
use crate::text::escape;

/// Start a problem of your own, from a small working one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hardcase init sum && hardcase verify --problem sum")]
pub struct Args {
    /// The folder to write; no file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let template = files_in(&TEMPLATE);
        let targets = || template.iter().map(|file| self.folder.join(file.path()));
        files::check_free(targets())?;
        let mut lines = Vec::new();
        for (path, file) in targets().zip(&template) {
            files::write(&path, file.contents())?;
            lines.push(format!("Wrote {}", escape::path(&path)));
        }
        let next = [program_name(), "verify".into(), "--problem".into(), self.folder.into()];
        lines.push(format!("Next: {}", escape::shell_line(next)));
        console::print_line(&lines.join("\n"))?;
        Ok(Exit::Passed)
    }
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}
