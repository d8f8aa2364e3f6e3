//! A level's collision, decoded on first need so that it never delays the first picture.

use anyhow::Result;
use rayon::prelude::*;

use super::Level;
use super::loader::Loader;
use crate::base::problem::{Problem, Subject};
use crate::disc::lumps::Lumps;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::collision::{self, Collision, Face, HeroGroup};
use crate::format::core_index::{CoreIndex, header};

/// The collision of all chunks.
#[derive(Debug, Default)]
pub struct LevelCollision {
    /// Each chunk that has collision, with its number.
    pub chunks: Vec<(u8, Collision)>,
    pub problems: Vec<Problem>,
}

impl LevelCollision {
    /// Every face with its chunk, numbered through the chunks in order.
    pub fn faces(&self) -> impl Iterator<Item = (u8, &Face)> {
        self.chunks.iter().flat_map(|(chunk, collision)| collision.faces.iter().map(|face| (*chunk, face)))
    }

    /// Every wall that stops only the player, numbered in the same way.
    pub fn hero_groups(&self) -> impl Iterator<Item = (u8, &HeroGroup)> {
        self.chunks.iter().flat_map(|(chunk, collision)| collision.hero_groups.iter().map(|group| (*chunk, group)))
    }
}

impl Level {
    /// Decodes the collision if that has not been done yet.
    pub fn collision(&self) -> &LevelCollision {
        // Not `get_or_init`: a worker that waits inside it can be handed another job that asks for the collision too.
        self.collision.get().unwrap_or_else(|| {
            let decoded = self.decode_collision();
            self.collision.get_or_init(|| decoded)
        })
    }

    /// The collision, if it has been decoded already.
    pub fn ready_collision(&self) -> Option<&LevelCollision> {
        self.collision.get()
    }

    /// Whether any chunk has collision. This decodes none of it.
    pub fn has_collision(&self) -> bool {
        let is_in_use = |&chunk: &u8| block_of(&self.lumps, chunk).ok().flatten().is_some_and(collision::is_in_use);
        self.chunks.iter().any(is_in_use)
    }

    fn decode_collision(&self) -> LevelCollision {
        let loader = Loader::new(&self.lumps);
        let decode = |&chunk: &u8| {
            loader.or_empty(Subject::Collision { chunk }, |decoder| {
                let block = block_of(&self.lumps, chunk)?;
                block.map(|block| Ok((chunk, collision::read(block, decoder)?))).transpose()
            })
        };
        let chunks = self.chunks.par_iter().filter_map(decode).collect();
        LevelCollision { chunks, problems: loader.into_problems() }
    }
}

/// The stored collision of one chunk, if it has any.
pub(super) fn block_of(lumps: &Lumps, chunk: u8) -> Result<Option<Bytes<'_>>> {
    match (chunk, lumps.get(LumpId::CoreIndex)) {
        (0, Some(index)) => CoreIndex::read(lumps.game, index)?.block(header::COLLISION, lumps.bytes(LumpId::CoreData)),
        _ => Ok(lumps.get(LumpId::ChunkCollision(chunk)).filter(|block| !block.is_empty())),
    }
}
