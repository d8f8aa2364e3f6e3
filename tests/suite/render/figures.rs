//! Figures: the outline, the cone, the legend, the inset and callouts.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3, ivec3, vec2, vec3};
use image::RgbaImage;
use racview::Game;
use racview::internal::level::{Kind, LevelCache, ObjectId};
use racview::internal::platform::jobs::wait_for;
use racview::internal::tools::picture::{Area, Figure, Request};
use racview::internal::view::rules::{Scene, colours};
use racview::internal::view::saved::{Callout, PictureOptions, SavedView, Typeface};
use racview::internal::view::{Camera, Culled, View};
use racview_pack::occlusion::mask_of;
use racview_pack::{Level, Mesh, Occlusion, Texture, Tie, TieClass};

use super::{Loadable, MIDDLE, assert_near, from_above, middle, picture, renderer, tile};
use crate::common::{fixture, racview};

const COVERED: ObjectId = ObjectId::new(Kind::Tie, 0);
const CULLED: ObjectId = ObjectId::new(Kind::Tie, 2);
const SIZE: [u32; 2] = [400, 300];
/// In the one cell, west of the rest.
const GAME_EYE: Vec3 = vec3(190.0, 202.0, 202.0);

/// A red tile under a larger green one, and to the east a red block that the one cell culls.
static LEVEL: LazyLock<Arc<LevelCache>> = LazyLock::new(|| {
    let classes = [tile(Vec3::ZERO, 1.0, 0), tile(Vec3::ZERO, 3.0, 1), Mesh::cuboid(-Vec3::ONE, Vec3::ONE, 0)];
    let tie = |class, offset: Vec3| Tie::new(class, Affine3A::from_translation(MIDDLE + offset));
    let level = Level {
        textures: vec![Texture::solid([200, 0, 0, 255]), Texture::solid([0, 200, 0, 255])],
        tie_classes: (1..).zip(classes).map(|(number, mesh)| TieClass::new(number, mesh)).collect(),
        ties: vec![tie(1, Vec3::ZERO), tie(2, Vec3::Z), Tie { bit: Some(5), ..tie(3, vec3(10.0, 0.0, 3.0)) }],
        occlusion: Some(Occlusion { cells: vec![(ivec3(47, 50, 50), mask_of([]))], octants: None }),
        ..Level::default()
    };
    level.loaded(Game::Rac3)
});

fn frozen() -> View {
    let mut view = from_above(30.0);
    view.occlusion.frozen_at = Some(GAME_EYE);
    view.occlusion.frozen_look_at = Some(GAME_EYE + Vec3::X);
    view.occlusion.culled = Culled::Ghosted;
    view
}

fn figure(view: &View, options: &PictureOptions) -> Figure {
    let names = Default::default();
    let request = Request::new(&LEVEL, view, options, &names);
    request.finish(wait_for(request.render(renderer(), &Default::default())).unwrap())
}

fn with_callouts(callouts: &[&str]) -> PictureOptions {
    PictureOptions {
        callouts: callouts.iter().map(|text| text.parse().unwrap()).collect(),
        ..PictureOptions::sized(SIZE)
    }
}

fn colour_at(image: &RgbaImage, view: &View, point: Vec3) -> [u8; 3] {
    let pixel = view.camera.project(point, vec2(image.width() as f32, image.height() as f32)).unwrap();
    let [red, green, blue, _] = image.get_pixel(pixel.x as u32, pixel.y as u32).0;
    [red, green, blue]
}

fn legend_texts(view: &View) -> Vec<String> {
    Scene::new(&LEVEL, view).legend(4.0 / 3.0).entries.into_iter().map(|entry| entry.text).collect()
}

#[test]
fn the_selection_is_outlined_through_what_covers_it_and_is_not_tinted() {
    let mut view = from_above(10.0);
    let plain = picture(&LEVEL, &view, &PictureOptions::sized(SIZE));
    view.selection.insert(COVERED);
    let selected = picture(&LEVEL, &view, &PictureOptions::sized(SIZE));
    assert_eq!(middle(&selected), middle(&plain));
    // A unit is 26 pixels here, so this is one pixel beyond the edge.
    assert_near(colour_at(&selected, &view, MIDDLE + Vec3::X * 1.04), colours::WHITE);
}

