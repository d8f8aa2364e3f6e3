//! Evaluates a glTF file by the specification, with none of the exporter's code, and gives it back in the game's axes.

use glam::{Mat4, Quat, Vec2, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node, Primitive};
use racview::internal::level::ObjectId;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub struct File {
    pub gltf: Gltf,
    /// The SHA-256 of each image's RGBA bytes.
    pub image_hashes: Vec<String>,
    world: Vec<Mat4>,
}

pub struct Triangle<'a> {
    pub corners: [Vec3; 3],
    pub uvs: [Vec2; 3],
    pub colour: Vec3,
    pub material: gltf::Material<'a>,
}

pub fn png_hash(png: &[u8]) -> String {
    format!("{:x}", Sha256::digest(image::load_from_memory(png).unwrap().to_rgba8().into_raw()))
}

pub fn extras(node: &Node) -> Option<Value> {
    node.extras().as_ref().map(|raw| serde_json::from_str(raw.get()).unwrap())
}

impl File {
    pub fn new(bytes: &[u8]) -> Self {
        let gltf = Gltf::from_slice(bytes).unwrap();
        let hash = |image: gltf::Image| {
            let gltf::image::Source::View { view, .. } = image.source() else { panic!("an image is not embedded") };
            png_hash(&gltf.blob.as_ref().unwrap()[view.offset()..][..view.length()])
        };
        let mut file = Self { image_hashes: gltf.images().map(hash).collect(), gltf, world: Vec::new() };
        file.play(None, 0.0);
        file
    }

    /// Places every node as it is at a moment of the animation with this name.
    pub fn play(&mut self, name: Option<&str>, seconds: f32) {
        let mut local: Vec<_> = self.gltf.nodes().map(|node| node.transform().decomposed()).collect();
        let animations = self.gltf.animations().filter(|animation| animation.name() == name);
        for channel in animations.flat_map(|animation| animation.channels()) {
            let reader = channel.reader(|_| self.gltf.blob.as_deref());
            let times: Vec<f32> = reader.read_inputs().unwrap().collect();
            let from = times.iter().rposition(|&time| time <= seconds).unwrap();
            let to = (from + 1).min(times.len() - 1);
            let part = if from == to { 0.0 } else { (seconds - times[from]) / (times[to] - times[from]) };
            let mix = |values: Vec<[f32; 3]>| Vec3::from(values[from]).lerp(values[to].into(), part).into();
            let (translation, rotation, scale) = &mut local[channel.target().node().index()];
            match reader.read_outputs().unwrap() {
                ReadOutputs::Translations(values) => *translation = mix(values.collect()),
                ReadOutputs::Scales(values) => *scale = mix(values.collect()),
                ReadOutputs::Rotations(values) => {
                    let values: Vec<Quat> = values.into_f32().map(Quat::from_array).collect();
                    *rotation = values[from].slerp(values[to], part).into();
                }
                ReadOutputs::MorphTargetWeights(_) => panic!("nothing morphs"),
            }
        }
        self.world = vec![Mat4::NAN; local.len()];
        let mut waiting: Vec<_> =
            self.gltf.default_scene().unwrap().nodes().map(|node| (node, Mat4::IDENTITY)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let (translation, rotation, scale) = local[node.index()];
            let own =
                Mat4::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), translation.into());
            self.world[node.index()] = parent * own;
            waiting.extend(node.children().map(|child| (child, parent * own)));
        }
    }

    /// The nodes whose extras name an object.
    pub fn objects(&self) -> Vec<(ObjectId, Node<'_>)> {
        let id = |extras: Value| format!("{}:{}", extras["kind"].as_str()?, extras["index"]).parse().ok();
        self.gltf.nodes().filter_map(|node| Some((id(extras(&node)?)?, node))).collect()
    }

    pub fn ids(&self) -> Vec<ObjectId> {
        self.objects().into_iter().map(|(id, _)| id).collect()
    }

    /// On a node and below it, in world space.
    pub fn triangles<'a>(&'a self, node: &Node<'a>) -> Vec<Triangle<'a>> {
        let own =
            node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).flat_map(|part| self.of_primitive(node, part));
        own.chain(node.children().flat_map(|child| self.triangles(&child))).collect()
    }

    fn of_primitive<'a>(&'a self, node: &Node, primitive: Primitive<'a>) -> Vec<Triangle<'a>> {
        let reader = primitive.reader(|_| self.gltf.blob.as_deref());
        let stored: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
        let matrices: Vec<Mat4> = node.skin().map_or(vec![self.world[node.index()]; stored.len()], |skin| {
            let binds = skin.reader(|_| self.gltf.blob.as_deref()).read_inverse_bind_matrices().unwrap();
            let joints = skin
                .joints()
                .zip(binds)
                .map(|(joint, bind)| self.world[joint.index()] * Mat4::from_cols_array_2d(&bind));
            let joints: Vec<Mat4> = joints.collect();
            let influences = reader.read_joints(0).unwrap().into_u16().zip(reader.read_weights(0).unwrap().into_f32());
            influences
                .map(|(numbers, weights)| (0..4).map(|i| joints[usize::from(numbers[i])] * weights[i]).sum())
                .collect()
        });
        let z_up = |point: Vec3| Vec3::new(point.x, -point.z, point.y);
        let points: Vec<Vec3> =
            stored.iter().zip(matrices).map(|(&point, matrix)| z_up(matrix.transform_point3(point))).collect();
        let uvs: Vec<Vec2> =
            reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()).map(Vec2::from).collect();
        let colours: Vec<Vec3> =
            reader.read_colors(0).into_iter().flat_map(|all| all.into_rgb_f32()).map(Vec3::from).collect();
        let indices: Vec<u32> =
            reader.read_indices().map_or((0..points.len() as u32).collect(), |all| all.into_u32().collect());
        let triangle = |corners: &[u32; 3]| Triangle {
            corners: corners.map(|i| points[i as usize]),
            uvs: corners.map(|i| uvs.get(i as usize).copied().unwrap_or_default()),
            colour: corners
                .iter()
                .filter_map(|&i| colours.get(i as usize))
                .map(|linear| linear.powf(1.0 / 2.2) / 3.0)
                .sum(),
            material: primitive.material(),
        };
        indices.as_chunks().0.iter().map(triangle).collect()
    }
}
