//! The view: how it is changed, its picture, and all that floats over it.

mod clocks;
mod drawing;
pub mod extras;
mod notes;
mod overlays;
mod picture;
mod toolbar;

use bevy::prelude::UVec2;
pub use clocks::{Clocks, Play};
pub use picture::show;

use super::prelude::*;
use super::settings::change_settings;
use super::work::history::{self, Change};
use super::{camera, problems};
use crate::gpu::BackgroundRenderer;
use crate::stage::LevelView;
use crate::view::Style;
use crate::view::saved::PictureOptions;

/// A software adapter takes about a second for this many.
pub const MAX_SOFTWARE_TRIANGLES: usize = 1_500_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewport>()
        .init_resource::<ShownPicture>()
        .init_resource::<WasDragged>()
        .add_plugins((clocks::plugin, extras::plugin));
}

/// Whether the pointer dragged in the view in this frame. egui takes a whole drag within one slow frame for a click.
#[derive(Resource, Default)]
pub struct WasDragged(pub bool);

/// The view's rectangle.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Viewport {
    /// In points.
    pub rect: Rect,
    /// Pixels in a point.
    pub scale: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: Rect::from_min_size(egui::Pos2::ZERO, vec2(880.0, 740.0)), scale: 1.0 }
    }
}

impl Command for Viewport {
    fn run(self, world: &mut World) -> Result<()> {
        world.insert_resource(self);
        Ok(())
    }
}

impl Viewport {
    /// In points, and never empty.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height()).max(Vec2::ONE)
    }

    /// The size of the picture that fills it.
    pub fn pixels(&self) -> UVec2 {
        (self.size() * self.scale).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(8192))
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size().x / self.size().y
    }

    /// The options of a picture just like the view on screen.
    pub fn as_picture(&self) -> PictureOptions {
        PictureOptions::sized(self.pixels().into())
    }

    /// Where a point of the level is on screen, if it is in the picture.
    pub fn on_screen(&self, camera: Camera, point: Vec3) -> Option<egui::Pos2> {
        let pixel = camera.project(point, self.size())?;
        let place = self.rect.min + vec2(pixel.x, pixel.y);
        self.rect.contains(place).then_some(place)
    }
}

/// The adapter that draws the window and its pictures.
#[derive(Resource, Clone)]
pub struct Graphics {
    pub adapter: String,
    pub is_software: bool,
    pub renderer: Arc<BackgroundRenderer>,
}

impl Graphics {
    /// Whether a thumbnail of all of a level would keep it busy for seconds.
    pub fn is_too_slow_for(&self, level: &Level) -> bool {
        self.is_software && level.counts().placed_triangles > 2 * MAX_SOFTWARE_TRIANGLES
    }
}

/// What the view shows. Without a real window there is none.
#[derive(Resource, Default, PartialEq)]
pub struct ShownPicture {
    pub texture: Option<egui::TextureId>,
    /// Why it is rougher than it should be, if it is.
    pub shortcut: Option<&'static str>,
    pub frame_time: Option<std::time::Duration>,
}

/// Changes the view. A change to what is hidden or measured can be undone, and one that would spoil the view is not made.
pub fn change_view(world: &mut World, change: impl FnOnce(&mut View)) {
    let Some(loaded) = world.loaded().cloned() else { return };
    let mut edited = world.view().clone();
    change(&mut edited);
    if edited.check().is_err() || !edited.camera.is_placed() {
        return;
    }
    camera::follow_edit(world, &mut edited);
    if edited.layers.has(Layer::CollisionFlaws) && loaded.ready_flaws().is_none() {
        edited.layers.set(Layer::CollisionFlaws, false);
        problems::show_flaws_when_found(world, loaded.clone());
    }
    if edited == *world.view() {
        return;
    }
    let before = std::mem::replace(&mut world.resource_mut::<LevelView>().0, edited);
    record_work(world, &loaded.level, &before);
    // A jump brings a whole view with it, and only what the user chooses is remembered.
    if before.style != world.view().style && before.camera == world.view().camera {
        remember_style(world, before.style);
    }
}

fn record_work(world: &mut World, level: &Level, before: &View) {
    let now = world.view();
    let changes_hiding = before.hidden != now.hidden || before.isolated != now.isolated;
    let changes_tape = before.tape != now.tape;
    let label = match (changes_hiding, changes_tape) {
        (false, false) => return,
        (true, true) => "the change to what is hidden and measured",
        (false, true) if now.tape.is_empty() => "clearing the tape",
        (false, true) => "measuring",
        (true, false) if now.hidden.len() > before.hidden.len() => "hiding",
        (true, false) if !now.isolated.is_empty() && before.hidden == now.hidden => "isolating",
        (true, false) => "showing again",
    };
    if changes_hiding {
        history::record(world, label, Change::hiding(level, before));
    }
    if changes_tape {
        history::record(world, label, Change::Tape(before.tape.clone()));
    }
}

/// Only what has changed is kept, so a flag lasts one run.
fn remember_style(world: &mut World, before: Style) {
    fn copy_if_changed<T: PartialEq>(stored: &mut T, before: T, after: T) {
        if before != after {
            *stored = after;
        }
    }
    let after = world.view().style;
    change_settings(world, |settings| {
        copy_if_changed(&mut settings.style.detail, before.detail, after.detail);
        copy_if_changed(&mut settings.style.filter, before.filter, after.filter);
        copy_if_changed(&mut settings.style.bangles, before.bangles, after.bangles);
        copy_if_changed(&mut settings.style.anti_aliasing, before.anti_aliasing, after.anti_aliasing);
        settings.has_chosen_anti_aliasing |= before.anti_aliasing != after.anti_aliasing;
    });
}
