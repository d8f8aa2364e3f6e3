//! Opening, flying, occlusion and clicking: each from a first start, by what is on screen alone, and then in detail.

use egui::{Key, Modifiers};
use glam::{Vec2, Vec3, vec3};
use racview::Game;
use racview::internal::level::Kind;
use racview::internal::view::{Culled, Detail, GridView, Layer, Shading, View};
use racview::internal::viewer::camera::controls::Controls;
use racview::internal::viewer::camera::drag::Track;
use racview::internal::viewer::camera::{Navigate, Navigation, SetSpeed, Speed};
use racview::internal::viewer::command::{ViewerState, send};
use racview::internal::viewer::levels::Open;
use racview::internal::viewer::objects::Select;
use racview::stage::CullingStats;

use super::{Window, first_start, in_the_halls, the_crate, with_disc};
use crate::analysis::walls::{self, Hall};
use crate::common::disc_file;

fn culled(window: &Window) -> usize {
    window.get::<CullingStats>().total().culled.objects
}

#[test]
fn a_newcomer_opens_their_own_disc_and_chooses_a_level() {
    let (mut window, folder) = first_start();
    window.click("Open your own disc");
    window.enter_path(disc_file(Game::Rac3, folder.path()));
    window.click("Choose a level");
    window.click("Level 2");
    assert_eq!((window.level().game(), window.level().number()), (Game::Rac3, 2));
}

#[test]
fn a_newcomer_goes_to_a_place_and_back() {
    let (mut window, _folder) = first_start();
    let start = window.view().camera;
    window.assert_shows("W A S D");
    window.click("Places");
    window.click("Go to Market");
    assert_ne!(window.view().camera, start);
    window.click("Back");
    assert_eq!(window.view().camera, start);
}

#[test]
fn a_newcomer_sees_what_is_culled_and_comes_back() {
    let (mut window, _folder) = first_start();
    let before = window.view().clone();
    window.click("See what is culled");
    let view = window.view();
    assert_eq!((view.occlusion.frozen_at, view.occlusion.culled), (Some(before.camera.eye), Culled::Ghosted));
    assert!(view.camera.eye.distance(before.camera.eye) > 30.0);
    window.assert_shows("What the game draws");
    window.click("Back to the game's view");
    assert_eq!(*window.view(), before);
}

#[test]
fn a_newcomer_switches_occlusion_off() {
    let (mut window, _folder) = first_start();
    assert!(culled(&window) > 100);
    window.click("Off");
    assert_eq!(culled(&window), 0);
}

#[test]
fn a_newcomer_clicks_something_and_reads_about_it() {
    let (mut window, _folder) = first_start();
    window.click("The level");
    let selected = *window.view().selection.first().unwrap();
    window.assert_shows(&selected.to_string());
    window.assert_shows("Drawn.");
    window.click("Record and bytes");
    window.assert_shows("lump");
}

#[test]
fn the_tour_leads_through_every_stop_to_the_users_own_disc() {
    let (mut window, _folder) = first_start();
    window.click("Take the tour");
    while window.shows("Next stop") {
        window.click("Next stop");
    }
    window.assert_shows("Now your own disc");
    assert_eq!(window.complaints(), [""; 0]);
}

#[test]
fn the_last_level_asked_for_wins_and_the_old_one_is_freed() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    let old = std::sync::Arc::downgrade(window.world().loaded().unwrap());
    send(window.harness.state_mut().world_mut(), Open::Level(1));
    window.send(Open::Level(2));
    assert_eq!((window.view().level, old.strong_count()), (Some(2), 0));
}

#[test]
fn no_entity_of_the_last_level_stays() {
    let (mut window, _folder) = with_disc(Game::Rac1, 1);
    window.send(Open::Level(0));
    let world = window.harness.state_mut().world_mut();
    let objects = world.query::<&racview::stage::LevelObject>().iter(world).count();
    assert_eq!(objects, window.level().scenery().len());
}

