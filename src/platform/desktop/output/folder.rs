//! A folder of files that appear together.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::{TempDir, TempPath};

use super::target::Target;
use super::temporary::{self, Unfinished};
use super::{FileKind, OutputFile, OutputSet, Replace, folder_of};

/// Makes a folder, and those above it, unless it is there.
pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// A folder on its way, new or not. Making one proves that the place is writable; dropping it leaves nothing behind.
pub struct OutputFolder {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    replace: Replace,
    staging: TempDir,
    _listed: Unfinished,
}

impl OutputFolder {
    /// A folder whose files replace those of the same name and kind, except for `inputs`, the files being read.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(path, inputs, Replace::Named)
    }

    /// A folder whose files replace what `replace` allows. The ending of each name tells its kind.
    pub fn create_with(path: &Path, inputs: &[PathBuf], replace: Replace) -> Result<Self> {
        ensure!(path.is_dir() || !path.exists(), "{} is a file; name a folder to write into", path.display());
        let place = if path.is_dir() { path } else { folder_of(path) };
        let (staging, listed) = Unfinished::make(|| temporary::builder().tempdir_in(place)).map_err(|error| {
            anyhow!("cannot write {}: {}. Choose a place that exists and is writable", path.display(), error.kind())
        })?;
        let replace = replace.for_the_others();
        Ok(Self { path: path.to_owned(), inputs: inputs.to_vec(), replace, staging, _listed: listed })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a file. Its `name` must be one that racview made, or that went through [`crate::platform::output::file_stem`].
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::write(self.staging.path().join(name), bytes)
            .with_context(|| format!("cannot write {}", self.path.join(name).display()))
    }

    /// Puts all of the files in place, or none, and tells how many there are.
    pub fn finish(self) -> Result<usize> {
        self.finish_series(|_| false)
    }

    /// The same for a numbered series, such as frames. Old files whose names are of the series go.
    pub fn finish_series(self, is_of_series: impl Fn(&str) -> bool) -> Result<usize> {
        let failure = || format!("cannot write {}", self.path.display());
        let names = names_in(self.staging.path()).with_context(failure)?;
        if !self.path.exists() {
            fs::rename(self.staging.path(), &self.path).with_context(failure)?;
            return Ok(names.len());
        }
        let mut set = OutputSet::default();
        for name in &names {
            let staged = self.staging.path().join(name);
            let target = self.target(name)?;
            if target.file == target.path {
                target.pass_permissions_to(&staged);
                set.add_change(target, Some(TempPath::try_from_path(staged)?));
            } else {
                // A link stays a link, and may lead to another file system.
                set.add_bytes(OutputFile::at(target)?, &fs::read(staged)?)?;
            }
        }
        for name in names_in(&self.path).with_context(failure)?.difference(&names) {
            if name.to_str().is_some_and(&is_of_series) {
                let mut target = self.target(name)?;
                // Of a link, only the link goes.
                target.file.clone_from(&target.path);
                set.add_change(target, None);
            }
        }
        set.finish()?;
        Ok(names.len())
    }

    fn target(&self, name: &OsString) -> Result<Target> {
        let path = self.path.join(name);
        let kind = match path.extension().and_then(|ending| ending.to_str()) {
            Some("png") => FileKind::PNG,
            Some("csv") => FileKind::TABLE,
            Some("bin") => FileKind::BYTES,
            _ => FileKind::UNIQUE,
        };
        Target::new(&path, &self.inputs, kind, self.replace)
    }
}

fn names_in(folder: &Path) -> std::io::Result<BTreeSet<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}
