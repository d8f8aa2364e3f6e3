//! The widgets that all panels share.

use egui::{Frame, Label, Margin, StrokeKind, WidgetInfo, WidgetText, WidgetType};

use super::theme::{BODY, CONTROL, GAP, ICON, PADDING, RADIUS, SMALL};
use crate::base::choice::Choice;
use crate::viewer::jobs::{CancelJob, Jobs};
use crate::viewer::prelude::*;

/// Room for the longest label of a fact.
const LABEL_WIDTH: f32 = 96.0;

/// A button with an icon, a text or both.
#[must_use]
pub struct Button<'a> {
    icon: &'a str,
    label: &'a str,
    shows_label: bool,
    look: Look,
    is_on: bool,
    is_enabled: bool,
    height: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Raised,
    /// It has no ground until the pointer is over it.
    Flat,
    /// The one thing that a dialog or a page is for.
    Main,
}

impl<'a> Button<'a> {
    /// With an empty icon, it has only the text.
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self { icon, label, shows_label: true, look: Look::Raised, is_on: false, is_enabled: true, height: CONTROL }
    }

    /// Only the icon shows. The label is its tip, and its name for a screen reader.
    pub fn icon(icon: &'a str, label: &'a str) -> Self {
        Self::new(icon, label).labelled(false).flat()
    }

    /// Whether the label shows beside the icon.
    pub fn labelled(self, shows_label: bool) -> Self {
        Self { shows_label, ..self }
    }

    /// With no ground of its own.
    pub fn flat(self) -> Self {
        Self { look: Look::Flat, ..self }
    }

    /// In the accent colour.
    pub fn main(self) -> Self {
        Self { look: Look::Main, ..self }
    }

    /// As a switch.
    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    /// One that is not enabled is faint, and takes no click.
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// In points.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Shows it, and tells whether it was clicked.
    pub fn clicked(self, ui: &mut Ui) -> bool {
        let tip = (!self.shows_label).then_some(self.label);
        let response = self.show(ui);
        match tip {
            Some(tip) => response.on_hover_text(tip).clicked(),
            None => response.clicked(),
        }
    }

    /// Shows it as the switch of an action, with that action's name and keys as its tip.
    pub fn runs(self, ui: &mut Ui, viewer: &Viewer, action: Action) {
        let response = self.on(action.is_on(viewer)).enabled(action.is_enabled(viewer)).show(ui);
        if response.on_hover_ui(|ui| action.describe(ui, viewer)).clicked() {
            viewer.send(action);
        }
    }

    /// Shows it, with no tip.
    pub fn show(self, ui: &mut Ui) -> Response {
        let is_enabled = self.is_enabled && ui.is_enabled();
        let is_main = self.look == Look::Main && is_enabled;
        let font = if self.look == Look::Main { theme::bold(BODY) } else { theme::regular(BODY) };
        let label = self.shows_label.then(|| text::line(ui, self.label, font, Color32::PLACEHOLDER, 320.0));
        let padding = 0.36 * self.height;
        let icon_width = if self.icon.is_empty() { 0.0 } else { ICON + GAP };
        let width = label.as_ref().map_or(self.height, |label| label.size().x + icon_width + 2.0 * padding);
        let sense = if is_enabled { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(width, self.height), sense);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, is_enabled, self.is_on, self.label));

        let is_hovered = response.hovered() && is_enabled;
        let fill = match self.look {
            _ if is_main && is_hovered => theme::ACCENT.lerp_to_gamma(Color32::WHITE, 0.2),
            _ if is_main => theme::ACCENT,
            _ if self.is_on => theme::SELECTED,
            _ if is_hovered => theme::HOVERED,
            Look::Flat => Color32::TRANSPARENT,
            Look::Raised | Look::Main => theme::RAISED,
        };
        let ink = match (is_main, is_enabled) {
            (true, _) => theme::ON_ACCENT,
            (false, true) => theme::TEXT,
            (false, false) => theme::FAINT,
        };
        ui.painter().rect_filled(rect, RADIUS, fill);
        show_focus(ui, &response);
        match label {
            Some(label) => {
                let left = rect.left() + padding;
                text::paint_icon(ui, rect.with_min_x(left).with_max_x(left + ICON), self.icon, ICON, ink);
                ui.painter().galley(pos2(left + icon_width, rect.center().y - label.size().y / 2.0), label, ink);
            }
            None => text::paint_icon(ui, rect, self.icon, (0.6 * self.height).max(ICON), ink),
        }
        response
    }
}

