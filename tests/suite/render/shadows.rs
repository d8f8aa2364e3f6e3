//! Characters' shadows on the example's ground of (120, 100, 80).

use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::view::saved::PictureOptions;
use racview::internal::view::{Layer, Switch, View};
use racview_pack::{Fragment, Level};

use super::liquids::{down_on, looking};
use super::{Loadable, MIDDLE, assert_near, middle, picture, small, tile};
use crate::effects::plants::{capsule, caster, sphere};

const LIT: [u8; 3] = [120, 100, 80];
const SHADED: [u8; 3] = [90, 75, 60];

fn seen(level: &Level, view: &View) -> [u8; 3] {
    middle(&small(&level.loaded(Game::Rac1), view))
}

fn above(x: f32, y: f32) -> View {
    down_on(MIDDLE + vec3(x, y, 0.0), 5.0, 0.0)
}

fn ball() -> Level {
    caster(270, vec![sphere(Vec3::Z, 2.0)])
}

#[test]
fn the_examples_capsule_darkens_the_ground_to_three_quarters() {
    let level = caster(270, vec![capsule()]).loaded(Game::Rac2);
    for (x, y, expected) in
        [(0.17, -0.95, SHADED), (0.17, -1.05, LIT), (0.3, -0.95, SHADED), (0.3, 0.95, LIT), (0.0, 0.0, LIT)]
    {
        assert_near(middle(&small(&level, &above(x, y))), expected);
    }
}

#[test]
fn outlines_that_overlap_darken_once_even_when_two_mobys_cast_them() {
    let mut level = caster(270, vec![sphere(Vec3::Z, 1.0), sphere(Vec3::Z * 2.0, 1.0)]);
    level.mobys.push(level.mobys[0].clone());
    for anti_aliasing in [Switch::Off, Switch::On] {
        let mut view = above(0.0, 0.0);
        view.style.anti_aliasing = anti_aliasing;
        assert_near(seen(&level, &view), SHADED);
    }
}

#[test]
fn its_layer_switches_it_off() {
    let mut view = above(0.0, 0.0);
    view.layers.set(Layer::Shadows, false);
    assert_near(seen(&ball(), &view), LIT);
}

#[test]
fn only_what_is_within_a_fifth_of_a_unit_of_the_ground_is_darkened() {
    for (height, expected) in [(0.15, SHADED), (-0.15, SHADED), (0.3, LIT), (-0.3, LIT)] {
        let level = Level { terrain: vec![Fragment::new(tile(MIDDLE + Vec3::Z * height, 12.0, 0))], ..ball() };
        let mut map = above(0.0, 0.0);
        map.camera.ortho = Some(20.0);
        for view in [above(0.0, 0.0), looking(MIDDLE + vec3(0.0, -6.0, 3.0), MIDDLE, 0.0), map] {
            assert_near(seen(&level, &view), expected);
        }
    }
}

#[test]
fn a_caster_is_never_darkened() {
    let mut level = ball();
    level.moby_classes[0].lods = vec![tile(Vec3::Z * 0.05, 0.5, 1)];
    assert_near(seen(&level, &above(0.0, 0.0)), [200, 0, 0]);
}

#[test]
fn on_a_transparent_picture_it_leaves_every_pixel_as_opaque_as_it_was() {
    let level = Level { terrain: vec![Fragment::new(tile(MIDDLE, 0.2, 0))], ..ball() }.loaded(Game::Rac1);
    let options = PictureOptions { transparent: true, ..PictureOptions::sized([65, 65]) };
    let image = picture(&level, &above(0.0, 0.0), &options);
    assert_near(middle(&image), SHADED);
    assert_eq!([image.get_pixel(32, 32)[3], image.get_pixel(0, 0)[3]], [255, 0]);
}
