//! Objects as data: JSON with every field of each record, or a table with the common ones.

use glam::{EulerRot, Mat4, Vec3};
use serde_json::{Value, json};

use super::gltf::axes;
use super::table::Table;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::format::record::{Origin, ToJson};
use crate::level::{Level, Object, Shape};
use crate::names::ClassNames;

pub fn json(level: &Level, objects: &[&Object], names: &ClassNames) -> Value {
    let entry = |object: &&Object| {
        let is_usable = object.shape != Shape::Broken;
        let mut entry = json!({
            "kind": object.id.kind,
            "index": object.id.index,
            "class": object.class,
            "name": names.of(level.game(), object),
            "position": is_usable.then(|| object.position().to_array().to_json()),
            "matrix": is_usable.then(|| Mat4::from(object.matrix).to_cols_array().to_json()),
            "chunk": object.chunk,
            "occlusion_bit": bit(object),
            "lump": object.origin.span.lump.to_string(),
            "offset": object.origin.span.offset,
            "fields": fields(level, object.origin),
        });
        if let Some(pvar) = object.pvar.and_then(|span| level.lumps.at(span).ok()) {
            entry["pvar"] = json!(super::hex(pvar.data()));
        }
        if let Shape::Line { points, .. } = &object.shape {
            entry["points"] = points.iter().map(|point| point.to_array().to_json()).collect();
        }
        if !object.members.is_empty() {
            entry["members"] = json!(object.members);
        }
        entry
    };
    json!({
        "version": 1,
        "game": level.game(),
        "level": level.number(),
        "level_name": level.name(),
        "mission": level.lumps.mission,
        "objects": objects.iter().map(entry).collect::<Value>(),
    })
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
