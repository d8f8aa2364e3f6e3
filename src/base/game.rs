//! The four games.

use serde::{Deserialize, Serialize};

/// One of the four PS2 games.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Game {
    /// Ratchet & Clank (2002).
    Rac1,
    /// Going Commando (2003).
    Rac2,
    /// Up Your Arsenal (2004).
    Rac3,
    /// Deadlocked (2005).
    Rac4,
}

impl Game {
    /// The games in order of release.
    pub const ALL: [Game; 4] = [Game::Rac1, Game::Rac2, Game::Rac3, Game::Rac4];

    /// The North American title.
    pub fn title(self) -> &'static str {
        self.pick([
            "Ratchet & Clank",
            "Ratchet & Clank: Going Commando",
            "Ratchet & Clank: Up Your Arsenal",
            "Ratchet: Deadlocked",
        ])
    }

    /// This game's entry in a table with one for each game, in order of release.
    pub const fn pick<T: Copy>(self, table: [T; 4]) -> T {
        table[self as usize]
    }
}
