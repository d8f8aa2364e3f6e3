//! What is under a point of the picture.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3};

use super::outlines::{Pen, marker_radius};
use super::{Scene, colours};
use crate::level::ray::{CollisionOptions, Ray, RayOptions};
use crate::level::{Kind, ObjectId, Shape};
use crate::view::{Culled, Layer};

/// Collision lies on the scenery that it belongs to, and is drawn over it.
const COLLISION_LEAD: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub id: ObjectId,
    pub position: Vec3,
    pub distance: f32,
    /// Lines have none.
    pub surface: Option<Surface>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub normal: Vec3,
    /// Its place in the level's textures.
    pub texture: Option<usize>,
}

impl Scene<'_> {
    /// `reach` is how many pixels away a line can still be hit.
    pub fn pick(&self, pixel: Vec2, size: Vec2, reach: f32) -> Option<Pick> {
        let ray = self.view.camera.ray(pixel, size);
        let solid = self.pick_surface(ray);
        let depth = solid.map_or(f32::INFINITY, |solid| solid.distance + 0.5);
        self.view.specimen.is_none().then(|| self.pick_line(ray, reach / size.y, depth)).flatten().or(solid)
    }

    /// The nearest mesh or collision face that is on screen.
    pub fn pick_surface(&self, ray: Ray) -> Option<Pick> {
        if self.view.specimen.is_some() {
            return None;
        }
        let look = self.collision_look();
        let options = CollisionOptions { chunk: look.chunk, faces: look.faces, hero_groups: look.hero_walls };
        let face = (look.faces || look.hero_walls).then(|| self.lookups.collision_rays(self.level).cast(ray, &options));
        let face = face.flatten().map(|hit| Pick {
            id: hit.id,
            position: hit.position,
            distance: hit.distance,
            surface: Some(Surface { normal: hit.normal, texture: None }),
        });
        let mesh = self.pick_mesh(ray);
        face.filter(|face| mesh.is_none_or(|mesh| face.distance < mesh.distance + COLLISION_LEAD)).or(mesh)
    }

    /// The type byte of the collision that belongs to a picked point, shown or not.
    pub fn collision_type_at(&self, ray: Ray, pick: &Pick) -> Option<u8> {
        let near_it = Ray { origin: pick.position - ray.direction, max_distance: 2.0, ..ray };
        let options = CollisionOptions { chunk: self.shown.chunk(), ..CollisionOptions::default() };
        self.lookups.collision_rays(self.level).cast(near_it, &options)?.surface
    }

    fn pick_mesh(&self, ray: Ray) -> Option<Pick> {
        let (level, view) = (self.level, self.view);
        let is_seen = |place| self.shown.is_seen(level, place, view.occlusion.culled);
        let is_ghost = |place| self.shown.passes(place) && self.shown.is_culled(&level.objects[place]);
        let is_at_rest = view.time == 0.0 && view.solo.is_none() && view.layers.has(Layer::Poses);
        let key = |place: usize| Some((level.objects[place].model?, self.plays_solo(&level.objects[place])));
        let mut skins: HashMap<_, Vec<Affine3A>> = HashMap::new();
        for key in level.range_of(Kind::Moby).filter(|&place| !is_at_rest && is_seen(place)).filter_map(key) {
            let pose = || self.pose(&level.models[key.0], key.1).map_or(Vec::new(), |pose| pose.into_owned().skin);
            skins.entry(key).or_insert_with(pose);
        }
        let cast = |is_shown: &dyn Fn(usize) -> bool| {
            let is_shown = |place| is_shown(place);
            let skin = |place: usize| Some(skins.get(&key(place)?)?.as_slice());
            let options = RayOptions { is_shown: Some(&is_shown), bangles: view.style.bangles, skin: None };
            let options = if is_at_rest { options } else { RayOptions { skin: Some(&skin), ..options } };
            self.lookups.rays(level).cast(level, ray, &options)
        };
        // Ghosts that show through walls can be clicked through them.
        let hit =
            (view.occlusion.culled == Culled::XRay).then(|| cast(&is_ghost)).flatten().or_else(|| cast(&is_seen))?;
        let surface = Some(Surface { normal: hit.normal, texture: hit.texture });
        Some(Pick { id: level.objects[hit.object].id, position: hit.position, distance: hit.distance, surface })
    }

    /// `reach` is a share of the picture's height.
    fn pick_line(&self, ray: Ray, reach: f32, depth: f32) -> Option<Pick> {
        let (mut best, mut lines) = (None::<(f32, Pick)>, Vec::new());
        for object in self.outlined().map(|place| &self.level.objects[place]) {
            lines.clear();
            let is_marker = object.shape == Shape::Marker;
            let mut pen = Pen::new(&mut lines, colours::WHITE);
            if is_marker {
                pen.line(object.position(), object.position())
            } else {
                pen.object(self.level, object)
            }
            for line in &lines {
                let position = nearest_to_ray(line.from, line.to, ray);
                let distance = (position - ray.origin).dot(ray.direction);
                let body = if is_marker { marker_radius(object) } else { 0.0 };
                let allowed = body + 2.0 * reach * self.view.camera.half_height_at(distance);
                let miss = position.distance(ray.origin + ray.direction * distance) / allowed;
                if (0.0..depth).contains(&distance) && miss < best.map_or(1.0, |(least, _)| least) {
                    best = Some((miss, Pick { id: object.id, position, distance, surface: None }));
                }
            }
        }
        best.map(|(_, pick)| pick)
    }
}

fn nearest_to_ray(from: Vec3, to: Vec3, ray: Ray) -> Vec3 {
    let [start, along] = [from - ray.origin, to - from].map(|vector| vector.reject_from_normalized(ray.direction));
    from.lerp(to, (-start.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
}
