//! The pools, lava and ice that RAC1 keeps in its overlays, and RAC2's pits and square pools.

use glam::{Vec3, vec2, vec3};
use racview::Game;
use racview_pack::{Fragment, Level, Texture};

use super::liquids::{assert_about, down_on, looking, ramp, ramp_at};
use super::{Loadable, MIDDLE, assert_near, middle, small, tile};
use crate::effects::plants::{self, Block};

const BLACK: [u8; 4] = [0, 0, 0, 255];

fn with_overlay(number: u32, class: i32, overlay: Block) -> Level {
    Level { number, overlay: overlay.0, ..plants::with_moby(class, Block::of(16)) }
}

#[test]
fn a_listed_pool_mixes_its_records_textures() {
    let mut level = with_overlay(1, 751, plants::pool_overlay(21));
    level.effect_textures[40] = Texture::solid([0, 200, 0, 255]);
    level.effect_textures[41] = Texture::solid([200, 0, 0, 255]);
    // Both are lit by 139. The water is mixed by 68, and then the sheen by 28.
    assert_near(middle(&small(&level.loaded(Game::Rac1), &down_on(vec3(101.0, 201.0, 30.0), 5.0, 0.0))), [90, 48, 0]);
}

#[test]
fn a_lava_flows_v_falls_as_in_the_example() {
    let mut level = with_overlay(9, 317, plants::mesh_overlay(108, 0));
    // Eight shades keep clear of the bits that the two orders of a palette exchange.
    level.effect_textures[44] = Texture::from_fn(8, 8, |_, y| [0, 32 * y as u8 + 16, 0, 255]);
    let (level, on_it) = (level.loaded(Game::Rac1), MIDDLE + Vec3::X);
    // At 0.5 - 0.293 it is in the second row of texels.
    assert_about(middle(&small(&level, &down_on(on_it, 5.0, 10.0))), [0, 48, 0]);
    assert_near(middle(&small(&level, &down_on(MIDDLE + Vec3::X * 5.0, 5.0, 10.0))), [0; 3]);
}

#[test]
fn still_lava_has_its_own_colour_and_fog() {
    let mut level = with_overlay(9, 317, plants::mesh_overlay(0, 10));
    level.effect_textures[44] = Texture::solid([128, 128, 128, 255]);
    let (level, on_it) = (level.loaded(Game::Rac1), MIDDLE + Vec3::X * 4.0);
    assert_near(middle(&small(&level, &down_on(on_it, 5.0, 0.0))), [142, 124, 117]);
    // This depth is halfway from 10,000 to 260,080 raw units.
    assert_near(middle(&small(&level, &down_on(on_it, 131.9, 0.0))), [171, 112, 68]);
}

#[test]
fn ice_is_an_ordinary_opaque_texture() {
    let mut level = with_overlay(14, 1418, plants::mesh_overlay(0, 19));
    level.effect_textures[46] = ramp();
    assert_about(middle(&small(&level.loaded(Game::Rac1), &down_on(MIDDLE + Vec3::X, 5.0, 9.0))), [128, 128, 0]);
}

#[test]
fn a_pit_is_textured_and_coloured_as_in_the_example() {
    for (flags, green) in [(0, 80.0 / 128.0), (0x40, 1.0)] {
        let mut level = plants::pit(plants::pit_pvar().with(0x4C, flags));
        level.effect_textures[63] = ramp();
        let seen = middle(&small(&level.loaded(Game::Rac2), &down_on(vec3(4.0, 12.0, 50.0), 5.0, 0.0)));
        assert_about(seen, ramp_at(vec2(0.5, 0.75 * green), 1.0));
    }
}

#[test]
fn a_pits_wave_is_as_high_as_in_the_example() {
    for (flags, lid, is_above) in [(0, 50.19, true), (0, 50.21, false), (0x10, 50.01, false)] {
        let point = vec3(4.0, 12.0, lid);
        let level = Level {
            textures: vec![Texture::solid(BLACK)],
            terrain: vec![Fragment::new(tile(point, 4.0, 0))],
            ..plants::pit(plants::pit_pvar().with(0x4C, flags))
        };
        let seen = middle(&small(&level.loaded(Game::Rac2), &down_on(point, 2.0, 0.0)));
        assert_eq!(seen[0] > 0, is_above, "under a lid at {lid}");
    }
}

#[test]
fn a_square_pool_hides_as_much_as_in_the_example() {
    let floor = vec3(100.0, 50.0, 15.0);
    let mut level = Level {
        textures: vec![Texture::solid([200, 200, 200, 255])],
        terrain: vec![Fragment::new(tile(floor, 14.0, 0))],
        ..plants::square_pool(None)
    };
    level.effect_textures[63] = Texture::solid(BLACK);
    let level = level.loaded(Game::Rac2);
    assert_near(middle(&small(&level, &down_on(floor + Vec3::X * 11.5, 9.0, 0.0))), [65; 3]);
    assert_near(middle(&small(&level, &down_on(floor + Vec3::X * 12.5, 9.0, 0.0))), [200; 3]);
}

#[test]
fn a_square_pools_layers_drift_and_are_mirrored() {
    let mut level = plants::square_pool(None);
    level.effect_textures[63] = ramp();
    // A tenth of the way across at frame 300, the three layers are at (0.5, 0.5), (2.1, 0.5) and (2.1, 2.1).
    let shares = [0.3125 * 0.6875 * 0.6875, 0.3125 * 0.6875, 0.3125];
    let mean = vec2(0.5, 0.5) * shares[0] + vec2(0.1, 0.5) * shares[1] + vec2(0.1, 0.1) * shares[2];
    assert_about(
        middle(&small(&level.loaded(Game::Rac2), &down_on(vec3(90.4, 40.4, 20.0), 9.0, 5.0))),
        ramp_at(mean, 1.0),
    );
}

#[test]
fn a_square_pools_sheen_is_added_by_both_alphas() {
    let mut level = plants::square_pool(Some([128, 64, 0, 64]));
    level.effect_textures[63] = Texture::solid(BLACK);
    level.effect_textures[64] = Texture::solid([200, 200, 200, 128]);
    let on_it = vec3(100.0, 50.0, 20.0);
    assert_near(middle(&small(&level.loaded(Game::Rac2), &looking(on_it + Vec3::splat(5.0), on_it, 0.0))), [50, 25, 0]);
}
