//! The place of an output, and whether what is there may be replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{FileKind, Replace, folder_of};

/// Linux follows no more links than this either.
const MAX_LINKS: usize = 40;

pub(super) struct Target {
    /// The name that was asked for.
    pub path: PathBuf,
    /// Where any symbolic links lead.
    pub file: PathBuf,
    kind: FileKind,
    replace: Replace,
}

impl Target {
    /// Fails if something is there that may not be replaced.
    pub fn new(path: &Path, inputs: &[PathBuf], kind: FileKind, replace: Replace) -> Result<Self> {
        let target = Self { path: path.to_owned(), file: through_links(path)?, kind, replace };
        // Comparing opens both files, which for a pipe would wait for ever.
        let is_input = target.file.is_file()
            && inputs.iter().any(|input| same_file::is_same_file(input, &target.file).unwrap_or(false));
        ensure!(!is_input, "{} is the file being read; choose another name for the output", path.display());
        target.check()?;
        Ok(target)
    }

    /// Looks at what is there now, which may have come during a long job.
    pub fn check(&self) -> Result<()> {
        let Ok(old) = fs::metadata(&self.file) else { return Ok(()) };
        let path = self.path.display();
        ensure!(!old.is_dir(), "{path} is a folder; name a file to write");
        ensure!(old.is_file(), "{path} is not an ordinary file; name a file to write");
        let advice = "Choose another name, or replace it with --force";
        match (self.replace, self.kind.name()) {
            (Replace::Yes | Replace::Named, _) => {}
            // Scripts make an empty file to reserve a name.
            (Replace::SameKind, Some(kind)) => {
                ensure!(old.len() == 0 || self.kind.fits(&self.file), "{path} exists, and is not {kind}. {advice}");
            }
            (Replace::SameKind, None) | (Replace::Refuse, _) => bail!("{path} exists. {advice}"),
        }
        ensure!(!old.permissions().readonly(), "cannot write {path}: it is read-only");
        Ok(())
    }

    /// Gives a new file the permissions of the one that it will replace.
    pub fn pass_permissions_to(&self, new: &Path) {
        if let Ok(old) = fs::metadata(&self.file) {
            // Some file systems have no permissions to keep.
            _ = fs::set_permissions(new, old.permissions());
        }
    }

    /// How every error in writing it starts.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// The file that a path stands for, which need not exist yet.
fn through_links(path: &Path) -> Result<PathBuf> {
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
