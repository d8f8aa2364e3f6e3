//! Tie classes.

use anyhow::{Result, ensure};

use super::light_slots::{LightSlot, LightSlots};
use super::mesh::{self, Mesh, Vertex, class_scale, index_of, normal_angles, normal_words};
use super::strips::{self, Strip};
use super::vif::material_record;
use racview::Game;
use racview::internal::format::bytes::QW;
use racview::internal::format::material::{ALPHA, Blend, Material, TIE_MATERIAL_SIZE, TIE_ORDER};
use racview::internal::format::mesh::RAW_UNITS;
use racview::internal::format::tie::{
    GLOW_ENTRY, MODE_GLOWS, MODE_REFLECTS, RAC1_LIGHT_SLOTS, RAC4_SLOTS_MARK, header, packet_entry,
};
use racview::internal::format::write::out::{Fields, Out, fit, words};

/// Quadwords that a material takes in the output buffer, and that the buffer has.
const MATERIAL_OUTPUT: usize = 6;
const OUTPUT_SIZE: usize = 200;
/// With this many of the longest records, a group's size still fits a byte.
const RECIPES_PER_GROUP: usize = 500;

#[derive(Clone, Debug)]
pub struct TieClass {
    pub number: i32,
    /// Up to three, highest first, with up to 16 materials between them. RAC1 has no blend modes.
    pub lods: Vec<Mesh>,
    /// Near, middle and far.
    pub lod_distances: [f32; 3],
    /// RAC2 on: the colour of the vertices that glow.
    pub glow: Option<[u8; 3]>,
    /// RAC2 on: texture alpha is a reflection mask.
    pub reflects: bool,
    /// Replaces fields of `format::tie::header`.
    pub fields: Fields,
}

