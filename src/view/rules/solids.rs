//! A moby's own collision, as triangles in the world.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::format::moby::collision::Primitive;
use crate::level::{Level, Object};

const SIDES: u8 = 12;
/// Bands of a ball between its equator and a pole.
const BANDS: u8 = 3;

/// Counter-clockwise from outside. Round shapes have no surface type.
pub struct SolidFace {
    pub corners: [Vec3; 3],
    pub surface: Option<u8>,
}

/// In the rest pose.
pub fn faces_of(level: &Level, moby: &Object) -> Vec<SolidFace> {
    let Some(model) = moby.model.map(|model| &level.models[model]) else { return Vec::new() };
    let (mut faces, scale) = (Vec::new(), moby.matrix.matrix3.x_axis.length());
    let in_world = |point| moby.matrix.transform_point3(point);
    let joint = |joint| model.joint_position(joint, model.rig.as_ref().map(|rig| &rig.rest)).unwrap_or_default();
    for &primitive in &model.collision.primitives {
        match primitive {
            Primitive::Sphere { joint: on, centre, radius } => {
                let centre = in_world(centre + on.map(joint).unwrap_or_default());
                capsule([centre; 2], radius * scale, &mut faces);
            }
            Primitive::Capsule { joints, radius } => {
                capsule(joints.map(joint).map(in_world), radius * scale, &mut faces)
            }
            Primitive::Cylinder { foot, height, radius } => {
                let profile = [(0.0, 0.0), (radius, 0.0), (radius, height), (0.0, height)];
                lathe(in_world(foot), Vec3::Z, &profile.map(|point| Vec2::from(point) * scale), &mut faces);
            }
        }
    }
    let is_mirrored = moby.matrix.matrix3.determinant() < 0.0;
    for face in &model.collision.faces {
        let [a, b, c] = face.corners.map(in_world);
        faces.push(SolidFace { corners: if is_mirrored { [a, c, b] } else { [a, b, c] }, surface: Some(face.surface) });
    }
    faces
}

fn capsule([from, to]: [Vec3; 2], radius: f32, faces: &mut Vec<SolidFace>) {
    let quarter = |start: f32| {
        (0..=BANDS).map(move |band| Vec2::from_angle(start + FRAC_PI_2 * f32::from(band) / f32::from(BANDS)) * radius)
    };
    let profile: Vec<Vec2> =
        quarter(-FRAC_PI_2).chain(quarter(0.0).map(|point| point + Vec2::Y * from.distance(to))).collect();
    lathe(from, (to - from).normalize_or(Vec3::Z), &profile, faces);
}

/// Sweeps a profile of radii and heights round an axis.
fn lathe(foot: Vec3, axis: Vec3, profile: &[Vec2], faces: &mut Vec<SolidFace>) {
    let turn = Quat::from_rotation_arc(Vec3::Z, axis);
    let point = |at: Vec2, side: u8| {
        foot + turn * (Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES)) * at.x).extend(at.y)
    };
    for band in profile.windows(2) {
        for side in 0..SIDES {
            let [a, b, c, d] =
                [point(band[0], side), point(band[0], side + 1), point(band[1], side + 1), point(band[1], side)];
            let triangles = [[a, b, c], [a, c, d]]
                .into_iter()
                .filter(|&corners| crate::format::mesh::triangle_area(corners) > 1e-7);
            faces.extend(triangles.map(|corners| SolidFace { corners, surface: None }));
        }
    }
}
