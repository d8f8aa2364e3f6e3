//! The first minute: the button that shows what is culled, and a newcomer's hint.

use egui::{Align2, Rect, RichText, Ui};

use crate::viewer::actions::keys::KeyLayout;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::Open;
use crate::viewer::settings::stored::LeftTab;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};

pub fn show(ui: &Ui, viewer: &Viewer, view: Rect) {
    // The tape's figures go in the same place.
    if Action::Measure.is_on(viewer) || !viewer.view().tape.is_empty() {
        return;
    }
    let is_offered = Action::Reveal.is_enabled(viewer) && viewer.view().previewed_class.is_none();
    let is_new = !viewer.settings().has_been_welcomed && !Action::Reveal.is_on(viewer);
    if is_new || is_offered {
        crate::viewer::viewport::picture::overlay(ui, view, Align2::CENTER_BOTTOM, |ui| match is_new {
            true => _ = widgets::plate().show(ui, |ui| hint(ui, viewer, is_offered)),
            false => reveal_button(ui, viewer),
        });
    }
}

fn reveal_button(ui: &mut Ui, viewer: &Viewer) {
    let (label, tip) = match Action::Reveal.is_on(viewer) {
        true => ("Back to the game's view", "Returns to where you were"),
        false => ("See what is culled", "Freezes occlusion here, pulls back, and tints what the game leaves out"),
    };
    let is_urged = Action::Reveal.is_on(viewer) || !viewer.settings().has_been_welcomed;
    if ui
        .add(egui::Button::new(label).selected(is_urged).wrap_mode(egui::TextWrapMode::Extend))
        .on_hover_text(tip)
        .clicked()
    {
        Action::Reveal.run(viewer);
    }
}

fn hint(ui: &mut Ui, viewer: &Viewer, is_offered: bool) {
    ui.set_max_width(ui.available_width().min(470.0));
    let demo = viewer.opened().source().filter(|open| open.is_demo());
    if demo.is_some() {
        ui.label(RichText::new("This is racview's own demo world").color(theme::ACCENT));
    }
    ui.label(format!(
        "Drag to look, fly with {}, and click anything. F1 lists the keys.",
        viewer.get::<KeyLayout>().flying_keys()
    ));
    ui.label("From each spot, the game leaves out what cannot be seen from there.");
    widgets::buttons(ui, |ui| {
        if is_offered {
            reveal_button(ui, viewer);
        }
        if let Some(demo) = demo {
            if ui.button("Take the tour").clicked() {
                viewer.edit_settings(|settings| {
                    (settings.shows_left_panel, settings.left_tab) = (true, LeftTab::Bookmarks)
                });
                let mut later = demo.tour.iter().skip_while(|saved| saved.view.camera != viewer.view().camera).skip(1);
                later
                    .next()
                    .or(demo.tour.iter().next())
                    .into_iter()
                    .for_each(|saved| viewer.send(Open::View(saved.clone().into())));
            }
            widgets::action_button(ui, "Open your own disc…", Action::Open, viewer);
        }
        if ui.button("Got it").clicked() {
            viewer.edit_settings(|settings| settings.has_been_welcomed = true);
        }
    });
}
