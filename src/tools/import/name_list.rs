//! Lists of class names as people keep them: `01F4=Crate` lines, or a table saved from a spreadsheet.

use std::cmp::Reverse;

use super::{NameEntry, NamedClass};
use crate::Game;
use crate::base::id::Kind;
use crate::base::parse;
use crate::tools::search::placements::KINDS;

/// What the columns of a table are called, the likeliest first, without case, spaces or signs.
const CLASS_TITLES: [&str; 9] =
    ["class", "oclass", "classid", "classnumber", "mobyclass", "mobyoclass", "mobyid", "id", "number"];
const NAME_TITLES: [&str; 6] = ["name", "classname", "mobyname", "label", "title", "description"];
/// These may hold something other than a kind, and count only in the rows where they do not.
const LOOSE_KIND_TITLES: [&str; 3] = ["type", "category", "object"];

type Result<T> = std::result::Result<T, String>;

/// What each line holds. The form that makes sense of the most lines is the list's form.
pub fn read(text: &str, game: Game) -> Vec<NamedClass> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // With no separator at all, the last one says what is wrong.
    let separators = [b'|', b'\t', b';', b','];
    let present = separators.into_iter().filter(|&separator| separator == b',' || text.contains(char::from(separator)));
    let mut readings: Vec<Vec<NamedClass>> = present.map(|separator| table(&text, separator, game)).collect();
    if text.contains('=') {
        readings.push(assignments(&text));
    }
    // Where no line is good, a form that at least knows the header has one bad line less.
    let score =
        |lines: &Vec<NamedClass>| (lines.iter().filter(|line| line.entry.is_ok()).count(), Reverse(lines.len()));
    readings.into_iter().max_by_key(score).unwrap_or_default()
}

/// The lines that are neither empty nor comments, with their numbers.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    (1..).zip(text.lines()).filter(move |(_, line)| !line.trim().is_empty() && !is_comment(line.trim_start()))
}

fn entry(kind: Option<Kind>, class: i32, name: &str) -> Result<NameEntry> {
    if name.chars().all(|letter| letter.is_whitespace() || letter.is_control()) {
        return Err("the name is missing".to_owned());
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Err("the name is not UTF-8 text; save the list as UTF-8".to_owned());
    }
    Ok(NameEntry { kind, class, name: name.to_owned() })
}

fn hexadecimal_class(text: &str) -> Result<i32> {
    let class = i32::from_str_radix(text.trim().to_lowercase().trim_start_matches("0x"), 16);
    class.map_err(|_| "the class is not a hexadecimal number, such as 01F4".to_owned())
}

fn assignments(text: &str) -> Vec<NamedClass> {
    let read = |line: &str| {
        let (class, name) = line.split_once('=').ok_or("expected a class and a name, such as 01F4=Crate")?;
        entry(None, hexadecimal_class(class)?, name.trim())
    };
    numbered_lines(text).map(|(line, text)| NamedClass { line, entry: read(text) }).collect()
}

/// Which cell of a row holds what.
#[derive(Clone, Copy, Default)]
struct Columns {
    game: Option<usize>,
    kind: Option<usize>,
    loose_kind: Option<usize>,
    class: usize,
    /// The header says that classes are hexadecimal.
    is_hexadecimal: bool,
    name: Option<usize>,
}

fn kind_named(cell: &str) -> Option<Kind> {
    cell.parse().ok().filter(|kind| KINDS.contains(kind))
}

/// Whether a cell is surely a kind. A class may well be called "Camera" or "Sound".
fn is_kind(cell: &str) -> bool {
    kind_named(cell).is_some_and(Kind::is_scenery)
}

impl Columns {
    /// `None` for a row that is no header.
    fn from_header(cells: &[&str]) -> Option<Self> {
        let plain = |cell: &&str| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let titles: Vec<String> = cells.iter().map(plain).collect();
        let position = |wanted: &str| titles.iter().position(|title| title == wanted);
        let find = |names: &[&str]| names.iter().find_map(|name| position(name));
        let class = CLASS_TITLES.iter().find_map(|title| {
            ["", "dec", "decimal", "hex", "hexadecimal"].iter().find_map(|base| position(&format!("{title}{base}")))
        })?;
        let name = find(&NAME_TITLES);
        // Without a title for names it could also be a row in which a class is called "Number".
        let is_row = cells.iter().any(|cell| table_class(cell).is_ok());
        if name.is_none() && (is_row || titles.iter().filter(|title| !title.is_empty()).count() < 2) {
            return None;
        }
        Some(Self {
            game: find(&["game"]),
            kind: find(&["kind"]),
            loose_kind: find(&LOOSE_KIND_TITLES),
            class,
            is_hexadecimal: titles[class].contains("hex"),
            name,
        })
    }

