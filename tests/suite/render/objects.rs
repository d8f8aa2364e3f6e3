//! What is drawn is what occlusion leaves, and what a click meets.

use glam::{Affine3A, Mat3, Vec2, Vec3, vec2, vec3};
use racview::Game;

use racview::internal::level::{Kind, ObjectId};
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, Culled, Filter, Layer, Switch, View};
use racview_pack::{Collision, Level, Mesh, Moby, Texture, Tie, TieClass};

use super::{Loadable, MIDDLE, assert_near, differing_pixels, from_above, middle, small, tile};
use crate::analysis::walls::{self, Hall};

const STATUE: [u8; 3] = [220, 30, 30];

#[test]
fn a_culled_object_is_gone_and_is_back_with_occlusion_off() {
    let level = walls::holed().0.loaded(Game::Rac1);
    let (eye, statue) = (Hall::Solid.centre() + vec3(7.0, 0.0, 0.0), Hall::Solid.centre() + vec3(4.0, 0.0, 0.0));
    let mut view = View { camera: Camera::new(eye, statue), ..View::default() };
    let wall = middle(&small(&level, &view));
    assert_near(wall, [170, 170, 160]);
    view.occlusion.culled = Culled::Ghosted;
    assert!(![wall, STATUE].contains(&middle(&small(&level, &view))));
    view.occlusion.culled = Culled::Alone;
    assert_near(middle(&small(&level, &view)), STATUE);
    view.occlusion.culled = Culled::Hidden;
    view.occlusion.mode = Switch::Off;
    assert_near(middle(&small(&level, &view)), STATUE);
    // Frozen outside the grid, where everything shows.
    view.occlusion.mode = Switch::On;
    view.occlusion.frozen_at = Some(MIDDLE);
    assert_near(middle(&small(&level, &view)), STATUE);
}

#[test]
fn each_hole_that_the_audit_reports_is_a_difference_between_two_pictures() {
    let (holed, planted) = walls::holed();
    let [holed, sound] = [holed, walls::sound()].map(|level| level.loaded(Game::Rac2));
    let audit =
        racview::internal::tools::audit::report::audit(&holed, Some(Default::default()), &Default::default()).unwrap();
    assert_eq!(audit.rays.holes.len(), planted.len());
    for hole in &audit.rays.holes {
        // A moby can move away, so the audit sees through the door.
        let hidden = [ObjectId::new(Kind::Moby, 5)].into();
        let on = View { camera: Camera::new(hole.camera.eye, hole.camera.look_at), hidden, ..View::default() };
        let mut off = on.clone();
        off.occlusion.mode = Switch::Off;
        let everything = small(&holed, &off);
        assert!(differing_pixels(&small(&holed, &on), &everything) > 4, "{hole:?}");
        assert_eq!(differing_pixels(&small(&sound, &on), &everything), 0, "{hole:?}");
    }
}

/// For every pixel, a click names the object whose colour is there.
#[test]
fn sheared_mirrored_and_cut_out_instances_are_picked_exactly_where_they_are_drawn() {
    let flag = || Mesh::quad([vec3(0., 0., 0.), vec3(2., 0., 0.), vec3(2., 1., 0.), vec3(0., 1., 0.)], 0);
    let dyed = |texture| {
        flag().with_materials(|material| material.paint = racview::internal::format::material::Paint::Slot(texture))
    };
    let shear = Mat3::from_cols(Vec3::X, vec3(1.5, 2.0, 0.0), Vec3::Z);
    let level = Level {
        textures: vec![
            Texture::solid([200, 0, 0, 255]),
            Texture::solid([0, 200, 0, 255]),
            Texture::from_fn(16, 16, |x, _| [0, 0, 200, if x < 8 { 255 } else { 0 }]),
        ],
        tie_classes: (0..3).map(|number| TieClass::new(number + 1, dyed(number as u16))).collect(),
        ties: vec![
            Tie::new(1, Affine3A::from_mat3_translation(shear, MIDDLE)),
            Tie::new(
                2,
                Affine3A::from_translation(MIDDLE - Vec3::Y * 2.0) * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)),
            ),
            Tie::new(3, Affine3A::from_translation(MIDDLE + vec3(0.1, 0.2, 1.0))),
        ],
        ..Level::default()
    };
    let (level, mut view) = (level.loaded(Game::Rac4), from_above(7.0));
    // Off centre, so that no edge runs exactly through the middle of a row of pixels.
    view.camera = view.camera.moved(vec3(0.013, 0.027, 0.0));
    view.style.filter = Filter::Nearest;
    let (image, size) = (small(&level, &view), Vec2::splat(65.0));
    let scene = Scene::new(&level, &view);
    let drawn =
        |pixel: Vec2| image.get_pixel(pixel.x as u32, pixel.y as u32).0[..3].iter().position(|&channel| channel > 100);
    let at = |x, y| drawn(view.camera.project(MIDDLE + vec3(x, y, 0.0), size).unwrap());
    assert_eq!([at(3.0, 1.8), at(0.3, 1.8), at(-1.0, -1.5), at(1.0, -1.5)], [Some(0), None, Some(1), None]);
    assert_eq!([at(0.7, 0.8), at(1.9, 0.8)], [Some(2), Some(0)]);
    let pixels = (0..65 * 65).map(|i| vec2((i % 65) as f32, (i / 65) as f32) + 0.5);
    let wrong = pixels.filter(|&pixel| scene.pick(pixel, size, 1.0).map(|pick| pick.id.index) != drawn(pixel)).count();
    assert!(wrong <= 2, "{wrong} pixels disagree");
}

