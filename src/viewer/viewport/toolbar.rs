//! The tools at the view's side, and the occlusion switch at its top.

use super::drawing;
use crate::view::Switch;
use crate::viewer::prelude::*;
use crate::viewer::ui::widgets::Button;

const TOOL_SIZE: f32 = 30.0;

/// What a drag and a click do.
pub fn tools(ui: &mut Ui, viewer: &Viewer) {
    widgets::plate(4).show(ui, |ui| {
        ui.set_width(TOOL_SIZE);
        ui.spacing_mut().item_spacing.y = 2.0;
        let others = [Action::Orbit, Action::TopDown, Action::Measure];
        let is_plain = !others.iter().any(|action| action.is_on(viewer));
        if Button::icon(icons::CURSOR, "Fly and select").on(is_plain).height(TOOL_SIZE).clicked(ui) {
            for action in others.into_iter().filter(|action| action.is_on(viewer)) {
                viewer.send(action);
            }
        }
        for action in others.into_iter().chain([Action::Start]) {
            Button::icon(action.entry().icon, action.entry().label).height(TOOL_SIZE).runs(ui, viewer, action);
        }
    });
}

/// Occlusion, and how the picture is drawn. In less room it has fewer words.
pub fn switches(ui: &mut Ui, viewer: &Viewer, room: f32) {
    widgets::plate(5).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal(|ui| {
            if Action::Occlusion.is_enabled(viewer) && viewer.view().previewed_class.is_none() {
                if room > 390.0 {
                    ui.add_space(6.0);
                    ui.weak("Occlusion");
                }
                widgets::segmented(ui, |ui| occlusion_switch(ui, viewer, room));
                let label = if Action::Reveal.is_on(viewer) { "Back to the game's view" } else { "See what is culled" };
                let reveal = Button::new(Action::Reveal.entry().icon, label).labelled(room > 545.0);
                reveal.height(28.0).runs(ui, viewer, Action::Reveal);
            }
            if Action::Wipe.is_enabled(viewer) && room > 300.0 {
                let compare = Button::new(Action::Wipe.entry().icon, "Compare").labelled(room > 660.0);
                compare.height(28.0).runs(ui, viewer, Action::Wipe);
            }
            ui.spacing_mut().item_spacing.x = 2.0;
            let options = Button::icon(icons::SLIDERS_HORIZONTAL, "Drawing options").height(28.0);
            widgets::options(ui, options, 280.0, |ui| drawing::show(ui, viewer));
            if room > 300.0 {
                let icon = if Action::Play.is_on(viewer) { icons::PAUSE } else { icons::PLAY };
                Button::icon(icon, Action::Play.entry().label).height(28.0).runs(ui, viewer, Action::Play);
            }
        });
    });
}

fn occlusion_switch(ui: &mut Ui, viewer: &Viewer, room: f32) {
    let (is_on, is_frozen) = (Action::Occlusion.is_on(viewer), Action::Freeze.is_on(viewer));
    let off = widgets::segment("", "Off", !is_on).show(ui).on_hover_text("Draw everything");
    let on = widgets::segment("", "On", is_on && !is_frozen).show(ui);
    let on = on.on_hover_text("Draw only what the game would from here");
    let frozen = widgets::segment(icons::SNOWFLAKE, "Frozen", is_frozen).labelled(room > 300.0).show(ui);
    if frozen.on_hover_text("Keep drawing what the game would from here, while you fly away").clicked() && !is_frozen {
        viewer.send(Action::Freeze);
    }
    if off.clicked() || on.clicked() {
        let mode = Switch::from(on.clicked());
        viewer.change_view(move |view| {
            view.occlusion.mode = mode;
            view.unfreeze();
        });
    }
}
