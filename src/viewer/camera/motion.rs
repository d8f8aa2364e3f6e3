//! Whether the camera is moving. What is slow to work out waits until it rests.

use crate::viewer::prelude::*;

/// How the view has changed from frame to frame.
#[derive(Resource, Default)]
pub struct Motion {
    camera: Camera,
    is_moving: bool,
    settled: View,
    revision: u64,
}

impl Motion {
    /// Whether the camera is somewhere else than in the last frame.
    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// A number that is new whenever the camera is at rest in a new view. The animation's clock does not count.
    pub fn settled_view(&self) -> u64 {
        self.revision
    }

    /// Takes in this frame's view.
    pub fn follow(world: &mut World) {
        let view = View { time: 0.0, solo: None, ..world.view().clone() };
        let mut motion = world.resource_mut::<Self>();
        motion.is_moving = std::mem::replace(&mut motion.camera, view.camera) != view.camera;
        if !motion.is_moving && motion.settled != view {
            motion.settled = view;
            motion.revision += 1;
        }
    }
}
