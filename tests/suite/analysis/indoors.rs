//! Where the audit looks from: halls that look like rocks count, and rocks do not.

use glam::{Affine3A, IVec3, Vec3, ivec3, vec3};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::format::occlusion::Mask;
use racview::internal::level::ray::RayScene;
use racview::internal::level::viewpoint::Viewpoint;
use racview::internal::level::{Kind, Level, ObjectId};
use racview::internal::tools::audit::{Audit, RayOptions};
use racview::internal::tools::sight::{Frame, Sight};
use racview_pack::occlusion::mask_of;
use racview_pack::{Collision, Fragment, Mesh, Moby, Occlusion, Texture, Tie, TieClass};

/// The middle of the yard's floor.
pub const MIDDLE: Vec3 = vec3(40.0, 40.0, 8.3);
pub const INDOOR_STATUE: ObjectId = ObjectId::new(Kind::Tie, 1);
const OUTDOOR_STATUE: ObjectId = ObjectId::new(Kind::Tie, 2);

pub fn floor() -> Mesh {
    Mesh::quad([(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, y)| MIDDLE + 12.0 * vec3(x, y, 0.0)), 0)
}

/// A yard with no collision, and a closed box on it whose normals point outwards. One statue stands in the box and
/// one outside, and every cell hides both.
pub fn yard_with_a_box(half_width: f32) -> racview_pack::Level {
    let tie = |class, bit, at| Tie { bit: Some(bit), ..Tie::new(class, Affine3A::from_translation(MIDDLE + at)) };
    let cells = (0..72).map(|i| (ivec3(7 + i % 6, 7 + i / 6 % 6, 2 + i / 36), mask_of([0, 1])));
    racview_pack::Level {
        textures: [[60, 140, 70, 255], [170, 170, 160, 255], [220, 30, 30, 255]].map(Texture::solid).into(),
        terrain: vec![Fragment { bit: Some(0), ..Fragment::new(floor()) }],
        tie_classes: vec![
            TieClass::new(1, Mesh::cuboid(vec3(-half_width, -half_width, -1.0), vec3(half_width, half_width, 9.0), 1)),
            TieClass::new(2, Mesh::cuboid(Vec3::ZERO, vec3(0.5, 0.5, 3.0), 2)),
        ],
        ties: vec![tie(1, 1, Vec3::ZERO), tie(2, 2, vec3(0.4, 0.4, 0.0)), tie(2, 3, vec3(10.0, 1.0, 0.0))],
        occlusion: Some(Occlusion { cells: cells.collect(), octants: None }),
        ..Default::default()
    }
}

/// Too small to pass for a room.
fn boulder() -> racview_pack::Level {
    yard_with_a_box(1.9)
}

fn audit(level: &Level) -> Audit {
    let mut audit = Audit::of_data(level);
    audit.cast_rays(level, &RayScene::new(level), RayOptions::default(), &Progress::default()).unwrap();
    audit
}

fn can_hold_camera(level: &racview_pack::Level, point: Vec3) -> bool {
    let level = level.load(Game::Rac3).unwrap();
    let cells: Vec<IVec3> = level.occlusion.as_ref().unwrap().grid.cells.iter().map(|cell| cell.at).collect();
    Sight::new(&level, &RayScene::new(&level), &cells).can_hold_camera(point)
}

const IN_THE_BOX: Vec3 = vec3(39.5, 39.5, 10.0);

#[test]
fn a_boulder_holds_no_camera() {
    assert!(!can_hold_camera(&boulder(), IN_THE_BOX));
}

#[test]
fn a_box_that_only_stands_on_the_collision_holds_a_camera() {
    let mut level = boulder();
    let mut collision = Collision::default();
    collision.add_mesh(&floor(), 0x1F);
    level.collision = vec![collision];
    assert!(can_hold_camera(&level, IN_THE_BOX));
}

