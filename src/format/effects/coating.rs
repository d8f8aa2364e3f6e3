//! The look that RAC1's liquid grids, lava and ice share.

use std::ops::Range;

use crate::format::gameplay::Fog;

/// One texture over vertex colours. It can fade from each of a series of pictures to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Coating {
    /// Indices into the effect textures.
    pub pictures: Range<usize>,
    /// `None` for one still picture. The game blends a series itself, and so takes its palettes in the stored order.
    pub frames_per_picture: Option<u8>,
    /// 128 is opaque, and writes depth.
    pub opacity: u8,
    /// Its own fog, in place of the level's.
    pub fog: Option<Fog>,
    /// How far it rises and falls.
    pub bob: f32,
    /// What each second adds to the texture's v.
    pub flow: f32,
    /// It is drawn after the mobys, and not after the ties.
    pub is_late: bool,
}

impl Coating {
    /// One opaque picture that stands still.
    pub fn still(texture: usize) -> Self {
        Self {
            pictures: texture..texture + 1,
            frames_per_picture: None,
            opacity: 128,
            fog: None,
            bob: 0.0,
            flow: 0.0,
            is_late: false,
        }
    }
}
