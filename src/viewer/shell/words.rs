//! What the games' own words mean.

use super::dialogs;
use crate::base::choice::{Choice, title_of};
use crate::viewer::prelude::*;

const OTHERS: [(&str, &str); 8] = [
    ("Class", "What its instances share: a mesh, and for a moby its code. Discs give classes numbers, not names"),
    ("Pvars", "A moby's own parameters, such as the path that it follows"),
    ("Occlusion", "The game's precomputed list of what can be seen from where"),
    ("Culled", "Left out of the picture by occlusion, because it should be out of sight"),
    ("Cell", "A cube of 4 units. The one that the camera is in decides what is drawn"),
    ("Mask", "A cell's 1,024 bits. Each tfrag, tie and moby is drawn only if its bit is set"),
    ("Hole", "Something that a cell hides although a player could see it from there"),
    ("Chunk", "A part of a large level. The game holds one at a time"),
];

/// What a layer is called in the tree, and the other word for it.
pub fn names_of(layer: Layer) -> (String, &'static str) {
    match layer {
        Layer::Tfrags => ("Terrain".to_owned(), "tfrags"),
        Layer::Ties => (layer.label(), "buildings"),
        Layer::Shrubs => (layer.label(), "plants"),
        Layer::Mobys => (layer.label(), "actors"),
        _ => (layer.label(), ""),
    }
}

/// The icon that stands for a layer, and for the objects on it.
pub fn icon_of(layer: Layer) -> &'static str {
    match layer {
        Layer::Tfrags => icons::MOUNTAINS,
        Layer::Ties => icons::BUILDINGS,
        Layer::Shrubs => icons::PLANT,
        Layer::Mobys => icons::ROBOT,
        Layer::Water => icons::WAVES,
        Layer::Sky => icons::CLOUD_SUN,
        Layer::Collision => icons::WALL,
        Layer::HeroCollision => icons::HAND_PALM,
        Layer::CollisionFlaws => icons::BANDAIDS,
        Layer::Paths => icons::PATH,
        Layer::GrindPaths => icons::BEZIER_CURVE,
        Layer::Spheres => icons::SPHERE,
        Layer::Cylinders => icons::CYLINDER,
        Layer::Areas => icons::POLYGON,
        Layer::Cameras => icons::VIDEO_CAMERA,
        Layer::Sounds => icons::SPEAKER_HIGH,
        Layer::Lights => icons::LIGHTBULB,
        Layer::EnvironmentPoints => icons::WIND,
        Layer::Transitions => icons::SWAP,
        Layer::Ship => icons::ROCKET,
        Layer::DeathPlane => icons::SKULL,
        Layer::Groups => icons::STACK,
        _ => icons::CUBE,
    }
}

/// The list of words.
pub fn show(ui: &mut Ui) {
    let kinds = Kind::SCENERY.map(|kind| (title_of(&kind.to_string()), Layer::of(kind).help().unwrap_or_default()));
    dialogs::body(ui, |ui| {
        for (word, meaning) in kinds.into_iter().chain(OTHERS.map(|(word, meaning)| (word.to_owned(), meaning))) {
            widgets::fact(ui, &word, meaning);
        }
    });
}
