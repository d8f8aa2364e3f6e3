//! The temporary files of outputs, which must go even when a signal ends the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How the name of every temporary file and folder starts.
const TEMPORARY_PREFIX: &str = ".racview-";

/// The temporary files and folders that exist now.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub(super) fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    builder
}

/// Locks the list. A signal cannot end the program while it is locked.
pub(super) fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file, and ends the program. For a signal, after which nothing is dropped.
pub fn clean_up_and_exit(status: i32) -> ! {
    let paths = unfinished();
    for path in paths.iter() {
        // Nothing more can be done about one that will not go.
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    std::process::exit(status)
}

/// Keeps a temporary path on the list that [`clean_up_and_exit`] removes.
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    /// Makes something temporary, with no moment at which it exists and is not listed.
    pub(super) fn make<T: AsRef<Path>>(make: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<(T, Self)> {
        let mut paths = unfinished();
        let made = make()?;
        let path = made.as_ref().to_owned();
        paths.insert(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}
