//! Files that are written whole or not at all, and that replace only what they may.

mod folder;
mod kind;
mod set;
mod target;
mod temporary;

use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
pub use folder::{OutputFolder, make_folder};
pub use kind::FileKind;
pub use set::OutputSet;
use target::Target;
use tempfile::NamedTempFile;
use temporary::Unfinished;
pub use temporary::clean_up_and_exit;

use super::input::Stream;

/// Which existing files an output may replace. It never replaces a file that is being read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replace {
    /// Any file, as with `--force`.
    Yes,
    /// The file that the user named and was asked about. Those beside it must be of the kind that is written.
    #[default]
    Named,
    /// Only a file of the kind that is written.
    SameKind,
    /// No file.
    Refuse,
}

impl Replace {
    /// The rule for the files that go with the one that was named.
    pub fn for_the_others(self) -> Self {
        if self == Self::Named { Self::SameKind } else { self }
    }
}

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

    /// Writes the content, then gives the file its name in one step.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut set = OutputSet::default();
        set.add(self, write)?;
        set.finish()
    }

    /// The same, for content that is at hand.
    pub fn finish_with(self, bytes: &[u8]) -> Result<()> {
        self.finish(|out| Ok(out.write_all(bytes)?))
    }

    fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut buffer = BufWriter::new(self.temporary.as_file());
        write(&mut buffer)?;
        buffer.flush()?;
        // Otherwise a power cut could leave the name with no content.
        Ok(self.temporary.as_file().sync_all()?)
    }
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Text from a disc or a user as part of a file name: letters and digits, joined by hyphens.
pub fn file_stem(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").to_lowercase().chars().take(60).collect();
    // Windows keeps these for devices, whatever the extension.
    let is_port = ["com", "lpt"].iter().any(|port| {
        stem.strip_prefix(port).is_some_and(|rest| rest.chars().count() == 1 && rest.chars().all(char::is_numeric))
    });
    match stem.as_str() {
        "" => "unnamed".to_owned(),
        "con" | "prn" | "aux" | "nul" => stem + "-file",
        _ if is_port => stem + "-file",
        _ => stem,
    }
}
