//! What is drawn over the level: collision, the grid and lines. Each is a mesh that is built when its look changes.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::assets::AssetCache;
use super::material::{Blend, Depth, Program};
use super::mesh::{self, Vertex};
use super::order::{DrawOrder, Pass};
use crate::stage::loader::meshes::Binding;
use crate::stage::{CurrentScene, LevelSystems};
use crate::view::rules::grid::GridLook;
use crate::view::rules::outlines::Line;
use crate::view::rules::surfaces::{CollisionLook, FaceVertex};
use crate::view::{Filter, GridView, Layer};

const SHADER: Handle<Shader> = uuid_handle!("0c0e6f0a-6a51-4c55-8f0e-5b1d1d0a7a03");
/// Keeps one mesh within the buffer size that every adapter has.
const MAX_VERTICES: usize = 3 * 4 * 250_000;
/// In points. A vertex holds a width as a share of this.
const WIDEST_LINE: f32 = 16.0;

pub(in crate::stage) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../shaders/overlay.wgsl", Shader::from_wgsl);
    app.add_systems(PostUpdate, (collision, grid, outlines, flaws, marks).chain().in_set(LevelSystems::Dress));
}

/// What an entity is a mesh of.
#[derive(Component, Clone, Copy, PartialEq)]
enum Overlay {
    Collision,
    Cells,
    GridLines,
    Outlines,
    Flaws,
    Marks,
}

impl Overlay {
    const DRAWING_ORDER: [Self; 6] =
        [Self::Collision, Self::Cells, Self::GridLines, Self::Outlines, Self::Flaws, Self::Marks];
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
        let rank = Overlay::DRAWING_ORDER.iter().position(|&other| other == overlay).unwrap_or_default();
        for mesh in meshes {
            let mesh = self.cache.meshes.add(mesh);
            for (step, program) in programs.iter().enumerate() {
                let material = self.cache.material(program.clone(), Binding::default(), Filter::Smooth);
                let order = DrawOrder::single(Pass::Overlay, rank, step);
                self.commands.spawn((
                    overlay,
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

fn collision(current: CurrentScene, mut last: Local<Option<CollisionLook>>, mut overlays: Overlays) {
    let Some(scene) = current.changed() else { return };
    if current.is_new(&mut last, scene.collision_look())
        && let Some(look) = &*last
    {
        overlays.set_faces(&current, Overlay::Collision, &look.build(scene.level), Depth::Write);
    }
}

fn grid(current: CurrentScene, mut last: Local<Option<GridLook>>, mut overlays: Overlays) {
    let Some(scene) = current.changed() else { return };
    if current.is_new(&mut last, scene.grid_look())
        && let Some(look) = &*last
    {
        let (lines, faces) = look.build(&scene);
        overlays.set_faces(
            &current,
            Overlay::Cells,
            &faces,
            if look.mode == GridView::Heat { Depth::Ignore } else { Depth::Test },
        );
        overlays.set_lines(&current, Overlay::GridLines, &lines);
    }
}

fn outlines(
    current: CurrentScene,
    mut last: Local<Option<crate::view::rules::outlines::OutlineLook>>,
    mut overlays: Overlays,
) {
    if let Some(scene) = current.changed().filter(|scene| current.is_new(&mut last, scene.outline_look())) {
        overlays.set_lines(&current, Overlay::Outlines, &scene.outlines());
    }
}

fn flaws(current: CurrentScene, mut last: Local<Option<(bool, Option<u8>)>>, mut overlays: Overlays) {
    let Some(scene) = current.changed() else { return };
    let is_shown = scene.view.layers.has(Layer::CollisionFlaws)
        && scene.loaded.ready_flaws().is_some()
        && scene.view.previewed_class.is_none();
    if current.is_new(&mut last, (is_shown, scene.chunk)) {
        overlays.set_lines(&current, Overlay::Flaws, &if is_shown { scene.flaw_lines() } else { Vec::new() });
    }
}

fn marks(current: CurrentScene, mut last: Local<Option<Vec<Line>>>, mut overlays: Overlays) {
    let Some(scene) = current.changed() else { return };
    if current.is_new(&mut last, scene.mark_lines())
        && let Some(lines) = &*last
    {
        overlays.set_lines(&current, Overlay::Marks, lines);
    }
}
