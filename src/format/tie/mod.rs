//! Ties: large instanced scenery, in up to three levels of detail.

mod recipes;
pub mod sheen;

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use self::sheen::Sheen;
use super::Decoder;
use super::bytes::{Bytes, QW};
use super::material::{self, Blend, Material, Paint, TIE_MATERIAL_SIZE, TIE_ORDER};
use super::mesh::{
    Addresses, Mesh, PACKET_COST, Vertex, class_unit, normal_from_angles, normal_from_words, uv_from_words,
    vec3_from_words,
};
use super::record::{Record, layout};
use crate::Game;
use crate::base::limits;
use crate::base::problem::Piece;
use crate::format::Measured;

layout! {
    header, size 0x80 {
        /// One table for each detail, highest first
        PACKET_TABLES: [u32; 3] = 0x00,
        /// 0: that detail is absent
        PACKET_COUNTS: [u8; 3] = [0x20, 0x0C, 0x0C, 0x0C],
        MATERIAL_COUNT: u8 = [0x23, 0x0F, 0x0F, 0x0F],
        /// Near, middle and far, in world units
        LOD_DISTANCES: [f32; 3] = 0x10,
        MATERIALS: u32 = [0x2C, 0x1C, 0x1C, 0x1C],
        /// The normals that each instance lights
        LIGHT_SLOTS: u32 = [0x0C, 0x34, 0x34, 0x34],
        LIGHT_SLOT_COUNT: u16 = [_, 0x38, 0x38, 0x38],
        /// 2 and 4 sway in the wind, 16 glows, 32 has a reflection pass
        MODE: u16 = [0x24, 0x3C, 0x3C, 0x3C],
        /// World units per 1024 stored units
        SCALE: f32 = 0x40,
        CLASS: i16 = 0x44,
        /// Centre and radius, to be multiplied by the scale
        BOUNDING_SPHERE: [f32; 4] = [0x30, 0x50, 0x50, 0x50],
        /// Per detail: strip vertices, triangles, strips
        WIDE_TOTALS: [[u32; 4]; 3] = [0x50, _, _, _],
        /// Per detail: strip vertices, triangles, strips
        TOTALS: [[u16; 4]; 3] = [_, 0x60, 0x60, 0x60],
        /// Per detail, in groups of four colours
        COLOUR_CACHE_SIZES: [u16; 3] = [_, 0x24, 0x24, 0x24],
        /// Per detail, from the light slots
        COLOUR_RECIPES: [u16; 3] = [_, 0x2A, 0x2A, 0x2A],
        /// Bytes of ambient colours per instance
        AMBIENT_SIZE: u16 = [_, 0x3A, 0x3A, 0x3A],
        /// 128 is 1.0
        GLOW_COLOUR: [u8; 4] = [_, 0x4C, 0x4C, 0x4C],
    }
}

layout! {
    packet_entry, size 0x10 {
        /// From the start of this detail's table
        DATA: u32 = 0x0,
        MATERIAL_COUNT: u8 = 0x4,
        /// In quadwords from the packet's data
        VERTICES: u8 = 0x8,
        VERTICES_SIZE: u8 = 0x9,
        /// In quadwords from the packet's data
        SLOT_INDICES: u8 = [0xA, _, _, _],
        VERTEX_COUNT: u8 = [_, 0xA, 0xA, 0xA],
        /// In quadwords from the packet's data
        SECOND_PASS: u8 = [_, _, 0xB, 0xB],
        SECOND_PASS_FLAGS: u8 = [_, 0xE, 0xE, 0xE],
    }
}

pub const RAC1_LIGHT_SLOTS: usize = 64;
/// In a class that glows, this palette entry is the glow colour.
pub const GLOW_ENTRY: u16 = 511;
pub const MODE_GLOWS: u16 = 0x10;
pub const MODE_REFLECTS: u16 = 0x20;
/// The last two words of the header that RAC4 puts before the light slots.
pub const RAC4_SLOTS_MARK: [u32; 2] = [0xDEAD; 2];
const REFLECTION_PASS: u8 = 0x06;

/// A decoded tie class.
pub struct TieClass {
    /// Highest first; an absent one is empty. An instance's palette is one colour per light slot, then the glow
    /// colour, then black.
    pub lods: Vec<Mesh>,
    pub light_normals: Vec<Vec3>,
    pub glow: Option<[u8; 4]>,
    pub lod_distances: [f32; 3],
    /// The reflections over the highest detail.
    pub sheens: Vec<Sheen>,
    /// For each detail, one for each of its vertices, or none if nothing in it slides.
    pub morphs: Vec<Vec<TieMorph>>,
}

