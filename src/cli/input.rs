//! An input that the user named, or standard input.

use std::io::{self, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::corpus::pairs::{self, Pair};
use crate::engine::Worker;
use crate::error::usage;
use crate::format::Invalid;
use crate::store::{Data, files};
use crate::text::escape;

pub struct InputFile {
    pub name: String,
    pub stream: BufReader<Box<dyn Read>>,
    /// Its path, unless it is a pipe or the like, which can be read only once.
    regular_file: Option<PathBuf>,
}

impl InputFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, source): (_, Box<dyn Read>) = if path == "-" {
            if io::stdin().is_terminal() {
                log::info!("reading standard input; end it with Ctrl-D");
            }
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else {
            (escape::path(path), Box::new(files::open(path)?))
        };
        let regular_file = (path != "-" && path.is_file()).then(|| path.to_owned());
        Ok(Self { name, stream: BufReader::with_capacity(1 << 16, source), regular_file })
    }

    /// The input in a file, which can be read again and again.
    pub fn data(&mut self, worker: &mut Worker) -> Result<Data> {
        let Self { name, stream, regular_file } = self;
        let data = Data::file(match regular_file {
            Some(path) => path.clone(),
            None => worker.runner.stage_with("piped", |out| {
                let copied = io::copy(&mut stream.take(files::MAX_DATA_BYTES + 1), out);
                copied.map(drop).map_err(|error| usage!("cannot read {name}: {error}"))
            })?,
        });
        if data.size()? > files::MAX_DATA_BYTES {
            return Err(files::too_large(name, files::MAX_DATA_BYTES));
        }
        Ok(data)
    }

    /// Makes an invalid input the user's mistake in this file.
    pub fn blame(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        Invalid::blame(error, &self.name)
    }
}

/// The cases in a folder, of which there must be one.
pub fn cases_in(folder: &Path) -> Result<Vec<Pair>> {
    let found = pairs::find(folder)?;
    crate::remarks::pass_over(found.passed_over);
    if found.pairs.is_empty() {
        Err(usage!("{} holds no .in files", escape::path(folder)))
    } else {
        Ok(found.pairs)
    }
}
