//! Terrain fragments.

use anyhow::{Context, Result, ensure};
use glam::{IVec3, Vec3};

use super::mesh::{self, Mesh, Triangle, Vertex, distinct, index_of, normal_angles, short_colour};
use super::strips::{self, Strip};
use super::vif::{List, material_record};
use racview::Game;
use racview::internal::format::bytes::QW;
use racview::internal::format::material::{Material, TFRAG_ORDER};
use racview::internal::format::mesh::{Bounds, RAW_UNITS, UV_UNITS};
use racview::internal::format::tfrag::header;
use racview::internal::format::vif::{UNSIGNED, V3_16, V4_8, V4_16, V4_32};
use racview::internal::format::write::out::{Fields, Out, fit, word, words};

const MAX_POSITIONS: usize = 127;
/// The bits of the float 2048, to which the hardware adds texture coordinates.
const UV_BIAS: i32 = 0x4500_0000;
const NO_PARENT: i16 = 0x1000;

/// At most 127 positions and 255 triangles, within 64 units. [`Fragment::split`] cuts a larger mesh.
#[derive(Clone, Debug, Default)]
pub struct Fragment {
    /// Highest detail first. The last one stands in for any that are left out.
    pub lods: Vec<Mesh>,
    pub chunk: u8,
    /// Its bit in the occlusion masks. Without one it is always visible.
    pub bit: Option<i32>,
    /// Replaces fields of `format::tfrag::header`.
    pub fields: Fields,
}

impl Fragment {
    pub fn new(mesh: Mesh) -> Self {
        Self { lods: vec![mesh], ..Self::default() }
    }

