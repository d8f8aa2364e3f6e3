//! Small pieces that many panels use.

use std::fmt::Display;

use clap::ValueEnum;
use egui::{Response, RichText, Sense, Ui, WidgetText, vec2};
use glam::Vec3;

use super::{Panels, theme};
use crate::level::ObjectId;
use crate::scene::colours::Rgb;
use crate::view::{name_of, title_of};
use crate::viewer::commands::Command;
use crate::viewer::session::{Session, TaskKind};

/// With thousands apart.
pub fn number(value: usize) -> String {
    indicatif::HumanCount(value as u64).to_string()
}

pub fn point(point: Vec3) -> String {
    format!("{:.2}, {:.2}, {:.2}", point.x, point.y, point.z)
}

pub fn class_number(class: i32) -> String {
    format!("{class} (0x{class:X})")
}

/// Lays out in the room that there is, and never asks the panel for more.
pub fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)));
    ui.advance_cursor_after_rect(room);
}

pub fn scrolled(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

pub fn tabs<T: strum::VariantArray + Display + Copy + PartialEq>(ui: &mut Ui, current: &mut T) -> T {
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        T::VARIANTS.iter().for_each(|&tab| _ = ui.selectable_value(current, tab, tab.to_string()));
    });
    ui.separator();
    *current
}

pub fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(3.0);
    egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open).show_unindented(ui, contents);
}

/// Two columns, for names and values.
pub fn facts(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    let grid = egui::Grid::new(id).num_columns(2).spacing([10.0, 3.0]).min_row_height(16.0);
    grid.show(ui, rows);
}

pub fn row<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    ui.weak(name);
    let result = value(ui);
    ui.end_row();
    result
}

pub fn fact(ui: &mut Ui, name: &str, value: impl Into<WidgetText>) -> Response {
    row(ui, name, |ui| ui.add(egui::Label::new(value).wrap().selectable(true)))
}

/// A choice's name as a title, with its help as a tip.
pub fn titled<T: ValueEnum>(choice: &T, widget: impl FnOnce(String) -> Response) -> Response {
    let response = widget(title_of(&name_of(choice)));
    match choice.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string)) {
        Some(help) => response.on_hover_text(help),
        None => response,
    }
}

pub fn choose<T: ValueEnum + Copy + PartialEq>(ui: &mut Ui, name: &str, current: &mut T) {
    let label = ui.weak(name);
    let combo =
        egui::ComboBox::from_id_salt(name).width(130.0).height(400.0).selected_text(title_of(&name_of(current)));
    let shown = combo.show_ui(ui, |ui| {
        for &choice in T::value_variants() {
            titled(&choice, |title| ui.selectable_value(current, choice, title));
        }
    });
    shown.response.labelled_by(label.id);
    ui.end_row();
}

/// Its tip names the shortcut.
pub fn command_button(ui: &mut Ui, label: &str, command: Command, session: &mut Session, panels: &mut Panels) {
    let button = egui::Button::new(label).selected(command.is_on(session) == Some(true));
    if ui.add_enabled(command.is_enabled(session), button).on_hover_text(command_tip(ui, command)).clicked() {
        command.run(session, panels);
    }
}

pub fn command_tip(ui: &Ui, command: Command) -> String {
    let entry = command.entry();
    let keys = entry.shortcut.map(|shortcut| format!(" ({})", ui.ctx().format_shortcut(&shortcut)));
    format!("{}{}", entry.label, keys.unwrap_or_default())
}

pub fn swatch(ui: &mut Ui, colour: Rgb) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, theme::colour(colour));
    response
}

pub fn key(ui: &mut Ui, colour: Rgb, text: impl Into<WidgetText>) {
    ui.horizontal(|ui| {
        swatch(ui, colour);
        ui.label(text);
    });
}

/// Makes a widget stand for an object: pointing at it highlights, a click selects, and a double click goes there.
pub fn stands_for(response: &Response, id: ObjectId, session: &mut Session) {
    if response.hovered() {
        session.extras.hovered.extend(session.stage.as_ref().and_then(|stage| stage.loaded.level.position_of(id)));
    }
    if response.double_clicked() {
        session.go_to_object(id);
    } else if response.clicked() {
        session.select(id, response.ctx.input(|input| input.modifiers.command || input.modifiers.shift));
    }
}

pub fn object_links(ui: &mut Ui, ids: &[ObjectId], session: &mut Session) {
    const MOST: usize = 40;
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for &id in ids.iter().take(MOST) {
            let link =
                egui::Button::new(RichText::new(id.to_string()).color(ui.visuals().hyperlink_color)).frame(false);
            stands_for(&ui.add(link).on_hover_cursor(egui::CursorIcon::PointingHand), id, session);
        }
        if ids.len() > MOST && ui.small_button(format!("Select all {}", number(ids.len()))).clicked() {
            session.view.selection = ids.iter().copied().collect();
        }
    });
}

/// The bar of a running task, with a way to cancel it. Tells whether there is one.
pub fn progress(ui: &mut Ui, session: &mut Session, kind: TaskKind) -> bool {
    let Some(task) = session.task(kind) else { return false };
    let text = if task.progress.stage().is_empty() { &task.title } else { task.progress.stage() };
    let bar = egui::ProgressBar::new(task.progress.fraction()).text(text.to_owned());
    ui.horizontal(|ui| {
        ui.add(bar.desired_width((ui.available_width() - 70.0).max(40.0)));
        if ui.button("Cancel").clicked() {
            session.cancel(kind);
        }
    });
    true
}

pub fn was_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A path as it is typed or pasted: perhaps in quotes, perhaps from the home folder.
pub fn typed_path(text: &str) -> std::path::PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or(text.into(), |(rest, home)| home.join(rest))
}

/// A plate over the view.
pub fn plate() -> egui::Frame {
    egui::Frame::new().fill(theme::PLATE).corner_radius(6.0).inner_margin(10.0)
}
