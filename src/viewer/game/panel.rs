//! The running game, or a moment of it.

use egui::Ui;

use crate::base::choice::title_of;
use crate::tools::live::{Outcome, pine};
use crate::view::rules::colours;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{EditRoute, Game, JobKind};
use crate::viewer::game::link::{Moment, RunningGame};
use crate::viewer::route::state::RouteState;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::theme;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::fact;

pub struct GamePanel {
    slot: u16,
}

impl Default for GamePanel {
    fn default() -> Self {
        Self { slot: pine::USUAL_SLOT }
    }
}

impl GamePanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures) {
        let game = viewer.get::<RunningGame>();
        if widgets::progress(ui, viewer, JobKind::Memory) {
            return;
        }
        if !game.is_in_use() {
            return self.offer(ui, viewer);
        }
        ui.strong(
            game.status()
                .map(ToString::to_string)
                .or(game.moment().map(|moment| moment.name.clone()))
                .unwrap_or_default(),
        );
        widgets::buttons(ui, |ui| {
            let follow = ui.add(egui::Button::new("The game's camera").selected(game.follows_camera()));
            if follow.on_hover_text("Fly away at any time: the mask stays the game's").clicked() {
                viewer.send(Game::Follow(!game.follows_camera()));
            }
            let is_recording = viewer.get::<RouteState>().is_recording();
            if game.status().is_some() && ui.add(egui::Button::new("Record a route").selected(is_recording)).clicked() {
                viewer.send(EditRoute::Record(!is_recording));
            }
            if ui.button("Leave the game").clicked() {
                viewer.send(Game::Leave);
            }
        });
        if let Some(sample) = game.sample() {
            let found = |value: Option<String>| value.unwrap_or_else(|| "Not found".to_owned());
            widgets::facts(ui, "sample", |ui| {
                fact(ui, "Camera", found(sample.camera.map(|camera| widgets::point(camera.eye))));
                fact(ui, "Hero", found(sample.hero.map(widgets::point)));
                fact(ui, "Mobys", found(sample.mobys.as_ref().map(|mobys| widgets::number(mobys.len()))));
            });
        }
        game.moment().into_iter().for_each(|own| moment(ui, viewer, own, pictures));
    }

    fn offer(&mut self, ui: &mut Ui, viewer: &Viewer) {
        ui.label("Follow the game as it runs in PCSX2 on this computer. racview only reads its memory.");
        widgets::buttons(ui, |ui| {
            if ui.button("Follow the game").clicked() {
                viewer.send(Game::Connect { slot: self.slot });
            }
            ui.add(egui::DragValue::new(&mut self.slot).prefix("PINE slot "));
        });
        ui.separator();
        ui.label("Or see one moment, and check racview's occlusion against the game's own.");
        widgets::action_button(ui, "Open a save state…", Action::OpenMemory, viewer);
    }
}

fn moment(ui: &mut Ui, viewer: &Viewer, moment: &Moment, pictures: &mut Pictures) {
    if let Some(image) = &moment.screenshot {
        widgets::section(ui, "The game's own picture", true, |ui| {
            let size =
                egui::vec2(1.0, image.height() as f32 / image.width().max(1) as f32) * (ui.available_width() - 8.0);
            pictures::tile(ui, size, "The save state's screenshot", |ui| {
                pictures.image(ui, std::sync::Arc::as_ptr(image), image)
            });
        });
    }
    widgets::section(ui, "Checks against the game", true, |ui| {
        widgets::facts(ui, "checks", |ui| {
            for check in &moment.report.checks {
                let colour = match check.outcome {
                    Outcome::Agrees => theme::colour(colours::DRAWN),
                    Outcome::Differs => ui.visuals().error_fg_color,
                    Outcome::NotFound | Outcome::Undecided => ui.visuals().weak_text_color(),
                };
                fact(ui, &title_of(check.check), egui::RichText::new(check.outcome.to_string()).color(colour));
            }
        });
        if ui.button("Copy the report").on_hover_text("It holds no game data").clicked() {
            viewer.copy("the report", moment.report.to_string());
        }
    });
}
