//! A record's fields, and the bytes that they are.

use std::ops::Range;

use serde_json::Value;

use crate::base::choice::title_of;
use crate::disc::lumps::Lump;
use crate::format::bytes::Span;
use crate::format::record::{FieldInfo, Origin};
use crate::viewer::prelude::*;
use crate::viewer::shell::drawer::{Drawer, ShowDrawer};
use crate::viewer::ui::list;

const SECTOR: u64 = 2048;
const ROW_BYTES: usize = 8;
const ROW_HEIGHT: f32 = 16.0;
/// The rest of a longer block is one click away, in the whole lump.
const MAX_BYTES_SHOWN: usize = 256;

/// Such as "compressed at sector 1506".
pub fn storage(lump: &Lump) -> String {
    let Some(stored) = lump.stored else { return "inside the core data".to_owned() };
    let mut words =
        format!("{} at sector {}", if lump.compressed { "compressed" } else { "stored" }, stored.offset / SECTOR);
    if stored.offset % SECTOR > 0 {
        words += &format!(" + 0x{:X}", stored.offset % SECTOR);
    }
    words
}

/// Where some bytes are, and a link to them.
pub fn location(ui: &mut Ui, viewer: &Viewer, level: &Level, span: Span) {
    let Some(lump) = level.lumps.all.get(&span.lump) else { return };
    let state = if lump.compressed { "decompressed " } else { "" };
    let words = format!(
        "{} at 0x{:X} in the {state}{} lump, which is {}.",
        count(span.len, "byte"),
        span.offset,
        span.lump,
        storage(lump)
    );
    ui.add(egui::Label::new(text::caption(words)).selectable(true));
    if ui.link("Show in the whole lump").clicked() {
        viewer.send(ShowDrawer(Some(Drawer::Bytes(Some(span)))));
    }
}

/// Numbers as they are, with a matrix's columns on lines of their own.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let separator = if items.iter().any(Value::is_array) { "\n" } else { ", " };
            items.iter().map(value_text).collect::<Vec<_>>().join(separator)
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A click on a field opens its place and its bytes beneath it, and lights them in the dump that follows.
pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, origin: Origin) {
    let Ok(bytes) = level.lumps.at(origin.span).map(|bytes| bytes.data()) else { return };
    let mut fields: Vec<(&FieldInfo, Range<usize>)> = Vec::new();
    for field in origin.layout.fields {
        if let Some(start) = level.game().pick(field.offsets)
            && start + field.size <= bytes.len()
        {
            fields.push((field, start..start + field.size));
        }
    }
    fields.sort_by_key(|(_, at)| at.start);

    let id = ui.id().with("open field");
    let mut open: Option<&'static str> = ui.data(|data| data.get_temp(id)).flatten();
    let mut lit = 0..0;
    for (field, at) in &fields {
        let is_open = open == Some(field.name);
        let response = field_row(ui, field, &bytes[at.clone()], is_open);
        if is_open {
            field_details(ui, field, origin.span, at.start, &bytes[at.clone()]);
        }
        if response.hovered() || (is_open && lit.is_empty()) {
            lit = at.clone();
        }
        if response.clicked() {
            open = (!is_open).then_some(field.name);
            ui.ctx().request_repaint();
        }
    }
    ui.data_mut(|data| data.insert_temp(id, open));
    ui.add_space(theme::GAP);
    if let Some((byte, response)) = hex(ui, origin.span.offset, bytes, lit)
        && let Some((field, _)) = fields.iter().find(|(_, at)| at.contains(&byte))
    {
        response.on_hover_text_at_pointer(title_of(field.name));
    }
    location(ui, viewer, level, origin.span);
}

/// Rounded, so that its columns line up.
fn matrix_lines(value: &Value) -> Option<Vec<String>> {
    let cell = |value: &Value| {
        value.as_f64().map_or_else(|| format!("{:>9}", value_text(value)), |number| format!("{number:9.3}"))
    };
    value.as_array()?.iter().map(|line| Some(line.as_array()?.iter().map(cell).collect())).collect()
}

fn field_row(ui: &mut Ui, field: &FieldInfo, bytes: &[u8], is_open: bool) -> Response {
    let (value, name) = ((field.read)(bytes), title_of(field.name));
    let (response, room) = list::next_row(ui, &format!("Field {name}"), 21.0, is_open);
    let (mut left, mut right) = room.split_left_right_at_fraction(0.46);
    text::paint_left(ui, &mut left, &name, theme::regular(12.0), theme::WEAK);
    match matrix_lines(&value) {
        Some(lines) => {
            _ = ui.add(egui::Label::new(RichText::new(lines.join("\n")).monospace()).extend().selectable(true))
        }
        None => text::paint_left(ui, &mut right, &value_text(&value), theme::regular(12.0), theme::TEXT),
    }
    response
}

fn field_details(ui: &mut Ui, field: &FieldInfo, record: Span, start: usize, bytes: &[u8]) {
    widgets::card(ui, theme::WELL, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.style_mut().interaction.selectable_labels = true;
        ui.label(value_text(&(field.read)(bytes)));
        if !field.meaning.is_empty() {
            ui.label(text::caption(field.meaning.trim()));
        }
        let place = format!("{}+0x{:X}, 0x{start:X} into the record", record.lump, record.offset + start);
        ui.label(text::caption(format!("{} at {place}", field.type_name)));
        ui.monospace(crate::tools::export::hex(&bytes[..bytes.len().min(16)]));
    });
}

/// Rows of bytes with `lit` marked. Gives the byte under the pointer.
fn hex(ui: &mut Ui, offset: usize, bytes: &[u8], lit: Range<usize>) -> Option<(usize, Response)> {
    let bytes = &bytes[..bytes.len().min(MAX_BYTES_SHOWN)];
    let size = vec2(ui.available_width(), ROW_HEIGHT * bytes.len().div_ceil(ROW_BYTES) as f32);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let (font, mut pointed) = (egui::TextStyle::Monospace.resolve(ui.style()), None);
    let write =
        |at: egui::Pos2, text: String, colour| ui.painter().text(at, Align2::LEFT_CENTER, text, font.clone(), colour);
    for (row, chunk) in bytes.chunks(ROW_BYTES).enumerate() {
        let line = Rect::from_min_size(rect.min + vec2(0.0, ROW_HEIGHT * row as f32), vec2(size.x, ROW_HEIGHT));
        if !ui.is_rect_visible(line) {
            continue;
        }
        write(line.left_center(), format!("{:07X}", offset + row * ROW_BYTES), theme::FAINT);
        for (column, byte) in chunk.iter().enumerate() {
            let left = line.left() + 58.0 + 21.0 * column as f32 + 6.0 * (column / 4) as f32;
            let (cell, index) = (line.with_min_x(left).with_max_x(left + 21.0), row * ROW_BYTES + column);
            if lit.contains(&index) {
                ui.painter().rect_filled(cell, 0.0, theme::SELECTED);
            }
            write(
                cell.left_center() + vec2(3.0, 0.0),
                format!("{byte:02X}"),
                if *byte == 0 { theme::WEAK } else { theme::TEXT },
            );
            if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                pointed = Some(index);
            }
        }
    }
    Some((pointed?, response))
}

/// Bytes with no known layout.
pub fn raw(ui: &mut Ui, viewer: &Viewer, level: &Level, span: Span) {
    if let Ok(bytes) = level.lumps.at(span) {
        hex(ui, span.offset, bytes.data(), 0..0);
    }
    location(ui, viewer, level, span);
}
