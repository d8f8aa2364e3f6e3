//! Moby classes: the meshes of dynamic objects. Their skeletons and sequences are in [`super::animation`].

pub mod collision;
mod indices;
pub mod shadow;
pub mod ship_file;
mod vertices;

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result};
use glam::Vec3;

use super::Decoder;
use super::bytes::{Bytes, QW};
use super::material::{Material, Paint};
use super::mesh::Bounds;
use super::mesh::{Mesh, PACKET_COST, class_unit};
use super::record::{Record, layout};
use super::vif;
use crate::Game;
use crate::base::problem::Piece;
use crate::format::Measured;
use vertices::{TableForm, VertexReader};

layout! {
    /// The offsets of the sequences follow.
    header, size 0x48 {
        /// 0: no mesh
        PACKET_TABLE: u32 = 0x00,
        HIGH_PACKETS: u8 = 0x04,
        LOW_PACKETS: u8 = 0x05,
        /// Packets of the chrome and glass layer
        METAL_PACKETS: u8 = 0x06,
        FIRST_METAL_PACKET: u8 = 0x07,
        JOINT_COUNT: u8 = 0x08,
        /// Joints that the low-detail mesh uses
        LOW_JOINTS: u8 = [0x09, _, _, _],
        /// In the high and the low list
        FIRST_GLOWING_PACKETS: [u8; 2] = [0x0A, _, _, _],
        /// Packets of a third, coarsest mesh
        FAR_PACKETS: u8 = [_, _, 0x0A, 0x0A],
        /// Non-zero: the vertex tables have RAC1's form
        WIDE_TABLES: u8 = [_, 0x0B, _, _],
        /// Recolourable textures in the high four bits, palettes for each in the low four
        TEAM_PALETTES: u8 = [_, _, 0x0B, 0x0B],
        SEQUENCE_SLOTS: u8 = 0x0C,
        SOUND_COUNT: u8 = 0x0D,
        /// Where the low-detail mesh takes over, in world units; 255 never
        LOD_DISTANCE: u8 = 0x0E,
        /// Quadwords of the shapes that cast its shadow, which end where the skeleton starts; 0 none
        SHADOW_SIZE: u8 = 0x0F,
        COLLISION: u32 = 0x10,
        /// Inverse bind matrices
        SKELETON: u32 = 0x14,
        /// Rest translations and parents
        HIERARCHY: u32 = 0x18,
        JOINT_LISTS: u32 = 0x1C,
        GIF_USAGE: u32 = 0x20,
        /// World units per 1024 stored units
        SCALE: f32 = 0x24,
        SOUNDS: u32 = 0x28,
        /// Table of optional parts, in quadwords; 0 none
        BANGLES: u8 = [_, 0x2C, 0x2C, 0x2C],
        /// Centre and radius, in stored units
        BOUNDING_SPHERE: [f32; 4] = 0x30,
        /// All zero: the class does not glow
        GLOW_COLOUR: [u8; 4] = 0x40,
        /// Combined with each instance's mode bits
        MODE: u16 = 0x44,
    }
}

layout! {
    packet_entry, size 0x10 {
        LIST: u32 = 0x0,
        /// In quadwords
        LIST_SIZE: u16 = 0x4,
        /// Quadwords of texture setups at the end of the list
        SETUPS_SIZE: u16 = 0x6,
        VERTEX_TABLE: u32 = 0x8,
        /// In quadwords
        VERTEX_TABLE_SIZE: u8 = 0xC,
        /// Two sizes that follow from the vertex count
        DERIVED_SIZES: [u8; 2] = 0xD,
        /// Duplicates included
        VERTEX_COUNT: u8 = 0xF,
    }
}

/// Mode bits, of a class and an instance together.
pub const MODE_NOT_DRAWN: u16 = 0x0081;
pub const MODE_ADDITIVE: u16 = 0x0200;
pub const MODE_MIRRORED: u16 = 0x8000;