#[test]
fn a_level_opens_where_it_was_left() {
    let (mut window, _folder) = with_disc(Game::Rac1, 0);
    let eye = window.view().camera.eye + Vec3::Z;
    window.send(Navigate::StandAt(eye));
    window.send(Open::Level(1));
    window.send(Open::Level(0));
    assert_eq!(window.view().camera.eye, eye);
}

#[test]
fn a_lost_camera_is_offered_the_way_back() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.look(Vec3::splat(900.0), Vec3::splat(901.0));
    window.click("Back to the level");
    assert!(!window.shows("out of sight."));
}

#[test]
fn the_wheel_comes_closer_at_rest_and_sets_the_speed_in_flight() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let distance = window.view().camera.eye.distance(the_crate());
    window.send(Controls { wheel: 1.0, ..Controls::default() });
    assert!(window.view().camera.eye.distance(the_crate()) < distance);
    assert!(window.get::<Speed>().is_usual());
    window.send(Controls { wheel: 1.0, is_holding: true, ..Controls::default() });
    assert!(!window.get::<Speed>().is_usual());
}

#[test]
fn no_speed_crosses_the_level_at_a_tap_and_home_resets_it() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.send(SetSpeed::To(1e6));
    assert!(window.get::<Speed>().get() < window.level().playable_bounds().size().max_element());
    window.key(Key::Home);
    assert!(window.get::<Speed>().is_usual());
}

#[test]
fn a_pinch_halves_a_map() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.key(Key::T);
    let height = window.view().camera.ortho.unwrap();
    window.send(Controls { zoom: 2.0_f32.ln(), ..Controls::default() });
    assert!((window.view().camera.ortho.unwrap() - height / 2.0).abs() < 1e-3);
}

#[test]
fn a_drag_to_the_right_turns_to_the_right() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let before = window.view().camera;
    window.send(Controls { look: Vec2::new(50.0, 0.0), ..Controls::default() });
    assert!(window.view().camera.forward().dot(before.right()) > 0.1);
}

#[test]
fn orbit_and_map_exclude_each_other() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    for key in [Key::R, Key::T, Key::R] {
        window.key(key);
        let modes = (window.get::<Navigation>().is_orbiting(), window.view().camera.ortho.is_some());
        assert_eq!(modes, (key == Key::R, key == Key::T));
    }
}

#[test]
fn a_click_selects_at_any_scale() {
    for pixels_per_point in [1.0, 1.5, 2.0] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = Window::new(folder.path(), pixels_per_point);
        window.open_level(folder.path(), &walls::sound());
        window.face_the_crate();
        window.click_at(the_crate() + vec3(-1.0, 0.8, 0.8));
        assert_eq!(window.view().selection, [Hall::Solid.crate_()].into());
    }
}

#[test]
fn a_frozen_mask_stays_while_the_camera_leaves() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let inside = culled(&window);
    window.click("Frozen");
    window.send(Navigate::StandAt(Vec3::splat(100.0)));
    assert_eq!(culled(&window), inside);
    window.click("On");
    window.assert_shows("outside the grid");
}

#[test]
fn a_culled_object_is_still_culled_when_the_camera_has_gone_to_it() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.send(Select::Only(Hall::Glass.statue()));
    window.key(Key::F);
    window.assert_shows("Culled.");
}

#[test]
fn a_culled_object_leads_to_a_cell_that_shows_it() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.send(Select::Only(Hall::Glass.statue()));
    window.click("Cell, mask and bit");
    window.click("Go to the nearest");
    window.assert_shows("Drawn.");
}

#[test]
fn a_count_of_culled_objects_lists_them() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    let ties = window.get::<CullingStats>().of(Kind::Tie).culled.objects;
    window.click("Ties culled");
    window.find(&format!("{ties} found"));
}

#[test]
fn a_level_with_no_occlusion_says_so() {
    let (window, _folder) = in_the_halls(&racview_pack::Level { occlusion: None, ..walls::sound() });
    window.assert_shows("has no occlusion data");
}

