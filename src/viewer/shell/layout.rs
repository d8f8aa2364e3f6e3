//! One frame of the window: where each panel goes, and what happens before and after.

use egui::Panel;

use super::{dialogs, drawer, notices, status_bar, top_bar};
use crate::viewer::actions::keyboard;
use crate::viewer::camera::Motion;
use crate::viewer::files::prompt;
use crate::viewer::game::{self, RunningGame};
use crate::viewer::levels::start_page;
use crate::viewer::prelude::*;
use crate::viewer::settings::{LeftTab, RightTab, Settings, change_settings};
use crate::viewer::ui::fonts;
use crate::viewer::viewport::extras::Hover;
use crate::viewer::work::{self, history};
use crate::viewer::{inspector, objects, occlusion, places, problems, route, viewport};

/// In points. Text is never enlarged so far that the window has less room than this.
const MIN_ROOM: egui::Vec2 = vec2(760.0, 440.0);
/// A narrower window has no room for both panels and a view worth looking at.
const MIN_WIDTH_FOR_BOTH_PANELS: f32 = 1000.0;
/// On a narrower screen, such as a phone's, a panel goes below the view.
pub(super) const MIN_WIDTH_FOR_A_SIDE_PANEL: f32 = 600.0;
/// The share of the height that it takes there.
const SHEET_SHARE: f32 = 0.36;
const MIN_PANEL_WIDTH: f32 = 190.0;
const TAB_HEIGHT: f32 = 36.0;
/// The inspector always has room for a picture, a name and a sentence.
const MIN_INSPECTOR_HEIGHT: f32 = 170.0;

/// What the layout depends on besides the settings.
#[derive(Resource, Default)]
pub struct Layout {
    is_themed: bool,
    is_narrow: bool,
    /// In a narrow window the left panel is put away until it is asked for, and that is not remembered.
    shows_left_when_narrow: bool,
}

/// Whether the left panel is there.
pub fn shows_left_panel(world: &World) -> bool {
    let layout = world.resource::<Layout>();
    if layout.is_narrow { layout.shows_left_when_narrow } else { world.settings().shows_left_panel }
}

/// The tab of the left panel that can be seen.
pub fn left_tab(world: &World) -> Option<LeftTab> {
    shows_left_panel(world).then_some(world.settings().left_tab)
}

/// The tab of the right panel that can be seen.
pub fn right_tab(world: &World) -> Option<RightTab> {
    let settings = world.settings();
    let is_gone = settings.right_tab == RightTab::Game && !world.resource::<RunningGame>().is_in_use();
    settings.shows_right_panel.then_some(if is_gone { RightTab::Occlusion } else { settings.right_tab })
}

/// Brings a panel or one of its tabs into sight, or puts a panel away.
pub enum ShowPanel {
    Left(bool),
    LeftTab(LeftTab),
    RightTab(RightTab),
}

impl Command for ShowPanel {
    fn run(self, world: &mut World) -> Result<()> {
        match self {
            Self::Left(is_shown) if world.resource::<Layout>().is_narrow => {
                world.resource_mut::<Layout>().shows_left_when_narrow = is_shown;
            }
            Self::Left(is_shown) => change_settings(world, |settings| settings.shows_left_panel = is_shown),
            Self::LeftTab(tab) => {
                change_settings(world, |settings| settings.left_tab = tab);
                Self::Left(true).run(world)?;
            }
            Self::RightTab(tab) => change_settings(world, |settings| {
                settings.shows_right_panel = true;
                settings.right_tab = tab;
            }),
        }
        Ok(())
    }
}

/// Shows one frame, and then carries out what was asked for in it.
pub fn show(ui: &mut Ui, world: &mut World) {
    let context = ui.ctx().clone();
    if !std::mem::replace(&mut world.resource_mut::<Layout>().is_themed, true) {
        theme::apply(&context);
        return context.request_repaint();
    }
    let room = context.content_rect().size() * context.zoom_factor() / MIN_ROOM;
    let largest_scale = ((room.min_elem() * 8.0 + 0.01).floor() / 8.0).max(1.0);
    context.set_zoom_factor(world.settings().interface_scale().min(largest_scale));
    world.resource_mut::<Layout>().is_narrow = context.content_rect().width() < MIN_WIDTH_FOR_BOTH_PANELS;

    keyboard::begin_frame(&context, world);
    Motion::follow(world);
    if Viewer::visit(world, |viewer| lay_out(ui, viewer)) {
        // The panels were laid out before the commands ran.
        context.request_repaint();
    }
    notices::fill_clipboard(&context, world);
    keyboard::end_frame(&context, world);
    if !context.input(|input| input.pointer.any_down()) {
        work::end_frame(world);
        if !context.text_edit_focused() {
            history::close_step(world);
        }
    }
}

