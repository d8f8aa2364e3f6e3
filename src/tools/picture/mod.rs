//! A view as a finished picture: drawn, written on, and saved with the view inside it.

#[cfg(feature = "viewer")]
mod annotate;
#[cfg(feature = "viewer")]
pub mod batch;
#[cfg(feature = "viewer")]
mod callouts;
#[cfg(feature = "viewer")]
mod cards;
pub mod command;
mod file;
#[cfg(feature = "viewer")]
mod finish;
pub mod flags;
mod georeference;
pub mod request;
#[cfg(feature = "viewer")]
mod sheet;
#[cfg(feature = "viewer")]
mod text;

use std::pin::Pin;
use std::sync::Arc;

use anyhow::Result;
pub use file::PictureFile;
use glam::UVec2;
use image::RgbaImage;
#[cfg(feature = "viewer")]
pub use {
    callouts::PlacedCallout,
    finish::{Figure, Rendering, Request},
    sheet::Area,
};

use crate::base::progress::Progress;
use crate::level::LevelCache;
use crate::view::View;
use crate::view::rules::Extras;
use crate::view::saved::PictureOptions;

/// Whatever can draw a level.
pub trait OffscreenRenderer: Sync {
    fn take<'a>(
        &'a self,
        loaded: &'a Arc<LevelCache>,
        render_request: RenderRequest,
        progress: &'a Progress,
    ) -> Drawing<'a>;
}

/// A picture that is being drawn. A browser cannot wait for one, so it is awaited.
pub type Drawing<'a> = Pin<Box<dyn Future<Output = Result<RgbaImage>> + 'a>>;

/// One picture to draw, with nothing written on it.
#[derive(Clone)]
pub struct RenderRequest {
    pub view: View,
    pub extras: Extras,
    pub size: UVec2,
    /// Samples along each side of a pixel.
    pub supersample: u32,
    pub is_transparent: bool,
    /// In samples. Smaller tiles take longer in all, but can be cancelled sooner.
    pub largest_tile: u32,
    /// Whether the progress counts this picture's tiles, or is the caller's to count.
    pub counts_tiles: bool,
}

impl RenderRequest {
    pub fn new(view: View, options: &PictureOptions) -> Self {
        let (size, supersample) = (options.size.into(), options.supersample);
        Self {
            view,
            extras: Extras::default(),
            size,
            supersample,
            is_transparent: options.transparent,
            largest_tile: u32::MAX,
            counts_tiles: false,
        }
    }
}
