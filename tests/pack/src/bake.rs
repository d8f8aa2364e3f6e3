//! Gives a level that is being written the occlusion that its geometry calls for.

use anyhow::Result;
use glam::IVec3;

use super::{Level, Occlusion};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::format::occlusion::ALWAYS_VISIBLE;
use racview::internal::level::{Kind, Shape};
use racview::internal::tools::audit::RayOptions;
use racview::internal::tools::repair::bake::bake;

impl Level {
    /// Replaces the grid, and the bit of every fragment, tie and moby.
    pub fn bake(&mut self, game: Game, cells: &[IVec3], rays: RayOptions) -> Result<()> {
        self.occlusion = None;
        let loaded = self.load(game)?;
        let takes_part =
            |&slot: &usize| loaded.objects[slot].id.kind != Kind::Shrub && loaded.objects[slot].shape == Shape::Mesh;
        let groups = (0..loaded.scenery().len()).filter(takes_part).map(|slot| vec![slot]).collect();
        let baked = bake(&loaded, cells, groups, rays, &Progress::default())?;
        let bits_of =
            |kind| baked.bits[loaded.range_of(kind)].iter().map(|&bit| (bit != ALWAYS_VISIBLE).then_some(bit.into()));
        for (fragment, bit) in self.terrain.iter_mut().zip(bits_of(Kind::Tfrag)) {
            fragment.bit = bit;
        }
        for (tie, bit) in self.ties.iter_mut().zip(bits_of(Kind::Tie)) {
            tie.bit = bit;
        }
        for (moby, bit) in self.mobys.iter_mut().zip(bits_of(Kind::Moby)) {
            moby.bit = bit;
        }
        self.occlusion = Some(Occlusion { cells: cells.iter().copied().zip(baked.of_cells).collect(), octants: None });
        Ok(())
    }
}
