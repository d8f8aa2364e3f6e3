//! An object as named values, leaving out whatever only says where things are stored.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::FieldChange;
use crate::format::bytes::Bytes;
use crate::format::gameplay::Section;
use crate::format::mesh::Mesh;
use crate::format::record::{Origin, ToJson};
use crate::format::tie::ambient_entries;
use crate::level::{Kind, Level, Object, ObjectId, Shape};
use crate::tools::export::instances;
use crate::tools::pvars::{FieldType, FixUps, word_name};

pub(super) type Fields = BTreeMap<String, Value>;

/// Indices and offsets that shift when something is inserted, and values that follow from others.
const BOOKKEEPING: [&str; 11] = [
    "pvar",
    "group",
    "occlusion_id",
    "record_size",
    "inverse",
    "members",
    "member_offsets",
    "member_counts",
    "point_count",
    "matrix",
    "uid",
];

pub(super) struct Description {
    pub fields: Fields,
    /// Many tools number these by position, so it does not count towards being the same.
    pub uid: Option<i32>,
    /// Other objects that it names. They are compared once all are paired.
    pub references: BTreeMap<String, Option<ObjectId>>,
    pub fingerprint: u64,
}

pub(super) fn record(level: &Level, origin: Origin) -> Fields {
    if let Value::Object(fields) = instances::fields(level, origin) {
        fields.into_iter().collect()
    } else {
        Fields::new()
    }
}

pub(super) fn changes(old: &Fields, new: &Fields) -> Vec<FieldChange> {
    let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
    let value = |fields: &Fields, name: &String| fields.get(name).cloned().unwrap_or_default();
    let differing = names.filter(|name| old.get(*name) != new.get(*name));
    differing.map(|name| FieldChange { field: name.clone(), old: value(old, name), new: value(new, name) }).collect()
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Stands for something too long to show.
fn digest(value: impl Hash) -> Value {
    format!("{:08x}", hash_of(value) as u32).into()
}

/// Of its shape, whatever textures it wears.
pub(super) fn hash_of_mesh(mesh: &Mesh) -> u64 {
    let parts: Vec<_> =
        mesh.parts.iter().map(|part| (part.material.clamp, part.material.blend, &part.triangles)).collect();
    hash_of((bytemuck::cast_slice::<_, u8>(&mesh.vertices), parts))
}

/// What it takes to describe a level's objects.
pub(super) struct Describer<'a> {
    level: &'a Level,
    fix_ups: FixUps,
    tie_ambient: HashMap<usize, Bytes<'a>>,
    /// A fragment's own colours are only known once it is lit, so they count only under the same lights.
    has_same_lights: bool,
}

impl<'a> Describer<'a> {
    pub fn new(level: &'a Level, other: &Level) -> Self {
        let ambient = level
            .lumps
            .gameplay()
            .section(Section::TieAmbient)
            .ok()
            .flatten()
            .and_then(|block| ambient_entries(block).ok());
        let tie_ambient = ambient.into_iter().flatten().collect();
        Self { level, fix_ups: FixUps::of(level), tie_ambient, has_same_lights: level.light_sets == other.light_sets }
    }

    /// `members` are the object's own, as the new level numbers them.
    pub fn describe(&self, object: &Object, members: Vec<ObjectId>) -> Description {
        let (level, mut references) = (self.level, BTreeMap::new());
        let mut fields =
            if object.id.kind == Kind::Tfrag { self.fragment(object) } else { record(level, object.origin) };
        if let Some(Value::Array(columns)) = fields.get("matrix").cloned() {
            let column = |number: usize| json!(columns[number].as_array().map(|column| &column[..3]));
            fields.extend([("axes".to_owned(), (0..3).map(column).collect()), ("position".to_owned(), column(3))]);
        }
        fields.retain(|name, _| !BOOKKEEPING.contains(&name.as_str()));
        if let Some(axes) = fields.remove("axes") {
            fields.insert("matrix".to_owned(), axes);
        }
        if let Shape::Line { points, .. } = &object.shape {
            fields.insert("points".to_owned(), points.iter().map(|point| point.to_array().to_json()).collect());
        }
        if !members.is_empty() {
            fields.insert("members".to_owned(), json!(members));
        }
        if object.id.kind == Kind::Tie
            && let Some(ambient) = self.tie_ambient.get(&object.id.index)
        {
            fields.insert("ambient".to_owned(), digest(ambient.data()));
        }
        if object.pvar.is_some() {
            let mut block = level.pvar_of(object).to_vec();
            for link in self.fix_ups.words_of(level, object).iter().filter(|word| word.field_type != FieldType::Pointer)
            {
                references.insert(format!("pvar {}", word_name(link.offset)), link.targets(&block).first().copied());
                block[link.offset..link.end()].fill(0);
            }
            fields.insert("pvar".to_owned(), crate::tools::export::hex(&block).into());
        }
        if object.id.kind == Kind::Moby {
            references.insert("group".to_owned(), object.group.map(|group| ObjectId::new(Kind::MobyGroup, group)));
        }
        Description { fingerprint: hash_of(&fields), fields, uid: object.uid, references }
    }

    fn fragment(&self, fragment: &Object) -> Fields {
        let lods = self.level.mesh_model(fragment).map_or(&[][..], |model| &model.lods);
        let mut fields = Fields::from([
            ("mesh".to_owned(), digest(lods.iter().map(hash_of_mesh).collect::<Vec<_>>())),
            ("position".to_owned(), fragment.position().to_array().to_json()),
            ("triangles".to_owned(), fragment.triangles.into()),
            ("chunk".to_owned(), fragment.chunk.into()),
        ]);
        if let (crate::level::Lighting::Palette(range), true) = (&fragment.lighting, self.has_same_lights) {
            fields.insert("colours".to_owned(), digest(&self.level.colours[range.clone()]));
        }
        fields
    }
}