/// A plain button. Tells whether it was clicked.
pub fn button(ui: &mut Ui, label: &str) -> bool {
    Button::new("", label).clicked(ui)
}

/// A button that is only an icon. Tells whether it was clicked.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> bool {
    Button::icon(icon, label).clicked(ui)
}

/// An action as its icon alone.
pub fn action_icon(ui: &mut Ui, viewer: &Viewer, action: Action) {
    Button::icon(action.entry().icon, action.entry().label).runs(ui, viewer, action);
}

/// An action as its icon and a label.
pub fn action_button(ui: &mut Ui, viewer: &Viewer, label: &str, action: Action) {
    Button::new(action.entry().icon, label).runs(ui, viewer, action);
}

/// Rings a widget that Tab has reached.
pub fn show_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, (1.0, theme::LINK), StrokeKind::Inside);
    }
}

/// Controls side by side, on as many lines as they need.
pub fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = CONTROL;
        ui.horizontal_wrapped(contents);
    });
}

/// A line whose `right` part is laid out first, from the right, and whose `left` part gets the rest.
pub fn sides(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    egui::Sides::new().height(CONTROL).shrink_left().truncate().show(ui, left, right);
}

/// A row of tabs, each with a remark such as a count. Gives the one that was clicked.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: T, all: &[(T, &str, String)]) -> Option<T> {
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0), Sense::hover());
    ui.painter().hline(strip.x_range(), strip.bottom() - 0.5, (1.0, theme::LINE));
    let mut room = strip.shrink2(vec2(PADDING, 0.0));
    let mut clicked = None;
    for (tab, label, remark) in all {
        let left = room.left();
        text::paint_left(
            ui,
            &mut room,
            label,
            theme::regular(BODY),
            if *tab == current { theme::TEXT } else { theme::WEAK },
        );
        text::paint_left(ui, &mut room, remark, theme::regular(SMALL), theme::WEAK);
        let rect = strip.with_min_x(left).with_max_x(room.left() - GAP);
        let response = ui.interact(rect.expand2(vec2(GAP, 0.0)), ui.id().with(label), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, *tab == current, label));
        if *tab == current || response.hovered() {
            let colour = if *tab == current { theme::ACCENT } else { theme::FAINT };
            ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 2.0), 1.0, colour);
        }
        show_focus(ui, &response);
        if response.clicked() {
            clicked = Some(*tab);
        }
        room.min.x += 10.0;
    }
    clicked
}

/// Buttons in one track, of which one is on.
pub fn segmented(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::WELL).corner_radius(RADIUS + 1.0).inner_margin(2.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.horizontal(buttons);
    });
}

/// One button of [`segmented`].
pub fn segment<'a>(icon: &'a str, label: &'a str, is_on: bool) -> Button<'a> {
    Button::new(icon, label).flat().on(is_on).height(CONTROL - 2.0)
}

/// Lays out within a panel's padding.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let margin = Margin::symmetric(PADDING as i8, 9);
    let shown = Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = GAP;
        contents(ui)
    });
    shown.inner
}

