//! The bar along the bottom: where the camera is, what the pointer and the keys do now, and the work in progress.

use crate::platform::is_worked_by_touch;
use crate::viewer::actions::KeyLayout;
use crate::viewer::actions::keyboard::Keyboard;
use crate::viewer::camera::{SetSpeed, Speed};
use crate::viewer::jobs::{CancelJob, Jobs};
use crate::viewer::palette::Mode;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{Dialog, ShowDialog};
use crate::viewer::ui::widgets::Button;
use crate::viewer::viewport::{Graphics, ShownPicture};

/// The bar.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let builder = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2(vec2(theme::PADDING, 0.0)));
    let ui = &mut ui.new_child(builder);
    ui.style_mut().override_font_id = Some(theme::regular(theme::SMALL));
    ui.visuals_mut().override_text_color = Some(theme::WEAK);
    ui.spacing_mut().item_spacing.x = 16.0;
    widgets::sides(ui, |ui| whereabouts(ui, viewer), |ui| activity(ui, viewer));
}

fn whereabouts(ui: &mut Ui, viewer: &Viewer) {
    if viewer.loaded().is_none() {
        ui.label(&viewer.resource::<Graphics>().adapter);
        return;
    }
    let position = ui.add(egui::Label::new(text::point(viewer.view().camera.eye)).sense(Sense::CLICK));
    if position.on_hover_ui(|ui| Action::GoTo.describe(ui, viewer)).clicked() {
        viewer.send(ShowDialog::Open(Dialog::Palette(Mode::Position)));
    }
    let speed = *viewer.resource::<Speed>();
    let mut units = speed.get();
    ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(4.0, 0.0);
        ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        let field = egui::DragValue::new(&mut units).prefix("Speed ").speed(0.2).max_decimals(1);
        if ui.add(field).on_hover_text("In units a second. Drag it, or turn the wheel while you fly").changed() {
            viewer.send(SetSpeed::To(units));
        }
    });
    if !speed.is_usual() && ui.link("Usual speed").clicked() {
        viewer.send(SetSpeed::Usual);
    }
    ui.label(hint(viewer));
}

fn hint(viewer: &Viewer) -> String {
    let keys = viewer.resource::<KeyLayout>().flying_keys();
    if is_worked_by_touch() {
        "Drag · pinch · tap".to_owned()
    } else if viewer.resource::<Keyboard>().list().is_some() {
        "The arrows move in the list · point at the view to fly".to_owned()
    } else if Action::Measure.is_on(viewer) {
        format!("Click to add a point · drag to look · {keys} to fly")
    } else if Action::TopDown.is_on(viewer) {
        "Drag to pan · wheel to zoom · double-click to stand there".to_owned()
    } else if Action::Orbit.is_on(viewer) {
        format!("Drag to orbit · wheel to zoom · {keys} to fly again")
    } else {
        format!("Drag to look · {keys} to fly · click to inspect")
    }
}

fn activity(ui: &mut Ui, viewer: &Viewer) {
    let picture = viewer.resource::<ShownPicture>();
    if let Some(time) = picture.frame_time {
        let tip = format!("The last picture, on {}", viewer.resource::<Graphics>().adapter);
        ui.label(format!("{:.0} ms", time.as_secs_f64() * 1000.0)).on_hover_text(tip);
    }
    if let Some(shortcut) = picture.shortcut {
        ui.label(shortcut);
    }
    ui.spacing_mut().item_spacing.x = theme::GAP;
    for job in viewer.resource::<Jobs>().running().filter(|job| job.kind.is_shown()) {
        if Button::icon(icons::X, &format!("Stop {}", job.title.to_lowercase())).height(20.0).clicked(ui) {
            viewer.send(CancelJob(job.kind));
        }
        let (_, bar) = ui.allocate_space(vec2(90.0, 20.0));
        widgets::paint_meter(ui, bar, job.progress.fraction(), theme::TEXT, theme::RAISED);
        ui.label(RichText::new(job.title).color(theme::TEXT));
    }
}
