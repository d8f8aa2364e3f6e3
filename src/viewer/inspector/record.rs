//! A record's fields, and the bytes that they are.

use std::ops::Range;

use egui::{Color32, RichText, Sense, Ui, vec2};
use serde_json::Value;

use crate::Level;
use crate::base::choice::title_of;
use crate::disc::lumps::Lump;
use crate::format::bytes::Span;
use crate::format::record::{FieldInfo, Origin};
use crate::viewer::commands::ShowDialog;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::theme;

const SECTOR: u64 = 2048;
const ROW_BYTES: usize = 8;
const ROW_HEIGHT: f32 = 15.0;

/// Such as "compressed at sector 1506".
pub fn storage(lump: &Lump) -> String {
    let Some(stored) = lump.stored else { return "inside the core data".to_owned() };
    let rest = Some(stored.offset % SECTOR).filter(|&rest| rest > 0).map(|rest| format!(" + 0x{rest:X}"));
    format!(
        "{} at sector {}{}",
        if lump.compressed { "compressed" } else { "stored" },
        stored.offset / SECTOR,
        rest.unwrap_or_default()
    )
}

pub fn location(ui: &mut Ui, viewer: &Viewer, level: &Level, span: Span) {
    let Some(lump) = level.lumps.all.get(&span.lump) else { return };
    let state = if lump.compressed { "decompressed " } else { "" };
    let text = format!(
        "{} bytes at 0x{:X} in the {state}{} lump, which is {}.",
        span.len,
        span.offset,
        span.lump,
        storage(lump)
    );
    ui.add(egui::Label::new(RichText::new(text).weak()).selectable(true));
    if ui.link("Show in the whole lump").clicked() {
        viewer.send(ShowDialog::Bytes(span));
    }
}

/// Numbers as they are, with a matrix's columns on lines of their own.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Array(items) => items
            .iter()
            .map(value_text)
            .collect::<Vec<_>>()
            .join(if items.iter().any(Value::is_array) { "\n" } else { ", " }),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Pointing at a field lights its bytes, and pointing at a byte its field. A click keeps that field lit.
pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, origin: Origin) {
    let Ok(bytes) = level.lumps.at(origin.span).map(|bytes| bytes.data()) else { return };
    let range = |field: &FieldInfo| level.game().pick(field.offsets).map(|start| start..start + field.size);
    let fields =
        origin.layout.fields.iter().filter_map(|field| Some((field, range(field).filter(|at| at.end <= bytes.len())?)));
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|(_, at)| at.start);
    let id = ui.id().with(std::ptr::from_ref(origin.layout) as usize);
    // The kept field, and the one that was pointed at in the last frame.
    let (mut kept, pointed): (Option<usize>, Option<usize>) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let (lit, mut pointing, mut is_from_list) = (pointed.or(kept).filter(|&lit| lit < fields.len()), None, false);
    let mut notice = |number: usize, response: &egui::Response| {
        pointing = pointing.or(response.contains_pointer().then_some(number));
        kept = if response.clicked() { Some(number) } else { kept };
    };

    location(ui, viewer, level, origin.span);
    let list = egui::ScrollArea::vertical().id_salt(id.with("fields")).max_height(190.0).min_scrolled_height(190.0);
    list.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (number, (field, at)) in fields.iter().enumerate() {
            let response = field_row(ui, field, &bytes[at.clone()], lit == Some(number));
            is_from_list |= response.contains_pointer();
            notice(number, &response);
        }
    });
    ui.separator();
    let caption =
        lit.map(|lit| &fields[lit]).map_or("Point at a field to see its bytes.\n".to_owned(), |(field, at)| {
            let location = format!(
                "{}+0x{:X} (0x{:X} into the record)",
                origin.span.lump,
                origin.span.offset + at.start,
                at.start
            );
            format!("{}: {}\n{location}", title_of(field.name), field.type_name)
        });
    ui.add(egui::Label::new(caption).selectable(true));
    let shown = lit.map_or(0..0, |lit| fields[lit].1.clone());
    if let Some((byte, response)) = hex(ui, id, origin.span.offset, bytes, shown, is_from_list) {
        fields.iter().position(|(_, at)| at.contains(&byte)).into_iter().for_each(|number| notice(number, &response));
    }
    if pointing != pointed {
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(id, (kept, pointing)));
}