/// Evidence that stays out of the way until it is asked for. It spans the panel, so it goes outside [`padded`].
pub fn fold(ui: &mut Ui, title: &str, summary: &str, contents: impl FnOnce(&mut Ui)) {
    // By title alone, so that it stays open from one object to the next.
    let id = egui::Id::new(("fold", title));
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 29.0), Sense::click());
    let is_open = was_open != response.clicked();
    response.widget_info(|| WidgetInfo::selected(WidgetType::CollapsingHeader, true, is_open, title));
    if response.hovered() {
        ui.painter().rect_filled(rect, 0.0, theme::RAISED);
    }
    ui.painter().hline(rect.x_range(), rect.top() + 0.5, (1.0, theme::LINE));
    show_focus(ui, &response);
    let mut room = rect.shrink2(vec2(PADDING, 0.0));
    let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
    text::paint_left(ui, &mut room, caret, theme::icon_font(SMALL), theme::WEAK);
    text::paint_left(ui, &mut room, title, theme::regular(BODY), theme::TEXT);
    text::paint_right(ui, &mut room, summary, theme::regular(SMALL), theme::WEAK);
    if is_open {
        ui.push_id(title, |ui| padded(ui, contents));
    }
    if is_open != was_open {
        ui.data_mut(|data| data.insert_temp(id, is_open));
        // What has just been opened should not lie below the panel's edge.
        ui.scroll_to_rect(rect.with_max_y(ui.cursor().top().min(rect.top() + ui.clip_rect().height())), None);
    }
}

/// A small heading over a group.
pub fn heading(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title.to_uppercase()).size(10.5).extra_letter_spacing(0.6).color(theme::WEAK));
}

/// Fills what is left of a panel, and scrolls within it. Another `id` starts at the top.
pub fn scrolled(ui: &mut Ui, id: impl std::hash::Hash, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

/// Lays out in a rectangle, and never beyond it.
pub fn within(ui: &mut Ui, id: &str, rect: Rect, contents: impl FnOnce(&mut Ui)) {
    let mut child = ui.new_child(egui::UiBuilder::new().id(egui::Id::new(id)).max_rect(rect));
    child.shrink_clip_rect(rect);
    child.spacing_mut().item_spacing.y = 0.0;
    contents(&mut child);
}

/// A label, and beside it whatever gives its value.
pub fn row<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    labelled_row(ui, name, 22.0, |ui, _| value(ui))
}

fn labelled_row<R>(ui: &mut Ui, name: &str, height: f32, value: impl FnOnce(&mut Ui, egui::Id) -> R) -> R {
    let shown = ui.horizontal_top(|ui| {
        let width = LABEL_WIDTH.min(0.4 * ui.available_width());
        let (mut room, label) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, name));
        text::paint_left(ui, &mut room, name, theme::regular(BODY), theme::WEAK);
        value(ui, label.id)
    });
    shown.inner
}

/// A label, and a value that can be selected.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<WidgetText>) -> Response {
    labelled_row(ui, name, 16.0, |ui, _| ui.add(Label::new(value).wrap().selectable(true)))
}

/// A label, and a value that is more than text but no higher.
pub fn fact_with<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    labelled_row(ui, name, 16.0, |ui, _| value(ui))
}

/// A label, and a list to pick from.
pub fn pick<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: &mut T,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    combo(ui, label, name(*current), |ui| {
        for choice in all {
            ui.selectable_value(current, choice, name(choice));
        }
    });
}

/// A label, and the values of a [`Choice`], each with its help as a tip.
pub fn choose<T: Choice>(ui: &mut Ui, label: &str, current: &mut T) {
    combo(ui, label, current.label(), |ui| {
        for &choice in T::VARIANTS {
            with_tip(ui.selectable_value(current, choice, choice.label()), choice.help());
        }
    });
}

fn combo(ui: &mut Ui, label: &str, current: String, choices: impl FnOnce(&mut Ui)) {
    labelled_row(ui, label, 24.0, |ui, label_id| {
        let width = ui.available_width().clamp(60.0, 170.0);
        let caret = |ui: &Ui, rect, _: &egui::style::WidgetVisuals, _| {
            text::paint_icon(ui, rect, icons::CARET_DOWN, SMALL, theme::WEAK);
        };
        let combo = egui::ComboBox::from_id_salt(label).width(width).height(400.0).truncate().icon(caret);
        combo.selected_text(current).show_ui(ui, choices).response.labelled_by(label_id);
    });
}

/// Gives a widget a tip, if there is one.
pub fn with_tip(response: Response, tip: Option<&str>) -> Response {
    match tip {
        Some(tip) => response.on_hover_text(tip),
        None => response,
    }
}

/// A check box for one of the view's layers.
pub fn layer_switch(ui: &mut Ui, view: &mut View, layer: Layer, label: &str) {
    let mut is_on = view.layers.has(layer);
    with_tip(ui.checkbox(&mut is_on, label), layer.help());
    view.layers.set(layer, is_on);
}

