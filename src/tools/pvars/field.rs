//! One named field of a parameter block, and its value.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FieldType, MAX_BYTES, Rule};
use crate::base::id::ObjectId;

const MAX_NAME_LENGTH: usize = 120;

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
    /// A bit field is only these bits of its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<Bits>,
    /// What some of its values stand for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meanings: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub help: String,
    /// A block has the field only if all of these hold. In other blocks its bytes mean something else.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<Rule>,
    #[serde(default, skip_serializing_if = "FieldOrigin::is_typed")]
    pub origin: FieldOrigin,
    /// Keys that racview does not know, which are written back.
    #[serde(flatten)]
    pub other_keys: Map<String, Value>,
}

/// Some bits of a whole number, counted from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bits {
    pub first: u8,
    pub count: u8,
}

/// Where a field came from. An import never replaces a field whose origin is later in this list than its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FieldOrigin {
    /// Forge's list or a header.
    Imported,
    /// Somebody typed it, and it came here in an exported file.
    Shared,
    /// The user typed it. Version 1 did not tell, so its fields all count as typed.
    #[default]
    Typed,
}

impl FieldOrigin {
    fn is_typed(&self) -> bool {
        *self == Self::Typed
    }
}

fn one() -> usize {
    1
}

/// What a word with no name is called.
pub fn word_name(offset: usize) -> String {
    format!("0x{offset:02X}")
}

/// One short line, whatever was typed or imported.
pub fn tidy_name(text: &str) -> String {
    let start: String = text.trim().chars().take(MAX_NAME_LENGTH).collect();
    start.replace(char::is_control, " ").trim().to_owned()
}

impl Field {
    pub fn new(name: &str, offset: usize, field_type: FieldType, count: usize) -> Self {
        Self {
            name: tidy_name(name),
            offset,
            field_type,
            count,
            bits: None,
            meanings: BTreeMap::new(),
            help: String::new(),
            when: Vec::new(),
            origin: FieldOrigin::Typed,
            other_keys: Map::new(),
        }
    }

    /// Up to four bytes that have no name, as numbers of one type.
    pub fn word(offset: usize, block_length: usize, field_type: FieldType) -> Self {
        let length = block_length.saturating_sub(offset).min(4);
        let field_type = if length < 4 { FieldType::U8 } else { field_type };
        Self::new(&word_name(offset), offset, field_type, length / field_type.size())
    }

    /// Names some of its values. Of several names for one value, the first stays.
    pub fn add_meanings<'a>(&mut self, meanings: impl IntoIterator<Item = (&'a str, i64)>) {
        for (meaning, value) in meanings {
            self.meanings.entry(self.field_type.wrap(value).to_string()).or_insert_with(|| tidy_name(meaning));
        }
    }

    /// Refuses a field that no block could have.
    pub fn check(&self) -> Result<()> {
        ensure!(self.count > 0, "a field's count must be at least 1");
        ensure!(self.end() <= MAX_BYTES, "a field must lie within the first {MAX_BYTES} bytes");
        Ok(())
    }

    /// About how many bytes it takes in the stored file, with its keys and indentation.
    pub fn weight(&self) -> usize {
        let meanings: usize = self.meanings.values().map(|meaning| 32 + meaning.len()).sum();
        let rules: usize = self.when.iter().map(|rule| 200 + 32 * rule.values.len()).sum();
        200 + self.name.len() + self.help.len() + meanings + rules
    }

    /// The offset of the first byte after it.
    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.field_type.size().saturating_mul(self.count))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.offset < other.end() && other.offset < self.end()
    }

    /// Whether both describe the same data, so that one has to give way. Fields for different cases do not.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let bits = |field: &Self| match field.bits {
            Some(Bits { first, count }) if field.count == 1 => {
                let start = 8 * field.offset + usize::from(first);
                start..start + usize::from(count)
            }
            _ => 8 * field.offset..8 * field.end(),
        };
        let (own, others) = (bits(self), bits(other));
        own.start < others.end && others.start < own.end && self.shares_cases_with(other)
    }

    pub(super) fn shares_cases_with(&self, other: &Self) -> bool {
        self.when.is_empty() || other.when.is_empty() || self.when == other.when
    }

    /// Its values, or nothing if the block ends before the field does.
    pub fn items(&self, block: &[u8]) -> Vec<Value> {
        let bytes = block.get(self.offset..self.end()).unwrap_or_default();
        bytes.chunks_exact(self.field_type.size()).map(|item| self.own_bits(self.field_type.read(item))).collect()
    }

    fn own_bits(&self, item: Value) -> Value {
        let (Some(Bits { first, count }), Some(whole)) = (self.bits, item.as_i64()) else { return item };
        let count = count.clamp(1, 32);
        let at_top = (whole >> first.min(31)) << (64 - count);
        // GCC treats an enum as unsigned unless it has a negative value.
        let is_unsigned_enum = !self.meanings.is_empty() && !self.meanings.keys().any(|value| value.starts_with('-'));
        if self.field_type.is_signed() && !is_unsigned_enum {
            (at_top >> (64 - count)).into()
        } else {
            (at_top as u64 >> (64 - count)).into()
        }
    }

    /// A number, a list of them, or null.
    pub fn value(&self, block: &[u8]) -> Value {
        let mut items = self.items(block);
        if items.len() > 1 { Value::Array(items) } else { items.pop().unwrap_or_default() }
    }

    /// The value for a person to read: with all of a float's digits, and with what it stands for.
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
