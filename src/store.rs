//! What is kept between runs: readable, versioned JSON in the platform's folder for settings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::output::OutputFile;

/// Bytes of one stored file.
const MOST_BYTES: u64 = 64 << 20;

/// A struct that is stored as a JSON object, with a `version` key added. It must read every earlier version too.
pub trait Stored: Serialize + DeserializeOwned + Default {
    /// Its name in the settings folder.
    const FILE: &'static str;
    const VERSION: u32;
}

/// `RACVIEW_CONFIG_DIR`, or else the platform's folder.
pub fn config_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("RACVIEW_CONFIG_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::config_dir()?.join("racview")))
        .context("there is no folder for settings; name one in RACVIEW_CONFIG_DIR")
}

/// The stored value, or the default and perhaps a warning for the user.
pub fn load<T: Stored>() -> (T, Option<String>) {
    config_dir().map_or_else(|error| (T::default(), Some(error.to_string())), |folder| load_in(&folder))
}

pub fn save<T: Stored>(value: &T) -> Result<()> {
    save_in(&config_dir()?, value)
}

pub fn load_in<T: Stored>(folder: &Path) -> (T, Option<String>) {
    match take_stock(&folder.join(T::FILE)) {
        Ok(Found::Value(value)) => (value, None),
        Ok(Found::Nothing) => (T::default(), None),
        Ok(Found::SetAside(message)) => (T::default(), Some(message)),
        Err(error) => (T::default(), Some(format!("{error:#}"))),
    }
}

/// Fails rather than replace a file that is unreadable or of a newer version.
pub fn save_in<T: Stored>(folder: &Path, value: &T) -> Result<()> {
    let path = folder.join(T::FILE);
    take_stock::<T>(&path)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    write_to(OutputFile::create(&path, &[])?, value)
}

/// Reads the same format from a file that the user named, which is left as it is whatever it holds.
pub fn read_from<T: Stored>(path: &Path) -> Result<T> {
    decode(&read_text(path, MOST_BYTES)?).with_context(|| format!("cannot use {}", path.display()))
}

pub fn write_to<T: Stored>(file: OutputFile, value: &T) -> Result<()> {
    let Value::Object(fields) = serde_json::to_value(value)? else { bail!("{} must hold a JSON object", T::FILE) };
    let mut object = Map::from_iter([("version".to_owned(), T::VERSION.into())]);
    object.extend(fields);
    let text = format!("{:#}\n", Value::Object(object));
    // JSON has no NaN, for one: better a failed save than a good file replaced by one that will not load.
    decode::<T>(&text).with_context(|| format!("cannot write {}", file.path().display()))?;
    file.finish_with(text.as_bytes())
}

/// A small text file: UTF-8, or whatever its byte order mark says.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let read = || {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not an ordinary file");
        ensure!(metadata.len() <= most_bytes, "it is larger than the limit of {} MiB", most_bytes >> 20);
        Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

#[derive(Debug)]
struct NewerVersion(u64);

impl std::fmt::Display for NewerVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "a newer racview wrote it (format {}). Update racview to use it", self.0)
    }
}

impl std::error::Error for NewerVersion {}

fn decode<T: Stored>(text: &str) -> Result<T> {
    let value: Value = serde_json::from_str(text).context("it is not valid JSON")?;
    let version = value["version"].as_u64().context("it has no version number, so racview did not write it")?;
    ensure!(version <= T::VERSION.into(), NewerVersion(version));
    Ok(serde_json::from_value(value)?)
}

enum Found<T> {
    Value(T),
    Nothing,
    SetAside(String),
}

/// Reads a file of the settings folder, and moves a damaged one out of the way. After an error it must not be replaced.
fn take_stock<T: Stored>(path: &Path) -> Result<Found<T>> {
    if !path.exists() {
        return Ok(Found::Nothing);
    }
    match decode(&read_text(path, MOST_BYTES)?) {
        Ok(value) => Ok(Found::Value(value)),
        Err(error) if error.is::<NewerVersion>() => Err(error.context(format!("{} is left as it is", path.display()))),
        Err(error) => {
            let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
            let aside = names.find(|name| !name.exists()).unwrap_or_default();
            let damage = format!("{} is damaged ({error:#})", path.display());
            fs::rename(path, &aside).with_context(|| format!("{damage} and cannot be set aside"))?;
            Ok(Found::SetAside(format!("{damage}. It is kept as {}", aside.display())))
        }
    }
}
