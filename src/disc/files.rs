//! The user's files: the one that was named, and those that go with it.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::image::Image;
use super::refusal;

const LARGEST_CUE_SHEET: u64 = 64 << 10;

pub fn open(path: &Path) -> Result<Image> {
    let explain = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no such file. Check its name, or open \"demo\""),
        ErrorKind::PermissionDenied => anyhow!("you may not read it. Check its permissions"),
        _ => error.into(),
    };
    let kind = path.metadata().map_err(explain)?.file_type();
    ensure!(!kind.is_dir(), refusal::of_folder(path));
    // A drive can be read in place, but opening a pipe would wait for ever.
    #[cfg(unix)]
    ensure!(
        kind.is_file() || std::os::unix::fs::FileTypeExt::is_block_device(&kind),
        "it is a pipe or a device, which cannot be read in place. Save it to a file first"
    );
    Image::new(File::open(path).map_err(explain)?)
}

/// A file's name, which need not be UTF-8.
pub fn name_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// The file of this name in the same folder. Files come from Windows, so any letter case will do.
pub fn beside(path: &Path, name: &[u8]) -> Option<PathBuf> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let paths = folder.read_dir().ok()?.flatten().map(|entry| path.with_file_name(entry.file_name()));
    paths.filter(|other| name_of(other).eq_ignore_ascii_case(name)).max_by_key(|other| name_of(other) == name)
}

/// The image that a cue sheet names, or `None` if this is no cue sheet. The sector layout is told from the image.
pub fn named_by_cue_sheet(path: &Path, file: &Image) -> Result<Option<PathBuf>> {
    if file.size() > LARGEST_CUE_SHEET {
        return Ok(None);
    }
    let text = file.read(0, file.size() as usize)?;
    let command = |word: &[u8]| {
        let lines = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&text).split(|byte| b"\r\n".contains(byte));
        let mut lines = lines.filter_map(|line| line.trim_ascii().split_at_checked(word.len()));
        lines.find(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest.trim_ascii())
    };
    let (Some(line), Some(_)) = (command(b"FILE"), command(b"TRACK")) else { return Ok(None) };
    let named = match line.strip_prefix(b"\"") {
        Some(quoted) => quoted.split(|&byte| byte == b'"').next(),
        // The file's type comes last.
        None => line.rsplitn(2, u8::is_ascii_whitespace).last(),
    };
    let named = named.unwrap_or_default();
    let base_name = named.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or_default();
    // A pair is often moved or renamed without the sheet being edited.
    let found = Some(path.with_file_name(String::from_utf8_lossy(named).replace('\\', "/")))
        .filter(|image| image.is_file())
        .or_else(|| beside(path, base_name))
        .or_else(|| beside(path, name_of(&path.with_extension("bin"))));
    let missing = || {
        let name = String::from_utf8_lossy(base_name).replace(char::is_control, "");
        format!("it is a cue sheet, and the image that it names, \"{name}\", is missing. Put that file beside it")
    };
    found.with_context(missing).map(Some)
}
