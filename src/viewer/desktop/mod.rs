//! All that needs a real window.

mod display;
mod file_dialog;
mod layout;
mod modifiers;
mod orbit;
mod pointer;
mod steering;
mod still;
mod touch;
pub(super) mod window;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};
pub use window::{Outcome, primary_window};

use crate::stage::LevelSystems;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None, ..default() })
        // What a click asks for is in the same frame's picture.
        .configure_sets(PostUpdate, LevelSystems::Load.after(EguiPostUpdateSet::EndPass))
        .add_systems(Startup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, show_panels)
        .add_plugins((window::plugin, display::plugin, file_dialog::plugin, layout::plugin, modifiers::plugin))
        .add_plugins((pointer::plugin, steering::plugin, orbit::plugin, still::plugin));
}

fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    // On no layer, or Bevy would count the level's entities as in its frame.
    commands.spawn((
        Camera2d,
        PrimaryEguiContext,
        Msaa::Off,
        Tonemapping::None,
        bevy::camera::visibility::RenderLayers::none(),
    ));
}

fn show_panels(world: &mut World, contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>) -> Result {
    let context = contexts.single_mut(world)?.get_mut().clone();
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    crate::viewer::shell::layout::show(&mut egui::Ui::new(context, "root".into(), root), world);
    Ok(())
}
