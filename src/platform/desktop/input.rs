//! The user's files, in the file system.

use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, anyhow, ensure};

use crate::platform::input::Stream;
use crate::platform::output::folder_of;

/// No custom map is larger than this.
const LARGEST_MAP: u64 = 128 << 20;

/// The demo disc, as gzip.
pub fn demo() -> Result<Box<dyn Stream>> {
    Ok(Box::new(Cursor::new(include_bytes!("../../../assets/demo.iso.gz"))))
}

/// Opens a file or a drive. An error does not name it.
pub fn open(path: &Path) -> Result<Box<dyn Stream>> {
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no such file. Check its name"),
        ErrorKind::PermissionDenied => anyhow!("you may not read it. Check its permissions"),
        _ => error.into(),
    };
    let metadata = path.metadata().map_err(explain)?;
    ensure!(!metadata.is_dir(), "it is a folder");
    // A drive can be read in place, but opening a pipe would wait for ever.
    #[cfg(unix)]
    ensure!(
        metadata.is_file() || std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()),
        "it is a pipe or a device, which cannot be read in place. Save it to a file first"
    );
    // On Windows an open file can block the tool that rebuilds it, so a map is read whole and let go.
    if cfg!(windows) && metadata.len() <= LARGEST_MAP {
        return Ok(Box::new(Cursor::new(fs::read(path).map_err(explain)?)));
    }
    Ok(Box::new(File::open(path).map_err(explain)?))
}

/// Whether nothing has this name, as opposed to something that may not be looked at.
pub fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether a folder is the root of a file system.
pub fn is_drive(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let Some(parent) = folder.parent() else { return true };
    #[cfg(unix)]
    let device = |path: &Path| path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata));
    #[cfg(not(unix))]
    let device = |_: &Path| ();
    device(parent) != device(&folder)
}

/// All that is in the same folder as a file, that file included.
pub fn neighbours(path: &Path) -> Vec<PathBuf> {
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| path.with_file_name(entry.file_name())).collect()
}

/// The state of a file at one moment, by which a later change to it shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    path: PathBuf,
    state: Option<FileState>,
}

#[derive(Clone, Debug, PartialEq)]
struct FileState {
    size: u64,
    modified: Option<SystemTime>,
    /// A tool can set the time above back to what it was, but not this one.
    #[cfg(unix)]
    changed: [i64; 2],
}

impl Stamp {
    /// Take it before reading the file.
    pub fn of(path: &Path) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let state = path.metadata().ok().map(|metadata| FileState {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: [metadata.ctime(), metadata.ctime_nsec()],
        });
        Self { path: path.to_owned(), state }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file has been written to, replaced or removed since.
    pub fn is_outdated(&self) -> bool {
        *self != Self::of(&self.path)
    }
}

/// Room for an input that is unpacked and too large for memory. It has no name, and goes when it is dropped.
pub struct Scratch(File);

impl Scratch {
    pub fn new() -> Result<Self> {
        tempfile::tempfile().map(Self).map_err(no_room)
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        // Discs are padded with zeros, which a hole stores for nothing.
        let appended = if bytes.chunks(4096).all(|page| page == &[0; 4096][..page.len()]) {
            self.0.seek_relative(bytes.len() as i64)
        } else {
            self.0.write_all(bytes)
        };
        appended.map_err(no_room)
    }

    /// Opens all that was appended for reading.
    pub fn finish(mut self) -> Result<Box<dyn Stream>> {
        self.0.stream_position().and_then(|size| self.0.set_len(size)).map_err(no_room)?;
        Ok(Box::new(self.0))
    }
}

fn no_room(error: io::Error) -> anyhow::Error {
    let folder = std::env::temp_dir();
    anyhow!("cannot unpack it in {}: {}. Unpack it yourself, or set TMPDIR", folder.display(), error.kind())
}
