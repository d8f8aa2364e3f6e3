//! Lumps become plain records. One file or folder per format; nothing here knows of discs or of drawing.

pub mod animation;
pub mod bytes;
pub mod collision;
pub mod core_index;
pub mod effects;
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
pub mod write;

use anyhow::Result;

use crate::Game;
use crate::base::limits::Budget;
use crate::base::problem::{Complaint, Fault, Piece, Severity};

/// The retail discs on which a self-check is known to hold. On any other, failing it is only a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measured {
    Everywhere,
    InRac1,
    Nowhere,
}

impl Measured {
    /// How much it matters that a self-check fails in this game.
    pub fn severity(self, game: Game) -> Severity {
        match (self, game) {
            (Self::Everywhere, _) | (Self::InRac1, Game::Rac1) => Severity::Error,
            _ => Severity::Note,
        }
    }
}

/// What a decoder needs besides bytes, and where it leaves the faults that it got past.
pub struct Decoder<'a> {
    pub game: Game,
    pub budget: &'a Budget,
    pub complaints: Vec<Complaint>,
}

impl<'a> Decoder<'a> {
    pub fn new(game: Game, budget: &'a Budget) -> Self {
        Self { game, budget, complaints: Vec::new() }
    }

    /// A self-check. Failing it costs nothing but a complaint.
    #[inline]
    pub fn check(&mut self, measured: Measured, holds: bool, detail: &str) {
        if !holds {
            self.complain(measured, detail, None);
        }
    }

    /// A self-check of a stored number against what was decoded.
    #[inline]
    pub fn check_count(&mut self, measured: Measured, expected: usize, found: usize, detail: &str) {
        if expected != found {
            self.complain(measured, detail, Some([expected, found]));
        }
    }

    #[cold]
    fn complain(&mut self, measured: Measured, detail: &str, counts: Option<[usize; 2]>) {
        if self.complaints.iter().all(|earlier| earlier.detail != detail) {
            let complaint = Complaint::new(Fault::Inconsistent, measured.severity(self.game), detail);
            self.complaints.push(match counts {
                Some([expected, found]) => complaint.with_counts(expected, found),
                None => complaint,
            });
        }
    }

    /// Decodes a piece whose form nobody has checked on a retail disc. Failing is only a note.
    pub fn unmeasured<T>(&mut self, piece: Piece, decode: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.piece(piece, Severity::Note, decode)
    }

    /// Decodes a piece that the whole can do without.
    pub fn optional<T>(&mut self, piece: Piece, decode: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.piece(piece, Severity::Error, decode)
    }

    fn piece<T>(&mut self, piece: Piece, severity: Severity, decode: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        match decode(self) {
            Ok(decoded) => Some(decoded),
            Err(error) => {
                self.complaints.push(Complaint { piece: Some(piece), severity, ..Complaint::skipped(&error) });
                None
            }
        }
    }
}
