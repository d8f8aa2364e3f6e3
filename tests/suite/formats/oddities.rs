//! The irregular data that retail levels are known to hold. Those of tables of contents and of level files are with
//! the tests of inputs.

use glam::{Affine3A, Mat3, Vec3, vec3};
use racview::internal::format::bytes::LumpId;
use racview::internal::format::core_index::{self, texture_entry};
use racview::internal::format::gameplay::Section;
use racview::internal::format::gameplay::records::{moby, settings, tie};
use racview::internal::format::material::Paint;
use racview::internal::format::{self, tfrag};
use racview::internal::level::{Kind, Level, ObjectId, Shape, TextureTable};
use racview::{Game, OutsideRule};
use racview_pack::{self, Fields};

use super::{assert_one_problem, bytes_of, core_word, cube, edited, floor, set, small_level, sound};

/// How many fragments, ties and mobys show from the level's one cell.
fn shown(level: &Level) -> [usize; 3] {
    let visible = level.visible_from([6.0; 3], OutsideRule::All);
    [visible.tfrags.len(), visible.ties.len(), visible.mobys.len()]
}

fn load(lumps: racview_pack::Lumps) -> Level {
    let number = lumps.number;
    racview_pack::Disc::new(lumps.game, vec![lumps]).open().unwrap().load(number).unwrap()
}

#[test]
fn no_occlusion_with_garbage_for_mappings_and_no_sky() {
    assert_eq!(shown(&sound(&small_level(10), Game::Rac2)), [0; 3]);
    let garbage = vec![(Section::OcclusionMappings, vec![0xCD; 64])];
    let level = sound(&racview_pack::Level { occlusion: None, sections: garbage, ..small_level(10) }, Game::Rac2);
    assert!(level.occlusion.is_none());
    assert!(level.sky.is_empty());
    assert_eq!(shown(&level), [1; 3]);
    let no_cells = racview_pack::Level { occlusion: Some(Default::default()), ..small_level(10) };
    assert_eq!(shown(&sound(&no_cells, Game::Rac2)), [1; 3]);
}

#[test]
fn odd_occlusion_records() {
    let with = |ties: &[[i32; 2]], mobys: &[[i32; 2]]| {
        let sections = vec![(Section::OcclusionMappings, racview_pack::occlusion::mappings([&[[1, 2]], ties, mobys]))];
        shown(&sound(&racview_pack::Level { sections, ..small_level(2) }, Game::Rac2))
    };
    assert_eq!(with(&[[-1, 0]], &[[3, -1]]), [0, 1, 1]);
    assert_eq!(with(&[[-1, 0], [2, 0]], &[[3, 0], [-1, 0]]), [0, 0, 1], "the last record wins");
    assert_eq!(with(&[], &[]), [0, 1, 1]);

    // No moby takes part, and their count is garbage.
    let sections = vec![(Section::OcclusionMappings, bytes_of(&[1, 0, i32::MAX, 0, 1, 2]))];
    let mut level = racview_pack::Level { sections, ..small_level(2) };
    level.mobys[0].bit = None;
    assert_eq!(shown(&sound(&level, Game::Rac3)), [0, 1, 1]);
}

#[test]
fn unset_background_stray_ship_and_negative_fog() {
    let settings_fields = Fields::new()
        .with(settings::BACKGROUND, [-1, 77, 77])
        .with(settings::FOG_COLOUR, [105, 127, 180])
        .with(settings::FOG_INTENSITIES, [255.0, -0.001])
        .with(settings::SHIP_POSITION, [20.0; 3]);
    let level = sound(&racview_pack::Level { settings_fields, ..small_level(0) }, Game::Rac1);
    assert_eq!((level.settings.background, level.settings.fog.unwrap().intensities), ([0; 3], [255.0, 0.0]));
    assert_eq!(level.bounds().max, vec3(8.0, 8.0, 2.0), "the ship is no part of the level's extent");
}

#[test]
fn menus_and_lumps_that_are_absent_or_only_a_header() {
    for game in Game::ALL {
        assert_eq!(sound(&racview_pack::Level::default(), game).counts().placed_triangles, 0);
        let level =
            racview_pack::Level { terrain: vec![racview_pack::Fragment::new(floor(0.0))], ..Default::default() };
        let level = edited(&sound(&level, game), LumpId::Gameplay, |file| file.fill(0));
        assert_eq!((level.counts().placed_triangles, level.problems()), (2, &[][..]));
    }
    let mut file = small_level(0).file(Game::Rac4).unwrap();
    // The container starts at 0x1000. Its gameplay becomes a bare header, and both copies of its art go.
    let gameplay = 0x1000 + bytemuck::pod_read_unaligned::<u32>(&file[0x1060..0x1064]) as usize;
    set(&mut file, gameplay + 3, 0x10u32);
    set(&mut file, 0x1058, [-1, 0]);
    set(&mut file, 0xC60, [0, 0]);
    let level = crate::common::open_bytes(file).unwrap().load(0).unwrap();
    assert_eq!((level.problems(), level.scenery().len()), (&[][..], 1));
}

