//! Objects as data: JSON with every field of each record, or a table with the common ones.

use glam::{EulerRot, Mat4, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::Choice;
use super::gltf::axes;
use crate::Game;
use crate::base::table::Table;
use crate::format::bytes::Span;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::format::record::{Origin, ToJson};
use crate::level::{Kind, Level, Object, ObjectId, Shape};
use crate::tools::names::ClassNames;
use crate::view::Layer;

/// A face of the collision, or a wall that stops only the player.
pub struct CollisionEntry {
    id: ObjectId,
    chunk: u8,
    surface: Option<u8>,
    triangles: Vec<[Vec3; 3]>,
    span: Span,
}

impl CollisionEntry {
    fn position(&self) -> [f32; 3] {
        crate::format::mesh::Bounds::of(self.triangles.iter().flatten().copied()).centre().to_array()
    }
}

/// The collision that a choice takes.
pub fn collision(level: &Level, choice: &Choice) -> Vec<CollisionEntry> {
    if !choice.takes(Layer::Collision) && !choice.takes(Layer::HeroCollision) {
        return Vec::new();
    }
    let faces = level.collision().faces().enumerate().map(|(index, (chunk, face))| CollisionEntry {
        id: ObjectId::new(Kind::Collision, index),
        chunk,
        surface: Some(face.surface),
        triangles: face.triangles().collect(),
        span: face.span,
    });
    let walls = level.collision().hero_groups().enumerate().map(|(index, (chunk, group))| CollisionEntry {
        id: ObjectId::new(Kind::HeroCollision, index),
        chunk,
        surface: None,
        triangles: group.triangles.clone(),
        span: group.span,
    });
    faces.chain(walls).filter(|entry| choice.takes_collision(entry.id, entry.chunk)).collect()
}

/// Adds rows to a [`table`], and a column for their surface.
pub fn add_collision_rows(table: &mut Table, entries: &[CollisionEntry]) {
    if !entries.is_empty() {
        table.columns.push("surface".to_owned());
        for row in &mut table.rows {
            row.push(Value::Null);
        }
    }
    for entry in entries {
        let [x, y, z] = entry.position().map(f32::to_json);
        let cells = json!({
            "kind": entry.id.kind, "index": entry.id.index, "x": x, "y": y, "z": z, "chunk": entry.chunk, "surface": entry.surface,
            "triangles": entry.triangles.len(), "lump": entry.span.lump.to_string(), "offset": entry.span.offset,
        });
        table.rows.push(table.columns.iter().map(|column| cells[column].clone()).collect());
    }
}

/// The objects and then the collision, with every field of their records.
pub fn json(level: &Level, objects: &[&Object], collision: &[CollisionEntry], names: &ClassNames) -> Value {
    json!(Instances::new(level, objects, collision, names))
}

/// What an export's JSON holds. Its numbers are `Value`s so that one that is not finite can be text.
#[derive(Serialize)]
struct Instances<'a> {
    version: u32,
    game: Game,
    level: u32,
    level_name: &'a str,
    mission: Option<u8>,
    objects: Vec<Instance<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Instance<'a> {
    Object(Box<ObjectRecord<'a>>),
    Collision(CollisionRecord),
}

#[derive(Serialize)]
struct ObjectRecord<'a> {
    kind: Kind,
    index: usize,
    class: Option<i32>,
    name: Option<&'a str>,
    position: Option<Value>,
    matrix: Option<Value>,
    chunk: u8,
    occlusion_bit: Option<u16>,
    lump: String,
    offset: usize,
    fields: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pvar: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    members: &'a [ObjectId],
}

#[derive(Serialize)]
struct CollisionRecord {
    kind: Kind,
    index: usize,
    position: Value,
    chunk: u8,
    lump: String,
    offset: usize,
    surface: Option<u8>,
    triangles: Vec<Value>,
}

