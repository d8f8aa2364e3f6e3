//! What the games' own words mean.

use egui::Ui;

use crate::base::choice::{Choice, title_of};
use crate::level::Kind;
use crate::view::Layer;
use crate::viewer::ui::widgets;

const OTHERS: [(&str, &str); 7] = [
    ("Class", "What its instances share: a mesh, and for a moby its code. Discs give classes numbers, not names"),
    ("Pvars", "A moby's own parameters, such as the path that it follows"),
    ("Occlusion", "The game's precomputed list of what can be seen from where"),
    ("Cell", "A cube of 4 units. The one that the camera is in decides what is drawn"),
    ("Mask", "A cell's 1,024 bits. Each tfrag, tie and moby is drawn only if its bit is set"),
    ("Hole", "Something that a cell hides although a player could see it from there"),
    ("Chunk", "A part of a large level. The game holds one at a time"),
];

/// One everyday word.
pub fn gloss(kind: Kind) -> &'static str {
    match kind {
        Kind::Tfrag => "terrain",
        Kind::Tie => "buildings",
        Kind::Shrub => "plants",
        Kind::Moby => "actors",
        _ => "",
    }
}

/// A sentence, for the kinds whose names say nothing.
pub fn meaning(kind: Kind) -> Option<&'static str> {
    Layer::of(kind).help().filter(|_| kind.is_scenery())
}

pub fn show(ui: &mut Ui) {
    let kinds = Kind::SCENERY.map(|kind| (title_of(&kind.to_string()), meaning(kind).unwrap_or_default()));
    widgets::facts(ui, "words", |ui| {
        for (word, meaning) in kinds.into_iter().chain(OTHERS.map(|(word, meaning)| (word.to_owned(), meaning))) {
            ui.strong(word);
            ui.add(egui::Label::new(meaning).wrap());
            ui.end_row();
        }
    });
}
