//! How far each game draws things.

use super::{Kind, Level};
use crate::Game;
use crate::disc::lumps::Lumps;
use crate::format::gameplay::records::moby;

/// RAC2's class of distant mountains, whose code moves the far plane out to see them.
const MOUNTAINS: i32 = 3148;

/// Only RAC1's and RAC2's were read from the code. The later games are taken to keep RAC2's usual one.
pub(super) fn far_plane(lumps: &Lumps) -> f32 {
    let has_mountains =
        || lumps.gameplay().mobys().unwrap_or_default().iter().any(|moby| moby.get(moby::CLASS) == MOUNTAINS);
    match lumps.game {
        Game::Rac1 => 728.0,
        Game::Rac2 if has_mountains() => 3000.0,
        _ => 1024.0,
    }
}

impl Level {
    /// The longest draw distance that the game grants an object of this kind, whatever its record asks for.
    pub(super) fn longest_draw_distance(&self, kind: Kind) -> f32 {
        match (self.game(), kind) {
            (Game::Rac1, Kind::Tie) => 720.0,
            (Game::Rac1, Kind::Shrub | Kind::Moby) => 500.0,
            (_, Kind::Moby) => self.far_plane - 64.0,
            _ => self.far_plane,
        }
    }
}