/// A field of one line, as wide as there is room for.
pub fn field<'a>(text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    let hint = RichText::new(hint).color(theme::FAINT);
    egui::TextEdit::singleline(text).hint_text(hint).margin(vec2(8.0, 5.0)).desired_width(f32::INFINITY)
}

/// Gives the field with this id the keyboard, with these letters selected. Call it before the field is shown.
pub fn focus(context: &egui::Context, id: egui::Id, letters: std::ops::Range<usize>) {
    context.memory_mut(|memory| memory.request_focus(id));
    let mut state = egui::TextEdit::load_state(context, id).unwrap_or_default();
    let [start, end] = [letters.start, letters.end].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(context, id);
}

/// Whether Enter has just ended the typing in a field.
pub fn was_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A sentence or two of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).color(theme::WEAK)).wrap());
}

/// What went wrong, where it went wrong.
pub fn warning(ui: &mut Ui, text: impl AsRef<str>) {
    ui.add(Label::new(RichText::new(text::sentence(text.as_ref())).color(theme::CAUTION)).wrap().selectable(true));
}

/// A box on a panel, as wide as that.
pub fn card(ui: &mut Ui, fill: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(fill).corner_radius(RADIUS + 1.0).inner_margin(Margin::symmetric(10, 8)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// The frame of whatever floats over the view.
pub fn plate(margin: i8) -> Frame {
    let stroke = (1.0, Color32::from_white_alpha(10));
    Frame::new().fill(theme::PLATE).stroke(stroke).corner_radius(theme::LARGE_RADIUS).inner_margin(margin)
}

/// A colour, and what it stands for.
pub fn key(ui: &mut Ui, colour: Color32, text: impl Into<WidgetText>) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_filled(rect, 3.0, colour);
        ui.label(text);
    });
}

/// A key of the keyboard, as a small cap at the right of a rectangle, whose width it takes off that.
pub fn paint_key_cap(ui: &Ui, room: &mut Rect, keys: &str) {
    if keys.is_empty() {
        return;
    }
    let galley = text::line(ui, keys, theme::regular(SMALL), theme::WEAK, room.width());
    let size = vec2((galley.size().x + 10.0).max(19.0), 19.0);
    let cap = Align2::RIGHT_CENTER.align_size_within_rect(size, *room);
    ui.painter().rect_filled(cap, 4.0, Color32::from_white_alpha(8));
    ui.painter().galley(cap.center() - galley.size() / 2.0, galley, theme::WEAK);
    room.max.x = cap.left() - GAP;
}

/// Paints a thin bar of which a share is filled.
pub fn paint_meter(ui: &Ui, rect: Rect, share: f32, filled: Color32, rest: Color32) {
    let bar = Rect::from_center_size(rect.center(), vec2(rect.width(), 6.0));
    ui.painter().rect_filled(bar, 3.0, rest);
    if share > 0.0 {
        ui.painter().rect_filled(bar.with_max_x(bar.left() + (bar.width() * share.min(1.0)).max(4.0)), 3.0, filled);
    }
}

/// The bar of a running job, with a way to cancel it. Tells whether there is one.
pub fn progress(ui: &mut Ui, viewer: &Viewer, kind: JobKind) -> bool {
    let Some(job) = viewer.resource::<Jobs>().get(kind) else { return false };
    let activity = if job.progress.activity().is_empty() { job.title } else { job.progress.activity() };
    ui.horizontal(|ui| {
        let size = vec2((ui.available_width() - CONTROL - GAP).max(40.0), CONTROL);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::ProgressIndicator, true, job.title));
        let (mut above, below) = rect.split_top_bottom_at_fraction(0.65);
        text::paint_left(ui, &mut above, activity, theme::regular(SMALL), theme::WEAK);
        paint_meter(ui, below, job.progress.fraction(), theme::TEXT, theme::WELL);
        if icon_button(ui, icons::X, "Cancel") {
            viewer.send(CancelJob(kind));
        }
    });
    true
}

