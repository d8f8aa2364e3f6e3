//! The Game tab, which is there only while a game is followed.

use super::{FollowGame, Moment, RunningGame};
use crate::base::choice::title_of;
use crate::tools::live::Outcome;
use crate::viewer::prelude::*;
use crate::viewer::route::{EditRoute, RouteState};
use crate::viewer::ui::pictures;
use crate::viewer::ui::widgets::{Button, fact};

/// The tab's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let game = viewer.resource::<RunningGame>();
    widgets::padded(ui, |ui| {
        let title = game.status().map(ToString::to_string).or(game.moment().map(|moment| moment.name.clone()));
        ui.add(egui::Label::new(text::strong(title.unwrap_or_default())).wrap());
        widgets::buttons(ui, |ui| buttons(ui, viewer, game));
        match (game.sample(), &game.link) {
            (Some(sample), _) => {
                let found = |value: Option<String>| value.unwrap_or_else(|| "Not found".to_owned());
                fact(ui, "Camera", found(sample.camera.map(|camera| text::point(camera.eye))));
                fact(ui, "Hero", found(sample.hero.map(text::point)));
                fact(ui, "Mobys", found(sample.mobys.as_ref().map(|mobys| number(mobys.len()))));
            }
            (None, Some(link)) => {
                // Only a slot that has been typed in full is tried.
                let mut slot = link.slot;
                let field = egui::DragValue::new(&mut slot).speed(0.0).update_while_editing(false);
                widgets::row(ui, "PINE slot", |ui| ui.add(field));
                if slot != link.slot {
                    viewer.send(FollowGame::Connect { slot });
                }
                widgets::note(ui, "racview only reads the game's memory.");
            }
            (None, None) => {}
        }
        if let Some(moment) = game.moment() {
            show_moment(ui, viewer, moment);
        }
    });
}

fn buttons(ui: &mut Ui, viewer: &Viewer, game: &RunningGame) {
    let follow = Button::new(icons::VIDEO_CAMERA, "The game's camera").on(game.follows_camera()).show(ui);
    if follow.on_hover_text("Fly away at any time: the mask stays the game's").clicked() {
        viewer.send(FollowGame::Camera(!game.follows_camera()));
    }
    let is_recording = viewer.resource::<RouteState>().is_recording();
    if game.status().is_some() && Button::new(icons::RECORD, "Record a route").on(is_recording).clicked(ui) {
        viewer.send(EditRoute::Record(!is_recording));
    }
    if widgets::button(ui, "Leave the game") {
        viewer.send(FollowGame::Leave);
    }
}

fn show_moment(ui: &mut Ui, viewer: &Viewer, moment: &Moment) {
    if let Some(image) = &moment.screenshot {
        let load = || ui.ctx().load_texture("save state", image.clone(), egui::TextureOptions::LINEAR);
        let texture = viewer.cached("save state", image.pixels.as_ptr(), load);
        let size = vec2(1.0, image.height() as f32 / image.width().max(1) as f32) * ui.available_width();
        pictures::tile(ui, size, "The save state's own picture", icons::IMAGE, |_| Some(texture.id()));
    }
    widgets::heading(ui, "Checks against the game");
    for check in &moment.report.checks {
        let colour = match check.outcome {
            Outcome::Agrees => theme::DRAWN,
            Outcome::Differs => theme::DANGER,
            Outcome::NotFound | Outcome::Undecided => theme::WEAK,
        };
        fact(ui, &title_of(check.check), RichText::new(check.outcome.to_string()).color(colour));
    }
    if Button::new(icons::COPY, "Copy the report").show(ui).on_hover_text("It holds no game data").clicked() {
        viewer.copy("the report", moment.report.to_string());
    }
}
