//! Rays against a level's collision.

use glam::{Affine3A, Vec3};

use super::tree::MISS;
use super::triangles::{Triangle, TriangleTree};
use super::{Instructions, Ray};
use crate::level::{Kind, LevelCollision, ObjectId};

/// Which parts of the collision a ray can meet.
#[derive(Clone, Copy, Debug)]
pub struct CollisionOptions {
    /// Only this chunk's, or every chunk's.
    pub chunk: Option<u8>,
    pub faces: bool,
    pub hero_groups: bool,
    /// Only the faces whose surface, the low five bits of their type, is this.
    pub only_surface: Option<u8>,
}

impl Default for CollisionOptions {
    fn default() -> Self {
        Self { chunk: None, faces: true, hero_groups: false, only_surface: None }
    }
}

/// Where a ray meets the collision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CollisionHit {
    /// Numbered as [`LevelCollision::faces`] and [`LevelCollision::hero_groups`] are.
    pub id: ObjectId,
    pub distance: f32,
    pub position: Vec3,
    /// The face's normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The ray came from inside the solid.
    pub is_back: bool,
    /// A face's type byte. Hero groups have none.
    pub surface: Option<u8>,
}

#[derive(Clone, Copy)]
struct Piece {
    triangle: Triangle,
    id: ObjectId,
    chunk: u8,
    surface: Option<u8>,
}

impl AsRef<Triangle> for Piece {
    fn as_ref(&self) -> &Triangle {
        &self.triangle
    }
}

/// Casts rays at the collision.
pub struct CollisionRays {
    tree: TriangleTree<Piece>,
}

impl CollisionRays {
    pub fn new(collision: &LevelCollision) -> Self {
        let piece =
            |corners: [Vec3; 3], id, chunk, surface| Piece { triangle: Triangle::new(corners), id, chunk, surface };
        let faces = collision.faces().enumerate().flat_map(|(index, (chunk, face))| {
            let id = ObjectId::new(Kind::Collision, index);
            face.triangles().map(move |corners| piece(corners, id, chunk, Some(face.surface)))
        });
        let walls = collision.hero_groups().enumerate().flat_map(|(index, (chunk, group))| {
            let id = ObjectId::new(Kind::HeroCollision, index);
            group.triangles.iter().map(move |&corners| piece(corners, id, chunk, None))
        });
        Self { tree: TriangleTree::new(faces.chain(walls)) }
    }

    /// The nearest face along a ray, from either side.
    pub fn cast(&self, ray: Ray, options: &CollisionOptions) -> Option<CollisionHit> {
        let mut nearest = None;
        self.tree.walk(ray.for_tree(Instructions::new())?, &mut |ray, piece| {
            let is_wanted = options.chunk.is_none_or(|chunk| chunk == piece.chunk)
                && options.only_surface.is_none_or(|only| piece.surface.is_some_and(|surface| surface & 0x1F == only))
                && if piece.id.kind == Kind::Collision { options.faces } else { options.hero_groups };
            if !is_wanted {
                return MISS;
            }
            let Some((distance, weights)) = piece.triangle.cross(ray) else { return MISS };
            let normal = piece.triangle.normal_facing(&Affine3A::IDENTITY, ray.direction.into());
            let position = piece.triangle.point(weights);
            let is_back = piece.triangle.normal().dot(ray.direction) > 0.0;
            nearest = Some(CollisionHit { id: piece.id, distance, position, normal, is_back, surface: piece.surface });
            distance
        });
        nearest
    }
}
