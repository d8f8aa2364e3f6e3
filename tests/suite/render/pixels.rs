//! The pixel formula, held to its worked examples within 1 of 255.

use glam::{Affine3A, Vec3, vec3};
use racview::Game;
use racview::internal::format::gameplay::{Fog, Settings};
use racview::internal::format::material::Blend;
use racview::internal::level::lighting::{Light, LightSet};
use racview::internal::view::{Layer, Shading};
use racview_pack::{Fragment, Level, Moby, MobyClass, Shrub, ShrubClass, Texture, Tie, TieClass};

use super::{Loadable, MIDDLE, assert_near, from_above, middle, small, tile};

const ORANGE: [u8; 4] = [200, 40, 0, 255];

/// The same surface as terrain, a tie, a shrub and a moby, under the worked example's lights.
fn lit_example() -> [Level; 4] {
    let lights = vec![LightSet([
        Light { colour: vec3(1.0, 0.5, 0.25), back: 0.0, direction: vec3(0.0, 0.6, -0.8) },
        Light { colour: vec3(0.25, 0.25, 0.5), back: -0.5, direction: vec3(0.6, 0.0, 0.8) },
    ])];
    let base =
        || Level { lights: lights.clone(), textures: vec![Texture::solid([200, 100, 50, 255])], ..Level::default() };
    let (mesh, place) = (|| tile(Vec3::ZERO, 4.0, 0), Affine3A::from_translation(MIDDLE));
    let ground = tile(MIDDLE, 4.0, 0).with_vertices(|vertex| vertex.colour = [40; 3]);
    let tie = Tie { ambient: vec![[40; 3]], light: 0, ..Tie::new(1, place) };
    let shrub = Shrub { ambient: [40; 3], light: 0, ..Shrub::new(1, place) };
    let moby = Moby { ambient: [40; 3], light: [0; 3], ..Moby::new(1, MIDDLE) };
    [
        Level { terrain: vec![Fragment::new(ground)], ..base() },
        Level { tie_classes: vec![TieClass::new(1, mesh())], ties: vec![tie], ..base() },
        Level { shrub_classes: vec![ShrubClass::new(1, mesh())], shrubs: vec![shrub], ..base() },
        Level { moby_classes: vec![MobyClass::new(1, mesh())], mobys: vec![moby], ..base() },
    ]
}

#[test]
fn every_kind_in_every_game_is_lit_and_modulated_as_in_the_worked_example() {
    for game in Game::ALL {
        for level in lit_example() {
            assert_near(middle(&small(&level.loaded(game), &from_above(5.0))), [240, 80, 35]);
        }
    }
}

#[test]
fn lighting_and_textures_can_each_be_left_out() {
    let [terrain, ..] = lit_example();
    let (level, mut view) = (terrain.loaded(Game::Rac1), from_above(5.0));
    view.style.shading = Shading::Lighting;
    assert_near(middle(&small(&level, &view)), [154, 103, 90]);
    view.style.shading = Shading::Normals;
    assert_near(middle(&small(&level, &view)), [128, 128, 255]);
    view.style.shading = Shading::Game;
    view.layers.set(Layer::Lighting, false);
    assert_near(middle(&small(&level, &view)), [200, 100, 50]);
}

fn ground(colour: [u8; 4]) -> Level {
    Level {
        textures: vec![Texture::solid(colour)],
        terrain: vec![Fragment::new(tile(MIDDLE, 12.0, 0))],
        ..Level::default()
    }
}

#[test]
fn a_bright_vertex_colour_is_clamped_before_fog_which_goes_by_depth() {
    let fog = Fog { colour: [105, 127, 180], distances: [0.0, 240.0], intensities: [255.0, 102.0] };
    let terrain = vec![Fragment::new(tile(MIDDLE, 12.0, 0).with_vertices(|vertex| vertex.colour = [248; 3]))];
    let level = Level { settings: Settings { fog: Some(fog), ..Settings::default() }, terrain, ..ground(ORANGE) };
    let level = level.loaded(Game::Rac1);
    // The surface is (255, 77.5, 0). F is 178.5 at depth 120, and stays at 102 from 240 on.
    assert_near(middle(&small(&level, &from_above(120.0))), [210, 92, 54]);
    assert_near(middle(&small(&level, &from_above(400.0))), [165, 107, 108]);
    let mut clear = from_above(120.0);
    clear.layers.set(Layer::Fog, false);
    assert_near(middle(&small(&level, &clear)), [255, 77, 0]);
}

/// Panes as ties over orange ground, each with its height. The order given is the order on the disc.
fn panes(panes: &[([u8; 4], Blend, f32)]) -> std::sync::Arc<racview::internal::level::LevelCache> {
    let mut level = ground(ORANGE);
    for (&(colour, blend, height), number) in panes.iter().zip(1..) {
        level.textures.push(Texture::solid(colour));
        level
            .tie_classes
            .push(TieClass::new(number, tile(Vec3::ZERO, 4.0, number as u16).with_materials(|own| own.blend = blend)));
        level.ties.push(Tie::new(number, Affine3A::from_translation(MIDDLE + Vec3::Z * height)));
    }
    level.loaded(Game::Rac3)
}

#[test]
fn blending_is_in_gamma_space_and_follows_the_ties_blend_mode() {
    let half_blue = [0, 0, 200, 128];
    for (blend, expected) in [
        (Blend::Alpha, [100, 20, 100]),
        (Blend::Opaque, [0, 0, 200]),
        (Blend::AddByAlpha, [200, 40, 100]),
        (Blend::Add(0x20), [200, 40, 50]),
    ] {
        assert_near(middle(&small(&panes(&[(half_blue, blend, 1.0)]), &from_above(5.0))), expected);
    }
}

#[test]
fn only_alpha_from_the_reference_up_writes_depth() {
    let green_below = ([0, 200, 0, 128], Blend::Alpha, 1.0);
    // Just under the reference, the blue pane lets the later green one be drawn over it.
    let faint = panes(&[([0, 0, 200, 188], Blend::Alpha, 2.0), green_below]);
    assert_near(middle(&small(&faint, &from_above(5.0))), [26, 105, 73]);
    let solid = panes(&[([0, 0, 200, 192], Blend::Alpha, 2.0), green_below]);
    assert_near(middle(&small(&solid, &from_above(5.0))), [49, 10, 151]);
}

#[test]
fn blending_keeps_the_discs_order_from_either_side() {
    let (level, mut view) =
        (panes(&[([0, 0, 200, 128], Blend::Alpha, 2.0), ([0, 200, 0, 128], Blend::Alpha, 1.0)]), from_above(5.0));
    view.layers.set(Layer::Tfrags, false);
    let from_the_top = middle(&small(&level, &view));
    view.camera = view.camera.moved(Vec3::Z * -8.0);
    view.camera.look_at = MIDDLE;
    assert_near(from_the_top, [0, 100, 50]);
    assert_near(middle(&small(&level, &view)), from_the_top);
}
