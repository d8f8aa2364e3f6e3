//! Flat-coloured faces with marked edges: collision, and the cells of the grid.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Hiding, solids};
use super::{Scene, colours};
use crate::level::{Kind, Level, ObjectId};
use crate::view::{CollisionColours, CollisionView, Layer};

/// A corner of a flat-coloured face.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FaceVertex {
    pub position: Vec3,
    pub colour: [u8; 4],
    /// The first three fall to 0 on the edges to draw. The last is 255 if the back is to look different.
    pub edges: [u8; 4],
}

impl FaceVertex {
    /// For a face that has no edges drawn, and looks the same from behind.
    pub const NO_EDGES: [u8; 4] = [255, 255, 255, 0];
}

/// Adds a triangle or a quad, counter-clockwise from its front.
pub fn push_face(faces: &mut Vec<FaceVertex>, corners: &[Vec3], colour: [u8; 4], has_back: bool) {
    let back = if has_back { 255 } else { 0 };
    // A quad's diagonal is no edge.
    let diagonal = if corners.len() == 4 { 255 } else { 0 };
    for fan in [[0, 1, 2], [2, 3, 0]].into_iter().take(corners.len() - 2) {
        let edges = [[255, diagonal, 0, back], [0, 255, 0, back], [0, diagonal, 255, back]];
        faces.extend(fan.into_iter().zip(edges).map(|(i, edges)| FaceVertex { position: corners[i], colour, edges }));
    }
}

/// The triangles of a collision face or of a hero wall. Any other object has none.
pub fn triangles_of(level: &Level, id: ObjectId) -> Vec<[Vec3; 3]> {
    let found = match id.kind {
        Kind::Collision => level.collision().faces().nth(id.index).map(|(_, face)| face.triangles().collect()),
        Kind::HeroCollision => level.collision().hero_groups().nth(id.index).map(|(_, group)| group.triangles.clone()),
        _ => None,
    };
    found.unwrap_or_default()
}

/// The mobys' shapes stop at this many triangles.
const MAX_MOBY_FACES: usize = 400_000;

/// All that the collision's faces depend on.
#[derive(Clone, Default, PartialEq)]
pub struct CollisionLook {
    pub faces: bool,
    pub hero_walls: bool,
    pub chunk: Option<u8>,
    pub style: CollisionView,
    is_over_scenery: bool,
    /// The ordinals of the mobys whose own collision shows.
    pub mobys: Vec<usize>,
}

impl Scene<'_> {
    pub fn collision_look(&self) -> CollisionLook {
        let has = |layer| self.view.layers.has(layer) && self.view.previewed_class.is_none();
        let is_solid = |&ordinal: &usize| {
            let moby = &self.level.objects[ordinal];
            let collision = moby.model.map(|model| &self.level.models[model].collision);
            collision.is_some_and(|own| !own.primitives.is_empty() || !own.faces.is_empty())
                && (self.filtered(moby) - Hiding::LAYER - Hiding::UNSEEN).is_empty()
        };
        let mobys =
            if has(Layer::Collision) { self.level.range_of(Kind::Moby).filter(is_solid).collect() } else { Vec::new() };
        CollisionLook {
            faces: has(Layer::Collision),
            hero_walls: has(Layer::HeroCollision),
            chunk: self.chunk,
            style: self.view.collision,
            is_over_scenery: has(Layer::Tfrags) || has(Layer::Ties),
            mobys,
        }
    }
}

impl CollisionLook {
    pub fn shows_surface(&self, surface: Option<u8>) -> bool {
        self.style.only_surface.is_none_or(|only| surface.is_some_and(|surface| surface & 0x1F == only))
    }

    pub fn build(&self, level: &Level) -> Vec<FaceVertex> {
        let mut faces = Vec::new();
        let is_shown = |chunk: u8| self.chunk.is_none_or(|shown| shown == chunk);
        let alpha = if self.is_over_scenery { 165 } else { 255 };
        if self.faces {
            for (_, face) in level
                .collision()
                .faces()
                .filter(|(chunk, face)| is_shown(*chunk) && self.shows_surface(Some(face.surface)))
            {
                self.push(
                    &mut faces,
                    &face.corners[..3 + usize::from(face.is_quad)],
                    colours::of_surface(face.surface),
                    alpha,
                );
            }
        }
        let of_mobys = self.mobys.iter().flat_map(|&ordinal| solids::faces_of(level, &level.objects[ordinal]));
        for face in of_mobys.take(MAX_MOBY_FACES).filter(|face| self.shows_surface(face.surface)) {
            let special = face.surface.filter(|surface| surface & 0x1F != 0x1F);
            self.push(
                &mut faces,
                &face.corners,
                special.map_or(colours::of_kind(Kind::Moby), colours::of_surface),
                alpha,
            );
        }
        if self.hero_walls && self.shows_surface(None) {
            let groups = level.collision().hero_groups().filter(|(chunk, _)| is_shown(*chunk));
            let plain = Self { style: CollisionView::default(), mobys: Vec::new(), ..*self };
            for corners in groups.flat_map(|(_, group)| &group.triangles) {
                plain.push(&mut faces, corners, colours::of_kind(Kind::HeroCollision), 150);
            }
        }
        faces
    }

    fn push(&self, faces: &mut Vec<FaceVertex>, corners: &[Vec3], own_colour: colours::Rgb, alpha: u8) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let colour = if self.style.colours == CollisionColours::Slope { colours::of_slope(normal) } else { own_colour };
        let light = 0.72 + 0.28 * normal.dot(Vec3::new(0.36, -0.48, 0.8));
        push_face(faces, corners, colours::with_alpha(colours::scaled(colour, light), alpha), true);
    }
}
