//! Tells by its content whether a file is of the kind that an output is, and so may be replaced by it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::de::IgnoredAny;

use crate::base::table::PAGE_START;
use crate::platform::store::{self, Stored};

/// Enough for the first line of the widest table.
const HEAD_BYTES: u64 = 1 << 20;

/// Every result has a column or a key with one of these names, which a user's own notes are unlikely to have.
const RESULT_NAMES: [&str; 16] = [
    "added",
    "at",
    "cell",
    "change",
    "class",
    "flaw",
    "game",
    "instances",
    "kind",
    "level",
    "mask",
    "moments",
    "number",
    "objects",
    "places",
    "triangles",
];

/// A kind of file that racview writes.
#[derive(Clone, Copy)]
pub struct FileKind {
    name: Option<&'static str>,
    fits: fn(&Path) -> bool,
}

impl FileKind {
    /// What cannot be made again, such as a disc. No file is of its kind.
    pub const UNIQUE: Self = Self { name: None, fits: |_| false };
    /// Raw bytes under a name that racview chose. Any file is of its kind.
    pub const BYTES: Self = Self::new("raw data", |_| true);
    pub const PNG: Self = Self::new("a PNG picture", |path| head(path).starts_with(b"\x89PNG\r\n"));
    pub const JPEG: Self = Self::new("a JPEG picture", |path| head(path).starts_with(b"\xFF\xD8\xFF"));
    pub const GIF: Self = Self::new("a GIF", |path| head(path).starts_with(b"GIF8"));
    pub const MP4: Self = Self::new("an MP4 video", |path| head(path).get(4..8) == Some(b"ftyp"));
    pub const WEBM: Self = Self::new("a WebM video", |path| head(path).starts_with(b"\x1A\x45\xDF\xA3"));
    pub const GLB: Self = Self::new("a glTF scene", |path| head(path).starts_with(b"glTF"));
    /// A table or a report of any command, in any format.
    pub const TABLE: Self = Self::new("a table that racview wrote", is_result);
    /// The file that ties a map's pixels to the game's coordinates.
    pub const GEOREFERENCE: Self =
        Self::new("a map's coordinates", |path| keys(path).is_some_and(|keys| keys.contains_key("units_per_pixel")));

    const fn new(name: &'static str, fits: fn(&Path) -> bool) -> Self {
        Self { name: Some(name), fits }
    }

    /// A stored format, called `name` in messages. A file is of it if all that it holds is understood.
    pub const fn stored<T: Stored>(name: &'static str) -> Self {
        Self::new(name, is_stored::<T>)
    }

    pub(in crate::platform) fn name(self) -> Option<&'static str> {
        self.name
    }

    pub(in crate::platform) fn fits(self, path: &Path) -> bool {
        (self.fits)(path)
    }
}

/// The start of a file, which is empty if it cannot be read.
fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    head
}

type Keys = BTreeMap<String, IgnoredAny>;

fn json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()
}

fn keys(path: &Path) -> Option<Keys> {
    json(path)
}

fn is_stored<T: Stored>(path: &Path) -> bool {
    let (Ok(read), Some(keys)) = (store::read_from::<T>(path), keys(path)) else { return false };
    // A reader passes over the keys that it does not know, so a file of another format can read as an empty one.
    let own_keys = read.value.encode(None).ok().and_then(|text| serde_json::from_str::<Keys>(&text).ok());
    read.warnings.is_empty() && own_keys.is_some_and(|own| keys.keys().all(|key| own.contains_key(key)))
}

fn is_result(path: &Path) -> bool {
    let head = head(path);
    let text = String::from_utf8_lossy(&head);
    let text = text.trim_start_matches('\u{FEFF}');
    // A table of marks starts with a link to its picture.
    let text = match text.strip_prefix("[[File:") {
        Some(rest) => rest.split_once("]]\n").map_or(text, |(_, table)| table),
        None => text,
    };
    let mut lines = text.lines();
    let Some(first) = lines.next() else { return !head.is_empty() };
    match first.as_bytes() {
        [b'{', b'|', ..] => {
            let is_all_table = text.lines().all(|line| line.starts_with(['{', '!', '|']));
            is_all_table && lines.next().is_some_and(|titles| is_heading(titles.split('!'), 2))
        }
        [b'{', ..] => keys(path).is_some_and(|keys| is_result_object(&keys)),
        [b'[', ..] => json::<Vec<Keys>>(path).is_some_and(|rows| rows.iter().all(is_result_object)),
        [b'<', ..] => text.starts_with(PAGE_START) || text.contains("<title>Occlusion audit: "),
        [b'|', ..] => is_heading(first.split('|'), 2) && lines.all(|line| line.starts_with('|')),
        // A list of class names has two columns, and every result has more.
        _ => is_heading(first.split(','), 3) || is_heading(first.split("  "), 2) || is_audit_heading(first),
    }
}

fn is_result_object(keys: &Keys) -> bool {
    // Every stored format has a version. Of the results, only an export's instances have one.
    let is_stored = keys.contains_key("version") && !keys.contains_key("objects");
    !is_stored && RESULT_NAMES.iter().any(|&name| keys.contains_key(name))
}

fn is_heading<'a>(titles: impl Iterator<Item = &'a str>, min_columns: usize) -> bool {
    let titles: Vec<String> =
        titles.map(|title| title.trim().to_lowercase()).filter(|title| !title.is_empty()).collect();
    titles.len() >= min_columns && titles.iter().any(|title| RESULT_NAMES.contains(&title.as_str()))
}

/// Whether a line is like "Level 2: Aridia".
fn is_audit_heading(line: &str) -> bool {
    let number = line.strip_prefix("Level ").and_then(|rest| rest.split_once(": "));
    number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}
