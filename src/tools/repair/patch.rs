//! The bytes that an edit changed, small enough to keep until the user saves a copy.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use crate::disc::lumps::Lumps;
use crate::format::bytes::LumpId;

/// Twice the console's memory, so no real edit comes near it.
const MAX_INSERTED_BYTES: u64 = 64 << 20;

/// Turns one level's lumps into those of its edited version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The [`fingerprint`] of the lumps that it is for.
    pub base: u32,
    splices: Vec<Splice>,
}

/// One run of a lump, and what takes its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Splice {
    lump: String,
    start: usize,
    end: usize,
    /// Compressed with zlib, in Base64.
    bytes: String,
}

/// Tells one build of a level from another, whichever mission is loaded with it and wherever it lies on the disc.
pub fn fingerprint(lumps: &Lumps) -> u32 {
    let mut hash = crc32fast::Hasher::new();
    for (id, lump) in &lumps.all {
        if !matches!(id, LumpId::Header | LumpId::MissionInstances | LumpId::MissionClasses) {
            hash.update(&lump.bytes);
        }
    }
    hash.finalize()
}

impl Patch {
    /// What turns `old` into `new`.
    pub fn between(old: &Lumps, new: &Lumps) -> Result<Self> {
        let mut splices = Vec::new();
        for (id, lump) in &new.all {
            let before = &old.all.get(id).with_context(|| format!("the edit has added a {id} lump"))?.bytes;
            let after = &lump.bytes;
            if before == after {
                continue;
            }
            let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
            let from_the_end = before[start..].iter().rev().zip(after[start..].iter().rev());
            let tail = from_the_end.take_while(|(a, b)| a == b).count();
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&after[start..after.len() - tail])?;
            let bytes = STANDARD.encode(encoder.finish()?);
            splices.push(Splice { lump: id.to_string(), start, end: before.len() - tail, bytes });
        }
        Ok(Self { base: fingerprint(old), splices })
    }

    /// Fails on any other build than the one that it was made from.
    pub fn apply(&self, old: &Lumps) -> Result<Lumps> {
        ensure!(fingerprint(old) == self.base, "the level has changed since it was repaired");
        ensure!(self.splices.len() <= old.all.len(), "the kept repair is damaged");
        let mut new = old.clone();
        for splice in &self.splices {
            let (_, lump) = new
                .all
                .iter_mut()
                .find(|(id, _)| id.to_string() == splice.lump)
                .context("the kept repair is damaged")?;
            ensure!(splice.start <= splice.end && splice.end <= lump.bytes.len(), "the kept repair is damaged");
            let compressed = STANDARD.decode(&splice.bytes).context("the kept repair is damaged")?;
            let mut inserted = Vec::new();
            let mut decoder = ZlibDecoder::new(&compressed[..]).take(MAX_INSERTED_BYTES);
            decoder.read_to_end(&mut inserted).context("the kept repair is damaged")?;
            ensure!(decoder.limit() > 0, "the kept repair is too large");
            lump.bytes.splice(splice.start..splice.end, inserted);
        }
        Ok(new)
    }
}
