//! A face of the collision, or a wall that stops only the player.

use egui::Ui;

use crate::Level;
use crate::format::collision::surface_name;
use crate::level::{Kind, ObjectId};
use crate::viewer::inspector::record;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{fact, facts, section};

pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, id: ObjectId) {
    ui.heading(id.to_string());
    let face = (id.kind == Kind::Collision).then(|| level.collision().faces().nth(id.index)).flatten();
    let wall = (id.kind == Kind::HeroCollision).then(|| level.collision().hero_groups().nth(id.index)).flatten();
    facts(ui, "collision", |ui| {
        if let Some((chunk, face)) = face {
            let name = surface_name(level.game(), face.surface).unwrap_or("unknown");
            fact(ui, "Type byte", format!("0x{:02X}", face.surface));
            fact(ui, "Surface", format!("0x{:02X}, {name}", face.surface & 0x1F))
                .on_hover_text("Bits 0 to 4. The name is a hint: the games keep no table of them.");
            fact(ui, "Footstep sound", (face.surface >> 5 & 3).to_string());
            fact(ui, "Normal", widgets::point(face.normal()));
            fact(ui, "Slope", format!("{:.1}°", face.normal().z.clamp(-1.0, 1.0).acos().to_degrees()));
            let corners: Vec<_> =
                face.corners[..3 + usize::from(face.is_quad)].iter().map(|&at| widgets::point(at)).collect();
            fact(ui, "Corners", corners.join("\n"));
            fact(ui, "Chunk", chunk.to_string());
        }
        if let Some((chunk, wall)) = wall {
            fact(ui, "Triangles", widgets::number(wall.triangles.len()));
            fact(ui, "Chunk", chunk.to_string());
        }
    });
    match face.map(|(_, face)| face.span).or(wall.map(|(_, wall)| wall.span)) {
        Some(span) => section(ui, "Bytes", true, |ui| record::raw(ui, viewer, level, span)),
        None => _ = ui.weak("This level has no such object."),
    }
}
