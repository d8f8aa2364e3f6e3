//! The sky: up to eight shells around the camera, painted one over another, with their own textures.

use std::f32::consts::{PI, TAU};

use anyhow::{Context, Result};
use glam::{Mat3, Vec3};

use super::Decoder;
use super::bytes::Bytes;
use super::material::{Blend, Material, Paint};
use super::mesh::{Mesh, Part, RAW_UNITS, Vertex, uv_from_words, vec3_from_words};
use super::record::{Record, layout};
use super::texture::{Picture, PixelOrder};
use crate::Game;
use crate::base::limits;
use crate::format::Measured;

layout! {
    header, size 0x40 {
        SHELL_COUNT: u16 = 0x06,
        TEXTURE_COUNT: u16 = 0x0C,
        TEXTURES: u32 = 0x10,
        TEXTURE_DATA: u32 = 0x14,
        SHELLS: [u32; 8] = 0x20,
    }
}

layout! {
    /// The cluster records follow.
    shell_header, size 0x10 {
        CLUSTER_COUNT: u16 = 0x0,
        /// Bit 0 untextured; from RAC3 on, bit 1 bloom
        FLAGS: u16 = [0x4, 0x4, 0x2, 0x2],
        /// 65536 to the turn
        START_ANGLES: [i16; 3] = [_, _, 0x4, 0x4],
        /// Per frame
        ANGLE_STEPS: [i16; 3] = [_, _, 0xA, 0xA],
    }
}

layout! {
    cluster, size 0x20 {
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        /// From the start of the sky block
        DATA: u32 = 0x10,
        VERTEX_COUNT: u16 = 0x14,
        FACE_COUNT: u16 = 0x16,
        VERTICES: u16 = 0x18,
        ATTRIBUTES: u16 = 0x1A,
        FACES: u16 = 0x1C,
        DATA_SIZE: u16 = 0x1E,
    }
}

pub const UNTEXTURED_FACE: u8 = 0xFF;
pub const FLAG_BLOOM: u16 = 2;

/// One layer of the sky.
#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Parts are runs of faces in stored order, which is the drawing order. Colours have 255 as full, alpha 128.
    pub mesh: Mesh,
    /// Radians about X, Y and Z at the start.
    pub angles: Vec3,
    /// Radians per tick.
    pub spin: Vec3,
}

impl Shell {
    /// How it is turned after this many ticks.
    pub fn rotation(&self, ticks: f32) -> Mat3 {
        let angles = self.angles + self.spin * ticks;
        Mat3::from_rotation_x(angles.x) * Mat3::from_rotation_y(angles.y) * Mat3::from_rotation_z(angles.z)
    }
}

/// A sky block, whose shells and textures are decoded one by one.
pub struct Sky<'a> {
    block: Bytes<'a>,
    record: Record<'a>,
    pub shell_count: usize,
    pub texture_count: usize,
}

impl<'a> Sky<'a> {
    pub fn read(game: Game, block: Bytes<'a>) -> Result<Self> {
        let record = header::LAYOUT.read(game, block, 0)?;
        let shell_count = limits::check("sky shells", record.usize(header::SHELL_COUNT), 8)?;
        let texture_count = limits::check("sky textures", record.usize(header::TEXTURE_COUNT), 256)?;
        Ok(Self { block, record, shell_count, texture_count })
    }

    /// The word that holds each shell's flags from RAC3 on. In the earlier games it is 0.
    pub fn shell_flags(&self) -> Result<Vec<usize>> {
        let offsets = self.record.get(header::SHELLS).into_iter().take(self.shell_count);
        offsets.map(|offset| self.block.tail(offset as usize)?.u16(2)).collect()
    }

    /// Whether a texture's record has a size.
    pub fn has_texture(&self, index: usize) -> bool {
        let size = self.block.get::<[i32; 2]>(self.record.usize(header::TEXTURES).saturating_add(16 * index + 8));
        !size.is_ok_and(|size| size.iter().any(|&side| side <= 0))
    }

    pub fn texture(&self, index: usize, decoder: &Decoder) -> Result<Picture> {
        let entry = self.block.get::<[u32; 4]>(self.record.usize(header::TEXTURES).saturating_add(16 * index))?;
        let [palette, pixels, width, height] = entry.map(|word| word as usize);
        let data = self.block.tail(self.record.usize(header::TEXTURE_DATA))?;
        let order = if decoder.game == Game::Rac4 { PixelOrder::Disputed { swizzled: true } } else { PixelOrder::Rows };
        Picture::read(data.tail(pixels)?, data.tail(palette)?, [width, height], order, decoder.budget)
    }

