//! The colour behind everything.

use bevy::prelude::*;

use crate::stage::current::CurrentScene;
use crate::stage::{Canvas, LevelCamera, LevelSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, clear_to_background.in_set(LevelSystems::Dress));
}

fn clear_to_background(current: CurrentScene, canvas: Res<Canvas>, mut cameras: Query<&mut Camera, With<LevelCamera>>) {
    let [red, green, blue] = current.get().background();
    let colour = if canvas.is_transparent { Color::NONE } else { Color::srgb_u8(red, green, blue) };
    for mut camera in &mut cameras {
        if !matches!(camera.clear_color, ClearColorConfig::Custom(old) if old == colour) {
            camera.clear_color = ClearColorConfig::Custom(colour);
        }
    }
}
