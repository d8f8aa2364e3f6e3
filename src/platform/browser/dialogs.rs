//! The browser's file chooser.

use std::path::Path;

use anyhow::Result;

use super::host;
use crate::platform::input::{Choice, Wanted};
use crate::platform::need_desktop;

/// A request for a path. Only one to read needs the user, since what is written is a download.
pub struct FileDialog(Wanted);

impl FileDialog {
    pub fn show(
        _title: &str,
        wanted: &Wanted,
        _folder: Option<&Path>,
        _parent: Option<&winit::window::Window>,
    ) -> Self {
        Self(wanted.clone())
    }

    pub async fn answer(self) -> Choice {
        let chosen = match self.0 {
            Wanted::Source | Wanted::FileToRead => host::choose_files(self.0 == Wanted::Source).await.as_string(),
            Wanted::FileToWrite(name) => Some(name),
            Wanted::Folder => None,
        };
        chosen.map_or(Choice::Cancelled, |path| Choice::Path(path.into()))
    }
}

pub fn open_folder(_: &Path) -> Result<()> {
    need_desktop("showing a folder")
}

/// Puts the message in place of the page.
pub fn message_box(text: &str) {
    host::fail(text);
}
