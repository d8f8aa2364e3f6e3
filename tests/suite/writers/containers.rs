//! Compression, level files, discs, chunks and missions.

use glam::Vec3;
use racview::Game;
use racview::internal::format::wad::decompress;
use racview::internal::level::Kind;
use racview_pack::{self, Collision, Disc, Fragment, Mesh, Mission, Moby, MobyClass, ShrubClass, TieClass, wad};

use super::{for_all_games, load, textures};
use crate::common::open_bytes;

fn cube() -> Mesh {
    Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 2)
}

#[test]
fn compression_survives_runs_noise_and_far_matches() {
    for_all_games(6, |_, rng| {
        let (mut data, size) = (Vec::new(), [0, 3, 600, 120_000][rng.usize(..4)]);
        while data.len() < size {
            let length = 1 + rng.usize(..[4, 30, 700][data.len() % 3]);
            let from = rng.usize(..=data.len());
            if from < data.len() && rng.bool() {
                for at in from..from + length {
                    data.push(data[at]);
                }
            } else {
                data.extend((0..length).map(|_| rng.u8(..)));
            }
        }
        assert!(decompress(&wad::compress(&data)).unwrap() == data);
    });
    assert!(wad::compress(&[7; 100_000]).len() < 1600);
}

#[test]
fn a_disc_lists_its_levels_and_tells_its_game() {
    for_all_games(3, |game, rng| {
        let mut numbers = rng.choose_multiple(0..60, 5);
        let level = |&number: &u32| {
            let terrain = vec![Fragment::new(cube()); number as usize % 4];
            racview_pack::Level { number, terrain, ..Default::default() }.lumps(game).unwrap()
        };
        let disc = Disc::new(game, numbers.iter().map(level).collect());
        let source =
            Disc { serial: "TEST_123.45".into(), is_pal: rng.bool(), long_headers: rng.bool(), ..disc }.open().unwrap();
        numbers.sort_unstable();
        assert_eq!((source.game(), source.serial()), (game, Some("TEST_123.45")));
        assert_eq!(source.levels().iter().map(|level| level.number).collect::<Vec<_>>(), numbers);
        assert!(numbers.iter().all(|&number| source.load(number).unwrap().counts().tfrags == number as usize % 4));
    });
}

#[test]
fn level_files_and_loose_classes_open_alone() {
    for game in Game::ALL {
        let level = racview_pack::Level { number: 4, terrain: vec![Fragment::new(cube())], ..Default::default() };
        let source = open_bytes(level.file(game).unwrap()).unwrap();
        assert_eq!((source.game(), source.load(4).unwrap().counts().placed_triangles), (game, 12));
        for (kind, class) in [
            (Kind::Tie, TieClass::new(1, cube()).bytes(game)),
            (Kind::Shrub, ShrubClass::new(1, cube()).bytes(game)),
            (Kind::Moby, MobyClass::new(1, cube()).bytes(game)),
        ] {
            assert_eq!(open_bytes(class.unwrap()).unwrap().load(0).unwrap().of_kind(kind)[0].triangles, 12);
        }
    }
}

#[test]
fn chunks_keep_their_own_terrain_and_collision() {
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let terrain = [0, 1, 1, 2].map(|chunk| Fragment { chunk, ..Fragment::new(cube()) }).into();
        let mut written =
            racview_pack::Level { terrain, collision: vec![Collision::default(); 3], ..Default::default() };
        written.collision[2].add_mesh(&cube(), 5);
        written.settings.chunk_planes = vec![(Vec3::X * 9.0, Vec3::X), (Vec3::Y * 9.0, Vec3::Y)];
        let level = load(&written, game);
        assert_eq!(level.of_kind(Kind::Tfrag).iter().map(|fragment| fragment.chunk).collect::<Vec<_>>(), [0, 1, 1, 2]);
        assert_eq!(level.settings.chunk_planes, written.settings.chunk_planes);
        assert_eq!(
            level.lumps.bytes(racview::internal::format::bytes::LumpId::ChunkCollision(2)).data(),
            written.collision[2].bytes().unwrap()
        );
    }
}

#[test]
fn missions_bring_their_own_classes_and_pictures() {
    let mission = |number| Mission {
        number,
        classes: vec![MobyClass::new(900, cube())],
        mobys: vec![Moby::new(900, Vec3::ONE); 2],
    };
    let written = racview_pack::Level {
        textures: textures(&mut fastrand::Rng::with_seed(1)),
        mobys: vec![Moby::new(1, Vec3::ZERO)],
        missions: vec![mission(3), mission(127)],
        ..Default::default()
    };
    let level = written.open(Game::Rac4).unwrap().load_with_mission(0, Some(127)).unwrap();
    assert_eq!((level.problems(), &level.lumps.missions[..]), (&[][..], &[3, 127][..]));
    assert_eq!(level.of_kind(Kind::Moby).iter().map(|moby| moby.triangles).collect::<Vec<_>>(), [0, 12, 12]);
    let texture = level.models[0].textures[0].unwrap();
    assert_eq!(level.textures[texture].picture.rgba(), written.textures[2].pixels.as_flattened());
}
