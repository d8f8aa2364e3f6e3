//! Measures holes, and puts the worst first.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::holes::{Holes, camera_of};
use super::{Hole, HoledObject, RayAudit};
use crate::base::progress::Progress;
use crate::level::ObjectId;
use crate::tools::sight::{Frame, Sighting};

/// Holes past this many are counted but not listed. Each object's worst is always listed.
const MAX_LISTED: usize = 100_000;
/// The holes whose size is measured exactly, besides each object's worst.
const MEASURED_HOLES: usize = 500;
/// The holes that get a rough measure. The rest keep a guess from their object's size.
const ROUGHLY_MEASURED_HOLES: usize = 20_000;

/// A hole, and how much it matters.
#[derive(Clone, Copy)]
struct Measured {
    sighting: Sighting,
    fill: f32,
    looks_buried: bool,
}

fn sort(holes: &mut [Measured]) {
    holes.sort_by(|a, b| a.looks_buried.cmp(&b.looks_buried).then(b.fill.total_cmp(&a.fill)));
}

impl Holes<'_> {
    /// The holes in order. Those that are likeliest to be large are measured most exactly.
    pub fn ranked(&self, progress: &Progress) -> Result<RayAudit> {
        // Most of an object that a mask hides is really hidden.
        let guess = |&sighting: &Sighting| Measured {
            sighting,
            fill: self.frame(&sighting).fill_if_unblocked() / 8.0,
            looks_buried: false,
        };
        let mut all: Vec<Measured> = self.sightings.iter().map(guess).collect();
        sort(&mut all);
        let rough = all.len().min(ROUGHLY_MEASURED_HOLES);
        self.measure(&mut all[..rough], |frame| frame.fill(25), &progress.part(0.0, 0.6))?;
        sort(&mut all);

        let mut objects = HashSet::new();
        let (mut listed, mut rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|hole| objects.insert(hole.sighting.object));
        listed.extend(rest.drain(..rest.len().min(MEASURED_HOLES)));
        let has_time = listed.len() <= 2 * MEASURED_HOLES;
        let exactly = |frame: &mut Frame| if has_time { frame.exact_fill() } else { frame.fill(100) };
        self.measure(&mut listed, exactly, &progress.part(0.6, 1.0))?;
        sort(&mut listed);

        let mut worst: BTreeMap<usize, Measured> = BTreeMap::new();
        let mut objects_with_holes = Vec::new();
        for hole in &listed {
            let object = hole.sighting.object;
            worst.entry(object).or_insert_with(|| {
                objects_with_holes.push(HoledObject { worst: self.hole(hole), cells: self.cells_by_object[&object] });
                *hole
            });
        }
        rest.truncate(MAX_LISTED.saturating_sub(listed.len()));
        for mut hole in rest {
            // A rough size never ranks above an exact one of its object.
            let worst = &worst[&hole.sighting.object];
            if hole.looks_buried == worst.looks_buried {
                hole.fill = hole.fill.min(worst.fill);
            }
            listed.push(hole);
        }
        sort(&mut listed);
        Ok(RayAudit {
            hole_count: self.count(),
            holes: listed.iter().map(|hole| self.hole(hole)).collect(),
            objects_with_holes,
            holes_by_cell: self.counts_by_cell().collect(),
            ..RayAudit::default()
        })
    }

    /// The share of the view that the largest hole fills. Measuring stops early once one fills `enough`.
    pub fn largest_fill(&self, enough: f32, progress: &Progress) -> Result<f32> {
        let mut largest = 0.0;
        for sightings in self.sightings.chunks(64) {
            if largest >= enough {
                break;
            }
            progress.advance(0)?;
            let fills = sightings.par_iter().map(|sighting| self.frame(sighting).exact_fill());
            largest = fills.reduce(|| largest, f32::max);
        }
        Ok(largest)
    }

    fn measure(
        &self,
        holes: &mut [Measured],
        fill_of: impl Fn(&mut Frame) -> f32 + Sync,
        progress: &Progress,
    ) -> Result<()> {
        progress.begin("Measuring holes", holes.len() as u64);
        // Many holes share an eye, and rays from one place are quicker in a row.
        holes.sort_by_key(|hole| (hole.sighting.cell, hole.sighting.eye.to_array().map(f32::to_bits)));
        holes.par_chunk_by_mut(|a, b| a.sighting.eye == b.sighting.eye).try_for_each(|holes| {
            let looks_buried = self.sight.looks_buried(holes[0].sighting.eye);
            for hole in holes {
                hole.fill = fill_of(&mut self.frame(&hole.sighting));
                hole.looks_buried = looks_buried;
                progress.advance(1)?;
            }
            Ok(())
        })
    }

    fn hole(&self, &Measured { sighting, fill, looks_buried }: &Measured) -> Hole {
        let ObjectId { kind, index } = self.sight.level.objects[sighting.object].id;
        Hole { cell: self.sight.cells[sighting.cell], kind, index, fill, looks_buried, camera: camera_of(&sighting) }
    }
}
