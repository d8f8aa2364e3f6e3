//! What is drawn over the level: collision, the grid and lines. Each is a mesh that is built when its look changes.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::assets::AssetCache;
use super::material::{Blend, Depth, Program};
use super::mesh::{self, Vertex};
use super::order::{DrawOrder, Pass};
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::meshes::Binding;
use crate::stage::view::{AppliesMask, CollisionStyle, CulledLook, Filters, HeldChunk, RunningMobys, ShownLayers};
use crate::stage::{ActiveMask, LevelSystems, LevelView, SceneExtras};
use crate::view::rules::grid::GridLook;
use crate::view::rules::outlines::Line;
use crate::view::rules::signs::Signs;
use crate::view::rules::surfaces::{CollisionLook, FaceVertex};
use crate::view::{Filter, GridView, Layer};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a03");
/// Keeps one mesh within the buffer size that every adapter has.
const MAX_VERTICES: usize = 3 * 4 * 250_000;
/// In points. A vertex holds a width as a share of this.
const WIDEST_LINE: f32 = 16.0;

pub(in crate::stage) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../shaders/overlay.wgsl", Shader::from_wgsl);
    let outlines_changed =
        any_changed!(ShownLayers, Filters, HeldChunk, ActiveMask, AppliesMask, CulledLook, RunningMobys);
    let systems = (
        describe_collision.run_if(any_changed!(ShownLayers, Filters, HeldChunk, CollisionStyle, RunningMobys)),
        describe_marks.run_if(any_changed!(LevelView, SceneExtras)),
        describe_flaws,
        draw_collision.run_if(any_changed!(ShownCollision)),
        draw_grid.run_if(any_changed!(ShownGrid)),
        draw_outlines.run_if(outlines_changed),
        draw_flaws.run_if(any_changed!(ShownFlaws, HeldChunk)),
        draw_marks.run_if(any_changed!(ShownMarks)),
        draw_signs.run_if(any_changed!(ShownSigns)),
    );
    app.init_resource::<ShownCollision>()
        .init_resource::<ShownGrid>()
        .init_resource::<ShownFlaws>()
        .init_resource::<ShownMarks>()
        .init_resource::<ShownSigns>()
        .add_systems(PostUpdate, systems.chain().in_set(LevelSystems::Dress));
}

#[derive(Resource, Default, PartialEq)]
struct ShownCollision(CollisionLook);

#[derive(Resource, Default, PartialEq)]
struct ShownGrid(GridLook);

/// Whether the collision's flaws are wanted, and have been found.
#[derive(Resource, Default, PartialEq)]
struct ShownFlaws(bool);

#[derive(Resource, Default, PartialEq)]
struct ShownMarks(Vec<Line>);

#[derive(Resource, Default, PartialEq)]
struct ShownSigns(Signs);

/// What an entity is a mesh of. They are drawn in this order.
#[derive(Component, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Overlay {
    Collision,
    Cells,
    GridLines,
    Outlines,
    Flaws,
    Marks,
    SignLines,
    SignFaces,
}

#[derive(SystemParam)]
struct Overlays<'w, 's> {
    entities: Query<'w, 's, (Entity, &'static Overlay)>,
    cache: AssetCache<'w>,
    commands: Commands<'w, 's>,
}

fn program(vertex: &'static str, fragment: &'static str, depth: Depth) -> Program {
    Program { shader: SHADER, vertex, fragment, depth, blend: Blend::Premultiplied }
}

impl Overlays<'_, '_> {
    fn set_faces(&mut self, current: &CurrentScene, overlay: Overlay, faces: &[FaceVertex], depth: Depth) {
        let vertex = |face: &FaceVertex| Vertex {
            position: face.position,
            words: [u32::from_le_bytes(face.colour), u32::from_le_bytes(face.edges), 0, 0],
            ..default()
        };
        let mesh = |run: &[FaceVertex]| {
            mesh::triangles(&run.iter().map(vertex).collect::<Vec<_>>(), (0..run.len() as u32).collect())
        };
        self.set(current, overlay, faces.chunks(MAX_VERTICES).map(mesh), &[program("face", "face_colour", depth)]);
    }

