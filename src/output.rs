//! Files that are written whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A file on its way. Making one proves that the place is writable, so do that before any long work. Dropping it
/// leaves nothing behind.
pub struct OutputFile {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl OutputFile {
    /// `inputs` are the files being read, which must never be replaced.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let is_input = path
            .canonicalize()
            .is_ok_and(|target| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)));
        ensure!(!is_input, "{} is the file being read; choose another name for the output", path.display());
        ensure!(!path.is_dir(), "{} is a folder; name a file to write", path.display());
        ensure!(path.is_file() || !path.exists(), "{} is not an ordinary file; name a file to write", path.display());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default, but this one becomes an ordinary file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = builder.prefix(".racview-").tempfile_in(folder).map_err(|error| {
            anyhow::anyhow!(
                "cannot write {}: {}. Choose a folder that exists and is writable",
                path.display(),
                error.kind()
            )
        })?;
        Ok(Self { path: path.to_owned(), temporary })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the content, then replaces any file of that name in one step.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self { path, temporary } = self;
        let commit = || -> Result<()> {
            let mut buffer = BufWriter::new(temporary.as_file());
            write(&mut buffer)?;
            buffer.flush()?;
            drop(buffer);
            temporary.persist(&path)?;
            Ok(())
        };
        commit().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn finish_with(self, bytes: &[u8]) -> Result<()> {
        self.finish(|out| Ok(out.write_all(bytes)?))
    }
}

/// Text from a disc or a user as part of a file name: letters and digits, joined by hyphens.
pub fn file_stem(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").to_lowercase().chars().take(60).collect();
    if stem.is_empty() { "unnamed".to_owned() } else { stem }
}
