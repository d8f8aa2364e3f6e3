//! Vertex lighting as the games do it: an ambient colour plus two directional lights, in bytes where 128 is 1.0.

use glam::{Affine3A, Mat3A, Vec3, Vec4};

use crate::base::limits;
use crate::format::gameplay::records::light_set;
use crate::format::record::Record;

/// The channel that leaves a texture as it is.
pub const NEUTRAL: u8 = 0x80;
/// The ambient colour of whatever the disc gives none.
pub const DEFAULT_AMBIENT: [u8; 3] = [0x40; 3];
/// What ties and shrubs are capped at. Terrain and mobys reach 255.
pub const INSTANCE_LIMIT: u8 = 243;

/// A directional light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    pub colour: Vec3,
    /// Zero or negative: a face turned away gains this share of the light.
    pub back: f32,
    /// The way the light travels.
    pub direction: Vec3,
}

/// The two lights that shine on an object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightSet(pub [Light; 2]);

impl LightSet {
    /// An unusable light is dark.
    pub fn read(record: Record) -> Self {
        let fields = [(light_set::COLOUR_A, light_set::DIRECTION_A), (light_set::COLOUR_B, light_set::DIRECTION_B)];
        Self(fields.map(|(colour, direction)| {
            let colour = Vec4::from(record.get(colour));
            let light = Light { colour: colour.truncate(), back: colour.w, direction: record.get(direction).into() };
            let is_usable = [light.colour, Vec3::splat(light.back), light.direction].into_iter().all(limits::is_sane);
            if is_usable { light } else { Light::default() }
        }))
    }

    /// Set `first`, blended `weight` 256ths of the way to set `second`. Sets that do not exist are dark.
    pub fn blend(sets: &[Self], first: u8, second: u8, weight: u8) -> Self {
        let [a, b] = [first, second].map(|number| sets.get(usize::from(number)).copied().unwrap_or_default());
        if weight == 0 {
            return a;
        }
        let part = f32::from(weight) / 256.0;
        Self([0, 1].map(|i| Light {
            colour: a.0[i].colour.lerp(b.0[i].colour, part),
            back: a.0[i].back + (b.0[i].back - a.0[i].back) * part,
            direction: a.0[i].direction.lerp(b.0[i].direction, part).normalize_or_zero(),
        }))
    }

    /// The lights that the selector of a terrain vertex, a tie or a shrub names.
    pub fn select(sets: &[Self], selector: u16) -> Self {
        let [numbers, weight] = selector.to_le_bytes();
        Self::blend(sets, numbers & 0xF, numbers >> 4, weight)
    }

    /// For a shrub the game adds the two back factors instead of blending them.
    pub fn select_for_shrub(sets: &[Self], selector: u16) -> Self {
        let mut blended = Self::select(sets, selector);
        if selector >> 8 != 0 {
            let [a, b] = [selector & 0xF, (selector >> 4) & 0xF].map(|number| Self::select(sets, number));
            for i in 0..2 {
                blended.0[i].back = a.0[i].back + b.0[i].back;
            }
        }
        blended
    }

    /// The colour of a vertex with this normal, with no channel above `limit`.
    #[inline]
    pub fn shade(&self, ambient: [u8; 3], normal: Vec3, limit: u8) -> [u8; 4] {
        let mut sum = glam::Vec3A::from_array(ambient.map(f32::from));
        for light in &self.0 {
            let facing = -normal.dot(light.direction);
            sum += (glam::Vec3A::from(light.colour) * 128.0 * facing.max(facing * light.back)).floor();
        }
        let [red, green, blue] = sum.to_array().map(|channel| (channel as u8).min(limit));
        [red, green, blue, NEUTRAL]
    }
}

/// What takes an instance's normals to the world: its axes at unit length. The result is not normalised again.
pub fn normal_matrix(matrix: &Affine3A) -> Mat3A {
    let axes = matrix.matrix3;
    Mat3A::from_cols(axes.x_axis.normalize_or_zero(), axes.y_axis.normalize_or_zero(), axes.z_axis.normalize_or_zero())
}