#[test]
fn one_bad_fragment_costs_only_itself() {
    let mut level = small_level(23);
    level.terrain = vec![level.terrain[0].clone(); 3];
    level.terrain[1].fields = Fields::new().with(tfrag::header::LIST_C, 0xFFFF);
    let level = level.load(Game::Rac3).unwrap();
    assert_one_problem(level.warnings(), "tfrag:1 skipped");
    assert_eq!(level.of_kind(Kind::Tfrag).iter().map(|fragment| fragment.triangles).collect::<Vec<_>>(), [2, 0, 2]);
}

/// Chunk 1 lies beyond x = 2, where the tie is.
fn two_chunks(number: u32) -> racview_pack::Level {
    let mut level = small_level(number);
    level.terrain.push(racview_pack::Fragment { chunk: 1, ..racview_pack::Fragment::new(floor(9.0)) });
    level.settings.chunk_planes = vec![(Vec3::splat(2.0), Vec3::X)];
    level
}

#[test]
fn later_chunks_that_are_empty_or_unusable() {
    let whole = sound(&two_chunks(8), Game::Rac3);
    assert_eq!((whole.chunk_at(Vec3::splat(5.0)), whole.of_kind(Kind::Tie)[0].chunk), (Some(1), 1));
    for (terrain, problems) in [(Vec::new(), 0), (vec![0xCD; 256], 1)] {
        let mut lumps = two_chunks(8).lumps(Game::Rac3).unwrap();
        lumps.chunks[1] = racview_pack::Chunk { terrain, collision: Vec::new() };
        let level = load(lumps);
        assert_eq!((level.counts().tfrags, &level.chunks[..], level.problems().len()), (1, &[0][..], problems));
        assert_eq!((level.chunk_at(Vec3::splat(5.0)), level.of_kind(Kind::Tie)[0].chunk), (Some(0), 0));
    }
}

#[test]
fn the_battledome_never_shows_only_chunk_0() {
    for (number, chunk) in [(41, None), (61, None), (1, Some(0))] {
        let level = sound(&two_chunks(number), Game::Rac4);
        assert_eq!((level.chunk_at(Vec3::ZERO), level.counts().tfrags), (chunk, 2));
    }
}

#[test]
fn offset_0_is_not_absent_for_terrain_and_chrome() {
    let level = &crate::common::levels().iter().find(|(level, _)| level.game() == Game::Rac2).unwrap().0;
    assert_eq!([0x08, 0x90, 0x94].map(|at| core_word(level, at)), [0; 3]);
    assert!(level.counts().tfrags > 0);
    assert!(level.find_texture(TextureTable::Chrome, 0).is_some());
}

#[test]
fn mobys_with_nothing_to_draw_are_markers() {
    let mut level = small_level(1);
    let ratchet = racview_pack::MobyClass { lods: Vec::new(), ..super::turning_class(0) };
    // Its counts of packets are not 0, but it has no table of them.
    let fields = Fields::new().with(format::moby::header::PACKET_TABLE, 0);
    let no_table = racview_pack::MobyClass { fields, ..racview_pack::MobyClass::new(2, cube()) };
    level.moby_classes = vec![ratchet, racview_pack::MobyClass { number: 1, ..Default::default() }, no_table];
    level.mobys = (0..4).map(|class| racview_pack::Moby::new(class, Vec3::ONE)).collect();
    for game in Game::ALL {
        assert!(sound(&level, game).of_kind(Kind::Moby).iter().all(|moby| moby.shape == Shape::Marker));
    }
}

#[test]
fn faces_on_an_empty_texture_slot_are_untextured() {
    let level =
        racview_pack::Level { textures: Vec::new(), terrain: Vec::new(), tie_classes: Vec::new(), ..small_level(1) };
    let level = sound(&level, Game::Rac4);
    let model = level.mesh_model(&level.of_kind(Kind::Moby)[0]).unwrap();
    let paint = model.lods[0].parts[0].material.paint;
    assert_eq!((paint, level.texture_of(model, paint), model.triangle_count()), (Paint::Slot(0), None, 12));
}