/// How one vertex slides onto the surface of the next detail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TieMorph {
    /// The whole way, in class space.
    pub shift: Vec3,
    /// In RAC1 its colour moves to the mean of these two light slots.
    pub slots: Option<[u8; 2]>,
}

/// The earliest game whose form a loose tie has, or `None` if it is no tie.
pub fn recognise(class: Bytes) -> Option<Game> {
    let has_materials = |game| {
        let materials = class.tail(header::LAYOUT.read(game, class, 0).ok()?.usize(header::MATERIALS)).ok()?;
        let expected = [material::TEX0, material::TEX1, material::MIPTBP1, material::CLAMP];
        (0..4)
            .all(|entry| materials.get::<u8>(entry * QW + 8).is_ok_and(|register| register == expected[entry]))
            .then_some(game)
    };
    let marked = class.follow(0x34).is_ok_and(has_slots_header);
    has_materials(if marked { Game::Rac4 } else { Game::Rac2 }).or_else(|| has_materials(Game::Rac1))
}

/// Decided by the bytes, because maps for RAC4 hold ties of both forms.
fn has_slots_header(slots: Bytes) -> bool {
    slots.get::<[u32; 2]>(8).is_ok_and(|words| words == RAC4_SLOTS_MARK)
}

/// Only the highest detail has to decode. A lower one that fails is left out, with a complaint.
pub fn read(class: Bytes, decoder: &mut Decoder) -> Result<TieClass> {
    let record = header::LAYOUT.read(decoder.game, class, 0)?;
    let slots = class.tail(record.usize(header::LIGHT_SLOTS))?;
    let light_normals: Vec<Vec3> = if decoder.game == Game::Rac1 {
        slots.array(0, RAC1_LIGHT_SLOTS)?.map(normal_from_words).collect()
    } else {
        let count = limits::check("light slots", record.usize(header::LIGHT_SLOT_COUNT), 512)?;
        let first = if has_slots_header(slots) { QW } else { 0 };
        slots.array::<[u8; 8]>(first, count)?.map(|slot| normal_from_angles(slot[6], slot[7])).collect()
    };
    let ambient_size = (4 + 2 * light_normals.len()).next_multiple_of(4);
    decoder.check(
        Measured::Nowhere,
        decoder.game == Game::Rac1 || record.usize(header::AMBIENT_SIZE) == ambient_size,
        "its ambient size does not follow from its light slots",
    );
    let records =
        class.rows(record.usize(header::MATERIALS), record.usize(header::MATERIAL_COUNT), TIE_MATERIAL_SIZE)?;
    // A tie's texture is its material's position, whatever the record says.
    let materials = records
        .zip(0..)
        .map(|(bytes, slot)| Ok(Material { paint: Paint::Slot(slot), ..Material::read(bytes, TIE_ORDER, decoder)? }));
    let materials = materials.collect::<Result<_>>()?;
    let glows = decoder.game != Game::Rac1 && record.get(header::MODE) & MODE_GLOWS != 0;
    let reader = Reader {
        class,
        record,
        unit: class_unit(record.get(header::SCALE))?,
        materials,
        normals: &light_normals,
        glows,
    };

    let highest = reader.lod(0, decoder)?;
    let (mut lods, mut morphs) = (vec![highest.mesh], vec![highest.morphs]);
    for (lod, name) in [(1, Piece::MiddleDetail), (2, Piece::LowestDetail)] {
        let detail = decoder.optional(name, |decoder| reader.lod(lod, decoder)).unwrap_or_default();
        lods.push(detail.mesh);
        morphs.push(detail.morphs);
    }
    let glow = glows.then(|| record.get(header::GLOW_COLOUR));
    Ok(TieClass {
        lods,
        morphs,
        sheens: highest.sheens,
        light_normals,
        glow,
        lod_distances: record.get(header::LOD_DISTANCES),
    })
}

/// One level of detail.
#[derive(Default)]
struct Detail {
    mesh: Mesh,
    sheens: Vec<Sheen>,
    morphs: Vec<TieMorph>,
}

struct Reader<'a> {
    class: Bytes<'a>,
    record: Record<'a>,
    unit: f32,
    materials: Vec<Material>,
    normals: &'a [Vec3],
    glows: bool,
}

