//! The user's files, for reading. The readers of discs, maps and save states reach them only through here.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

pub use super::system::input::{Scratch, Stamp, demo, is_drive, is_file, is_folder, is_missing, neighbours, open};

/// A file that is open for reading.
pub trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// Where a seek leads, in a stream of `size` bytes that stands at `position`.
pub fn position_after(seek: SeekFrom, position: u64, size: u64) -> io::Result<u64> {
    let after = match seek {
        SeekFrom::Start(position) => Some(position),
        SeekFrom::End(step) => size.checked_add_signed(step),
        SeekFrom::Current(step) => position.checked_add_signed(step),
    };
    Ok(after.ok_or(io::ErrorKind::InvalidInput)?)
}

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
