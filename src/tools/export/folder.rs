//! Several files that appear together.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

use crate::base::phrases::short_list;
use crate::platform::output::{OutputFile, TEMPORARY_PREFIX, Unfinished, folder_of};

/// A folder on its way, new or not. Making one proves that the place is writable; dropping it leaves nothing behind.
pub struct OutputFolder {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    staging: TempDir,
    _listed: Unfinished,
}

impl OutputFolder {
    /// `inputs` are the files being read, which must never be replaced.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        ensure!(path.is_dir() || !path.exists(), "{} is a file; name a folder to write into", path.display());
        let made = Unfinished::make(|| {
            TempDir::with_prefix_in(TEMPORARY_PREFIX, if path.is_dir() { path } else { folder_of(path) })
        });
        let (staging, listed) = made.map_err(|error| {
            anyhow!("cannot write {}: {}. Choose a place that exists and is writable", path.display(), error.kind())
        })?;
        Ok(Self { path: path.to_owned(), inputs: inputs.to_vec(), staging, _listed: listed })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `name` must be one that racview made, or that went through [`crate::platform::output::file_stem`].
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::write(self.staging.path().join(name), bytes)
            .with_context(|| format!("cannot write {}", self.path.join(name).display()))
    }

    /// Puts the files in place, over any of the same names, and tells how many there are. One that cannot be written
    /// does not stop the others.
    pub fn finish(self) -> Result<usize> {
        let names = fs::create_dir_all(&self.path)
            .and_then(|()| fs::read_dir(self.staging.path())?.collect::<Result<Vec<_>, _>>());
        let files = names.with_context(|| format!("cannot write {}", self.path.display()))?;
        let put = |file: &fs::DirEntry| {
            let target = self.path.join(file.file_name());
            match target.symlink_metadata() {
                // What is there keeps its permissions, and a link stays a link.
                Ok(_) => OutputFile::create(&target, &self.inputs)?.finish_with(&fs::read(file.path())?),
                Err(_) => {
                    fs::rename(file.path(), &target).with_context(|| format!("cannot write {}", target.display()))
                }
            }
        };
        let failures: Vec<String> =
            files.iter().filter_map(|file| put(file).err()).map(|error| format!("{error:#}")).collect();
        ensure!(
            failures.is_empty(),
            "{} of {} files were written: {}",
            files.len() - failures.len(),
            files.len(),
            short_list(&failures)
        );
        Ok(files.len())
    }
}
