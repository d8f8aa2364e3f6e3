//! Lumps become plain records. One file or folder per format; nothing here knows of discs or of drawing.

pub mod animation;
pub mod bytes;
pub mod collision;
pub mod core_index;
pub mod gameplay;
pub mod material;
pub mod mesh;
pub mod mission;
pub mod moby;
pub mod occlusion;
pub mod record;
pub mod shrub;
pub mod sky;
pub mod texture;
pub mod tfrag;
pub mod tie;
pub mod vif;
pub mod wad;

use anyhow::Result;

use crate::Game;
use crate::limits::Budget;

/// What a decoder needs besides bytes, and where it leaves the faults that it got past.
pub struct Decoder<'a> {
    pub game: Game,
    pub budget: &'a Budget,
    pub warnings: Vec<String>,
}

impl<'a> Decoder<'a> {
    pub fn new(game: Game, budget: &'a Budget) -> Self {
        Self { game, budget, warnings: Vec::new() }
    }

    /// A self-check that holds on retail discs. Failing it costs nothing but a warning.
    #[inline]
    pub fn check(&mut self, holds: bool, complaint: &str) {
        if !holds {
            self.warn(complaint);
        }
    }

    #[cold]
    fn warn(&mut self, complaint: &str) {
        if !self.warnings.iter().any(|earlier| earlier == complaint) {
            self.warnings.push(complaint.to_owned());
        }
    }

    /// Decodes a part that the whole can do without.
    pub fn optional<T>(&mut self, part: &str, decode: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        decode(self).map_err(|error| self.warnings.push(format!("{part} skipped: {error:#}"))).ok()
    }
}
