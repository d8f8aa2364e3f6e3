//! Where each panel goes, and what the panels themselves remember.

use bevy::prelude::{Resource, World};
use egui::{CentralPanel, Panel, Ui};

use crate::viewer::actions::keys::KeyLayout;
use crate::viewer::actions::{keys, menu};
use crate::viewer::commands::{Navigate, Point, send};
use crate::viewer::files::prompt;
use crate::viewer::files::request::PathPrompt;
use crate::viewer::game::panel as game;
use crate::viewer::inspector::{level as level_page, panel as inspector};
use crate::viewer::levels::{gallery as levels, start_page as start};
use crate::viewer::objects::selection::Pointing;
use crate::viewer::objects::{collision, tree as outliner};
use crate::viewer::occlusion::panel as occlusion;
use crate::viewer::places::panel as bookmarks;
use crate::viewer::problems::{changes, panel as audit};
use crate::viewer::route::panel as route;
use crate::viewer::settings::preferences::{ChangeSettings, Preferences};
use crate::viewer::settings::stored::{LeftTab, RightTab, Settings};
use crate::viewer::shell::notices::Notices;
use crate::viewer::shell::{dialogs, status_bar as status};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{fonts, pictures, theme, widgets};
use crate::viewer::viewport::{drawing as layers, picture as viewport, toolbar};

/// In points. Text is never enlarged so far that the window has less room than this.
const MIN_ROOM: egui::Vec2 = egui::vec2(760.0, 440.0);
const NARROWEST_PANEL: f32 = 150.0;

/// What the panels remember between frames, such as text that is being typed.
#[derive(Resource, Default)]
pub struct Panels {
    is_themed: bool,
    /// Whether a field had the keyboard in the last frame, and whether that was in a panel or in a dialog.
    typing_in: Option<egui::Order>,
    toasts: Option<egui_notify::Toasts>,
    fonts: fonts::Fallbacks,
    dialogs: dialogs::DialogPanels,
    prompt: prompt::Prompt,
    typed_path: String,
    audit: audit::AuditPanel,
    collision: collision::CollisionPanel,
    game: game::GamePanel,
    bookmarks: bookmarks::BookmarksPanel,
    level: LevelPanels,
}

/// The part that is forgotten with the level.
#[derive(Default)]
struct LevelPanels {
    serial: u64,
    pictures: pictures::Pictures,
    outliner: outliner::Outliner,
    inspector: inspector::Inspector,
    map: crate::viewer::camera::minimap::MapPanel,
    hover: viewport::Hover,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let context = ui.ctx().clone();
        if !std::mem::replace(&mut self.is_themed, true) {
            theme::apply(&context);
        }
        let room = context.content_rect().size() * context.zoom_factor() / MIN_ROOM;
        let largest = ((room.min_elem() * 8.0 + 0.01).floor() / 8.0).max(1.0);
        context.set_zoom_factor(world.resource::<Preferences>().interface_scale().min(largest));

        if world.resource::<PathPrompt>().request().is_none() {
            for action in world.resource::<KeyLayout>().pressed(&context, self.typing_in) {
                crate::viewer::actions::list::perform(action, world);
            }
        }
        if let Some(text) = keys::pasted(&context).filter(|_| !context.egui_wants_keyboard_input()) {
            send(world, Navigate::ToText(text));
        }
        Viewer::visit(world, |viewer| self.lay_out(ui, viewer));
        self.tell(&context, world);

        let field =
            context.memory(|memory| memory.focused()).filter(|&id| egui::TextEdit::load_state(&context, id).is_some());
        self.typing_in = field.and_then(|id| context.read_response(id)).map(|field| field.layer_id.order);
        // Not in the middle of a drag, which would write the file at every frame.
        if !context.input(|input| input.pointer.any_down()) && world.resource::<Preferences>().has_unsaved_changes() {
            send(world, ChangeSettings::Save);
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, viewer: &Viewer) {
        if self.level.serial != viewer.opened().serial() {
            let outliner = self.level.outliner.for_another_level();
            self.level = LevelPanels { serial: viewer.opened().serial(), outliner, ..LevelPanels::default() };
        }
        self.level.pictures.begin_frame();
        self.fonts.cover(ui.ctx(), viewer);

        Panel::top("menu").show_inside(ui, |ui| menu::show(ui, viewer));
        Panel::bottom("status").show_inside(ui, |ui| status::show(ui, viewer));
        status::notices(ui, viewer);
        let mut tape_end = None;
        if viewer.loaded().is_some() {
            self.side_panels(ui, viewer);
            Panel::top("toolbar").show_inside(ui, |ui| toolbar::show(ui, viewer));
            tape_end =
                CentralPanel::no_frame().show_inside(ui, |ui| viewport::show(ui, viewer, &mut self.level.hover)).inner;
        } else {
            CentralPanel::default().show_inside(ui, |ui| start::show(ui, viewer, &mut self.typed_path));
        }
        self.dialogs.show(ui.ctx(), viewer, &mut self.level.pictures);
        self.prompt.show(ui.ctx(), viewer);

        let point = Point { objects: viewer.pointed_at(), tape_end };
        if point != *viewer.get::<Pointing>().at() {
            viewer.send(point);
        }
    }