fn lay_out(ui: &mut Ui, viewer: &Viewer) {
    fonts::add_missing(ui.ctx(), viewer);
    // Thumbnails are drawn in the order in which they are asked for, and a dialog's matter most.
    dialogs::show(ui.ctx(), viewer);
    prompt::show(ui.ctx(), viewer);
    let bar = |panel: Panel, height| panel.exact_size(height).frame(egui::Frame::new().fill(theme::BAR));
    bar(Panel::top("top bar"), 44.0).show_inside(ui, |ui| top_bar::show(ui, viewer));
    bar(Panel::bottom("status bar"), 26.0).show_inside(ui, |ui| status_bar::show(ui, viewer));
    if viewer.loaded().is_some() {
        workspace(ui, viewer);
    } else {
        start_page::show(ui, viewer);
    }
    notices::show(ui.ctx(), viewer);
    let hover = Hover { objects: viewer.take_hovered(), ..viewer.with_memory(std::mem::take) };
    if hover != *viewer.resource() {
        viewer.send(hover);
    }
}

fn workspace(ui: &mut Ui, viewer: &Viewer) {
    let (settings, whole) = (viewer.settings(), ui.available_rect_before_wrap());
    if whole.width() < MIN_WIDTH_FOR_A_SIDE_PANEL && whole.height() > whole.width() {
        return upright_workspace(ui, viewer, whole);
    }
    let fitted =
        |width: f32, share: f32| width.min(share * whole.width()).max(MIN_PANEL_WIDTH).min(whole.width() / 2.0).round();
    let mut middle = whole;
    if let Some(tab) = right_tab(viewer) {
        middle.max.x -= fitted(settings.right_width, 0.36);
        right_panel(ui, viewer, whole.with_min_x(middle.right()), tab);
    }
    if shows_left_panel(viewer) {
        middle.min.x += fitted(settings.left_width, 0.27);
    }
    let view = drawer::show(ui, viewer, middle);
    widgets::within(ui, "view", view, |ui| viewport::show(ui, viewer));
    // It comes last, so that the minimap does not wait for its many thumbnails.
    if let Some(tab) = left_tab(viewer) {
        left_panel(ui, viewer, whole.with_max_x(middle.left()), tab);
    }

    if middle.right() < whole.right() {
        let edge = Rect::from_x_y_ranges(middle.right()..=middle.right(), whole.y_range());
        if let Some(pointer) = splitter(ui, "right edge", edge) {
            viewer.change_settings(move |settings| settings.right_width = fitted_to(whole.right() - pointer.x));
        }
    }
    if middle.left() > whole.left() {
        let edge = Rect::from_x_y_ranges(middle.left()..=middle.left(), whole.y_range());
        if let Some(pointer) = splitter(ui, "left edge", edge) {
            viewer.change_settings(move |settings| settings.left_width = fitted_to(pointer.x - whole.left()));
        }
    }
}

/// There is room for one thing below the view: the left panel while it is asked for, else the selection, else the tabs.
fn upright_workspace(ui: &mut Ui, viewer: &Viewer, whole: Rect) {
    let (left, right) = (left_tab(viewer), right_tab(viewer));
    let share = if left.is_some() || right.is_some() { SHEET_SHARE } else { 0.0 };
    let (above, sheet) = whole.split_top_bottom_at_y((whole.bottom() - share * whole.height()).round());
    let view = drawer::show(ui, viewer, above);
    widgets::within(ui, "view", view, |ui| viewport::show(ui, viewer));
    ui.painter().rect_filled(sheet, 0.0, theme::PANEL);
    match (left, right) {
        (Some(tab), _) => left_panel(ui, viewer, sheet, tab),
        (None, Some(RightTab::Occlusion)) if !viewer.view().selection.is_empty() => {
            widgets::within(ui, "inspector", sheet, |ui| inspector::show(ui, viewer));
        }
        (None, Some(tab)) => right_tabs(ui, viewer, sheet, tab),
        (None, None) => {}
    }
}

