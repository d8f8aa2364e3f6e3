//! Playing, pausing and scrubbing one moby's sequences.

use egui::Ui;

use crate::Level;
use crate::format::animation::TICKS_PER_SECOND;
use crate::level::Model;
use crate::view::{Layer, MAX_SECONDS, Solo};
use crate::viewer::camera::navigation::Clocks;
use crate::viewer::commands::Play;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, model: &Model, moby: usize) {
    let Some(rig) = &model.rig else { return };
    let was_playing = viewer.get::<Clocks>().is_solo_playing();
    let mut will_play = was_playing;
    viewer.edit_view(|view| {
        widgets::section(ui, "Animation", true, |ui| {
            let Some(first) = rig.sequences.first() else {
                widgets::layer_switch(ui, view, Layer::Skeletons, "Skeleton");
                return;
            };
            let own = view.solo.filter(|solo| solo.moby == moby);
            let before = own.unwrap_or(Solo { moby, sequence: first.number, time: 0.0 });
            let (mut solo, mut is_playing) = (before, was_playing && own.is_some());
            ui.horizontal_wrapped(|ui| {
                let picker =
                    egui::ComboBox::from_id_salt("sequence").selected_text(format!("Sequence {}", solo.sequence));
                picker.show_ui(ui, |ui| {
                    for slot in &rig.sequences {
                        if ui
                            .selectable_value(&mut solo.sequence, slot.number, format!("Sequence {}", slot.number))
                            .clicked()
                        {
                            (solo.time, is_playing) = (0.0, true);
                        }
                    }
                });
                is_playing ^= ui.button(if is_playing { "Pause" } else { "Play it" }).clicked();
                widgets::layer_switch(ui, view, Layer::Skeletons, "Skeleton");
            });
            match rig.sequence(&level.lumps, solo.sequence) {
                Ok(sequence) => {
                    let length = (sequence.length() / TICKS_PER_SECOND).clamp(0.001, MAX_SECONDS);
                    let mut time = if sequence.loops() { solo.time % length } else { solo.time.min(length) };
                    ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
                    let slider =
                        egui::Slider::new(&mut time, 0.0..=length).clamping(egui::SliderClamping::Edits).suffix(" s");
                    if ui.add(slider.fixed_decimals(2)).changed() {
                        (solo.time, is_playing) = (time.min(length * 0.999), false);
                    }
                    ui.weak(format!("{} frames, {length:.2} s", sequence.durations.len()));
                }
                Err(error) => {
                    _ = ui.colored_label(ui.visuals().warn_fg_color, format!("It cannot be played: {error:#}"))
                }
            }
            if own.is_some() || solo != before || is_playing {
                (view.solo, will_play) = (Some(solo), is_playing);
            }
        })
    });
    if will_play != was_playing {
        viewer.send(Play::Solo(will_play));
    }
}
