//! The fog and the tint under water.

use glam::Vec3;
use racview::Game;
use racview::internal::view::{Layer, View};
use racview_pack::{Fragment, Level, Texture};

use super::{Loadable, MIDDLE, assert_near, from_above, middle, small, tile};
use crate::effects::plants::{WATER, collision, face};

const BED: [u8; 3] = [200, 180, 100];

/// The example's surface, 20 units under water.
fn seen(game: Game, number: u32, view: &View) -> [u8; 3] {
    let level = Level {
        number,
        textures: vec![Texture::solid([200, 180, 100, 255])],
        terrain: vec![Fragment::new(tile(MIDDLE, 12.0, 0))],
        collision: collision([face(MIDDLE + Vec3::Z * 20.0, 12.0, WATER)]),
        ..Level::default()
    };
    middle(&small(&level.loaded(game), view))
}

#[test]
fn a_surface_is_fogged_and_tinted_as_in_the_example() {
    for game in [Game::Rac1, Game::Rac2] {
        assert_near(seen(game, 3, &from_above(16.0)), [76, 87, 131]);
    }
}

#[test]
fn rac1s_level_5_has_a_fog_of_its_own() {
    // F is 71.8, which fogs it to (56, 59, 73).
    assert_near(seen(Game::Rac1, 5, &from_above(16.0)), [40, 53, 108]);
}

#[test]
fn above_the_water_nothing_changes() {
    assert_near(seen(Game::Rac2, 3, &from_above(20.1)), BED);
}

#[test]
fn its_layer_switches_both_off_and_that_of_fog_leaves_the_tint() {
    for (layer, expected) in [(Layer::Underwater, BED), (Layer::Fog, [112, 114, 122])] {
        let mut view = from_above(16.0);
        view.layers.set(layer, false);
        assert_near(seen(Game::Rac2, 3, &view), expected);
    }
}
