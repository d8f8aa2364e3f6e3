//! A body of water, lava or mud: what it looks like, where it is, and when it is drawn.

use glam::{Vec2, Vec3};

use crate::format::effects::coating::Coating;
use crate::format::effects::ocean::Ocean;
use crate::format::effects::path_water::PathWater;
use crate::format::effects::pit::Pit;
use crate::format::effects::pool::Pool;
use crate::format::effects::sea::Sea;
use crate::format::effects::square_pool::{self, SquarePool};
use crate::format::effects::stream::Stream;
use crate::format::effects::{Colour, LiquidVertex, Presence, bob};
use crate::format::mesh::Bounds;
use crate::level::ray::Ray;
use crate::level::{Kind, Level, ObjectId, Shape, TextureTable};

/// A sea, pool or stream, and the moby whose code draws it.
#[derive(Clone, Debug)]
pub struct Liquid {
    /// The moby whose code draws it.
    pub owner: ObjectId,
    pub form: Form,
    pub presence: Presence,
    /// For one that has no end, a square around the level.
    pub surface: LiquidSurface,
}

/// The ways that the games draw a liquid.
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Form {
    Ocean(Ocean),
    Sea(Sea),
    Grid(Coating),
    LavaFlow(Coating),
    StillLava(Coating),
    Ice(Coating),
    PathWater(PathWater),
    Pool(Pool),
    SquarePool(SquarePool),
    Pit(Pit),
    Stream(Stream),
}

/// The triangles of a liquid at rest, in world space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LiquidSurface {
    pub vertices: Vec<LiquidVertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl LiquidSurface {
    pub fn of_strips(strips: impl IntoIterator<Item = Vec<LiquidVertex>>) -> Self {
        let mut surface = Self::default();
        for strip in strips {
            surface.push_strip(strip);
        }
        surface
    }

    /// Adds a triangle strip, without its triangles of no area.
    pub fn push_strip(&mut self, strip: impl IntoIterator<Item = LiquidVertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(strip);
        for last in first + 2..self.vertices.len() as u32 {
            let triangle = [last - 2, last - 1, last];
            let [a, b, c] = self.corners(triangle);
            if (b - a).cross(c - a) != Vec3::ZERO {
                self.triangles.push(triangle);
            }
        }
    }

    pub fn square(centre: Vec3, half_side: f32) -> Self {
        let mut square = Self::default();
        square.push_square(centre, half_side);
        square
    }

    /// Adds a level square along the world's axes. Its uv runs from 0 at the least x and y to 1 at the greatest.
    pub fn push_square(&mut self, centre: Vec3, half_side: f32) {
        let corner =
            |uv: Vec2| LiquidVertex { uv, ..LiquidVertex::plain(centre + half_side * (2.0 * uv - 1.0).extend(0.0)) };
        self.push_strip([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner));
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.vertices[corner as usize].position)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.vertices.iter().map(|vertex| vertex.position))
    }
}

impl Form {
    /// The height of one that runs to the horizon.
    pub fn endless_height(&self) -> Option<f32> {
        match self {
            Self::Ocean(ocean) => Some(ocean.height),
            Self::Sea(sea) => Some(sea.height),
            _ => None,
        }
    }

    /// How far above its usual height it is at a time.
    pub fn rise(&self, seconds: f32) -> f32 {
        match self {
            Self::Sea(sea) => sea.bob * bob(seconds),
            Self::Grid(coating) => coating.bob * bob(seconds),
            Self::SquarePool(_) => square_pool::BOB * (square_pool::BOB_SPEED * seconds).sin(),
            _ => 0.0,
        }
    }
}

impl Liquid {
    /// Whether the game draws it with the camera here and this chunk held.
    pub fn is_present(&self, level: &Level, camera: Vec3, chunk: Option<u8>) -> bool {
        let is_inside = |&index: &usize| {
            let cuboid =
                level.object(ObjectId::new(Kind::Cuboid, index)).filter(|cuboid| cuboid.shape == Shape::Cuboid);
            cuboid.is_some_and(|cuboid| cuboid.matrix.inverse().transform_point3(camera).abs().cmple(Vec3::ONE).all())
        };
        let Presence { above, hidden_in, shown_in, chunk: needed } = &self.presence;
        above.is_none_or(|lowest| camera.z > lowest)
            && chunk.zip(*needed).is_none_or(|(held, needed)| held == needed)
            && (!hidden_in.iter().any(is_inside) || shown_in.iter().any(is_inside))
    }

    /// How far along a ray of unit direction it is met.
    pub fn distance_along(&self, ray: Ray, seconds: f32) -> Option<f32> {
        let origin = ray.origin - Vec3::Z * self.form.rise(seconds);
        if let Some(height) = self.form.endless_height() {
            return Some((height - origin.z) / ray.direction.z).filter(|distance| (0.0..f32::MAX).contains(distance));
        }
        let ray = Ray { origin, ..ray };
        self.surface
            .triangles
            .iter()
            .filter_map(|&triangle| ray.distance_to(self.surface.corners(triangle)))
            .reduce(f32::min)
    }

    /// One colour that stands for it, where 255 is full.
    pub fn plain_colour(&self, level: &Level) -> [u8; 4] {
        let (texture, [red, green, blue], opacity) = match &self.form {
            Form::Ocean(ocean) => (ocean.base.texture, rgb(ocean.base.colour), ocean.base.colour[3]),
            Form::Sea(sea) => (Some(crate::format::effects::sea::BAND_TEXTURE), rgb(sea.band[0]), sea.band[0][3]),
            Form::Grid(coating) | Form::LavaFlow(coating) | Form::StillLava(coating) | Form::Ice(coating) => {
                (Some(coating.pictures.start), [0x80; 3], coating.opacity)
            }
            Form::SquarePool(pool) => (pool.water_texture, rgb(pool.water_colour), square_pool::WATER_OPACITY),
            Form::Pit(pit) => (pit.texture, pit.colour(), 0x80),
            Form::PathWater(water) => (None, rgb(water.base_colour), water.base_colour[3]),
            Form::Pool(pool) => (pool.water.texture, pool.colour, pool.water.opacity),
            Form::Stream(stream) => (Some(stream.layers[0].texture), rgb(stream.colour), stream.layers[0].opacity),
        };
        let texture = texture.and_then(|index| level.find_texture(TextureTable::Effect, index));
        let texels = texture.map_or(vec![255; 4], |texture| level.textures[texture].picture.rgba());
        let mean = |channel: usize| {
            texels.iter().skip(channel).step_by(4).map(|&value| f32::from(value)).sum::<f32>() * 4.0
                / texels.len() as f32
        };
        let lit = |channel: usize, colour: u8| (mean(channel) * f32::from(colour) / 128.0) as u8;
        [lit(0, red), lit(1, green), lit(2, blue), opacity.saturating_mul(2)]
    }
}

fn rgb([red, green, blue, _]: Colour) -> [u8; 3] {
    [red, green, blue]
}
