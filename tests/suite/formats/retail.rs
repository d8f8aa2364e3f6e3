//! What real maps and retail discs hold that the test discs do not.

use glam::{Affine3A, IVec3, Vec3, vec3};
use racview::internal::format::bytes::LumpId;
use racview::internal::format::gameplay::records::{moby, tie};
use racview::internal::format::gameplay::{Fog, Section};
use racview::internal::format::material::Paint;
use racview::internal::format::{self, tfrag};
use racview::internal::level::{Bangles, Kind, Level, ObjectId, Unseen};
use racview::internal::view::rules::framing;
use racview::internal::view::{Camera, Layer, Layers};
use racview::{Game, OutsideRule};
use racview_pack::{self, Fields};

use super::{cube, edited, floor, set, small_level, sound};
use crate::common::open_bytes;

fn bits(level: &Level, kind: Kind) -> Vec<u16> {
    level.of_kind(kind).iter().map(|object| object.bit()).collect()
}

#[test]
fn the_terrain_blocks_total_chooses_the_rule() {
    let mut level = small_level(1);
    let fragment = |bit, word| racview_pack::Fragment {
        bit: Some(bit),
        fields: Fields::new().with(tfrag::header::OCCLUSION_INDEX, word),
        ..racview_pack::Fragment::new(floor(2.0))
    };
    level.terrain = vec![fragment(5, 1), fragment(6, 0)];
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let level = sound(&level, game);
        let with_total =
            |total: u32| bits(&edited(&level, LumpId::CoreData, |data| set(data, 0xC, total)), Kind::Tfrag);
        assert_eq!([2, 0, 3].map(with_total), [[5, 6], [5, 6], [1023, 1023]], "{game}");
    }
    level.terrain[1].chunk = 1;
    assert_eq!(bits(&sound(&level, Game::Rac3), Kind::Tfrag), [6, 5]);
}

#[test]
fn keys_are_matched_as_each_game_does() {
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let mut level = small_level(1);
        level.ties = [-1, 0x4000, 0x3FFF]
            .map(|id| racview_pack::Tie { fields: Fields::new().with(tie::OCCLUSION_ID, id), ..level.ties[0].clone() })
            .into();
        level.mobys[0].fields = Fields::new().with(moby::UID, -2);
        let records = |ties: &[[i32; 2]]| {
            vec![(Section::OcclusionMappings, racview_pack::occlusion::mappings([&[[1, 2]], ties, &[[9, 0xFFFE]]]))]
        };
        level.sections = records(&[[4, 0x3FFF], [5, 0x4000], [6, -1]]);
        let read = sound(&level, game);
        assert_eq!((bits(&read, Kind::Tie), bits(&read, Kind::Moby)), (vec![1023, 1023, 4], vec![9]));
        level.sections = records(&[[4, -1], [5, 0x4000], [6, 0x3FFF]]);
        assert_eq!(bits(&sound(&level, game), Kind::Tie), if game == Game::Rac4 { [4, 5, 6] } else { [1023, 1023, 6] });
    }
}

#[test]
fn a_tiny_negative_fog_span_is_no_fog() {
    let [at_zero, slope] =
        Fog { colour: [0; 3], distances: [0.00076 / 1024.0, 5e-8 / 1024.0], intensities: [255.0, 140.0] }.ramp();
    assert!(at_zero + slope * 0.03 >= 255.0);
}

#[test]
fn an_enormous_inverse_bind_matrix_keeps_its_skeleton() {
    let level = sound(&small_level(1), Game::Rac1);
    let header = level.models.iter().find(|model| model.rig.is_some()).unwrap().header.unwrap().span.offset;
    let matrices = header + level.lumps.bytes(LumpId::CoreData).u32(header + 0x14).unwrap();
    let level = edited(&level, LumpId::CoreData, |data| set(data, matrices, 1.0e9f32));
    assert_eq!(level.check_everything(), []);
    let rig = level.mesh_model(&level.of_kind(Kind::Moby)[0]).unwrap().rig.as_ref().unwrap();
    assert_ne!(rig.pose(&level.lumps, 0, 0.25).unwrap(), rig.rest);
}