impl Default for TieClass {
    fn default() -> Self {
        let lod_distances = [12.0, 8192.0, 8190.0];
        Self { number: 0, lods: Vec::new(), lod_distances, glow: None, reflects: false, fields: Fields::new() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stored {
    position: [i16; 3],
    morph: [i16; 3],
    uv: [i16; 2],
    recipe: [u16; 4],
}

impl TieClass {
    pub fn new(number: i32, mesh: Mesh) -> Self {
        Self { number, lods: vec![mesh], ..Self::default() }
    }

    /// The places that an instance gives an ambient colour, in order.
    pub fn light_slots(&self, game: Game) -> Vec<LightSlot> {
        self.choose_slots(game).slots
    }

    fn glows(&self, game: Game, vertex: &Vertex) -> bool {
        vertex.glows && self.glow.is_some() && game != Game::Rac1
    }

    fn choose_slots(&self, game: Game) -> LightSlots {
        let lit = self.lods.iter().flat_map(Mesh::vertices).filter(|vertex| !self.glows(game, vertex));
        let places: Vec<_> = lit.map(place).collect();
        LightSlots::choose(places.into_iter(), if game == Game::Rac1 { RAC1_LIGHT_SLOTS } else { GLOW_ENTRY.into() })
    }

    /// The level's texture in each slot. A tie has one slot for each material.
    pub(super) fn slots(&self) -> Vec<u16> {
        mesh::materials(&self.lods).into_iter().map(|material| mesh::texture_of(material).unwrap_or(u16::MAX)).collect()
    }

    /// The class as the core holds it, which is also a loose class file.
    pub fn bytes(&self, game: Game) -> Result<Vec<u8>> {
        let materials = mesh::materials(&self.lods);
        ensure!((1..=16).contains(&materials.len()), "it has {} materials, not 1 to 16", materials.len());
        ensure!(self.lods.len() <= 3, "it has more than three levels of detail");
        let points = || self.lods.iter().flat_map(Mesh::vertices).map(|vertex| vertex.position);
        let (scale, slots) = (class_scale(points()), self.choose_slots(game));
        let store = |vertex: &Vertex| {
            let recipe = match game {
                Game::Rac1 => [slots.nearest(place(vertex)) as u16; 4],
                _ if self.glows(game, vertex) => [GLOW_ENTRY; 4],
                _ => slots.recipe(place(vertex)),
            };
            let position = words("a position", vertex.position * RAW_UNITS / scale)?;
            Ok(Stored {
                position,
                morph: words("a morph", vertex.morph * RAW_UNITS / scale)?,
                uv: vertex.uv_words()?,
                recipe,
            })
        };

        let mut class = Out::zeroed(header::LAYOUT.size(game));
        let (mut tables, mut counts, mut totals) = ([0; 3], [0; 3], [[0; 4]; 3]);
        let mut recipes: [Vec<Option<[u16; 4]>>; 3] = Default::default();
        for (lod, mesh) in self.lods.iter().enumerate() {
            let strips = strips::join(&mesh.triangles, store)?;
            let packets = strips::packets(&strips, |run| {
                strips::by_material(run).count() <= 4 && strips::output_size(run, MATERIAL_OUTPUT) <= OUTPUT_SIZE
            });
            let mut table = Out::zeroed(QW * packets.len());
            for (number, strips) in packets.iter().enumerate() {
                let (entry, data) = self.packet(game, strips, &materials, &mut recipes[lod]);
                let entry = entry.with(packet_entry::DATA, table.block(QW, &data));
                table.overwrite(QW * number, &entry.bytes(&packet_entry::LAYOUT, game));
            }
            tables[lod] = class.block(QW, &table.0);
            counts[lod] = fit("packets", packets.len())?;
            totals[lod] = [strips::vertices(&strips).count(), strips::triangle_count(&strips), strips.len(), 0];
        }
        let records: Vec<_> = materials.iter().flat_map(|&material| tie_material(game, material)).collect();
        let materials_at = class.block(QW, &records);
        let slots_at = class.block(QW, &slot_records(game, &slots.slots, scale));
        let mut recipes_at = [0; 3];
        for (offset, recipes) in recipes_at.iter_mut().zip(&recipes).filter(|(_, recipes)| !recipes.is_empty()) {
            *offset = fit("bytes of recipes", (class.block(QW, &recipe_table(recipes)?) - slots_at) as usize)?;
        }

        let mode = (u16::from(self.glow.is_some()) * MODE_GLOWS) | (u16::from(self.reflects) * MODE_REFLECTS);
        let header = Fields::new()
            .with(header::PACKET_TABLES, tables)
            .with(header::PACKET_COUNTS, counts)
            .with(header::MATERIAL_COUNT, materials.len() as u8)
            .with(header::LOD_DISTANCES, self.lod_distances)
            .with(header::MATERIALS, materials_at)
            .with(header::LIGHT_SLOTS, slots_at)
            .with(header::LIGHT_SLOT_COUNT, slots.slots.len() as u16)
            .with(header::MODE, if game == Game::Rac1 { 0 } else { mode })
            .with(header::SCALE, scale)
            .with(header::CLASS, self.number as i16)
            .with(header::BOUNDING_SPHERE, mesh::sphere(points(), scale.recip()))
            .with(header::WIDE_TOTALS, totals.map(|lod| lod.map(|total| total as u32)))
            .with(header::TOTALS, totals.map(|lod| lod.map(|total| total as u16)))
            .with(header::COLOUR_CACHE_SIZES, recipes.each_ref().map(|recipes| (recipes.len() / 4) as u16))
            .with(header::COLOUR_RECIPES, recipes_at)
            .with(header::AMBIENT_SIZE, (4 + 2 * slots.slots.len()).next_multiple_of(4) as u16)
            .with(header::GLOW_COLOUR, self.glow.map_or([0; 4], |[red, green, blue]| [red, green, blue, 0x80]));
        class.overwrite(0, &header.then(&self.fields).bytes(&header::LAYOUT, game));
        Ok(class.padded(QW))
    }

    /// A packet's table entry and data. From RAC2 on, its vertices' recipes are added to `recipes`.
    fn packet(
        &self,
        game: Game,
        strips: &[Strip<Stored>],
        materials: &[Material],
        recipes: &mut Vec<Option<[u16; 4]>>,
    ) -> (Fields, Vec<u8>) {
        let mut data = Out::zeroed(0x2C);
        data.set(0xC, -1i32);
        let mut address = 0;
        // One stored vertex can serve two addresses.
        let mut stored: Vec<(Stored, [i16; 2])> = Vec::new();
        for (position, run) in strips::by_material(strips).enumerate() {
            if position > 0 {
                data.set(4 * (position - 1), i32::from(address));
            }
            data.set(0x10 + 4 * position, (TIE_MATERIAL_SIZE * index_of(materials, &run[0].material)) as u32);
            address += MATERIAL_OUTPUT as i16;
            for strip in run {
                data.push([strip.vertices.len() as u8, 0, address as u8, 0]);
                address += 1;
                for &vertex in &strip.vertices {
                    match stored.iter_mut().find(|(other, addresses)| *other == vertex && addresses[1] == 0) {
                        Some((_, addresses)) => addresses[1] = address,
                        None => stored.push((vertex, [address, 0])),
                    }
                    address += 3;
                }
            }
        }
        let (mut plain, mut morphing): (Vec<_>, Vec<_>) =
            stored.into_iter().partition(|(vertex, _)| vertex.morph == [0; 3]);
        // The game needs four plain vertices.
        while plain.len() < 4 {
            plain.push(plain.last().copied().unwrap_or_else(|| morphing.remove(0)));
        }
        let (plain_count, morphing_count) = (plain.len() as u8, morphing.len() as u8);
        data.set(0x23, strips.len() as u8);
        data.set(0x28, [2 * plain_count + 4, 3 * morphing_count + 6, plain_count, morphing_count]);

        let quadwords = |data: &mut Out| (data.align(QW) / QW as u32) as u8;
        let vertices_at = quadwords(&mut data);
        data.extend(plain.iter().map(|&(Stored { position: [x, y, z], uv: [s, t], .. }, [first, second])| {
            [x, y, z, first, s, t, 4096, second]
        }));
        data.extend(morphing.iter().map(
            |&(Stored { position: [x, y, z], uv: [s, t], morph, .. }, [first, second])| {
                [morph[0], morph[1], morph[2], first, x, y, z, 0, s, t, 4096, second]
            },
        ));
        let vertices_end = quadwords(&mut data);
        let material_count = strips::by_material(strips).count() as u8;
        let entry = Fields::new()
            .with(packet_entry::MATERIAL_COUNT, material_count)
            .at(0x6, [3 + strips.len() as u8, vertices_at - 2])
            .with(packet_entry::VERTICES, vertices_at)
            .with(packet_entry::VERTICES_SIZE, vertices_end - vertices_at)
            .with(packet_entry::SLOT_INDICES, vertices_end)
            .with(packet_entry::VERTEX_COUNT, plain_count + morphing_count)
            .with(packet_entry::SECOND_PASS_FLAGS, if self.reflects { 0x0A } else { 0 });
        if game != Game::Rac1 {
            recipes.extend(plain.iter().chain(&morphing).map(|(vertex, _)| Some(vertex.recipe)));
            recipes.resize(recipes.len().next_multiple_of(4), None);
            return (entry, data.0);
        }
        // The second copy is for double buffering.
        for bank in [0, 0x40] {
            let slot = |(vertex, _): &(Stored, _)| vertex.recipe[0] as u8 + bank;
            data.extend(plain.iter().map(slot));
            data.align(4);
            data.extend(morphing.iter().map(slot).map(|slot| [slot, slot, slot, 0xFF]));
            data.align(QW);
        }
        let entry = entry
            .at(0x5, 5 * material_count)
            .at(0xB, plain_count.div_ceil(4) + morphing_count)
            .at(0xE, [strips.len() as u8, strips::vertices(strips).count() as u8]);
        (entry, data.0)
    }
}

fn place(vertex: &Vertex) -> LightSlot {
    LightSlot { position: vertex.position, normal: vertex.normal }
}

fn tie_material(game: Game, material: Material) -> Vec<[i32; 4]> {
    let mut record = material_record(TIE_ORDER, material, 0);
    if game != Game::Rac1 {
        let (equation, fixed) = match material.blend {
            Blend::Alpha => (0x44, 0),
            Blend::Opaque => (0x20, 0x80),
            Blend::Add(0x80) => (0x58, 0),
            Blend::Add(strength) => (0x68, strength.into()),
            Blend::AddByAlpha => (0x48, 0),
        };
        record[4] = [equation, fixed, ALPHA.into(), 0];
    }
    record
}

fn slot_records(game: Game, slots: &[LightSlot], scale: f32) -> Vec<u8> {
    let mut records = Out::default();
    if game == Game::Rac1 {
        let normals = slots.iter().map(|slot| slot.normal).chain(std::iter::repeat(glam::Vec3::Z));
        records.extend(normals.take(RAC1_LIGHT_SLOTS).map(normal_words));
        return records.0;
    }
    let coarse_unit = scale / 4.0;
    if game == Game::Rac4 {
        records.push([coarse_unit.to_bits(), 0, RAC4_SLOTS_MARK[0], RAC4_SLOTS_MARK[1]]);
    }
    for slot in slots {
        if game == Game::Rac4 {
            records.push([(slot.position / coarse_unit).to_array().map(|value| value.round() as i8), [0; 3]]);
        } else {
            records.push((slot.position * RAW_UNITS / scale).to_array().map(|value| value.round() as i16));
        }
        records.push(normal_angles(slot.normal));
    }
    records.0
}

/// `None` is a gap between packets.
fn recipe_table(recipes: &[Option<[u16; 4]>]) -> Result<Vec<u8>> {
    ensure!(recipes.len() < 0x20 * RECIPES_PER_GROUP, "it has too many vertices");
    let mut table = Out::zeroed(0x20);
    for (number, group) in recipes.chunks(RECIPES_PER_GROUP).enumerate() {
        let mut sections: [Out; 6] = Default::default();
        for (recipe, output) in group.iter().zip((0u16..).step_by(4)) {
            let pair = |a: u16, b: u16| u32::from(output) | u32::from(a) << 14 | u32::from(b) << 23;
            match *recipe {
                None => sections[5].push(output),
                Some([a, b, c, d]) if [b, c, d] == [a; 3] => sections[0].push([a << 2, output]),
                Some([a, b, c, d]) if a == b && c == d => sections[1].push(pair(a, c)),
                Some([a, b, c, d]) if [b, c] == [a; 2] => sections[2].push(pair(a, d)),
                Some([a, b, c, d]) if a == b => sections[3].push([a << 2, c << 2, d << 2, output]),
                Some([a, b, c, d]) => {
                    sections[4].push(u32::from(a) << 2 | u32::from(b) << 11 | u32::from(c) << 20);
                    sections[4].push([d << 2, output]);
                }
            }
        }
        let size = (QW + sections.iter().map(Out::len).sum::<usize>()).next_multiple_of(QW);
        table.set(number, (size / QW) as u8);
        table.extend(sections.iter().map(Out::len).chain([group.len() / 4, size]).map(|value| value as u16));
        table.extend(sections.into_iter().flat_map(|section| section.0));
        table.align(QW);
    }
    Ok(table.0)
}
