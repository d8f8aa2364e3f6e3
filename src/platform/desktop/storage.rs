//! The folder of settings, and small files that are read whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::output::OutputFile;

/// `RACVIEW_CONFIG_DIR`, or else the platform's folder.
pub fn config_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("RACVIEW_CONFIG_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::config_dir()?.join("racview")))
        .context("there is no folder for settings; name one in RACVIEW_CONFIG_DIR")
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn size(path: &Path) -> Result<u64> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not an ordinary file");
    Ok(metadata.len())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(fs::read(path)?)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    OutputFile::create(path, &[])?.finish_with(text.as_bytes())
}

pub fn rename(path: &Path, new: &Path) -> Result<()> {
    Ok(fs::rename(path, new)?)
}

/// What a folder of the settings holds. One that is not there holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Keeps other windows and commands out of a folder until it is dropped, or the program dies.
pub struct Lock {
    _file: File,
}

pub fn lock(folder: &Path) -> Result<Lock> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).append(true).read(true).open(folder.join(".lock"))?;
    match file.lock() {
        // Some network drives have no locks. Saving without one is better than not saving.
        Err(error) if error.kind() != std::io::ErrorKind::Unsupported => Err(error.into()),
        _ => Ok(Lock { _file: file }),
    }
}