#[test]
fn either_byte_can_count_the_words_before_a_packed_sequences_base_pose() {
    let level = sound(&small_level(1), Game::Rac2);
    let rig = |level: &Level| level.models.iter().find_map(|model| model.rig.clone()).unwrap();
    let (start, wanted) = (rig(&level).sequences[1].start, rig(&level).pose(&level.lumps, 1, 0.25).unwrap());
    for counts in [[0u8, 2], [2, 0]] {
        let level = edited(&level, LumpId::CoreData, |data| set(data, start + 0x12, counts));
        assert_eq!(rig(&level).pose(&level.lumps, 1, 0.25).unwrap(), wanted, "{counts:?}");
    }
}

fn two_chunks(number: u32) -> racview_pack::Level {
    let mut level = small_level(number);
    level.settings.chunk_planes = vec![(vec3(100.0, 0.0, 0.0), Vec3::X)];
    let far = Affine3A::from_translation(vec3(200.0, 0.0, 0.0));
    level.terrain.push(racview_pack::Fragment { chunk: 1, ..racview_pack::Fragment::new(floor(2.0).transformed(far)) });
    level.ties.push(racview_pack::Tie::new(7, far));
    level
}

#[test]
fn the_camera_follows_only_into_a_chunk_with_terrain_and_the_others_instances_go() {
    let beyond = vec3(200.0, 4.0, 4.0);
    for game in [Game::Rac2, Game::Rac3, Game::Rac4] {
        let mut level = two_chunks(1);
        let read = sound(&level, game);
        let needed: Vec<_> = read.of_kind(Kind::Tie).iter().map(|tie| tie.needed_chunk()).collect();
        assert_eq!((read.chunk_at(beyond), needed), (Some(1), vec![Some(0), Some(1)]));
        level.terrain.pop();
        level.collision.push(racview_pack::Collision::default());
        let read = sound(&level, game);
        assert_eq!((read.chunk_at(beyond), &read.chunks[..], read.of_kind(Kind::Tie)[1].chunk), (Some(0), &[0][..], 0));
    }
}

#[test]
fn the_battledome_opens_on_its_arena() {
    let camera = framing::start(&sound(&two_chunks(41), Game::Rac4), Camera::default(), 1.5);
    let arena = camera.project(vec3(204.0, 4.0, 2.0), glam::Vec2::splat(100.0)).unwrap();
    assert!(arena.distance(glam::Vec2::splat(50.0)) < 20.0, "{camera:?}");
}

#[test]
fn a_level_opens_in_the_clear_and_its_map_takes_in_the_ties_but_no_backdrop() {
    let mut level = small_level(1);
    let boulder =
        Affine3A::from_scale_rotation_translation(Vec3::splat(3.0), glam::Quat::IDENTITY, vec3(6.0, 6.0, 6.0));
    level.ties.extend(
        [boulder, Affine3A::from_translation(vec3(30.0, 4.0, 2.0)), Affine3A::from_translation(Vec3::splat(900.0))]
            .map(|at| racview_pack::Tie::new(7, at)),
    );
    level.occlusion.as_mut().unwrap().cells =
        [1, 6].map(|x| (IVec3::new(x, 1, 1), format::occlusion::Mask::ALL)).into();
    let level = sound(&level, Game::Rac4);
    assert_eq!(framing::start(&level, Camera::default(), 1.5).eye, vec3(26.0, 6.0, 6.0));
    assert!((31.0..40.0).contains(&level.map_bounds().max.x), "{:?}", level.map_bounds());
}