impl Reader<'_> {
    fn lod(&self, lod: usize, decoder: &mut Decoder) -> Result<Detail> {
        let mut detail = Detail::default();
        let count = usize::from(self.record.get(header::PACKET_COUNTS)[lod]);
        if count == 0 {
            return Ok(detail);
        }
        let table = self.class.tail(self.record.get(header::PACKET_TABLES)[lod] as usize)?;
        let is_rac1 = decoder.game == Game::Rac1;
        let recipes_at =
            self.record.usize(header::LIGHT_SLOTS) + usize::from(self.record.get(header::COLOUR_RECIPES)[lod]);
        let recipes = if is_rac1 { Vec::new() } else { recipes::read(self.class.tail(recipes_at)?, decoder)? };
        let (mut next_recipe, mut strips) = (0, 0);
        for (number, entry) in packet_entry::LAYOUT.read_table(decoder.game, table, 0, count)?.into_iter().enumerate() {
            let packet = table.tail(entry.usize(packet_entry::DATA))?;
            let [plain, morphing] = packet.get::<[u8; 2]>(0x2A)?.map(usize::from);
            strips += packet.u8(0x23)?;
            let lights = if is_rac1 {
                let indices = packet.tail(QW * entry.usize(packet_entry::SLOT_INDICES))?;
                let of_morphing = indices.array::<[u8; 4]>(plain.next_multiple_of(4), morphing)?.map(|slots| slots[0]);
                indices.array::<u8>(0, plain)?.chain(of_morphing).map(|slot| [u16::from(slot & 0x3F); 4]).collect()
            } else {
                let mut taken: Vec<_> = recipes.iter().skip(next_recipe).take(plain + morphing).copied().collect();
                taken.resize(plain + morphing, recipes::BLACK);
                next_recipe += taken.len().next_multiple_of(4);
                decoder.check(
                    Measured::Nowhere,
                    taken.len() == entry.usize(packet_entry::VERTEX_COUNT),
                    "a packet's vertex counts disagree",
                );
                decoder.check(Measured::Nowhere, !taken.contains(&recipes::BLACK), "a vertex has no colour recipe");
                taken
            };
            self.packet(entry, packet, plain, &lights, &mut detail, decoder)
                .with_context(|| format!("packet {number}"))?;
            detail.morphs.extend(self.morphs(entry, packet, [plain, morphing], decoder)?);
        }
        if detail.morphs.iter().all(|morph| *morph == TieMorph::default()) {
            detail.morphs = Vec::new();
        }
        detail.mesh.fill_in_normals();
        let totals = if is_rac1 {
            self.record.get(header::WIDE_TOTALS)[lod]
        } else {
            self.record.get(header::TOTALS)[lod].map(u32::from)
        };
        let triangles = detail.mesh.triangle_count();
        for (stated, counted) in totals.into_iter().zip([triangles + 2 * strips, triangles, strips]) {
            let detail = "its counts of strips and triangles differ from its header's";
            decoder.check_count(Measured::InRac1, stated as usize, counted, detail);
        }
        let cache_size = 4 * usize::from(self.record.get(header::COLOUR_CACHE_SIZES)[lod]);
        decoder.check(
            Measured::Nowhere,
            [next_recipe, cache_size] == [recipes.len(); 2],
            "its colour recipes do not match its vertices",
        );
        Ok(detail)
    }

    /// One for each of a packet's plain vertices, and then for each of its morphing ones.
    fn morphs(
        &self,
        entry: Record,
        packet: Bytes,
        [plain, morphing]: [usize; 2],
        decoder: &Decoder,
    ) -> Result<Vec<TieMorph>> {
        decoder.budget.spend((plain + morphing) * size_of::<TieMorph>())?;
        let mut morphs = vec![TieMorph::default(); plain];
        let stored = packet.array::<[i16; 12]>(QW * (entry.usize(packet_entry::VERTICES) + plain), morphing)?;
        morphs.extend(
            stored.map(|[x, y, z, ..]| TieMorph { shift: vec3_from_words([x, y, z]) * self.unit, slots: None }),
        );
        if decoder.game == Game::Rac1 {
            let start = QW * entry.usize(packet_entry::SLOT_INDICES) + plain.next_multiple_of(4);
            for (morph, [_, first, second, _]) in
                morphs[plain..].iter_mut().zip(packet.array::<[u8; 4]>(start, morphing)?)
            {
                morph.slots = Some([first & 0x3F, second & 0x3F]);
            }
        }
        Ok(morphs)
    }

    /// Materials, strips and vertices each state their address in an output buffer, which alone gives their order.
    fn packet(
        &self,
        entry: Record,
        packet: Bytes,
        plain: usize,
        lights: &[[u16; 4]],
        Detail { mesh, sheens, .. }: &mut Detail,
        decoder: &mut Decoder,
    ) -> Result<()> {
        let first_vertex = mesh.vertices.len();
        let stored = packet.tail(QW * entry.usize(packet_entry::VERTICES))?;
        let morphing = stored.array::<[i16; 12]>(QW * plain, lights.len() - plain)?;
        let morphing =
            morphing.map(|[_, _, _, address, x, y, z, _, s, t, q, second]| [x, y, z, address, s, t, q, second]);
        let mut vertex_at = Addresses::new(mesh);
        for ([x, y, z, address, s, t, q, second], &entries) in
            stored.array::<[i16; 8]>(0, plain)?.chain(morphing).zip(lights)
        {
            vertex_at.set(address, mesh)?;
            if second != 0 {
                vertex_at.set(second, mesh)?;
            }
            decoder.check(Measured::Everywhere, q == 4096, "a texture coordinate's q is not 1");
            let normal: Vec3 = entries.iter().filter_map(|&entry| self.normals.get(usize::from(entry))).sum();
            mesh.vertices.push(Vertex {
                position: vec3_from_words([x, y, z]) * self.unit,
                uv: uv_from_words(s, t),
                normal: normal.normalize_or_zero(),
                light: entries.map(|entry| self.palette_index(entry)),
                ..Vertex::default()
            });
        }

        let (addresses, offsets) = (packet.get::<[i32; 3]>(0)?, packet.get::<[u32; 4]>(0x10)?);
        let flags = entry.get(packet_entry::SECOND_PASS_FLAGS);
        let reflects = self.record.get(header::MODE) & MODE_REFLECTS != 0 && flags & REFLECTION_PASS != 0;
        let mut sheen = None;
        if reflects && decoder.game >= Game::Rac3 && flags & sheen::HAS_NORMALS != 0 {
            sheen = decoder.unmeasured(Piece::Reflection, |decoder| {
                decoder.budget.spend(Mesh::cost(lights.len(), 2 * lights.len()))?;
                let block = packet.tail(QW * entry.usize(packet_entry::SECOND_PASS))?;
                Sheen::read(block, flags, &mesh.vertices[first_vertex..], &self.materials)
            });
        }
        let (mut strip, mut cost) = (Vec::new(), Mesh::cost(lights.len(), 0) + PACKET_COST);
        for [length, zero, tag, winding] in packet.array::<[u8; 4]>(0x2C, packet.u8(0x23)?)? {
            decoder.check(Measured::Everywhere, length >= 3 && zero == 0, "a strip's record is malformed");
            let later = addresses
                .iter()
                .take_while(|&&address| address > 0)
                .zip(1..)
                .filter(|(address, _)| **address < i32::from(tag));
            let offset = offsets[later.max().map_or(0, |(_, position)| position)];
            let mut material =
                *self.materials.get(offset as usize / TIE_MATERIAL_SIZE).context("a strip has no material")?;
            if reflects && material.blend == Blend::Alpha {
                material.blend = Blend::Opaque;
            }
            vertex_at.read_strip(tag.into(), length.into(), &mut strip)?;
            cost += Mesh::cost(0, strip.len() + 2);
            mesh.push_strip(material, &strip, winding != 0);
            if let Some(sheen) = &mut sheen {
                for corner in &mut strip {
                    *corner -= first_vertex as u32;
                }
                sheen.mesh.push_strip(material, &strip, winding != 0);
            }
        }
        if let Some(sheen) = sheen {
            sheen.join(sheens);
        }
        decoder.budget.spend(cost)
    }

    /// The game's palette has 512 entries, mostly black. Ours keeps the slots and two more.
    fn palette_index(&self, entry: u16) -> u16 {
        let slots = self.normals.len() as u16;
        match entry {
            GLOW_ENTRY if self.glows => slots,
            slot if slot < slots => slot,
            _ => slots + 1,
        }
    }
}

