//! Draws a scene with wgpu. The window and `shot` use the same [`Painter`], so a test sees what a user sees.
//!
//! Bevy's own mesh renderer is not used: it sorts blended surfaces by distance, wants an entity for each joint and
//! cannot hold a sheared matrix, and the games need the opposite of all three.

mod annotate;
mod draws;
mod geometry;
mod gpu;
mod instances;
mod overlays;
mod painter;
mod picture;
mod pipelines;
mod target;
mod textures;
mod uniform;

pub use annotate::label_of;
pub use gpu::Gpu;
pub use painter::{Extras, FrameStats, Painter};
pub use picture::audit_camera;
pub use target::Target;