    fn side_panels(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let (settings, room) = (viewer.settings(), ui.available_width());
        if settings.shows_left_panel {
            let side = Side {
                id: "left".into(),
                width: settings.left_width,
                widest: 0.27 * room,
                keep: |settings, width| settings.left_width = width,
            };
            side.show(ui, viewer, Panel::left("left"), |ui| self.left(ui, viewer));
        }
        if settings.shows_right_panel {
            let side = Side {
                id: "right".into(),
                width: settings.right_width,
                widest: 0.38 * room,
                keep: |settings, width| settings.right_width = width,
            };
            side.show(ui, viewer, Panel::right("right"), |ui| self.right(ui, viewer));
        }
    }

    fn left(&mut self, ui: &mut Ui, viewer: &Viewer) {
        levels::show(ui, viewer);
        let mut tab = viewer.settings().left_tab;
        if widgets::tabs(ui, &mut tab) != viewer.settings().left_tab {
            viewer.edit_settings(move |settings| settings.left_tab = tab);
        }
        match tab {
            LeftTab::Objects => self.level.outliner.show(ui, viewer),
            LeftTab::Layers => widgets::scrolled(ui, "layers", |ui| layers::show(ui, viewer)),
            LeftTab::Bookmarks => self.bookmarks.show(ui, viewer, &mut self.level.pictures),
        }
    }

    fn right(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let (level, mut tab) = (&mut self.level, viewer.settings().right_tab);
        if widgets::tabs(ui, &mut tab) != viewer.settings().right_tab {
            viewer.show_tab(tab);
        }
        match tab {
            RightTab::Occlusion => widgets::scrolled(ui, "occlusion", |ui| occlusion::show(ui, viewer)),
            RightTab::Inspector => {
                widgets::scrolled(ui, "inspector", |ui| level.inspector.show(ui, viewer, &mut level.pictures))
            }
            RightTab::Map => level.map.show(ui, viewer, &mut level.pictures),
            RightTab::Audit => widgets::scrolled(ui, "audit", |ui| self.audit.show(ui, viewer)),
            RightTab::Collision => widgets::scrolled(ui, "collision", |ui| self.collision.show(ui, viewer)),
            RightTab::Route => widgets::scrolled(ui, "route", |ui| route::show(ui, viewer)),
            RightTab::Changes => changes::show(ui, viewer),
            RightTab::Game => widgets::scrolled(ui, "game", |ui| self.game.show(ui, viewer, &mut level.pictures)),
            RightTab::Level => widgets::scrolled(ui, "level", |ui| level_page::show(ui, viewer)),
        }
    }

    /// Hands passing notices and the clipboard's contents to egui.
    fn tell(&mut self, context: &egui::Context, world: &mut World) {
        let outgoing = world.resource_mut::<Notices>().take_outgoing();
        outgoing.clipboard.into_iter().for_each(|command| context.send_cmd(command));
        let toasts = self.toasts.get_or_insert_with(|| {
            egui_notify::Toasts::new().with_anchor(egui_notify::Anchor::BottomRight).with_margin(egui::vec2(12.0, 36.0))
        });
        for notice in outgoing.toasts {
            if toasts.len() > 3 {
                toasts.dismiss_all_toasts();
            }
            toasts.basic(notice).closable(false).show_progress_bar(false);
        }
        toasts.show(context);
    }
}

/// A panel at one side.
struct Side {
    id: egui::Id,
    width: f32,
    widest: f32,
    keep: fn(&mut Settings, f32),
}

impl Side {
    /// Only a drag changes the width that is kept, so a window that was small for a while does not.
    fn show(self, ui: &mut Ui, viewer: &Viewer, panel: Panel, contents: impl FnOnce(&mut Ui)) {
        let is_dragged = ui.ctx().is_being_dragged(self.id.with("__resize"));
        if !is_dragged {
            ui.data_mut(|data| data.remove::<egui::containers::panel::PanelState>(self.id));
        }
        let panel = panel.default_size(self.width).size_range(NARROWEST_PANEL..=self.widest.max(NARROWEST_PANEL));
        let width = panel.show_inside(ui, |ui| widgets::confined(ui, contents)).response.rect.width().round();
        if is_dragged {
            viewer.edit_settings(move |settings| (self.keep)(settings, width));
        }
    }
}

pub(in crate::viewer) fn plugin(app: &mut bevy::prelude::App) {
    app.init_resource::<Panels>().init_resource::<KeyLayout>();
}

/// Shows one frame, and then carries out what was asked for in it.
pub fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut panels: bevy::prelude::Mut<Panels>| panels.show(ui, world));
}
