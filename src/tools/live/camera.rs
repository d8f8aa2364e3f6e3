//! Finds the camera that the game draws from.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::memory::{Memory, VARIABLES};
use super::mobys::{MobyTable, RECORD_SIZE};
use crate::Game;
use crate::level::Level;
use crate::view::{Camera, FOV_RANGE};

const EYE: usize = 0x140;
/// The offsets in a view context of the near plane, and the tangents of half the horizontal and the vertical angle.
const NEAR_PLANE: usize = 0xA0;
const TANGENTS: usize = 0xB0;
/// This offset is in a player's camera.
const HERO_POSITION: usize = 0x190;
const HERO_MOBY: usize = 0x240;

/// Where the parts of the game's camera are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraBlock {
    pub eye: usize,
    /// Forward, left and up.
    rows: usize,
    view_context: Option<usize>,
    /// In RAC3 and RAC4, the word that points at the hero's moby.
    pub hero: Option<usize>,
}

/// The game's camera at one moment.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct GameCamera {
    pub eye: Vec3,
    pub forward: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
    /// This is false where the game's usual angle stands in.
    pub is_fov_read: bool,
}

impl GameCamera {
    pub fn for_a_view(self) -> Camera {
        Camera { fov: self.fov, ..Camera::new(self.eye, self.eye + 8.0 * self.forward) }
    }
}

fn rows_at(memory: &Memory, address: usize) -> Option<[Vec3; 3]> {
    let [forward, left, up] = [0, 16, 32].map(|offset| memory.get::<Vec3>(address + offset));
    let is_near = |value: f32, wanted: f32| (value - wanted).abs() <= 0.01;
    let are_unit = [forward, left, up].iter().all(|row| is_near(row.length(), 1.0));
    (are_unit && [forward.dot(left), left.dot(up), up.dot(forward)].iter().all(|&dot| is_near(dot, 0.0)))
        .then_some([forward, left, up])
}

fn tangents_at(memory: &Memory, context: usize) -> Option<[f32; 2]> {
    let tangents = memory.get::<[f32; 2]>(context + TANGENTS);
    (memory.get::<f32>(context + NEAR_PLANE) == 32.0 && tangents.iter().all(|tangent| (0.05..=10.0).contains(tangent)))
        .then_some(tangents)
}

impl CameraBlock {
    /// `None` also where several are as likely and stand apart.
    pub fn find(memory: &Memory, level: &Level, mobys: Option<&MobyTable>) -> Option<Self> {
        let (game, around) = (level.game(), level.bounds());
        let players: Vec<Self> =
            VARIABLES.step_by(16).filter_map(|at| Self::of_player(memory, game, at, mobys?)).take(8).collect();
        let ranked = |block: usize| {
            let rows_offset = game.pick([0x350, 0x370, 0x160, 0x160]);
            let ([forward, left, up], eye) = (rows_at(memory, block + rows_offset)?, memory.point(block + EYE)?);
            let matrix = memory.get::<[Vec4; 3]>(block);
            let agrees = |column: usize, row: Vec3| Vec3::from(matrix.map(|own| own[column])).distance(row) < 0.1;
            let offsets = game.pick::<&[usize]>([&[0x5DC0], &[0x4640], &[0x4D00, 0xFB00], &[]]);
            let view_context =
                offsets.iter().map(|offset| block + offset).find(|&at| tangents_at(memory, at).is_some());
            let player = players.iter().find(|player| memory.get::<Vec3>(player.eye).distance(eye) < 1.0);
            let is_in_the_level = crate::format::mesh::Bounds::around(eye, Vec3::ZERO).gap(around) < 64.0;
            let rank = (view_context.is_some(), player.is_some(), agrees(0, -left) && agrees(1, -up), is_in_the_level);
            agrees(2, forward).then_some((
                rank,
                Self {
                    eye: block + EYE,
                    rows: block + rows_offset,
                    view_context,
                    hero: player.and_then(|player| player.hero),
                },
            ))
        };
        let mut blocks: Vec<_> = VARIABLES.step_by(16).filter_map(ranked).collect();
        let best = blocks.iter().map(|(rank, _)| *rank).max();
        blocks.retain(|(rank, _)| Some(*rank) == best);
        // In RAC4 the block is only a guess, so a player's camera that it does not agree with comes first.
        let is_doubtful =
            game == Game::Rac4 && !players.is_empty() && best.is_none_or(|(_, has_player, ..)| !has_player);
        let found = match blocks.first() {
            Some(&(_, first)) if !is_doubtful => {
                let all_agree = blocks.iter().all(|(_, other)| memory.get::<Vec3>(other.eye) == memory.get(first.eye));
                all_agree.then_some(first)
            }
            _ => players.first().copied(),
        };
        let any_context = || VARIABLES.step_by(16).find(|&at| tangents_at(memory, at).is_some());
        found.map(|found| Self { view_context: found.view_context.or_else(any_context), ..found })
    }

    /// The camera of a player of RAC3 or RAC4, which points at the hero's moby and has a copy of its position.
    fn of_player(memory: &Memory, game: Game, at: usize, mobys: &MobyTable) -> Option<Self> {
        let rows = at + game.pick([None, None, Some(0x380), Some(0x390)])?;
        let hero = memory
            .valid_pointer(at + HERO_MOBY)
            .filter(|hero| mobys.range.contains(hero) && (hero - mobys.range.start).is_multiple_of(RECORD_SIZE))?;
        let is_beside = memory.point(hero + 0x10)?.distance(memory.point(at + HERO_POSITION)?) < 4.0;
        let is_camera = is_beside
            && memory.get::<u8>(hero + 0x20) < 0x80
            && rows_at(memory, rows).is_some()
            && memory.point(at).is_some();
        is_camera.then_some(Self { eye: at, rows, view_context: None, hero: Some(at + HERO_MOBY) })
    }

    /// What a poll reads. The eye comes first.
    pub fn ranges(self) -> Vec<Range<usize>> {
        let others = [self.view_context.map(|at| at + NEAR_PLANE..at + TANGENTS + 8), self.hero.map(|at| at..at + 4)];
        [self.eye..self.eye + 12, self.rows..self.rows + 48].into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Cutscenes and patches change the angle, so it is read each time.
    pub fn read(self, memory: &Memory, game: Game) -> Option<GameCamera> {
        let (eye, forward) = (memory.point(self.eye)?, memory.point(self.rows)?.try_normalize()?);
        let vertical = self.view_context.and_then(|at| tangents_at(memory, at)).map(|[_, vertical]| vertical);
        let usual = 0.75 * game.pick([0.63, 0.62, 0.62, 0.62]);
        let fov = (2.0 * vertical.unwrap_or(usual).atan()).to_degrees().clamp(*FOV_RANGE.start(), *FOV_RANGE.end());
        Some(GameCamera { eye, forward, fov, is_fov_read: vertical.is_some() })
    }
}
