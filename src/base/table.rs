//! One table in every form that racview writes. Text stays text in each: no live formula, no markup.

use std::fmt;

use anyhow::Result;
use comfy_table::{CellAlignment, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::EnumMessage;

/// Rows that can be written in each of the table formats.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// Names such as `look_at_x`. CSV and JSON have them as they are, and the formats for reading have "Look at x".
    pub columns: Vec<String>,
    /// A cell is a number, text, or null if it is empty.
    pub rows: Vec<Vec<Value>>,
}

/// The formats that a table can be written in. Every command and every menu that offers a table takes them from here.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum TableFormat {
    #[default]
    #[strum(message = "Text")]
    Table,
    #[strum(message = "JSON")]
    Json,
    #[strum(message = "CSV")]
    Csv,
    #[strum(message = "Markdown")]
    Markdown,
    #[strum(message = "MediaWiki")]
    Mediawiki,
    #[strum(message = "Web page")]
    Html,
}

impl TableFormat {
    /// The ending of a file in this format, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Table => "txt",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "md",
            Self::Mediawiki => "wiki",
            Self::Html => "html",
        }
    }
}

/// What the window calls it.
impl fmt::Display for TableFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.get_message().unwrap_or_default())
    }
}

/// How a file that holds one table as HTML starts.
pub const PAGE_START: &str = "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>racview</title>\n";

/// Excel reads a CSV file in the local code page unless it starts with a byte order mark, which plain ASCII can do
/// without.
pub fn csv_file(csv: String) -> String {
    if csv.is_ascii() { csv } else { format!("\u{FEFF}{csv}") }
}

/// Plain columns, with the numeric ones set to the right.
pub fn aligned(
    header: impl Into<Row>,
    rows: impl IntoIterator<Item: Into<Row>>,
    numeric: impl IntoIterator<Item = bool>,
) -> String {
    let mut table = comfy_table::Table::new();
    table.load_preset(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    for (column, is_numeric) in table.column_iter_mut().zip(numeric) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if is_numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt()
}

impl Table {
    pub fn new<const N: usize>(columns: [&'static str; N], rows: impl IntoIterator<Item = [Value; N]>) -> Self {
        Self { columns: columns.map(str::to_owned).into(), rows: rows.into_iter().map(Vec::from).collect() }
    }

    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_null()) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// The table as text. The formats for reading leave out empty columns, and have nothing to say of no rows.
    pub fn written(&self, format: TableFormat) -> Result<String> {
        let tidy = || self.clone().without_empty_columns();
        Ok(match format {
            TableFormat::Json => format!("{}\n", self.json()),
            TableFormat::Csv => self.csv()?,
            _ if self.rows.is_empty() => String::new(),
            TableFormat::Table => tidy().text(),
            TableFormat::Markdown => tidy().markdown(),
            TableFormat::Mediawiki => tidy().mediawiki(),
            TableFormat::Html => tidy().html(),
        })
    }

    /// The same text, after whatever a file needs to say that it is UTF-8.
    pub fn for_a_file(&self, format: TableFormat) -> Result<String> {
        let text = self.written(format)?;
        Ok(match format {
            TableFormat::Csv => csv_file(text),
            TableFormat::Html => format!("{PAGE_START}{text}"),
            _ => text,
        })
    }

    /// Aligned columns for a terminal.
    pub fn text(&self) -> String {
        aligned(self.titles(one_line), self.cells(one_line), self.numeric()) + "\n"
    }

    /// An array with an object for each row.
    pub fn json(&self) -> Value {
        self.rows.iter().map(|row| self.columns.iter().cloned().zip(row.iter().cloned()).collect::<Value>()).collect()
    }

    pub fn csv(&self) -> Result<String> {
        // A spreadsheet runs a cell that starts like a formula, even a quoted one.
        let inert = |text: &str| {
            let is_live = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
            if is_live { format!("'{text}") } else { text.to_owned() }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| inert(column)))?;
        for row in self.cells(inert) {
            writer.write_record(row)?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    pub fn markdown(&self) -> String {
        let escaped = |text: &str| {
            let backslash = |c| "\\`*_[]<>|&~$!".contains(c).then_some('\\');
            one_line(text).chars().flat_map(|c| backslash(c).into_iter().chain([c])).collect()
        };
        let rule = self.numeric().map(|is_numeric| if is_numeric { "--:" } else { "---" }.to_owned()).collect();
        let rows = [self.titles(escaped), rule].into_iter().chain(self.cells(escaped));
        rows.map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }

    pub fn mediawiki(&self) -> String {
        let mut text = format!("{{| class=\"wikitable sortable\"\n! {}\n", self.titles(wiki_text).join(" !! "));
        for row in self.cells(wiki_text) {
            text += &format!("|-\n| {}\n", row.join(" || "));
        }
        text + "|}\n"
    }

    pub fn html(&self) -> String {
        let classes: Vec<_> =
            self.numeric().map(|is_numeric| if is_numeric { " class=\"number\"" } else { "" }).collect();
        let line = |tag: &str, row: Vec<String>| {
            let cells = row.iter().zip(&classes).map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"));
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let body: String =
            self.cells(|text| html_escape::encode_text(text).into()).map(|row| line("td", row)).collect();
        format!("<table>\n{}{body}</table>\n", line("th", self.titles(|text| html_escape::encode_text(text).into())))
    }

    fn titles(&self, escape: impl Fn(&str) -> String) -> Vec<String> {
        let title = |key: &String| {
            let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
            escape(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
        };
        self.columns.iter().map(title).collect()
    }

    fn numeric(&self) -> impl Iterator<Item = bool> {
        let is_all = |column: usize, test: fn(&Value) -> bool| self.rows.iter().all(|row| test(&row[column]));
        (0..self.columns.len()).map(move |column| is_all(column, |cell| !cell.is_string()))
    }

    fn cells(&self, escape: impl Fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let cell = move |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => escape(text),
            other => other.to_string(),
        };
        self.rows.iter().map(move |row| row.iter().map(&cell).collect())
    }
}

/// Text that a wiki shows as it is. Whatever could start a link, a template, a tag or a cell becomes an entity.
pub fn wiki_text(text: &str) -> String {
    let text = one_line(text);
    let is_address = text.contains("//") || text.contains('@');
    let is_live = |c: char| "[]{}<>|!'&~_=*#;".contains(c) || (c == ':' && is_address);
    text.chars().map(|c| if is_live(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
