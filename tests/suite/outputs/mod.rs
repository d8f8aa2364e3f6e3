//! What output files hold, what they may replace, and that a set of files is written whole or not at all.

#[cfg(feature = "viewer")]
mod films;
mod pictures;
mod replacing;
mod sets;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::common::racview;

/// A user's folder, in which commands run.
pub struct Desk {
    folder: TempDir,
    settings: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), settings: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The checksum of every file, those in folders too.
    pub fn contents(&self) -> BTreeMap<String, u32> {
        fn add(folder: &Path, prefix: &str, all: &mut BTreeMap<String, u32>) {
            for entry in folder.read_dir().unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                match fs::read(entry.path()) {
                    Ok(bytes) => _ = all.insert(name, crc32fast::hash(&bytes)),
                    Err(_) => add(&entry.path(), &format!("{name}/"), all),
                }
            }
        }
        let mut all = BTreeMap::new();
        add(self.folder.path(), "", &mut all);
        all
    }

    /// The names of the files that start like this.
    pub fn names(&self, start: &str) -> Vec<String> {
        self.contents().into_keys().filter(|name| name.starts_with(start)).collect()
    }

    pub fn run(&self, line: &str) -> Assert {
        self.start(racview(), line)
    }

    /// Runs a command that can write no file larger than `kib`, as on a disk that fills up.
    #[cfg(unix)]
    pub fn run_with_room(&self, kib: usize, line: &str) -> Assert {
        let mut shell = assert_cmd::Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", 2 * kib);
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_racview")]);
        self.start(shell, line)
    }

    fn start(&self, mut command: assert_cmd::Command, line: &str) -> Assert {
        command.current_dir(&self.folder).env("RACVIEW_CONFIG_DIR", self.settings.path()).env_remove("DISPLAY");
        command.args(line.split_whitespace()).assert()
    }

    /// Checks that a command fails with these words, and changes no file.
    #[track_caller]
    pub fn assert_refused(&self, line: &str, words: &str) {
        let before = self.contents();
        let output = self.run(line).get_output().clone();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{line}: {message}");
        assert!(message.contains(words), "{line}: {message}");
        assert_eq!(self.contents(), before, "{line}");
    }
}
