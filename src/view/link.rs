//! A view as the end of an address: `view=`, then the view's JSON, deflated, in base64 for URLs.
//!
//! The JSON has the version of every other stored view. A link comes from anyone, so it is checked as a file is.

use std::io::{Read, Write};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::saved::SavedView;
use crate::base::limits;
use crate::platform::store;

const PREFIX: &str = "view=";
/// This holds a view that hides every object of the largest level.
const MAX_BYTES: usize = 1 << 20;

/// What follows the `#`.
pub fn write(saved: &SavedView) -> Result<String> {
    let mut deflated = DeflateEncoder::new(Vec::new(), Compression::default());
    deflated.write_all(&serde_json::to_vec(saved)?)?;
    Ok(format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(deflated.finish()?)))
}

/// Reads what follows the `#`.
pub fn parse(link: &str) -> Result<store::Read<SavedView>> {
    let read = || {
        limits::check("letters in a link", link.len(), MAX_BYTES)?;
        let encoded = link.strip_prefix(PREFIX).context("it holds no view")?;
        // A sentence that ends with a link lends it its full stop or its bracket.
        let encoded = encoded.trim_end_matches(['.', ',', ')', '>', '=']);
        let cut_off = "it is cut off or damaged. Copy all of it";
        let deflated = BASE64_URL_SAFE_NO_PAD.decode(encoded).ok().context(cut_off)?;
        let mut text = String::new();
        DeflateDecoder::new(&deflated[..])
            .take(MAX_BYTES as u64 + 1)
            .read_to_string(&mut text)
            .ok()
            .context(cut_off)?;
        limits::check("bytes in a link's view", text.len(), MAX_BYTES)?;
        SavedView::parse(&text)
    };
    read().context("cannot follow the link")
}