/// An optional part that shares the class's skeleton: armour, an attachment, a piece of debris.
#[derive(Clone, Debug)]
pub struct Bangle {
    pub number: usize,
    pub high: Mesh,
    /// Empty when the high one serves at every distance.
    pub low: Mesh,
    /// Shown by default. The game decides in code, so this is a rule of thumb: see [`mark_worn`].
    pub is_worn: bool,
}

/// Bangles that follow a joint are mostly worn, and the rest is debris. Several that fill the same space on the same
/// joints are alternatives, of which only the first is worn.
fn mark_worn(bangles: &mut [Bangle]) {
    let mut worn: Vec<(BTreeSet<u8>, Bounds)> = Vec::new();
    for bangle in bangles {
        let vertices = &bangle.high.vertices;
        let weighted = vertices.iter().flat_map(|vertex| vertex.joints.into_iter().zip(vertex.weights));
        let joints: BTreeSet<u8> = weighted.filter(|&(_, weight)| weight > 0).map(|(joint, _)| joint).collect();
        let bounds = Bounds::of(vertices.iter().map(|vertex| vertex.position));
        let is_alternative = worn.iter().any(|(others, taken)| *others == joints && fill_one_space(bounds, *taken));
        bangle.is_worn = joints.iter().any(|&joint| joint != 0) && !is_alternative;
        if bangle.is_worn {
            worn.push((joints, bounds));
        }
    }
}

/// Whether two boxes are nearly one, with some slack for flat ones.
fn fill_one_space(a: Bounds, b: Bounds) -> bool {
    let both = a.union(b);
    let slack = 0.25 * both.size().max_element();
    let shared = a.max.min(b.max) - a.min.max(b.min);
    ((shared + slack).max(Vec3::ZERO) / (both.size() + slack)).element_product() > 0.4
}

/// Everything of a class that can be drawn.
#[derive(Default)]
pub struct MobyMeshes {
    /// High, low and far. Any can be empty.
    pub lods: Vec<Mesh>,
    pub metal: Mesh,
    pub bangles: Vec<Bangle>,
    pub glow: Option<[u8; 4]>,
}

/// What bytes 0xD and 0xE of a packet entry hold for this many vertices.
pub fn derived_sizes(vertices: usize) -> [u8; 2] {
    [(6 * vertices).div_ceil(16) as u8, vertices.div_ceil(4) as u8]
}

/// The game whose form a loose moby has, as far as the bytes tell, or `None` if it is no moby.
pub fn recognise(class: Bytes) -> Option<Game> {
    let record = header::LAYOUT.read(Game::Rac3, class, 0).ok()?;
    let has_short_matrices = record.get(header::HIERARCHY).checked_sub(record.get(header::SKELETON))
        == Some(0x30 * u32::from(record.get(header::JOINT_COUNT)));
    let sequel = if has_short_matrices && record.get(header::JOINT_COUNT) > 0 { Game::Rac4 } else { Game::Rac3 };
    if class.get::<u64>(0).ok()? == 0 {
        let scale = record.get(header::SCALE);
        return (scale.is_normal() && scale > 0.0).then_some(sequel);
    }
    let entry = packet_entry::LAYOUT.read(sequel, class, record.usize(header::PACKET_TABLE)).ok()?;
    let count = entry.usize(packet_entry::VERTEX_COUNT);
    let table = class.tail(entry.usize(packet_entry::VERTEX_TABLE)).ok()?;
    if count == 0 || entry.get(packet_entry::DERIVED_SIZES) != derived_sizes(count) {
        None
    } else if table.u16(0xA).ok()? == count {
        Some(sequel)
    } else {
        (table.u32(0x14).ok()? == count).then_some(Game::Rac1)
    }
}

/// Classes with nothing to draw are common. A packet table offset of 0 counts before the number of packets does.
pub fn has_mesh(class: Bytes) -> bool {
    class.u32(0).is_ok_and(|table| table != 0) && class.u8(4).is_ok_and(|high_packets| high_packets != 0)
}

