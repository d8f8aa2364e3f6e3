//! The desktop's own dialogs, and its file manager.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::platform::input::{Choice, Wanted};

/// rfd gives the same answer for a dialog that was cancelled and for a Linux that has none. No person cancels sooner
/// than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// A dialog that asks for a path.
pub struct FileDialog(Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>>);

impl FileDialog {
    /// Call it on the main thread, where macOS wants it.
    pub fn show(title: &str, wanted: &Wanted, folder: Option<&Path>, parent: Option<&winit::window::Window>) -> Self {
        let mut dialog = rfd::AsyncFileDialog::new().set_title(title);
        if let Some(folder) = folder {
            dialog = dialog.set_directory(folder);
        }
        if let Some(parent) = parent {
            dialog = dialog.set_parent(parent);
        }
        Self(match wanted {
            Wanted::Source | Wanted::FileToRead => Box::pin(dialog.pick_file()),
            Wanted::Folder => Box::pin(dialog.pick_folder()),
            Wanted::FileToWrite(name) => Box::pin(dialog.set_file_name(name).save_file()),
        })
    }

    pub async fn answer(self) -> Choice {
        let started = Instant::now();
        match self.0.await {
            Some(file) => Choice::Path(PathBuf::from(file.path())),
            None if started.elapsed() > QUICKEST_CANCEL => Choice::Cancelled,
            None => Choice::NoDialog,
        }
    }
}

pub fn open_folder(folder: &Path) -> Result<()> {
    Ok(open::that_detached(folder)?)
}

/// It does not wait for the box to close, since a script that started racview would hang.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn message_box(text: &str) {
    use std::process::{Command, Stdio};
    let programs: [(&str, &[&str]); 3] = [
        ("zenity", &["--error", "--no-markup", "--title=racview", "--text"]),
        ("kdialog", &["--title", "racview", "--error"]),
        ("xmessage", &["-center"]),
    ];
    for (program, flags) in programs {
        if Command::new(program)
            .args(flags)
            .arg(text)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .is_ok()
        {
            return;
        }
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub fn message_box(text: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("racview").set_description(text).show();
}
