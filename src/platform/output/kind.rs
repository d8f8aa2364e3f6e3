//! Tells by its content whether a file is of the kind that an output is, and so may be replaced by it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::table::PAGE_START;
use crate::platform::store::{self, Stored};

/// Enough for the first line of the widest table.
const HEAD_BYTES: u64 = 1 << 20;

/// The columns of each table that can go to a file. The formats for reading leave out those that are empty, which are
/// marked with `?`.
const COLUMNS: [&str; 18] = [
    // `audit`, and its `--raw` files.
    "level finding object? class? name? cell? fill? detail eye? look_at? occlusion_id? unity_position?",
    "x y z mask",
    "mask objects triangles bytes",
    "kind record bit id objects lump offset",
    // `classes`, `collision`, `cost` and `diff`.
    "kind class name? instances triangles? levels?",
    "flaw size? unit? gap? x y z chunk? object?",
    "cell triangles objects eye look_at",
    "kind class? name? objects triangles unreached costliest",
    "level name? state summary?",
    "change what name? field? old? new?",
    // `export`, `find`, `layouts list` and `names list`.
    "kind index class? name? x? y? z? rotation_x? rotation_y? rotation_z? scale_x? scale_y? scale_z? uid? group? \
     mission? chunk? occlusion_bit? triangles lump offset surface?",
    "level level_name? mission? object class name? x y z uid? number?",
    "game kind class offset name type count?",
    CLASS_NAMES,
    // `route`, `shot --table` and `visible`.
    "time x y z mask? objects triangles appeared? vanished?",
    "number name? class? object x y z",
    "position verdict why",
    "position mask fragments ties mobys",
];
/// As CSV this is also the list that people type for `names import`, so such a file counts as the user's.
const CLASS_NAMES: &str = "kind class name";
/// The columns of `pvars`. The `*` stands for any others, which are named by the user.
const PVAR_COLUMNS: &str = "level mission? object *";

/// The keys of each result that is one JSON object.
const OBJECT_KEYS: [&str; 7] = [
    AUDIT_KEYS,
    "level flaws unchecked",
    "cell triangles unreached_triangles camera classes objects",
    "added removed changed occlusion *",
    "version game level level_name mission objects",
    "instances varying misfits",
    "seconds length moments is_whole?",
];
const AUDIT_KEYS: &str = "game number name unchecked? cells masks never_visible mapping_faults *";
/// The keys of the rows of each result that is a JSON array, unless they are a table's columns.
const ROW_KEYS: [&str; 2] = [
    "level level_name mission kind index class name position uid lump offset number",
    "at cell tfrags ties mobys why?",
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
            let titles = lines.next().and_then(|line| line.strip_prefix("! "));
            let is_all_table = text.lines().all(|line| line.starts_with(['{', '!', '|']));
            is_all_table && titles.is_some_and(|titles| is_table(titles.split(" !! "), lines.nth(1)))
        }
        [b'{', ..] => is_result_object(path),
        [b'[', ..] => json::<Vec<Keys>>(path).is_some_and(|rows| rows.iter().all(is_result_row)),
        [b'<', ..] => text.starts_with(PAGE_START) || text.contains("<title>Occlusion audit: "),
        [b'|', ..] => text.lines().all(|line| line.starts_with('|')) && is_table(first.split('|'), lines.nth(1)),
        _ => is_csv_table(first, lines.clone().next()) || is_table(first.split("  "), lines.next()) || is_audit(text),
    }
}

/// The names of a pattern such as those of [`COLUMNS`].
fn names_of(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(' ').filter(|&name| name != "*").map(|name| name.trim_end_matches('?'))
}

/// Whether some names are those of a pattern, in any order.
fn fits(names: &[impl AsRef<str>], pattern: &str) -> bool {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let mut needed = pattern.split(' ').filter(|name| !name.ends_with(['?', '*']));
    let is_known = |name: &&str| names_of(pattern).any(|known| known == *name);
    needed.all(|name| names.contains(&name)) && (pattern.ends_with('*') || names.iter().all(is_known))
}

fn has_keys(keys: &Keys, pattern: &str) -> bool {
    fits(&keys.keys().collect::<Vec<_>>(), pattern)
}

fn is_result_object(path: &Path) -> bool {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Lists {
        #[serde(default, rename = "game")]
        _game: IgnoredAny,
        #[serde(alias = "places")]
        levels: Vec<Keys>,
    }
    if keys(path).is_some_and(|keys| OBJECT_KEYS.iter().any(|pattern| has_keys(&keys, pattern))) {
        return true;
    }
    // An audit or a diff of a whole disc, and the costliest places, are known by what they list.
    let listed = [AUDIT_KEYS, "number name state summary", "cell triangles objects camera"];
    json::<Lists>(path)
        .is_some_and(|lists| lists.levels.iter().all(|row| listed.iter().any(|pattern| has_keys(row, pattern))))
}

fn is_result_row(keys: &Keys) -> bool {
    ROW_KEYS.iter().chain(&COLUMNS).any(|pattern| has_keys(keys, pattern))
}

/// A CSV file has every column, even an empty one.
fn is_csv_table(heading: &str, first_row: Option<&str>) -> bool {
    let header = |pattern: &str| names_of(pattern).collect::<Vec<_>>().join(",");
    let heading = heading.strip_suffix(",surface").unwrap_or(heading);
    let is_its = |&pattern: &&str| pattern != CLASS_NAMES && heading == header(pattern).trim_end_matches(",surface");
    COLUMNS.iter().any(is_its) || (heading.starts_with(&header(PVAR_COLUMNS)) && is_pvar_row(first_row))
}

/// Whether a table for reading has these titles.
fn is_table<'a>(titles: impl Iterator<Item = &'a str>, first_row: Option<&str>) -> bool {
    let titles = titles.map(str::trim).filter(|title| !title.is_empty());
    let names: Vec<String> = titles.map(|title| title.to_lowercase().replace(' ', "_")).collect();
    let are_in_order = |pattern| {
        let mut known = names_of(pattern);
        names.iter().all(|name| known.any(|known| known == name))
    };
    let is_of_pvars = names.first().is_some_and(|name| name == "level") && fits(&names, PVAR_COLUMNS);
    COLUMNS.iter().any(|pattern| fits(&names, pattern) && are_in_order(pattern))
        || (is_of_pvars && is_pvar_row(first_row))
}

/// Whether a line starts as a row of `pvars` does: a level, perhaps a mission, and an object such as `moby:3`.
fn is_pvar_row(line: Option<&str>) -> bool {
    let cells = line.unwrap_or_default().split([' ', ',', '|']).filter(|cell| !cell.is_empty());
    let object = cells.take(3).find(|cell| cell.parse::<u32>().is_err());
    object.and_then(|object| object.split_once(':')).is_some_and(|(_, index)| index.parse::<u32>().is_ok())
}

/// Whether a text starts with a line like "Level 2: Aridia", and goes on with an audit's summary.
fn is_audit(text: &str) -> bool {
    let number = text.strip_prefix("Level ").and_then(|rest| rest.split_once(": "));
    let is_of_summary = |line: &str| {
        ["Not checked: ", "This level has no occlusion data", "The mean cell shows "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    number.is_some_and(|(number, _)| number.parse::<u32>().is_ok()) && text.lines().skip(2).take(2).any(is_of_summary)
}
