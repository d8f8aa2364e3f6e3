//! A glTF file being put together: its JSON, and the one buffer that all its data goes in.

use std::io::Write;

use anyhow::Result;
use bytemuck::Pod;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node, Root};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::axes::Transform;
use super::chunk::Chunk;
use crate::base::limits;
use crate::format::mesh::Bounds;

/// Bytes of data, and nodes, in one file.
const MAX_BYTES: usize = 1 << 30;
const MAX_NODES: usize = 2_000_000;

pub type Attributes = Vec<(Semantic, Index<Accessor>)>;

/// What an accessor can hold.
pub trait Element: Pod {
    const FORM: (ComponentType, Type);
}

macro_rules! elements {
    ($($element:ty => $component:ident $shape:ident,)*) => {$(
        impl Element for $element {
            const FORM: (ComponentType, Type) = (ComponentType::$component, Type::$shape);
        }
    )*};
}
elements! {
    u16 => U16 Scalar, u32 => U32 Scalar, f32 => F32 Scalar, Vec2 => F32 Vec2, Vec3 => F32 Vec3, Vec4 => F32 Vec4,
    Mat4 => F32 Mat4, [u8; 4] => U8 Vec4, [u16; 4] => U16 Vec4,
}

/// A glTF file as it is built.
#[derive(Default)]
pub struct Document {
    pub root: Root,
    buffer: Chunk,
}

impl Document {
    /// Adds one of the small things, such as a material, as the specification spells it.
    pub fn add<T: DeserializeOwned>(&mut self, value: Value) -> Result<Index<T>>
    where
        Root: AsMut<Vec<T>> + Get<T>,
    {
        Ok(self.root.push(serde_json::from_value(value)?))
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Result<Index<View>> {
        self.buffer.pad(0);
        let start = self.buffer.size();
        limits::check("bytes of glTF data", start + bytes.len(), MAX_BYTES)?;
        self.buffer.extend(bytes);
        Ok(self.root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        }))
    }

    /// `values` must not be empty.
    pub fn accessor<T: Element>(&mut self, values: &[T], target: Option<Target>) -> Result<Index<Accessor>> {
        let view = self.view(bytemuck::cast_slice(values), target)?;
        Ok(self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: values.len().into(),
            component_type: Valid(GenericComponentType(T::FORM.0)),
            type_: Valid(T::FORM.1),
            // Only colours are stored as four 16-bit words.
            normalized: size_of::<T>() == 8 && matches!(T::FORM.0, ComponentType::U16),
            min: None,
            max: None,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        }))
    }

    pub fn attribute<T: Element>(&mut self, name: Semantic, values: &[T]) -> Result<(Semantic, Index<Accessor>)> {
        Ok((name, self.accessor(values, Some(Target::ArrayBuffer))?))
    }

    /// Adds positions, which are given in the game's axes.
    pub fn positions(&mut self, points: impl IntoIterator<Item = Vec3>) -> Result<(Semantic, Index<Accessor>)> {
        let points: Vec<Vec3> = points.into_iter().map(super::axes::vector).collect();
        let (attribute, bounds) = (self.attribute(Semantic::Positions, &points)?, Bounds::of(points));
        self.set_range(attribute.1, json!(bounds.min), json!(bounds.max));
        Ok(attribute)
    }

    /// Adds the times of an animation's keys, in rising seconds.
    pub fn times(&mut self, seconds: &[f32]) -> Result<Index<Accessor>> {
        let accessor = self.accessor(seconds, None)?;
        self.set_range(accessor, json!([seconds.first()]), json!([seconds.last()]));
        Ok(accessor)
    }

    fn set_range(&mut self, accessor: Index<Accessor>, min: Value, max: Value) {
        let accessor = &mut self.root.accessors[accessor.value()];
        accessor.min = Some(min);
        accessor.max = Some(max);
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<Index<Accessor>> {
        let target = Some(Target::ElementArrayBuffer);
        // The greatest value of each width is reserved.
        if indices.iter().all(|&index| index < u16::MAX.into()) {
            self.accessor(&indices.iter().map(|&index| index as u16).collect::<Vec<_>>(), target)
        } else {
            self.accessor(indices, target)
        }
    }

    pub fn mesh(&mut self, name: String, primitives: Vec<Primitive>) -> Index<json::Mesh> {
        self.root.push(json::Mesh { name: Some(name), primitives, weights: None, extensions: None, extras: None })
    }

    pub fn node(&mut self, parent: Option<Index<Node>>, name: String, transform: Transform) -> Result<Index<Node>> {
        limits::check("glTF nodes", self.root.nodes.len(), MAX_NODES)?;
        let Transform { translation, rotation, scale } = transform;
        let node = self.root.push(Node {
            name: Some(name),
            translation: (translation != Vec3::ZERO).then_some(translation.into()),
            rotation: (rotation != Quat::IDENTITY).then_some(json::scene::UnitQuaternion(rotation.into())),
            scale: (!scale.abs_diff_eq(Vec3::ONE, 1e-6)).then_some(scale.into()),
            ..Node::default()
        });
        if let Some(parent) = parent {
            self.node_mut(parent).children.get_or_insert_default().push(node);
        }
        Ok(node)
    }

    pub fn node_mut(&mut self, node: Index<Node>) -> &mut Node {
        &mut self.root.nodes[node.value()]
    }

    pub fn set_extras(&mut self, node: Index<Node>, extras: &impl Serialize) -> Result<()> {
        self.node_mut(node).extras = Some(serde_json::value::to_raw_value(extras)?);
        Ok(())
    }

    pub fn write(mut self, out: &mut dyn Write) -> Result<()> {
        self.root.asset.generator = Some(concat!("racview ", env!("CARGO_PKG_VERSION")).to_owned());
        if self.buffer.size() > 0 {
            self.add::<json::Buffer>(json!({ "byteLength": self.buffer.size() }))?;
        }
        let mut text = Chunk::default();
        serde_json::to_writer(&mut text, &self.root)?;
        text.pad(b' ');
        self.buffer.pad(0);
        let size = u32::try_from(12 + text.size_in_file() + self.buffer.size_in_file())?;
        out.write_all(&[*b"glTF", 2u32.to_le_bytes(), size.to_le_bytes()].concat())?;
        text.write_as(b"JSON", out)?;
        Ok(self.buffer.write_as(b"BIN\0", out)?)
    }
}

pub fn primitive(
    mode: Mode,
    attributes: &Attributes,
    indices: Option<Index<Accessor>>,
    material: Option<Index<json::Material>>,
) -> Primitive {
    Primitive {
        attributes: attributes.iter().map(|(name, accessor)| (Valid(name.clone()), *accessor)).collect(),
        indices,
        material,
        mode: Valid(mode),
        targets: None,
        extensions: None,
        extras: None,
    }
}
