//! The `Frame` of the shaders.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::format::gameplay::Fog;
use crate::scene::Scene;
use crate::view::{Layer, ORTHO_DEPTH, Shading};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    pub clip_from_world: Mat4,
    eye: Vec3,
    shading: u32,
    forward: Vec3,
    switches: u32,
    right: Vec3,
    pixel_scale: f32,
    fog_colour: Vec4,
    fog: Vec4,
    viewport: Vec2,
    pull: Vec2,
    clip_from_direction: Mat4,
}

/// The part of a larger picture that a target holds, in pixels from the top left.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub whole: Vec2,
    pub corner: Vec2,
    pub size: Vec2,
}

impl Tile {
    fn crop(self) -> Mat4 {
        let shift = (self.whole - 2.0 * self.corner - self.size) / self.size;
        Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0))
            * Mat4::from_scale((self.whole / self.size).extend(1.0))
    }
}

impl Frame {
    pub fn new(scene: &Scene, tile: Tile, pixel_scale: f32) -> Self {
        let (view, camera, aspect) = (scene.view, scene.view.camera, tile.whole.x / tile.whole.y);
        let is_lit = view.layers.has(Layer::Lighting) && view.style.shading != Shading::Unlit;
        let fog = scene.level.settings.fog.filter(|_| view.layers.has(Layer::Fog) && is_in_the_open(scene));
        Self {
            clip_from_world: tile.crop() * camera.clip_from_world(aspect),
            eye: camera.eye,
            shading: view.style.shading as u32,
            forward: camera.forward(),
            switches: u32::from(is_lit) | u32::from(view.layers.has(Layer::Glow)) << 1,
            right: camera.right(),
            pixel_scale,
            fog_colour: fog.map_or(Vec4::ZERO, |fog| Vec3::from_array(fog.colour.map(f32::from)).extend(0.0) / 255.0),
            fog: fog.map_or(Vec4::new(1.0, 0.0, 1.0, 1.0), fog_ramp),
            viewport: tile.size,
            pull: if camera.ortho.is_some() { Vec2::new(1.0, 0.05 / ORTHO_DEPTH) } else { Vec2::new(1.002, 0.0) },
            clip_from_direction: tile.crop() * camera.clip_from_direction(aspect),
        }
    }
}

/// Fog and sky mean nothing on a map, around a lone class or in a debug view.
pub(super) fn is_in_the_open(scene: &Scene) -> bool {
    scene.view.camera.ortho.is_none() && scene.view.specimen.is_none() && scene.view.style.shading == Shading::Game
}

fn fog_ramp(fog: Fog) -> Vec4 {
    let ([at_zero, slope], [most, least]) = (fog.ramp(), fog.intensities);
    Vec4::new(at_zero, slope, least, most) / 255.0
}
