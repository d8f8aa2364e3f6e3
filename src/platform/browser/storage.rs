//! The folder of settings is the browser's local storage, with a key for each path. Any other path is a given file.

use std::collections::BTreeSet;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{host, input};

/// Other pages of the same site share the storage.
const FOLDER: &str = "racview";

pub fn config_dir() -> Result<PathBuf> {
    Ok(FOLDER.into())
}

fn stored(path: &Path) -> Result<Option<String>> {
    if !path.starts_with(FOLDER) {
        return Ok(None);
    }
    host::stored_text(&path.to_string_lossy()).map_err(host::error)
}

pub fn exists(path: &Path) -> bool {
    matches!(stored(path), Ok(Some(_))) || input::is_file(path)
}

pub fn size(path: &Path) -> Result<u64> {
    match stored(path)? {
        Some(text) => Ok(text.len() as u64),
        None => Ok(input::open(path)?.seek(SeekFrom::End(0))?),
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    if let Some(text) = stored(path)? {
        return Ok(text.into_bytes());
    }
    let mut bytes = Vec::new();
    input::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    let written = host::store(&path.to_string_lossy(), Some(text));
    written.map_err(host::error).context("the browser's storage for this page is full or switched off")
}

pub fn rename(path: &Path, new: &Path) -> Result<()> {
    write(new, &stored(path)?.context("it has gone")?)?;
    host::store(&path.to_string_lossy(), None).map_err(host::error)
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entry_of = |key: String| Some(folder.join(Path::new(&key).strip_prefix(folder).ok()?.iter().next()?));
    let entries: BTreeSet<PathBuf> = host::stored_keys().unwrap_or_default().into_iter().filter_map(entry_of).collect();
    entries.into_iter().collect()
}

/// Local storage has no locks. A change reads and writes within one turn of the page, and a user acts in one tab at a time.
pub struct Lock;

pub fn lock(_: &Path) -> Result<Lock> {
    Ok(Lock)
}
