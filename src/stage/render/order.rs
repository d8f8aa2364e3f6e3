//! The games' order of drawing, which depends on neither the camera nor what is culled.

use bevy::prelude::*;

/// The steps in which a frame is drawn. They are declared, and so compare, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::stage) enum Pass {
    Opaque,
    /// After the opaque world, which gives the same picture as before it and shades far fewer pixels.
    Sky,
    /// The texels of a blended surface that are opaque enough to write depth.
    Solid,
    Shadow,
    /// The opaque and then the solid texels of the mobys that cast shadows, which none may fall on.
    Caster,
    EarlyLiquid,
    /// The rest of the texels, and whatever is added or reflects.
    Faint,
    LateLiquid,
    /// Over the whole of the game's picture, while the camera is under water.
    Tint,
    Wire,
    /// What the world hides of a ghost or a marked object.
    XRay,
    /// Lets only the nearest surface of the ghosts blend, which keeps their shapes legible.
    GhostDepth,
    Ghost,
    Overlay,
    /// The selection's silhouette, as a depth that the next two passes do not cover.
    Silhouette,
    /// The selection again, shifted each way in a dark colour, and then less far in a light one.
    OutlineRim,
    Outline,
    /// The frozen camera and its line of sight, which nothing may cover.
    Signs,
}

/// Meshes are drawn from the least of these to the greatest. Neighbours with one mesh and material are one draw.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stage) struct DrawOrder {
    pub pass: Pass,
    /// The games draw terrain, ties, shrubs, billboards and mobys, in that order.
    pub group: u8,
    /// Gathers the draws by texture, where their order does not show.
    pub textures: u32,
    /// In disc order.
    pub mesh: u32,
    pub part: u32,
    pub instance: u32,
}

impl DrawOrder {
    /// The fields as three numbers, which compare in fewer steps.
    pub fn key(self) -> [u64; 3] {
        let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let step = (self.pass as u32) << 8 | u32::from(self.group);
        [joined(step, self.textures), joined(self.mesh, self.part), self.instance.into()]
    }

    /// For a mesh that has no instances.
    pub fn single(pass: Pass, mesh: usize, part: usize) -> Self {
        Self { pass, group: 0, textures: 0, mesh: mesh as u32, part: part as u32, instance: 0 }
    }
}
