//! Shrub classes.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::light_slots::{LightSlot, LightSlots};
use super::mesh::{self, Mesh, Vertex, class_scale, index_of, normal_words};
use super::strips::{self, Strip};
use super::texture::Texture;
use super::vif::{List, material_record};
use racview::Game;
use racview::internal::format::bytes::QW;
use racview::internal::format::material::{MIPTBP1, Material, Paint, SHRUB_ORDER, TEX0, TEX1};
use racview::internal::format::mesh::RAW_UNITS;
use racview::internal::format::shrub::{Billboard, NORMAL_COUNT, header};
use racview::internal::format::vif::{V4_16, V4_32};
use racview::internal::format::write::out::{Fields, Out, fit, words};

/// Quadwords that a material takes in the output buffer, and that the buffer has.
const MATERIAL_OUTPUT: usize = 5;
const OUTPUT_SIZE: usize = 0xA8;
/// A tag for a triangle strip, less its vertex count.
const STRIP_TAG: u64 = 1 << 46 | 0x7C << 47 | 3 << 60;
const LAST_TAG: u64 = 0x8000;
const LOOP_EXIT: i16 = i16::MIN;

#[derive(Clone, Debug, Default)]
pub struct ShrubClass {
    pub number: i32,
    /// Its normals are reduced to 24.
    pub mesh: Mesh,
    pub billboard: Option<(Billboard, Texture)>,
    /// Replaces fields of `format::shrub::header`.
    pub fields: Fields,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stored {
    position: [i16; 3],
    uv: [i16; 2],
    normal: i16,
}

impl ShrubClass {
    pub fn new(number: i32, mesh: Mesh) -> Self {
        Self { number, mesh, ..Self::default() }
    }

    /// The level's texture in each slot.
    pub(super) fn slots(&self) -> Vec<u16> {
        mesh::textures([&self.mesh])
    }

    /// The class as the core holds it, which is also a loose class file.
    pub fn bytes(&self, game: Game) -> Result<Vec<u8>> {
        let points = || self.mesh.vertices().map(|vertex| vertex.position);
        let scale = class_scale(points());
        let direction = |vertex: &Vertex| LightSlot { position: Vec3::ZERO, normal: vertex.normal };
        let normals =
            LightSlots::choose(self.mesh.vertices().map(direction).collect::<Vec<_>>().into_iter(), NORMAL_COUNT);
        let strips = strips::join(&self.mesh.triangles, |vertex| {
            let position = words("a position", vertex.position * RAW_UNITS / scale)?;
            Ok(Stored { position, uv: vertex.uv_words()?, normal: normals.nearest(direction(vertex)) as i16 })
        })?;
        ensure!(!strips.is_empty(), "it has no triangles");
        let packets = strips::packets(&strips, |run| strips::output_size(run, MATERIAL_OUTPUT) <= OUTPUT_SIZE);

        let (table, slots) = (header::LAYOUT.size(game), self.slots());
        let mut class = Out::zeroed(table + 8 * packets.len());
        for (number, strips) in packets.iter().enumerate() {
            let list = packet(strips, &slots)?;
            let offset = class.block(QW, &list);
            class.set(table + 8 * number, [offset, list.len() as u32]);
        }
        let billboard = self.billboard.as_ref().map_or(0, |(billboard, _)| {
            let sizes = Vec3::new(billboard.width, billboard.height, billboard.lower_edge) * RAW_UNITS / scale;
            let offset = class.block(QW, &[billboard.distance, sizes.x, sizes.y, sizes.z]);
            class.extend(material_record(&[TEX1, TEX0, MIPTBP1], Material::clamped(Paint::Plain), 0));
            offset
        });
        let normals_at = class.align(QW);
        let normals = normals.slots.iter().map(|slot| slot.normal).chain(std::iter::repeat(Vec3::Z));
        class.extend(normals.take(NORMAL_COUNT).map(normal_words));
        let header = Fields::new()
            .with(header::BOUNDING_SPHERE, mesh::sphere(points(), scale.recip()))
            .with(header::MIP_DISTANCE, 16.0)
            .with(header::BILLBOARD, billboard)
            .with(header::SCALE, scale)
            .with(header::CLASS, self.number as i16)
            .with(header::PACKET_COUNT, fit("packets", packets.len())?)
            .with(header::NORMALS, normals_at);
        class.overwrite(0, &header.then(&self.fields).bytes(&header::LAYOUT, game));
        Ok(class.0)
    }
}

fn packet(strips: &[Strip<Stored>], slots: &[u16]) -> Result<Vec<u8>> {
    let (mut tags, mut materials, mut positions, mut attributes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut address = 0;
    for run in strips::by_material(strips) {
        let texture = mesh::texture_of(run[0].material).context("a shrub needs a texture")?;
        let mut record = material_record(SHRUB_ORDER, run[0].material, index_of(slots, &texture) as i32);
        record[0][3] = address;
        materials.extend(record);
        address += MATERIAL_OUTPUT as i32;
        for strip in run {
            let tag =
                STRIP_TAG | strip.vertices.len() as u64 | if tags.len() + 1 == strips.len() { LAST_TAG } else { 0 };
            tags.push([tag as i32, (tag >> 32) as i32, 0x412, address]);
            address += 1;
            for &Stored { position: [x, y, z], uv: [s, t], normal } in &strip.vertices {
                positions.push([x, y, z, address as i16]);
                attributes.push([s, t, 4096, normal]);
                address += 3;
            }
        }
    }
    let count = positions.len().max(6);
    for array in [&mut positions, &mut attributes] {
        array.resize(count, array[array.len() - 1]);
    }
    attributes[count - 4][3] |= LOOP_EXIT;
    let control_size = 1 + tags.len() + materials.len();
    let head = [materials.len() / 4, tags.len(), count, control_size].map(|value| value as i32);
    let mut list = List::default();
    list.cycle(0x404).nop().adding(false).unpack(V4_32, 0, &[vec![head], tags, materials].concat())?;
    list.adding(false).unpack(V4_16, control_size as u16, &positions)?;
    list.adding(false).unpack(V4_16, (control_size + count) as u16, &attributes)?;
    Ok(list.finish())
}
