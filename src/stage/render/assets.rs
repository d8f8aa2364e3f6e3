//! The meshes and materials of the current level, each made once and shared by all that use it.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::material::{Buffers, LevelMaterial, Program};
use crate::level::Level;
use crate::stage::loader::meshes::{Binding, MeshKey, MeshMaker, Part};
use crate::stage::loader::tables::{LoneInstance, PoseLayout};
use crate::stage::loader::textures::Slot;
use crate::view::Filter;

pub(in crate::stage) type Parts = Arc<[Part<Handle<Mesh>>]>;

#[derive(Resource)]
pub(in crate::stage) struct LevelAssets {
    pub buffers: Buffers,
    pub arrays: Vec<Handle<Image>>,
    pub poses: PoseLayout,
    /// By model.
    pub lone_instances: Arc<[Option<Box<LoneInstance>>]>,
    slots: Vec<Slot>,
    meshes: HashMap<MeshKey, Parts>,
    materials: HashMap<(Program, Binding, Filter), Handle<LevelMaterial>>,
}

impl LevelAssets {
    pub fn new(
        buffers: Buffers,
        slots: Vec<Slot>,
        poses: PoseLayout,
        lone_instances: Vec<Option<Box<LoneInstance>>>,
    ) -> Self {
        Self {
            buffers,
            arrays: Vec::new(),
            poses,
            lone_instances: lone_instances.into(),
            slots,
            meshes: default(),
            materials: default(),
        }
    }

    pub fn add_parts(&mut self, key: MeshKey, parts: Vec<Part<Mesh>>, meshes: &mut Assets<Mesh>) -> Parts {
        let parts: Parts = parts
            .into_iter()
            .map(|Part { cover, binding, mesh }| Part { cover, binding, mesh: meshes.add(mesh) })
            .collect();
        self.meshes.insert(key, parts.clone());
        parts
    }
}

/// Hands out the level's assets, and makes those that do not exist yet.
#[derive(SystemParam)]
pub(in crate::stage) struct AssetCache<'w> {
    pub assets: ResMut<'w, LevelAssets>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<LevelMaterial>>,
}

impl AssetCache<'_> {
    pub fn parts(&mut self, level: &Level, key: MeshKey) -> Parts {
        if let Some(parts) = self.assets.meshes.get(&key) {
            return parts.clone();
        }
        let parts = MeshMaker { level, slots: &self.assets.slots }.parts(key);
        self.assets.add_parts(key, parts, &mut self.meshes)
    }

    /// One that samples the level's texture arrays.
    pub fn material(&mut self, program: Program, binding: Binding, filter: Filter) -> Handle<LevelMaterial> {
        let LevelAssets { buffers, arrays, materials, .. } = &mut *self.assets;
        let made = materials.entry((program, binding, filter)).or_insert_with_key(|(program, ..)| {
            self.materials.add(LevelMaterial {
                program: program.clone(),
                buffers: buffers.clone(),
                textures: [binding.array, binding.mask_array].map(|array| arrays[usize::from(array)].clone()),
                clamp: binding.clamp,
                filter,
                settings: Vec::new(),
            })
        });
        made.clone()
    }

    /// One for a shader that samples nothing.
    pub fn untextured_material(&mut self, program: Program, settings: Vec<f32>) -> Handle<LevelMaterial> {
        let plain = self.assets.arrays[0].clone();
        self.effect_material(program, [plain.clone(), plain], settings)
    }

    /// One with repeating textures and settings of its own.
    pub fn effect_material(
        &mut self,
        program: Program,
        textures: [Handle<Image>; 2],
        settings: Vec<f32>,
    ) -> Handle<LevelMaterial> {
        let buffers = self.assets.buffers.clone();
        self.materials.add(LevelMaterial {
            program,
            buffers,
            textures,
            clamp: [false; 2],
            filter: Filter::Smooth,
            settings,
        })
    }
}
