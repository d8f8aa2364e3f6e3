//! Good places for the camera.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};

use super::surfaces;
use crate::base::limits;
use crate::format::mesh::Bounds;
use crate::level::ray::{Ray, RayOptions, RayScene};
use crate::level::{Kind, Level, ObjectId};
use crate::view::Camera;

/// From the south-west and above.
const OVERVIEW: Vec3 = Vec3::new(0.35, 0.72, -0.6);
/// Mobys face +X.
const PORTRAIT: Vec3 = Vec3::new(-0.75, 0.55, -0.36);

/// Where a level opens.
pub fn start(level: &Level, lens: Camera, aspect: f32) -> Camera {
    if level.lumps.class_kind.is_some() {
        return portrait(level, 0, lens, aspect);
    }
    let found = lens.ortho.is_none().then(|| super::start::good_view(level)).flatten();
    let found = found.map(|found| Camera { eye: found.eye, look_at: found.look_at, ..lens });
    found.filter(|camera| camera.is_placed() && camera.check().is_ok()).unwrap_or_else(|| overview(level, lens, aspect))
}

/// The whole level, from above and to one side.
pub fn overview(level: &Level, lens: Camera, aspect: f32) -> Camera {
    Camera { eye: Vec3::ZERO, look_at: OVERVIEW, ..lens }.framing(
        if level.of_kind(Kind::Tfrag).is_empty() || level.main_chunk() != 0 {
            level.playable_bounds()
        } else {
            level.bounds()
        },
        aspect,
    )
}

/// A class alone, as [`Level::lone_instance`] places it.
pub fn portrait(level: &Level, model: usize, lens: Camera, aspect: f32) -> Camera {
    let camera = Camera { eye: Vec3::ZERO, look_at: PORTRAIT, ..lens };
    let Some(model) = level.models.get(model).filter(|model| model.triangle_count() > 0) else {
        return camera.framing(Bounds::around(Vec3::ZERO, Vec3::ONE), aspect);
    };
    // Both poses, since a sequence that starts crouched or buried soon stands about as tall as the bind pose.
    camera.framing_points(model.outline().into_iter(), aspect)
}

/// A map of one part of the level, straight down with +Y up. The eye is the near plane, so its height is the cut.
pub fn map_of(level: &Level, bounds: Bounds, cut: Option<f32>, aspect: f32) -> Camera {
    let top = level.scenery().iter().fold(bounds.max.z, |top, object| top.max(object.bounds.max.z));
    let eye = bounds.centre().with_z(cut.unwrap_or(top.min(bounds.max.z + 1024.0) + 1.0).min(limits::COORDINATE));
    let height = (1.04 * bounds.size().y.max(bounds.size().x / aspect)).clamp(1.0, limits::COORDINATE);
    Camera { ortho: Some(height), ..Camera::new(eye, eye.with_z(bounds.min.z.min(eye.z) - 1.0)) }
}

/// The box around some objects or collision faces, if any of them has a place.
pub fn bounds_of<'a>(level: &Level, ids: impl IntoIterator<Item = &'a ObjectId>) -> Option<Bounds> {
    let own = |&id| {
        let faces = || Bounds::of(surfaces::triangles_of(level, id).into_iter().flatten());
        level.object(id).map_or_else(faces, |object| object.bounds)
    };
    Some(ids.into_iter().map(own).fold(Bounds::EMPTY, Bounds::union)).filter(|bounds| !bounds.is_empty())
}

/// With room to see what is around it. From the nearest of the sides that have the least in the way.
pub fn close_up(level: &Level, rays: &RayScene, bounds: Bounds, from: Camera, aspect: f32) -> Camera {
    let roomy = Bounds::around(bounds.centre(), bounds.size() * 0.6 + 0.3);
    if from.ortho.is_some() {
        return from.framing(roomy, aspect);
    }
    let is_other = |ordinal: usize| {
        let object = &level.objects[ordinal];
        object.unseen.is_none() && (object.id.kind == Kind::Tfrag || roomy.union(object.bounds) != roomy)
    };
    // A camera with nothing below it is under the ground if it has scenery above it, or looks up at its target.
    let is_buried = |eye: Vec3| {
        let meets = |way: Vec3| rays.cast(level, Ray::new(eye, way), &RayOptions::default()).is_some();
        (eye.z < bounds.min.z || meets(Vec3::Z)) && !meets(Vec3::NEG_Z)
    };
    let options = RayOptions { is_shown: Some(&is_other), ..RayOptions::default() };
    // How far from the centre the line of sight ends, in whole steps so that a near tie keeps the nearer side.
    let shortfall = |camera: &Camera| {
        let ray = Ray { max_distance: camera.distance(), ..Ray::new(camera.eye, camera.forward()) };
        let left = rays.cast(level, ray, &options).map_or(0.0, |hit| ray.max_distance - hit.distance);
        (is_buried(camera.eye), (4.0 * left / roomy.radius()) as u32)
    };
    let pitch = from.forward().z.clamp(-1.0, 1.0).asin();
    let turns = [-0.3, -0.9, -1.4].into_iter().flat_map(|wanted| {
        [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].map(|eighths| Vec2::new(eighths * FRAC_PI_4, wanted - pitch))
    });
    let cameras = [from].into_iter().chain(turns.map(|turn| from.turned(turn))).map(|way| way.framing(roomy, aspect));
    cameras.min_by_key(shortfall).unwrap_or(from)
}

/// Stands back from where the mask is chosen, high enough to see over whatever hides the rest from there.
pub fn pulled_back(level: &Level, from: Camera) -> Camera {
    let reach = (0.3 * level.playable_bounds().size().truncate().max_element()).clamp(30.0, 160.0);
    let ahead = from.right().cross(Vec3::NEG_Z);
    Camera {
        eye: from.eye + reach * (1.8 * Vec3::Z - 0.75 * ahead),
        look_at: from.eye + 0.75 * reach * ahead,
        ortho: None,
        ..from
    }
}
