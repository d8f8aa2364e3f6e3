//! Turns a scene's objects into instances of meshes: those in frame, at their detail, posed and tinted.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::geometry::Geometry;
use crate::analysis::bits::Cost;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::mesh::Bounds;
use crate::level::{Bangles, Kind, Lighting, Model, Object};
use crate::scene::{Scene, colours};
use crate::view::{Culled, Detail, Layer, Shading};

const NO_JOINTS: u32 = u32::MAX;
const FAR_PLANE: f32 = 728.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    rows: [[f32; 4]; 3],
    /// Where its palette or its lights start. A billboard has its one colour here.
    lighting: u32,
    joints: u32,
    tint: [u8; 4],
    opacity: u8,
    /// The alpha from which it writes depth.
    reference: u8,
    reflection: u8,
    unused: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Treatment {
    Plain,
    /// Even its opaque parts blend.
    Fading,
    Wire,
    Ghost,
    XRay,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placement {
    pub mesh: u32,
    pub treatment: Treatment,
    pub instance: u32,
}

#[derive(Default)]
pub(super) struct Instances {
    pub placements: Vec<Placement>,
    pub instances: Vec<Instance>,
    /// The mobys' lights and joints.
    pub rows: Vec<[f32; 4]>,
    /// Of what the mask leaves.
    pub in_frame: Cost,
    /// Instances of a class share a pose, except for the one that plays solo.
    poses: HashMap<(usize, bool), u32>,
}

fn rows_of(matrix: &Affine3A) -> [[f32; 4]; 3] {
    let [x, y, z, _] = Mat4::from(*matrix).transpose().to_cols_array_2d();
    [x, y, z]
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

pub(super) struct Collector<'a> {
    scene: &'a Scene<'a>,
    geometry: &'a Geometry,
    /// The sides and the near plane, facing in.
    planes: [Vec4; 5],
    forward: Vec3,
    out: &'a mut Instances,
}

impl<'a> Collector<'a> {
    pub fn new(scene: &'a Scene<'a>, geometry: &'a Geometry, clip_from_world: Mat4, out: &'a mut Instances) -> Self {
        out.placements.clear();
        out.instances.clear();
        out.rows.clear();
        out.poses.clear();
        out.in_frame = Cost::default();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self { scene, geometry, planes: [w + x, w - x, w + y, w - y, w - z], forward: scene.view.camera.forward(), out }
    }

    pub fn add_sky(&mut self) {
        let view = self.scene.view;
        for (shell, &mesh) in self.scene.level.sky.iter().zip(&self.geometry.sky) {
            let turn = Affine3A::from_mat3(shell.rotation(view.time * TICKS_PER_SECOND));
            let matrix = if view.layers.has(Layer::SkyRotation) { turn } else { Affine3A::IDENTITY };
            self.place([mesh], Treatment::Plain, Instance { rows: rows_of(&matrix), ..Instance::zeroed() });
        }
    }

    /// `hovered` are places in the level's objects.
    pub fn add_level(&mut self, hovered: &[usize]) {
        let (level, shown, look) = (self.scene.level, self.scene.shown, self.scene.view.occlusion.culled);
        let marked = self.scene.selected().map(|place| (place, colours::SELECTION));
        let mut marked: Vec<_> = marked.chain(hovered.iter().map(|&place| (place, colours::HOVER))).collect();
        marked.sort_by_key(|&(place, _)| place);
        marked.dedup_by_key(|&mut (place, _)| place);
        for &place in if look == Culled::Alone { &shown.culled } else { &shown.drawn } {
            let mark = marked.binary_search_by_key(&(place as usize), |&(place, _)| place);
            self.add(&level.objects[place as usize], mark.map_or([0; 4], |at| colours::with_alpha(marked[at].1, 130)));
        }
        if matches!(look, Culled::Ghosted | Culled::XRay) {
            let unmarked = |place: &&u32| marked.binary_search_by_key(&(**place as usize), |&(own, _)| own).is_err();
            for object in shown.culled.iter().filter(unmarked).map(|&place| &level.objects[place as usize]) {
                self.add_tinted(object, Treatment::Ghost, colours::with_alpha(colours::CULLED, 200));
                if look == Culled::XRay {
                    self.add_tinted(object, Treatment::XRay, colours::with_alpha(colours::CULLED, 40));
                }
            }
        }
        // Marked objects show through walls, and as ghosts when they are not drawn: finding them is the point.
        for (place, colour) in marked.into_iter().filter(|&(place, _)| shown.passes(place)) {
            let object = &level.objects[place];
            self.add_tinted(object, Treatment::XRay, colours::with_alpha(colour, 56));
            if shown.is_culled(object) != (look == Culled::Alone) {
                self.add_tinted(object, Treatment::Ghost, colours::with_alpha(colour, 150));
            }
        }
    }

    fn is_in_frame(&self, object: &Object, model: &Model) -> bool {
        // A sequence can reach well outside the box of the rest pose.
        let can_move = model.rig.is_some() && (self.scene.view.time > 0.0 || self.scene.view.solo.is_some());
        let Bounds { min, max } = object.bounds;
        let (centre, half) = ((min + max) / 2.0, (max - min) / 2.0);
        let half = if can_move { half + 2.0 * half.length() } else { half };
        self.planes.iter().all(|plane| plane.truncate().dot(centre) + plane.w + plane.truncate().abs().dot(half) >= 0.0)
    }

    pub fn add(&mut self, object: &Object, mark: [u8; 4]) {
        let Some((index, model)) = object.model.zip(self.scene.level.mesh_model(object)) else { return };
        let (view, meshes) = (self.scene.view, &self.geometry.models[index]);
        if !self.is_in_frame(object, model) {
            return;
        }
        let depth = (object.bounds.centre() - view.camera.eye).dot(self.forward);
        let billboard = model.billboard.zip(meshes.billboard).filter(|_| view.layers.has(Layer::Billboards));
        let (lod, [opacity, billboard_opacity]) = match view.style.detail {
            Detail::Highest => (0, [1.0, 0.0]),
            Detail::Middle => (1, [1.0, 0.0]),
            Detail::Lowest => (2, if billboard.is_some() { [0.0, 1.0] } else { [1.0, 0.0] }),
            Detail::Game => {
                let switch = billboard.map(|((billboard, _), _)| billboard.distance);
                (model.detail_rule.lod(depth, object.bounds.radius()), fade(object, depth, switch))
            }
        };
        if opacity <= 0.0 && billboard_opacity <= 0.0 {
            return;
        }
        self.out.in_frame.objects += 1;
        self.out.in_frame.triangles += object.triangles;
        let tint = match view.style.shading {
            Shading::Kind => colours::with_alpha(colours::of_kind(object.id.kind), 255),
            Shading::Class => colours::with_alpha(colours::distinct(index), 255),
            Shading::Chunk => colours::with_alpha(colours::of_chunk(object.chunk), 255),
            _ => mark,
        };
        let instance = Instance { tint, ..self.instance(object, index) };
        let treatment = |opacity: f32| if opacity < 1.0 { Treatment::Fading } else { Treatment::Plain };
        if let Some((_, mesh)) = billboard.filter(|_| billboard_opacity > 0.0) {
            let reference = if billboard_opacity < 1.0 { u8::MAX } else { byte(0.75) };
            let lighting = self.mean_colour(object, model);
            let instance = Instance { lighting, reference, opacity: byte(billboard_opacity), ..instance };
            self.place([mesh], treatment(billboard_opacity), instance);
        }
        if opacity <= 0.0 {
            return;
        }
        let reference = match (object.id.kind, opacity < 1.0) {
            (Kind::Shrub, false) => 0x20,
            (Kind::Shrub, true) => 0x0C,
            (_, false) => 0x60,
            (_, true) => 0x08,
        };
        let reflection = if view.style.detail == Detail::Game { (24.0 - depth) / 16.0 } else { 1.0 };
        let reflects = view.layers.has(Layer::Reflections) && view.style.shading == Shading::Game && reflection > 0.0;
        let [opacity_byte, reference, reflection] = [opacity, reference as f32 / 128.0, reflection].map(byte);
        let instance = Instance { opacity: opacity_byte, reference, reflection, ..instance };
        let parts = self.meshes_of(index, lod);
        self.place(parts.clone().chain(meshes.metal.filter(|_| reflects)), treatment(opacity), instance);
        if view.style.shading == Shading::Wireframe {
            let tint = colours::with_alpha(colours::of_kind(object.id.kind), 255);
            self.place(parts, Treatment::Wire, Instance { tint, ..instance });
        }
    }

    fn add_tinted(&mut self, object: &Object, treatment: Treatment, tint: [u8; 4]) {
        let Some((index, model)) = object.model.zip(self.scene.level.mesh_model(object)) else { return };
        if self.is_in_frame(object, model) {
            let instance = Instance { tint, ..self.instance(object, index) };
            self.place(self.meshes_of(index, 0), treatment, instance);
        }
    }

    fn meshes_of(&self, model: usize, lod: usize) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let (meshes, bangles) = (&self.geometry.models[model], self.scene.view.style.bangles);
        let worn = meshes.bangles.iter().filter(move |(_, is_worn)| match bangles {
            Bangles::None => false,
            Bangles::Worn => *is_worn,
            Bangles::All => true,
        });
        let body = meshes.lods.get(self.scene.level.models[model].available_lod(lod)).copied();
        body.into_iter().chain(worn.map(move |(lods, _)| lods[lod.min(1)]))
    }

    fn place(&mut self, meshes: impl IntoIterator<Item = u32>, treatment: Treatment, instance: Instance) {
        let number = self.out.instances.len() as u32;
        self.out.instances.push(instance);
        self.out.placements.extend(meshes.into_iter().map(|mesh| Placement { mesh, treatment, instance: number }));
    }

    fn instance(&mut self, object: &Object, model: usize) -> Instance {
        let (lighting, joints) = match &object.lighting {
            Lighting::None => (0, NO_JOINTS),
            Lighting::Palette(range) => (range.start as u32, NO_JOINTS),
            Lighting::PerVertex { ambient, lights } => {
                let start = self.out.rows.len() as u32;
                // Three bytes are exact in a float.
                let [red, green, blue, _] = self.scene.level.models[model].glow.unwrap_or_default();
                let glow = u32::from_le_bytes([red, green, blue, 0]) as f32;
                self.out.rows.push(Vec3::from_array(ambient.map(f32::from)).extend(glow).into());
                let rows = lights.0.map(|light| [light.colour.extend(light.back), light.direction.extend(0.0)]);
                self.out.rows.extend(rows.as_flattened().iter().map(Vec4::to_array));
                (start, self.joints(object, model))
            }
        };
        Instance { rows: rows_of(&object.matrix), lighting, joints, opacity: u8::MAX, ..Instance::zeroed() }
    }

    fn joints(&mut self, object: &Object, model: usize) -> u32 {
        let (scene, rows, is_solo) = (self.scene, &mut self.out.rows, self.scene.plays_solo(object));
        *self.out.poses.entry((model, is_solo)).or_insert_with(|| {
            let pose = scene.pose(&scene.level.models[model], is_solo).filter(|pose| !pose.skin.is_empty());
            pose.map_or(NO_JOINTS, |pose| {
                let start = rows.len() as u32;
                rows.extend(pose.skin.iter().chain([&Affine3A::IDENTITY]).flat_map(rows_of));
                start
            })
        })
    }

    fn mean_colour(&self, object: &Object, model: &Model) -> u32 {
        let palette = match &object.lighting {
            Lighting::Palette(range) => {
                self.scene.level.colours.get(range.start..range.start + model.light_normals.len())
            }
            _ => None,
        };
        let palette = palette.filter(|palette| !palette.is_empty()).unwrap_or(&[[0x80; 4]]);
        let mean =
            |channel: usize| palette.iter().map(|colour| usize::from(colour[channel])).sum::<usize>() / palette.len();
        u32::from_le_bytes([0, 1, 2, 3].map(|channel| mean(channel) as u8))
    }
}

/// The game's opacity for an object's mesh and for its billboard, which takes over from the depth `switch`.
fn fade(object: &Object, depth: f32, switch: Option<f32>) -> [f32; 2] {
    let left = object.draw_distance - depth;
    let opacities = match (object.id.kind, switch) {
        (Kind::Tfrag, _) => [f32::from(depth - object.bounds.radius() <= FAR_PLANE), 0.0],
        (Kind::Tie, _) => [f32::from(left >= 0.0), 0.0],
        (Kind::Shrub, None) => [left / 8.0, 0.0],
        (Kind::Shrub, Some(switch)) if switch > 0.0 && depth < switch + 8.0 => {
            [(switch + 8.0 - depth) / 8.0, (depth - switch) / 8.0]
        }
        (Kind::Shrub, Some(_)) => [0.0, left / 16.0],
        _ => [left / 16.0, 0.0],
    };
    opacities.map(|opacity| opacity.min(1.0))
}
