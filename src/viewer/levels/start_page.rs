//! What fills the window while nothing is open.

use egui::{RichText, Ui, vec2};

use crate::viewer::actions::list::Action;
use crate::viewer::commands::{JobKind, Open};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};

const WIDTH: f32 = 420.0;

pub fn show(ui: &mut Ui, viewer: &Viewer, typed_path: &mut String) {
    let room = ui.available_rect_before_wrap();
    let top = room.top() + ((room.height() - 400.0) / 2.0).max(8.0);
    let column =
        egui::Rect::from_min_size(egui::pos2(room.center().x - WIDTH / 2.0, top), vec2(WIDTH, room.bottom() - top));
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        ui.label(RichText::new("racview").size(40.0).color(theme::ACCENT));
        ui.label("The levels of the four PS2 Ratchet & Clank games, straight from your disc image.");
        ui.add_space(18.0);
        if widgets::progress(ui, viewer, JobKind::Load) {
            return;
        }
        if let Some(last) = &viewer.settings().last_source {
            let label = format!("Continue in {}", last.file_name().unwrap_or_default().display());
            if ui
                .add_sized([WIDTH, 38.0], egui::Button::new(RichText::new(label).size(15.0)).selected(true).truncate())
                .clicked()
            {
                viewer.send(Open::Last);
            }
        }
        ui.horizontal(|ui| {
            for (label, action) in [("Open disc…", Action::Open), ("Open the demo", Action::Demo)] {
                let is_first_choice = action == Action::Open && viewer.settings().last_source.is_none();
                let button = egui::Button::new(RichText::new(label).size(15.0)).selected(is_first_choice);
                if ui.add_sized([(WIDTH - 6.0) / 2.0, 38.0], button).clicked() {
                    action.run(viewer);
                }
            }
        });
        ui.add_space(6.0);
        path_field(ui, typed_path, viewer);
        ui.weak("Or drop a file on this window: an ISO, CHD, CSO, ZSO or BIN image, a level file, or a class file.");
        if !viewer.settings().recent.is_empty() {
            ui.add_space(16.0);
            ui.strong("Recent");
            widgets::scrolled(ui, "recent", |ui| recent_files(ui, viewer));
        }
    });
}

fn path_field(ui: &mut Ui, text: &mut String, viewer: &Viewer) {
    ui.horizontal(|ui| {
        let field =
            ui.add(egui::TextEdit::singleline(text).hint_text("Type or paste a path").desired_width(WIDTH - 62.0));
        if (ui.button("Open").clicked() || widgets::was_entered(&field)) && !text.trim().is_empty() {
            viewer.send(Open::Path(crate::base::parse::path(text)));
        }
    });
}

pub fn recent_files(ui: &mut Ui, viewer: &Viewer) {
    for path in &viewer.settings().recent {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let folder = RichText::new(path.parent().unwrap_or(path).display().to_string()).weak();
        if ui.add(egui::Button::new((name, folder)).frame_when_inactive(false).truncate()).clicked() {
            viewer.send(Open::Path(path.clone()));
        }
    }
}