/// Rounded, so that its columns line up.
fn matrix_text(value: &Value) -> Option<String> {
    let cell = |value: &Value| {
        value.as_f64().map_or_else(|| format!("{:>9}", value_text(value)), |number| format!("{number:9.3}"))
    };
    let lines = value.as_array()?.iter().map(|line| Some(line.as_array()?.iter().map(cell).collect::<String>()));
    Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
}

fn field_row(ui: &mut Ui, field: &FieldInfo, bytes: &[u8], is_lit: bool) -> egui::Response {
    let fill = if is_lit { ui.visuals().selection.bg_fill } else { Color32::TRANSPARENT };
    let value = (field.read)(bytes);
    let matrix = matrix_text(&value);
    let shown = egui::Frame::new().fill(fill).corner_radius(2.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(104.0, 15.0), |ui| {
                ui.set_width(104.0);
                ui.add(egui::Label::new(RichText::new(title_of(field.name)).weak()).truncate());
            });
            if matrix.is_none() {
                ui.add(egui::Label::new(value_text(&value)).wrap());
            }
        });
        for line in matrix.iter().flat_map(|matrix| matrix.lines()) {
            ui.add(egui::Label::new(RichText::new(line).monospace()).truncate());
        }
    });
    let response = ui.interact(shown.response.rect, ui.id().with(field.name), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, title_of(field.name)));
    if field.meaning.is_empty() { response } else { response.on_hover_text(field.meaning.trim()) }
}

/// Rows of bytes with `lit` marked. Returns the byte under the pointer.
fn hex(
    ui: &mut Ui,
    id: egui::Id,
    offset: usize,
    bytes: &[u8],
    lit: Range<usize>,
    follows: bool,
) -> Option<(usize, egui::Response)> {
    let mut area = egui::ScrollArea::vertical()
        .id_salt(id.with("hex"))
        .max_height(8.0 * ROW_HEIGHT)
        .min_scrolled_height(8.0 * ROW_HEIGHT);
    if follows {
        area = area.vertical_scroll_offset((lit.start / ROW_BYTES).saturating_sub(1) as f32 * ROW_HEIGHT);
    }
    let (font, mut pointed) = (egui::TextStyle::Monospace.resolve(ui.style()), None);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.auto_shrink([false, true]).show_rows(ui, ROW_HEIGHT, bytes.len().div_ceil(ROW_BYTES), |ui, rows| {
            for first in rows.map(|row| row * ROW_BYTES) {
                let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
                let write = |at: egui::Pos2, text: String, colour| {
                    ui.painter().text(at, egui::Align2::LEFT_TOP, text, font.clone(), colour)
                };
                write(rect.min, format!("{:07X}", offset + first), ui.visuals().weak_text_color());
                for (column, byte) in bytes[first..].iter().take(ROW_BYTES).enumerate() {
                    let left = 62.0 + 21.0 * column as f32 + 6.0 * (column / 4) as f32;
                    let cell = egui::Rect::from_min_size(rect.min + vec2(left, 0.0), vec2(21.0, ROW_HEIGHT));
                    let is_lit = lit.contains(&(first + column));
                    if is_lit {
                        ui.painter().rect_filled(cell, 0.0, ui.visuals().selection.bg_fill);
                    }
                    write(
                        cell.min + vec2(3.0, 1.0),
                        format!("{byte:02X}"),
                        if is_lit { theme::ACCENT } else { ui.visuals().text_color() },
                    );
                    if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                        pointed = Some((first + column, response.clone()));
                    }
                }
            }
        });
    });
    pointed
}

/// Bytes with no known layout.
pub fn raw(ui: &mut Ui, viewer: &Viewer, level: &Level, span: Span) {
    location(ui, viewer, level, span);
    if let Ok(bytes) = level.lumps.at(span) {
        hex(ui, ui.id(), span.offset, bytes.data(), 0..0, false);
    }
}
