//! Moving the camera.

pub mod controls;
pub mod minimap;
pub mod navigation;
