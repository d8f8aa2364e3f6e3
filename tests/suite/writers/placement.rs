//! Gameplay files, collision and occlusion.

use std::collections::HashMap;

use glam::{Affine3A, Mat3, Vec3, ivec3, vec3};
use racview::Game;
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::gameplay::records::{camera, environment_point, sound};
use racview::internal::format::gameplay::{Fog, Settings, placement};
use racview::internal::format::occlusion::{Mask, Octants};
use racview::internal::format::{Decoder, collision};
use racview::internal::level::lighting::{Light, LightSet};
use racview::internal::level::{Kind, Shape};
use racview_pack::{self, Area, Collision, Face, Fields, Fragment, Mesh, Moby, Occlusion, Path, Shrub, Tie};

use super::{for_all_games, load, point};

#[test]
fn instances_settings_and_markers_come_back() {
    for_all_games(5, |game, rng| {
        let mut matrix = || {
            let axes = Mat3::from_cols(point(rng, 1.0), point(rng, 1.0), point(rng, 1.0)) + Mat3::IDENTITY * 3.0;
            Affine3A::from_mat3_translation(axes, point(rng, 50.0))
        };
        let matrices = [(); 7].map(|()| matrix());
        let light = Light { colour: point(rng, 1.0), back: -rng.f32(), direction: point(rng, 1.0) };
        let pvar: Vec<u8> = (0..rng.usize(4..40)).map(|_| rng.u8(..)).collect();
        let moby = Moby {
            rotation: point(rng, 3.0),
            scale: 0.5 + rng.f32(),
            pvar,
            pvar_links: vec![0],
            ..Moby::new(5, point(rng, 9.0))
        };
        let path = Path { points: (0..rng.usize(2..6)).map(|_| point(rng, 9.0)).collect(), closed: rng.bool() };
        let fog = Some(Fog { colour: [1, 2, rng.u8(..)], distances: [8.0, 200.0], intensities: [255.0, 60.0] });
        let written = racview_pack::Level {
            settings: Settings {
                background: [9, 8, 7],
                fog,
                death_height: Some(3.0),
                ship: Some((Vec3::ONE, 2.0)),
                ..Default::default()
            },
            lights: vec![LightSet::default(), LightSet([light; 2])],
            ties: vec![Tie::new(3, matrices[0])],
            shrubs: vec![Shrub::new(4, matrices[1])],
            cuboids: vec![matrices[2]],
            spheres: vec![matrices[3]],
            cylinders: vec![matrices[4]],
            pills: vec![matrices[5]],
            transitions: vec![(matrices[6], Fields::new())],
            mobys: vec![Moby::new(6, Vec3::ONE), moby.clone()],
            paths: vec![Path::default(), path.clone()],
            grind_paths: vec![path.clone()],
            moby_groups: vec![vec![], vec![1, 0]],
            tie_groups: vec![vec![0]],
            areas: vec![Area { members: [vec![1], vec![0], vec![], vec![0], vec![]], ..Default::default() }],
            point_lights: vec![(vec3(4.0, 5.0, 6.0), 2.0, [255; 3])],
            cameras: vec![Fields::new().with(camera::POSITION, [4.0, 5.0, 6.0]).with(camera::PVAR, -1)],
            sounds: vec![Fields::new().with(sound::PVAR, -1).with(sound::CLASS, 12)],
            environment_points: vec![
                Fields::new()
                    .with(environment_point::POSITION, [4.0, 5.0, 6.0])
                    .with(environment_point::PACKED_POSITION, [16, 20, 24]),
            ],
            ..Default::default()
        };
        let level = load(&written, game);
        let last = |kind| level.of_kind(kind).last().unwrap_or_else(|| panic!("{game} has no {kind}"));
        let settings = &level.settings;
        assert_eq!((settings.background, settings.fog, settings.death_height), ([9, 8, 7], fog, Some(3.0)));
        assert_eq!((settings.ship, &level.light_sets), (written.settings.ship, &written.lights));
        let kinds = [Kind::Tie, Kind::Shrub, Kind::Cuboid, Kind::Sphere, Kind::Cylinder, Kind::Pill, Kind::Transition];
        for (kind, matrix) in kinds.into_iter().zip(matrices).take(game.pick([7, 7, 7, 6])) {
            assert!(last(kind).matrix.abs_diff_eq(matrix, 1e-3), "{game} {kind}");
        }
        assert_eq!(last(Kind::Moby).matrix, placement(moby.position.into(), moby.rotation.into(), moby.scale).unwrap());
        assert_eq!(level.lumps.at(last(Kind::Moby).pvar.unwrap()).unwrap().data(), moby.pvar);
        assert_eq!(last(Kind::Path).shape, Shape::Line { points: path.points.clone(), closed: false });
        assert_eq!(last(Kind::GrindPath).shape, Shape::Line { points: path.points, closed: path.closed });
        for kind in [Kind::PointLight, Kind::Camera, Kind::EnvironmentPoint] {
            assert_eq!(last(kind).position(), vec3(4.0, 5.0, 6.0));
        }
        assert_eq!((last(Kind::Sound).class, last(Kind::Moby).group), (Some(12), Some(1)));
        let members = |kind| last(kind).members.iter().map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(members(Kind::MobyGroup), ["moby:1", "moby:0"]);
        if game != Game::Rac1 {
            assert_eq!(members(Kind::TieGroup), ["tie:0"]);
            assert_eq!(members(Kind::Area), ["path:1", "cuboid:0", "cylinder:0"]);
        }
    });
}

