//! Levels with one effect planted in them. Pvars and overlays are laid out here byte by byte, not by the readers' layouts.

use glam::{Vec2, Vec3, vec2, vec3};
use racview::internal::format::gameplay::records::moby;
use racview::internal::format::moby::shadow::{Cap, ShadowEnd, ShadowShape};
use racview::internal::level::lighting::{Light, LightSet};
use racview_pack::{Collision, Face, Fields, Fragment, Joint, Level, Mesh, Moby, MobyClass, OVERLAY_ADDRESS, Texture};

/// Where the planted things are, clear of the formats' limits near zero.
pub const MIDDLE: Vec3 = vec3(200.0, 200.0, 200.0);
pub const WATER: u8 = 0;
pub const GROUND: u8 = 0x1F;

/// A pvar or an overlay.
#[derive(Clone)]
pub struct Block(pub Vec<u8>);

impl Block {
    pub fn of(length: usize) -> Self {
        Self(vec![0; length])
    }

    pub fn with<T: bytemuck::Pod>(mut self, offset: usize, value: T) -> Self {
        self.0[offset..offset + size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        self
    }
}

/// The pointer to an offset in an overlay.
pub fn address(offset: usize) -> u32 {
    OVERLAY_ADDRESS + offset as u32
}

fn corners(centre: Vec3, half: f32) -> [Vec3; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| centre + half * vec3(x, y, 0.0))
}

/// A level square of mesh, `2 * half` units a side.
pub fn tile(centre: Vec3, half: f32, texture: u16) -> Mesh {
    Mesh::quad(corners(centre, half), texture)
}

/// The same square as collision.
pub fn face(centre: Vec3, half: f32, surface: u8) -> Face {
    Face { corners: corners(centre, half).into(), surface }
}

pub fn collision(faces: impl IntoIterator<Item = Face>) -> Vec<Collision> {
    vec![Collision { faces: faces.into_iter().collect(), ..Collision::default() }]
}

/// One moby of a class with no mesh, and white effect textures.
pub fn with_moby(class: i32, pvar: Block) -> Level {
    Level {
        effect_textures: vec![Texture::solid([255; 4]); 102],
        moby_classes: vec![MobyClass { number: class, ..MobyClass::default() }],
        mobys: vec![Moby { pvar: pvar.0, ..Moby::new(class, MIDDLE) }],
        ..Level::default()
    }
}

pub const GRID_COLOURS: usize = 0x400;
pub const GRID_STRIP: usize = 0x4000;

/// The example's grid of 42 by 35 cells of 30 from (-260, -220, 15), of which only block (2, 1) is drawn.
pub fn grid_overlay() -> Block {
    let blocks = 0x80;
    let mut data = Block::of(0x4600)
        .with(0, [-260.0_f32, -220.0, 15.0, 160_000.0, 30.0, 30.0])
        .with(0x18, [42_u16, 35])
        .with(0x20, [0.0_f32, 260_080.0, 255.0, 255.0])
        .with(0x33, 15_u8)
        .with(0x34, [address(GRID_COLOURS), address(blocks)])
        .with(0x3C, 43_u16)
        .with(0x3E, 16_u8)
        .with(blocks + 6 + 2, 1_u8);
    for start in (0..30).map(|block| GRID_COLOURS + 0x200 * block) {
        data = data.with(start + 12, 0x6E7C_4000_u32).with(start + 16, [[[128_u8; 4]; 31]; 4]);
    }
    // Seven rows of quads, joined by repeating corners.
    let row = |row: i16| (0..16).map(move |step| 8 * (8 * (row + step % 2) + step / 2));
    let corners =
        (0..7).flat_map(|number| row(number).take(1).chain(row(number)).chain(row(number).skip(15))).skip(1).take(124);
    for (number, corner) in corners.enumerate() {
        data = data.with(GRID_STRIP + 2 * number, corner);
    }
    data
}

/// A run of pool records, 20 units apart along X from the example's (100, 200, 30). The sheen is effect 40 mixed by
/// 28, and the water effect 41 mixed by 68. The stored outline is 0, as the game may leave it.
pub fn pool_overlay(count: usize) -> Block {
    let mut data = Block::of(0x30 + 0x1190 * count);
    for (number, start) in (0..count).map(|number| (number, 0x30 + 0x1190 * number)) {
        data = data
            .with(start, [100.0 + 20.0 * number as f32, 200.0, 30.0])
            .with(start + 0x14, [40, 41])
            .with(start + 0x1C, [28_u8, 68]);
    }
    data
}

