//! The stars of RAC1's night skies, which the game makes at random.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::Game;
use crate::format::material::Paint;
use crate::level::Level;

#[derive(Clone, Debug, PartialEq)]
pub struct Stars {
    /// They are drawn before the sky's shell of this number.
    pub before_shell: usize,
    pub all: Vec<Star>,
}

/// A square that faces the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Star {
    /// From the camera.
    pub position: Vec3,
    pub half_diagonal: f32,
    /// Radians.
    pub roll: f32,
    /// Its place in the level's textures.
    pub texture: usize,
    /// 128 is 1.0.
    pub alpha: u8,
}

impl Star {
    /// `is_all_around` puts stars below the horizon too, as the levels in space do.
    pub fn position_at(around: f32, from_the_top: f32, is_all_around: bool) -> Vec3 {
        let height = if is_all_around { 50.0 * from_the_top.cos() } else { 36.0 * from_the_top.cos().powi(2) + 16.0 };
        (glam::Vec2::from_angle(around) * 50.0 * from_the_top.sin()).extend(height)
    }
}

impl Stars {
    /// The same each time for one level.
    pub(super) fn of(level: &Level) -> Option<Self> {
        let number = level.number();
        let count = match (level.game(), number) {
            (Game::Rac1, 5 | 7 | 13 | 15) => 120,
            (Game::Rac1, 0 | 2 | 6 | 17) => 240,
            _ => return None,
        };
        // A modded sky may have other pictures in these slots. A star's is one that no shell wears.
        let is_worn = |slot: u16| {
            level.sky.iter().flat_map(|shell| &shell.mesh.parts).any(|part| part.material.paint == Paint::Slot(slot))
        };
        let slots = if number == 2 { [2, 3] } else { [0, 1] }.into_iter().filter(|&slot| !is_worn(slot));
        let textures: Vec<usize> = slots.filter_map(|slot| *level.sky_textures.get(usize::from(slot))?).collect();

        let mut random = fastrand::Rng::with_seed(number.into());
        let star = |_| {
            Some(Star {
                position: Star::position_at(TAU * random.f32(), PI * random.f32(), [6, 17].contains(&number)),
                half_diagonal: 2.05 * f32::from(random.u8(32..80)) / 256.0,
                roll: TAU * random.f32(),
                texture: *textures.get(random.u64(..textures.len().max(1) as u64) as usize)?,
                alpha: random.u8(48..80),
            })
        };
        let before_shell = if [0, 2, 13].contains(&number) { 2 } else { 1 };
        Some(Self { before_shell, all: (0..count).map(star).collect::<Option<_>>()? })
    }
}