#[test]
fn collision_keeps_each_face_once_with_its_side() {
    for_all_games(3, |game, rng| {
        let snapped = |point: Vec3| (point * 16.0).round() / 16.0;
        let face = |surface| {
            let (middle, count) = (point(rng, 40.0), rng.usize(3..=4));
            Face { corners: (0..count).map(|_| snapped(middle + point(rng, 7.0))).collect(), surface }
        };
        let faces: Vec<_> = (0..60).map(face).collect();
        let wall = [(); 3].map(|()| snapped(point(rng, 9.0) + 20.0));
        let bytes = Collision { faces: faces.clone(), hero_groups: vec![vec![wall]] }.bytes().unwrap();
        let budget = Default::default();
        let mut decoder = Decoder::new(game, &budget);
        let mut found = collision::read(Bytes::new(LumpId::CoreData, &bytes), &mut decoder).unwrap();
        found.faces.sort_by_key(|face| face.surface);
        assert_eq!((found.faces.len(), decoder.complaints), (60, vec![]));
        assert!(
            found
                .faces
                .iter()
                .zip(&faces)
                .all(|(after, before)| after.corners[..3 + usize::from(after.is_quad)] == before.corners)
        );
        assert_eq!(found.hero_groups[0].triangles, [wall]);
    });
}

#[test]
fn occlusion_keeps_its_cells_octants_and_bits() {
    for_all_games(5, |game, rng| {
        let masks = [(); 8].map(|()| Mask(std::array::from_fn(|_| rng.u8(..))));
        let cell = |_| (ivec3(rng.i32(..).rem_euclid(9), rng.i32(20..30), rng.i32(0..4)), masks[rng.usize(..8)]);
        let cells: HashMap<_, _> = (0..90).map(cell).collect();
        let bits = [(); 6].map(|()| Some(rng.i32(0..1023)).filter(|bit| bit % 5 > 0));
        let cube = || Fragment::new(Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 0));
        let written = racview_pack::Level {
            terrain: bits[..2].iter().map(|&bit| Fragment { bit, ..cube() }).collect(),
            ties: bits[2..4].iter().map(|&bit| Tie { bit, ..Tie::new(1, Affine3A::IDENTITY) }).collect(),
            mobys: bits[4..].iter().map(|&bit| Moby { bit, ..Moby::new(1, Vec3::ZERO) }).collect(),
            occlusion: Some(Occlusion {
                cells: cells.clone().into_iter().collect(),
                octants: Some(Octants { centre: Vec3::ONE, masks }),
            }),
            ..Default::default()
        };
        let level = load(&written, game);
        let occlusion = level.occlusion.as_ref().unwrap();
        let found: HashMap<_, _> =
            occlusion.grid.cells.iter().map(|cell| (cell.at, occlusion.grid.masks[cell.mask])).collect();
        assert!(found == cells);
        assert!(occlusion.grid.masks.len() <= 8);
        assert!(
            occlusion.octants.as_ref().is_some_and(|octants| octants.centre == Vec3::ONE && octants.masks == masks)
        );
        assert!(level.scenery().iter().map(|object| i32::from(object.bit())).eq(bits.map(|bit| bit.unwrap_or(1023))));
    });
}
