//! What is under a point of the picture.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3};

use super::outlines::{Pen, marker_radius};
use super::{Hiding, Scene, colours, solids, surfaces};
use crate::level::ray::{CollisionOptions, Ray, RayOptions};
use crate::level::{Kind, ObjectId, Shape};
use crate::view::{Culled, Layer};

/// Collision lies on the scenery that it belongs to, and is drawn over it.
const COLLISION_LEAD: f32 = 0.1;

/// What a click meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub id: ObjectId,
    pub position: Vec3,
    pub distance: f32,
    /// Lines have none.
    pub surface: Option<Surface>,
}

/// The face that a click meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub normal: Vec3,
    /// Its index in the level's textures.
    pub texture: Option<usize>,
    /// A liquid has none.
    pub triangle: Option<[Vec3; 3]>,
}

fn nearest(picks: impl IntoIterator<Item = Pick>) -> Option<Pick> {
    picks.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl Scene<'_> {
    /// `reach` is how many pixels away a line can still be hit.
    pub fn pick(&self, pixel: Vec2, size: Vec2, reach: f32) -> Option<Pick> {
        let ray = self.view.camera.ray(pixel, size);
        let solid = nearest([self.pick_surface(ray), self.pick_liquid(ray)].into_iter().flatten());
        let depth = solid.map_or(f32::INFINITY, |solid| solid.distance + 0.5);
        self.pick_line(ray, reach / size.y, depth).or(solid)
    }

    /// The nearest mesh or collision face that is on screen.
    pub fn pick_surface(&self, ray: Ray) -> Option<Pick> {
        let (face, mesh) = (self.pick_collision(ray), self.pick_mesh(ray));
        face.filter(|face| mesh.is_none_or(|mesh| face.distance < mesh.distance + COLLISION_LEAD)).or(mesh)
    }

    /// The point to measure from: a corner of the picked face, or else an edge, if one is within `reach` pixels.
    pub fn snap(&self, pick: &Pick, size: Vec2, reach: f32) -> Vec3 {
        let camera = self.view.camera;
        let Some(triangle) = pick.surface.and_then(|surface| surface.triangle) else { return pick.position };
        // A quad's diagonal is no edge.
        let quad =
            (pick.id.kind == Kind::Collision).then(|| self.level.collision().faces().nth(pick.id.index)).flatten();
        let corners = quad.map_or(&triangle[..], |(_, face)| &face.corners);
        let on_edge = |(i, &from): (usize, &Vec3)| {
            let along = corners[(i + 1) % corners.len()] - from;
            from + along * ((pick.position - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        let pixels = |point: Vec3| Some(camera.project(point, size)?.distance(camera.project(pick.position, size)?));
        let best = |points: Vec<Vec3>| {
            let near =
                points.into_iter().filter_map(|point| Some((pixels(point).filter(|&pixels| pixels <= reach)?, point)));
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
        };
        best(corners.to_vec())
            .or_else(|| best(corners.iter().enumerate().map(on_edge).collect()))
            .unwrap_or(pick.position)
    }

    /// The type byte of the collision that belongs to a picked point, shown or not.
    pub fn collision_type_at(&self, ray: Ray, pick: &Pick) -> Option<u8> {
        let near_it = Ray { origin: pick.position - ray.direction, max_distance: 2.0, ..ray };
        let options = CollisionOptions { chunk: self.chunk, ..CollisionOptions::default() };
        self.loaded.collision_rays().cast(near_it, &options)?.surface
    }

    fn pick_collision(&self, ray: Ray) -> Option<Pick> {
        let look = self.collision_look();
        if !look.faces && !look.hero_walls {
            return None;
        }
        let pick = |id, distance, corners: [Vec3; 3]| {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
            let surface = Surface {
                normal: normal * -normal.dot(ray.direction).signum(),
                texture: None,
                triangle: Some(corners),
            };
            Pick { id, position: ray.origin + ray.direction * distance, distance, surface: Some(surface) }
        };
        let options = CollisionOptions {
            chunk: look.chunk,
            faces: look.faces,
            hero_groups: look.hero_walls,
            only_surface: look.style.only_surface,
        };
        let mut picks = Vec::new();
        if let Some(hit) = self.loaded.collision_rays().cast(ray, &options) {
            let triangles = surfaces::triangles_of(self.level, hit.id);
            let met = triangles.iter().find(|&&corners| ray.distance_to(corners).is_some()).or(triangles.first());
            picks.extend(met.map(|&corners| Pick { position: hit.position, ..pick(hit.id, hit.distance, corners) }));
        }
        for moby in look.mobys.iter().map(|&ordinal| &self.level.objects[ordinal]) {
            for face in solids::faces_of(self.level, moby).iter().filter(|face| look.shows_surface(face.surface)) {
                picks.extend(ray.distance_to(face.corners).map(|distance| pick(moby.id, distance, face.corners)));
            }
        }
        nearest(picks)
    }

    fn pick_liquid(&self, ray: Ray) -> Option<Pick> {
        let shown = self.level.effects.liquids.iter().filter(|liquid| self.shows_liquid(liquid));
        nearest(shown.filter_map(|liquid| {
            let distance = liquid.distance_along(ray, self.view.time)?;
            let surface = Some(Surface { normal: Vec3::Z, texture: None, triangle: None });
            Some(Pick { id: liquid.owner, position: ray.origin + ray.direction * distance, distance, surface })
        }))
    }

    fn pick_mesh(&self, ray: Ray) -> Option<Pick> {
        let (level, view) = (self.level, self.view);
        let is_seen = |ordinal: usize| self.shows_mesh(&level.objects[ordinal]);
        let is_ghost = |ordinal: usize| self.hiding(&level.objects[ordinal]) == Hiding::OCCLUDED;

        let is_at_rest = view.time == 0.0 && view.solo.is_none() && view.layers.has(Layer::Poses);
        let key = |ordinal: usize| Some((level.objects[ordinal].model?, self.plays_solo(&level.objects[ordinal])));
        let mut skins: HashMap<_, Vec<Affine3A>> = HashMap::new();
        for key in level.range_of(Kind::Moby).filter(|&ordinal| !is_at_rest && is_seen(ordinal)).filter_map(key) {
            let pose = || self.pose(&level.models[key.0], key.1).map_or(Vec::new(), |pose| pose.into_owned().skin);
            skins.entry(key).or_insert_with(pose);
        }

        let moved = |ordinal: usize| self.moved(&level.objects[ordinal]);
        let has_moved = self.live_mobys().is_some() || (view.time > 0.0 && !level.effects.turns.is_empty());

        let cast = |is_shown: &dyn Fn(usize) -> bool| {
            let is_shown = |ordinal| is_shown(ordinal);
            let skin = |ordinal: usize| Some(skins.get(&key(ordinal)?)?.as_slice());
            let mut options =
                RayOptions { is_shown: Some(&is_shown), bangles: view.style.bangles, ..RayOptions::default() };
            if !is_at_rest {
                options.skin = Some(&skin);
            }
            if has_moved {
                options.moved = Some(&moved);
            }
            self.loaded.rays().cast(level, ray, &options)
        };
        // Ghosts that show through walls can be clicked through them.
        let hit =
            (view.occlusion.culled == Culled::XRay).then(|| cast(&is_ghost)).flatten().or_else(|| cast(&is_seen))?;
        let surface = Some(Surface { normal: hit.normal, texture: hit.texture, triangle: Some(hit.triangle) });
        Some(Pick { id: level.objects[hit.object].id, position: hit.position, distance: hit.distance, surface })
    }

    /// `reach` is a share of the picture's height.
    fn pick_line(&self, ray: Ray, reach: f32, depth: f32) -> Option<Pick> {
        let (mut best, mut lines) = (None::<(f32, Pick)>, Vec::new());
        for object in self.outlined().map(|object| self.current(object)) {
            lines.clear();
            let is_marker = matches!(object.shape, Shape::Marker | Shape::Mesh);
            let mut pen = Pen::new(&mut lines, colours::WHITE);
            if is_marker {
                pen.line(object.position(), object.position())
            } else {
                pen.object(self.level, &object)
            }
            for line in &lines {
                let position = nearest_to_ray(line.from, line.to, ray);
                let distance = (position - ray.origin).dot(ray.direction);
                let body = if is_marker { marker_radius(&object) } else { 0.0 };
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