/// Only the highest detail has to decode. Any other list that fails is left out, with a complaint.
pub fn read(class: Bytes, decoder: &mut Decoder) -> Result<MobyMeshes> {
    let record = header::LAYOUT.read(decoder.game, class, 0)?;
    let table = record.usize(header::PACKET_TABLE);
    if table == 0 {
        return Ok(MobyMeshes::default());
    }
    let wide = decoder.game == Game::Rac1 || record.get(header::WIDE_TABLES) != 0;
    let packets = Packets::new(class, table, if wide { TableForm::Wide } else { TableForm::Compact }, record)?;
    let [high, low, metal, first_metal, far] = [
        header::HIGH_PACKETS,
        header::LOW_PACKETS,
        header::METAL_PACKETS,
        header::FIRST_METAL_PACKET,
        header::FAR_PACKETS,
    ]
    .map(|count| record.usize(count));
    let glowing =
        record.get(header::FIRST_GLOWING_PACKETS).map(|first| (decoder.game == Game::Rac1).then_some(first.into()));
    let mut meshes = packets.details([high, low], glowing, first_metal..first_metal + metal, decoder)?;
    // Map makers zero the metal count and leave the packets, so the far list may not be where the counts put it.
    let unheard = &mut Decoder::new(decoder.game, decoder.budget);
    meshes.lods.push(packets.list(high + low + metal, far, None, unheard).unwrap_or_default());
    if !wide {
        meshes.bangles =
            decoder.optional(Piece::Bangles, |decoder| packets.bangles(record, decoder)).unwrap_or_default();
    }
    Ok(meshes)
}

/// A mesh that RAC2 or RAC3 keeps outside the level. Its header is short, and the level's `class` gives the rest.
pub fn read_pack(pack: Bytes, class: Bytes, decoder: &mut Decoder) -> Result<MobyMeshes> {
    let record = header::LAYOUT.read(decoder.game, class, 0)?;
    let [high, low, metal, first_metal] = pack.get::<[u8; 4]>(0)?.map(usize::from);
    let packets = Packets::new(pack, pack.u32(4)?, TableForm::Compact, record)?;
    packets.details([high, low], [None; 2], first_metal..first_metal + metal, decoder)
}

/// A class's packet table, and what its packets need to know of the class.
#[derive(Clone, Copy)]
struct Packets<'a> {
    class: Bytes<'a>,
    table: usize,
    form: TableForm,
    unit: f32,
    joints: usize,
    glow: Option<[u8; 4]>,
}

impl<'a> Packets<'a> {
    fn new(class: Bytes<'a>, table: usize, form: TableForm, record: Record) -> Result<Self> {
        let glow = Some(record.get(header::GLOW_COLOUR)).filter(|&colour| colour != [0; 4]);
        let (unit, joints) = (class_unit(record.get(header::SCALE))?, record.usize(header::JOINT_COUNT));
        Ok(Self { class, table, form, unit, joints, glow })
    }

    /// The high, low and metal lists. Only the first is needed.
    fn details(
        self,
        [high, low]: [usize; 2],
        glowing: [Option<usize>; 2],
        metal: Range<usize>,
        decoder: &mut Decoder,
    ) -> Result<MobyMeshes> {
        let lods = vec![
            self.list(0, high, glowing[0], decoder)?,
            decoder
                .optional(Piece::LowestDetail, |decoder| self.list(high, low, glowing[1], decoder))
                .unwrap_or_default(),
        ];
        let packets = Self { form: TableForm::Metal, ..self };
        let metal =
            decoder.optional(Piece::MetalLayer, |decoder| packets.list(metal.start, metal.len(), None, decoder));
        Ok(MobyMeshes { lods, metal: metal.unwrap_or_default(), bangles: Vec::new(), glow: self.glow })
    }

