//! The user's files, for reading. The readers of discs, maps and save states reach them only through here.

use std::io::{Read, Seek};
use std::path::PathBuf;

pub use super::system::input::{Scratch, Stamp, demo, is_drive, is_file, is_folder, is_missing, neighbours, open};

/// A file that is open for reading.
pub trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// What kind of path a user is asked for.
#[derive(Clone, PartialEq)]
pub enum Wanted {
    /// A disc or a level that is to be opened, perhaps with files that go with it.
    Source,
    FileToRead,
    Folder,
    /// With a name to suggest.
    FileToWrite(String),
}

/// What came of asking for a path.
pub enum Choice {
    Path(PathBuf),
    Cancelled,
    /// The system turned out to have no dialog.
    NoDialog,
}
