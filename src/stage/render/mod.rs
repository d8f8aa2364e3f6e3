//! Draws the entities as the console does: materials, draw order, poses, the sky, effects and overlays.

pub(in crate::stage) mod appearance;
pub(in crate::stage) mod assets;
mod background;
pub(in crate::stage) mod draw_list;
pub(in crate::stage) mod effects;
pub(in crate::stage) mod extra_models;
pub(in crate::stage) mod frame;
pub(in crate::stage) mod material;
pub(in crate::stage) mod mesh;
pub(in crate::stage) mod order;
pub(in crate::stage) mod overlays;
pub(in crate::stage) mod parts;
mod pass;
mod pipeline;
pub(in crate::stage) mod poses;
pub(in crate::stage) mod sky;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((material::plugin, pass::plugin, parts::plugin, extra_models::plugin, frame::plugin))
        .add_plugins((background::plugin, poses::plugin, sky::plugin, overlays::plugin, effects::plugin));
}
