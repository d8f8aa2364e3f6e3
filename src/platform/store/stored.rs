//! What every stored format has: a version, and warnings beside its value.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// A value that is stored as a JSON object with a `version` key. It must read every earlier version too.
pub trait Stored: Clone + Default + PartialEq {
    /// Its name in the settings folder.
    const FILE: &'static str;
    const VERSION: u32;
    const MAX_BYTES: u64 = 16 << 20;

    /// A part that cannot be used should cost only itself and a warning.
    fn decode(text: &str) -> Result<Read<Self>>;

    /// `old` is the text that this value was changed from. What was not understood in it must be kept.
    fn encode(&self, old: Option<&str>) -> Result<String>;
}

/// A value from a file, with what the user should hear about the file.
#[derive(Clone, Debug, Default)]
pub struct Read<T> {
    pub value: T,
    pub warnings: Vec<String>,
}

impl<T> Read<T> {
    /// Names the file in each warning.
    pub fn about(mut self, path: &Path) -> Self {
        for warning in &mut self.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        self
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a newer racview wrote it (format {0}). Update racview to use it")]
pub(super) struct NewerVersion(u64);

/// The version of a stored text, which must not be newer than this racview's.
pub fn check_version<T: Stored>(text: &str) -> Result<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u64>,
    }
    let Versioned { version } = serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_data() {
            "it is not a JSON object with a whole version number"
        } else {
            "it is not valid JSON"
        };
        anyhow::Error::new(error).context(cause)
    })?;
    let version = version.context("it has no version number, so racview did not write it")?;
    ensure!(version <= T::VERSION.into(), NewerVersion(version));
    Ok(version as u32)
}
