//! Lists the meshes that a camera sees, in the games' order, and joins neighbours into instanced draws.

use std::any::TypeId;
use std::ops::Range;

use bevy::camera::visibility::VisibleEntities;
use bevy::mesh::{MeshTag, VertexFormat};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{BufferUsages, CachedRenderPipelineId, RawBufferVec};
use bevy::render::sync_world::RenderEntity;
use bytemuck::{Pod, Zeroable};

use super::material::LevelMaterial;
use super::order::DrawOrder;

/// What one camera draws of the level. It is on the camera's entity in the render world.
#[derive(Component)]
pub struct DrawList {
    pub(super) draws: Vec<Draw>,
    pub(super) instances: RawBufferVec<Instance>,
    /// These two are kept only to save allocating them in each frame.
    parts: Vec<SeenPart>,
    keys: Vec<([u64; 3], usize)>,
}

/// A visible mesh, before it is sorted.
#[derive(Clone, Copy)]
struct SeenPart {
    mesh: AssetId<Mesh>,
    material: AssetId<LevelMaterial>,
    instance: Instance,
}

/// One draw call.
pub(super) struct Draw {
    pub mesh: AssetId<Mesh>,
    pub material: AssetId<LevelMaterial>,
    pub instances: Range<u32>,
    /// It has none until its mesh and its material are on the GPU.
    pub pipeline: Option<CachedRenderPipelineId>,
}

/// `Entity` of the scene shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    rows: [[f32; 4]; 3],
    tag: u32,
}

impl Instance {
    pub const FORMATS: [VertexFormat; 4] =
        [VertexFormat::Float32x4, VertexFormat::Float32x4, VertexFormat::Float32x4, VertexFormat::Uint32];

    fn new(transform: &GlobalTransform, tag: Option<&MeshTag>) -> Self {
        let [x, y, z, _] = transform.to_matrix().transpose().to_cols_array_2d();
        Self { rows: [x, y, z], tag: tag.map_or(0, |tag| tag.0) }
    }
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            draws: Vec::new(),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            parts: Vec::new(),
            keys: Vec::new(),
        }
    }
}

impl DrawList {
    pub fn draw_calls(&self) -> usize {
        self.draws.len()
    }

    /// Whether every mesh and material is on the GPU. Their pipelines may still be compiling.
    pub fn is_complete(&self) -> bool {
        self.draws.iter().all(|draw| draw.pipeline.is_some())
    }

    fn fill(&mut self, visible: &VisibleEntities, parts: &Query<PartComponents>) {
        self.parts.clear();
        self.keys.clear();
        // The entities come about as they lie in memory, so all is read now and not in the order of drawing.
        for (order, mesh, material, transform, tag) in parts.iter_many(visible.get(TypeId::of::<Mesh3d>())) {
            // Sorting only the keys moves far less, and the index settles ties.
            self.keys.push((order.key(), self.parts.len()));
            let instance = Instance::new(transform, tag);
            self.parts.push(SeenPart { mesh: mesh.id(), material: material.id(), instance });
        }
        self.keys.sort_unstable();

        self.draws.clear();
        self.instances.clear();
        for &(_, index) in &self.keys {
            let SeenPart { mesh, material, instance } = self.parts[index];
            let number = self.instances.push(instance) as u32;
            match self.draws.last_mut() {
                Some(last) if last.mesh == mesh && last.material == material => last.instances.end += 1,
                _ => self.draws.push(Draw { mesh, material, instances: number..number + 1, pipeline: None }),
            }
        }
    }
}

type PartComponents = (
    &'static DrawOrder,
    &'static Mesh3d,
    &'static MeshMaterial3d<LevelMaterial>,
    &'static GlobalTransform,
    Option<&'static MeshTag>,
);

/// Each list is made anew in every frame, which costs less than following what a new mask shows and hides.
pub(super) fn extract(
    cameras: Extract<Query<(RenderEntity, &VisibleEntities), With<Camera3d>>>,
    parts: Extract<Query<PartComponents>>,
    mut lists: Query<&mut DrawList>,
    mut commands: Commands,
) {
    for (camera, visible) in &cameras {
        if let Ok(mut list) = lists.get_mut(camera) {
            list.fill(visible, &parts);
        } else {
            let mut list = DrawList::default();
            list.fill(visible, &parts);
            commands.entity(camera).insert(list);
        }
    }
}
