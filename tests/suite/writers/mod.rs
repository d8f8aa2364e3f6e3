//! What the writers write, the readers read back: every format, in every game.

mod animation;
mod bake;
mod containers;
mod geometry;
mod placement;

use fastrand::Rng;
use glam::{Vec3, vec2, vec3};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use racview::Game;
use racview::internal::format::material::{Material, Paint};
use racview::internal::level::Level;
use racview_pack::{self, Mesh, Texture, Vertex};

/// Runs a check on seeded cases in each game.
fn for_all_games(cases: u32, check: impl Fn(Game, &mut Rng)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let run = |seed| {
        for game in Game::ALL {
            check(game, &mut Rng::with_seed(seed));
        }
        Ok(())
    };
    TestRunner::new(config).run(&proptest::num::u64::ANY, run).unwrap();
}

fn load(level: &racview_pack::Level, game: Game) -> Level {
    let read = level.load(game).unwrap();
    assert_eq!(read.problems(), [], "{game}");
    read
}

fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    (vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

/// Four pictures that the formats hold exactly. Each is smooth, because RAC4's reader judges some orders by that.
fn textures(rng: &mut Rng) -> Vec<Texture> {
    let texture = |number: u8| {
        let (width, height, alpha) =
            (8 << rng.usize(..4), 8 << rng.usize(..4), [255, 2 * rng.u8(..128)][rng.usize(..2)]);
        Texture::from_fn(width, height, |x, y| {
            [(x * 16 / width * 16) as u8, (y * 16 / height * 16) as u8, number, alpha]
        })
    };
    (0..4).map(texture).collect()
}

/// A rough sheet of quads with seams and changes of material. `dress` changes each corner that quads share.
fn sheet(rng: &mut Rng, side: usize, mut dress: impl FnMut(&mut Rng, &mut Vertex)) -> Mesh {
    let corner = |i: usize| {
        let (x, y) = ((i % (side + 1)) as f32, (i / (side + 1)) as f32);
        let (position, normal) = (vec3(x, y, 0.0) + point(rng, 0.3), (point(rng, 0.6) + Vec3::Z).normalize());
        let mut vertex = Vertex { position, normal, uv: vec2(x, y) / 4.0 - 1.0, ..Vertex::default() };
        dress(rng, &mut vertex);
        vertex
    };
    let corners: Vec<_> = (0..(side + 1).pow(2)).map(corner).collect();
    let (mut mesh, mut material) = (Mesh::default(), Material::new(Paint::Slot(0)));
    for first in (0..side * (side + 1)).filter(|i| i % (side + 1) < side) {
        if rng.u8(..6) == 0 {
            material = Material { clamp: [rng.bool(), false], ..Material::new(Paint::Slot(rng.u16(..4))) };
        }
        let shift = if rng.u8(..5) == 0 { 0.5 } else { 0.0 };
        let quad = [0, 1, side + 2, side + 1].map(|step| corners[first + step]);
        mesh.push_quad(material, quad.map(|vertex| Vertex { uv: vertex.uv + shift, ..vertex }));
    }
    mesh
}
