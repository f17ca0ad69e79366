//! SHA-256 for manifests, cache keys and seeds.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

pub fn of_bytes(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn of_file(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    of_written(|hasher| io::copy(&mut file, hasher).map(drop))
}

/// The hash of what `write` writes.
pub fn of_written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    struct Hasher(Sha256);
    impl Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut hasher = Hasher(Sha256::new());
    write(&mut hasher)?;
    Ok(hex::encode(hasher.0.finalize()))
}

/// A hash of several parts. Each is length-prefixed, so that no two lists collide.
#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_all<P: AsRef<[u8]>>(self, parts: impl IntoIterator<Item = P>) -> Self {
        parts.into_iter().fold(self, Self::with).with([])
    }

    pub fn bytes(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    /// 32 hexadecimal digits: short enough for a path that people read.
    pub fn name(self) -> String {
        hex::encode(&self.bytes()[..16])
    }
}
