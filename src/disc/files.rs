//! The user's files: the one that was named, and those that go with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::image::Image;
use super::image::unpack::GZIP_MAGIC;
use crate::base::limits;
use crate::platform::input;

const LARGEST_CUE_SHEET: u64 = 64 << 10;

/// Opens a file that the user named. An error says what to open instead.
pub fn open(path: &Path) -> Result<Image> {
    ensure!(!input::is_missing(path), "there is no such file. Check its name, or open \"demo\"");
    ensure!(!input::is_folder(path), folder_advice(path));
    Image::new(input::open(path)?)
}

/// A file's name, which need not be UTF-8.
pub fn name_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// The file of this name in the same folder. Files come from Windows, so another letter case will do.
pub fn beside(path: &Path, name: &[u8]) -> Option<PathBuf> {
    in_folder_of(path)
        .filter(|other| name_of(other).eq_ignore_ascii_case(name))
        .max_by_key(|other| name_of(other) == name)
}

/// The number that ends a name such as `game.iso.001`.
pub fn part_number(name: &[u8]) -> Option<usize> {
    let digits =
        name.rsplit(|&byte| byte == b'.').next().filter(|digits| digits.len() <= 3 && digits.len() < name.len())?;
    digits.iter().all(u8::is_ascii_digit).then(|| str::from_utf8(digits).ok()?.parse().ok())?
}

/// All the parts, in order, if a file is one part of an image that was split. Otherwise none.
pub fn parts_of(path: &Path) -> Result<Vec<PathBuf>> {
    let Some(own) = part_number(name_of(path)) else { return Ok(Vec::new()) };
    let siblings = in_folder_of(path).filter(|other| other.file_stem() == path.file_stem());
    let parts: BTreeMap<usize, PathBuf> =
        siblings.filter_map(|other| Some((part_number(name_of(&other))?, other))).collect();
    // Downloads and backups are numbered too, but each of those is whole.
    let is_whole =
        |part: &PathBuf| open(part).is_ok_and(|image| image.starts_like_a_disc() || image.starts_with(GZIP_MAGIC));
    let first = parts.keys().next().copied().unwrap_or(own);
    if parts.len() < 2 || first > 1 || parts.values().skip(1).any(is_whole) {
        return Ok(Vec::new());
    }
    if let Some(missing) = (first..first + parts.len()).find(|number| !parts.contains_key(number)) {
        bail!("it is one part of several, and part {missing} is missing. Put all the parts in one folder");
    }
    Ok(parts.into_values().collect())
}

/// The image that a cue sheet names, or `None` if this is no cue sheet. The sector layout is told from the image.
pub fn named_by_cue_sheet(path: &Path, file: &Image) -> Result<Option<PathBuf>> {
    if file.size() > LARGEST_CUE_SHEET {
        return Ok(None);
    }
    let bytes = file.read(0, limits::as_length(file.size()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let command = |word: &str| {
        let mut lines = text.split(['\r', '\n']).filter_map(|line| line.trim().split_at_checked(word.len()));
        lines.find(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest.trim())
    };
    let (Some(line), Some(_)) = (command("FILE"), command("TRACK")) else { return Ok(None) };
    let named = match line.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        // The file's type comes last.
        None => line.rsplitn(2, char::is_whitespace).last(),
    };
    let named = named.unwrap_or_default().replace('\\', "/");
    let base_name = named.rsplit('/').next().unwrap_or_default();
    // A pair is often moved or renamed without the sheet being edited.
    let found = Some(path.with_file_name(&named))
        .filter(|image| input::is_file(image))
        .or_else(|| beside(path, base_name.as_bytes()))
        .or_else(|| beside(path, name_of(&path.with_extension("bin"))))
        .or_else(|| only_image_like(path, base_name));
    let name = base_name.replace(char::is_control, "");
    found.map(Some).with_context(|| {
        format!("it is a cue sheet, and the image that it names, \"{name}\", is missing. Put that file beside it")
    })
}

/// A sheet in an old code page does not say which. What is left of the name is enough if one file alone ends so.
fn only_image_like(sheet: &Path, name: &str) -> Option<PathBuf> {
    let (_, ending) = name.rsplit_once(char::REPLACEMENT_CHARACTER)?;
    // In some code pages the second byte of a letter is itself a plain letter.
    let ending = if ending.starts_with('.') { ending } else { ending.get(1..)? };
    let is_like = |other: &PathBuf| {
        !name_of(other).is_ascii()
            && name_of(other).to_ascii_lowercase().ends_with(ending.to_ascii_lowercase().as_bytes())
    };
    match &in_folder_of(sheet).filter(is_like).collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}

fn folder_advice(folder: &Path) -> &'static str {
    let has = |name: &str| !input::is_missing(&folder.join(name));
    if ["PS3_GAME", "USRDIR", "engine.ps3"].into_iter().any(has) {
        REMASTER
    } else if has("SYSTEM.CNF") && input::is_drive(folder) {
        "it is a disc mounted as a drive, which shows the disc's files but not its levels. Open the image that was \
         mounted, or make an image of the whole disc (on Linux, a drive such as /dev/sr0 opens as it is)"
    } else if has("SYSTEM.CNF") {
        "it is a folder of files copied from a disc, and copying loses the levels. Make an image of the whole disc"
    } else {
        "it is a folder. Open a file: a disc image, a level file or a class file"
    }
}

fn in_folder_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    input::neighbours(path).into_iter()
}

pub const REMASTER: &str =
    "it is for the PS3 or Vita, and the remasters have other formats. Open an image of the PS2 disc";
