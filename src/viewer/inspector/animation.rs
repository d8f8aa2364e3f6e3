//! Playing, pausing and scrubbing one moby's sequences.

use crate::format::animation::TICKS_PER_SECOND;
use crate::level::{Model, Rig};
use crate::view::{MAX_SECONDS, Solo};
use crate::viewer::prelude::*;
use crate::viewer::ui::widgets::Button;
use crate::viewer::viewport::{Clocks, Play};

/// The player, folded, if the model has joints.
pub fn fold(ui: &mut Ui, viewer: &Viewer, level: &Level, model: &Model, moby: usize) {
    if let Some(rig) = &model.rig {
        widgets::fold(ui, "Animation", &count(rig.sequences.len(), "sequence"), |ui| {
            player(ui, viewer, level, model, moby)
        });
    }
}

/// The controls for the moby with this index.
pub fn player(ui: &mut Ui, viewer: &Viewer, level: &Level, model: &Model, moby: usize) {
    let Some(rig) = &model.rig else { return };
    if let Some(first) = rig.sequences.first() {
        let own = viewer.view().solo.filter(|solo| solo.moby == moby);
        let before = own.unwrap_or(Solo { moby, sequence: first.number, time: 0.0 });
        let was_playing = own.is_some() && viewer.resource::<Clocks>().is_solo_playing;
        let (mut solo, mut is_playing) = (before, was_playing);
        widgets::pick(ui, "Sequence", &mut solo.sequence, rig.sequences.iter().map(|slot| slot.number), |number| {
            number.to_string()
        });
        if solo.sequence != before.sequence {
            solo.time = 0.0;
            is_playing = true;
        }
        timeline(ui, level, rig, &mut solo, &mut is_playing);
        if solo != before || is_playing != was_playing {
            viewer.change_view(move |view| view.solo = Some(solo));
            viewer.send(Play::Solo(is_playing));
        }
    }
    let mut shows_skeleton = viewer.view().layers.has(Layer::Skeletons);
    if ui.checkbox(&mut shows_skeleton, "Show its skeleton").changed() {
        viewer.change_view(move |view| view.layers.set(Layer::Skeletons, shows_skeleton));
    }
}

fn timeline(ui: &mut Ui, level: &Level, rig: &Rig, solo: &mut Solo, is_playing: &mut bool) {
    let sequence = match rig.sequence(&level.lumps, solo.sequence) {
        Ok(sequence) => sequence,
        Err(error) => return widgets::warning(ui, format!("It cannot be played: {error:#}")),
    };
    let length = (sequence.length() / TICKS_PER_SECOND).clamp(0.001, MAX_SECONDS);
    let mut time = if sequence.loops() { solo.time % length } else { solo.time.min(length) };
    ui.horizontal(|ui| {
        let button =
            if *is_playing { Button::new(icons::PAUSE, "Pause it") } else { Button::new(icons::PLAY, "Play it") };
        *is_playing ^= button.labelled(false).clicked(ui);
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
        let slider = egui::Slider::new(&mut time, 0.0..=length).clamping(egui::SliderClamping::Edits).suffix(" s");
        if ui.add(slider.fixed_decimals(2)).changed() {
            // At its very end a loop is back at its start.
            solo.time = time.min(length * 0.999);
            *is_playing = false;
        }
    });
    ui.label(text::caption(format!("{}, {length:.2} s", count(sequence.durations.len(), "frame"))));
}