#[test]
fn an_unreadable_skeleton_or_first_frame_leaves_the_mesh_unposed() {
    let whole = sound(&small_level(1), Game::Rac2);
    let model = whole.models.iter().find(|model| model.kind == Kind::Moby).unwrap();
    let (class, sequence) = (model.header.unwrap().span.offset, model.rig.as_ref().unwrap().sequences[0].start);
    let hierarchy = class + whole.lumps.bytes(LumpId::CoreData).u32(class + 0x18).unwrap();
    for (at, word, words) in
        [(hierarchy + 12, 0x7000_0400u32, "skeleton skipped"), (sequence + 0x1C, 0x3FFF_FFF0, "rest pose")]
    {
        let level = edited(&whole, LumpId::CoreData, |data| set(data, at, word));
        assert_one_problem(level.warnings(), words);
        let model = level.mesh_model(&level.of_kind(Kind::Moby)[0]).unwrap();
        assert_eq!((model.triangle_count(), model.rest_skin().len()), (12, 0));
    }
}

#[test]
fn frames_flagged_in_their_top_four_bits_play() {
    let level = sound(&small_level(1), Game::Rac3);
    let rig = level.models.iter().find_map(|model| model.rig.as_ref()).unwrap();
    assert_eq!(level.lumps.bytes(LumpId::CoreData).u32(rig.sequences[1].start + 0x1C).unwrap() >> 28, 0xF);
    let [plain, packed] = [0, 1].map(|number| rig.pose(&level.lumps, number, 0.25).unwrap().skin[0]);
    assert!(plain.abs_diff_eq(packed, 1e-3), "{packed}");
    assert!((packed.translation.z - 0.5).abs() < 1e-3, "{packed}");
}

#[test]
fn rooted_mobys_stand_on_the_ground_unless_their_distance_is_unset() {
    let height = |game, position, distance| {
        let fields = Fields::new().with(moby::IS_ROOTED, 1).with(moby::ROOTED_DISTANCE, distance);
        let level = racview_pack::Level {
            mobys: vec![racview_pack::Moby { fields, ..racview_pack::Moby::new(500, position) }],
            ..small_level(1)
        };
        sound(&level, game).of_kind(Kind::Moby)[0].position().z
    };
    let above = vec3(3.0, 5.0, 30.0);
    assert_eq!(Game::ALL.map(|game| height(game, above, 0.25)), [2.25; 4]);
    assert_eq!(height(Game::Rac1, above.with_z(1.9), 0.0), 2.0, "placed a hair under the ground");
    assert_eq!(height(Game::Rac1, above.with_x(50.0), 0.0), 30.0, "there is no ground");
    assert_eq!([height(Game::Rac2, above, f32::INFINITY), height(Game::Rac4, above, -1.0)], [30.0; 2]);
    assert_eq!(format::record::read_json::<f32>(&f32::INFINITY.to_le_bytes()), "inf");
}

#[test]
fn matrices_that_shear_and_mirror_with_any_last_element() {
    let matrix =
        Affine3A::from_mat3_translation(Mat3::from_cols(-Vec3::X, vec3(0.5, 2.0, 0.0), Vec3::Z), Vec3::splat(9.0));
    for last in [0.01, 0.0] {
        let mut stored = glam::Mat4::from(matrix).to_cols_array_2d();
        stored[3][3] = last;
        let ties = vec![racview_pack::Tie {
            fields: Fields::new().with(tie::MATRIX, stored),
            ..racview_pack::Tie::new(7, matrix)
        }];
        let (shrubs, cuboids) = (vec![racview_pack::Shrub::new(1, matrix)], vec![matrix]);
        let level = sound(&racview_pack::Level { ties, shrubs, cuboids, ..small_level(1) }, Game::Rac1);
        assert_eq!([Kind::Tie, Kind::Shrub, Kind::Cuboid].map(|kind| level.of_kind(kind)[0].matrix), [matrix; 3]);
        assert!(level.of_kind(Kind::Tie)[0].bounds.size().abs_diff_eq(vec3(3.0, 4.0, 2.0), 0.01));
    }
}

#[test]
fn textures_of_no_size_and_effects_of_minus_one_keep_the_numbering() {
    let mut level = small_level(1);
    level.textures.push(racview_pack::Texture::solid([1, 2, 3, 255]));
    level.terrain.push(racview_pack::Fragment::new(racview_pack::Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 1)));
    level.effect_textures = level.textures.clone();
    level.moby_classes[0].stashed = true;
    let whole = sound(&level, Game::Rac3);
    let first_entry = |table: format::record::Field<[u32; 2]>| core_word(&whole, table.offset(Game::Rac3).unwrap() + 4);
    let level = edited(&whole, LumpId::CoreIndex, |index| {
        let size = texture_entry::SIZE.offset(Game::Rac3).unwrap();
        set(index, first_entry(core_index::header::TERRAIN_TEXTURES) + size, [0i16; 2]);
        set(index, first_entry(core_index::header::EFFECT_TEXTURES), [-1; 4]);
    });
    assert_eq!(level.problems(), []);
    let colour = |table, index| level.find_texture(table, index).map(|found| level.textures[found].picture.rgba()[0]);
    for table in [TextureTable::Terrain, TextureTable::Effect] {
        assert_eq!([colour(table, 0), colour(table, 1)], [None, Some(1)]);
    }
    assert_eq!(colour(TextureTable::Moby, 0), Some(200), "its pixels are in the stash");
}

