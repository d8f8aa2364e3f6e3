//! Where the camera stands when a level opens.

use std::collections::HashSet;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::base::random::choose;
use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;
use crate::level::ray::{Contact, Ray, RayScene};
use crate::level::{Kind, Level};
use crate::view::Camera;

/// Places that are tried, and rays across and down the picture from each.
const CANDIDATES: usize = 80;
const RAYS: [u16; 2] = [9, 5];
/// Anything nearer than this is in the way.
const ELBOW_ROOM: f32 = 7.0;
/// Nearer to a sphere's equator than this, a view along the ground is so steep that it could tip past the vertical.
const MIN_UPWARD_ON_A_SPHERE: f32 = 0.2;

/// Behind Ratchet, or else wherever the most can be seen of where the game is played.
pub fn good_view(level: &Level) -> Option<Camera> {
    behind_ratchet(level).or_else(|| {
        let rays = RayScene::new(level);
        let scored = candidates(level).into_par_iter().map(|camera| (worth(level, &rays, &camera), camera));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, camera)| camera)
    })
}

pub(super) fn behind_ratchet(level: &Level) -> Option<Camera> {
    let ratchet = level.of_kind(Kind::Moby).iter().find(|moby| moby.is_ratchet())?;
    let (feet, facing) = (ratchet.position(), Vec3::from(ratchet.matrix.x_axis));
    let bounds = if level.main_chunk() == 0 { level.bounds() } else { level.playable_bounds() };
    if let Some(centre) = level.settings.sphere_centre {
        return Some(on_a_sphere(centre, feet, facing));
    }
    if Bounds::around(feet, Vec3::ZERO).gap(bounds) >= 16.0 {
        return None;
    }
    // He stands beside his ship, so the place behind him can be inside its hull.
    let facing = facing.truncate().try_normalize()?;
    let ways = [facing, facing.perp(), -facing.perp(), -facing].map(|way| following(feet, way.extend(0.0), Vec3::Z));
    ways.into_iter().find(|camera| !is_in_the_ship(level, camera.eye))
}

/// Where the game's camera stands behind a hero who faces this way.
fn following(feet: Vec3, facing: Vec3, up: Vec3) -> Camera {
    Camera::new(feet - facing * 4.5 + up * 2.4, feet + facing * 4.0 + up * 1.4)
}

/// A camera keeps Z up, so on a sphere its horizon is level only on the upper half and only along a meridian.
fn on_a_sphere(centre: Vec3, feet: Vec3, facing: Vec3) -> Camera {
    let (up, radius) = ((feet - centre).normalize_or(Vec3::Z), feet.distance(centre));
    let Some(north) = Vec3::Z.reject_from_normalized(up).try_normalize().filter(|north| north.z > 0.01) else {
        return at_the_pole(centre, radius, facing);
    };
    if up.z < MIN_UPWARD_ON_A_SPHERE {
        return at_the_pole(centre, radius, facing);
    }
    following(feet, north * north.dot(facing).signum(), up)
}

fn at_the_pole(centre: Vec3, radius: f32, facing: Vec3) -> Camera {
    following(centre + Vec3::Z * radius, facing.with_z(0.0).normalize_or(Vec3::X), Vec3::Z)
}

fn is_in_the_ship(level: &Level, point: Vec3) -> bool {
    let ship = level.of_kind(Kind::Moby).last().filter(|moby| moby.is_parked_ship() && moby.unseen.is_none());
    ship.is_some_and(|ship| {
        level.mesh_model(ship).is_some_and(|model| model.bounds.contains(ship.matrix.inverse().transform_point3(point)))
    })
}

/// Cells of the grid, or else points above the scenery, each facing the middle of them all.
pub(super) fn candidates(level: &Level) -> Vec<Camera> {
    let bounds = level.playable_bounds();
    let is_usable = |&eye: &Vec3| {
        bounds.contains(eye.with_z(bounds.centre().z))
            && level.chunk_at(eye).is_none_or(|chunk| chunk == level.main_chunk())
    };
    let cells = level.occlusion.iter().flat_map(|occlusion| &occlusion.grid.cells);
    let mut eyes: Vec<Vec3> = cells.map(|cell| cell_bounds(cell.at).centre()).filter(is_usable).collect();
    if eyes.is_empty() && level.scenery().len() >= CANDIDATES / 4 {
        let placed = level.scenery().iter().filter(|object| !object.bounds.is_empty());
        eyes.extend(placed.map(|object| object.bounds.centre().with_z(object.bounds.max.z + 6.0)).filter(is_usable));
    }
    let middle = eyes.iter().sum::<Vec3>() / eyes.len().max(1) as f32;
    let facing =
        |eye: Vec3| Camera::new(eye, eye + 20.0 * (middle - eye).with_z(0.0).normalize_or(Vec3::Y).with_z(-0.2));
    choose(eyes, CANDIDATES, &mut fastrand::Rng::with_seed(0)).into_iter().map(facing).collect()
}

/// More for each object in sight and for a long view, and less for what is close or seen from behind.
pub(super) fn worth(level: &Level, rays: &RayScene, camera: &Camera) -> f32 {
    let chunk = level.chunk_at(camera.eye);
    let is_drawn = |slot: usize| {
        let object = &level.objects[slot];
        object.unseen.is_none() && chunk.zip(object.needed_chunk()).is_none_or(|(held, needed)| held == needed)
    };
    let (size, mut worth, mut objects) = (Vec2::new(RAYS[0].into(), RAYS[1].into()), 0.0, HashSet::new());
    for i in 0..RAYS[0] * RAYS[1] {
        let ray: Ray = camera.ray(Vec2::new((i % RAYS[0]).into(), (i / RAYS[0]).into()) + 0.5, size);
        let mut nearest: Option<Contact> = None;
        rays.trace(level, ray, is_drawn, |contact| {
            nearest = nearest.filter(|nearest| nearest.distance < contact.distance).or(Some(contact));
            true
        });
        worth += match nearest {
            None => 0.0,
            Some(contact) if contact.is_back || contact.distance < ELBOW_ROOM => -2.0,
            Some(contact) => (contact.distance / 40.0).min(1.0) + f32::from(objects.insert(contact.object)),
        };
    }
    worth
}
