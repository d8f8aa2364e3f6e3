//! JSON as Forge's reader takes it: with comments, keys in any letter case, and numbers as text.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tools::pvars::MAX_BYTES;

/// An object of the list: a class, a field or a rule.
#[derive(Clone, Copy)]
pub struct Entry<'a>(pub &'a Value);

impl<'a> Entry<'a> {
    /// A null counts as absent.
    pub fn get(self, key: &str) -> Option<&'a Value> {
        // No object of Forge's has this many keys, and each is searched many times.
        const MAX_KEYS: usize = 64;
        let mut pairs = self.0.as_object()?.iter().take(MAX_KEYS);
        pairs.find(|(own, value)| own.trim().eq_ignore_ascii_case(key) && !value.is_null()).map(|(_, value)| value)
    }

    pub fn text(self, key: &str) -> &'a str {
        self.get(key).and_then(Value::as_str).unwrap_or_default().trim()
    }

    pub fn integer(self, key: &str) -> Result<Option<i64>> {
        let read = |value| integer(value).with_context(|| format!("its {key}, {value}, is not a whole number"));
        self.get(key).map(read).transpose()
    }

    /// An offset, a length or a count.
    pub fn size(self, key: &str) -> Result<Option<usize>> {
        let read = |number: i64| {
            let size = usize::try_from(number).ok().filter(|&size| size <= MAX_BYTES);
            size.with_context(|| format!("its {key}, {number}, is not from 0 to {MAX_BYTES}"))
        };
        self.integer(key)?.map(read).transpose()
    }

    pub fn list(self, key: &str) -> Result<&'a [Value]> {
        let Some(value) = self.get(key) else { return Ok(&[]) };
        Ok(value.as_array().with_context(|| format!("its {key} is not a list"))?)
    }
}

/// A finite number, which may be written as text, in hexadecimal, or as true or false.
pub fn number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::Bool(is_true) => f64::from(*is_true),
        Value::String(text) => match text.trim().to_lowercase().as_str() {
            "true" => 1.0,
            "false" => 0.0,
            text => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok()?.into(),
                None => text.parse().ok()?,
            },
        },
        other => other.as_f64()?,
    };
    number.is_finite().then_some(number)
}

/// Such as `8`, `8.0` or `"8"`.
pub fn integer(value: &Value) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0 && !value.is_boolean()).map(|number| number as i64)
}

/// Turns comments, and a comma after a last item, into spaces. Lines keep their numbers.
pub fn as_strict_json(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut last_comma) = (0, None);
    while at < bytes.len() {
        let rest = &text.as_bytes()[at..];
        let length = match rest {
            [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4),
            [b'"', ..] => length_of_string(rest),
            _ => 1,
        };
        match rest[0] {
            b'/' if length > 1 => {
                for byte in bytes[at..at + length].iter_mut().filter(|byte| **byte != b'\n') {
                    *byte = b' ';
                }
            }
            b',' => last_comma = Some(at),
            b']' | b'}' => {
                if let Some(comma) = last_comma.take() {
                    bytes[comma] = b' ';
                }
            }
            byte if !byte.is_ascii_whitespace() => last_comma = None,
            _ => {}
        }
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn length_of_string(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'"' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(text.len())
}
