//! Level settings: background, fog, the ship and the planes between chunks.

use anyhow::Result;
use glam::Vec3;

use super::records::{chunk_plane, settings};
use crate::Game;
use crate::base::limits;
use crate::format::bytes::Bytes;
use crate::format::mesh::RAW_UNITS;
use crate::format::record::Origin;

/// Fog that thickens linearly with depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: [u8; 3],
    /// Near and far, in world units along the view axis.
    pub distances: [f32; 2],
    /// At those distances: 255 is no fog, 0 only fog.
    pub intensities: [f32; 2],
}

impl Fog {
    /// The intensity at depth 0, and what each unit of depth adds to it.
    pub fn ramp(&self) -> [f32; 2] {
        const SHORTEST_SPAN: f32 = 1.0e-9;
        let ([near, far], [at_near, at_far]) = (self.distances, self.intensities);
        // A span can be tiny and negative, which by the game's formula is no fog.
        let span = (far - near).abs().max(SHORTEST_SPAN).copysign(far - near);
        let slope = (at_far - at_near) / span;
        [at_near - slope * near, slope]
    }
}

/// A level's settings. Every number here is finite: what is unset or unusable on the disc is `None`.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub background: [u8; 3],
    pub fog: Option<Fog>,
    pub death_height: Option<f32>,
    /// On a spherical world, the point that gravity pulls towards.
    pub sphere_centre: Option<Vec3>,
    /// Position, and radians about Z.
    pub ship: Option<(Vec3, f32)>,
    /// A point and a normal. Plane i has chunk i + 1 on its positive side.
    pub chunk_planes: Vec<(Vec3, Vec3)>,
    pub origin: Option<Origin>,
}

impl Settings {
    pub fn read(game: Game, section: Bytes) -> Result<Self> {
        let record = settings::LAYOUT.read(game, section, 0)?;
        let colour = |field| {
            Some(record.get::<[i32; 3]>(field))
                .filter(|rgb| rgb[0] >= 0)
                .map(|rgb| rgb.map(|channel| channel.clamp(0, 255) as u8))
        };
        let distances = record.get(settings::FOG_DISTANCES).map(|raw| raw / RAW_UNITS);
        let intensities = record.get(settings::FOG_INTENSITIES).map(|intensity| intensity.clamp(0.0, 255.0));
        let is_sane = |value: &f32| limits::is_sane(Vec3::splat(*value));
        let fog = match colour(settings::FOG_COLOUR) {
            Some(colour) if distances.iter().chain(&intensities).all(is_sane) => {
                Some(Fog { colour, distances, intensities })
            }
            _ => None,
        };
        let ship = (Vec3::from(record.get(settings::SHIP_POSITION)), record.get(settings::SHIP_ROTATION));

        let sphere_centre = Vec3::from(record.get(settings::SPHERE_CENTRE));
        let is_spherical = record.get(settings::IS_SPHERICAL) != 0 && limits::is_sane(sphere_centre);

        let mut chunk_planes = Vec::new();
        if game != Game::Rac1 {
            let first = settings::LAYOUT.size(game);
            let count = chunk_plane::LAYOUT.read(game, section, first)?.usize(chunk_plane::COUNT).min(2);
            let planes = chunk_plane::LAYOUT.read_table(game, section, first, count)?.into_iter();
            let planes = planes
                .map(|plane| (Vec3::from(plane.get(chunk_plane::POINT)), Vec3::from(plane.get(chunk_plane::NORMAL))));
            chunk_planes
                .extend(planes.take_while(|&(point, normal)| limits::is_sane(point) && limits::is_sane(normal)));
        }
        Ok(Self {
            background: colour(settings::BACKGROUND).unwrap_or_default(),
            fog,
            death_height: Some(record.get(settings::DEATH_HEIGHT)).filter(is_sane),
            sphere_centre: is_spherical.then_some(sphere_centre),
            ship: Some(ship).filter(|(position, turn)| position.x > 0.0 && limits::is_sane(*position) && is_sane(turn)),
            chunk_planes,
            origin: Some(record.origin()),
        })
    }

    /// The chunk that the planes give a position.
    pub fn chunk_at(&self, position: Vec3) -> u8 {
        self.chunk_planes
            .iter()
            .position(|&(point, normal)| normal.dot(position - point) > 0.0)
            .map_or(0, |plane| plane as u8 + 1)
    }
}
