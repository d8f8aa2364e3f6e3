//! Terrain fragments: small world-space meshes whose three levels of detail share one pool of vertices.

use anyhow::{Context, Result, ensure};
use glam::{IVec3, Vec2, Vec3};

use super::Decoder;
use super::bytes::{Bytes, QW};
use super::material::{Material, TFRAG_ORDER};
use super::mesh::{Mesh, RAW_UNITS, UV_UNITS, Vertex, normal_from_angles, vec3_from_words};
use super::record::{Record, layout};
use super::vif::{self, Unpack};
use crate::Game;
use crate::base::limits;
use crate::base::problem::Piece;
use crate::format::Measured;

layout! {
    /// Offsets of lists count from the fragment's data.
    header, size 0x40 {
        /// World centre and radius, in 1024ths of a unit
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        /// The fragment's data, from the start of the fragment table
        DATA: u32 = 0x10,
        /// Indices and strips of the lowest detail
        LIST_A: u16 = 0x14,
        /// Materials and the vertices that all details share
        LIST_B: u16 = 0x16,
        /// Strips and indices of the middle detail
        LIST_C: u16 = 0x18,
        /// Vertices added by the middle detail; the highest detail follows
        LIST_D: u16 = 0x1A,
        /// The materials, inside list B
        MATERIALS: u16 = 0x1C,
        /// Stored colours, which the game overwrites at load
        COLOURS: u16 = 0x1E,
        /// Quadwords in list B
        COMMON_SIZE: u8 = 0x20,
        /// Quadwords in lists A and B
        LOD_2_SIZE: u8 = 0x21,
        /// Quadwords in lists B, C and D
        LOD_1_SIZE: u8 = 0x22,
        /// Quadwords from list D to the colours
        LOD_0_SIZE: u8 = 0x23,
        /// Colours uploaded for details 2, 1 and 0
        COLOUR_COUNTS: [u8; 3] = 0x24,
        /// Non-zero: always drawn at the lowest detail
        BASE_ONLY: u8 = 0x27,
        /// Number of materials
        MATERIAL_COUNT: u8 = 0x28,
        /// Quadwords of stored colours
        COLOURS_SIZE: u8 = 0x29,
        /// Where the colours go in the vector unit
        COLOURS_ADDRESS: u8 = 0x2A,
        /// Unknown. Where the mappings go by index, non-zero is taken as always visible
        OCCLUSION_STASH: u8 = 0x2B,
        /// Number of texture-streaming spheres
        STREAMING_SPHERE_COUNT: u8 = 0x2C,
        /// Mostly unknown
        FLAGS: u8 = 0x2D,
        /// The texture-streaming spheres
        STREAMING_SPHERES: u16 = 0x2E,
        /// A copy of the origin, then one light record per position
        LIGHTS: u16 = 0x30,
        /// End of the light records; in RAC4 the first position
        LIGHTS_END: u16 = 0x32,
        /// If not negative, the light set of every vertex
        LIGHT_OVERRIDE: i8 = 0x34,
        /// The bounding hull's eight corners
        HULL: u16 = 0x38,
        /// With chunks: index into the terrain mappings. Otherwise filled at run time
        OCCLUSION_INDEX: u16 = 0x3A,
        /// Positions, all details together
        POSITION_COUNT: u8 = 0x3C,
        /// Triangles at the highest detail
        TRIANGLE_COUNT: u8 = 0x3D,
        /// Texture-streaming distance, in 1024ths of a unit
        MIP_DISTANCE: u16 = 0x3E,
    }
}

/// A terrain block, from the core or from a chunk.
pub struct Terrain<'a> {
    table: Bytes<'a>,
    pub headers: Vec<Record<'a>>,
    /// The middle detail starts at four times this distance, the lowest at six times.
    pub lod_distance: f32,
    /// From RAC2 on, the fragments of all chunks together. It chooses how they find their occlusion records.
    pub level_total: usize,
}

/// What lighting needs to know of one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightRecord {
    pub normal: Vec3,
    /// 5:5:5:1.
    pub ambient: u16,
    pub selector: u16,
}

/// One piece of terrain, at each level of detail.
pub struct Fragment {
    /// Highest detail first. A vertex's light indices name entries of `lights`.
    pub lods: Vec<Mesh>,
    pub lights: Vec<LightRecord>,
    /// One for each of `lights`, as far as a parent can name them. It is empty if nothing slides.
    pub morphs: Vec<TerrainMorph>,
}

