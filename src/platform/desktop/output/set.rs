//! Several files that get their names together, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::target::Target;
use super::temporary::{self, Unfinished};
use super::{OutputFile, folder_of};

/// Files that are written and wait for their names. Dropping it leaves nothing behind.
#[derive(Default)]
pub struct OutputSet {
    changes: Vec<Change>,
    listed: Vec<Unfinished>,
}

struct Change {
    target: Target,
    /// The new content, or none if the file is to go.
    content: Option<TempPath>,
}

/// A change that has been made, with the file that was there before.
struct Made {
    file: PathBuf,
    old: Option<TempPath>,
}

impl OutputSet {
    /// Writes a file's content, so that a full disk shows before any file is replaced.
    pub fn add(&mut self, file: OutputFile, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        file.fill(write).with_context(|| file.target.failure())?;
        self.changes.push(Change { target: file.target, content: Some(file.temporary.into_temp_path()) });
        self.listed.push(file.listed);
        Ok(())
    }

    /// Adds a file that is on the target's file system already, or with `None` removes the target.
    pub(super) fn add_change(&mut self, target: Target, content: Option<TempPath>) {
        self.changes.push(Change { target, content });
    }

    /// Gives every file its name. If one cannot have it, the old files come back.
    pub fn finish(self) -> Result<()> {
        for change in &self.changes {
            change.target.check()?;
        }
        let _no_signal_stops_it = temporary::unfinished();
        let count = self.changes.len();
        let mut made = Vec::new();
        for (number, change) in (1..).zip(self.changes) {
            let failure = change.target.failure();
            if let Err(error) = change.make(number == count, &mut made) {
                made.into_iter().rev().for_each(Made::undo);
                return Err(error).context(failure);
            }
        }
        Ok(())
    }
}

impl Change {
    fn make(self, is_last: bool, made: &mut Vec<Made>) -> io::Result<()> {
        let file = self.target.file;
        // Nothing can fail after the last, so it replaces the old file in one step.
        if !is_last || self.content.is_none() {
            made.push(Made { old: set_aside(&file)?, file: file.clone() });
        }
        match self.content {
            Some(content) => Ok(content.persist(&file)?),
            None => Ok(()),
        }
    }
}

/// Gives a file a temporary name, under which it goes when that is dropped.
fn set_aside(file: &Path) -> io::Result<Option<TempPath>> {
    if file.symlink_metadata().is_err() {
        return Ok(None);
    }
    let aside = temporary::builder().make_in(folder_of(file), |name| fs::rename(file, name))?;
    Ok(Some(aside.into_temp_path()))
}

impl Made {
    fn undo(self) {
        match self.old {
            Some(old) => {
                if let Err(failed) = old.persist(&self.file) {
                    // It is better kept under an odd name than lost.
                    _ = failed.path.keep();
                }
            }
            None => _ = fs::remove_file(&self.file),
        }
    }
}
