//! The shadow of one moby: the outlines of its shadow shapes, slid along the light onto the ground.

use std::f32::consts::PI;

use glam::{Affine3A, Vec2, Vec3};

use crate::base::limits::{self, Budget};
use crate::format::animation::Pose;
use crate::format::moby::shadow::{Cap, ShadowShape};
use crate::level::ray::{Ray, RayOptions};
use crate::level::{Kind, LevelCache, Lighting, Model, Object, ground};

/// A moby that is higher than this above the ground casts no shadow.
const REACH: f32 = 16.0;
/// How steeply the light falls on Ratchet while he stands, in radians.
const RATCHET_PITCH: f32 = 0.97;
/// The sides of half a circle.
const CAP_SIDES: u8 = 8;
/// On ground that is steeper than about 60 degrees a shadow would stretch without end, so there it lies level.
const MIN_UPWARD: f32 = 0.5;

/// The plane that a shadow lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Straight below the moby.
    pub point: Vec3,
    pub normal: Vec3,
}

/// What one moby darkens.
#[derive(Clone, Debug, PartialEq)]
pub struct Shadow {
    pub ground: Ground,
    pub outlines: Vec<Outline>,
}

/// A polygon in the plane of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Every corner is in sight from here, so the polygon can be drawn as a fan.
    pub middle: Vec3,
    pub corners: Vec<Vec3>,
}

impl Ground {
    /// The first collision below a moby. In a level that has none at all, the terrain and the ties stand in for it.
    pub fn below(loaded: &LevelCache, moby: &Object) -> Option<Self> {
        let (level, position) = (&*loaded.level, moby.position());
        let (height, normal) = if level.has_collision() {
            let chunk = level.chunk_at(position).unwrap_or(level.main_chunk());
            let crossing = ground::below(&level.lumps, chunk, position, REACH, &Budget::default()).ok()??;
            (crossing.height, crossing.normal)
        } else {
            let is_ground = |ordinal: usize| matches!(level.objects[ordinal].id.kind, Kind::Tfrag | Kind::Tie);
            let origin = position + Vec3::Z * ground::CLEARANCE;
            let ray = Ray { origin, direction: Vec3::NEG_Z, max_distance: REACH + ground::CLEARANCE };
            let hit =
                loaded.rays().cast(level, ray, &RayOptions { is_shown: Some(&is_ground), ..Default::default() })?;
            (hit.position.z, hit.normal)
        };
        Some(Self { point: position.with_z(height), normal: if normal.z < MIN_UPWARD { Vec3::Z } else { normal } })
    }
}

impl Shadow {
    /// With no `pose` the moby stands in its bind pose. A `size` below 1 shrinks the shadow towards the moby's feet.
    pub fn cast(moby: &Object, model: &Model, pose: Option<&Pose>, ground: Ground, size: f32) -> Self {
        let direction = direction(moby);
        // The light meets even a slope that falls away from it at an angle.
        let falls = direction.dot(ground.normal).min(-0.2);
        let landed = |point: Vec3| {
            let slid = point - direction * (point - ground.point).dot(ground.normal) / falls;
            ground.point + size * (slid - ground.point).reject_from_normalized(ground.normal)
        };
        let mut outlines = Vec::new();
        for shape in &model.shadow {
            let seen = outline_seen_along(direction, shape, moby.matrix, model, pose);
            let corners: Vec<Vec3> = seen.corners.into_iter().map(landed).collect();
            // A collapsed joint can throw its shapes far off.
            if corners.iter().all(|&corner| limits::is_sane(corner)) {
                outlines.push(Outline { middle: landed(seen.middle), corners });
            }
        }
        Self { ground, outlines }
    }
}

/// The game takes the heading from the main light on Ratchet. The moby's own main light stands in for that.
fn direction(moby: &Object) -> Vec3 {
    let heading = match &moby.lighting {
        Lighting::PerVertex { lights, .. } => lights.0[0].direction.truncate().normalize_or(Vec2::X),
        _ => Vec2::X,
    };
    let (across, down) = if moby.is_ratchet() { (RATCHET_PITCH.cos(), RATCHET_PITCH.sin()) } else { (0.14, 0.99) };
    (heading * across).extend(-down).normalize()
}

/// Two half circles or flat ends that face the light, joined by straight sides. It is in world space.
fn outline_seen_along(
    direction: Vec3,
    shape: &ShadowShape,
    matrix: Affine3A,
    model: &Model,
    pose: Option<&Pose>,
) -> Outline {
    let centres = shape.ends.map(|end| {
        let joint = model.joint_matrix(end.joint, pose).unwrap_or(Affine3A::IDENTITY);
        matrix.transform_point3(joint.transform_point3(end.centre))
    });
    let axis = centres[1] - centres[0];
    let along = axis.reject_from_normalized(direction).try_normalize().unwrap_or(direction.any_orthonormal_vector());
    let side = direction.cross(along);

    let mut corners = Vec::new();
    for ((end, centre), outwards) in shape.ends.iter().zip(centres).zip([-1.0, 1.0]) {
        let radius = outwards * end.radius * matrix.x_axis.length();
        match end.cap {
            Cap::Round => corners.extend((0..=CAP_SIDES).map(|corner| {
                let turn = Vec2::from_angle(PI * f32::from(corner) / f32::from(CAP_SIDES));
                centre + radius * (turn.x * side + turn.y * along)
            })),
            Cap::Flat { overhang } => {
                let centre = centre + outwards * overhang * axis;
                corners.extend([centre + radius * side, centre - radius * side]);
            }
        }
    }
    Outline { middle: centres[0].midpoint(centres[1]), corners }
}
