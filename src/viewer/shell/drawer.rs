//! The drawer under the view, for tables that stay in sight while their rows are visited.

use super::layout::splitter;
use crate::format::bytes::Span;
use crate::viewer::library::hex;
use crate::viewer::prelude::*;
use crate::viewer::search::{placements, pvars};

const MIN_HEIGHT: f32 = 120.0;

/// What the drawer can hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Drawer {
    /// What a search of the disc found.
    Found,
    Pvars,
    /// The level's bytes, at a span if there is one.
    Bytes(Option<Span>),
}

/// What the drawer holds now.
#[derive(Resource, Default)]
pub struct OpenDrawer {
    pub contents: Option<Drawer>,
    /// Rises each time that it is opened.
    openings: u64,
}

/// Opens the drawer, or with `None` closes it.
pub struct ShowDrawer(pub Option<Drawer>);

impl Command for ShowDrawer {
    fn run(self, world: &mut World) -> Result<()> {
        let mut drawer = world.resource_mut::<OpenDrawer>();
        drawer.contents = self.0;
        drawer.openings += 1;
        Ok(())
    }
}

#[derive(Default)]
struct Memory {
    dragged_height: Option<f32>,
    openings: u64,
}

/// Takes its room from the bottom of a rectangle, and gives what is left.
pub(super) fn show(ui: &mut Ui, viewer: &Viewer, room: Rect) -> Rect {
    let open = viewer.resource::<OpenDrawer>();
    let Some(contents) = open.contents else { return room };
    viewer.with_memory(|memory: &mut Memory| {
        let height = memory.dragged_height.unwrap_or(0.4 * room.height()).max(MIN_HEIGHT).min(0.75 * room.height());
        let (view, rect) = room.split_top_bottom_at_y((room.bottom() - height).round());
        let is_new = std::mem::replace(&mut memory.openings, open.openings) != open.openings;
        ui.painter().rect_filled(rect, 0.0, theme::BAR);
        widgets::within(ui, "drawer", rect, |ui| match contents {
            Drawer::Found => placements::show(ui, viewer),
            Drawer::Pvars => pvars::show(ui, viewer),
            Drawer::Bytes(span) => hex::show(ui, viewer, if is_new { span } else { None }),
        });
        if let Some(pointer) = splitter(ui, "drawer edge", rect.with_max_y(rect.top() + 2.0)) {
            memory.dragged_height = Some(room.bottom() - pointer.y);
        }
        view
    })
}

/// The drawer's first line: its own controls, and the button that closes it.
pub fn header(ui: &mut Ui, viewer: &Viewer, controls: impl FnOnce(&mut Ui)) {
    widgets::padded(ui, |ui| {
        let width = (ui.available_width() - theme::CONTROL - theme::GAP).max(0.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                widgets::buttons(ui, controls);
            });
            if widgets::icon_button(ui, icons::X, "Close the drawer") {
                viewer.send(ShowDrawer(None));
            }
        });
    });
}
