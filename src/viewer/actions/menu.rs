//! The menu bar.

use egui::{Popup, RichText, Ui};

use crate::viewer::actions::keys::KeyLayout;
use crate::viewer::actions::list::{Action, Entry, MENUS};
use crate::viewer::ui::access::Viewer;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    egui::MenuBar::new().ui(ui, |ui| {
        let mut titles = Vec::new();
        for &(title, groups) in MENUS {
            let menu = ui.menu_button(title, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                egui::ScrollArea::vertical()
                    .max_height(ui.ctx().content_rect().height() - 50.0)
                    .min_scrolled_height(400.0)
                    .show(ui, |ui| {
                        for (number, group) in groups.iter().enumerate() {
                            if number > 0 {
                                ui.separator();
                            }
                            group.iter().for_each(|entry| item(ui, entry, viewer));
                        }
                    });
            });
            titles.push(menu.response);
        }
        follow_the_pointer(ui.ctx(), &titles);
    });
}

/// While one menu is open, pointing at another's title opens that.
fn follow_the_pointer(context: &egui::Context, titles: &[egui::Response]) {
    let is_open = |title: &egui::Response| Popup::is_id_open(context, Popup::default_response_id(title));
    if let Some(title) = titles.iter().find(|title| title.contains_pointer() && !is_open(title))
        && titles.iter().any(is_open)
    {
        Popup::open_id(context, Popup::default_response_id(title));
        context.request_repaint();
    }
}

fn item(ui: &mut Ui, entry: &Entry, viewer: &Viewer) {
    let keys = entry.shortcut.map(|shortcut| viewer.get::<KeyLayout>().label(ui.ctx(), shortcut)).unwrap_or_default();
    // A tick, since weak text is hard to read on a highlighted row.
    let tick = RichText::new("✔").color(if entry.action.is_on(viewer) {
        crate::viewer::ui::theme::ACCENT
    } else {
        egui::Color32::TRANSPARENT
    });
    let response =
        ui.add_enabled(entry.action.is_enabled(viewer), egui::Button::new((tick, entry.label)).shortcut_text(keys));
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::WidgetType::Button,
            response.enabled(),
            entry.action.is_on(viewer),
            entry.label,
        )
    });
    if response.clicked() {
        entry.action.run(viewer);
    }
    if entry.action == Action::Demo && !viewer.settings().recent.is_empty() {
        ui.menu_button((RichText::new("✔").color(egui::Color32::TRANSPARENT), "Recent"), |ui| {
            crate::viewer::levels::start_page::recent_files(ui, viewer)
        });
    }
}
