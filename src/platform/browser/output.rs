//! A file is a download, and a folder is a download of a zip. The browser finds each a free name, so none replaces a file.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::host;
use crate::platform::input::Stream;
use crate::platform::output::{FileKind, Replace};

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file on its way.
pub struct OutputFile {
    path: PathBuf,
    content: Mutex<Cursor<Vec<u8>>>,
}

impl OutputFile {
    pub fn create(path: &Path, _inputs: &[PathBuf]) -> Result<Self> {
        Ok(Self { path: path.to_owned(), content: Mutex::default() })
    }

    pub fn create_with(path: &Path, inputs: &[PathBuf], _: FileKind, _: Replace) -> Result<Self> {
        Self::create(path, inputs)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut content = locked(&self.content);
        content.set_position(offset);
        Ok(content.write_all(bytes)?)
    }

    pub fn size(&self) -> Result<u64> {
        Ok(locked(&self.content).get_ref().len() as u64)
    }

    pub fn read_back(&self) -> Result<Box<dyn Stream>> {
        Ok(Box::new(Cursor::new(locked(&self.content).get_ref().clone())))
    }
}

/// Files that are downloaded once all of them are written.
#[derive(Default)]
pub struct OutputSet(Vec<OutputFile>);

impl OutputSet {
    pub fn add(&mut self, file: OutputFile, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write(&mut *locked(&file.content))?;
        self.0.push(file);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        for file in self.0 {
            host::download(&name_of(&file.path), locked(&file.content).get_ref());
        }
        Ok(())
    }
}

/// Downloads go where the browser puts them.
pub fn make_folder(_: &Path) -> Result<()> {
    Ok(())
}

/// A folder on its way.
pub struct OutputFolder {
    path: PathBuf,
    files: Mutex<BTreeMap<String, Vec<u8>>>,
}

impl OutputFolder {
    pub fn create(path: &Path, _inputs: &[PathBuf]) -> Result<Self> {
        Ok(Self { path: path.to_owned(), files: Mutex::default() })
    }

    pub fn create_with(path: &Path, inputs: &[PathBuf], _: Replace) -> Result<Self> {
        Self::create(path, inputs)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        locked(&self.files).insert(name.to_owned(), bytes.to_vec());
        Ok(())
    }

    /// Tells how many files there are.
    pub fn finish(self) -> Result<usize> {
        let files = locked(&self.files);
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files.iter() {
            archive.start_file(name, zip::write::SimpleFileOptions::default())?;
            archive.write_all(bytes)?;
        }
        host::download(&format!("{}.zip", name_of(&self.path)), archive.finish()?.get_ref());
        Ok(files.len())
    }

    /// A new zip has no old files of the series.
    pub fn finish_series(self, _is_of_series: impl Fn(&str) -> bool) -> Result<usize> {
        self.finish()
    }
}