#[test]
fn a_large_box_that_is_solid_holds_no_camera() {
    let mut level = yard_with_a_box(6.0);
    let mut collision = Collision::default();
    collision.add_mesh(&floor(), 0x1F);
    collision.add_mesh(&Mesh::cuboid(MIDDLE - vec3(6.0, 6.0, 1.0), MIDDLE + vec3(6.0, 6.0, 9.0), 0), 0x1F);
    level.collision = vec![collision];
    assert!(!can_hold_camera(&level, IN_THE_BOX));
}

#[test]
fn a_box_that_play_starts_in_holds_a_camera() {
    let mut level = boulder();
    level.mobys.push(Moby::new(0, MIDDLE - vec3(0.5, 0.5, 0.0)));
    assert!(can_hold_camera(&level, IN_THE_BOX));
}

#[test]
fn a_box_with_a_way_in_holds_a_camera() {
    let mut level = boulder();
    level.tie_classes[0].lods[0].triangles.retain(|triangle| triangle.corners[0].normal.x < 0.5);
    assert!(can_hold_camera(&level, IN_THE_BOX));
}

#[test]
fn holes_in_a_closed_hall_are_found_and_rank_last() {
    let holes = audit(&yard_with_a_box(6.0).load(Game::Rac4).unwrap()).rays.objects_with_holes;
    let holes: Vec<_> = holes.iter().map(|holed| (holed.worst.object(), holed.worst.looks_buried)).collect();
    assert_eq!(holes, [(OUTDOOR_STATUE, false), (INDOOR_STATUE, true)]);
}

#[test]
fn a_room_around_the_whole_level_hides_no_hole() {
    let audit = audit(&yard_with_a_box(30.0).load(Game::Rac4).unwrap());
    assert_eq!(audit.rays.hole_count, 2 * 72);
}

#[test]
fn a_level_whose_cells_all_look_buried_is_unchecked() {
    let mut level = boulder();
    level.occlusion.as_mut().unwrap().cells = vec![(ivec3(8, 8, 1), Mask::NONE), (ivec3(8, 8, 0), Mask::NONE)];
    level.terrain = vec![Fragment::new(floor().transformed(Affine3A::from_translation(Vec3::Z)))];
    let audit = audit(&level.load(Game::Rac4).unwrap());
    assert_eq!(audit.unchecked, ["no place for a camera was found in 2 of the 2 cells"]);
}

#[test]
fn a_thin_slit_in_front_of_a_large_object_is_measured_within_a_tenth() {
    let eye = MIDDLE + 10.0 * Vec3::Z;
    let wall = |left: f32, right: f32, distance: f32| {
        let corners = [(left, -9.0), (right, -9.0), (right, 9.0), (left, 9.0)];
        Mesh::quad(corners.map(|(x, z)| vec3(x, distance, z)), 0)
    };
    for share in [0.0007, 0.001, 0.0014, 0.01] {
        // At a distance of 10, the game's frame is 12.6 wide.
        let half_width = 6.3 * share;
        let meshes = [wall(-12.0, 12.0, 12.0), wall(-12.0, 0.0, 10.0), wall(0.0, 12.0, 10.0)];
        let mut level = yard_with_a_box(1.0);
        level.tie_classes = (0..).zip(meshes).map(|(class, mesh)| TieClass::new(class, mesh)).collect();
        // A class's vertices are rounded, so the slit is made by moving its two sides apart.
        let places = [0.0, -half_width, half_width].map(|x| Affine3A::from_translation(eye + x * Vec3::X));
        level.ties = (0..).zip(places).map(|(class, place)| Tie::new(class, place)).collect();
        let level = level.load(Game::Rac3).unwrap();
        let scene = RayScene::new(&level);
        let bits = vec![0; level.scenery().len()];
        let (sight, behind) = (Sight::new(&level, &scene, &[]), level.range_of(Kind::Tie).start);
        let fill = Frame::new(&sight, behind, &Mask::NONE, &bits, Viewpoint::new(eye, eye + Vec3::Y)).exact_fill();
        assert!((fill / share - 1.0).abs() < 0.1, "{fill} for {share}");
    }
}