/// How one position slides out of sight as it gets further from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TerrainMorph {
    pub position: Vec3,
    /// 0 never moves, 1 is added by the middle detail and 2 by the highest.
    pub tier: u8,
    /// The two positions to whose midpoint it slides.
    pub parents: [u8; 2],
}

impl<'a> Terrain<'a> {
    pub fn read(game: Game, block: Bytes<'a>) -> Result<Self> {
        let count = limits::check("fragments", block.u32(4)?, limits::INSTANCES)?;
        let table = if count == 0 { block } else { block.follow(0)? };
        let headers = header::LAYOUT.read_table(game, table, 0, count)?;
        Ok(Self { table, headers, lod_distance: block.get(8)?, level_total: block.u32(0xC)? })
    }

    /// Decodes the fragment that one of `headers` describes.
    pub fn fragment(&self, record: Record, decoder: &mut Decoder) -> Result<Fragment> {
        let data = self.table.tail(record.usize(header::DATA))?;
        let [a, b, c, d] =
            [header::LIST_A, header::LIST_B, header::LIST_C, header::LIST_D].map(|list| record.usize(list));
        let (e, end) = (b + QW * record.usize(header::LOD_1_SIZE), record.usize(header::COLOURS));
        decoder.budget.spend(end.max(b).max(c).max(d))?;
        let list = |start, end| vif::unpacks(data.between(start, end)?);
        let (low, middle, high) = (list(a, b), list(c, d), list(e, end)?);
        let (shared, added) = (list(b, c)?, list(d, e)?);

        let mut materials = Vec::new();
        for unpack in shared.iter().filter(|unpack| unpack.form == vif::V4_32) {
            for record in unpack.data.rows(0, unpack.data.len() / (5 * QW), 5 * QW)? {
                materials.push(Material::read(record, TFRAG_ORDER, decoder)?);
            }
        }
        let first_positions = shared.iter().find(|unpack| unpack.form == vif::V3_16).context("it has no positions")?;
        let origin = IVec3::from_slice(&first_positions.row);
        let pool = || shared.iter().chain(&added).chain(&high);
        let positions = pool().filter(|unpack| unpack.form == vif::V3_16).flat_map(|unpack| unpack.data.values());
        let positions: Vec<Vec3> = positions.map(|raw| (origin.as_vec3() + vec3_from_words(raw)) / RAW_UNITS).collect();
        ensure!(limits::is_sane(origin.as_vec3() / RAW_UNITS), "its origin is too far away");
        let lights = light_records(record, data, positions.len())?;
        let infos = pool()
            .filter(|unpack| unpack.form == vif::V4_16 && !unpack.unsigned)
            .flat_map(|unpack| unpack.data.values());
        // An index is one byte, so nothing past 256 can be used.
        let vertices: Vec<Option<Vertex>> = infos.take(256).map(|info| vertex(info, &positions, &lights)).collect();

        let mut lods = vec![strips(&high, &vertices, &materials, decoder)?];
        for (name, list) in [(Piece::MiddleDetail, middle), (Piece::LowestDetail, low)] {
            let lod = decoder.optional(name, |decoder| strips(&list?, &vertices, &materials, decoder));
            lods.push(lod.unwrap_or_default());
        }
        // The stored count is one byte.
        let (stated, counted) = (record.usize(header::TRIANGLE_COUNT), lods[0].triangle_count() % 256);
        decoder.check_count(Measured::InRac1, stated, counted, "its triangle count differs from its header's");
        let stated = record.usize(header::POSITION_COUNT);
        decoder.check_count(Measured::InRac1, stated, positions.len(), "its position count differs from its header's");
        let copy = data.get::<IVec3>(record.usize(header::LIGHTS)).ok();
        decoder.check(Measured::InRac1, copy == Some(origin), "the two copies of its origin differ");
        let lists_end = d + QW * record.usize(header::LOD_0_SIZE);
        decoder.check_count(Measured::Everywhere, end, lists_end, "its list sizes do not add up");
        let morphs = decoder.unmeasured(Piece::Morphing, |_| morphs([&shared, &added, &high], &positions));
        Ok(Fragment { lods, lights, morphs: morphs.unwrap_or_default() })
    }
}