/// Reads the sequels' ambient block, and gives each entry's instance index and bytes.
pub fn ambient_entries(block: Bytes<'_>) -> Result<Vec<(usize, Bytes<'_>)>> {
    let mut entries = Vec::new();
    let mut at = 0;
    while let Ok(instance) = usize::try_from(block.get::<i16>(at)?) {
        let entry = block.slice(at + 4, 2 * block.u16(at + 2)?)?;
        at += 4 + entry.len();
        ensure!(entries.len() < limits::INSTANCES, "it has more than {} entries", limits::INSTANCES);
        entries.push((instance, entry));
    }
    Ok(entries)
}

/// One ambient colour per light slot, from an entry of the ambient block.
pub fn ambient_colours(entry: Bytes<'_>) -> Result<impl Iterator<Item = [u8; 3]>> {
    let [red, green, blue, shift] = entry.get::<[u8; 4]>(0)?;
    let add = move |base: u8, part: u8| base.saturating_add(part.checked_shr(shift.into()).unwrap_or(0));
    Ok(entry.tail(4)?.values().map(expand_colour).map(move |[r, g, b]| [add(red, r), add(green, g), add(blue, b)]))
}

/// A 5:5:5:1 colour as bytes. The game leaves the low three bits clear.
pub fn expand_colour(colour: u16) -> [u8; 3] {
    [0, 5, 10].map(|shift| ((colour >> shift) as u8 & 31) << 3)
}
