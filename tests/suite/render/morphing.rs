//! At the game's detail, terrain and ties slide towards their next level of detail.

use glam::{Affine3A, Vec3, vec3};
use racview::Game;
use racview::internal::format::material::{Material, Paint};
use racview::internal::view::{Detail, View};
use racview_pack::{Fragment, Level, Mesh, Texture, Tie, TieClass, Triangle, Vertex};

use super::liquids::{assert_about, down_on};
use super::{Loadable, MIDDLE, middle, small};

/// The first slide runs from a depth of 20 to 40, and the second from there to 60.
const BASE: f32 = 10.0;

/// Triangles from one apex to each two neighbours of a chain of corners.
fn fan(apex: Vertex, chain: &[Vertex]) -> Mesh {
    let triangle =
        |pair: &[Vertex]| Triangle { material: Material::new(Paint::Slot(0)), corners: [apex, pair[0], pair[1]] };
    Mesh { triangles: chain.windows(2).map(triangle).collect() }
}

fn corner(x: f32, y: f32) -> Vertex {
    Vertex { position: MIDDLE + vec3(x, y, 0.0), ..Vertex::default() }
}

fn grey() -> Level {
    Level { textures: vec![Texture::solid([128, 128, 128, 255])], terrain_lod_distance: Some(BASE), ..Level::default() }
}

/// A triangle whose edge along X bulges by 1 at the middle detail, and whose half of that edge bulges again at the highest.
fn bulging_terrain() -> Level {
    let (apex, left, right) = (corner(0.0, -8.0), corner(-4.0, 0.0), corner(4.0, 0.0));
    let (first, second) = (Vertex { colour: [64; 3], ..corner(0.0, 1.0) }, corner(2.0, 1.0));
    let lods =
        vec![fan(apex, &[left, first, second, right]), fan(apex, &[left, first, right]), fan(apex, &[left, right])];
    Level { terrain: vec![Fragment { lods, ..Fragment::default() }], ..grey() }
}

fn view(x: f32, y: f32, depth: f32, detail: Detail) -> View {
    let mut view = down_on(MIDDLE + vec3(x, y, 0.0), depth, 0.0);
    view.style.detail = detail;
    view
}

/// Checks that an edge passes within 0.03 of a point, with the surface on its lower side in Y.
#[track_caller]
fn assert_edge(level: &Level, game: Game, detail: Detail, [x, y, depth]: [f32; 3]) {
    let level = level.loaded(game);
    let is_covered = [-0.03, 0.03].map(|offset| middle(&small(&level, &view(x, y + offset, depth, detail)))[0] > 0);
    assert_eq!(is_covered, [true, false], "{game}: the edge is not at ({x}, {y}) from {depth}");
}

#[test]
fn the_highest_details_vertices_slide_to_their_parents_midpoint_by_four_times_the_base() {
    for (y, depth) in [(1.0, 20.0), (0.75, 30.0), (0.5, 40.0)] {
        assert_edge(&bulging_terrain(), Game::Rac1, Detail::Game, [2.0, y, depth]);
    }
}

#[test]
fn the_middle_details_vertices_slide_by_six_times_the_base() {
    for (y, depth) in [(1.0, 40.0), (0.5, 50.0), (0.0, 60.0), (0.0, 90.0)] {
        assert_edge(&bulging_terrain(), Game::Rac3, Detail::Game, [0.0, y, depth]);
    }
}

#[test]
fn a_vertex_follows_parents_that_have_moved() {
    // The fragment is still at its highest detail here, and the parent has come a quarter of its way.
    assert_edge(&bulging_terrain(), Game::Rac2, Detail::Game, [2.0, 0.375, 45.0]);
}

#[test]
fn a_terrain_colour_slides_with_its_vertex() {
    let seen = middle(&small(&bulging_terrain().loaded(Game::Rac1), &view(0.0, 0.45, 50.0, Detail::Game)));
    assert_about(seen, [96; 3]);
}

#[test]
fn nothing_slides_at_a_fixed_detail() {
    assert_edge(&bulging_terrain(), Game::Rac1, Detail::Highest, [2.0, 1.0, 55.0]);
    assert_edge(&bulging_tie(), Game::Rac2, Detail::Highest, [0.0, 2.0, 30.0]);
}

/// An edge that bulges by 2 at the highest detail and by 1 at the middle one, on a tie of twice its class's size.
fn bulging_tie() -> Level {
    let own = |x: f32, y: f32| Vertex { position: vec3(x, y, 0.0) / 2.0, ..Vertex::default() };
    let lod = |bulge: f32| {
        let peak = Vertex { morph: vec3(0.0, -0.5, 0.0), ..own(0.0, bulge) };
        fan(own(0.0, -8.0), &[own(-6.0, 0.0), own(-4.0, 0.0), peak, own(4.0, 0.0), own(6.0, 0.0)])
    };
    let class = TieClass {
        number: 1,
        lods: vec![lod(2.0), lod(1.0), lod(0.0)],
        lod_distances: [20.0, 40.0, 60.0],
        ..TieClass::default()
    };
    let matrix = Affine3A::from_translation(MIDDLE) * Affine3A::from_scale(Vec3::splat(2.0));
    Level { tie_classes: vec![class], ties: vec![Tie::new(1, matrix)], ..grey() }
}

#[test]
fn a_ties_vertices_slide_between_the_distances_of_its_class() {
    for game in [Game::Rac1, Game::Rac4] {
        for (y, depth) in [(2.0, 15.0), (1.5, 30.0), (1.05, 39.0), (0.95, 41.0), (0.5, 50.0), (0.0, 70.0)] {
            assert_edge(&bulging_tie(), game, Detail::Game, [0.0, y, depth]);
        }
    }
}
