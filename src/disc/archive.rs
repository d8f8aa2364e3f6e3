//! Zip archives, which hold custom maps or one disc image.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::image::unpack::{self, Counted, Judge, Unpacked};
use super::image::{HEAD, Image};
use super::maps::Map;
use super::zip::{Entry, SAVE_STATE_MEMORY, Zip};
use super::{Hints, refusal};
use crate::base::limits;
use crate::base::progress::Progress;

/// What an archive turned out to hold.
pub enum Contents {
    Maps(Vec<Map>),
    /// There is no map, and this is the one file that could be opened, or else the largest.
    File(Unpacked),
}

pub fn open(file: &Image, hints: Hints, judge: Judge, progress: &Progress) -> Result<Contents> {
    let mut zip = Zip::open(file)?;
    let mut entries = zip.entries.clone();
    ensure!(!entries.iter().any(|entry| entry.path.eq_ignore_ascii_case(SAVE_STATE_MEMORY)), refusal::SAVE_STATE);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.size));
    let largest = entries.first().context("the zip holds no files")?;

    let mut discs = Vec::new();
    for entry in entries.iter().take(64) {
        if Image::from_bytes(zip.head(entry, HEAD)?).starts_like_a_disc() {
            discs.push(entry);
        }
    }
    refuse_several("disc images", &discs)?;
    if let Some(disc) = discs.first() {
        limits::check("bytes in a disc image", disc.size, limits::IMAGE_BYTES)?;
        return unpack::stream(Counted::new(zip.reader(disc)?, disc.size, progress), judge).map(Contents::File);
    }

    let total = entries.iter().fold(0, |total: u64, entry| total.saturating_add(entry.size));
    limits::check("bytes of maps in a zip", total, limits::ZIPPED_BYTES)?;
    progress.begin("Unpacking", total);
    let mut files = BTreeMap::new();
    for entry in &entries {
        files.insert(entry.path.to_ascii_lowercase(), (entry, Image::from_bytes(zip.read(entry)?)));
        progress.advance(entry.size)?;
    }
    let mut maps = Vec::new();
    for (lower, (entry, image)) in &files {
        let name_starts = lower.rfind('/').map_or(0, |slash| slash + 1);
        let mut beside = |name: &[u8]| {
            let path = format!("{}{}", &lower[..name_starts], String::from_utf8_lossy(name).to_ascii_lowercase());
            files.get(&path).map(|(_, image)| image.clone())
        };
        let is_pal_copy = lower.strip_suffix(".pal.wad").is_some_and(|stem| files.contains_key(&format!("{stem}.wad")));
        let name = &entry.path.as_bytes()[name_starts..];
        if !is_pal_copy && let Some(mut map) = Map::recognise(image, name, &mut beside, hints) {
            map.files.container.clone_from(&entry.path);
            maps.push(map);
        }
    }
    if !maps.is_empty() {
        return Ok(Contents::Maps(maps));
    }
    let is_usable = |image: &Image| image.starts_with(unpack::GZIP_MAGIC) || judge(image.clone()).is_ok();
    let usable: Vec<&Entry> = files.values().filter(|(_, image)| is_usable(image)).map(|(entry, _)| *entry).collect();
    refuse_several("files that could be opened", &usable)?;
    let chosen = usable.first().copied().unwrap_or(largest);
    Ok(Contents::File(files[&chosen.path.to_ascii_lowercase()].1.clone().into()))
}

fn refuse_several(what: &str, entries: &[&Entry]) -> Result<()> {
    if entries.len() > 1 {
        let names: Vec<String> = entries.iter().take(8).map(|entry| format!("{:?}", entry.path)).collect();
        bail!("it holds {} {what}: {}. Unpack it, and open the one that you want", entries.len(), names.join(", "));
    }
    Ok(())
}