    /// Shell `index` of the level with this number, on which some of the turning depends.
    pub fn shell(&self, index: usize, level: u32, decoder: &mut Decoder) -> Result<Shell> {
        let game = decoder.game;
        let offset = self.record.get(header::SHELLS)[index] as usize;
        let record = shell_header::LAYOUT.read(game, self.block, offset)?;
        let blooms = game >= Game::Rac3 && record.get(shell_header::FLAGS) & FLAG_BLOOM != 0;
        let blend = if blooms { Blend::AddByAlpha } else { Blend::Alpha };
        let mut mesh = Mesh::default();
        for cluster in
            cluster::LAYOUT.read_table(game, self.block, offset + 0x10, record.usize(shell_header::CLUSTER_COUNT))?
        {
            let faces = cluster.usize(cluster::FACE_COUNT);
            decoder.budget.spend(Mesh::cost(3 * faces, faces) + 4 * cluster.usize(cluster::VERTEX_COUNT))?;
            self.cluster(cluster, blend, &mut mesh, decoder)?;
        }
        let radians = |words| vec3_from_words(words) * (TAU / 65536.0);
        let mut shell = Shell {
            mesh,
            angles: radians(record.get(shell_header::START_ANGLES)),
            spin: radians(record.get(shell_header::ANGLE_STEPS)),
        };
        if game == Game::Rac1
            && let Some(period) = rac1_period(level, index)
        {
            shell.angles = Vec3::new(0.0, if level == 9 { 0.3 } else { 0.0 }, -PI);
            shell.spin.z = TAU / period;
        }
        if game == Game::Rac4 && [7, 27, 47, 67].contains(&level) && index > 0 {
            shell.angles = radians([0x2AAA, 0x1D4C, 0]).with_z(shell.angles.z);
        }
        Ok(shell)
    }

    /// Each face gets vertices of its own, since the face decides whether an attribute is a colour or a coordinate.
    fn cluster(&self, record: Record, blend: Blend, mesh: &mut Mesh, decoder: &mut Decoder) -> Result<()> {
        let data = self.block.tail(record.usize(cluster::DATA))?;
        let count = record.usize(cluster::VERTEX_COUNT);
        let arrays = [
            (cluster::VERTICES, 8 * count),
            (cluster::ATTRIBUTES, 4 * count),
            (cluster::FACES, 4 * record.usize(cluster::FACE_COUNT)),
        ];
        let fits = arrays.iter().all(|&(start, size)| record.usize(start) + size <= record.usize(cluster::DATA_SIZE));
        decoder.check(Measured::Everywhere, fits, "a cluster's arrays run past its data");
        let positions = data.array::<[i16; 4]>(record.usize(cluster::VERTICES), count)?;
        let stored: Vec<_> = positions.zip(data.array::<[u8; 4]>(record.usize(cluster::ATTRIBUTES), count)?).collect();
        for [a, b, c, texture] in
            data.array::<[u8; 4]>(record.usize(cluster::FACES), record.usize(cluster::FACE_COUNT))?
        {
            let paint = if texture == UNTEXTURED_FACE { Paint::Plain } else { Paint::Slot(texture.into()) };
            decoder.check(
                Measured::Everywhere,
                paint == Paint::Plain || usize::from(texture) < self.texture_count,
                "a face names a missing texture",
            );
            let first = mesh.vertices.len() as u32;
            for corner in [a, b, c] {
                let &([x, y, z, alpha], attribute) =
                    stored.get(usize::from(corner)).context("a face names a missing vertex")?;
                decoder.check(Measured::Everywhere, (0..=0x80).contains(&alpha), "a vertex's alpha is out of range");
                let [s, t] = bytemuck::cast(attribute);
                let (uv, light) = match paint {
                    Paint::Plain => (glam::Vec2::ZERO, attribute.map(u16::from)),
                    _ => (uv_from_words(s, t), [255, 255, 255, alpha.clamp(0, 255) as u16]),
                };
                mesh.vertices.push(Vertex {
                    position: vec3_from_words([x, y, z]) / RAW_UNITS,
                    uv,
                    light,
                    ..Vertex::default()
                });
            }
            let (material, triangle) = (Material { blend, ..Material::clamped(paint) }, [first, first + 1, first + 2]);
            match mesh.parts.last_mut() {
                Some(run) if run.material == material => run.triangles.push(triangle),
                _ => mesh.parts.push(Part { material, triangles: vec![triangle] }),
            }
        }
        Ok(())
    }
}

/// Ticks per turn about Z. RAC1 has these in each level's code, not in the sky block.
fn rac1_period(level: u32, shell: usize) -> Option<f32> {
    Some(match (level, shell) {
        (0, 3) => 32_768.0,
        (1, 2) | (11 | 12 | 16, 1) => 262_144.0,
        (1, 3) | (3 | 4 | 11 | 12 | 16, 2) => 131_072.0,
        (1, 4) | (3 | 4, 1) | (10, 0) | (11 | 12 | 16, 3) => 65_536.0,
        (5 | 14, 1) | (7, 2) => 50_000.0,
        (8, 1) | (18, 4) => 40_000.0,
        (9, 3) => 25_000.0,
        (10, 1 | 2) => 26_214.4,
        (10, 3) => 13_107.2,
        (14, 2) => 100_000.0,
        (18, 5) => 60_000.0,
        _ => return None,
    })
}
