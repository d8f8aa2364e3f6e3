//! The readers on bytes that the test discs lack: worked examples, retail oddities, limits and corruption.

mod corruption;
mod examples;
pub mod harness;
mod limits;
mod oddities;
mod outside;
mod retail;
mod text_harness;

use glam::{Affine3A, IVec3, Quat, Vec3, vec3};
use racview::Game;
use racview::internal::format::bytes::LumpId;
use racview::internal::level::Level;
use racview_pack::{self, Mesh};

fn floor(height: f32) -> Mesh {
    Mesh::quad([vec3(0., 0., height), vec3(8., 0., height), vec3(8., 8., height), vec3(0., 8., height)], 0)
}

fn cube() -> Mesh {
    Mesh::cuboid(-Vec3::ONE, Vec3::ONE, 0)
}

/// A cube on one joint. Its second sequence is packed where the game can pack.
fn turning_class(number: i32) -> racview_pack::MobyClass {
    let class = racview_pack::MobyClass {
        joints: vec![racview_pack::Joint::at(None, Vec3::ZERO)],
        ..racview_pack::MobyClass::new(number, cube())
    };
    let frame = |turn: f32| {
        let mut key = class.rest_key();
        key[0].rotation = Quat::from_rotation_z(turn);
        key[0].translation.z = turn;
        racview_pack::Frame { ticks: 30, key }
    };
    let sequence = |packed| racview_pack::Sequence { frames: vec![frame(0.0), frame(1.0)], packed };
    racview_pack::MobyClass { sequences: vec![sequence(false), sequence(true)], ..class }
}

/// A floor 2 units up with collision, a tie, a moby of class 500, and one cell of occlusion that hides them all.
pub fn small_level(number: u32) -> racview_pack::Level {
    let mut collision = racview_pack::Collision::default();
    collision.add_mesh(&floor(2.0), racview_pack::collision::ORDINARY);
    racview_pack::Level {
        number,
        textures: vec![racview_pack::Texture::solid([200, 100, 50, 255])],
        terrain: vec![racview_pack::Fragment { bit: Some(1), ..racview_pack::Fragment::new(floor(2.0)) }],
        collision: vec![collision],
        occlusion: Some(racview_pack::Occlusion {
            cells: vec![(IVec3::ONE, racview_pack::occlusion::mask_of([]))],
            octants: None,
        }),
        tie_classes: vec![racview_pack::TieClass { number: 7, lods: vec![cube()], ..Default::default() }],
        ties: vec![racview_pack::Tie {
            bit: Some(2),
            ..racview_pack::Tie::new(7, Affine3A::from_translation(Vec3::splat(3.0)))
        }],
        moby_classes: vec![turning_class(500)],
        mobys: vec![racview_pack::Moby { bit: Some(3), ..racview_pack::Moby::new(500, vec3(3.0, 5.0, 30.0)) }],
        ..Default::default()
    }
}

fn set<T: bytemuck::Pod>(bytes: &mut [u8], at: usize, value: T) {
    bytes[at..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}

fn bytes_of<T: bytemuck::Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

/// Loads a level again after a change to one of its lumps.
fn edited(level: &Level, lump: LumpId, change: impl FnOnce(&mut Vec<u8>)) -> Level {
    let mut lumps = level.lumps.clone();
    change(&mut lumps.all.get_mut(&lump).unwrap().bytes);
    Level::from_lumps(lumps).unwrap()
}

/// A word of the core index.
fn core_word(level: &Level, at: usize) -> usize {
    level.lumps.bytes(LumpId::CoreIndex).u32(at).unwrap()
}

/// Loads a level that must have no problem.
#[track_caller]
fn sound(level: &racview_pack::Level, game: Game) -> Level {
    let level = level.load(game).unwrap();
    assert_eq!(racview::internal::base::problem::warnings(&level.check_everything()), [""; 0]);
    harness::assert_drawable(&level);
    level
}

#[track_caller]
fn assert_one_problem(problems: impl AsRef<[String]>, words: &str) {
    let problems = problems.as_ref();
    assert!(matches!(problems, [only] if only.contains(words)), "{problems:?} should be {words:?}");
}
