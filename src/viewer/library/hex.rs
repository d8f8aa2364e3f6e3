//! A whole lump as bytes and text. It pages by itself, since a scroll area loses precision over millions of rows.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{Ui, vec2};

use crate::base::choice::title_of;
use crate::format::bytes::LumpId;
use crate::tools::search::sections::{self, Landmark};
use crate::viewer::shell::open_dialogs::Dialogs;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};

const ROW_BYTES: usize = 16;
const ROW_HEIGHT: f32 = 15.0;

/// The dialog that shows a lump's bytes.
#[derive(Default)]
pub struct Hex {
    lump: Option<LumpId>,
    /// With the level's serial and the lump that they are of.
    landmarks: Option<((u64, LumpId), Vec<Landmark>)>,
    /// In rows. The wheel moves by fractions of one.
    top: f64,
    lit: Range<usize>,
    offset: String,
    search: String,
    complaint: Option<&'static str>,
}

impl Hex {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, is_new: bool) {
        let Some(level) = viewer.opened().level() else { return };
        if let Some(span) = viewer.get::<Dialogs>().bytes().filter(|_| is_new) {
            self.lump = Some(span.lump);
            self.go_to(span.offset..span.offset + span.len);
        }
        let all = &level.lumps.all;
        let Some(before) = self
            .lump
            .into_iter()
            .chain([LumpId::Gameplay])
            .chain(all.keys().copied())
            .find(|lump| all.contains_key(lump))
        else {
            return;
        };
        let (mut lump, key) = (before, (viewer.opened().serial(), before));
        let landmarks = self
            .landmarks
            .take()
            .filter(|(own, _)| *own == key)
            .map_or_else(|| sections::landmarks(level, lump), |(_, known)| known);
        let bytes = &all[&lump].bytes;

        ui.horizontal_wrapped(|ui| {
            egui::ComboBox::from_id_salt("lump").selected_text(title_of(&lump.to_string())).show_ui(ui, |ui| {
                all.keys().for_each(|&other| _ = ui.selectable_value(&mut lump, other, title_of(&other.to_string())));
            });
            self.sections(ui, &landmarks);
            self.fields(ui, bytes);
        });
        self.complaint.into_iter().for_each(|complaint| widgets::warning(ui, complaint));
        ui.separator();
        self.page(ui, bytes);
        if lump != before {
            self.go_to(0..0);
        }
        (self.lump, self.landmarks) = (Some(lump), Some((key, landmarks)));
    }

    fn go_to(&mut self, bytes: Range<usize>) {
        (self.top, self.lit, self.complaint) = ((bytes.start / ROW_BYTES) as f64, bytes, None);
    }

    fn sections(&mut self, ui: &mut Ui, landmarks: &[Landmark]) {
        let current = landmarks.iter().rfind(|landmark| landmark.offset < (self.top as usize + 1) * ROW_BYTES);
        egui::ComboBox::from_id_salt("section")
            .width(150.0)
            .height(300.0)
            .selected_text(current.map_or("", |landmark| &landmark.name))
            .show_ui(ui, |ui| {
                for landmark in landmarks {
                    if ui
                        .selectable_label(
                            Some(landmark) == current,
                            format!("{} at 0x{:X}", landmark.name, landmark.offset),
                        )
                        .clicked()
                    {
                        self.go_to(landmark.offset..landmark.offset + 1);
                    }
                }
            });
    }

    fn fields(&mut self, ui: &mut Ui, bytes: &[u8]) {
        let offset = ui.add(egui::TextEdit::singleline(&mut self.offset).hint_text("Go to 0x…").desired_width(80.0));
        if widgets::was_entered(&offset) {
            match usize::from_str_radix(self.offset.trim().to_lowercase().trim_start_matches("0x"), 16) {
                Ok(offset) if offset < bytes.len() => self.go_to(offset..offset + 1),
                Ok(_) => self.complaint = Some("The lump ends before that."),
                Err(_) => self.complaint = Some("An offset is a hexadecimal number, such as 0x1F40."),
            }
        }
        let search = ui.add(
            egui::TextEdit::singleline(&mut self.search).hint_text("Find F4 01, or \"text\"").desired_width(140.0),
        );
        if (ui.button("Next").clicked() || widgets::was_entered(&search)) && !self.search.trim().is_empty() {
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
            ui.spacing_mut().slider_width = room.height() - 4.0;
            ui.add(egui::Slider::new(&mut self.top, last..=0.0).vertical().show_value(false).smart_aim(false));
            ui.vertical(|ui| {
                ui.set_min_size(vec2(ui.available_width(), room.height()));
                ui.spacing_mut().item_spacing.y = 0.0;
                let starts = (self.top as usize * ROW_BYTES..bytes.len()).step_by(ROW_BYTES);
                for start in starts.take((room.height() / ROW_HEIGHT) as usize) {
                    ui.add(
                        egui::Label::new(self.row(ui, start, &bytes[start..bytes.len().min(start + ROW_BYTES)]))
                            .truncate()
                            .show_tooltip_when_elided(false)
                            .selectable(true),
                    );
                }
            });
        });
    }

    fn row(&self, ui: &Ui, start: usize, bytes: &[u8]) -> LayoutJob {
        let plain = TextFormat {
            line_height: Some(ROW_HEIGHT),
            ..TextFormat::simple(egui::TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color())
        };
        let lit = TextFormat { color: theme::ACCENT, background: ui.visuals().selection.bg_fill, ..plain.clone() };
        let format = |column: usize| if self.lit.contains(&(start + column)) { lit.clone() } else { plain.clone() };
        let mut job = LayoutJob::default();
        job.append(&format!("{start:07X}"), 0.0, TextFormat { color: ui.visuals().weak_text_color(), ..plain.clone() });
        for column in 0..ROW_BYTES {
            job.append(if column % 4 == 0 { "  " } else { " " }, 0.0, plain.clone());
            job.append(&bytes.get(column).map_or("  ".to_owned(), |byte| format!("{byte:02X}")), 0.0, format(column));
        }
        job.append("  ", 0.0, plain.clone());
        for (column, &byte) in bytes.iter().enumerate() {
            job.append(
                &if byte.is_ascii_graphic() || byte == b' ' { char::from(byte) } else { '.' }.to_string(),
                0.0,
                format(column),
            );
        }
        job
    }
}