/// The ten vertices of the example's mesh, as a ladder that runs along X from `MIDDLE`.
fn ladder(data: Block, start: usize) -> Block {
    let position = |number: usize| MIDDLE + vec3((number / 2) as f32 * 2.0, (number % 2) as f32 * 2.0 - 1.0, 0.0);
    data.with(start, std::array::from_fn::<Vec3, 10, _>(position)).with(start + 0x80, [Vec2::splat(0.5); 10])
}

/// An overlay with `several` records of two strips and then `single` records of one. All share the ladder.
pub fn mesh_overlay(several: usize, single: usize) -> Block {
    let (first, sphere) = (0x110, (MIDDLE + Vec3::X * 4.0).extend(4.2));
    let mut data = ladder(Block::of(first + 0x40 * (several + single)), 0);
    for start in (0..several).map(|number| first + 0x40 * number) {
        data = data.with(start, sphere).with(start + 0x10, [address(0), address(0x80), 0, 2]);
        data = data.with(start + 0x20, [0_i16, 6, 10]);
    }
    for start in (0..single).map(|number| first + 0x40 * several + 0x20 * number) {
        data = data.with(start, sphere).with(start + 0x10, [address(0), address(0x80), 0, 10]);
    }
    data
}

/// The example's pvar of a pit: a quarter of a repeat for each cell, and waves 0.2 high with an eighth of a turn a column.
pub fn pit_pvar() -> Block {
    Block::of(0x50).with(0x28, 0.25_f32).with(0x30, [60.0_f32, 0.2, 0.125, 0.0])
}

/// The example's pit, with its corners listed out of order. Only corner 0 is at its height of 50.
pub fn pit(pvar: Block) -> Level {
    let mut level = with_moby(4959, pvar);
    for (number, place) in [(2, vec2(14.0, 28.0)), (9, Vec2::ZERO), (3, vec2(0.0, 28.0)), (1, vec2(14.0, 0.0))] {
        let position = place.extend(if number == 9 { 50.0 } else { 70.0 });
        level.mobys.push(Moby { pvar: Block::of(0x18).with(0x14, number).0, ..Moby::new(4400, position) });
    }
    level.moby_groups = vec![(0..5).collect()];
    level
}

/// The example's square pool, with water of effect 63 and no sheen unless `sheen` gives its colour.
pub fn square_pool(sheen: Option<[u8; 4]>) -> Level {
    let pvar = Block::of(0x20)
        .with(0, [35.0_f32, 20.0])
        .with(0x14, [128_u8, 128, 128, 0])
        .with(0x18, if sheen.is_some() { 1 } else { -1 })
        .with(0x1C, sheen.unwrap_or([128; 4]));
    let mut level = with_moby(4783, pvar);
    level.mobys[0].position = vec3(100.0, 50.0, 27.0);
    level.mobys[0].scale = 1.5;
    level
}

/// Ground of the example's colour at `MIDDLE`, with collision, under a light that travels along X.
pub fn stage() -> Level {
    let light = Light { colour: Vec3::ZERO, back: 0.0, direction: vec3(0.6, 0.0, -0.8) };
    Level {
        textures: vec![Texture::solid([120, 100, 80, 255]), Texture::solid([200, 0, 0, 255])],
        terrain: vec![Fragment::new(tile(MIDDLE, 12.0, 0))],
        collision: collision([face(MIDDLE, 12.0, GROUND)]),
        lights: vec![LightSet([light, Light::default()])],
        ..Level::default()
    }
}

/// The example's capsule with flat ends. It lies along Y from joint 1 to joint 2.
pub fn capsule() -> ShadowShape {
    let end = |joint, radius| ShadowEnd { joint, centre: Vec3::ZERO, radius, cap: Cap::Flat { overhang: 0.0 } };
    ShadowShape { ends: [end(1, 0.15), end(2, 0.1)] }
}

/// A sphere on the root joint.
pub fn sphere(centre: Vec3, radius: f32) -> ShadowShape {
    ShadowShape { ends: [ShadowEnd { joint: 0, centre, radius, cap: Cap::Round }; 2] }
}

/// A moby on the [`stage`], whose joints 1 and 2 are 1.2 above its feet. Its red mesh is a speck far to one side.
pub fn caster(class: i32, shadow: Vec<ShadowShape>) -> Level {
    let joints = vec![
        Joint::at(None, Vec3::ZERO),
        Joint::at(Some(0), vec3(0.0, -1.0, 1.2)),
        Joint::at(Some(0), vec3(0.0, 1.0, 1.2)),
    ];
    let class = MobyClass { joints, shadow, ..MobyClass::new(class, tile(vec3(-6.0, 0.0, 1.0), 0.1, 1)) };
    Level { mobys: vec![Moby::new(class.number, MIDDLE)], moby_classes: vec![class], ..stage() }
}

/// The fields of a moby that belongs to a mission.
pub fn in_a_mission() -> Fields {
    Fields::new().with(moby::MISSION, 3)
}
