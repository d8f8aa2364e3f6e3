//! The disc's levels, and the open level's missions.

use egui::{RichText, Ui};

use crate::viewer::commands::Open;
use crate::viewer::ui::access::Viewer;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let (Some(disc), Some(loaded)) = (viewer.opened().source(), viewer.loaded()) else { return };
    ui.add_space(4.0);
    let file = disc.path.file_name().unwrap_or_default().display().to_string();
    ui.add(egui::Label::new(RichText::new(file).strong()).truncate()).on_hover_text(disc.id.to_string());
    let list = egui::ScrollArea::vertical().id_salt("levels").auto_shrink([false, true]);
    list.max_height(ui.available_height() * 0.28).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
            for entry in disc.source.levels() {
                let is_open = entry.number == loaded.level.number();
                let number = RichText::new(format!("{:2}", entry.number)).monospace().weak();
                let button = egui::Button::selectable(is_open, (number, entry.name.as_str())).truncate();
                let response = ui.add_enabled(entry.unavailable.is_none(), button);
                if response.on_disabled_hover_text(entry.unavailable.as_deref().unwrap_or_default()).clicked()
                    && !is_open
                {
                    viewer.send(Open::Level(entry.number));
                }
            }
        });
    });
    let lumps = &loaded.level.lumps;
    if !lumps.missions.is_empty() {
        let name = |mission: Option<u8>| mission.map_or("No mission".to_owned(), |number| format!("Mission {number}"));
        let picker =
            egui::ComboBox::from_id_salt("mission").selected_text(name(lumps.mission)).width(ui.available_width());
        picker.show_ui(ui, |ui| {
            for mission in [None].into_iter().chain(lumps.missions.iter().copied().map(Some)) {
                if ui.selectable_label(mission == lumps.mission, name(mission)).clicked() {
                    viewer.send(Open::Mission(mission));
                }
            }
        });
    }
    ui.separator();
}
