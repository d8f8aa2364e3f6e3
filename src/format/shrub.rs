//! Shrubs: small instanced scenery with one mesh and 24 normals.

use anyhow::{Context, Result, bail};
use glam::Vec3;

use super::Decoder;
use super::bytes::{Bytes, QW};
use super::material::{Material, SHRUB_ORDER};
use super::mesh::{
    Addresses, Mesh, PACKET_COST, Vertex, class_unit, normal_from_words, uv_from_words, vec3_from_words,
};
use super::record::layout;
use super::vif;
use crate::base::problem::Piece;
use crate::format::Measured;

layout! {
    /// The packet table follows: an offset and a size for each.
    header, size 0x40 {
        /// Centre and radius, to be multiplied by the scale
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        /// Texture-streaming distance
        MIP_DISTANCE: f32 = 0x10,
        /// Bit 0 not drawn, bits 1 and 2 wind strength
        MODE: u16 = 0x14,
        /// 0 none
        BILLBOARD: u32 = 0x1C,
        /// World units per 1024 stored units
        SCALE: f32 = 0x20,
        CLASS: i16 = 0x24,
        PACKET_COUNT: u16 = 0x28,
        /// The 24 normals that each instance lights
        NORMALS: u32 = 0x2C,
    }
}

pub const NORMAL_COUNT: usize = 24;
/// The STCYCL that opens every packet.
pub const PACKET_START: u32 = 0x0100_0404;
pub const PRIMITIVE_LIST: u64 = 3;
pub const PRIMITIVE_STRIP: u64 = 4;

/// The flat picture that replaces the mesh at a distance. Sizes are in class space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Billboard {
    pub distance: f32,
    pub width: f32,
    pub height: f32,
    pub lower_edge: f32,
}

/// A decoded shrub class.
pub struct ShrubClass {
    /// A vertex's light indices name entries of `normals`.
    pub mesh: Mesh,
    pub normals: Vec<Vec3>,
    pub billboard: Option<Billboard>,
}

/// Whether a loose file is a shrub class.
pub fn recognise(class: Bytes) -> bool {
    class.u16(0x28).is_ok_and(|packets| packets > 0)
        && class.follow(0x40).and_then(|packet| packet.get::<u32>(0)).is_ok_and(|word| word == PACKET_START)
}

pub fn read(class: Bytes, decoder: &mut Decoder) -> Result<ShrubClass> {
    let record = header::LAYOUT.read(decoder.game, class, 0)?;
    let unit = class_unit(record.get(header::SCALE))?;
    let normals: Vec<Vec3> = class.array(record.usize(header::NORMALS), NORMAL_COUNT)?.map(normal_from_words).collect();
    let mut mesh = Mesh::default();
    for (number, [offset, size]) in class.array::<[u32; 2]>(0x40, record.usize(header::PACKET_COUNT))?.enumerate() {
        let list = class.slice(offset as usize, size as usize)?;
        packet(list, unit, &normals, &mut mesh, decoder).with_context(|| format!("packet {number}"))?;
    }
    let billboard = match record.usize(header::BILLBOARD) {
        0 => None,
        offset => decoder.optional(Piece::Billboard, |_| billboard(class.get(offset)?, unit)),
    };
    Ok(ShrubClass { mesh, normals, billboard })
}

fn billboard([distance, width, height, lower_edge]: [f32; 4], unit: f32) -> Result<Billboard> {
    let sizes = Vec3::new(width, height, lower_edge) * unit;
    anyhow::ensure!(crate::base::limits::is_sane(sizes), "its size is not usable");
    // The game keeps the low byte only, so 256 means "always".
    Ok(Billboard { distance: f32::from(distance as i32 as u8), width: sizes.x, height: sizes.y, lower_edge: sizes.z })
}

fn packet(list: Bytes, unit: f32, normals: &[Vec3], mesh: &mut Mesh, decoder: &mut Decoder) -> Result<()> {
    decoder.budget.spend(list.len() + PACKET_COST)?;
    let [control, positions, attributes] = vif::unpacks(list)?[..] else { bail!("it does not have three arrays") };
    let control = control.data;
    let [material_count, tag_count, vertex_count, size] = control.get::<[u32; 4]>(0)?.map(|count| count as usize);
    let sizes = [control.len(), positions.data.len(), attributes.data.len()];
    decoder.check(
        Measured::Everywhere,
        sizes == [size.saturating_mul(QW), vertex_count.saturating_mul(8), vertex_count.saturating_mul(8)],
        "a packet's arrays do not match its counts",
    );
    let mut materials = Vec::new();
    for record in control.rows(tag_count.saturating_add(1).saturating_mul(QW), material_count, 4 * QW)? {
        materials.push((record.u32(0xC)?, Material::read(record, SHRUB_ORDER, decoder)?));
    }

    let mut vertex_at = Addresses::new(mesh);
    let stored =
        positions.data.array::<[i16; 4]>(0, vertex_count)?.zip(attributes.data.array::<[i16; 4]>(0, vertex_count)?);
    decoder.budget.spend(Mesh::cost(vertex_count, 0))?;
    for ([x, y, z, address], [s, t, q, normal]) in stored {
        vertex_at.set(address, mesh)?;
        decoder.check(Measured::Everywhere, q == 4096, "a texture coordinate's q is not 1");
        // Bit 15 only tells the vector unit when to leave its loop.
        let normal = normal as u16 & 0x7FFF;
        mesh.vertices.push(Vertex {
            position: vec3_from_words([x, y, z]) * unit,
            uv: uv_from_words(s, t),
            normal: *normals.get(usize::from(normal)).context("a vertex names a normal past the 24th")?,
            light: [normal; 4],
            ..Vertex::default()
        });
    }

    let (mut corners, mut used) = (Vec::new(), 0);
    for tag in control.rows(QW, tag_count, QW)? {
        let (bits, address) = (tag.get::<u64>(0)?, tag.u32(0xC)?);
        let latest = materials.iter().filter(|(at, _)| *at < address).max_by_key(|(at, _)| *at);
        let material = latest.context("a strip has no material")?.1;
        vertex_at.read_strip(address, bits as usize & 0x7FFF, &mut corners)?;
        decoder.check(Measured::Everywhere, corners.len() >= 3, "a strip has no triangle");
        used += corners.len();
        decoder.budget.spend(Mesh::cost(0, corners.len()))?;
        match (bits >> 47) & 7 {
            PRIMITIVE_STRIP => mesh.push_strip(material, &corners, false),
            PRIMITIVE_LIST => mesh.triangles_for(material).extend(corners.as_chunks::<3>().0),
            other => bail!("unknown primitive {other}"),
        }
        crate::base::limits::check("materials", mesh.parts.len(), 256)?;
    }
    // A packet is padded to six vertices.
    decoder.check(
        Measured::Everywhere,
        used.max(6) == vertex_count.max(6),
        "a packet's strips do not use each vertex once",
    );
    Ok(())
}
