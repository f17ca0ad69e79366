//! Unpacks a zip into the cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::{CompressionMethod as Method, ZipArchive};

use crate::error::usage;
use crate::store::cache::Cache;
use crate::store::{files, hash};
use crate::text::{escape, units};

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 4096 * units::MIB;
const MAX_LINK_BYTES: u64 = 4096;

pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&&*files::extension(path)) && path.is_file()
}

/// The name that a problem at `path` goes by. Polygon adds `-7$linux` and the like to its zips.
pub fn short_name(path: &Path) -> String {
    let stem = files::stem(path);
    match stem.split_once('$') {
        _ if !is_zip(path) => files::name(path),
        Some((revision, _)) => {
            revision.rsplit_once('-').map_or(revision, |(name, _)| name).to_owned()
        }
        None => stem,
    }
}

/// The folder that holds what the zip at `path` does. Any other path is returned as it is.
pub fn unpacked(path: &Path, cache: &Cache) -> Result<PathBuf> {
    if !is_zip(path) {
        return Ok(path.to_owned());
    }
    let name = escape::path(path);
    let mut archive = ZipArchive::new(io::BufReader::new(files::open(path)?))
        .map_err(|why| usage!("{name} is not a zip that can be read: {why}"))?;
    check_size(&mut archive).map_err(|why| usage!("{name}: {why}"))?;
    let top = short_name(path).trim_start_matches('.').to_owned();
    let key = hash::Key::default().with(hash::of_file(path)?).with(&top);
    let entry = cache.find_or_make(&format!("zip-{}", key.name()), |folder| {
        unpack(&mut archive, &folder.join(&top)).with_context(|| format!("cannot unpack {name}"))
    })?;
    let folder = entry.folder.join(top);
    Ok(match &files::entries(&folder)[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder,
    })
}

type Zip = ZipArchive<io::BufReader<File>>;

fn check_size(archive: &mut Zip) -> Result<()> {
    if archive.len() > MAX_ENTRIES {
        return Err(usage!(
            "it has more than the limit of {MAX_ENTRIES} files; unpack it yourself"
        ));
    }
    let sizes = (0..archive.len()).map(|at| Ok(u128::from(archive.by_index_raw(at)?.size())));
    if sizes.sum::<Result<u128>>()? > MAX_BYTES.into() {
        return Err(usage!(
            "it unpacks to more than the limit of {}; unpack it yourself",
            units::size(MAX_BYTES)
        ));
    }
    Ok(())
}

/// Links are made last, so that nothing is ever written through one.
fn unpack(archive: &mut Zip, folder: &Path) -> Result<()> {
    let damaged = |why: &dyn std::fmt::Display| usage!("{why}");
    let mut links = Vec::new();
    files::create_folder(folder)?;
    for index in 0..archive.len() {
        crate::interrupt::check()?;
        let (method, is_locked) =
            archive.by_index_raw(index).map(|file| (file.compression(), file.encrypted()))?;
        if is_locked || ![Method::STORE, Method::DEFLATE].contains(&method) {
            let known = [
                (Method::BZIP2, "bzip2"),
                (Method::LZMA, "LZMA"),
                (Method::XZ, "xz"),
                (Method::ZSTD, "Zstandard"),
                (Method::DEFLATE64, "Deflate64"),
                (Method::PPMD, "PPMd"),
            ];
            let name = known
                .iter()
                .find(|known| known.0 == method)
                .map_or("an unknown method", |known| known.1);
            let name = if is_locked { "a password" } else { name };
            return Err(usage!(
                "it is packed with {name}, which is not supported; unpack it yourself, or zip it with Deflate"
            ));
        }
        let mut file = archive.by_index(index).map_err(|why| damaged(&why))?;
        // Some Windows tools write backslashes.
        let name = file.name().map_err(|why| damaged(&why))?.replace('\\', "/");
        let inner = path_clean::clean(&name);
        if inner.is_absolute() || inner.starts_with("..") || name.contains('\0') {
            return Err(usage!("`{name}` would lie outside its folder"));
        }
        let (path, size) = (folder.join(&inner), file.size());
        if name.ends_with('/') {
            files::create_folder(&path)?;
            continue;
        }
        files::create_folder(files::parent(&path))?;
        if file.is_symlink() {
            let mut target = String::new();
            file.take(MAX_LINK_BYTES).read_to_string(&mut target).map_err(|why| damaged(&why))?;
            links.push((inner, target));
            continue;
        }
        let mut out = File::create(&path).with_context(files::cannot_write(&path))?;
        match io::copy(&mut file.by_ref().take(size + 1), &mut out) {
            Ok(written) if written == size => {}
            Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error.into()),
            _ => return Err(usage!("`{name}` is damaged")),
        }
    }
    for (inner, target) in &links {
        let leads_to = path_clean::clean(inner.parent().unwrap_or(inner).join(target));
        let path = folder.join(inner);
        let is_contained = !leads_to.is_absolute() && !leads_to.starts_with("..");
        if !is_contained || std::os::unix::fs::symlink(target, &path).is_err() {
            return Err(usage!("the link `{}` leads out of its folder", escape::path(inner)));
        }
    }
    // A chain of links may leave by steps that each stay inside.
    let leaves = |inner: &Path| {
        fs::canonicalize(folder.join(inner)).is_ok()
            && !files::is_inside(&folder.join(inner), folder)
    };
    match links.iter().find(|(inner, _)| leaves(inner)) {
        Some((inner, _)) => {
            Err(usage!("the link `{}` leads out of its folder", escape::path(inner)))
        }
        None => Ok(()),
    }
}