#[test]
fn groups_with_no_member_data_or_a_negative_offset_are_empty() {
    let sections = vec![
        (Section::TieGroups, bytes_of(&[1, 0, 0, 0, 0])),
        (Section::MobyGroups, bytes_of(&[2, 2, 0, 0, -1, 0, 0x8000])),
    ];
    let level = sound(&racview_pack::Level { sections, ..small_level(1) }, Game::Rac2);
    let members = |kind| level.of_kind(kind).iter().map(|group| group.members.len()).collect::<Vec<_>>();
    assert_eq!((members(Kind::TieGroup), members(Kind::MobyGroup)), (vec![0], vec![0, 1]));
}

#[test]
fn collision_cells_with_no_faces_and_no_hero_groups() {
    let whole = sound(&small_level(15), Game::Rac1);
    let block = [0x10u32, 0x2C, 0, 0, 0x1_0000, 2, 0x1_0000, 16, 0x1_0000, 24 << 8 | 1, 0, 0];
    let level = edited(&whole, LumpId::CoreData, |data| set(data, core_word(&whole, 0x14), block));
    let collision = &level.collision().chunks[0].1;
    assert_eq!((collision.stored.cells, collision.faces.len(), collision.hero_groups.len()), (1, 0, 0));
    assert_eq!(racview::internal::base::problem::warnings(&level.check_everything()), [""; 0]);
}

fn with_missions() -> racview_pack::Lumps {
    let mission = |number| racview_pack::Mission {
        number,
        classes: Vec::new(),
        mobys: vec![racview_pack::Moby::new(500, Vec3::ONE)],
    };
    racview_pack::Level { missions: vec![mission(8), mission(44)], moby_groups: vec![vec![0]], ..small_level(4) }
        .lumps(Game::Rac4)
        .unwrap()
}

#[test]
fn a_stray_mission_file_is_skipped_with_or_without_its_plain_copy() {
    let mut lumps = with_missions();
    set(&mut lumps.missions[1].instances, 0, 0x90u32);
    let mut file = lumps.file().unwrap();
    for _ in 0..2 {
        let source = crate::common::open_bytes(file.clone()).unwrap();
        assert_eq!(source.load(4).unwrap().lumps.missions, [8]);
        assert!(source.load_with_mission(4, Some(44)).is_err());
        file[0x60..0x460].fill(0);
    }
}

#[test]
fn a_mission_with_a_bare_class_file_and_links_to_missing_objects() {
    let mut lumps = with_missions();
    let instances = &mut lumps.missions[0].instances;
    // One group, of the mission's moby and of one that does not exist.
    let groups = instances.len() as u32;
    instances.extend(bytes_of(&[1u32, 4, 0, 0, 0, 0x8063_0001]));
    set(instances, 8, groups);
    lumps.missions[0].classes = vec![0xFF; 0x10];
    let level = racview_pack::Disc::new(Game::Rac4, vec![lumps]).open().unwrap().load_with_mission(4, Some(8)).unwrap();
    let added = &level.of_kind(Kind::Moby)[1];
    assert_eq!((level.problems(), &added.shape, added.group), (&[][..], &Shape::Mesh, Some(1)));
    assert_eq!(level.of_kind(Kind::MobyGroup)[1].members, [ObjectId::new(Kind::Moby, 1)]);
}

#[test]
fn a_mobys_register_numbers_are_not_checked_and_a_shrubs_are() {
    use racview::internal::format::material::{MOBY_ORDER, Material, SHRUB_ORDER};
    let complaints = |order| {
        let budget = Default::default();
        let mut decoder = racview::internal::format::Decoder::new(Game::Rac1, &budget);
        let record = racview::internal::format::bytes::Bytes::new(LumpId::CoreData, &[0; 0x40]);
        Material::read(record, order, &mut decoder).unwrap();
        decoder.complaints.len()
    };
    assert_eq!([complaints(MOBY_ORDER), complaints(SHRUB_ORDER)], [0, 1]);
}
