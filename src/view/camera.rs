//! The camera, in the game's units with Z up.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::{BVec3, Mat3, Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::base::limits;
use crate::format::mesh::Bounds;
use crate::level::ray::Ray;

pub const FOV_RANGE: RangeInclusive<f32> = 1.0..=170.0;
const ORTHO_RANGE: RangeInclusive<f32> = 0.001..=limits::COORDINATE;
/// The game's near plane. There is no far one.
const NEAR: f32 = 1.0 / 32.0;
/// How far an orthographic camera sees.
pub const ORTHO_DEPTH: f32 = 16384.0;

/// One that looks at its own eye has no place yet, and gets the level's starting one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Camera {
    pub eye: Vec3,
    pub look_at: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
    /// Makes it orthographic, with this many units from the bottom of the picture to the top.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ortho: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { eye: Vec3::ZERO, look_at: Vec3::ZERO, fov: 60.0, ortho: None }
    }
}

impl Camera {
    pub fn new(eye: Vec3, look_at: Vec3) -> Self {
        Self { eye, look_at, ..Self::default() }
    }

    pub fn check(&self) -> Result<()> {
        let most = limits::COORDINATE;
        ensure!(limits::is_sane(self.eye) && limits::is_sane(self.look_at), "coordinates must be within ±{most}");
        ensure!(FOV_RANGE.contains(&self.fov), "the field of view must be from 1 to 170 degrees");
        let is_usable = self.ortho.is_none_or(|height| ORTHO_RANGE.contains(&height));
        ensure!(is_usable, "an orthographic view must be from 0.001 to {most} units high");
        Ok(())
    }

    pub fn is_placed(&self) -> bool {
        self.eye != self.look_at
    }

    pub fn distance(&self) -> f32 {
        self.eye.distance(self.look_at)
    }

    pub fn forward(&self) -> Vec3 {
        (self.look_at - self.eye).normalize_or(Vec3::Y)
    }

    /// Looking straight up or down, +X is to the right, as on a map.
    pub fn right(&self) -> Vec3 {
        self.forward().cross(Vec3::Z).normalize_or(Vec3::X)
    }

    pub fn up(&self) -> Vec3 {
        self.right().cross(self.forward())
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { eye: self.eye + by, look_at: self.look_at + by, ..self }
    }

    /// Turned on the spot by radians to the right and upwards, stopping short of the poles.
    pub fn turned(self, by: Vec2) -> Self {
        let yaw = self.right().truncate().perp().to_angle() - by.x;
        let pitch = (self.forward().z.clamp(-1.0, 1.0).asin() + by.y).clamp(-1.56, 1.56);
        let forward = (Vec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin());
        // A near target would lose the direction to rounding.
        Self { look_at: self.eye + forward * self.distance().max(8.0), ..self }
    }

    /// Half the height that the picture covers at this depth.
    pub fn half_height_at(&self, depth: f32) -> f32 {
        self.ortho.map_or(depth * (self.fov.to_radians() / 2.0).tan(), |height| height / 2.0)
    }

    /// Depth is 1 at the near plane and falls towards 0, which spreads a float's precision evenly.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let half = self.half_height_at(1.0);
        match self.ortho {
            Some(_) => Mat4::orthographic_rh(-half * aspect, half * aspect, -half, half, ORTHO_DEPTH, 0.0),
            None => Mat4::perspective_infinite_reverse_rh(self.fov.to_radians(), aspect, NEAR),
        }
    }

    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let turn = Mat3::from_cols(self.right(), self.up(), -self.forward()).transpose();
        self.clip_from_view(aspect) * Mat4::from_mat3(turn) * Mat4::from_translation(-self.eye)
    }

    /// The ray through a point of a picture, counted from its top left corner.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let offset = (2.0 * pixel - size) / size.y * self.half_height_at(1.0);
        let across = self.right() * offset.x - self.up() * offset.y;
        match self.ortho {
            Some(_) => Ray::new(self.eye + across, self.forward()),
            None => Ray::new(self.eye, (self.forward() + across).normalize()),
        }
    }

    /// Where a point lands on a picture, if it is ahead of the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let clip = self.clip_from_world(size.x / size.y) * Vec4::from((point, 1.0));
        (clip.z <= clip.w && clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size)
    }

    /// A point that lands in the same place, and that a map's cut does not leave out.
    pub fn before_the_cut(&self, point: Vec3) -> Vec3 {
        let depth = (point - self.eye).dot(self.forward());
        if self.ortho.is_some() && depth < 1.0 { point + self.forward() * (1.0 - depth) } else { point }
    }

    /// Looking the same way, from just far enough to see all of a box.
    pub fn framing(self, bounds: Bounds, aspect: f32) -> Self {
        let corner = |i: u8| Vec3::select(BVec3::from_array([1, 2, 4].map(|bit| i & bit == 0)), bounds.min, bounds.max);
        self.framing_points((0..8).map(corner), aspect)
    }

    /// There must be at least one.
    pub fn framing_points(self, points: impl Iterator<Item = Vec3> + Clone, aspect: f32) -> Self {
        const MARGIN: f32 = 1.12;
        let bounds = Bounds::of(points.clone());
        let corners = points.map(|point| point - bounds.centre());
        let reach = |corner: Vec3| MARGIN * corner.dot(self.up()).abs().max(corner.dot(self.right()).abs() / aspect);
        let slope = (self.fov.to_radians() / 2.0).tan();
        let distances = corners.clone().map(|corner| reach(corner) / slope - corner.dot(self.forward()));
        let most = Vec3::splat(limits::COORDINATE);
        let eye = bounds.centre() - self.forward() * distances.fold(bounds.radius() + 0.1, f32::max);
        let ortho = self.ortho.map(|_| (2.0 * corners.map(reach).fold(0.05, f32::max)).min(most.x));
        Self { eye: eye.clamp(-most, most), look_at: bounds.centre(), ortho, ..self }
    }
}
