//! The teaching level: four walled yards, an octant override, and three faults planted in the baked data.

use std::f32::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result};
use glam::{IVec3, Vec2, Vec3, ivec3, vec2, vec3};
use racview::internal::format::gameplay::Fog;
use racview::internal::format::occlusion::{Mask, Octants, cell_bounds};
use racview_pack::collision::ORDINARY;
use racview_pack::{Level, Mesh, Vertex};

use crate::actors::Actor;
use crate::builder::{Builder, placed};
use crate::land::FLOOR;
use crate::pattern::rgb;
use crate::plants::Plant;
use crate::shapes::{Place, floor, projected};
use crate::textures::Tex;
use crate::ties::{Prop, house_class};
use crate::{Quality, light, terrain};

pub const NUMBER: u32 = 2;
const CENTRE: Vec3 = vec3(64.0, 64.0, FLOOR);
/// The faulty ties come first, so that their numbers stay put.
pub const HOLE: usize = 0;
pub const NEVER_VISIBLE: usize = 1;
pub const UNMATCHED: usize = 2;
/// The cells from which the water tower is missing.
const HOLE_CELLS: [IVec3; 2] = [ivec3(11, 9, 5), ivec3(12, 9, 5)];

fn at(x: f32, y: f32) -> Vec3 {
    CENTRE + vec3(x, y, 0.0)
}

pub fn level(seed: u64, quality: Quality) -> Result<Level> {
    let mut builder = Builder::new(NUMBER, seed);
    builder.prop(Prop::WaterTower, at(-10.0, -9.0), 0.4);
    // Under the storehouse's floor, where no camera can see them.
    builder.prop(Prop::Barrels, at(19.5, -10.5) - Vec3::Z * 2.5, 0.0);
    builder.prop(Prop::Obelisk, at(18.0, 18.0), 0.0);
    builder.prop(Prop::Storehouse, at(20.0, -10.0), 0.0);
    builder.prop(Prop::Fountain, at(-18.0, 18.0), 0.0);
    builder.actor(Actor::Orrery, at(-18.0, 18.0) + Vec3::Z * 3.9, 0.0);
    for yard in 0..4 {
        furnish(&mut builder, yard);
    }

    builder.level.terrain = ground().flat_map(terrain::cut).collect();

    let yards: Mesh = floor(Vec2::splat(9.0), Tex::Paving).scaled(4.0, 4.0, 1.0).at(CENTRE.x, CENTRE.y, FLOOR);
    builder.level.collision[0].add_mesh(&yards, ORDINARY);
    light::bake(&mut builder, quality.light_samples, |_, _| Vec3::ONE)?;

    let cells: Vec<IVec3> = (0..18 * 18 * 2).map(|i| ivec3(7 + i % 18, 7 + i / 18 % 18, 5 + i / 324)).collect();
    // Its only holes must be the planted ones.
    let mut rays = quality.occlusion;
    rays.density = Some(3.0 * rays.density_for(cells.len()));
    builder.bake(&cells, rays)?;
    let mut level = builder.level;
    // The sand ends sooner here than around the canyon.
    level.settings.fog = level.settings.fog.map(|fog| Fog { distances: [60.0, 260.0], ..fog });
    plant_faults(&mut level)?;
    Ok(level)
}

/// Paving under the yards, and ever coarser sand around them.
fn ground() -> impl Iterator<Item = Mesh> {
    let ring = |count: i32, size: f32, quads: f32, hollow: f32, tex: Tex| {
        let offsets = (0..count * count)
            .map(move |i| (vec2((i % count) as f32, (i / count) as f32) - (count - 1) as f32 / 2.0) * size);
        offsets.filter(move |offset| offset.abs().max_element() >= hollow).map(move |offset| {
            let tile = floor(Vec2::splat(quads), tex).scaled(size / quads / 2.0, size / quads / 2.0, 1.0);
            let project = |vertex: &mut Vertex| vertex.uv = projected(vertex.position, Vec3::Z, tex);
            tile.at(CENTRE.x + offset.x, CENTRE.y + offset.y, FLOOR).with_vertices(project)
        })
    };
    ring(4, 18.0, 9.0, 0.0, Tex::Paving).chain(ring(8, 18.0, 4.0, 36.0, Tex::Sand)).chain(ring(
        11,
        48.0,
        1.0,
        72.0,
        Tex::Sand,
    ))
}