#[test]
fn every_mode_shows_in_the_view_and_can_be_left_from_there() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    type Enter = fn(&mut View);
    let modes: [(Enter, &str, &str); 8] = [
        (|view| view.occlusion.grid = GridView::Seeing, "The cells that show", "Put away"),
        (|view| view.occlusion.culled = Culled::XRay, "shows through walls", "Leave it out"),
        (|view| view.style.detail = Detail::Game, "Detail: game", "Reset"),
        (|view| view.style.shading = Shading::Normals, "Shading: normals", "Reset"),
        (|view| view.layers.set(Layer::Ties, false), "Without ties", "Bring back"),
        (|view| view.layers.set(Layer::Paths, true), "With paths", "Put away"),
        (|view| view.mission_filter = Some(3), "Only the mobys of mission 3", "Show all"),
        (|view| view.hidden = [Hall::Solid.statue()].into(), "1 hidden", "Show all"),
    ];
    let plain = window.view().clone();
    for (enter, text, way_out) in modes {
        window.edit_view(enter);
        window.assert_shows(text);
        window.click(way_out);
        assert_eq!(*window.view(), plain, "{text}");
    }
}

#[test]
fn two_clicks_measure_a_gap_and_select_nothing() {
    let (mut window, _folder) = in_the_halls(&walls::sound());
    window.press(Modifiers::NONE, Key::M);
    window.click_at(the_crate() + vec3(-1.0, 0.0, 0.0));
    window.click_at(the_crate() + vec3(0.0, 0.0, 1.0));
    window.assert_shows("Distance 1.41");
    assert!(window.view().selection.is_empty());
}

#[test]
fn a_mouse_that_is_put_back_in_the_middle_goes_on_from_there() {
    let (mut track, middle) = (Track::default(), Vec2::new(400.0, 300.0));
    track.moved_to(Vec2::new(790.0, 300.0));
    track.warp(middle);
    assert_eq!(track.moved_to(middle), Vec2::ZERO);
    assert_eq!(track.moved_to(middle + Vec2::X), Vec2::X);
}

#[test]
fn a_pen_at_the_edge_turns_only_as_far_as_it_moves() {
    let (mut track, middle) = (Track::default(), Vec2::new(400.0, 300.0));
    track.moved_to(Vec2::new(780.0, 300.0));
    for x in [781.0, 782.0, 783.0] {
        if track.warp(middle) {
            track.moved_to(middle);
        }
        assert_eq!(track.moved_to(Vec2::new(x, 300.0)), Vec2::X);
    }
}

#[test]
fn seeing_what_is_culled_has_much_of_that_in_plain_sight() {
    let (mut window, _folder) = first_start();
    window.click("See what is culled");
    let scene = window.scene();
    let pixels = (0..100u8).map(|index| Vec2::new((index % 10).into(), (index / 10).into()) + 0.5);
    let picks = pixels.filter_map(|pixel| scene.pick(pixel, Vec2::splat(10.0), 0.0));
    let culled = picks.filter(|pick| scene.is_culled(scene.level.object(pick.id).unwrap())).count();
    assert!(culled > 30, "{culled}% of the picture");
}

#[test]
fn the_fog_is_cleared_to_see_what_is_culled_and_is_back_in_the_next_level() {
    let (mut window, _folder) = with_disc(Game::Rac1, 1);
    window.key(Key::V);
    assert!(!window.view().layers.has(Layer::Fog));
    assert!(!window.shows("Without fog"));
    window.send(Open::Level(2));
    assert!(window.view().layers.has(Layer::Fog));
}

#[test]
fn the_welcome_ends_with_a_click_in_the_users_own_disc() {
    let (mut window, folder) = first_start();
    window.open_level(folder.path(), &walls::sound());
    window.assert_shows("Welcome to racview");
    window.send(Select::Only(Hall::Solid.statue()));
    window.key(Key::Escape);
    assert!(!window.shows("Welcome to racview"));
}
