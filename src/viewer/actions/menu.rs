//! The menus.

use egui::Popup;
use egui::containers::menu::SubMenu;

use super::list::{GROUPS, MENUS};
use crate::viewer::levels::Open;
use crate::viewer::prelude::*;
use crate::viewer::ui::widgets::Button;

/// The menus' titles, side by side.
pub fn bar(ui: &mut Ui, viewer: &Viewer) {
    let mut titles = Vec::new();
    for name in MENUS {
        let title = Button::new("", name).flat().show(ui);
        Popup::menu(&title).gap(4.0).show(|ui| contents(ui, viewer, name));
        titles.push(title);
    }
    // While one menu is open, pointing at another's title opens that.
    let is_open = |title: &Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(title));
    if let Some(title) = titles.iter().find(|title| title.contains_pointer() && !is_open(title))
        && titles.iter().any(is_open)
    {
        Popup::open_id(ui.ctx(), Popup::default_response_id(title));
        ui.ctx().request_repaint();
    }
}

fn contents(ui: &mut Ui, viewer: &Viewer, menu: &str) {
    let mut was_submenu = None;
    for group in
        GROUPS.iter().filter(|group| group.menu == menu && group.entries.iter().any(|entry| entry.action.exists()))
    {
        if was_submenu.replace(group.is_submenu).is_some_and(|was| !(was && group.is_submenu)) {
            widgets::menu_rule(ui);
        }
        let entries = |ui: &mut Ui| {
            for entry in group.entries.iter().filter(|entry| entry.action.exists()) {
                item(ui, viewer, entry.action);
                if entry.action == Action::Demo {
                    recent(ui, viewer);
                }
            }
        };
        if group.is_submenu {
            submenu(ui, group.entries[0].icon, group.topic, entries);
        } else {
            entries(ui);
        }
    }
}

/// An entry that opens a further menu.
pub fn submenu(ui: &mut Ui, icon: &str, title: &str, contents: impl FnOnce(&mut Ui)) {
    let response = widgets::menu_item(ui, icon, title, "", true);
    let caret = response.rect.with_min_x(response.rect.right() - 24.0);
    text::paint_icon(ui, caret, icons::CARET_RIGHT, theme::SMALL, theme::WEAK);
    SubMenu::new().show(ui, &response, contents);
}

fn recent(ui: &mut Ui, viewer: &Viewer) {
    if viewer.settings().recent.is_empty() {
        return;
    }
    submenu(ui, icons::CLOCK_COUNTER_CLOCKWISE, "Recent", |ui| {
        for path in &viewer.settings().recent {
            let response = widgets::menu_item(ui, icons::DISC, &text::file_name(path), "", true);
            if response.on_hover_text(path.display().to_string()).clicked() {
                viewer.send(Open::Path(path.clone()));
            }
        }
    });
}

/// Those of some actions that can be used now, as entries of a menu.
pub fn actions(ui: &mut Ui, viewer: &Viewer, all: &[Action]) {
    for &action in all.iter().filter(|action| action.is_enabled(viewer)) {
        item(ui, viewer, action);
    }
}

fn item(ui: &mut Ui, viewer: &Viewer, action: Action) {
    let icon = if action.is_on(viewer) { icons::CHECK } else { action.entry().icon };
    let keys = action.keys(ui.ctx(), viewer);
    if widgets::menu_item(ui, icon, &action.title(viewer), &keys, action.is_enabled(viewer)).clicked() {
        ui.close();
        viewer.send(action);
    }
}
