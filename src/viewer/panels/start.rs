//! What fills the window while nothing is open.

use egui::{RichText, Ui, vec2};

use super::{Panels, theme, widgets};
use crate::viewer::commands::Command;
use crate::viewer::session::{Session, TaskKind};

const WIDTH: f32 = 420.0;

pub fn show(ui: &mut Ui, session: &mut Session, panels: &mut Panels) {
    let room = ui.available_rect_before_wrap();
    let top = room.top() + ((room.height() - 400.0) / 2.0).max(8.0);
    let column =
        egui::Rect::from_min_size(egui::pos2(room.center().x - WIDTH / 2.0, top), vec2(WIDTH, room.bottom() - top));
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        ui.label(RichText::new("racview").size(40.0).color(theme::ACCENT));
        ui.label("The levels of the four PS2 Ratchet & Clank games, straight from your disc image.");
        ui.add_space(18.0);
        if widgets::progress(ui, session, TaskKind::Load) {
            return;
        }
        ui.horizontal(|ui| {
            for (label, command) in [("Open disc…", Command::Open), ("Open the demo", Command::Demo)] {
                let button = egui::Button::new(RichText::new(label).size(15.0)).selected(command == Command::Open);
                if ui.add_sized([(WIDTH - 6.0) / 2.0, 38.0], button).clicked() {
                    command.run(session, panels);
                }
            }
        });
        ui.add_space(6.0);
        path_field(ui, &mut panels.typed_path, session);
        ui.weak("Or drop a file on this window: an ISO, CHD, CSO, ZSO or BIN image, a level file, or a class file.");
        if !session.settings.recent.is_empty() {
            ui.add_space(16.0);
            ui.strong("Recent");
            recent_files(ui, session);
        }
    });
}

/// Returns the field, and whether its path is being opened.
pub fn path_field(ui: &mut Ui, text: &mut String, session: &mut Session) -> (egui::Response, bool) {
    let shown = ui.horizontal(|ui| {
        let field = egui::TextEdit::singleline(text).hint_text("Type or paste a path").desired_width(WIDTH - 62.0);
        let field = ui.add(field);
        let is_sent = (ui.button("Open").clicked() || widgets::was_entered(&field)) && !text.trim().is_empty();
        if is_sent {
            session.open_any(&widgets::typed_path(text));
        }
        (field, is_sent)
    });
    shown.inner
}

pub fn recent_files(ui: &mut Ui, session: &mut Session) {
    for path in session.settings.recent.clone() {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let folder = RichText::new(path.parent().unwrap_or(&path).display().to_string()).weak();
        if ui.add(egui::Button::new((name, folder)).frame_when_inactive(false).truncate()).clicked() {
            session.open_any(&path);
        }
    }
}