    fn set_lines(&mut self, current: &CurrentScene, overlay: Overlay, lines: &[Line]) {
        let corners = |line: &Line| {
            let [x, y, z] = line.to.to_array().map(f32::to_bits);
            let [width, behind] =
                [line.width / WIDEST_LINE, line.behind].map(|share| u32::from((share * 65535.0) as u16));
            [0, 1, 2, 3].map(|corner| Vertex {
                position: line.from,
                words: [x, y, z, u32::from_le_bytes(line.colour)],
                more_words: [width | behind << 16, corner],
            })
        };
        let mesh = |run: &[Line]| mesh::quads(&run.iter().flat_map(corners).collect::<Vec<_>>());
        let programs = [
            program("line_behind", "line_colour", Depth::Behind),
            program("line_in_front", "line_colour", Depth::Test),
        ];
        self.set(current, overlay, lines.chunks(MAX_VERTICES / 4).map(mesh), &programs);
    }

    fn set(
        &mut self,
        current: &CurrentScene,
        overlay: Overlay,
        meshes: impl Iterator<Item = Mesh>,
        programs: &[Program],
    ) {
        for (entity, _) in self.entities.iter().filter(|(_, own)| **own == overlay) {
            self.commands.entity(entity).despawn();
        }
        let pass = if matches!(overlay, Overlay::SignLines | Overlay::SignFaces) { Pass::Signs } else { Pass::Overlay };
        for mesh in meshes {
            let mesh = self.cache.meshes.add(mesh);
            for (step, program) in programs.iter().enumerate() {
                let material = self.cache.material(program.clone(), Binding::default(), Filter::Smooth);
                let order = DrawOrder::single(pass, overlay as usize, step);
                self.commands.spawn((
                    overlay,
                    Name::new(<&str>::from(overlay)),
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(material),
                    order,
                    NoFrustumCulling,
                    current.parent(),
                ));
            }
        }
    }
}

fn describe_collision(current: CurrentScene, mut shown: ResMut<ShownCollision>) {
    shown.set_if_neq(ShownCollision(current.get().collision_look()));
}

/// These follow the camera and much else, but are quick to describe.
fn describe_marks(
    current: CurrentScene,
    mut grid: ResMut<ShownGrid>,
    mut marks: ResMut<ShownMarks>,
    mut signs: ResMut<ShownSigns>,
) {
    let scene = current.get();
    grid.set_if_neq(ShownGrid(scene.grid_look()));
    marks.set_if_neq(ShownMarks(scene.mark_lines()));
    signs.set_if_neq(ShownSigns(scene.signs()));
}

/// Runs in every frame, since the flaws are found on another thread.
fn describe_flaws(current: CurrentScene, mut shown: ResMut<ShownFlaws>) {
    let scene = current.get();
    let is_wanted = scene.view.layers.has(Layer::CollisionFlaws) && scene.view.previewed_class.is_none();
    shown.set_if_neq(ShownFlaws(is_wanted && scene.loaded.ready_flaws().is_some()));
}

fn draw_collision(current: CurrentScene, shown: Res<ShownCollision>, mut overlays: Overlays) {
    overlays.set_faces(&current, Overlay::Collision, &shown.0.build(current.get().level), Depth::Write);
}

fn draw_grid(current: CurrentScene, shown: Res<ShownGrid>, mut overlays: Overlays) {
    let (lines, faces) = shown.0.build(&current.get());
    let depth = if shown.0.mode == GridView::Heat { Depth::Ignore } else { Depth::Test };
    overlays.set_faces(&current, Overlay::Cells, &faces, depth);
    overlays.set_lines(&current, Overlay::GridLines, &lines);
}

fn draw_outlines(current: CurrentScene, mut overlays: Overlays) {
    overlays.set_lines(&current, Overlay::Outlines, &current.get().outlines());
}

fn draw_flaws(current: CurrentScene, shown: Res<ShownFlaws>, mut overlays: Overlays) {
    let lines = if shown.0 { current.get().flaw_lines() } else { Vec::new() };
    overlays.set_lines(&current, Overlay::Flaws, &lines);
}

fn draw_marks(current: CurrentScene, shown: Res<ShownMarks>, mut overlays: Overlays) {
    overlays.set_lines(&current, Overlay::Marks, &shown.0);
}

fn draw_signs(current: CurrentScene, shown: Res<ShownSigns>, mut overlays: Overlays) {
    overlays.set_lines(&current, Overlay::SignLines, &shown.0.lines);
    overlays.set_faces(&current, Overlay::SignFaces, &shown.0.faces, Depth::Ignore);
}
