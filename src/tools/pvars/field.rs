//! One named field of a parameter block, and its value.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::PvarLayout;
use crate::base::id::{Kind, ObjectId};
use crate::format::record::read_json;

const MAX_NAME_LENGTH: usize = 120;

/// How some bytes are read. It is written `f32`, `pointer`, or as the kind that it links to, such as `path`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum FieldType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F32,
    Pointer,
    /// A 32-bit index; a negative one is none.
    Link(Kind),
}

impl FieldType {
    pub const NUMBERS: [(Self, &str); 8] = [
        (Self::I32, "i32"),
        (Self::U32, "u32"),
        (Self::F32, "f32"),
        (Self::I16, "i16"),
        (Self::U16, "u16"),
        (Self::I8, "i8"),
        (Self::U8, "u8"),
        (Self::Pointer, "pointer"),
    ];

    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            _ => 4,
        }
    }

    /// What some words most likely are: floats if every one that is not zero is of an everyday size.
    pub fn guess(words: impl IntoIterator<Item = u32>) -> Self {
        let mut floats = words.into_iter().filter(|&word| word != 0).map(f32::from_bits).peekable();
        if floats.peek().is_some() && floats.all(|float| (1e-5..1e7).contains(&float.abs())) {
            Self::F32
        } else {
            Self::I32
        }
    }

    fn read(self, bytes: &[u8]) -> Value {
        match self {
            Self::U8 => read_json::<u8>(bytes),
            Self::I8 => read_json::<i8>(bytes),
            Self::U16 => read_json::<u16>(bytes),
            Self::I16 => read_json::<i16>(bytes),
            Self::U32 | Self::Pointer => read_json::<u32>(bytes),
            Self::I32 | Self::Link(_) => read_json::<i32>(bytes),
            Self::F32 => read_json::<f32>(bytes),
        }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Link(kind) => kind.fmt(f),
            _ => f.write_str(Self::NUMBERS.iter().find(|(number, _)| number == self).map_or("", |(_, name)| name)),
        }
    }
}

impl FromStr for FieldType {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            Self::NUMBERS.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim())).map(|&(number, _)| number);
        number.or_else(|| text.trim().parse().ok().map(Self::Link)).with_context(|| {
            format!("{text:?} is not a type. Use i32, u32, f32, i16, u16, i8, u8, pointer, or a kind such as path, cuboid or moby")
        })
    }
}

impl From<FieldType> for String {
    fn from(field_type: FieldType) -> Self {
        field_type.to_string()
    }
}

impl TryFrom<String> for FieldType {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// A named part of a pvar block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub offset: usize,
    #[serde(rename = "type")]
    pub field_type: FieldType,
    /// More than one makes it a list.
    #[serde(default = "one")]
    pub count: usize,
    /// What some of its values stand for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meanings: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub help: String,
}

fn one() -> usize {
    1
}

/// What a word with no name is called.
pub fn word_name(offset: usize) -> String {
    format!("0x{offset:02X}")
}

pub(super) fn tidy_name(text: &str) -> String {
    text.replace(char::is_control, " ").trim().chars().take(MAX_NAME_LENGTH).collect()
}

impl Field {
    pub fn new(name: &str, offset: usize, field_type: FieldType, count: usize) -> Self {
        Self { name: tidy_name(name), offset, field_type, count, meanings: BTreeMap::new(), help: String::new() }
    }

