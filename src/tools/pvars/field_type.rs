//! The ways in which the bytes of a field can be read.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::id::Kind;
use crate::format::record::read_json;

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
    /// The types that are not links, with their names.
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

    /// The bytes that one value takes.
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

    /// The value that this type reads from the bytes of a whole number, so that -1 is 255 for a `u8`.
    pub fn wrap(self, number: i64) -> i64 {
        if self == Self::F32 {
            number
        } else {
            self.read(&number.to_le_bytes()[..self.size()]).as_i64().unwrap_or(number)
        }
    }

    pub(super) fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::Link(_))
    }

    /// There must be just as many bytes as one value takes.
    pub(super) fn read(self, bytes: &[u8]) -> Value {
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
