//! Several files that appear together or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

use crate::output::OutputFile;

/// A folder on its way, new or not. Making one proves that the place is writable; dropping it leaves nothing behind.
pub struct OutputFolder {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    staging: TempDir,
}

impl OutputFolder {
    /// `inputs` are the files being read, which must never be replaced.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        ensure!(path.is_dir() || !path.exists(), "{} is a file; name a folder to write into", path.display());
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let staging = TempDir::with_prefix_in(".racview-", if path.is_dir() { path } else { parent });
        let staging = staging.map_err(|error| {
            anyhow!("cannot write {}: {}. Choose a place that exists and is writable", path.display(), error.kind())
        })?;
        Ok(Self { path: path.to_owned(), inputs: inputs.to_vec(), staging })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `name` must be one that racview made, or that went through [`crate::output::file_stem`].
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let target = self.path.join(name);
        if target.exists() {
            OutputFile::create(&target, &self.inputs)?;
        }
        fs::write(self.staging.path().join(name), bytes).with_context(|| format!("cannot write {}", target.display()))
    }

    /// Puts the files in place, over any of the same names, and tells how many there are.
    pub fn finish(self) -> Result<usize> {
        let commit = || -> Result<usize> {
            let files = fs::read_dir(self.staging.path())?.collect::<Result<Vec<_>, _>>()?;
            fs::create_dir_all(&self.path)?;
            files.iter().try_for_each(|file| fs::rename(file.path(), self.path.join(file.file_name())))?;
            Ok(files.len())
        };
        commit().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