    /// Up to four bytes that have no name, as numbers of one type.
    pub fn word(offset: usize, block_length: usize, field_type: FieldType) -> Self {
        let length = block_length.saturating_sub(offset).min(4);
        let field_type = if length < 4 { FieldType::U8 } else { field_type };
        Self::new(&word_name(offset), offset, field_type, length / field_type.size())
    }

    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.field_type.size().saturating_mul(self.count))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.offset < other.end() && other.offset < self.end()
    }

    /// Nothing if the block ends before the field does.
    pub fn items(&self, block: &[u8]) -> Vec<Value> {
        let bytes = block.get(self.offset..self.end()).unwrap_or_default();
        bytes.chunks_exact(self.field_type.size()).map(|item| self.field_type.read(item)).collect()
    }

    /// A number, a list of them, or null.
    pub fn value(&self, block: &[u8]) -> Value {
        let mut items = self.items(block);
        if items.len() > 1 { Value::Array(items) } else { items.pop().unwrap_or_default() }
    }

    /// For a person: with all of a float's digits, and with what a value stands for.
    pub fn text(&self, block: &[u8]) -> String {
        let text = |item: Value| {
            let number = item.as_str().map_or(item.to_string(), str::to_owned);
            self.meanings.get(&number).map_or(number.clone(), |meaning| format!("{number} ({meaning})"))
        };
        self.items(block).into_iter().map(text).collect::<Vec<_>>().join(", ")
    }

    /// The objects that it names, whether or not the level has them.
    pub fn targets(&self, block: &[u8]) -> Vec<ObjectId> {
        let FieldType::Link(kind) = self.field_type else { return Vec::new() };
        self.items(block).iter().filter_map(|index| Some(ObjectId::new(kind, index.as_u64()? as usize))).collect()
    }
}

impl PvarLayout {
    /// The fields that fit a block, and a word for all that they leave unnamed. `guess` types the word at an offset.
    pub fn with_words(&self, length: usize, guess: impl Fn(usize) -> FieldType) -> Vec<Field> {
        let (mut fields, length) = (self.fields_for(length).to_vec(), length.min(super::MAX_BYTES));
        let mut is_named = vec![false; length];
        for field in &fields {
            is_named[field.offset..field.end()].fill(true);
        }
        let unnamed = is_named.chunks(4).zip((0..).step_by(4)).filter(|(bytes, _)| bytes.contains(&false));
        fields.extend(unnamed.map(|(_, offset)| Field::word(offset, length, guess(offset))));
        fields.sort_by_key(|field| field.offset);
        fields
    }
}

/// A test of one field, written `speed=2`, `0x1C!=0` or `height>100`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub field: String,
    comparison: &'static str,
    value: String,
}

impl FromStr for Condition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let split = |comparison: &'static str| {
            let (field, value) = text
                .split_once(comparison)
                .filter(|(field, value)| !field.trim().is_empty() && !value.trim().is_empty())?;
            Some(Self { field: field.trim().to_owned(), comparison, value: value.trim().to_owned() })
        };
        ["!=", "<=", ">=", "==", "=", "<", ">"]
            .into_iter()
            .find_map(split)
            .context("expected a field and a value, such as speed=2 or 0x1C>0")
    }
}

impl Condition {
    /// `None` if the block has no such field. A list passes if any of its items does.
    pub fn holds(&self, layout: &PvarLayout, block: &[u8]) -> Option<bool> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
        let named =
            layout.fields_for(block.len()).iter().find(|field| plain(&field.name) == plain(&self.field)).cloned();
        let field = named.or_else(|| {
            let offset = usize::from_str_radix(self.field.to_lowercase().strip_prefix("0x")?, 16).ok()?;
            let word = u32::from_le_bytes(*block.get(offset..)?.first_chunk()?);
            // A whole number in hexadecimal asks for the bits.
            let field_type = if self.value.starts_with("0x") { FieldType::I32 } else { FieldType::guess([word]) };
            Some(Field::word(offset, block.len(), field_type))
        })?;
        let by_meaning =
            field.meanings.iter().find(|(_, meaning)| plain(meaning) == plain(&self.value)).map(|(number, _)| number);
        let text = by_meaning.unwrap_or(&self.value);
        let in_hexadecimal = || {
            u32::from_str_radix(text.strip_prefix("0x")?, 16)
                .ok()
                .map(|bits| if field.field_type == FieldType::I32 { f64::from(bits as i32) } else { bits.into() })
        };
        let Some(wanted) = text.parse::<f64>().ok().or_else(in_hexadecimal) else { return Some(false) };
        let passes = |found: f64| match self.comparison {
            "!=" => found != wanted,
            "<=" => found <= wanted,
            ">=" => found >= wanted,
            "<" => found < wanted,
            ">" => found > wanted,
            _ => found == wanted,
        };
        Some(field.items(block).iter().filter_map(Value::as_f64).any(passes))
    }
}
