//! Numbers, positions and paths as users type and paste them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{Vec3, Vec3Swizzles};

use crate::base::limits;

/// Three numbers, parted by commas, semicolons or spaces, perhaps in brackets.
/// Unity's `Vector3(x, y, z)` has Y up, so its last two change places.
pub fn position(text: &str) -> Result<Vec3> {
    let lower = text.trim().to_lowercase();
    match lower.trim_start_matches("new ").trim_start_matches("unityengine.").strip_prefix("vector3") {
        Some(numbers) => Ok(three_numbers(&numbers.replace(['f', ';'], ""))?.xzy()),
        None => three_numbers(text),
    }
}

fn three_numbers(text: &str) -> Result<Vec3> {
    let words = text.split(|c: char| c.is_whitespace() || ",;()[]".contains(c)).filter(|word| !word.is_empty());
    let numbers: Option<Vec<f32>> = words.map(|word| word.replace('−', "-").parse().ok()).collect();
    let point = numbers
        .and_then(|numbers| <[f32; 3]>::try_from(numbers).ok())
        .context("expected three numbers, such as 144,208.5,-3")?;
    let point = Vec3::from(point);
    ensure!(limits::is_sane(point), "coordinates must be within ±{}", limits::COORDINATE);
    Ok(point)
}

/// A class number in decimal, or in hexadecimal after `0x`.
pub fn class_number(text: &str) -> Result<i32> {
    try_class_number(text).context("expected a class number, such as 500 or 0x1F4")
}

/// The same as [`class_number`], without a message.
pub fn try_class_number(text: &str) -> Option<i32> {
    let text = text.trim().to_lowercase();
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| i32::from_str_radix(digits, 16)).ok()
}

/// A path as a file manager or a shell puts it on the clipboard: perhaps quoted, a `file://` address, or with `\ `
/// for a space. A path that exists as it is written is left alone.
pub fn path(text: &str) -> PathBuf {
    if Path::new(text).exists() {
        return text.into();
    }
    let text = text.trim();
    let text = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(address) = text.get(..7).filter(|scheme| scheme.eq_ignore_ascii_case("file://")).map(|_| &text[7..]) {
        let decoded = percent_encoding::percent_decode_str(address.strip_prefix("localhost").unwrap_or(address))
            .decode_utf8_lossy();
        return match decoded.strip_prefix('/') {
            Some(rest) if cfg!(windows) => rest.into(),
            Some(_) => decoded.as_ref().into(),
            // It starts with the name of a machine.
            None => format!("//{decoded}").into(),
        };
    }
    if let Some((home, rest)) = dirs::home_dir().zip(text.strip_prefix("~/")) {
        return home.join(path(rest));
    }
    match shlex::split(text).as_deref() {
        Some([word]) if !cfg!(windows) && text.contains('\\') && !Path::new(text).exists() => word.into(),
        _ => text.into(),
    }
}
