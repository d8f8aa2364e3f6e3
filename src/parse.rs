//! Numbers and positions as users type and paste them.

use anyhow::{Context, Result};
use glam::Vec3;

use crate::limits;

/// Three numbers, parted by commas, semicolons or spaces, perhaps in brackets.
pub fn position(text: &str) -> Result<Vec3> {
    let words = text.split(|c: char| c.is_whitespace() || ",;()[]".contains(c)).filter(|word| !word.is_empty());
    let numbers: Option<Vec<f32>> = words.map(|word| word.replace('−', "-").parse().ok()).collect();
    let point = numbers
        .and_then(|numbers| <[f32; 3]>::try_from(numbers).ok())
        .context("expected three numbers, such as 144,208.5,-3")?;
    Some(Vec3::from(point))
        .filter(|&point| limits::is_sane(point))
        .with_context(|| format!("coordinates must be within ±{}", limits::COORDINATE))
}

/// Decimal, or hexadecimal after `0x`.
pub fn class_number(text: &str) -> Result<i32> {
    let text = text.trim().to_lowercase();
    let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| i32::from_str_radix(digits, 16));
    number.ok().context("expected a class number, such as 500 or 0x1F4")
}
