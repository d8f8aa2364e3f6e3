//! The list of places, each with its picture.

use super::{Bookmark, Bookmarks, built_in_views, found_views};
use crate::view::saved::{PictureOptions, SavedView};
use crate::viewer::actions::menu;
use crate::viewer::levels::Open;
use crate::viewer::prelude::*;
use crate::viewer::ui::list::{self, Heights};
use crate::viewer::ui::pictures::{self, Subject};
use crate::viewer::ui::widgets::Button;

const PICTURE_ROW: f32 = 58.0;

#[derive(Clone, Copy)]
enum Row<'a> {
    Heading(&'static str),
    Bookmark(&'a SavedView),
    /// One that racview found, or that comes with the source.
    Place(&'a SavedView),
    /// A bookmark of another level.
    Elsewhere(&'a SavedView),
}

/// A bookmark, and its name and note as they have been typed so far.
#[derive(Default)]
struct Editing(Option<Draft>);

struct Draft {
    which: SavedView,
    name: String,
    note: String,
    is_new: bool,
}

/// The panel.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    viewer.with_memory(|Editing(editing): &mut Editing| {
        widgets::padded(ui, |ui| match editing {
            Some(_) => _ = editing.take_if(|draft| draft.show(ui, viewer)),
            None => controls(ui, viewer),
        });
        let found = found_views(viewer);
        let rows = rows(viewer, &found);
        let height_of = |row: &Row| if matches!(row, Row::Bookmark(_) | Row::Place(_)) { PICTURE_ROW } else { 28.0 };
        let heights: Heights = rows.iter().map(height_of).collect();
        list::show(ui, "places", &heights, None, |ui, index, rect| match rows[index] {
            Row::Heading(title) => list::paint_heading(ui, rect, title, ""),
            Row::Bookmark(saved) => bookmark_row(ui, viewer, rect, index, saved, editing),
            Row::Place(saved) => {
                let (response, room) = picture_row(ui, viewer, rect, index, saved);
                paint_name(ui, room, saved);
                if response.clicked() {
                    viewer.send(Open::Place(saved.view.clone().into()));
                }
            }
            Row::Elsewhere(saved) => elsewhere_row(ui, viewer, rect, index, saved),
        });
    });
}

fn controls(ui: &mut Ui, viewer: &Viewer) {
    widgets::buttons(ui, |ui| {
        Button::new(icons::PLUS, "Add").runs(ui, viewer, Action::Bookmark);
        if viewer.source().is_some_and(|open| open.source.is_demo()) {
            widgets::action_button(ui, viewer, "Tour", Action::Tour);
        }
        widgets::menu(ui, Button::icon(icons::DOTS_THREE, "More about bookmarks"), |ui| {
            menu::actions(ui, viewer, &[Action::ImportBookmarks, Action::ExportBookmarks]);
        });
    });
}

fn rows<'a>(viewer: &'a Viewer, found: &'a [SavedView]) -> Vec<Row<'a>> {
    let here: Vec<_> = Bookmarks::of_level(viewer).map(Row::Bookmark).collect();
    let has_others = viewer.source().is_some_and(|open| open.source.levels().len() > 1);
    let elsewhere = Bookmarks::of_source(viewer).filter(|saved| has_others && saved.view.level != viewer.view().level);
    let groups = [
        ("Your bookmarks", here),
        ("Worth seeing", built_in_views(viewer).chain(found).map(Row::Place).collect()),
        ("In other levels", elsewhere.map(Row::Elsewhere).collect()),
    ];
    let mut rows = Vec::new();
    for (title, group) in groups {
        if !group.is_empty() {
            rows.push(Row::Heading(title));
            rows.extend(group);
        }
    }
    rows
}

/// Gives the row, and the room beside its picture.
fn picture_row(ui: &Ui, viewer: &Viewer, rect: Rect, index: usize, saved: &SavedView) -> (Response, Rect) {
    let (camera, here) = (saved.view.camera, viewer.view().camera);
    let response = list::row(
        ui,
        rect,
        index,
        &format!("Go to {}", saved.name),
        (camera.eye, camera.look_at) == (here.eye, here.look_at),
    );
    let frame = Rect::from_min_size(rect.min + vec2(theme::PADDING, 5.0), vec2(85.0, 48.0));
    let key =
        egui::Id::new((&saved.name, [camera.eye, camera.look_at].map(|point| point.to_array().map(f32::to_bits))));
    let describe = || (saved.view.clone(), PictureOptions::sized([192, 108]));
    pictures::paint(
        ui,
        frame,
        pictures::of_view(ui, viewer, Subject::Place(key.value()), (), describe),
        icons::MAP_PIN,
    );
    (response, rect.with_min_x(frame.right() + 10.0).with_max_x(rect.right() - 8.0))
}

