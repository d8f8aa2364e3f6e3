//! The lines that are drawn over a level.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A straight line of an even width on screen.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub colour: [u8; 4],
    /// In points.
    pub width: f32,
    /// Its opacity where something is in front of it.
    pub behind: f32,
}
