//! Widgets that stand for objects.

use crate::viewer::objects::{Select, object_menu};
use crate::viewer::prelude::*;

/// More would be a wall of text.
const MAX_LINKS: usize = 12;

/// Pointing at the widget lights the object up, a click selects it, and a double click goes there.
pub fn stands_for(response: &Response, viewer: &Viewer, id: ObjectId) {
    if response.hovered() {
        viewer.hover(viewer.level().and_then(|level| level.ordinal_of(id)));
    }
    if response.double_clicked() {
        viewer.send(Select::AndGo(id));
    } else if response.clicked() {
        select(&response.ctx, viewer, id);
    }
    if response.secondary_clicked() && !viewer.view().selection.contains(&id) {
        viewer.send(Select::Only(id));
    }
    response.context_menu(|ui| object_menu(ui, viewer));
}

/// Whether a click adds to the selection.
pub fn is_adding(context: &egui::Context) -> bool {
    context.input(|input| input.modifiers.command || input.modifiers.shift)
}

/// Does what a click on an object does.
pub fn select(context: &egui::Context, viewer: &Viewer, id: ObjectId) {
    viewer.send(if is_adding(context) { Select::Toggle(id) } else { Select::Only(id) });
}

/// An object's name as a link.
pub fn object(ui: &mut Ui, viewer: &Viewer, id: ObjectId) {
    stands_for(&ui.link(id.to_string()), viewer, id);
}

/// The first few objects as links, and a way to select them all.
pub fn objects(ui: &mut Ui, viewer: &Viewer, ids: &[ObjectId]) {
    if ids.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &id in ids.iter().take(MAX_LINKS) {
            // A link would be broken at its colon at the end of a line.
            let link = egui::Button::new(RichText::new(id.to_string()).color(theme::LINK)).frame(false);
            let response = ui.add(link.wrap_mode(egui::TextWrapMode::Extend));
            stands_for(&response.on_hover_cursor(egui::CursorIcon::PointingHand), viewer, id);
        }
        if ids.len() > MAX_LINKS && ui.link(format!("Select all {}", number(ids.len()))).clicked() {
            viewer.send(Select::All(ids.to_vec()));
        }
    });
}