    /// Without a header a row is a class and a name, perhaps with a kind before either.
    fn from_row(cells: &[&str]) -> Self {
        let first = cells.iter().take_while(|cell| cell.is_empty()).count();
        let (kind, class, name) = match cells[first..] {
            [kind, ..] if kind.parse::<Kind>().is_ok() => (Some(first), first + 1, first + 2),
            [_, kind, ..] if is_kind(kind) => (Some(first + 1), first, first + 2),
            _ => (None, first, first + 1),
        };
        Self { kind, class, name: Some(name), ..Self::default() }
    }

    fn read(self, cells: &[&str], game: Game) -> Result<NameEntry> {
        let cell = |column: Option<usize>| column.and_then(|column| cells.get(column)).copied().unwrap_or_default();
        if self.name.is_none() {
            return Err("the header has no column of names; call one \"name\"".to_owned());
        }
        let own_game = cell(self.game).to_lowercase();
        if Game::ALL.iter().any(|&other| other != game && other.to_string() == own_game) {
            return Err(format!("it is for {own_game}"));
        }
        let kind = match cell(self.kind) {
            // `racview find` writes an object as its kind and its index.
            "" => cell(self.loose_kind).split(':').next().filter(|kind| is_kind(kind)).and_then(kind_named),
            kind => Some(kind_named(kind).ok_or("the kind is not tie, shrub, moby, camera or sound")?),
        };
        let (class, name) = (cell(Some(self.class)), cell(self.name));
        let is_thousands = name.len() == 3 && name.bytes().all(|digit| digit.is_ascii_digit());
        if is_thousands && !cell(self.name.map(|column| column + 1)).is_empty() {
            return Err(format!("{class},{name} may be one number; write a class without a comma, such as 1200"));
        }
        let class = if self.is_hexadecimal { hexadecimal_class(class)? } else { table_class(class)? };
        entry(kind, class, without_guard(name))
    }
}

fn table(text: &str, separator: u8, game: Game) -> Vec<NamedClass> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut lines: Vec<NamedClass> = Vec::new();
    let mut header: Option<Columns> = None;
    // Line by line, so that a stray quotation mark costs one line and not the rest of the list.
    for (line, text) in numbered_lines(text) {
        let Some(Ok(record)) = reader.buffer_capacity(text.len() + 1).from_reader(text.as_bytes()).records().next()
        else {
            continue;
        };
        let cells: Vec<&str> = record.iter().map(unquoted).collect();
        if let Some(columns) = Columns::from_header(&cells) {
            if header.is_none() {
                // What stands above a header is a title.
                lines.retain(|line| line.entry.is_ok());
            }
            header = Some(columns);
        } else if cells.iter().any(|cell| !is_blank(cell)) {
            let columns = header.unwrap_or_else(|| Columns::from_row(&cells));
            lines.push(NamedClass { line, entry: columns.read(&cells, game) });
        }
    }
    lines
}

/// Empty, or the rule under a Markdown table's header.
fn is_blank(cell: &str) -> bool {
    cell.chars().all(|c| "-:".contains(c))
}

/// The CSV reader keeps the quotation marks of a cell that starts with a space.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// An apostrophe keeps a spreadsheet from running a name as a formula, in racview's own lists too.
fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

/// Decimal unless it starts with `0x`. What looks like bare hexadecimal is refused rather than misread.
fn table_class(cell: &str) -> Result<i32> {
    let cell = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let is_padded = cell.len() > 1 && cell.starts_with('0');
    if cell.bytes().all(|digit| digit.is_ascii_hexdigit()) && (is_padded || cell.contains(char::is_alphabetic)) {
        return Err(format!("the class {cell} may be hexadecimal; write 0x{cell} if it is, or else plain decimal"));
    }
    parse::try_class_number(cell)
        .ok_or_else(|| format!("{cell:?} is not a class; write plain digits, such as 1200 or 0x4B0"))
}