impl<'a> Instances<'a> {
    fn new(level: &'a Level, objects: &[&'a Object], collision: &[CollisionEntry], names: &'a ClassNames) -> Self {
        let objects = objects.iter().map(|object| Instance::Object(ObjectRecord::new(level, object, names).into()));
        let collision = collision.iter().map(|entry| Instance::Collision(CollisionRecord::new(entry)));
        Self {
            version: 1,
            game: level.game(),
            level: level.number(),
            level_name: level.name(),
            mission: level.lumps.mission,
            objects: objects.chain(collision).collect(),
        }
    }
}

impl<'a> ObjectRecord<'a> {
    fn new(level: &Level, object: &'a Object, names: &'a ClassNames) -> Self {
        let is_usable = object.shape != Shape::Broken;
        let points = match &object.shape {
            Shape::Line { points, .. } => Some(points.iter().map(|point| point.to_array().to_json()).collect()),
            _ => None,
        };
        Self {
            kind: object.id.kind,
            index: object.id.index,
            class: object.class,
            name: names.of(level.game(), object),
            position: is_usable.then(|| object.position().to_array().to_json()),
            matrix: is_usable.then(|| Mat4::from(object.matrix).to_cols_array().to_json()),
            chunk: object.chunk,
            occlusion_bit: bit(object),
            lump: object.origin.span.lump.to_string(),
            offset: object.origin.span.offset,
            fields: fields(level, object.origin),
            pvar: object.pvar.and_then(|span| level.lumps.at(span).ok()).map(|pvar| super::hex(pvar.data())),
            points,
            members: &object.members,
        }
    }
}

impl CollisionRecord {
    fn new(entry: &CollisionEntry) -> Self {
        let corners = |triangle: &[Vec3; 3]| triangle.map(|corner| corner.to_array()).to_json();
        Self {
            kind: entry.id.kind,
            index: entry.id.index,
            position: entry.position().to_json(),
            chunk: entry.chunk,
            lump: entry.span.lump.to_string(),
            offset: entry.span.offset,
            surface: entry.surface,
            triangles: entry.triangles.iter().map(corners).collect(),
        }
    }
}

/// Every known field of a record, as it is stored.
pub fn fields(level: &Level, origin: Origin) -> Value {
    let bytes = level.lumps.at(origin.span).map_or(&[][..], |bytes| bytes.data());
    let fields = origin.layout.fields.iter().filter_map(|field| {
        let stored = bytes.get(level.game().pick(field.offsets)?..)?.get(..field.size)?;
        Some((field.name.to_lowercase(), (field.read)(stored)))
    });
    fields.collect()
}

fn bit(object: &Object) -> Option<u16> {
    Some(object.bit()).filter(|&bit| bit != ALWAYS_VISIBLE)
}

/// A row for each object, with the fields that most kinds have.
pub fn table(level: &Level, objects: &[&Object], names: &ClassNames) -> Table {
    let row = |object: &&Object| {
        let (transform, shear) = axes::split(object.matrix);
        let (z, y, x) = transform.rotation.to_euler(EulerRot::ZYX);
        let triple = |vector: Vec3, is_known: bool| {
            vector
                .to_array()
                .map(|part| if is_known && object.shape != Shape::Broken { part.to_json() } else { Value::Null })
        };
        let tidy = |vector: Vec3| (vector * 1e5).round() / 1e5 + 0.0;
        let span = object.origin.span;
        [
            &[
                json!(object.id.kind),
                json!(object.id.index),
                json!(object.class),
                json!(names.of(level.game(), object)),
            ],
            &triple(object.position(), true)[..],
            &triple(tidy(Vec3::new(x, y, z)), shear.is_none()),
            &triple(tidy(transform.scale), shear.is_none()),
            &[json!(object.uid), json!(object.group), json!(object.mission), json!(object.chunk), json!(bit(object))],
            &[json!(object.triangles), json!(span.lump.to_string()), json!(span.offset)],
        ]
        .concat()
    };
    let columns = "kind index class name x y z rotation_x rotation_y rotation_z scale_x scale_y scale_z uid group mission \
                   chunk occlusion_bit triangles lump offset";
    Table { columns: columns.split(' ').map(str::to_owned).collect(), rows: objects.iter().map(row).collect() }
}
