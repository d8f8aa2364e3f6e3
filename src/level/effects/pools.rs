//! Gives the pools of RAC1 and RAC2 their outlines.

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::load::Reader;
use super::{Form, LiquidSurface};
use crate::Game;
use crate::format::collision::{self, CELL_SIZE, is_water};
use crate::format::effects::LiquidVertex;
use crate::format::effects::listed_pool::{self, ListedPool, PART_SIDE};
use crate::format::effects::overlay::Overlay;
use crate::format::effects::pool::{Pool, SQUARE_SIDE};
use crate::format::effects::square_pool::{self, SquarePool};
use crate::format::moby::collision::ClassFace;
use crate::level::Object;
use crate::level::collision::block_of;

/// A face must reach this far into a part, which is less than collision can tell apart. One that touches does not count.
const MIN_OVERLAP: f32 = 0.01;

impl<'a> Reader<'a> {
    pub fn add_pool(&mut self, moby: &Object) -> Result<()> {
        let pool = Pool::read(self.pvar(moby), moby.position().z)?;
        let surface = if self.level.game() == Game::Rac1 {
            LiquidSurface::square(moby.position(), SQUARE_SIDE / 2.0)
        } else {
            self.flattened_collision(moby, pool.height)?
        };
        self.push(moby, Form::Pool(pool), surface);
        Ok(())
    }

    pub fn add_square_pool(&mut self, moby: &Object) -> Result<()> {
        let pool = SquarePool::read(self.pvar(moby))?;
        let reach = square_pool::REACH * moby.matrix.x_axis.length();
        let surface = LiquidSurface::square(moby.position().with_z(pool.height), reach);
        self.push(moby, Form::SquarePool(pool), surface);
        Ok(())
    }

    /// `effect_textures` is the length of the level's table of them.
    pub fn add_listed_pools(&mut self, overlay: &Overlay, effect_textures: usize) {
        for list in &listed_pool::LISTS {
            let mobys: Vec<&Object> = self.mobys_of(|class| list.classes.contains(&class)).collect();
            let Some(&first) = mobys.first() else { continue };
            let records = list.find(overlay, effect_textures);
            if !self.found_all("pool records", list.level, list.records, records.len()) {
                continue;
            }
            if list.has_one_moby() {
                for listed in records {
                    self.attempt(first, |reader| {
                        let water = reader.level_water_around(listed.centre)?;
                        reader.push_listed(first, listed, &water);
                        Ok(())
                    });
                }
                continue;
            }
            for moby in mobys {
                self.attempt(moby, |reader| {
                    if let Some(listed) = list.pool_of(reader.pvar(moby), moby.position().z, &records)? {
                        let faces = reader.faces_in_world(moby)?.filter(|face| is_water(face.surface));
                        reader.push_listed(moby, listed, &faces.map(|face| face.corners).collect::<Vec<_>>());
                    }
                    Ok(())
                });
            }
        }
    }

    /// The game's own outline is at an address that differs by release, so the parts that can be swum in are drawn.
    fn push_listed(&mut self, moby: &Object, listed: ListedPool, water: &[[Vec3; 3]]) {
        let is_wet = |part: Vec2| water.iter().any(|&triangle| overlaps(triangle, part));
        let is_any_wet = listed.parts().any(is_wet);
        let mut surface = LiquidSurface::default();
        for part in listed.parts().filter(|&part| !is_any_wet || is_wet(part)) {
            surface.push_square(part.extend(listed.pool.height), PART_SIDE / 2.0);
        }
        self.push(moby, Form::Pool(listed.pool), surface);
    }

    /// The water faces of the level's collision in every cell that a pool's square touches.
    fn level_water_around(&self, centre: Vec2) -> Result<Vec<[Vec3; 3]>> {
        let Some(block) = block_of(self.loader.lumps, 0)? else { return Ok(Vec::new()) };
        let cells = (SQUARE_SIDE / CELL_SIZE) as u8;
        let mut water = Vec::new();
        for (x, y) in (0..=cells).flat_map(|x| (0..=cells).map(move |y| (x, y))) {
            let point = centre - SQUARE_SIDE / 2.0 + CELL_SIZE * Vec2::new(x.into(), y.into());
            let faces = collision::column(block, point, f32::MIN..=f32::MAX, &self.loader.budget)?;
            water.extend(faces.iter().filter(|face| is_water(face.surface)).flat_map(|face| face.triangles()));
        }
        Ok(water)
    }

    /// RAC2's true outlines are at addresses in the overlay, so the class's collision stands in for them.
    fn flattened_collision(&self, moby: &Object, height: f32) -> Result<LiquidSurface> {
        let (mut upward, mut downward) = (LiquidSurface::default(), LiquidSurface::default());
        for face in self.faces_in_world(moby)? {
            let [a, b, c] = face.corners.map(|corner| corner.with_z(height));
            // A closed shape would be covered twice.
            let side = if (b - a).cross(c - a).z > 0.0 { &mut upward } else { &mut downward };
            side.push_strip([a, b, c].map(LiquidVertex::plain));
        }
        Ok(if upward.triangles.is_empty() { downward } else { upward })
    }

    fn faces_in_world(&self, moby: &Object) -> Result<impl Iterator<Item = ClassFace> + use<'a>> {
        let faces = moby.model.map_or(&[][..], |model| &self.level.models[model].collision.faces);
        self.loader.budget.spend_each(faces.len(), 16 * size_of::<LiquidVertex>())?;
        let matrix = moby.matrix;
        Ok(faces
            .iter()
            .map(move |face| ClassFace { corners: face.corners.map(|at| matrix.transform_point3(at)), ..*face }))
    }
}

/// Whether a triangle, seen from above, reaches into the part with this middle. It does unless some axis parts them.
fn overlaps(triangle: [Vec3; 3], middle: Vec2) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.truncate() - middle);
    let across_edges = [b - a, c - b, a - c].into_iter().filter_map(|edge| edge.perp().try_normalize());
    across_edges.chain([Vec2::X, Vec2::Y]).all(|axis| {
        let reach = PART_SIDE / 2.0 * axis.abs().element_sum() - MIN_OVERLAP;
        let along = Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
        along.min_element() < reach && along.max_element() > -reach
    })
}