fn fitted_to(dragged_width: f32) -> f32 {
    dragged_width.max(MIN_PANEL_WIDTH).round()
}

/// A line between two parts. Gives where the pointer is while it is dragged.
pub(super) fn splitter(ui: &Ui, name: &str, line: Rect) -> Option<egui::Pos2> {
    let is_upright = line.width() < line.height();
    let reach = if is_upright { vec2(3.0, 0.0) } else { vec2(0.0, 3.0) };
    let response = ui.interact(line.expand2(reach), egui::Id::new(name), Sense::DRAG);
    let cursor = if is_upright { egui::CursorIcon::ResizeHorizontal } else { egui::CursorIcon::ResizeVertical };
    let response = response.on_hover_and_drag_cursor(cursor);
    if response.hovered() || response.dragged() {
        ui.painter().rect_filled(line.expand2(reach / 3.0), 0.0, theme::FAINT);
    }
    if response.dragged() { response.interact_pointer_pos() } else { None }
}

fn left_panel(ui: &mut Ui, viewer: &Viewer, rect: Rect, tab: LeftTab) {
    ui.painter().rect_filled(rect, 0.0, theme::PANEL);
    widgets::within(ui, "left", rect, |ui| {
        let tabs = [(LeftTab::Objects, "Objects", String::new()), (LeftTab::Places, "Places", String::new())];
        if let Some(clicked) = widgets::tabs(ui, tab, &tabs) {
            viewer.send(ShowPanel::LeftTab(clicked));
        }
        match tab {
            LeftTab::Objects => objects::tree::show(ui, viewer),
            LeftTab::Places => places::panel::show(ui, viewer),
        }
    });
}

fn right_panel(ui: &mut Ui, viewer: &Viewer, rect: Rect, tab: RightTab) {
    ui.painter().rect_filled(rect, 0.0, theme::PANEL);
    let is_list = tab != RightTab::Occlusion;
    let height_of: fn(&mut Settings) -> &mut f32 =
        if is_list { |settings| &mut settings.list_height } else { |settings| &mut settings.occlusion_height };
    let wanted = if is_list { viewer.settings().list_height } else { viewer.settings().occlusion_height };
    // In a low window each part gives up some of its height.
    let most = (rect.height() - MIN_INSPECTOR_HEIGHT).min(if is_list { 0.8 } else { 0.62 } * rect.height());
    let shrink = (rect.height() / 640.0).min(1.0);
    let (upper, lower) = rect.split_top_bottom_at_y(rect.top() + (wanted * shrink).min(most).max(TAB_HEIGHT).round());

    widgets::within(ui, "inspector", lower.with_min_y(lower.top() + 4.0), |ui| inspector::show(ui, viewer));
    right_tabs(ui, viewer, upper, tab);
    let gap = lower.with_max_y(lower.top() + 4.0);
    ui.painter().rect_filled(gap, 0.0, theme::WELL);
    if let Some(pointer) = splitter(ui, "inspector edge", gap) {
        let height = ((pointer.y - rect.top()).max(TAB_HEIGHT) / shrink).round();
        viewer.change_settings(move |settings| *height_of(settings) = height);
    }
}

fn right_tabs(ui: &mut Ui, viewer: &Viewer, rect: Rect, tab: RightTab) {
    widgets::within(ui, "right", rect, |ui| {
        let mut tabs = vec![
            (RightTab::Occlusion, "Occlusion", String::new()),
            (RightTab::Problems, "Problems", problems::badge(viewer)),
            (RightTab::Route, "Route", String::new()),
        ];
        if viewer.resource::<RunningGame>().is_in_use() {
            tabs.push((RightTab::Game, "Game", String::new()));
        }
        if let Some(clicked) = widgets::tabs(ui, tab, &tabs) {
            viewer.send(ShowPanel::RightTab(clicked));
        }
        match tab {
            RightTab::Occlusion => widgets::scrolled(ui, "occlusion", |ui| occlusion::panel::show(ui, viewer)),
            RightTab::Problems => problems::panel::show(ui, viewer),
            RightTab::Route => widgets::scrolled(ui, "route", |ui| route::panel::show(ui, viewer)),
            RightTab::Game => widgets::scrolled(ui, "game", |ui| game::panel::show(ui, viewer)),
        }
    });
}
