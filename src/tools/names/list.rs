//! Lists of class names as people keep them: `01F4=Crate` lines, or a table saved from a spreadsheet.

use crate::base::parse;
use crate::level::Kind;
use std::cmp::Reverse;

/// One line of a list of names.
pub struct Entry {
    pub kind: Option<Kind>,
    pub class: i32,
    pub name: String,
}

/// What each line holds, with its number.
pub type Lines = Vec<(usize, Result<Entry>)>;

/// A plain text, since a list of the wrong form has an error for every line.
type Result<T> = std::result::Result<T, String>;

/// The form that makes sense of the most lines is the list's form.
pub fn read(text: &str) -> Lines {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Where no line is good, a form that at least knows the header has one bad line less.
    let good = |lines: &Lines| (lines.iter().filter(|(_, entry)| entry.is_ok()).count(), Reverse(lines.len()));
    // With no separator at all, the last one says what is wrong.
    let separators = [b'|', b'\t', b';', b',']
        .into_iter()
        .filter(|&separator| separator == b',' || text.contains(char::from(separator)));
    let assigned = text.contains('=').then(|| assignments(&text));
    separators.map(|separator| table(&text, separator)).chain(assigned).max_by_key(good).unwrap_or_default()
}

fn has_classes(kind: &Kind) -> bool {
    matches!(kind, Kind::Tie | Kind::Shrub | Kind::Moby | Kind::Camera | Kind::Sound)
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

fn entry(kind: Option<Kind>, class: i32, name: &str) -> Result<Entry> {
    if name.is_empty() {
        return Err("the name is missing".to_owned());
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Err("the name is not UTF-8 text; save the list as UTF-8".to_owned());
    }
    Ok(Entry { kind, class, name: name.to_owned() })
}

fn assignments(text: &str) -> Lines {
    let read = |line: &str| {
        let (class, name) = line.split_once('=').ok_or("expected a class and a name, such as 01F4=Crate")?;
        let digits = class.trim().to_lowercase();
        let class = i32::from_str_radix(digits.trim_start_matches("0x"), 16).ok();
        entry(None, class.ok_or("the class is not a hexadecimal number, such as 01F4")?, name.trim())
    };
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !is_comment(line));
    lines.map(|(number, line)| (number, read(line))).collect()
}

#[derive(Clone, Copy)]
struct Columns {
    kind: Option<usize>,
    class: usize,
    name: usize,
}

impl Columns {
    fn from_header(cells: &[&str]) -> Option<Self> {
        let titles: Vec<String> = cells.iter().map(|cell| cell.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let find = |names: &[&str]| names.iter().find_map(|name| titles.iter().position(|title| title == name));
        Some(Self {
            kind: find(&["kind"]),
            class: find(&["class", "oclass", "classid", "classnumber", "id", "number"])?,
            name: find(&["name", "classname"])?,
        })
    }

    /// Without a header a row is a class and a name, perhaps after a kind.
    fn from_row(cells: &[&str]) -> Self {
        let first = cells.iter().take_while(|cell| cell.is_empty()).count();
        let kind = cells.get(first).and_then(|cell| cell.parse::<Kind>().ok()).map(|_| first);
        let class = first + usize::from(kind.is_some());
        Self { kind, class, name: class + 1 }
    }

    fn read(self, cells: &[&str]) -> Result<Entry> {
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let kind = self.kind.map(cell).filter(|kind| !kind.is_empty());
        let kind = kind
            .map(|kind| kind.parse().ok().filter(has_classes).ok_or("the kind is not tie, shrub or moby"))
            .transpose()?;
        entry(kind, table_class(cell(self.class))?, without_guard(cell(self.name)))
    }
}

fn table(text: &str, separator: u8) -> Lines {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let (mut lines, mut header) = (Lines::new(), None);
    // Line by line, so that a stray quotation mark costs one line and not the rest of the list.
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !is_comment(line.trim_start())) {
        let Some(Ok(record)) = reader.buffer_capacity(line.len() + 1).from_reader(line.as_bytes()).records().next()
        else {
            continue;
        };
        let cells: Vec<&str> = record.iter().map(unquoted).collect();
        if let Some(columns) = Columns::from_header(&cells) {
            // What stands above a header is a title.
            lines.retain(|(_, entry)| header.is_some() || entry.is_ok());
            header = Some(columns);
        } else if cells.iter().any(|cell| !is_blank(cell)) {
            lines.push((number, header.unwrap_or_else(|| Columns::from_row(&cells)).read(&cells)));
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
