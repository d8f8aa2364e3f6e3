//! A whole lump as bytes and text. It pages by itself, since a scroll area loses precision over millions of rows.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};

use crate::format::bytes::{LumpId, Span};
use crate::tools::search::sections::{self, Landmark};
use crate::viewer::prelude::*;
use crate::viewer::shell::drawer;

const ROW_BYTES: usize = 16;
const ROW_HEIGHT: f32 = 16.0;

#[derive(Default)]
struct Hex {
    lump: Option<LumpId>,
    /// In rows. The wheel moves by fractions of one.
    top: f64,
    lit: Range<usize>,
    offset: String,
    search: String,
    complaint: Option<&'static str>,
}

/// The drawer's contents. It jumps to `go_to` if there is one.
pub fn show(ui: &mut Ui, viewer: &Viewer, go_to: Option<Span>) {
    let Some(level) = viewer.level() else { return };
    viewer.with_memory(|hex: &mut Hex| {
        if let Some(span) = go_to {
            hex.lump = Some(span.lump);
            hex.go_to(span.offset..span.offset + span.len);
        }
        let all = &level.lumps.all;
        let mut candidates = hex.lump.into_iter().chain([LumpId::Gameplay]).chain(all.keys().copied());
        let Some(shown) = candidates.find(|lump| all.contains_key(lump)) else { return };
        let landmarks = viewer.cached("landmarks", shown, || sections::landmarks(level, shown));
        let (mut chosen, bytes) = (shown, &all[&shown].bytes);
        drawer::header(ui, viewer, |ui| {
            egui::ComboBox::from_id_salt("lump").selected_text(text::sentence(&shown.to_string())).show_ui(ui, |ui| {
                for &lump in all.keys() {
                    ui.selectable_value(&mut chosen, lump, text::sentence(&lump.to_string()));
                }
            });
            hex.sections(ui, &landmarks);
            hex.fields(ui, bytes);
            if let Some(complaint) = hex.complaint {
                widgets::warning(ui, complaint);
            }
        });
        hex.page(ui, bytes);
        if chosen != shown {
            hex.go_to(0..0);
        }
        hex.lump = Some(chosen);
    });
}

impl Hex {
    fn go_to(&mut self, bytes: Range<usize>) {
        self.top = (bytes.start / ROW_BYTES) as f64;
        self.lit = bytes;
        self.complaint = None;
    }

    fn sections(&mut self, ui: &mut Ui, landmarks: &[Landmark]) {
        let current = landmarks.iter().rfind(|landmark| landmark.offset < (self.top as usize + 1) * ROW_BYTES);
        let list = egui::ComboBox::from_id_salt("section").width(140.0).height(300.0);
        list.selected_text(current.map_or("", |landmark| &landmark.name)).show_ui(ui, |ui| {
            for landmark in landmarks {
                let label = format!("{} at 0x{:X}", landmark.name, landmark.offset);
                if ui.selectable_label(Some(landmark) == current, label).clicked() {
                    self.go_to(landmark.offset..landmark.offset + 1);
                }
            }
        });
    }

    fn fields(&mut self, ui: &mut Ui, bytes: &[u8]) {
        if widgets::was_entered(&ui.add(widgets::field(&mut self.offset, "Go to 0x…").desired_width(90.0))) {
            match usize::from_str_radix(self.offset.trim().to_lowercase().trim_start_matches("0x"), 16) {
                Ok(offset) if offset < bytes.len() => self.go_to(offset..offset + 1),
                Ok(_) => self.complaint = Some("The lump ends before that."),
                Err(_) => self.complaint = Some("An offset is a hexadecimal number, such as 0x1F40."),
            }
        }
        let search = ui.add(widgets::field(&mut self.search, "Find F4 01, or \"text\"").desired_width(150.0));
        let is_asked = widgets::icon_button(ui, icons::CARET_DOWN, "Find the next") || widgets::was_entered(&search);
        if is_asked && !self.search.trim().is_empty() {
            let wanted = sections::wanted_bytes(&self.search);
            match sections::find_from(bytes, &wanted, self.lit.start + usize::from(!self.lit.is_empty())) {
                Some(found) => self.go_to(found..found + wanted.len()),
                None => self.complaint = Some("The lump does not hold that."),
            }
            search.request_focus();
        }
    }

    fn page(&mut self, ui: &mut Ui, bytes: &[u8]) {
        let (room, last) = (ui.available_rect_before_wrap(), (bytes.len().saturating_sub(1) / ROW_BYTES) as f64);
        if ui.rect_contains_pointer(room) {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
        }
        self.top = self.top.clamp(0.0, last);
        ui.horizontal_top(|ui| {
            ui.add_space(theme::GAP);
            ui.spacing_mut().slider_width = (room.height() - 8.0).max(10.0);
            let slider = egui::Slider::new(&mut self.top, last..=0.0).vertical().trailing_fill(false);
            ui.add(slider.show_value(false).smart_aim(false));
            ui.vertical(|ui| {
                let starts = (self.top as usize * ROW_BYTES..bytes.len()).step_by(ROW_BYTES);
                for start in starts.take((room.height() / ROW_HEIGHT) as usize) {
                    let row = self.row(ui, start, &bytes[start..bytes.len().min(start + ROW_BYTES)]);
                    ui.add(egui::Label::new(row).truncate().show_tooltip_when_elided(false).selectable(true));
                }
            });
        });
    }

    fn row(&self, ui: &Ui, start: usize, bytes: &[u8]) -> LayoutJob {
        let font = egui::TextStyle::Monospace.resolve(ui.style());
        let plain = TextFormat { line_height: Some(ROW_HEIGHT), ..TextFormat::simple(font, theme::TEXT) };
        let lit = TextFormat { color: Color32::WHITE, background: theme::SELECTED, ..plain.clone() };
        let format = |column: usize| if self.lit.contains(&(start + column)) { lit.clone() } else { plain.clone() };
        let mut job = LayoutJob::default();
        job.append(&format!("{start:07X}"), 0.0, TextFormat { color: theme::WEAK, ..plain.clone() });
        for column in 0..ROW_BYTES {
            job.append(if column % 4 == 0 { "  " } else { " " }, 0.0, plain.clone());
            job.append(&bytes.get(column).map_or("  ".to_owned(), |byte| format!("{byte:02X}")), 0.0, format(column));
        }
        job.append("  ", 0.0, plain.clone());
        for (column, &byte) in bytes.iter().enumerate() {
            let letter = if byte.is_ascii_graphic() || byte == b' ' { char::from(byte) } else { '.' };
            job.append(&letter.to_string(), 0.0, format(column));
        }
        job
    }
}
