//! The few switches that are always at hand.

use egui::Ui;

use crate::view::Switch;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::Dialog;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets::action_button;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        action_button(ui, "←", Action::Back, viewer);
        action_button(ui, "→", Action::Forward, viewer);
        ui.add_space(8.0);
        ui.weak("Occlusion");
        occlusion_switch(ui, viewer);
        ui.add_space(8.0);
        let buttons = [
            ("Orbit", Action::Orbit),
            ("Top-down", Action::TopDown),
            ("Collision", Action::Collision),
            ("Measure", Action::Measure),
            ("Play", Action::Play),
            ("Screenshot…", Action::Show(Dialog::Screenshot)),
        ];
        buttons.into_iter().for_each(|(label, action)| action_button(ui, label, action, viewer));
    });
}

fn occlusion_switch(ui: &mut Ui, viewer: &Viewer) {
    let (is_on, is_frozen) = (Action::Occlusion.is_on(viewer), Action::Freeze.is_on(viewer));
    let states = [
        ("Off", !is_on, "Draw everything", Switch::Off, None),
        (
            "On",
            is_on && !is_frozen,
            "Draw what the camera's cell shows, as the game does. If the data is sound, it looks the same",
            Switch::On,
            None,
        ),
        ("Frozen", is_frozen, "Keep this cell's mask while you fly away", Switch::On, Some(viewer.view().camera.eye)),
    ];
    for (label, is_current, tip, mode, frozen_at) in states {
        let button =
            ui.add_enabled(Action::Occlusion.is_enabled(viewer), egui::Button::new(label).selected(is_current));
        if button.on_hover_text(tip).clicked() {
            viewer.edit_view(|view| (view.occlusion.mode, view.occlusion.frozen_at) = (mode, frozen_at));
        }
    }
}