/// On two lines, unless a note needs the second.
fn paint_name(ui: &Ui, room: Rect, saved: &SavedView) {
    if !saved.note.is_empty() {
        return list::paint_two_lines(ui, room, &saved.name, &saved.note.replace('\n', " "), theme::TEXT);
    }
    let mut job =
        egui::text::LayoutJob::simple(saved.name.clone(), theme::regular(theme::BODY), theme::TEXT, room.width());
    job.wrap.max_rows = 2;
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, theme::TEXT);
}

fn bookmark_row(ui: &Ui, viewer: &Viewer, rect: Rect, index: usize, saved: &SavedView, editing: &mut Option<Draft>) {
    let (response, room) = picture_row(ui, viewer, rect, index, saved);
    let (mut upper, mut lower) = room.shrink2(vec2(0.0, 5.0)).split_top_bottom_at_fraction(0.5);
    let mut is_edited = list::row_button(
        ui,
        &response,
        &mut upper,
        icons::PENCIL_SIMPLE,
        &format!("Edit {}", saved.name),
        theme::FAINT,
    );
    let mut is_deleted =
        list::row_button(ui, &response, &mut lower, icons::TRASH, &format!("Delete {}", saved.name), theme::FAINT);
    paint_name(ui, room.with_max_x(upper.right()), saved);
    response.context_menu(|ui| {
        is_edited |= widgets::menu_choice(ui, icons::PENCIL_SIMPLE, "Edit its name and note");
        is_deleted |= widgets::menu_choice(ui, icons::TRASH, "Delete it");
    });
    if is_edited {
        *editing =
            Some(Draft { which: saved.clone(), name: saved.name.clone(), note: saved.note.clone(), is_new: true });
        ui.ctx().request_repaint();
    }
    if is_deleted {
        viewer.send(Bookmark::Delete(saved.clone().into()));
    }
    if widgets::with_tip(response, (!saved.note.is_empty()).then_some(&saved.note)).clicked() {
        viewer.send(Open::View(saved.clone().into()));
    }
}

fn elsewhere_row(ui: &Ui, viewer: &Viewer, rect: Rect, index: usize, saved: &SavedView) {
    let response = list::row(ui, rect, index, &format!("Go to {}", saved.name), false);
    let mut room = rect.shrink2(vec2(theme::PADDING, 0.0));
    let level = format!("Level {}", saved.view.level.unwrap_or_default());
    text::paint_right(ui, &mut room, &level, theme::regular(theme::SMALL), theme::WEAK);
    text::paint_left(ui, &mut room, icons::BOOKMARK_SIMPLE, theme::icon_font(theme::ICON), theme::PIN);
    text::paint_left(ui, &mut room, &saved.name, theme::regular(theme::BODY), theme::TEXT);
    if response.clicked() {
        viewer.send(Open::View(saved.clone().into()));
    }
}

impl Draft {
    /// Tells whether the editing is over.
    fn show(&mut self, ui: &mut Ui, viewer: &Viewer) -> bool {
        let id = egui::Id::new("bookmark name");
        if std::mem::take(&mut self.is_new) {
            widgets::focus(ui.ctx(), id, 0..self.name.chars().count());
        }
        let name = ui.add(widgets::field(&mut self.name, "Name").id(id));
        let note = egui::TextEdit::multiline(&mut self.note).hint_text("Note").margin(vec2(8.0, 5.0));
        let note = ui.add(note.desired_rows(3).desired_width(f32::INFINITY));
        // At every key, so that nothing that was typed is lost with the panel.
        if (name.changed() || note.changed()) && !self.name.trim().is_empty() {
            let which = Box::new(self.which.clone());
            self.which.name.clone_from(&self.name);
            self.which.note.clone_from(&self.note);
            viewer.send(Bookmark::Describe { which, name: self.name.clone(), note: self.note.clone() });
        } else if !Bookmarks::of_level(viewer).any(|saved| *saved == self.which) {
            return true;
        }
        widgets::button(ui, "Done") || widgets::was_entered(&name)
    }
}
