//! Tells a user who has no terminal why the window did not open, or closed.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::platform::dialogs::message_box;
use crate::platform::store;

/// A longer log is started afresh.
const MAX_LOG_BYTES: u64 = 1 << 20;

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// From now on a panic goes to the log. Whoever catches it tells the user.
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| {
        log(&format!("{panic}\n{}", std::backtrace::Backtrace::force_capture()));
        // Bevy passes a system's panic on with a message of its own, which says less.
        let mut last = LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_empty() {
            *last = panic.to_string().replace('\n', " ");
        }
    }));
}

pub fn last_panic() -> String {
    format!(
        "it crashed, which is a fault in racview. Please report it: {}",
        LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner)
    )
}

/// Gives the log's path, if it could be written.
pub fn log(text: &str) -> Option<PathBuf> {
    let folder = store::config_dir().ok()?;
    let path = folder.join("racview.log");
    std::fs::create_dir_all(folder).ok()?;
    let is_full = path.metadata().is_ok_and(|about| about.len() > MAX_LOG_BYTES);
    let mut file =
        std::fs::File::options().create(true).write(true).append(!is_full).truncate(is_full).open(&path).ok()?;
    writeln!(file, "racview {} on {}: {text}\n", env!("CARGO_PKG_VERSION"), std::env::consts::OS).ok()?;
    Some(path)
}

/// Logs a failure, and shows it in a box unless a terminal will.
pub fn tell(error: &anyhow::Error) {
    let text = format!("{error:#}");
    let logged = log(&text).map_or(String::new(), |path| format!("\n\nThis is also in {}", path.display()));
    if !std::io::stderr().is_terminal() && super::check_display().is_ok() {
        message_box(&format!("racview cannot go on: {text}{logged}"));
    }
}
