//! How far a level reaches, for framing it.

use glam::Vec3;

use super::{Kind, Level, Object};
use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;

fn around<'a>(objects: impl IntoIterator<Item = &'a Object>) -> Bounds {
    objects.into_iter().fold(Bounds::EMPTY, |bounds, object| bounds.union(object.bounds))
}

impl Level {
    /// The box around the terrain, or around all scenery where there is no terrain. It is never empty.
    pub fn bounds(&self) -> Bounds {
        let mut candidates = [self.of_kind(Kind::Tfrag), self.scenery()].into_iter().map(around);
        candidates.find(|bounds| !bounds.is_empty()).unwrap_or(Bounds::around(Vec3::ZERO, Vec3::ONE))
    }

    /// Where the game is played: the occlusion's cells, or else the terrain, or else where most scenery stands.
    pub fn playable_bounds(&self) -> Bounds {
        let terrain = self.of_kind(Kind::Tfrag).iter();
        if self.main_chunk() != 0 {
            return around(terrain.filter(|fragment| fragment.chunk == self.main_chunk()));
        }
        let cells = self.occlusion.iter().flat_map(|occlusion| &occlusion.grid.cells);
        let grid = cells.fold(Bounds::EMPTY, |all, cell| all.union(cell_bounds(cell.at)));
        [grid, around(terrain)].into_iter().find(|bounds| !bounds.is_empty()).unwrap_or_else(|| self.crowded_bounds())
    }

    /// What a map should take in: the terrain, and the scenery on and around it, but no distant backdrop.
    pub fn map_bounds(&self) -> Bounds {
        let core = self.playable_bounds().union(around(self.of_kind(Kind::Tfrag)));
        let side = core.size().truncate().max_element();
        let near = Bounds::around(core.centre(), core.size() / 2.0 + side / 2.0);
        let is_near = |object: &&Object| {
            let Bounds { min, max } = object.bounds;
            min.truncate().cmpge(near.min.truncate()).all() && max.truncate().cmple(near.max.truncate()).all()
        };
        let scenery = around(self.scenery().iter().filter(|object| object.triangles > 0).filter(is_near));
        if scenery.is_empty() { core } else { scenery.union(around(self.of_kind(Kind::Tfrag))) }
    }

    /// Around the four fifths of the scenery that are nearest to its middle.
    fn crowded_bounds(&self) -> Bounds {
        let mut placed: Vec<&Object> = self.scenery().iter().filter(|object| !object.bounds.is_empty()).collect();
        if placed.is_empty() {
            return self.bounds();
        }
        let middle = Vec3::from_array([0, 1, 2].map(|axis| {
            placed.sort_by(|a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
            placed[placed.len() / 2].bounds.centre()[axis]
        }));
        let reach = |object: &Object| object.bounds.centre().distance(middle) + object.bounds.radius();
        placed.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
        placed.truncate(placed.len() - placed.len() / 5);
        around(placed)
    }
}