    /// Packets of one list depend on those before them, for vertices, matrices and the texture.
    fn list(self, first: usize, count: usize, first_glowing: Option<usize>, decoder: &mut Decoder) -> Result<Mesh> {
        let mut mesh = Mesh::default();
        if count == 0 {
            return Ok(mesh);
        }
        let mut reader = VertexReader::new(self.form, self.unit, self.joints);
        let mut material = Material::new(Paint::Slot(0));
        for (number, entry) in packet_entry::LAYOUT
            .read_table(decoder.game, self.class, self.table.saturating_add(QW * first), count)?
            .into_iter()
            .enumerate()
        {
            let glows = first_glowing.is_some_and(|first| number >= first);
            self.packet(entry, glows, &mut reader, &mut material, &mut mesh, decoder)
                .with_context(|| format!("packet {}", first + number))?;
        }
        Ok(mesh)
    }

    fn packet(
        self,
        entry: Record,
        all_glow: bool,
        reader: &mut VertexReader,
        material: &mut Material,
        mesh: &mut Mesh,
        decoder: &mut Decoder,
    ) -> Result<()> {
        let list = self.class.slice(entry.usize(packet_entry::LIST), QW * entry.usize(packet_entry::LIST_SIZE))?;
        let table = self
            .class
            .slice(entry.usize(packet_entry::VERTEX_TABLE), QW * entry.usize(packet_entry::VERTEX_TABLE_SIZE))?;
        let count = entry.usize(packet_entry::VERTEX_COUNT);
        decoder.budget.spend(Mesh::cost(count, list.len() / 2) + table.len() + PACKET_COST)?;
        decoder.check(
            Measured::Everywhere,
            entry.get(packet_entry::DERIVED_SIZES) == derived_sizes(count),
            "a packet's sizes do not follow from its vertex count",
        );
        let unpacks = vif::unpacks(list)?;
        let array = |form| unpacks.iter().find(|unpack| unpack.form == form).map(|unpack| unpack.data);

        let first = mesh.vertices.len();
        let glowing = reader.read(table, count, &mut mesh.vertices, decoder)?;
        let added = &mut mesh.vertices[first..];
        if self.form != TableForm::Metal {
            for (vertex, [s, t]) in added
                .iter_mut()
                .zip(array(vif::V2_16).context("it has no texture coordinates")?.array::<[i16; 2]>(0, count)?)
            {
                vertex.uv = super::mesh::uv_from_words(s, t);
            }
        }
        if self.glow.is_some() {
            let glowing = if all_glow { count } else { glowing };
            for vertex in added.iter_mut().rev().take(glowing) {
                vertex.light[0] = 1;
            }
        }
        indices::read(array(vif::V4_8).context("it has no indices")?, array(vif::V4_32), first, material, mesh, decoder)
    }

    fn bangles(self, record: Record, decoder: &mut Decoder) -> Result<Vec<Bangle>> {
        let table = QW * record.usize(header::BANGLES);
        if table == 0 {
            return Ok(Vec::new());
        }
        let lists = self.class.array::<[u8; 4]>(table + 4, 15)?.map(|lists| lists.map(usize::from));
        let total: usize = lists.clone().map(|[_, high, _, low]| high + low).sum();
        let present = lists.enumerate().filter(|(_, lists)| lists[1] > 0);
        let mask: usize = present.clone().map(|(number, _)| 1 << number).sum();
        let stated = [self.class.u8(table + 1)?, self.class.u16(table + 2)?];
        decoder.check(Measured::Everywhere, stated == [total, mask], "its bangle table's mask or total is wrong");
        let read = |(number, [high, high_count, low, low_count]): (usize, [usize; 4])| {
            decoder.optional(Piece::Bangle, |decoder| {
                Ok(Bangle {
                    number,
                    high: self.list(high, high_count, None, decoder)?,
                    low: self.list(low, low_count, None, decoder)?,
                    is_worn: false,
                })
            })
        };
        let mut bangles: Vec<Bangle> = present.filter_map(read).collect();
        mark_worn(&mut bangles);
        Ok(bangles)
    }
}
