//! What Horizon Forge, the map editor, knows an object by.

use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

use crate::format::gameplay::records::tie;
use crate::level::viewpoint::rounded;
use crate::level::{Kind, Level, Object};

/// What Horizon Forge knows an object by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ForgeId {
    pub class: Option<i32>,
    pub occlusion_id: Option<i32>,
    /// The position with Y up, as Unity has it.
    pub unity_position: Vec3,
}

impl ForgeId {
    pub fn of(level: &Level, object: &Object) -> Self {
        Self {
            class: object.class,
            occlusion_id: occlusion_id(level, object),
            unity_position: rounded(object.position()).xzy(),
        }
    }

    /// The position as C# writes it, and as Unity's inspector accepts it when pasted.
    pub fn vector(&self) -> String {
        let Vec3 { x, y, z } = self.unity_position;
        format!("Vector3({x}, {y}, {z})")
    }
}

/// The key by which the occlusion's mappings name a tie or a moby. A fragment's record does not hold the id that
/// Forge shows for it, so it has none.
pub fn occlusion_id(level: &Level, object: &Object) -> Option<i32> {
    let record = object.origin.layout.read(level.game(), level.lumps.at(object.origin.span).ok()?, 0).ok()?;
    match object.id.kind {
        Kind::Tie => Some(record.get(tie::OCCLUSION_ID)),
        Kind::Moby => object.uid,
        _ => None,
    }
}
