//! Tests of a field's value: those that a user searches by, and those that decide whether a block has a field.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Field, FieldType, PvarLayout};

/// How a value is compared with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    #[strum(serialize = "==", serialize = "=", serialize = "in")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "&")]
    AnyBits,
    #[strum(serialize = "&=")]
    AllBits,
}

impl Test {
    fn passes(self, found: f64, wanted: f64) -> bool {
        match self {
            Self::Equal => found == wanted,
            Self::NotEqual => found != wanted,
            Self::Less => found < wanted,
            Self::AtMost => found <= wanted,
            Self::Greater => found > wanted,
            Self::AtLeast => found >= wanted,
            Self::AnyBits => found as i64 & wanted as i64 != 0,
            Self::AllBits => found as i64 & wanted as i64 == wanted as i64,
        }
    }
}

/// A test of one value in a block, which decides what other bytes of the block mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub offset: usize,
    #[serde(rename = "type")]
    pub field_type: FieldType,
    pub test: Test,
    /// The rule holds if the test passes with any of these.
    pub values: Vec<f64>,
}

impl Rule {
    /// False for a block that ends before the value does.
    pub fn holds(&self, block: &[u8]) -> bool {
        let bytes = block.get(self.offset..).and_then(|rest| rest.get(..self.field_type.size()));
        let found = bytes.and_then(|bytes| self.field_type.read(bytes).as_f64());
        found.is_some_and(|found| self.values.iter().any(|&wanted| self.test.passes(found, wanted)))
    }
}

/// A test of one field, written `speed=2`, `0x1C!=0` or `height>100`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub field: String,
    test: Test,
    value: String,
}

impl FromStr for Condition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        // A name may hold a sign too, as Forge's "Iterations (0=INFINITE)" does, so the last one counts.
        let split = |sign: &str| {
            let (field, value) = text.rsplit_once(sign)?;
            let (field, value) = (field.trim().to_owned(), value.trim().to_owned());
            let is_whole = !field.is_empty() && !value.is_empty() && !value.contains(['=', '<', '>']);
            is_whole.then_some(Self { field, test: sign.parse().ok()?, value })
        };
        let signs = ["!=", "<=", ">=", "==", "=", "<", ">"];
        signs.into_iter().find_map(split).context("expected a field and a value, such as speed=2 or 0x1C>0")
    }
}

/// Names match whatever their letter case and spacing.
fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "")
}

impl Condition {
    /// `None` if the block has no such field. A list passes if any of its items does.
    pub fn holds(&self, layout: &PvarLayout, block: &[u8]) -> Option<bool> {
        let name = plain(&self.field);
        let named = layout.fields_for(block).into_iter().find(|field| plain(&field.name) == name);
        let Some(field) = named.or_else(|| self.word_in(block)) else {
            let is_for_other_cases = |field: &Field| !field.when.is_empty() && plain(&field.name) == name;
            return layout.fields.iter().any(is_for_other_cases).then_some(false);
        };
        let Some(wanted) = self.number_for(&field) else { return Some(false) };
        Some(field.items(block).iter().filter_map(Value::as_f64).any(|found| self.test.passes(found, wanted)))
    }

    /// The word that the condition names by its offset.
    fn word_in(&self, block: &[u8]) -> Option<Field> {
        let offset = usize::from_str_radix(self.field.to_lowercase().strip_prefix("0x")?, 16).ok()?;
        let word = u32::from_le_bytes(*block.get(offset..)?.first_chunk()?);
        // A whole number in hexadecimal asks for the bits.
        let field_type = if self.value.starts_with("0x") { FieldType::I32 } else { FieldType::guess([word]) };
        Some(Field::word(offset, block.len(), field_type))
    }

    /// The value may be a number, in decimal or hexadecimal, or one of the field's meanings.
    fn number_for(&self, field: &Field) -> Option<f64> {
        let meant = field.meanings.iter().find(|(_, meaning)| plain(meaning) == plain(&self.value));
        let text = meant.map_or(&self.value, |(number, _)| number);
        let Some(digits) = text.strip_prefix("0x") else { return text.parse().ok() };
        let bits = u32::from_str_radix(digits, 16).ok()?;
        Some(if field.field_type == FieldType::I32 { f64::from(bits as i32) } else { bits.into() })
    }
}
