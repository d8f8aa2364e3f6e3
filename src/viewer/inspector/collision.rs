//! A face of the collision, or a wall that stops only the player.

use serde_json::{Value, json};

use super::header::{self, Header};
use super::record;
use crate::format::bytes::Span;
use crate::format::collision::surface_name;
use crate::viewer::prelude::*;
use crate::viewer::shell::words::icon_of;

struct Description {
    summary: String,
    facts: Vec<(&'static str, String)>,
    span: Span,
}

fn describe(level: &Level, id: ObjectId) -> Option<Description> {
    if id.kind == Kind::HeroCollision {
        let (chunk, wall) = level.collision().hero_groups().nth(id.index)?;
        let facts = vec![("Triangles", number(wall.triangles.len())), ("Chunk", chunk.to_string())];
        return Some(Description { summary: "A wall that stops only the player".to_owned(), facts, span: wall.span });
    }
    if id.kind != Kind::Collision {
        return None;
    }
    let (chunk, face) = level.collision().faces().nth(id.index)?;
    let corners: Vec<_> = face.corners[..3 + usize::from(face.is_quad)].iter().map(|&at| text::point(at)).collect();
    let name = surface_name(level.game(), face.surface).unwrap_or("unknown");
    let facts = vec![
        ("Surface", format!("0x{:02X}, {name}", face.surface & 0x1F)),
        ("Slope", format!("{:.1}°", face.normal().z.clamp(-1.0, 1.0).acos().to_degrees())),
        ("Normal", text::point(face.normal())),
        ("Corners", corners.join("\n")),
        ("Footsteps", (face.surface >> 5 & 3).to_string()),
        ("Type byte", format!("0x{:02X}", face.surface)),
        ("Chunk", chunk.to_string()),
    ];
    Some(Description { summary: "A face of what is solid".to_owned(), facts, span: face.span })
}

/// What the page says, for the clipboard. An object that is no collision gives `None`.
pub fn as_json(level: &Level, id: ObjectId) -> Option<Value> {
    let mut entry = json!({ "kind": id.kind, "index": id.index });
    for (name, value) in describe(level, id)?.facts {
        entry[name.to_lowercase().replace(' ', "_")] = value.into();
    }
    Some(entry)
}

pub(super) fn page(ui: &mut Ui, viewer: &Viewer, level: &Level, id: ObjectId) {
    let described = viewer.cached("collision face", id, || describe(level, id));
    let Some(description) = &*described else {
        return widgets::padded(ui, |ui| widgets::note(ui, format!("This level has no {id}.")));
    };
    widgets::padded(ui, |ui| {
        let icon = icon_of(Layer::of(id.kind));
        let header =
            Header { title: id.to_string(), subtitle: description.summary.clone(), icon, model: None, class: None };
        header.show(ui, viewer, level, |ui| {
            header::action(ui, viewer, Action::Frame);
            header::action(ui, viewer, Action::CopySelection);
        });
        for (name, value) in &description.facts {
            widgets::fact(ui, name, value);
        }
    });
    widgets::fold(ui, "Record and bytes", "", |ui| record::raw(ui, viewer, level, description.span));
}
