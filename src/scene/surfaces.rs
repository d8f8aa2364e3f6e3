//! Flat-coloured faces with marked edges: collision, and the cells of the grid.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Scene, colours};
use crate::Level;
use crate::level::{Kind, ObjectId};
use crate::view::Layer;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FaceVertex {
    pub position: Vec3,
    pub colour: [u8; 4],
    /// The first three fall to 0 on the edges to draw. The last is 255 if the back is to look different.
    pub edges: [u8; 4],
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

/// All that the collision's faces depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct CollisionLook {
    pub faces: bool,
    pub hero_walls: bool,
    pub chunk: Option<u8>,
    is_over_scenery: bool,
}

impl Scene<'_> {
    pub fn collision_look(&self) -> CollisionLook {
        let has = |layer| self.view.layers.has(layer);
        CollisionLook {
            faces: has(Layer::Collision),
            hero_walls: has(Layer::HeroCollision),
            chunk: self.shown.chunk(),
            is_over_scenery: has(Layer::Tfrags) || has(Layer::Ties),
        }
    }
}

impl CollisionLook {
    pub fn build(self, level: &Level) -> Vec<FaceVertex> {
        let mut faces = Vec::new();
        let is_shown = |chunk: u8| self.chunk.is_none_or(|shown| shown == chunk);
        let mut push = |corners: &[Vec3], colour, alpha| {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
            let light = 0.72 + 0.28 * normal.dot(Vec3::new(0.36, -0.48, 0.8));
            push_face(&mut faces, corners, colours::with_alpha(colours::scaled(colour, light), alpha), true);
        };
        if self.faces {
            for (_, face) in level.collision().faces().filter(|(chunk, _)| is_shown(*chunk)) {
                let corners = &face.corners[..3 + usize::from(face.is_quad)];
                push(corners, colours::of_surface(face.surface), if self.is_over_scenery { 165 } else { 255 });
            }
        }
        if self.hero_walls {
            let groups = level.collision().hero_groups().filter(|(chunk, _)| is_shown(*chunk));
            for corners in groups.flat_map(|(_, group)| &group.triangles) {
                push(corners, colours::of_kind(Kind::HeroCollision), 150);
            }
        }
        faces
    }
}
