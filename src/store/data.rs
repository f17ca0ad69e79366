//! An input or an answer. A large one stays in a file, so that memory does not grow with it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{files, hash};
use crate::text::escape;

#[derive(Clone, Debug)]
pub enum Data {
    Bytes(Vec<u8>),
    /// A file, with its SHA-256 if that is known already.
    File(PathBuf, Option<String>),
}

impl Data {
    pub const EMPTY: Self = Self::Bytes(Vec::new());

    /// A file of the user's, unless it is too large for a test.
    pub fn bounded_file(path: &Path) -> Result<Self> {
        if Self::file(path).size()? > files::MAX_DATA_BYTES {
            return Err(files::too_large(&escape::path(path), files::MAX_DATA_BYTES));
        }
        Ok(Self::file(path))
    }

    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into(), None)
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }

    pub fn open(&self) -> Result<Box<dyn BufRead + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::File(path, _) => Box::new(BufReader::with_capacity(1 << 16, files::open(path)?)),
        })
    }

    pub fn size(&self) -> Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::File(path, _) => {
                Ok(path.metadata().with_context(files::cannot_read(path))?.len())
            }
        }
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(&self) -> Result<bool> {
        Ok(io::Read::bytes(self.open()?)
            .all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())))
    }

    /// Its first bytes, up to `most`.
    pub fn head(&self, most: u64) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(self.open()?, most), &mut head)?;
        Ok(head)
    }

    pub fn sha256(&self) -> Result<String> {
        match self {
            Self::Bytes(bytes) => Ok(hash::of_bytes(bytes)),
            Self::File(_, Some(known)) => Ok(known.clone()),
            Self::File(path, None) => hash::of_file(path).with_context(files::cannot_read(path)),
        }
    }

    /// The start of a cache key for what is made from it.
    pub fn key(&self) -> Result<hash::Key> {
        Ok(hash::Key::default().with(self.sha256()?))
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            Self::File(path, _) => files::read(&path, files::MAX_DATA_BYTES),
        }
    }

    /// Writes a new file, with the usual permissions, in a folder that exists.
    pub fn write_to(&self, target: &Path) -> Result<()> {
        let written = match self {
            Self::Bytes(bytes) => fs::write(target, bytes),
            Self::File(path, _) => {
                let mut source = files::open(path)?;
                File::create(target).and_then(|mut file| io::copy(&mut source, &mut file)).map(drop)
            }
        };
        written.with_context(files::cannot_write(target))
    }
}
