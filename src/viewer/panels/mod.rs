//! The panels around the view. They need only egui and a [`Session`], so tests can click them without a window.

mod audit;
mod bookmarks;
mod dialogs;
mod inspector;
mod layers;
mod level_page;
mod levels;
mod menu;
mod occlusion;
mod outliner;
mod pictures;
mod start;
mod status;
mod theme;
mod toolbar;
mod viewport;
mod widgets;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::{CentralPanel, Panel, Ui};

use super::commands;
use super::session::{LeftTab, RightTab, Session};
pub use dialogs::Dialog;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None, ..default() })
        .init_resource::<Panels>()
        .add_systems(Startup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, show_panels);
}

fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    commands.spawn((Camera2d, PrimaryEguiContext, Msaa::Off, Tonemapping::None));
}

fn show_panels(mut contexts: EguiContexts, mut panels: ResMut<Panels>, mut session: ResMut<Session>) -> Result {
    let context = contexts.ctx_mut()?;
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    panels.show(&mut Ui::new(context.clone(), "root".into(), root), &mut session);
    Ok(())
}

/// What the panels themselves remember.
#[derive(Resource, Default)]
pub struct Panels {
    is_themed: bool,
    /// Whether a field had the keyboard in the last frame, and whether that was in a panel or in a dialog.
    typing_in: Option<egui::Order>,
    toasts: Option<egui_notify::Toasts>,
    dialogs: dialogs::Dialogs,
    typed_path: String,
    audit: audit::AuditPanel,
    level: LevelPanels,
}

/// The part that is forgotten with the level.
#[derive(Default)]
struct LevelPanels {
    serial: Option<u64>,
    pictures: pictures::Pictures,
    outliner: outliner::Outliner,
    bookmarks: bookmarks::Bookmarks,
    inspector: inspector::Inspector,
    map: occlusion::MapPanel,
    hover: viewport::Hover,
}

impl Panels {
    pub fn open(&mut self, dialog: Dialog) {
        self.dialogs.open(dialog);
    }

    /// Closes the latest, and tells whether there was one.
    pub fn close_dialog(&mut self) -> bool {
        self.dialogs.close_latest()
    }

    pub fn focus_filter(&mut self) {
        self.level.outliner.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let context = ui.ctx().clone();
        if !std::mem::replace(&mut self.is_themed, true) {
            theme::apply(&context);
        }
        context.set_zoom_factor(session.settings.interface_scale());
        let serial = session.stage.as_ref().map(|stage| stage.serial);
        if self.level.serial != serial {
            self.level = LevelPanels { serial, ..LevelPanels::default() };
        }
        self.level.pictures.begin_frame();
        session.extras = default();
        commands::pressed(&context, self.typing_in).into_iter().for_each(|command| command.run(session, self));
        viewport::take_paste(&context, session);

        Panel::top("menu").show_inside(ui, |ui| menu::show(ui, session, self));
        Panel::bottom("status").show_inside(ui, |ui| status::show(ui, session));
        if session.stage.is_some() {
            self.side_panels(ui, session);
            Panel::top("toolbar").show_inside(ui, |ui| toolbar::show(ui, session, self));
            CentralPanel::no_frame().show_inside(ui, |ui| viewport::show(ui, session, self));
        } else {
            CentralPanel::default().show_inside(ui, |ui| start::show(ui, session, self));
        }
        self.dialogs.show(&context, session, &mut self.level.pictures);
        self.messages(&context, session);
        let field = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id));
        self.typing_in = field.map(|field| field.layer_id.order);
        // Not in the middle of a drag, which would write the file at every frame.
        if !context.input(|input| input.pointer.any_down()) {
            session.save_settings();
        }
    }

    fn side_panels(&mut self, ui: &mut Ui, session: &mut Session) {
        let widths = 190.0..=(0.4 * ui.available_width()).max(190.0);
        if session.settings.shows_left_panel {
            let panel = Panel::left("left").default_size(session.settings.left_width).size_range(widths.clone());
            let shown = panel.show_inside(ui, |ui| widgets::confined(ui, |ui| self.left(ui, session)));
            session.settings.left_width = shown.response.rect.width().round();
        }
        if session.settings.shows_right_panel {
            let panel = Panel::right("right").default_size(session.settings.right_width).size_range(widths);
            let shown = panel.show_inside(ui, |ui| widgets::confined(ui, |ui| self.right(ui, session)));
            session.settings.right_width = shown.response.rect.width().round();
        }
    }

    fn left(&mut self, ui: &mut Ui, session: &mut Session) {
        levels::show(ui, session);
        match widgets::tabs(ui, &mut session.settings.left_tab) {
            LeftTab::Objects => self.level.outliner.show(ui, session),
            LeftTab::Layers => widgets::scrolled(ui, "layers", |ui| layers::show(ui, session)),
            LeftTab::Bookmarks => self.level.bookmarks.show(ui, session, &mut self.level.pictures, &mut self.dialogs),
        }
    }

    fn right(&mut self, ui: &mut Ui, session: &mut Session) {
        let (level, dialogs) = (&mut self.level, &mut self.dialogs);
        match widgets::tabs(ui, &mut session.settings.right_tab) {
            RightTab::Occlusion => widgets::scrolled(ui, "occlusion", |ui| occlusion::show(ui, session)),
            RightTab::Inspector => widgets::scrolled(ui, "inspector", |ui| {
                level.inspector.show(ui, session, &mut level.pictures, dialogs);
            }),
            RightTab::Map => level.map.show(ui, session, &mut level.pictures),
            RightTab::Audit => self.audit.show(ui, session, dialogs),
            RightTab::Level => widgets::scrolled(ui, "level", |ui| level_page::show(ui, session)),
        }
    }

    fn messages(&mut self, context: &egui::Context, session: &mut Session) {
        status::errors(context, session);
        session.clipboard.drain(..).for_each(|command| context.send_cmd(command));
        let toasts = self.toasts.get_or_insert_with(|| {
            egui_notify::Toasts::new().with_anchor(egui_notify::Anchor::BottomRight).with_margin(egui::vec2(12.0, 36.0))
        });
        for notice in session.notices.drain(..) {
            toasts.basic(notice).closable(false).show_progress_bar(false);
        }
        if session.window_shot.is_none() && !session.awaits_window_shot {
            toasts.show(context);
        }
    }
}
