//! Places worth seeing in any level, and whether a camera has lost sight of it.

use glam::{Vec2, Vec3};

use super::{framing, start};
use crate::format::mesh::Bounds;
use crate::level::ray::{Ray, RayOptions};
use crate::level::{Kind, Level, LevelCache};
use crate::view::Camera;

/// Enough to show a level's parts, and few enough to take in at a glance.
const WIDE_VIEWS: usize = 6;
/// A level that fills less of the picture's height than this is a speck.
const MIN_SHARE_OF_VIEW: f32 = 0.12;
const PICTURE_ASPECT: f32 = 16.0 / 9.0;

/// A camera with a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    pub camera: Camera,
    /// It stands outside the part that is played in, where occlusion and fog mean nothing.
    pub is_overview: bool,
}

/// The start, the ship, the whole level, and the best view in each of its parts.
pub fn worth_seeing(loaded: &LevelCache) -> Vec<Place> {
    let level = &*loaded.level;
    if level.lumps.class_kind.is_some() {
        return Vec::new();
    }
    let place = |name: &str, camera| Place { name: name.to_owned(), camera, is_overview: false };
    let mut places = Vec::new();
    if let Some(camera) = start::behind_ratchet(level) {
        places.push(place("Where Ratchet starts", camera));
    }
    let bounds = level.playable_bounds();
    if let Some(ship) = level.of_kind(Kind::Ship).first().map(|ship| Bounds::around(ship.position(), Vec3::splat(5.0)))
        && ship.centre() != Vec3::ZERO
        && ship.gap(level.bounds()) < 32.0
    {
        let from = Camera::new(Vec3::ZERO, Vec3::new(0.5, 0.8, -0.3));
        places.push(place("The ship", framing::close_up(level, loaded.rays(), ship, from, PICTURE_ASPECT)));
    }
    let overview = framing::overview(level, Camera::default(), PICTURE_ASPECT);
    places.push(Place { is_overview: true, ..place("The whole level", overview) });

    let mut rated = Vec::new();
    for camera in start::candidates(level) {
        rated.push((start::worth(level, loaded.rays(), &camera), camera));
    }
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let first_wide_view = places.len();
    for (worth, camera) in rated {
        let name = format!("From the {}", region(bounds, camera.eye));
        if worth > 0.0 && places.len() < first_wide_view + WIDE_VIEWS && places.iter().all(|other| other.name != name) {
            places.push(place(&name, camera));
        }
    }
    places.retain(|place| place.camera.is_placed() && place.camera.check().is_ok());
    places
}

/// Which ninth of a box a point is in, such as "north-east". North is +Y, as on a map.
pub fn region(bounds: Bounds, point: Vec3) -> &'static str {
    const NAMES: [[&str; 3]; 3] =
        [["south-west", "south", "south-east"], ["west", "middle", "east"], ["north-west", "north", "north-east"]];
    let share = (point - bounds.min).truncate() / bounds.size().truncate().max(Vec2::ONE);
    let third = |share: f32| ((3.0 * share) as usize).min(2);
    NAMES[third(share.y)][third(share.x)]
}

/// Whether the level is out of the picture, or only a speck in it.
pub fn is_lost(level: &Level, camera: Camera, aspect: f32) -> bool {
    let whole = level.bounds();
    if whole.radius() < MIN_SHARE_OF_VIEW * camera.half_height_at(camera.eye.distance(whole.centre())) {
        return true;
    }
    let (forward, right, up) = (camera.forward(), camera.right(), camera.up());
    let is_in_frame = |bounds: Bounds| {
        let offset = bounds.centre() - camera.eye;
        let reach = |axis: Vec3| (bounds.size() / 2.0).dot(axis.abs());
        let depth = offset.dot(forward) + reach(forward);
        let half_height = camera.half_height_at(depth);
        depth > 0.0
            && offset.dot(up).abs() - reach(up) < half_height
            && offset.dot(right).abs() - reach(right) < half_height * aspect
    };
    let mut placed = level.scenery().iter().filter(|object| !object.bounds.is_empty()).peekable();
    placed.peek().is_some() && !placed.any(|object| is_in_frame(object.bounds))
}

/// Where a camera should stand above a point of the map: in the lowest cell over the ground, or a little above that.
pub fn eye_above(loaded: &LevelCache, point: Vec2) -> Option<Vec3> {
    /// About where the game's camera follows a player.
    const EYE_HEIGHT: f32 = 3.0;
    let level = &*loaded.level;
    let top = level.bounds().union(level.playable_bounds()).max.z + 1.0;
    let is_ground = |ordinal: usize| matches!(level.objects[ordinal].id.kind, Kind::Tfrag | Kind::Tie);
    let options = RayOptions { is_shown: Some(&is_ground), ..RayOptions::default() };
    let is_in_grid = |eye: Vec3| {
        let cell = crate::format::occlusion::cell_of(eye);
        level.occlusion.as_ref().is_some_and(|occlusion| occlusion.grid.find(cell).is_some())
    };
    // A roof is met before the floor under it, but only the floor has cells.
    let mut eyes = Vec::new();
    let mut from = point.extend(top);
    while eyes.len() < 8
        && let Some(hit) = loaded.rays().cast(level, Ray::new(from, Vec3::NEG_Z), &options)
    {
        eyes.push(hit.position + EYE_HEIGHT * Vec3::Z);
        from = hit.position - 0.5 * Vec3::Z;
    }
    eyes.iter().find(|&&eye| is_in_grid(eye)).or(eyes.first()).copied()
}

/// The share of a camera's picture, from 0 to 1, that is not filled by something at arm's length.
pub fn openness(loaded: &LevelCache, camera: Camera) -> f32 {
    const RAYS: [u8; 2] = [5, 3];
    const ARMS_LENGTH: f32 = 4.0;
    let size = Vec2::new(RAYS[0].into(), RAYS[1].into());
    let mut clear = 0.0;
    for (x, y) in (0..RAYS[0]).flat_map(|x| (0..RAYS[1]).map(move |y| (x, y))) {
        let ray = Ray { max_distance: ARMS_LENGTH, ..camera.ray(Vec2::new(x.into(), y.into()) + 0.5, size) };
        if loaded.rays().cast(&loaded.level, ray, &RayOptions::default()).is_none() {
            clear += 1.0;
        }
    }
    clear / size.element_product()
}