#[test]
fn the_frozen_camera_shows_in_a_view_and_on_a_map_that_is_cut_below_it() {
    let mut map = frozen();
    map.camera =
        Camera { ortho: Some(40.0), ..Camera::new(MIDDLE + Vec3::Z * 1.5 + Vec3::Y * 8.0, MIDDLE + Vec3::Y * 8.0) };
    for view in [frozen(), map] {
        let image = picture(&LEVEL, &view, &PictureOptions::sized(SIZE));
        assert_near(colour_at(&image, &view, view.camera.before_the_cut(GAME_EYE)), colours::GAME_CAMERA);
    }
}

#[test]
fn the_legend_lists_only_what_is_in_the_picture() {
    let mut view = frozen();
    let both = ["Culled: not drawn from the game camera", "The game camera, and the way that it faces"];
    assert_eq!(legend_texts(&view), both);
    view.camera = view.camera.moved(Vec3::NEG_X * 25.0);
    assert_eq!(legend_texts(&view), both[1..]);
    view.camera = view.camera.moved(Vec3::NEG_X * 50.0);
    assert_eq!(legend_texts(&view), [""; 0]);
}

#[test]
fn the_legend_gives_the_cell_and_the_share_culled() {
    let summary = Scene::new(&LEVEL, &frozen()).legend(1.0).summary;
    assert_eq!(summary.as_deref(), Some("Cell 47, 50, 50: 75% of triangles culled"));
}

#[test]
fn a_saved_legend_has_the_swatch_of_what_is_culled() {
    let has_swatch = |legend| {
        let image = picture(&LEVEL, &frozen(), &PictureOptions { legend, ..PictureOptions::sized(SIZE) });
        image.enumerate_pixels().any(|(x, y, pixel)| x < 40 && y > 200 && pixel.0[..3] == colours::CULLED)
    };
    assert_eq!([false, true].map(has_swatch), [false, true]);
}

#[test]
fn the_inset_leaves_out_what_the_game_culls() {
    let shows_the_block = |frozen_at| {
        let mut view = frozen();
        view.camera = view.camera.moved(Vec3::Y * 100.0);
        view.occlusion.frozen_at = Some(frozen_at);
        view.occlusion.frozen_look_at = Some(MIDDLE + vec3(10.0, 0.0, 3.0));
        let image = picture(&LEVEL, &view, &PictureOptions { inset: true, ..PictureOptions::sized(SIZE) });
        let middle_of_the_inset = image.get_pixel(311, 229);
        middle_of_the_inset[0] > 150 && middle_of_the_inset[1] < 40
    };
    assert!(!shows_the_block(GAME_EYE + Vec3::Z));
    // One cell higher is outside the grid, where nothing is culled.
    assert!(shows_the_block(GAME_EYE + Vec3::Z * 3.0));
}

#[test]
fn an_inset_without_a_frozen_camera_is_wrong_usage() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = racview();
    command.args(["shot", "demo", "--level", "2", "--inset", "-o"]).arg(folder.path().join("a.png"));
    let (_, said) = crate::analysis::said(command.assert().code(2));
    assert!(said.contains("needs --freeze"), "{said}");
}

#[test]
fn callouts_keep_clear_of_each_other_and_of_their_subjects() {
    let view = from_above(30.0);
    let made = figure(&view, &with_callouts(&["tie:0=First", "tie:0=Second one", "tie:1=Third", "tie:2=Fourth"]));
    let plates: Vec<Area> = made.callouts.iter().map(|callout| callout.unwrap().plate).collect();
    let on_screen = |id| {
        let corners = LEVEL.level.object(id).unwrap().bounds.corners();
        let pixels = corners.map(|corner| view.camera.project(corner, vec2(400.0, 300.0)).unwrap());
        let corner = pixels.into_iter().fold(Vec2::MAX, Vec2::min);
        Area { corner, size: pixels.into_iter().fold(Vec2::MIN, Vec2::max) - corner }
    };
    let subjects = [0, 1, 2].map(|index| on_screen(ObjectId::new(Kind::Tie, index)));
    for (number, plate) in plates.iter().enumerate() {
        assert!(!plates[..number].iter().chain(&subjects).any(|other| other.overlaps(*plate)), "{plate:?}");
    }
}

