//! Where the level is on screen, and what draws it.

use std::sync::Arc;

use bevy::prelude::*;

use crate::gpu::BackgroundRenderer;
use crate::view::saved::PictureOptions;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Viewport>().init_resource::<ShownPicture>();
    app.add_observer(|resized: On<ResizeViewport>, mut viewport: ResMut<Viewport>| *viewport = resized.0);
}

#[derive(Event)]
pub struct ResizeViewport(pub Viewport);

/// The view's rectangle.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Viewport {
    /// In points.
    pub rect: egui::Rect,
    /// Pixels in a point.
    pub scale: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(740.0, 650.0)), scale: 1.0 }
    }
}

impl Viewport {
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height()).max(Vec2::ONE)
    }

    pub fn pixels(&self) -> UVec2 {
        (self.size() * self.scale).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(8192))
    }

    pub fn aspect(&self) -> f32 {
        self.size().x / self.size().y
    }

    /// For a picture just like the view on screen.
    pub fn as_picture(&self) -> PictureOptions {
        PictureOptions::sized(self.pixels().into())
    }
}

/// The adapter that draws the window and its pictures.
#[derive(Resource, Clone)]
pub struct Graphics {
    pub adapter: String,
    pub is_software: bool,
    pub renderer: Arc<BackgroundRenderer>,
}

/// What the view shows. Without a real window there is none.
#[derive(Resource, Default, PartialEq)]
pub struct ShownPicture {
    pub texture: Option<egui::TextureId>,
    /// Why it is rougher than it should be, if it is.
    pub shortcut: Option<&'static str>,
    pub frame_time: Option<std::time::Duration>,
}
