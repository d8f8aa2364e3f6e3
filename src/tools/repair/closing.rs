//! Closes holes, sample after sample, until a fresh sample is clean.

use anyhow::Result;
use glam::IVec3;

use crate::base::progress::Progress;
use crate::format::occlusion::MASK_BITS;
use crate::level::Kind;
use crate::level::bits::shown_bits;
use crate::tools::audit::rays::{Holes, Sample};
use crate::tools::audit::{Masks, RayOptions};
use crate::tools::sight::{Aim, EyePlacement, Sight, random_for};

/// A real map has more slits than rays can find. After this many rounds, a sample counts as clean if it has only holes
/// that are too small to notice.
const THOROUGH_ROUNDS: usize = 4;
/// The share of the view from which a hole is noticed.
const NOTICEABLE: f32 = 0.001;
/// The search ends after this many rounds, clean or not.
const MAX_ROUNDS: usize = 8;
/// How often the audit itself is repeated at the end, while it still finds something.
const MAX_REPEATS: usize = 3;
/// Each round opens with two samples that are this many times as dense as an audit's.
const DENSE: f32 = 2.0;
/// Each round takes this share of what is left of the progress bar, since their number is not known.
const ROUND_SHARE: f32 = 0.3;

/// What barely shows from a cell is plain to see from a little beyond it, so the eyes move out by this much a round.
const MARGIN_STEP: f32 = 0.4;
const MAX_MARGIN: f32 = 1.2;
/// The margin stops growing once it has added this share to the triangles that the cells show.
const REPAIR_MARGIN_BUDGET: f64 = 0.01;
/// Baked masks have no slack of their own, so they get more.
const BAKE_MARGIN_BUDGET: f64 = 0.04;
/// Those eyes also go nearer to walls than a camera does.
const MARGIN_CLEARANCE: f32 = 0.3;

/// What a sample found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The number of holes, whatever their size.
    pub holes: usize,
    /// The cell and the object of each that is large enough to close.
    pub to_close: Vec<[usize; 2]>,
    /// The share of the view that the largest of those fills, if they were measured.
    pub largest: f32,
    /// The cells in which no camera can be.
    pub buried_cells: usize,
}

impl Found {
    fn close(&self, masks: &mut Masks) {
        for &[cell, object] in &self.to_close {
            masks.show(cell, object);
        }
    }

    fn is_clean_after(&self, rounds: usize) -> bool {
        self.to_close.is_empty() || (rounds >= THOROUGH_ROUNDS && self.largest < NOTICEABLE)
    }
}

/// How the masks came about, which decides where the search begins.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// An audit found nothing to close in them.
    Clean,
    /// Some holes have just been closed, and they may have been the only ones.
    Mended,
    /// They were made from rays, so they fit tightly everywhere.
    Baked,
}

/// Sets the bits that holes need.
pub struct Closer<'a> {
    pub sight: &'a Sight<'a>,
    /// The audit that must find nothing afterwards.
    pub rays: RayOptions,
    /// The density of the samples that check the result.
    pub check_density: f32,
    /// Holes that fill less of the view than this stay open.
    pub min_fill: f32,
}

