//! What is kept between runs: readable, versioned JSON in the platform's folder for settings.
//!
//! Several windows and commands can run at once, so nobody saves a whole value. Each makes its change to what is in
//! the file at that moment, under a lock.

mod by_class;
mod json;
mod kept;
mod stored;
mod warnings;

use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use by_class::{ByClass, ClassKey};
pub use json::{decode_leniently, encode_changes, parse};
pub use kept::Kept;
use stored::NewerVersion;
pub use stored::{Read, Stored, check_version};
pub use warnings::Warnings;

use super::system::storage::{self, lock};
pub use super::system::storage::{config_dir, entries};
use crate::base::limits::PastLimit;
use crate::platform::output::OutputFile;

/// The stored value, or else the default.
pub fn load<T: Stored>(folder: &Path) -> Read<T> {
    let path = folder.join(T::FILE);
    if let Ok(read) = read_from(&path) {
        return read;
    }
    // Setting a damaged file aside is a change like any other, but a read-only folder must still be readable.
    let _lock = storage::exists(&path).then(|| lock(folder));
    read_or_set_aside(&path)
        .map_or_else(|error| Read { value: T::default(), warnings: vec![format!("{error:#}")] }, |found| found.read)
}

/// Changes what is stored, and gives the result. Fails rather than replace a file that it cannot read.
pub fn update<T: Stored>(folder: &Path, change: impl FnOnce(&mut T) -> Result<()>) -> Result<Read<T>> {
    let path = folder.join(T::FILE);
    let _lock = lock(folder).with_context(|| format!("cannot write {}", path.display()))?;
    let Found { mut read, text } = read_or_set_aside::<T>(&path)?;
    let before = read.value.clone();
    change(&mut read.value)?;
    if read.value != before || text.is_none() {
        storage::write(&path, &checked_text(&path, &read.value, text.as_deref())?)?;
    }
    Ok(read)
}

/// Reads the same format from a file that the user named, which is left as it is whatever it holds.
pub fn read_from<T: Stored>(path: &Path) -> Result<Read<T>> {
    Ok(T::decode(&read_text(path, T::MAX_BYTES)?)
        .with_context(|| format!("cannot use {}", path.display()))?
        .about(path))
}

/// Writes the same format to a file that the user named.
pub fn write_to<T: Stored>(file: OutputFile, value: &T) -> Result<()> {
    let text = checked_text(file.path(), value, None)?;
    file.finish_with(text.as_bytes())
}

/// It reads its own text back first, since a failed save is better than a good file replaced by one that will not load.
fn checked_text<T: Stored>(path: &Path, value: &T, old: Option<&str>) -> Result<String> {
    let checked = value.encode(old).and_then(|text| {
        ensure!(text.len() as u64 <= T::MAX_BYTES, "it would pass the limit of {} MiB", T::MAX_BYTES >> 20);
        T::decode(&text).map(|_| text)
    });
    checked.with_context(|| format!("cannot write {}", path.display()))
}

/// A small text file: UTF-8, or whatever its byte order mark says.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let read = || {
        ensure!(storage::size(path)? <= max_bytes, "it is larger than the limit of {} MiB", max_bytes >> 20);
        Ok(encoding_rs::UTF_8.decode(&storage::read(path)?).0.into_owned())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

struct Found<T> {
    read: Read<T>,
    text: Option<String>,
}

/// Reads a file of the settings folder, and moves a damaged one out of the way. After an error it must not be replaced.
fn read_or_set_aside<T: Stored>(path: &Path) -> Result<Found<T>> {
    if !storage::exists(path) {
        return Ok(Found { read: Read::default(), text: None });
    }
    let text = read_text(path, T::MAX_BYTES)?;
    match T::decode(&text) {
        Ok(read) => Ok(Found { read: read.about(path), text: Some(text) }),
        Err(error) if error.is::<NewerVersion>() || error.is::<PastLimit>() => {
            Err(error.context(format!("{} is left as it is", path.display())))
        }
        Err(error) => {
            let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
            let aside = names.find(|name| !storage::exists(name)).unwrap_or_default();
            let damage = format!("{} is damaged ({error:#})", path.display());
            storage::rename(path, &aside).with_context(|| format!("{damage} and cannot be set aside"))?;
            let warnings = vec![format!("{damage}. It is kept as {}", aside.display())];
            Ok(Found { read: Read { value: T::default(), warnings }, text: None })
        }
    }
}

/// Implements [`Stored`] for a plain struct that serde reads and writes.
#[cfg(feature = "viewer")]
macro_rules! stored_as_json {
    ($type:ty, $file:literal, version $version:literal) => {
        impl $crate::platform::store::Stored for $type {
            const FILE: &'static str = $file;
            const VERSION: u32 = $version;

            fn decode(text: &str) -> anyhow::Result<$crate::platform::store::Read<Self>> {
                $crate::platform::store::decode_leniently(text)
            }

            fn encode(&self, old: Option<&str>) -> anyhow::Result<String> {
                $crate::platform::store::encode_changes(self, old)
            }
        }
    };
}
#[cfg(feature = "viewer")]
pub(crate) use stored_as_json;
