//! Points and names as the whole window writes them, and the styles of text.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Rect, RichText, Ui, pos2};
use glam::Vec3;

use super::theme;
use crate::base::choice::title_of;
use crate::level::{Kind, Level, ObjectId};
use crate::tools::names::ClassNames;

/// To hundredths of a unit.
pub fn point(point: Vec3) -> String {
    // Adding zero turns a negative zero into a plain one.
    let [x, y, z] = ((point * 100.0).round() / 100.0 + 0.0).to_array();
    format!("{x:.2}, {y:.2}, {z:.2}")
}

/// In decimal and in hexadecimal, since tools differ.
pub fn class_number(class: i32) -> String {
    format!("{class} (0x{class:X})")
}

/// A class's name, or else such as "Tie class 1020". It is never `tie:1020`, which is an object.
pub fn class_title(level: &Level, names: &ClassNames, kind: Kind, class: i32) -> String {
    match names.get(level.game(), kind, class) {
        Some(name) => name.to_owned(),
        None => format!("{} class {class}", title_of(&kind.to_string())),
    }
}

/// Such as "Water Tower (tie:66)", or only "tie:66".
pub fn object_title(level: &Level, names: &ClassNames, id: ObjectId) -> String {
    level.object(id).map_or_else(|| id.to_string(), |object| names.label(level.game(), object))
}

/// Starts with a capital, and leaves the rest as it is.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The last part of a path.
pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// Text that stands out.
pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold(theme::BODY))
}

/// A small, weak remark.
pub fn caption(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::WEAK)
}

/// An icon, for wherever text can go.
pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(theme::icon_font(theme::ICON))
}

/// One line, cut short with an ellipsis if it is wider than `width`.
pub fn line(ui: &Ui, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// Paints a line at the left of a rectangle, and takes its width off that.
pub fn paint_left(ui: &Ui, room: &mut Rect, text: &str, font: FontId, colour: Color32) {
    // An ellipsis alone says nothing.
    if room.width() < 12.0 || text.is_empty() {
        return;
    }
    let galley = line(ui, text, font, colour, room.width());
    let corner = pos2(room.left(), room.center().y - galley.size().y / 2.0);
    room.min.x += galley.size().x + theme::GAP;
    ui.painter().galley(corner, galley, colour);
}

/// Paints a line at the right of a rectangle, and takes its width off that.
pub fn paint_right(ui: &Ui, room: &mut Rect, text: &str, font: FontId, colour: Color32) {
    if room.width() < 12.0 || text.is_empty() {
        return;
    }
    let galley = line(ui, text, font, colour, room.width());
    let corner = pos2(room.right() - galley.size().x, room.center().y - galley.size().y / 2.0);
    room.max.x -= galley.size().x + theme::GAP;
    ui.painter().galley(corner, galley, colour);
}

/// Paints an icon in the middle of a rectangle.
pub fn paint_icon(ui: &Ui, rect: Rect, glyph: &str, size: f32, colour: Color32) {
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, glyph, theme::icon_font(size), colour);
}