/// `tiers` are the lists that hold the vertices of each tier.
fn morphs(tiers: [&[Unpack]; 3], positions: &[Vec3]) -> Result<Vec<TerrainMorph>> {
    let still = |&position| TerrainMorph { position, tier: 0, parents: [0; 2] };
    let mut morphs: Vec<TerrainMorph> = positions.iter().take(256).map(still).collect();
    let mut infos: Vec<[u16; 4]> = Vec::new();
    for (tier, list) in (0..).zip(tiers) {
        let arrays = |form, unsigned: Option<bool>| {
            let is_wanted =
                move |unpack: &&Unpack| unpack.form == form && unsigned.is_none_or(|is| is == unpack.unsigned);
            list.iter().filter(is_wanted).map(|unpack| unpack.data)
        };
        let first_info = infos.len();
        infos.extend(arrays(vif::V4_16, Some(false)).flat_map(Bytes::values::<[u16; 4]>));
        let count: usize = arrays(vif::V3_16, None).map(|array| array.values::<[i16; 3]>().len()).sum();
        if tier == 0 || count == 0 {
            continue;
        }
        // The list of the highest detail has its indices before its parents.
        let parents = arrays(vif::V4_8, Some(true)).nth(usize::from(tier == 2)).context("a tier has no parents")?;
        for (&[_, _, second, own], &first) in infos[first_info..].iter().zip(parents.data()).take(count) {
            let [.., first] = *infos.get(usize::from(first)).context("a vertex has a missing parent")?;
            let [own, first, second] = [own, first, second].map(|address| usize::from(address / 2));
            ensure!(own.max(first).max(second) < morphs.len(), "a vertex has a missing parent");
            morphs[own].tier = tier;
            morphs[own].parents = [first as u8, second as u8];
        }
    }
    Ok(if morphs.iter().any(|morph| morph.tier != 0) { morphs } else { Vec::new() })
}

fn light_records(record: Record, data: Bytes, count: usize) -> Result<Vec<LightRecord>> {
    let forced_set = u16::try_from(record.get(header::LIGHT_OVERRIDE)).ok().map(|set| set & 0xF);
    let records = data.array(record.usize(header::LIGHTS) + QW, count)?;
    let read = |[_, angles, ambient, selector]: [u16; 4]| {
        let [azimuth, elevation] = angles.to_le_bytes();
        LightRecord {
            normal: normal_from_angles(azimuth, elevation),
            ambient,
            selector: forced_set.unwrap_or(selector),
        }
    };
    Ok(records.map(read).collect())
}

fn vertex([s, t, _parent, address]: [i16; 4], positions: &[Vec3], lights: &[LightRecord]) -> Option<Vertex> {
    // The hardware adds a coordinate to the bits of the float 2048, and a step below that is worth half a step above.
    let uv = [s, t].map(|coordinate| f32::from(coordinate) / if coordinate < 0 { 2.0 * UV_UNITS } else { UV_UNITS });
    let index = address as u16 / 2;
    Some(Vertex {
        position: *positions.get(usize::from(index))?,
        uv: Vec2::from_array(uv),
        normal: lights.get(usize::from(index))?.normal,
        light: [index; 4],
        ..Vertex::default()
    })
}

fn strips(list: &[Unpack], pool: &[Option<Vertex>], materials: &[Material], decoder: &mut Decoder) -> Result<Mesh> {
    let bytes = |unsigned| list.iter().find(|unpack| unpack.form == vif::V4_8 && unpack.unsigned == unsigned);
    let (strips, indices) =
        (bytes(false).context("it has no strips")?.data, bytes(true).context("it has no indices")?.data);
    let mut mesh = Mesh::default();
    let (mut cursor, mut material, mut used) = (0, None, 0);
    let mut strip = Vec::new();
    for [head, _, switch, _] in strips.values::<[u8; 4]>().take_while(|record| record[0] != 0) {
        if head & 0x80 != 0 && switch < 0x80 {
            material = materials.get(usize::from(switch / 5));
        }
        strip.clear();
        strip.extend(indices.array::<u8>(cursor, usize::from(head & 0x7F))?.map(u32::from));
        cursor += strip.len();
        for &index in &strip {
            ensure!(
                matches!(pool.get(index as usize), Some(Some(_))),
                "a strip names vertex {index}, which has no position"
            );
            used = used.max(index as usize + 1);
        }
        mesh.push_strip(*material.context("a strip has no material")?, &strip, false);
    }
    decoder.budget.spend(Mesh::cost(used, cursor))?;
    let spare = pool.iter().flatten().next().copied().unwrap_or_default();
    mesh.vertices = pool[..used].iter().map(|vertex| vertex.unwrap_or(spare)).collect();
    Ok(mesh)
}
