//! The level as Bevy sees it: entities, meshes, materials and `Visibility`.

use std::collections::BTreeSet;

use bevy::prelude::*;
use racview::internal::level::public::publish;
use racview::internal::stage::view::whole_view;
use racview::internal::view::{self, Chunk, Layer};
use racview::internal::viewer::camera::controls::orbit_at;
use racview::internal::viewer::scene_without_renderer;
use racview::stage::{
    CullingStats, CurrentLevel, Kind, LevelCamera, LevelMaterial, LevelObject, LevelView, ShowLevel, SkyShell,
};

use crate::common::{disc, levels, list};

#[allow(dead_code)]
#[path = "../../examples/embed.rs"]
pub mod embed;

pub fn run_until_spawned(app: &mut App) {
    app.finish();
    for _ in 0..1000 {
        app.update();
        if app.world().get_resource::<CurrentLevel>().is_some_and(CurrentLevel::is_spawned) {
            return app.update();
        }
    }
    panic!("the level is never spawned");
}

/// Whether an entity, or each of its children, has a mesh and a material.
fn is_drawable(world: &World, entity: Entity) -> bool {
    let has_both = |entity: Entity| {
        let (mesh, material) = (world.get::<Mesh3d>(entity), world.get::<MeshMaterial3d<LevelMaterial>>(entity));
        mesh.zip(material).is_some_and(|(_, material)| world.resource::<Assets<LevelMaterial>>().contains(material))
    };
    has_both(entity) || world.get::<Children>(entity).is_some_and(|children| children.iter().all(has_both))
}

#[test]
fn each_object_is_an_entity_whose_visibility_follows_the_probes() {
    for (level, expected) in levels() {
        let mut app = scene_without_renderer();
        app.world_mut().write_message(ShowLevel::new(publish(disc(level.game()).load(level.number()).unwrap())));
        let camera = app.world_mut().spawn(LevelCamera).id();
        run_until_spawned(&mut app);
        let view = whole_view(app.world_mut().resource_mut::<LevelView>().into_inner());
        view.chunk = Chunk::All;
        view.layers.set(Layer::Unseen, true);

        let world = app.world_mut();
        let mut objects = world.query::<(Entity, &LevelObject, &Visibility)>();
        let ids: Vec<_> = objects.iter(world).map(|(_, object, _)| object.id).collect();
        assert_eq!(
            (ids.len(), ids.iter().copied().collect::<BTreeSet<_>>()),
            (level.scenery().len(), level.scenery().iter().map(|object| object.id).collect())
        );
        assert!(objects.iter(world).all(|(entity, object, _)| object.triangles == 0 || is_drawable(world, entity)));
        assert_eq!(world.query::<&SkyShell>().iter(world).count(), level.counts().sky_shells);

        for probe in list(&expected["probes"]).iter().filter(|probe| !probe["cell"].is_null()) {
            let eye: Vec3 = serde_json::from_value(probe["camera"].clone()).unwrap();
            app.world_mut().entity_mut(camera).insert(Transform::from_translation(eye));
            app.update();
            let shown: Vec<&LevelObject> = objects
                .iter(app.world())
                .filter(|(.., visibility)| **visibility != Visibility::Hidden)
                .map(|(_, object, _)| object)
                .collect();
            for (kind, key) in Kind::CULLED.into_iter().zip(["tfrags", "ties", "mobys"]) {
                let indices: BTreeSet<usize> =
                    shown.iter().filter(|object| object.id.kind == kind).map(|object| object.id.index).collect();
                assert_eq!(serde_json::json!(indices), probe[key], "{} level {}", level.game(), level.number());
            }
            let total = app.world().resource::<CullingStats>().total();
            assert_eq!(total.drawn.triangles, shown.iter().map(|object| object.triangles).sum::<usize>());
            assert_eq!(total.drawn.triangles + total.culled.triangles, level.counts().placed_triangles);
        }
    }
}

#[test]
fn the_example_culls_the_demo_for_its_own_camera() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        TransformPlugin,
        ImagePlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
    ));
    app.init_asset::<Shader>().init_asset::<bevy::render::storage::ShaderBuffer>().add_plugins(embed::viewer);
    run_until_spawned(&mut app);
    let total = app.world().resource::<CullingStats>().total();
    assert!(total.culled.triangles > total.drawn.triangles, "{total:?}");
    assert!(total.drawn.triangles > 0, "{total:?}");

    app.world_mut().resource_mut::<LevelView>().set_occlusion(false);
    app.update();
    assert_eq!(app.world().resource::<CullingStats>().total().culled.objects, 0);
}

#[test]
fn an_orbit_turns_about_its_focus_with_z_up() {
    let camera = view::Camera::new(vec3(10.0, 0.0, 5.0), vec3(0.0, 0.0, 5.0));
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        bevy::input::InputPlugin,
        TransformPlugin,
        bevy_panorbit_camera::PanOrbitCameraPlugin,
    ));
    let entity = app.world_mut().spawn((orbit_at(camera), Projection::default())).id();
    let mut step = |turn: f32| {
        app.world_mut().get_mut::<bevy_panorbit_camera::PanOrbitCamera>(entity).unwrap().target_yaw += turn;
        for _ in 0..3 {
            app.update();
        }
        app.world().get::<Transform>(entity).unwrap().translation
    };
    let eye = step(std::f32::consts::FRAC_PI_2);
    assert!(eye.distance(vec3(0.0, 10.0, 5.0)) < 1e-3, "{eye}");
}