impl Closer<'_> {
    /// Closes what the audit itself finds.
    pub fn close_audited(&self, masks: &mut Masks, progress: &Progress) -> Result<Found> {
        let found = self.find(masks, self.rays.sample(self.sight.cells.len()), progress)?;
        found.close(masks);
        Ok(found)
    }

    /// Returns what the last fresh sample found. That sample has a seed of its own, and closes nothing.
    pub fn close_all(&self, masks: &mut Masks, start: Start, progress: &Progress) -> Result<Found> {
        let mut seeds = random_for(self.rays.seed, IVec3::MAX);
        let mut fresh = |title| Sample { title, seed: seeds.u64(..), ..self.rays.sample(self.sight.cells.len()) };
        // A margin adds more than the holes need, so a repair has none until closing them one by one has failed.
        let mut margin = if start == Start::Baked { MARGIN_STEP } else { 0.0 };
        let budget = if start == Start::Baked { BAKE_MARGIN_BUDGET } else { REPAIR_MARGIN_BUDGET };
        let mut margin_cost = 0.0;
        let mut rest = progress.clone();
        let mut round = 0;
        loop {
            round += 1;
            let progress = rest.part(0.0, ROUND_SHARE);
            rest = rest.part(ROUND_SHARE, 1.0);
            let is_untouched = round == 1 && start == Start::Clean;
            if !is_untouched {
                margin_cost += self.close_densely(masks, fresh("Closing holes"), margin, &progress.part(0.0, 0.3))?;
                // A slit is missed from beside it, so these eyes are just where an audit's are.
                let at_large = Sample { aim: Aim::AtLarge, ..fresh("Closing holes") };
                self.close_densely(masks, at_large, 0.0, &progress.part(0.3, 0.7))?;
            }

            let sample = Sample { density: self.check_density, ..fresh("Checking with other rays") };
            let check = self.find(masks, sample, &progress.part(0.7, 0.9))?;
            if is_untouched && check.to_close.is_empty() {
                return Ok(check);
            }
            if check.is_clean_after(round) || round == MAX_ROUNDS {
                // Rays go where the masks hide something, so new masks give the audit's own seed new rays.
                let audited = self.close_audited(masks, &progress.part(0.9, 1.0))?;
                if audited.is_clean_after(round) || round == MAX_ROUNDS {
                    self.repeat_audit(masks, audited, &rest)?;
                    return Ok(check);
                }
            }
            check.close(masks);
            if self.min_fill == 0.0 && margin_cost < budget && !is_untouched {
                margin = MAX_MARGIN.min(margin + MARGIN_STEP);
            }
        }
    }

    /// Returns the share that the margin added to the triangles that the cells show.
    fn close_densely(&self, masks: &mut Masks, mut sample: Sample, margin: f32, progress: &Progress) -> Result<f64> {
        sample.density *= DENSE;
        if margin > 0.0 {
            sample.placement = EyePlacement { margin, clearance: MARGIN_CLEARANCE, ..EyePlacement::CAMERA };
        }
        let before = self.triangles_shown(masks);
        self.find(masks, sample, progress)?.close(masks);
        Ok(if margin > 0.0 { (self.triangles_shown(masks) - before) as f64 / before.max(1) as f64 } else { 0.0 })
    }

    fn repeat_audit(&self, masks: &mut Masks, mut last: Found, progress: &Progress) -> Result<()> {
        for repeat in 0..MAX_REPEATS {
            if last.to_close.is_empty() {
                break;
            }
            last = self.close_audited(masks, &progress.nth_part(repeat, MAX_REPEATS))?;
        }
        Ok(())
    }

    fn find(&self, masks: &Masks, sample: Sample, progress: &Progress) -> Result<Found> {
        let holes = Holes::find(self.sight, masks, sample, &progress.part(0.0, 0.95))?;
        let mut found = Found { holes: holes.count(), buried_cells: holes.buried_cells, ..Found::default() };
        if self.min_fill == 0.0 {
            found.to_close.extend(holes.sightings.iter().map(|sighting| [sighting.cell, sighting.object]));
        }
        // From outside its cell, a hole has no size that matters.
        if sample.placement.margin == 0.0 {
            for hole in holes.ranked(&progress.part(0.95, 1.0))?.holes.iter().filter(|hole| hole.fill >= self.min_fill)
            {
                found.largest = found.largest.max(hole.fill);
                if self.min_fill > 0.0
                    && let Some(cell) = self.sight.index_of(hole.cell)
                    && let Some(object) = self.sight.level.ordinal_of(hole.object())
                {
                    found.to_close.push([cell, object]);
                }
            }
        }
        Ok(found)
    }

    /// The triangles that each cell shows, summed over all cells.
    fn triangles_shown(&self, masks: &Masks) -> u64 {
        let mut on_bit = [0; MASK_BITS];
        for (object, &bit) in self.sight.level.scenery().iter().zip(&masks.bits) {
            if object.id.kind != Kind::Shrub {
                on_bit[usize::from(bit)] += object.triangles as u64;
            }
        }
        masks.of_cells.iter().flat_map(shown_bits).map(|bit| on_bit[usize::from(bit)]).sum()
    }
}
