//! Outputs in the file system. Each is written under a temporary name, and gets its own in one step.

mod folder;
mod set;
mod target;
mod temporary;

use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
pub use folder::{OutputFolder, make_folder};
pub use set::OutputSet;
use target::Target;
use tempfile::NamedTempFile;
use temporary::Unfinished;
pub use temporary::clean_up_and_exit;

use crate::platform::input::Stream;
use crate::platform::output::{FileKind, Replace, folder_of};

/// A file on its way. Making one proves that the place is writable, so do that before any long work. Dropping it
/// leaves nothing behind.
pub struct OutputFile {
    target: Target,
    temporary: NamedTempFile,
    listed: Unfinished,
}

impl OutputFile {
    /// A file that replaces whatever has its name, except for `inputs`, the files being read.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(path, inputs, FileKind::UNIQUE, Replace::Named)
    }

    /// A file of this `kind`, which replaces only what `replace` allows.
    pub fn create_with(path: &Path, inputs: &[PathBuf], kind: FileKind, replace: Replace) -> Result<Self> {
        Self::at(Target::new(path, inputs, kind, replace)?)
    }

    fn at(target: Target) -> Result<Self> {
        let mut builder = temporary::builder();
        // Temporary files are private by default, but this one becomes an ordinary file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let made = Unfinished::make(|| builder.tempfile_in(folder_of(&target.file)));
        let (temporary, listed) = made.map_err(|error| {
            let path = target.path.display();
            anyhow!("cannot write {path}: {}. Choose a folder that exists and is writable", error.kind())
        })?;
        target.pass_permissions_to(temporary.path());
        Ok(Self { target, temporary, listed })
    }

    /// The name that it will have.
    pub fn path(&self) -> &Path {
        &self.target.path
    }

    /// Writes content that does not come from start to end.
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut file = self.temporary.as_file();
        let written = file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes));
        written.with_context(|| self.target.failure())
    }

    /// The bytes that it has so far.
    pub fn size(&self) -> Result<u64> {
        Ok(self.temporary.as_file().metadata()?.len())
    }

    /// Opens what has been written so far, to check it.
    pub fn read_back(&self) -> Result<Box<dyn Stream>> {
        Ok(Box::new(self.temporary.reopen()?))
    }

    /// Where another program can write the content.
    #[cfg(feature = "viewer")]
    pub(super) fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut buffer = BufWriter::new(self.temporary.as_file());
        write(&mut buffer)?;
        buffer.flush()?;
        // Otherwise a power cut could leave the name with no content.
        Ok(self.temporary.as_file().sync_all()?)
    }
}
