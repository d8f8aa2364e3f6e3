//! One field that finds commands, objects, classes, levels, places and positions, and searches the disc.

mod results;

use egui::{Key, Modifiers};
use results::{Found, Target};

use super::prelude::*;
use super::shell::dialogs::{self, Dialog, ShowDialog};
use super::ui::list::{self, Heights};
use super::ui::pictures;

const ROW_HEIGHT: f32 = 32.0;

/// What the palette looks through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Everything,
    Objects,
    Position,
    Disc,
}

impl Mode {
    fn hint(self) -> &'static str {
        match self {
            Self::Everything => "Type a command, a name, a level, a place or a position",
            Self::Objects => "A name, a class, tie:317, or words such as mobys culled",
            Self::Position => "X, Y, Z with Z up, Unity's Vector3(x, y, z), or tie:317",
            Self::Disc => "A class's number or name, and perhaps 0x1C=5",
        }
    }
}

#[derive(Default)]
struct Palette {
    text: String,
    /// The row that Enter takes.
    current: usize,
    /// Rises each time that it opens, since what it finds depends on more than the text.
    openings: u64,
}

/// The palette's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer, mode: Mode, is_new: bool) {
    viewer.with_memory(|palette: &mut Palette| palette.show(ui, viewer, mode, is_new));
}

impl Palette {
    fn show(&mut self, ui: &mut Ui, viewer: &Viewer, mode: Mode, is_new: bool) {
        let id = egui::Id::new("palette text");
        if is_new {
            self.text = if mode == Mode::Position { text::point(viewer.view().camera.eye) } else { String::new() };
            self.current = 0;
            self.openings += 1;
            widgets::focus(ui.ctx(), id, 0..self.text.chars().count());
        }
        ui.memory_mut(|memory| memory.request_focus(id));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        ui.spacing_mut().item_spacing.y = 0.0;
        if self.field(ui, id, mode).changed() {
            self.current = 0;
        }
        self.modes(ui, viewer, mode);

        let found =
            viewer.cached("palette", (mode, &self.text, self.openings), || results::find(viewer, mode, &self.text));
        let rows = found.rows.len();
        if rows > 0 {
            self.current = (self.current + down + rows - up % rows) % rows;
        }
        let mut chosen = (enter > 0).then_some(self.current);
        if let Some(remark) = &found.remark {
            widgets::padded(ui, |ui| widgets::note(ui, text::sentence(remark)));
        }
        let heights: Heights = std::iter::repeat_n(ROW_HEIGHT, rows).collect();
        let height = heights.top_of(rows).min(dialogs::body_height(ui.ctx())).min(11.5 * ROW_HEIGHT);
        ui.add_space(4.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_min_height(height);
            list::show(
                ui,
                (&self.text, self.openings),
                &heights,
                (up + down > 0).then_some(self.current),
                |ui, index, rect| {
                    if row(ui, viewer, &found.rows[index], rect, index, index == self.current).clicked() {
                        chosen = Some(index);
                    }
                },
            );
        });
        ui.add_space(4.0);
        if let Some(found) = chosen.and_then(|index| found.rows.get(index)) {
            viewer.send(ShowDialog::Close);
            found.target.send(viewer);
        }
    }

    fn field(&mut self, ui: &mut Ui, id: egui::Id, mode: Mode) -> Response {
        let shown = egui::Frame::new().inner_margin(egui::Margin::symmetric(14, 12)).show(ui, |ui| {
            let line = ui.horizontal(|ui| {
                ui.label(text::icon(icons::MAGNIFYING_GLASS).size(18.0).color(theme::WEAK));
                let field = widgets::field(&mut self.text, mode.hint()).id(id).frame(egui::Frame::NONE);
                ui.add(field.font(theme::regular(theme::TITLE)))
            });
            line.inner
        });
        shown.inner
    }

    fn modes(&mut self, ui: &mut Ui, viewer: &Viewer, current: Mode) {
        if viewer.loaded().is_none() {
            return;
        }
        let all = [
            (Mode::Everything, "Everything", Action::Palette),
            (Mode::Objects, "This level", Action::Find),
            (Mode::Disc, "The disc", Action::SearchDisc),
            (Mode::Position, "A position", Action::GoTo),
        ];
        let tabs = all.map(|(mode, label, action)| (mode, label, action.keys(ui.ctx(), viewer)));
        if let Some(mode) = widgets::tabs(ui, current, &tabs) {
            viewer.send(ShowDialog::Open(Dialog::Palette(mode)));
        }
    }
}

fn row(ui: &mut Ui, viewer: &Viewer, found: &Found, rect: Rect, index: usize, is_current: bool) -> Response {
    let response = list::row(ui, rect, index, &found.title, is_current);
    let mut room = rect.shrink2(vec2(14.0, 0.0));
    let square = Rect::from_center_size(room.left_center() + vec2(10.0, 0.0), egui::Vec2::splat(26.0));
    match (found.model, viewer.level()) {
        (Some(model), Some(level)) => {
            pictures::paint(ui, square, pictures::of_model(ui, viewer, level, model), found.icon)
        }
        _ => text::paint_icon(ui, square, found.icon, 17.0, theme::WEAK),
    }
    room.min.x += 32.0;
    if let Target::Action(action) = found.target {
        widgets::paint_key_cap(ui, &mut room, &action.keys(ui.ctx(), viewer));
    }
    text::paint_left(ui, &mut room, &found.title, theme::regular(theme::BODY), theme::TEXT);
    text::paint_left(ui, &mut room, &found.detail, theme::regular(theme::SMALL), theme::WEAK);
    response
}