#[test]
fn what_the_game_does_not_draw_starts_as_a_marker() {
    let first_moby = |game, change: &dyn Fn(&mut racview_pack::Level)| {
        let mut level = small_level(1);
        change(&mut level);
        level.load(game).unwrap().of_kind(Kind::Moby)[0].clone()
    };
    let with = |game, fields: Fields| first_moby(game, &|level| level.mobys[0].fields = fields.clone());
    for game in Game::ALL {
        assert_eq!(with(game, Fields::new()).unseen, None);
        assert_eq!(
            [0x01, 0x80].map(|mode| with(game, Fields::new().with(moby::MODE, mode)).unseen),
            [Some(Unseen::Mode); 2]
        );
        assert_eq!(with(game, Fields::new().with(moby::DRAW_DISTANCE, 0)).unseen, Some(Unseen::NoDrawDistance));
        let by_class =
            first_moby(game, &|level| level.moby_classes[0].fields = Fields::new().with(format::moby::header::MODE, 1));
        let mut layers = Layers::default();
        assert!(by_class.unseen == Some(Unseen::Mode));
        assert!(layers.stands_in_for(&by_class));
        layers.set(Layer::Unseen, true);
        assert!(!layers.stands_in_for(&by_class));
        let plain = cube().with_materials(|material| material.paint = Paint::Plain);
        assert_eq!(
            first_moby(game, &|level| level.moby_classes[0].lods = vec![plain.clone()]).unseen,
            Some(Unseen::Untextured)
        );
        let odd = with(game, Fields::new().with(moby::MODE, 0x8200));
        assert!(odd.is_additive);
        assert!(odd.matrix.y_axis == -glam::Vec3A::Y);
    }
    // The flags are at +0x08 in RAC1, and at +0x0C in RAC2.
    let waits = |game, at| with(game, Fields::new().at(at, 6)).unseen.is_some();
    assert_eq!([waits(Game::Rac1, 8), waits(Game::Rac2, 8), waits(Game::Rac2, 0xC)], [true, false, true]);

    let mut level = small_level(1);
    level.ties[0].fields = Fields::new().with(tie::DRAW_DISTANCE, 0);
    let fields = Fields::new().with(format::shrub::header::MODE, 1);
    level.shrub_classes.push(racview_pack::ShrubClass { number: 3, mesh: cube(), billboard: None, fields });
    level.shrubs.push(racview_pack::Shrub::new(3, Affine3A::IDENTITY));
    for game in Game::ALL {
        let level = sound(&level, game);
        let is_unseen = |kind| level.object(ObjectId::new(kind, 0)).unwrap().unseen.is_some();
        assert_eq!([Kind::Tie, Kind::Shrub].map(is_unseen), [game == Game::Rac1, true]);
    }
}

#[test]
fn only_the_first_of_alternative_bangles_is_worn() {
    let on_joint = |at: f32| {
        let mesh = cube().transformed(Affine3A::from_translation(Vec3::Z * at));
        [mesh.with_vertices(|vertex| vertex.skin = racview_pack::Vertex::rigid(1)), racview_pack::Mesh::default()]
    };
    let mut level = small_level(1);
    let joints = vec![racview_pack::Joint::at(None, Vec3::ZERO), racview_pack::Joint::at(Some(0), Vec3::Z)];
    level.moby_classes = vec![racview_pack::MobyClass {
        joints,
        bangles: [3.0, 3.1, 6.0].map(on_joint).into(),
        ..racview_pack::MobyClass::new(500, cube())
    }];
    let level = sound(&level, Game::Rac4);
    let model = level.mesh_model(&level.of_kind(Kind::Moby)[0]).unwrap();
    assert_eq!([Bangles::Worn, Bangles::All].map(|bangles| model.meshes(bangles).count()), [3, 4]);
}

#[test]
fn a_pair_can_name_a_header_at_the_end_of_the_image() {
    let mut image = small_level(7).image(Game::Rac3).unwrap();
    let pair = 1001 * 0x800 + 0x7400 + 8;
    let far = 3000 * 0x800;
    image.resize(far, 0);
    image.extend(small_level(8).file(Game::Rac3).unwrap());
    set(&mut image, pair, 3000u32);
    let level = open_bytes(image).unwrap().load(8).unwrap();
    assert_eq!(level.visible_from([6.0; 3], OutsideRule::All).cell, Some([1; 3]));
}
