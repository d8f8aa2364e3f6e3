//! Points to aim at. Drawing one takes about as long as a ray, so each pass draws a stock for each model.

use std::sync::OnceLock;

use glam::{IVec3, Vec3};

use super::{Sight, random_for};

/// About this many rays are aimed at each point, from different eyes.
const USES: u64 = 16;
/// The fewest and the most points of one model.
const MIN_POINTS: u64 = 256;
const MAX_POINTS: u64 = 8192;

/// The points of one pass. Another pass has others, so that no part of a model stays unseen for good.
pub struct AimPoints {
    seed: u64,
    per_model: u16,
    by_model: Vec<OnceLock<Vec<Vec3>>>,
}

impl AimPoints {
    /// Enough points for this many aimed rays.
    pub fn new(sight: &Sight, seed: u64, rays: u64) -> Self {
        let models = sight.level.models.len();
        let per_model = (rays / USES / models.max(1) as u64).clamp(MIN_POINTS, MAX_POINTS) as u16;
        Self { seed, per_model, by_model: vec![OnceLock::new(); models] }
    }

    /// They are in the model's own space.
    pub fn of(&self, sight: &Sight, model: usize) -> &[Vec3] {
        self.by_model[model].get_or_init(|| {
            let mut random = random_for(self.seed, IVec3::new(model as i32, -2, 0));
            sight.rays.points_of(sight.level, model, self.per_model, &mut random)
        })
    }
}