    /// Halves a mesh until each piece fits the format.
    pub fn split(mesh: Mesh) -> Vec<Self> {
        let mut whole = Self::new(mesh);
        let count = whole.lods[0].triangles.len();
        if count <= 1 || (count <= 255 && whole.write(Game::Rac2, &mesh::textures(&whole.lods)).is_ok()) {
            return if count == 0 { Vec::new() } else { vec![whole] };
        }
        let mut lower = whole.lods.swap_remove(0);
        let axis = lower.bounds().size().max_position();
        let along = |triangle: &Triangle| Bounds::of(triangle.corners.map(|corner| corner.position)).centre()[axis];
        lower.triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let upper = Mesh { triangles: lower.triangles.split_off(count / 2) };
        [lower, upper].into_iter().flat_map(Self::split).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    at: [i16; 3],
    angles: [u8; 2],
    ambient: u16,
    selector: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Info {
    position: Position,
    uv: [i16; 2],
}

fn store(vertex: &Vertex, origin: IVec3) -> Result<Info> {
    // A negative step is worth half a positive one.
    let coordinate = |c: f32| word("a texture coordinate", c * if c < 0.0 { 2.0 * UV_UNITS } else { UV_UNITS });
    let position = Position {
        at: words("a position", (vertex.position * RAW_UNITS).round() - origin.as_vec3())?,
        angles: normal_angles(vertex.normal),
        ambient: short_colour(vertex.colour),
        selector: vertex.light,
    };
    Ok(Info { position, uv: [coordinate(vertex.uv.x)?, coordinate(vertex.uv.y)?] })
}

/// What one level of detail adds to those below it, as stored.
#[derive(Default)]
struct Tier {
    positions: Vec<[i16; 3]>,
    /// One for each position, then the seams.
    infos: Vec<[i16; 4]>,
    parents: Vec<u8>,
    seam_parents: Vec<u8>,
}

#[derive(Default)]
struct Pool {
    positions: Vec<Position>,
    infos: Vec<Info>,
}

impl Pool {
    fn add_tier(&mut self, strips: &[Strip<Info>]) -> Tier {
        let (older_positions, older_infos) = (self.positions.len(), self.infos.len());
        let mut seams = Vec::new();
        for info in distinct(strips::vertices(strips)) {
            if !self.positions.contains(&info.position) {
                self.positions.push(info.position);
                self.infos.push(info);
            } else if !self.infos.contains(&info) {
                seams.push(info);
            }
        }
        self.infos.extend(seams);
        let positions = self.positions[older_positions..].iter().map(|position| position.at).collect();
        let mut tier = Tier { positions, ..Tier::default() };
        for (number, info) in self.infos[older_infos..].iter().enumerate() {
            let address = |position: &Position| 2 * index_of(&self.positions, position) as i16;
            let mut second_parent = NO_PARENT;
            if let Some([first, second]) = morph_parents(&self.infos[..older_infos], info.position) {
                second_parent = address(&self.infos[second].position);
                if number < tier.positions.len() { &mut tier.parents } else { &mut tier.seam_parents }
                    .push(first as u8);
            }
            tier.infos.push([info.uv[0], info.uv[1], second_parent, address(&info.position)]);
        }
        tier
    }

    /// Indices, and strip records.
    fn lod(&self, strips: &[Strip<Info>], materials: &[Material]) -> (Vec<u8>, Vec<[u8; 4]>) {
        let mut records = Vec::new();
        for run in strips::by_material(strips) {
            let switch = 5 * index_of(materials, &run[0].material) as u8;
            records.push([0x80 | run[0].vertices.len() as u8, 0, switch, 0]);
            records.extend(run[1..].iter().map(|strip| [strip.vertices.len() as u8, 0, 0, 0]));
        }
        records.push([0, 0xFF, 0xFF, 0xFF]);
        (strips::vertices(strips).map(|info| index_of(&self.infos, &info) as u8).collect(), records)
    }
}

/// Of the nearest older vertices, the two whose midpoint is closest.
fn morph_parents(older: &[Info], child: Position) -> Option<[usize; 2]> {
    let offset = |i: usize| {
        glam::I64Vec3::from_array(
            [0, 1, 2].map(|axis| i64::from(older[i].position.at[axis]) - i64::from(child.at[axis])),
        )
    };
    let mut near: Vec<usize> = (0..older.len()).collect();
    near.sort_by_key(|&i| offset(i).length_squared());
    near.truncate(6);
    let pairs = near.iter().flat_map(|&first| near.iter().map(move |&second| [first, second]));
    pairs.min_by_key(|&[first, second]| (offset(first) + offset(second)).length_squared())
}

/// Where each array goes in the vector unit, in quadwords.
struct Addresses {
    materials: u16,
    positions: [u16; 3],
    infos: [u16; 3],
    /// Of tiers 1 and 2: parents, then seam parents.
    parents: [[u16; 2]; 2],
    indices: u16,
    strips: u16,
}

impl Addresses {
    fn new(materials: usize, tiers: &[Tier; 3], most_indices: usize) -> Self {
        let mut next = 5;
        let mut take = |size: usize| {
            next += size;
            (next - size) as u16
        };
        Self {
            materials: take(5 * materials),
            positions: tiers.each_ref().map(|tier| take(2 * tier.positions.len())),
            infos: tiers.each_ref().map(|tier| take(tier.infos.len())),
            parents: [1, 2]
                .map(|i| [&tiers[i].parents, &tiers[i].seam_parents].map(|list| take(list.len().div_ceil(4)))),
            indices: take(most_indices.div_ceil(4)),
            strips: take(0),
        }
    }

    fn vu_header(&self, tiers: &[Tier; 3]) -> Vec<u16> {
        let counts = tiers.each_ref().map(|tier| [tier.positions.len(), tier.infos.len() - tier.positions.len()]);
        let mut header: Vec<u16> = counts.as_flattened().iter().map(|&count| count as u16).collect();
        header.push(self.positions[0]);
        header.extend((0..3).flat_map(|i| [self.infos[i], self.infos[i] + counts[i][0] as u16]));
        header.push(self.indices);
        header.extend(self.parents.as_flattened());
        header.extend([self.strips, self.materials]);
        header
    }
}

/// Lists A to E. `lods` and `tiers` both start with the lowest detail.
fn lists(
    lods: &[(Vec<u8>, Vec<[u8; 4]>); 3],
    tiers: &[Tier; 3],
    materials: &[[i32; 4]],
    origin: IVec3,
) -> Result<([Vec<u8>; 5], Addresses)> {
    let most_indices = lods.iter().map(|(indices, _)| indices.len()).max().unwrap_or(0);
    let at = Addresses::new(materials.len() / 5, tiers, most_indices);
    let (origin, positions, infos) = (origin.extend(0).to_array(), at.positions[0].into(), [at.infos[0].into(); 4]);
    let added_infos = |list: &mut List, tier: usize| -> Result<()> {
        list.unpack(V4_8, UNSIGNED | at.parents[tier - 1][0], &tiers[tier].parents)?
            .unpack(V4_8, UNSIGNED | at.parents[tier - 1][1], &tiers[tier].seam_parents)?
            .row([UV_BIAS, UV_BIAS, positions, positions])
            .unpack(V4_16, at.infos[tier], &tiers[tier].infos)?;
        Ok(())
    };
    let [mut a, mut b, mut c, mut d, mut e] = <[List; 5]>::default();
    a.row(infos).adding(true).unpack(V4_8, UNSIGNED | at.indices, &lods[0].0)?;
    a.adding(false).unpack(V4_8, at.strips, &lods[0].1)?;

    b.unpack(V4_16, UNSIGNED, &at.vu_header(tiers))?.unpack(V4_32, at.materials, materials)?;
    b.row([UV_BIAS, UV_BIAS, 0, positions]).adding(true).unpack(V4_16, at.infos[0], &tiers[0].infos)?;
    b.row(origin).cycle(0x102).unpack(V3_16, at.positions[0], &tiers[0].positions)?.cycle(0x404).adding(false);

    c.unpack(V4_8, at.strips, &lods[1].1)?.row(infos).adding(true).unpack(V4_8, UNSIGNED | at.indices, &lods[1].0)?;

    if !tiers[1].infos.is_empty() {
        added_infos(d.row(infos).adding(true), 1)?;
    }
    d.row(origin).cycle(0x102).unpack(V3_16, at.positions[1], &tiers[1].positions)?;

    e.unpack(V3_16, at.positions[2], &tiers[2].positions)?.adding(false).cycle(0x404);
    e.unpack(V4_8, at.strips, &lods[2].1)?.row(infos).adding(true).unpack(V4_8, UNSIGNED | at.indices, &lods[2].0)?;
    if !tiers[2].infos.is_empty() {
        added_infos(&mut e, 2)?;
    }
    e.adding(false);
    Ok(([a, b, c, d, e].map(List::finish), at))
}

pub(super) struct Written {
    header: Fields,
    data: Vec<u8>,
    pub triangles: u8,
}

impl Fragment {
    /// `table` is the terrain's texture table, as indices into the level's textures.
    pub(super) fn write(&self, game: Game, table: &[u16]) -> Result<Written> {
        let points = || self.lods.iter().flat_map(Mesh::vertices).map(|vertex| vertex.position);
        let bounds = Bounds::of(points());
        let origin = (bounds.centre() * RAW_UNITS).round().as_ivec3();
        let join = |lod: usize| {
            let mesh = self.lods.get(lod).or(self.lods.last()).context("it has no mesh")?;
            strips::join(&mesh.triangles, |vertex| store(vertex, origin))
        };
        let strips = [join(2)?, join(1)?, join(0)?];
        ensure!(strips.iter().all(|lod| !lod.is_empty()), "a level of detail has no triangles");
        let mut pool = Pool::default();
        let tiers = strips.each_ref().map(|lod| pool.add_tier(lod));
        let count = pool.positions.len();
        ensure!(count <= MAX_POSITIONS && pool.infos.len() <= 256, "it has too many vertices; split it");

        let materials = mesh::materials(&self.lods);
        ensure!(materials.len() <= 25, "it has more than 25 materials");
        let mut records = Vec::new();
        for &material in &materials {
            let texture = mesh::texture_of(material).context("terrain needs a texture")?;
            let mut record = material_record(TFRAG_ORDER, material, index_of(table, &texture) as i32);
            record[1][3] = UV_BIAS;
            records.extend(record);
        }
        let (lists, at) = lists(&strips.each_ref().map(|lod| pool.lod(lod, &materials)), &tiers, &records, origin)?;

        let mut data = Out::default();
        let starts = lists.each_ref().map(|list| data.block(QW, list) as u16);
        let size = |range: std::ops::Range<usize>| fit("quadwords", lists[range].concat().len() / QW);
        let colours = data.align(QW);
        data.extend(pool.positions.iter().map(|position| {
            let [red, green, blue] = racview::internal::format::tie::expand_colour(position.ambient);
            [red, green, blue, 0x80]
        }));
        let lights = data.block(QW, &origin.extend(0).to_array());
        // The first word serves dynamic lights. RAC4 is thought to keep an intensity in its high byte.
        let spare = game.pick([0, 0, 0, 0x8000]);
        data.extend(pool.positions.iter().map(|p| [spare, u16::from_le_bytes(p.angles), p.ambient, p.selector]));
        let sphere = mesh::sphere(points(), RAW_UNITS);
        let spheres = data.block(QW, &sphere);
        let hull = data.block(QW, &hull(bounds));

        let triangles = fit("triangles", strips::triangle_count(&strips[2]))?;
        let uploaded = [1, 2, 3].map(|n| tiers[..n].iter().map(|tier| tier.positions.len() as u8).sum::<u8>());
        // After the VU header's UNPACK and the materials' own code.
        let materials_at = starts[1] + 4 + 40 + 4;
        let first_position = materials_at as usize + QW * records.len() + 28 + 8 * tiers[0].infos.len() + 28;
        let header = Fields::new()
            .with(header::BOUNDING_SPHERE, sphere)
            .with(header::LIST_B, starts[1])
            .with(header::LIST_C, starts[2])
            .with(header::LIST_D, starts[3])
            .with(header::MATERIALS, materials_at)
            .with(header::COLOURS, colours as u16)
            .with(header::COMMON_SIZE, size(1..2)?)
            .with(header::LOD_2_SIZE, size(0..2)?)
            .with(header::LOD_1_SIZE, size(1..4)?)
            .with(header::LOD_0_SIZE, size(3..5)?)
            .with(header::COLOUR_COUNTS, uploaded)
            .with(header::MATERIAL_COUNT, materials.len() as u8)
            .with(header::COLOURS_SIZE, count.div_ceil(4) as u8)
            .with(header::COLOURS_ADDRESS, at.positions[0] as u8)
            .with(header::STREAMING_SPHERE_COUNT, 1)
            .with(header::STREAMING_SPHERES, spheres as u16)
            .with(header::LIGHTS, lights as u16)
            .with(header::LIGHTS_END, if game == Game::Rac4 { first_position as u16 } else { spheres as u16 })
            .with(header::LIGHT_OVERRIDE, -1)
            .with(header::HULL, hull as u16)
            .with(header::POSITION_COUNT, count as u8)
            .with(header::TRIANGLE_COUNT, triangles)
            .with(header::MIP_DISTANCE, 0x4000);
        Ok(Written { header, data: data.0, triangles })
    }
}

fn hull(bounds: Bounds) -> [[i16; 4]; 8] {
    let (low, high) = ((bounds.min * 16.0).floor(), (bounds.max * 16.0).ceil());
    std::array::from_fn(|i| {
        let corner = Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), high, low);
        corner.extend(0.0).to_array().map(|value| value as i16)
    })
}

/// A terrain block, from fragments with their numbers in the level.
pub(super) fn block(
    game: Game,
    fragments: &[(usize, &Fragment, &Written)],
    total: usize,
    lod_distance: f32,
) -> Result<Vec<u8>> {
    const TABLE: usize = 0x40;
    let row = header::LAYOUT.size(game);
    let mut block = Out::zeroed(TABLE + row * fragments.len());
    let total = if game == Game::Rac1 { 0 } else { total as u32 };
    block.set(0, [TABLE as u32, fragments.len() as u32, lod_distance.to_bits(), total]);
    for (i, (number, fragment, written)) in fragments.iter().enumerate() {
        let header = written
            .header
            .clone()
            .with(header::DATA, block.block(QW, &written.data) - TABLE as u32)
            .with(header::OCCLUSION_INDEX, if game == Game::Rac1 { 0 } else { fit("fragments", *number)? });
        block.overwrite(TABLE + row * i, &header.then(&fragment.fields).bytes(&header::LAYOUT, game));
    }
    Ok(block.0)
}
