//! Files that are written whole or not at all, and that replace only what they may.

mod kind;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
pub use kind::FileKind;

pub use super::system::output::*;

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

impl OutputFile {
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
}

impl OutputSet {
    /// As [`Self::add`], for content that is at hand.
    pub fn add_bytes(&mut self, file: OutputFile, bytes: &[u8]) -> Result<()> {
        self.add(file, |out| Ok(out.write_all(bytes)?))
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