/// One yard, with its two outer walls and one of the walls between yards.
fn furnish(builder: &mut Builder, yard: usize) {
    let turn = FRAC_PI_2 * yard as f32;
    let place = |x: f32, y: f32| CENTRE + Vec2::from_angle(turn).rotate(vec2(x, y)).extend(0.0);
    let tint = rgb([0xd0e8f8, 0xffc8b8, 0xffffff, 0xffe0a0][yard]);
    for bay in [6.0, 18.0, 30.0] {
        builder.tie(Prop::Wall as i32, placed(place(bay, 36.5), turn, 1.0), tint);
        builder.tie(Prop::Wall as i32, placed(place(36.5, bay), turn + FRAC_PI_2, 1.0), tint);
        builder.prop(if bay == 30.0 { Prop::Gate } else { Prop::Wall }, place(bay, 0.0), turn);
    }
    builder.tie(house_class(yard * 3), placed(place(11.0, 31.5), turn, 1.0), tint);
    builder.tie(house_class(yard + 1), placed(place(31.0, 31.0), turn - PI / 4.0, 1.0), tint);
    builder.prop([Prop::RedStall, Prop::BlueStall][yard % 2], place(33.0, 18.0), turn - FRAC_PI_2);
    builder.prop(Prop::Jars, place(17.0, 34.0), turn);
    builder.prop(Prop::Bench, place(2.0, 14.0), turn + FRAC_PI_2);
    builder.prop(Prop::LampPost, place(2.0, 19.0), turn + FRAC_PI_2);
    builder.actor(Actor::Robot, place(30.0, 16.0), turn - FRAC_PI_2);
    builder.plant(Plant::Palm, place(22.0, 32.0), turn, 1.1);
    builder.plant(Plant::Bougainvillea, place(2.0, 2.0), turn, 1.5);
    builder.plant(Plant::Bush, place(34.0, 9.0), turn, 1.2);
    for (x, y, size) in [(43.0, 12.0, 1.3), (46.0, 17.0, 0.9), (30.0, 45.0, 1.1)] {
        builder.plant(Plant::Palm, place(x, y), x, size);
        builder.plant(Plant::Bush, place(x + 1.5, y - 1.0), y, size);
    }
}

fn plant_faults(level: &mut Level) -> Result<()> {
    let bit_of = |tie: usize| level.ties[tie].bit.map(|bit| bit as usize).context("a faulty tie has no bit");
    let (hole, never) = (bit_of(HOLE)?, bit_of(NEVER_VISIBLE)?);
    let hide = |mask: &mut Mask, bit: usize| mask.0[bit / 8] &= !(1 << (bit % 8));
    let occlusion = level.occlusion.as_mut().context("the level has no occlusion")?;
    // From outside the walls, a camera gets what the nearest yard shows; from over them, everything.
    let mut octants =
        Octants { centre: CENTRE + Vec3::Z * 9.0, masks: [Mask::NONE, Mask::ALL].repeat(4).try_into().expect("eight") };
    for (cell, mask) in &mut occlusion.cells {
        hide(mask, never);
        let octant = octants.index(cell_bounds(*cell).centre());
        octants.masks[octant] = octants.masks[octant].union(mask);
        if HOLE_CELLS.contains(cell) {
            hide(mask, hole);
        }
    }
    occlusion.octants = Some(octants);
    level.ties[UNMATCHED].bit = None;
    Ok(())
}
