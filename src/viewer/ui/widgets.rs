//! Small pieces that many panels use.

use std::fmt::Display;

use egui::{Response, RichText, Sense, Ui, WidgetText, vec2};
use glam::Vec3;

use crate::base::choice::Choice;
use crate::level::ObjectId;
use crate::view::rules::colours::Rgb;
use crate::viewer::actions::keys::KeyLayout;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{CancelJob, JobKind, Navigate, Select};
use crate::viewer::jobs::Jobs;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::theme;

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
pub fn titled(choice: impl Choice, widget: impl FnOnce(String) -> Response) -> Response {
    choice.help().into_iter().fold(widget(choice.label()), Response::on_hover_text)
}

/// A row of [`facts`] with a list to pick from.
pub fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: &mut T,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    combo(ui, label, name(*current), |ui| {
        all.into_iter().for_each(|choice| _ = ui.selectable_value(current, choice, name(choice)))
    });
}

pub fn choose<T: Choice>(ui: &mut Ui, label: &str, current: &mut T) {
    combo(ui, label, current.label(), |ui| {
        for &choice in T::VARIANTS {
            titled(choice, |title| ui.selectable_value(current, choice, title));
        }
    });
}

fn combo(ui: &mut Ui, label: &str, current: String, choices: impl FnOnce(&mut Ui)) {
    let name = ui.weak(label);
    let combo = egui::ComboBox::from_id_salt(label)
        .width(ui.available_width().clamp(70.0, 138.0) - 8.0)
        .height(400.0)
        .selected_text(current);
    combo.show_ui(ui, choices).response.labelled_by(name.id);
    ui.end_row();
}

/// A box for one of the view's layers.
pub fn layer_switch(ui: &mut Ui, view: &mut crate::view::View, layer: crate::view::Layer, label: &str) -> Response {
    let mut is_on = view.layers.has(layer);
    let response = ui.checkbox(&mut is_on, label);
    view.layers.set(layer, is_on);
    layer.help().into_iter().fold(response, Response::on_hover_text)
}

/// Its tip names the shortcut.
pub fn action_button(ui: &mut Ui, label: &str, action: Action, viewer: &Viewer) {
    let button = ui.add_enabled(action.is_enabled(viewer), egui::Button::new(label).selected(action.is_on(viewer)));
    let tip = |ui: &mut Ui| {
        let keys = action
            .entry()
            .shortcut
            .map(|shortcut| format!(" ({})", viewer.get::<KeyLayout>().label(ui.ctx(), shortcut)));
        ui.label(format!("{}{}", action.entry().label, keys.unwrap_or_default()));
    };
    if button.on_hover_ui(tip).clicked() {
        action.run(viewer);
    }
}

/// Buttons side by side, on as many lines as they need.
pub fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        contents(ui);
    });
}

pub fn warning(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).wrap().selectable(true));
}

/// Puts the keyboard in a field, with all of its text selected.
pub fn focus(field: &Response, text: &str) {
    put_cursor(field, 0, text.chars().count());
}

/// Gives a field the keyboard, with these letters selected.
pub fn put_cursor(field: &Response, start: usize, end: usize) {
    field.request_focus();
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [start, end].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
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
pub fn stands_for(response: &Response, id: ObjectId, viewer: &Viewer) {
    if response.hovered() {
        viewer.point_at(viewer.loaded().and_then(|loaded| loaded.level.ordinal_of(id)));
    }
    if response.double_clicked() {
        go_to(id, viewer);
    } else if response.clicked() {
        select(&response.ctx, id, viewer);
    }
}

pub fn go_to(id: ObjectId, viewer: &Viewer) {
    viewer.send(Select::Only(id));
    viewer.send(Navigate::FrameSelection);
}

/// Whether a click adds to the selection.
pub fn is_adding(context: &egui::Context) -> bool {
    context.input(|input| input.modifiers.command || input.modifiers.shift)
}

pub fn select(context: &egui::Context, id: ObjectId, viewer: &Viewer) {
    viewer.send(if is_adding(context) { Select::Toggle(id) } else { Select::Only(id) });
}

pub fn object_links(ui: &mut Ui, ids: &[ObjectId], viewer: &Viewer) {
    const MOST: usize = 40;
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for &id in ids.iter().take(MOST) {
            let link =
                egui::Button::new(RichText::new(id.to_string()).color(ui.visuals().hyperlink_color)).frame(false);
            stands_for(&ui.add(link).on_hover_cursor(egui::CursorIcon::PointingHand), id, viewer);
        }
        if ids.len() > MOST && ui.small_button(format!("Select all {}", number(ids.len()))).clicked() {
            viewer.send(Select::All(ids.to_vec()));
        }
    });
}

/// The bar of a running job, with a way to cancel it. Tells whether there is one.
pub fn progress(ui: &mut Ui, viewer: &Viewer, kind: JobKind) -> bool {
    let Some(job) = viewer.get::<Jobs>().get(kind) else { return false };
    let text = if job.progress.activity().is_empty() { &job.title } else { job.progress.activity() };
    let bar = egui::ProgressBar::new(job.progress.fraction()).text(text);
    ui.horizontal(|ui| {
        ui.add(bar.desired_width((ui.available_width() - 70.0).max(40.0)));
        if ui.button("Cancel").clicked() {
            viewer.send(CancelJob(kind));
        }
    });
    true
}

pub fn was_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A plate over the view.
pub fn plate() -> egui::Frame {
    egui::Frame::new().fill(theme::PLATE).corner_radius(6.0).inner_margin(10.0)
}
