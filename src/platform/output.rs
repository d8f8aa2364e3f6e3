//! Files that are written whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

pub const TEMPORARY_PREFIX: &str = ".racview-";
const MAX_LINKS: usize = 40;

/// The temporary files and folders that exist now.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file, and ends the program. For a signal, after which nothing is dropped.
pub fn clean_up_and_exit(status: i32) -> ! {
    let paths = unfinished();
    for path in paths.iter() {
        // Nothing more can be done about one that will not go.
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    std::process::exit(status)
}

/// Keeps a temporary path on the list that [`clean_up_and_exit`] removes.
pub struct Unfinished(PathBuf);

impl Unfinished {
    /// Makes something temporary, with no moment at which it exists and is not listed.
    pub fn make<T: AsRef<Path>>(make: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<(T, Self)> {
        let mut paths = unfinished();
        let made = make()?;
        let path = made.as_ref().to_owned();
        paths.insert(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

/// What to do about a file that has the output's name already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    Yes,
    Refuse,
}

/// A file on its way. Making one proves that the place is writable, so do that before any long work. Dropping it
/// leaves nothing behind.
pub struct OutputFile {
    path: PathBuf,
    /// Where any symbolic links lead.
    target: PathBuf,
    replace: Replace,
    temporary: NamedTempFile,
    _listed: Unfinished,
}

impl OutputFile {
    /// `inputs` are the files being read, which must never be replaced.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(path, inputs, Replace::Yes)
    }

    pub fn create_with(path: &Path, inputs: &[PathBuf], replace: Replace) -> Result<Self> {
        let (shown, target) = (path.display(), through_links(path)?);
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default, but this one becomes an ordinary file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            ensure!(!old.is_dir(), "{shown} is a folder; name a file to write");
            ensure!(old.is_file(), "{shown} is not an ordinary file; name a file to write");
            let is_input = inputs.iter().any(|input| same_file::is_same_file(input, &target).unwrap_or(false));
            ensure!(!is_input, "{shown} is the file being read; choose another name for the output");
            ensure!(replace == Replace::Yes, "{shown} exists. Choose another name, or replace it with --force");
            ensure!(!old.permissions().readonly(), "cannot write {shown}: it is read-only");
        }
        let made = Unfinished::make(|| builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder_of(&target)));
        let (temporary, listed) = made.map_err(|error| {
            anyhow!("cannot write {shown}: {}. Choose a folder that exists and is writable", error.kind())
        })?;
        if let Some(old) = old {
            // Some file systems have no permissions to keep.
            _ = temporary.as_file().set_permissions(old.permissions());
        }
        Ok(Self { path: path.to_owned(), target, replace, temporary, _listed: listed })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For content that is not written from start to end.
    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    /// For content that another program writes.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    /// Writes the content, then gives the file its name in one step.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self { path, target, replace, temporary, _listed } = self;
        let commit = || -> Result<()> {
            let mut buffer = BufWriter::new(temporary.as_file());
            write(&mut buffer)?;
            buffer.flush()?;
            drop(buffer);
            // Otherwise a power cut could leave the name with no content.
            temporary.as_file().sync_all()?;
            match replace {
                Replace::Yes => temporary.persist(&target)?,
                Replace::Refuse => temporary.persist_noclobber(&target)?,
            };
            Ok(())
        };
        commit().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn finish_with(self, bytes: &[u8]) -> Result<()> {
        self.finish(|out| Ok(out.write_all(bytes)?))
    }
}

/// The file that a path stands for, which need not exist yet.
pub fn through_links(path: &Path) -> Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&target) {
            Ok(next) => target = folder_of(&target).join(next),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                bail!("cannot write {}: {}", path.display(), error.kind())
            }
            Err(_) => return Ok(target),
        }
    }
    bail!("cannot write {}: its links lead round in a circle", path.display())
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
