//! The few switches that are always at hand.

use egui::Ui;

use super::{Dialog, Panels, widgets};
use crate::view::Switch;
use crate::viewer::commands::Command;
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, session: &mut Session, panels: &mut Panels) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        widgets::command_button(ui, "←", Command::Back, session, panels);
        widgets::command_button(ui, "→", Command::Forward, session, panels);
        ui.add_space(8.0);
        ui.weak("Occlusion");
        ui.add_enabled_ui(Command::Occlusion.is_enabled(session), |ui| occlusion_switch(ui, session));
        ui.add_space(8.0);
        let buttons = [
            ("Orbit", Command::Orbit),
            ("Top-down", Command::TopDown),
            ("Collision", Command::Collision),
            ("Measure", Command::Measure),
            ("Play", Command::Play),
            ("Screenshot…", Command::Show(Dialog::Screenshot)),
        ];
        buttons.into_iter().for_each(|(label, command)| widgets::command_button(ui, label, command, session, panels));
    });
}

fn occlusion_switch(ui: &mut Ui, session: &mut Session) {
    let (eye, occlusion) = (session.view.camera.eye, &mut session.view.occlusion);
    let (is_on, is_frozen) = (occlusion.mode.is_on(), occlusion.frozen_at.is_some());
    let states = [
        ("Off", !is_on, "Draw everything (O)", Switch::Off, None),
        ("On", is_on && !is_frozen, "Draw what the camera's cell shows, as the game does (O)", Switch::On, None),
        ("Frozen", is_on && is_frozen, "Keep this cell's mask while you fly away (Z)", Switch::On, Some(eye)),
    ];
    for (label, is_current, tip, mode, frozen_at) in states {
        if ui.add(egui::Button::new(label).selected(is_current)).on_hover_text(tip).clicked() {
            (occlusion.mode, occlusion.frozen_at) = (mode, frozen_at);
        }
    }
}
