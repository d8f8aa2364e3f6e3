//! The public plugins, as another Bevy program uses them.

use bevy::prelude::*;
use racview::internal::level::public::publish;
use racview::internal::stage::view::whole_view;
use racview::internal::view::{Chunk, Detail};
use racview::internal::viewer::scene_without_renderer;
use racview::stage::{
    ActiveMask, CurrentLevel, DrawDistance, Hiding, InChunk, InMission, LevelCamera, LevelObject, LevelView,
    OcclusionBit, OcclusionPlugin, ShowLevel, Tie,
};
use racview::{Game, OutsideRule};
use racview_pack::occlusion::mask_of;
use racview_pack::{Occlusion, TieClass};

use crate::stage::run_until_spawned;

const WEST: Vec3 = vec3(10.0, 10.0, 10.0);
const EAST: Vec3 = vec3(14.0, 10.0, 10.0);
const OUTSIDE: Vec3 = vec3(500.0, 10.0, 10.0);

/// Two cells, of which the western shows bit 1 and the eastern bit 2, and one tie on bit 1.
fn two_cells() -> racview::Level {
    let panel = racview_pack::Mesh::quad([Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 1.0), Vec3::Z], 0);
    let cells = vec![(ivec3(2, 2, 2), mask_of([1])), (ivec3(3, 2, 2), mask_of([2]))];
    let level = racview_pack::Level {
        textures: vec![racview_pack::Texture::solid([200, 100, 50, 255])],
        tie_classes: vec![TieClass::new(7, panel)],
        ties: vec![racview_pack::Tie {
            bit: Some(1),
            ..racview_pack::Tie::new(7, bevy::math::Affine3A::from_translation(WEST + 30.0 * Vec3::Y))
        }],
        occlusion: Some(Occlusion { cells, octants: None }),
        ..default()
    };
    publish(level.load(Game::Rac2).unwrap())
}

/// An app with one camera and one entity on bit 1.
struct Program {
    app: App,
    camera: Entity,
    object: Entity,
}

impl Program {
    fn with_occlusion_alone() -> Self {
        let mut app = App::new();
        app.add_plugins((TransformPlugin, OcclusionPlugin)).insert_resource(CurrentLevel::new(two_cells()));
        let camera = app.world_mut().spawn(LevelCamera).id();
        let object = app.world_mut().spawn(OcclusionBit(1)).id();
        Self { app, camera, object }
    }

    fn with_the_level() -> Self {
        let mut app = scene_without_renderer();
        app.world_mut().write_message(ShowLevel::new(two_cells()));
        let camera = app.world_mut().spawn(LevelCamera).id();
        run_until_spawned(&mut app);
        let object = app.world_mut().query_filtered::<Entity, With<Tie>>().single(app.world()).unwrap();
        let mut program = Self { app, camera, object };
        assert_eq!(program.visibility_from(WEST), Visibility::Inherited);
        program
    }

    fn view(&mut self) -> Mut<'_, LevelView> {
        self.app.world_mut().resource_mut()
    }

    fn visibility_from(&mut self, eye: Vec3) -> Visibility {
        self.app
            .world_mut()
            .entity_mut(self.camera)
            .insert(Transform::from_translation(eye).looking_to(Vec3::Y, Vec3::Z));
        self.app.update();
        *self.app.world().get(self.object).unwrap()
    }

    /// Why the object is hidden in the frame after it gets this component. Nothing else changes in that frame.
    fn hiding_with(&mut self, component: impl Bundle) -> Hiding {
        self.app.update();
        self.app.world_mut().entity_mut(self.object).insert(component);
        self.app.update();
        *self.app.world().get(self.object).unwrap()
    }
}

#[test]
fn the_active_mask_is_that_of_the_cameras_cell() {
    let mut program = Program::with_occlusion_alone();
    program.visibility_from(EAST);
    let mask = program.app.world().resource::<ActiveMask>();
    assert_eq!(mask.cell(), Some(ivec3(3, 2, 2)));
    assert_eq!([1, 2].map(|bit| mask.shows(OcclusionBit(bit))), [false, true]);
}

#[test]
fn the_occlusion_plugin_alone_culls_a_programs_own_entities() {
    let mut program = Program::with_occlusion_alone();
    let seen = [WEST, EAST, OUTSIDE].map(|eye| program.visibility_from(eye));
    assert_eq!(seen, [Visibility::Inherited, Visibility::Hidden, Visibility::Inherited]);
}

#[test]
fn a_frozen_mask_stays_while_the_camera_moves() {
    let mut program = Program::with_occlusion_alone();
    program.view().freeze_at(Some(EAST));
    assert_eq!(program.visibility_from(WEST), Visibility::Hidden);
}

#[test]
fn switching_occlusion_off_shows_what_the_mask_hides() {
    let mut program = Program::with_occlusion_alone();
    program.visibility_from(EAST);
    program.view().set_occlusion(false);
    assert_eq!(program.visibility_from(EAST), Visibility::Inherited);
}

#[test]
fn by_the_games_rule_a_camera_that_leaves_the_grid_keeps_its_mask() {
    let mut program = Program::with_occlusion_alone();
    program.view().set_outside_rule(OutsideRule::Game);
    program.visibility_from(EAST);
    assert_eq!(program.visibility_from(OUTSIDE), Visibility::Hidden);
}

#[test]
fn changing_an_objects_bit_has_its_effect() {
    assert_eq!(Program::with_the_level().hiding_with(OcclusionBit(2)), Hiding::OCCLUDED);
}

#[test]
fn changing_an_objects_chunk_has_its_effect() {
    let mut program = Program::with_the_level();
    whole_view(&mut program.view()).chunk = Chunk::Only(0);
    assert_eq!(program.hiding_with(InChunk(1)), Hiding::CHUNK);
}

#[test]
fn changing_an_objects_mission_has_its_effect() {
    let mut program = Program::with_the_level();
    whole_view(&mut program.view()).mission_filter = Some(3);
    assert_eq!(program.hiding_with(InMission(4)), Hiding::MISSION);
    program.app.world_mut().entity_mut(program.object).remove::<InMission>();
    assert_eq!(program.hiding_with(()), Hiding::empty());
}

#[test]
fn changing_an_objects_draw_distance_has_its_effect() {
    let mut program = Program::with_the_level();
    whole_view(&mut program.view()).style.detail = Detail::Game;
    assert_eq!(program.hiding_with(DrawDistance(100.0)), Hiding::empty());
    assert_eq!(program.hiding_with(DrawDistance(10.0)), Hiding::DISTANCE);
}

#[test]
fn a_move_within_a_cell_touches_no_object() {
    let mut program = Program::with_the_level();
    let before = program.app.world_mut().change_tick();
    program.visibility_from(WEST + 0.5);
    let (object, now) = (program.app.world().entity(program.object), program.app.world().read_change_tick());
    let ticks = [
        object.get_change_ticks::<Hiding>(),
        object.get_change_ticks::<Visibility>(),
        object.get_change_ticks::<Mesh3d>(),
    ];
    assert_eq!(ticks.map(|ticks| ticks.unwrap().is_changed(before, now)), [false; 3]);
}

#[test]
fn an_inspector_finds_an_objects_name_and_components() {
    let program = Program::with_the_level();
    let object = program.app.world().entity(program.object);
    assert_eq!(object.get::<Name>().unwrap().as_str(), "tie:0");
    let registry = program.app.world().resource::<AppTypeRegistry>().read();
    let reflected = registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<LevelObject>()).unwrap();
    assert!(reflected.reflect(object).is_some());
}