#[test]
fn a_callout_knows_when_its_subject_is_behind_something_or_out_of_frame() {
    let made =
        figure(&from_above(30.0), &with_callouts(&["tie:0=a", "tie:1=b", "200,200,199=c", "200,200,201=d", "0,0,0=e"]));
    let behind: Vec<Option<bool>> = made.callouts.iter().map(|callout| callout.map(|own| own.is_behind)).collect();
    assert_eq!(behind, [Some(true), Some(false), Some(true), Some(false), None]);
}

#[test]
fn a_callout_that_was_dragged_stands_at_its_offset() {
    let made = figure(&from_above(30.0), &with_callouts(&["200,200,201@0.3,-0.2=Here"]));
    assert!(made.callouts[0].unwrap().plate.centre().distance(vec2(290.0, 90.0)) < 1.5);
}

#[test]
fn any_text_in_a_callout_stays_within_the_picture() {
    let long = format!("tie:2={}", "x".repeat(400));
    for text in [
        &long,
        "tie:2=",
        "tie:2=one\ntwo\n\nthree",
        "tie:2=שלום abc مرحبا 日本語\u{202e}\u{0}\u{2029}x",
        "tie:2@9999,-9999=far",
    ] {
        let plate = figure(&from_above(30.0), &with_callouts(&[text])).callouts[0].unwrap().plate;
        assert!(plate.corner.min_element() >= 0.0, "{text}");
        assert!((plate.corner + plate.size).cmple(vec2(400.0, 300.0)).all(), "{text}");
    }
}

#[test]
fn a_callout_survives_being_printed_and_typed() {
    for text in ["tie:66=A = B, @ C", "-1,2.5,3=Here", "moby:2@0.25,-0.125=Dragged"] {
        assert_eq!(text.parse::<Callout>().unwrap().to_string(), text);
    }
}

#[test]
fn a_figure_comes_back_whole_from_its_png() {
    let folder = tempfile::tempdir().unwrap();
    let [first, again] = ["first.png", "again.png"].map(|name| folder.path().join(name));
    let flags = "shot demo --level 2 --size 320x180 --freeze 47,37,22 --culled ghosted --eye 20,0,70 --look-at 50,50,20 \
                 --legend --inset --title Yards --select tie:0 --callout tie:1=Here -o";
    racview().args(flags.split_whitespace()).arg(&first).assert().success();
    racview().args(["shot", "demo", "--view"]).arg(&first).arg("-o").arg(&again).assert().success();
    assert_eq!(SavedView::read(&again).unwrap().value.picture.unwrap().callouts, ["tie:1=Here".parse().unwrap()]);
    assert_eq!(super::differing_pixels(&image::open(first).unwrap().into(), &image::open(again).unwrap().into()), 0);
}

#[test]
fn an_older_picture_gains_no_legend_cone_or_other_typeface() {
    let saved = SavedView::read(&fixture("stored/bookmarks-2.json")).unwrap().value;
    let picture = saved.picture.unwrap();
    assert_eq!((picture.legend, picture.inset, picture.typeface), (false, false, Typeface::Mono));
    assert_eq!(saved.view.occlusion.frozen_look_at, None);
}

#[test]
fn the_line_of_sight_to_a_culled_object_in_plain_view_is_called_a_hole() {
    let mut view = frozen();
    view.selection.insert(CULLED);
    let captions: Vec<String> = Scene::new(&LEVEL, &view).signs().captions.into_iter().map(|own| own.text).collect();
    assert_eq!(captions, ["Game camera", "In sight, yet culled: a hole"]);
}
