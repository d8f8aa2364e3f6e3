//! Draws the shadows of characters.
//!
//! Whatever lies in any outline is darkened once. Bevy's target has no stencil, so the picture's alpha serves as one:
//! all outlines are drawn to mark it, again to unmark what lies too far below the ground, and again to darken.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::SpawnEffects;
use crate::level::effects::shadow::Shadow;
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::occlusion::shown_if;
use crate::stage::render::assets::AssetCache;
use crate::stage::render::material::{Blend, Depth, Program};
use crate::stage::render::mesh::{self, Vertex};
use crate::stage::render::order::{DrawOrder, Pass};
use crate::stage::view::{Clock, CulledLook, DraftSize, Filters, RunningMobys, ShownLayers, ViewCamera, ViewStyle};
use crate::stage::{Hiding, LevelSystems};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a1b");

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/shadow.wgsl", Shader::from_wgsl);
    let casters_changed =
        any_changed!(Hiding, ShownLayers, ViewStyle, CulledLook, DraftSize, Filters, Clock, RunningMobys);
    let update = (cast.run_if(casters_changed.or_eager(sizes_changed)), upload.run_if(any_changed!(CastShadows)));
    app.init_resource::<CastShadows>().add_systems(
        PostUpdate,
        (spawn.in_set(SpawnEffects), update.chain().in_set(LevelSystems::Dress).after(SpawnEffects)),
    );
}

#[derive(Resource, Default, PartialEq)]
struct CastShadows(Vec<Shadow>);

/// One of the three draws of all shadows.
#[derive(Component)]
struct ShadowDraw;

/// A run condition: the camera has moved, and shadows shrink with their distance from it.
fn sizes_changed(current: Option<CurrentScene>, camera: Res<ViewCamera>) -> bool {
    camera.is_changed() && current.is_some_and(|current| current.get().depends_on_distance())
}

fn spawn(current: CurrentScene, mut cache: AssetCache, mut commands: Commands) {
    if current.get().level.models.iter().all(|model| model.shadow.is_empty()) {
        return;
    }
    let steps =
        [("above", "mark", Blend::Mark), ("below", "unmark", Blend::Unmark), ("above", "unmark", Blend::Darken)];
    for (step, (vertex, fragment, blend)) in steps.into_iter().enumerate() {
        let program = Program { shader: SHADER, vertex, fragment, depth: Depth::Test, blend };
        commands.spawn((
            (ShadowDraw, Name::new("shadows"), Visibility::Hidden, current.parent()),
            (MeshMaterial3d(cache.untextured_material(program, Vec::new())), NoFrustumCulling),
            DrawOrder::single(Pass::Shadow, 0, step),
        ));
    }
}

fn cast(current: CurrentScene, mut shadows: ResMut<CastShadows>) {
    shadows.set_if_neq(CastShadows(current.get().shadows()));
}

fn upload(
    shadows: Res<CastShadows>,
    mut draws: Query<(Entity, &mut Visibility), With<ShadowDraw>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let mesh = fans(&shadows.0).map(|mesh| meshes.add(mesh));
    for (draw, mut visibility) in &mut draws {
        visibility.set_if_neq(shown_if(mesh.is_some()));
        if let Some(mesh) = &mesh {
            commands.entity(draw).insert(Mesh3d(mesh.clone()));
        }
    }
}

/// One fan of triangles for each outline, if there are any. A vertex's words are the ground's normal.
fn fans(shadows: &[Shadow]) -> Option<Mesh> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for shadow in shadows {
        let words = bytemuck::cast(shadow.ground.normal.extend(0.0));
        for outline in &shadow.outlines {
            let (middle, count) = (vertices.len() as u32, outline.corners.len() as u32);
            let points = [&outline.middle].into_iter().chain(&outline.corners);
            vertices.extend(points.map(|&position| Vertex { position, words, ..default() }));
            indices
                .extend((0..count).flat_map(|corner| [middle, middle + 1 + corner, middle + 1 + (corner + 1) % count]));
        }
    }
    (!indices.is_empty()).then(|| mesh::triangles(&vertices, indices))
}
