//! An input that the user named, or standard input.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;

use anyhow::Result;

use crate::base::error::usage;
use crate::base::{console, escape, files};
use crate::problem::Invalid;

pub struct InputFile {
    pub name: String,
    pub stream: BufReader<Box<dyn Read>>,
}

impl InputFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, source): (_, Box<dyn Read>) = if path == "-" {
            if io::stdin().is_terminal() {
                console::note("reading standard input; end it with Ctrl-D");
            }
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else {
            let name = escape::path(path);
            let file = File::open(path).map_err(|error| usage!("cannot read {name}: {error}"))?;
            (name, Box::new(file))
        };
        Ok(Self { name, stream: BufReader::with_capacity(1 << 16, source) })
    }

    pub fn read(&mut self) -> Result<Vec<u8>> {
        files::read_stream(&mut self.stream, &self.name, 0, files::MAX_DATA_BYTES)
    }

    pub fn blame(&self, invalid: Invalid) -> anyhow::Error {
        usage!("{}", invalid.in_file(&self.name))
    }
}