/// One line of a [`chart`]. Its points run from 0 to 1 across, and hold a count.
pub struct Series {
    pub colour: Color32,
    pub points: Vec<(f32, usize)>,
}

/// A small chart of counts, with the greatest written in its corner.
pub fn chart(ui: &mut Ui, all: &[Series]) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 72.0), Sense::click_and_drag());
    ui.painter().rect_filled(rect, RADIUS, theme::WELL);
    let greatest = all.iter().flat_map(|series| &series.points).map(|&(_, value)| value).max().unwrap_or(0);
    let area = Rect::from_min_max(rect.min + vec2(0.0, 18.0), rect.max - vec2(0.0, 4.0));
    for series in all {
        let place =
            |&(along, value): &(f32, usize)| area.lerp_inside(vec2(along, 1.0 - value as f32 / greatest.max(1) as f32));
        ui.painter().line(series.points.iter().map(place).collect(), (1.5, series.colour));
    }
    let top = count(greatest, "triangle");
    ui.painter().text(rect.min + vec2(6.0, 3.0), Align2::LEFT_TOP, top, theme::regular(SMALL), theme::WEAK);
    response
}

/// A button that opens a menu.
pub fn menu(ui: &mut Ui, button: Button, contents: impl FnOnce(&mut Ui)) {
    let tip = (!button.shows_label).then_some(button.label);
    egui::Popup::menu(&with_tip(button.show(ui), tip)).gap(4.0).show(contents);
}

/// A button that opens a small panel of options, which stays until a click lands elsewhere.
pub fn options(ui: &mut Ui, button: Button, width: f32, contents: impl FnOnce(&mut Ui)) {
    let tip = (!button.shows_label).then_some(button.label);
    let response = with_tip(button.show(ui), tip);
    // egui remembers one open popup, and a list inside this one would take its place.
    let id = response.id.with("options");
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let mut is_open = was_open != response.clicked();
    let closing = if egui::Popup::is_any_open(ui.ctx()) {
        egui::PopupCloseBehavior::IgnoreClicks
    } else {
        egui::PopupCloseBehavior::CloseOnClickOutside
    };
    let room = ui.ctx().content_rect().bottom() - response.rect.bottom() - 50.0;
    let popup = egui::Popup::from_response(&response).id(id).open_bool(&mut is_open).close_behavior(closing);
    popup.gap(8.0).frame(Frame::popup(ui.style()).inner_margin(PADDING)).show(|ui| {
        ui.set_width(width);
        let height = room.max(200.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
    });
    ui.data_mut(|data| data.insert_temp(id, is_open));
}

/// An entry of a menu.
pub fn menu_item(ui: &mut Ui, icon: &str, label: &str, keys: &str, is_enabled: bool) -> Response {
    let natural = |text: &str| text::line(ui, text, theme::regular(BODY), theme::TEXT, 420.0).size().x;
    let least = natural(label) + natural(keys) + 64.0;
    let sense = if is_enabled { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_at_least(vec2(least, theme::ROW), sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_enabled, label));
    if is_enabled && (response.hovered() || response.has_focus()) {
        ui.painter().rect_filled(rect, RADIUS, theme::HOVERED);
    }
    let (strong, weak) = if is_enabled { (theme::TEXT, theme::WEAK) } else { (theme::FAINT, theme::FAINT) };
    text::paint_icon(ui, rect.with_max_x(rect.left() + 28.0), icon, ICON, weak);
    let mut room = rect.with_min_x(rect.left() + 30.0).with_max_x(rect.right() - 8.0);
    text::paint_right(ui, &mut room, keys, theme::regular(SMALL), weak);
    text::paint_left(ui, &mut room, label, theme::regular(BODY), strong);
    ui.add_space(-ui.spacing().item_spacing.y);
    response
}

/// An entry of a menu that has no keys. Tells whether it was clicked.
pub fn menu_choice(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let is_chosen = menu_item(ui, icon, label, "", true).clicked();
    if is_chosen {
        // egui closes a menu on a click, but not on Enter.
        ui.close();
    }
    is_chosen
}

/// The rule between two groups of a menu.
pub fn menu_rule(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(9.0));
    ui.add_space(-ui.spacing().item_spacing.y);
}
