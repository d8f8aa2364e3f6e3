//! What class code draws from data that can be read: liquids, a turning sky, and ties that turn or pulse.
//!
//! A class number means something in one game only, so everything here is looked up by game and number.

pub mod coating;
pub mod grid;
pub mod listed_pool;
pub mod meshes;
pub mod ocean;
pub mod overlay;
pub mod path_water;
pub mod pit;
pub mod pool;
pub mod sea;
pub mod sky_spin;
pub mod square_pool;
pub mod stream;
pub mod ties;

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};

use super::bytes::Bytes;
use super::record::{Layout, Record};
use crate::Game;
use crate::base::limits;

/// Red, green, blue and alpha, where 128 is 1.0.
pub type Colour = [u8; 4];

/// The colour that leaves a texture as it is.
pub const NEUTRAL: Colour = [0x80; 4];

/// A corner of a liquid's surface, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiquidVertex {
    pub position: Vec3,
    pub uv: Vec2,
    pub colour: Colour,
}

impl LiquidVertex {
    /// A vertex for a shader that needs only its position.
    pub fn plain(position: Vec3) -> Self {
        Self { position, uv: Vec2::ZERO, colour: NEUTRAL }
    }
}

/// The job of a moby class that draws or moves something besides its own mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ocean,
    Sea,
    Grid,
    PathWater,
    /// A rippling pool that its pvar describes.
    Pool,
    /// A rippling pool that the overlay describes.
    ListedPool,
    SquarePool,
    Pit,
    PitCorner,
    Stream,
    TieTurner,
    TiePulser,
}

impl Role {
    /// `None` for a class whose code draws nothing that racview knows of.
    pub fn of(game: Game, class: i32) -> Option<Self> {
        use Game::{Rac1, Rac2, Rac3, Rac4};
        Some(match (game, class) {
            (Rac3 | Rac4, 2871) => Self::Ocean,
            (Rac1, 1111) | (Rac2, 2583 | 4789 | 2366) => Self::Sea,
            (Rac1, _) if grid::CLASSES.iter().any(|known| known.class == class) => Self::Grid,
            (Rac3 | Rac4, 6576) | (Rac4, 9453) => Self::PathWater,
            (Rac1, 1158 | 19) | (Rac2, 2400 | 2312 | 3929 | 4685 | 4018 | 4046 | 4047 | 4054 | 4068) => Self::Pool,
            (Rac1, _) if listed_pool::LISTS.iter().any(|list| list.classes.contains(&class)) => Self::ListedPool,
            (Rac2, 4606 | 4783 | 4788) => Self::SquarePool,
            (Rac2, 4959) => Self::Pit,
            (Rac2, 4400) => Self::PitCorner,
            (Rac1, 676 | 678 | 761 | 1225) => Self::Stream,
            (Rac2 | Rac3 | Rac4, 3174) => Self::TieTurner,
            (Rac2 | Rac3 | Rac4, 3305) => Self::TiePulser,
            _ => return None,
        })
    }
}

/// Whether a class's code hides the class's own mesh, which then only marks a place for the level's makers.
pub fn hides_own_mesh(game: Game, class: i32) -> bool {
    match (game, Role::of(game, class)) {
        (Game::Rac1, _) => matches!(class, 831 | 982) || listed_pool::LEVEL_7_CLASSES.contains(&class),
        (Game::Rac2, role) => matches!(role, Some(Role::Pool | Role::SquarePool)) || matches!(class, 2871 | 2900),
        (Game::Rac3 | Game::Rac4, role) => role.is_some(),
    }
}

/// Where the camera must be for a liquid to be drawn. Cuboids are named by their index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presence {
    /// The chunk that must be held.
    pub chunk: Option<u8>,
    /// The height that the camera must be above.
    pub above: Option<f32>,
    pub hidden_in: Vec<usize>,
    /// Inside this one it is drawn, whatever `hidden_in` says.
    pub shown_in: Option<usize>,
}

/// One moby's parameter block.
#[derive(Clone, Copy)]
pub struct Pvar<'a> {
    pub game: Game,
    pub class: i32,
    pub bytes: Bytes<'a>,
}

impl<'a> Pvar<'a> {
    fn record(self, layout: &'static Layout) -> Result<Record<'a>> {
        let (length, needed) = (self.bytes.len(), layout.size(self.game));
        ensure!(length >= needed, "its pvar has {length} bytes, and its class reads {needed}");
        layout.read(self.game, self.bytes, 0)
    }

    /// A pvar counts effect textures from the first of the level's own. The result counts through the whole table.
    fn effect_texture(self, number: i32) -> Option<usize> {
        Some(usize::try_from(number).ok()? + self.game.pick([40, 63, 100, 98]))
    }
}

/// The rise and fall of a sea, from -1 to 1.
pub fn bob(seconds: f32) -> f32 {
    -(TAU * seconds / 6.0).sin()
}

fn check_numbers(numbers: &[f32]) -> Result<()> {
    let is_usable = numbers.iter().all(|&number| limits::is_sane(Vec3::splat(number)));
    ensure!(is_usable, "a number in its pvar is infinite, not a number or too large");
    Ok(())
}

/// The indices that are not negative.
fn indices(words: &[i32]) -> Vec<usize> {
    words.iter().filter_map(|&word| usize::try_from(word).ok()).collect()
}
