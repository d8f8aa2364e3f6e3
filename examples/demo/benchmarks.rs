//! Discs for measuring: the demo's classes on rolling ground, in retail numbers and beyond.

use anyhow::Result;
use fastrand::Rng;
use glam::{IVec3, Vec2, Vec3, ivec3, vec2};
use racview::Game;
use racview::internal::format::material::Paint;
use racview::internal::format::occlusion::cell_bounds;
use racview_pack::collision::ORDINARY;
use racview_pack::occlusion::mask_of;
use racview_pack::{Collision, Fragment, Level, Lumps, Mesh, Moby, Occlusion, Shrub, Tie};

use crate::builder::{Builder, placed};
use crate::land::{FLOOR, Land};
use crate::shapes::{sheet, steps};
use crate::textures::Tex;

/// About the mean of RAC1's levels.
const FRAGMENTS: f32 = 1050.0;
const TIES: f32 = 2350.0;
const SHRUBS: f32 = 1350.0;
const MOBYS: f32 = 850.0;
const CELLS: f32 = 12_000.0;
/// Each class and texture is stored this many times, under other numbers.
const COPIES: usize = 6;
const TILE: f32 = 8.0;
/// The ground is cut into this many squares a side, each with one bit.
const REGIONS: i32 = 31;
const SIGHT: f32 = 70.0;

/// A level with `size` times the objects of a retail one. Its masks go by distance, not by sight.
pub fn level(game: Game, number: u32, size: f32, seed: u64) -> Result<Lumps> {
    let (land, mut rng) = (Land::new(seed + u64::from(number)), Rng::with_seed(seed + u64::from(number)));
    let mut level = Builder::new(number, seed).level;
    if game == Game::Rac1 {
        for class in &mut level.moby_classes {
            class.bangles.clear();
        }
    }
    copy_classes(&mut level, if size < 1.0 { 1 } else { COPIES });
    let tiles = (FRAGMENTS * size).sqrt() as i32;
    let side = tiles as f32 * TILE;
    let ground = |point: Vec2| point.extend(FLOOR + 5.0 * land.noise(point, 70.0));
    let bit = |point: Vec2| Some((point / side * REGIONS as f32).as_ivec2().dot(glam::ivec2(1, REGIONS)));

    let mut collision = Collision::default();
    for corner in (0..tiles * tiles).map(|i| vec2((i % tiles) as f32, (i / tiles) as f32) * TILE) {
        let lod = |quads| {
            sheet([quads; 2], Tex::Sand, |u, v| ground(corner + vec2(u, v) * TILE))
                .with_vertices(|vertex| vertex.colour = [80; 3])
        };
        collision.add_mesh(&lod(2), ORDINARY);
        level.terrain.push(Fragment {
            lods: [5, 2, 1].map(lod).into(),
            bit: bit(corner + TILE / 2.0),
            ..Fragment::default()
        });
    }
    level.collision = vec![collision];
    let mut scatter = |count: f32, classes: Vec<i32>| -> Vec<(i32, Vec3, f32)> {
        let one = |_| {
            (classes[rng.usize(..classes.len())], ground(vec2(rng.f32(), rng.f32()) * (side - 0.1)), rng.f32() * 6.0)
        };
        (0..(count * size) as usize).map(one).collect()
    };
    for (class, position, turn) in scatter(TIES, level.tie_classes.iter().map(|class| class.number).collect()) {
        level.ties.push(Tie {
            ambient: vec![[70; 3]],
            bit: bit(position.truncate()),
            ..Tie::new(class, placed(position, turn, 0.4))
        });
    }
    for (class, position, turn) in scatter(SHRUBS, level.shrub_classes.iter().map(|class| class.number).collect()) {
        level.shrubs.push(Shrub { ambient: [70; 3], ..Shrub::new(class, placed(position, turn, 0.7)) });
    }
    for (class, position, turn) in scatter(MOBYS, level.moby_classes.iter().map(|class| class.number).collect()) {
        let moby = Moby { rotation: Vec3::Z * turn, scale: 0.4, ambient: [70; 3], ..Moby::new(class, position) };
        level.mobys.push(Moby { bit: bit(position.truncate()), ..moby });
    }

    // The grid's 16-bit offsets leave room for about 120,000 cells.
    let across = tiles * 2;
    let layers = ((CELLS * size).min(100_000.0) / (across * across) as f32).round() as i32;
    let middles: Vec<f32> = steps(REGIONS as usize).map(|part| (part + 0.5 / REGIONS as f32) * side).collect();
    let cell = |at: IVec3| {
        let eye = cell_bounds(at).centre().truncate();
        let is_near = |region: &i32| {
            eye.distance(vec2(middles[(region % REGIONS) as usize], middles[(region / REGIONS) as usize])) < SIGHT
        };
        (at, mask_of((0..REGIONS * REGIONS).filter(is_near).map(|region| region as u16)))
    };
    let cells =
        (0..across * across * layers).map(|i| cell(ivec3(i % across, i / across % across, 6 + i / (across * across))));
    level.occlusion = Some(Occlusion { cells: cells.collect(), octants: None });
    level.lumps(game)
}

fn copy_classes(level: &mut Level, copies: usize) {
    let original = level.clone();
    for copy in 1..copies {
        let (shift, renumber) = (level.textures.len() as u16, 200 * copy as i32);
        let repaint = |mesh: &mut Mesh| {
            for triangle in &mut mesh.triangles {
                if let Paint::Slot(texture) = &mut triangle.material.paint {
                    *texture += shift;
                }
            }
        };
        let Level { mut textures, mut tie_classes, mut shrub_classes, mut moby_classes, .. } = original.clone();
        for class in &mut tie_classes {
            class.number += renumber;
            for mesh in &mut class.lods {
                repaint(mesh);
            }
        }
        for class in &mut shrub_classes {
            class.number += renumber;
            repaint(&mut class.mesh);
        }
        for class in &mut moby_classes {
            class.number += renumber;
            for mesh in &mut class.lods {
                repaint(mesh);
            }
        }
        level.textures.append(&mut textures);
        level.tie_classes.append(&mut tie_classes);
        level.shrub_classes.append(&mut shrub_classes);
        level.moby_classes.append(&mut moby_classes);
    }
}