#[test]
fn overlays_are_drawn_and_clicked_only_when_their_layer_is_on() {
    let mut collision = Collision::default();
    collision.add_mesh(&tile(MIDDLE + Vec3::X * 4.0, 1.5, 0), 0x1F);
    let level = Level {
        collision: vec![collision],
        cuboids: vec![Affine3A::from_translation(MIDDLE - vec3(3.0, 0.0, 1.0))],
        mobys: vec![Moby::new(77, MIDDLE + Vec3::Y * 3.0)],
        ..Level::default()
    };
    let level = level.loaded(Game::Rac3);
    for (layer, kind, offset) in [
        (Layer::Collision, Kind::Collision, vec3(4.5, -0.5, 0.0)),
        (Layer::Cuboids, Kind::Cuboid, vec3(-2.0, 0.0, 0.0)),
        (Layer::Markers, Kind::Moby, vec3(0.0, 3.0, 0.0)),
    ] {
        for is_on in [false, true] {
            let mut view = from_above(12.0);
            view.layers.set(Layer::Markers, false);
            view.layers.set(layer, is_on);
            let scene = Scene::new(&level, &view);
            let pixel = view.camera.project(MIDDLE + offset, Vec2::splat(65.0)).unwrap();
            assert_eq!(
                scene.pick(pixel, Vec2::splat(65.0), 2.0).map(|pick| pick.id),
                is_on.then_some(ObjectId::new(kind, 0))
            );
            assert_eq!(small(&level, &view).pixels().any(|pixel| pixel[0] > 0), is_on, "{layer:?}");
        }
    }
    let mut view =
        View { camera: Camera::new(MIDDLE + vec3(4.5, -0.5, 3.0), MIDDLE + vec3(4.5, -0.5, 0.0)), ..from_above(1.0) };
    view.layers.set(Layer::Collision, true);
    let [red, green, _] = middle(&small(&level, &view));
    view.camera.eye.z -= 6.0;
    let [back_red, back_green, _] = middle(&small(&level, &view));
    assert!(green > red, "the front is grey-blue and the back red");
    assert!(back_red > back_green, "the front is grey-blue and the back red");
}

#[test]
fn what_is_beyond_its_draw_distance_is_not_drawn_picked_or_explained_as_drawn() {
    use racview::internal::format::gameplay::records::moby;
    let fields = racview_pack::Fields::new().with(moby::DRAW_DISTANCE, 64);
    let level = Level {
        textures: vec![Texture::solid([200, 0, 0, 255])],
        moby_classes: vec![racview_pack::MobyClass::new(1, tile(Vec3::ZERO, 9.0, 0))],
        mobys: vec![Moby { fields, ..Moby::new(1, MIDDLE) }],
        ..Level::default()
    };
    let level = level.loaded(Game::Rac4);
    for (distance, is_drawn) in [(30.0, true), (81.0, false)] {
        let mut view = from_above(distance);
        view.style.detail = racview::internal::view::Detail::Game;
        let scene = Scene::new(&level, &view);
        assert_eq!(middle(&small(&level, &view))[0] > 0, is_drawn);
        assert_eq!(scene.pick(Vec2::splat(32.5), Vec2::splat(65.0), 1.0).is_some(), is_drawn);
        assert_eq!(
            scene.why(&level.level.of_kind(Kind::Moby)[0]).in_the_game.concat().contains("draw distance of 64"),
            !is_drawn
        );
    }
}
