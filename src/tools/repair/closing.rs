//! Closes holes, round after round, until fresh samples are clean.

use anyhow::Result;
use glam::{IVec3, Vec3};

use super::focus::Focus;
use crate::base::progress::Progress;
use crate::format::occlusion::{MASK_BITS, Mask};
use crate::level::Kind;
use crate::level::bits::shown_bits;
use crate::tools::audit::rays::{Holes, Sample};
use crate::tools::audit::{Masks, RayOptions};
use crate::tools::sight::{Aim, EyePlacement, NOTICEABLE_FILL, Pass, Sight, Survey, random_for};

/// A real map has more slits than rays can find. From this round on, a sample counts as clean if it has only holes
/// that are too small to notice.
const THOROUGH_ROUNDS: usize = 3;
/// A round's own rays are held to this. While they find holes of this size, an audit would often find a noticeable one.
const NEARLY_NOTICEABLE_FILL: f32 = NOTICEABLE_FILL / 2.0;
/// This only makes sure of an end. Real maps take about a quarter of it.
const MAX_ROUNDS: usize = 40;
/// How often the audit itself is repeated at the end, while it still finds something.
const MAX_REPEATS: usize = 3;
/// Each round takes this share of what is left of the progress bar, since their number is not known.
const ROUND_SHARE: f32 = 0.25;

/// What barely shows from a cell is plain to see from a little beyond it, so every other round has eyes this far out.
const WIDE_MARGIN: f32 = 1.2;
/// The rounds between have this margin, which keeps an eye within the narrow places that a wide one jumps out of.
const NARROW_MARGIN: f32 = 0.3;
/// Margins stay narrow once they have added this share to the triangles that the cells show, shrubs apart.
const REPAIR_MARGIN_BUDGET: f64 = 0.025;
/// Baked masks have no slack of their own, so they get more.
const BAKE_MARGIN_BUDGET: f64 = 0.04;
/// A margin is worth its cost once a round finds this many holes, or after this many rounds.
const MANY_HOLES: usize = 100;
const ROUNDS_WITHOUT_MARGIN: usize = 6;
/// Those eyes also go nearer to walls than a camera does.
const MARGIN_CLEARANCE: f32 = 0.3;
/// An audit comes upon a pocket of open space among rocks only by luck. These eyes try every step of this length.
const POCKET_STEP: f32 = 0.08;

/// An object that a cell must show.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    cell: usize,
    object: usize,
    eye: Vec3,
}

/// What a sample found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The number of holes, whatever their size.
    pub holes: usize,
    /// Those that are large enough to close.
    pub to_close: Vec<Opening>,
    /// The share of the view that the largest of those fills, as far as they were measured.
    pub largest: f32,
    /// The cells in which no camera can be.
    pub buried_cells: usize,
}

impl Found {
    fn is_clean_after(&self, rounds: usize, least_fill: f32) -> bool {
        self.to_close.is_empty() || (rounds >= THOROUGH_ROUNDS && self.largest < least_fill)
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
pub struct Closer {
    /// The audit that must find nothing afterwards.
    rays: RayOptions,
    /// Holes that fill less of the view than this stay open.
    min_fill: f32,
    focus: Focus,
    seeds: fastrand::Rng,
}

impl Closer {
    pub fn new(rays: RayOptions, min_fill: f32) -> Self {
        Self { rays, min_fill, focus: Focus::default(), seeds: random_for(rays.seed, IVec3::MAX) }
    }

    /// Closes what the audit itself finds.
    pub fn close_audited(&mut self, sight: &Sight, masks: &mut Masks, progress: &Progress) -> Result<Found> {
        let holes = Holes::find(sight, masks, self.rays.sample(sight.cells.len()), &progress.part(0.0, 0.95))?;
        let found = self.judge(&holes, NOTICEABLE_FILL, &progress.part(0.95, 1.0))?;
        self.close(&found, masks);
        Ok(found)
    }

    /// Returns what the last fresh sample found. That sample has a seed of its own, and closes nothing.
    pub fn close_all(&mut self, sight: &Sight, masks: &mut Masks, start: Start, progress: &Progress) -> Result<Found> {
        let mut rest = progress.clone();
        if start == Start::Clean {
            let check = self.check(sight, masks, &progress.part(0.0, ROUND_SHARE))?;
            if check.to_close.is_empty() {
                return Ok(check);
            }
            self.close(&check, masks);
            rest = progress.part(ROUND_SHARE, 1.0);
        }
        let mut budget = if start == Start::Baked { BAKE_MARGIN_BUDGET } else { REPAIR_MARGIN_BUDGET };
        let mut is_wide_next = true;
        let mut has_many_holes = start == Start::Baked;
        for round in 1..=MAX_ROUNDS {
            let progress = rest.part(0.0, ROUND_SHARE);
            rest = rest.part(ROUND_SHARE, 1.0);
            // A margin adds more than the holes need, so a repair has none until closing them one by one has failed.
            if self.min_fill == 0.0 && (has_many_holes || round > ROUNDS_WITHOUT_MARGIN) {
                let margin = if is_wide_next && budget > 0.0 { WIDE_MARGIN } else { NARROW_MARGIN };
                is_wide_next = !is_wide_next;
                budget -= self.close_from_beyond(sight, masks, margin, &progress.part(0.0, 0.25))?;
            }
            let found = self.close_from_within(sight, masks, &progress.part(0.25, 0.7))?;
            has_many_holes |= found.to_close.len() >= MANY_HOLES;
            if !found.is_clean_after(round, NEARLY_NOTICEABLE_FILL)
                || !self.close_audited_again(sight, masks, round, &progress.part(0.7, 0.9))?
            {
                continue;
            }
            let check = self.check(sight, masks, &progress.part(0.9, 1.0))?;
            if check.is_clean_after(round, NOTICEABLE_FILL) {
                return Ok(check);
            }
            self.close(&check, masks);
        }
        self.check(sight, masks, &rest)
    }

    /// Looks with a camera's own eyes, for large holes most of all.
    fn close_from_within(&mut self, sight: &Sight, masks: &mut Masks, progress: &Progress) -> Result<Found> {
        let scaled = self.scale(sight);
        // On real maps, each of the three kinds of ray finds holes that the others miss.
        let pass = Pass {
            aim: Aim::AtLarge,
            even_rays: scaled(250.0),
            aimed_rays: scaled(1500.0),
            sweep_targets: scaled(250.0),
            ..self.pass(sight, EyePlacement::CAMERA)
        };
        self.close_by(sight, masks, &pass, Visits { everywhere: 1.0, focused: 0.3 }, progress)
    }

    /// Looks from up to `margin` outside each cell, and returns the share that this added to the triangles shown.
    fn close_from_beyond(&mut self, sight: &Sight, masks: &mut Masks, margin: f32, progress: &Progress) -> Result<f64> {
        let pass = self.pass(sight, EyePlacement { margin, clearance: MARGIN_CLEARANCE, ..EyePlacement::CAMERA });
        let before = triangles_shown(sight, masks);
        self.close_by(sight, masks, &pass, Visits { everywhere: 0.6, focused: 0.6 }, progress)?;
        Ok((triangles_shown(sight, masks) - before) as f64 / before.max(1) as f64)
    }

    /// Rays go where the masks hide something, so new masks give the audit's own seed new rays. Tells whether those
    /// were clean.
    fn close_audited_again(
        &mut self,
        sight: &Sight,
        masks: &mut Masks,
        round: usize,
        progress: &Progress,
    ) -> Result<bool> {
        for repeat in 0..MAX_REPEATS {
            let found = self.close_audited(sight, masks, &progress.nth_part(repeat, MAX_REPEATS))?;
            if found.to_close.is_empty() || !found.is_clean_after(round, NOTICEABLE_FILL) {
                return Ok(found.to_close.is_empty());
            }
        }
        Ok(true)
    }

    /// An audit with a fresh seed.
    fn check(&mut self, sight: &Sight, masks: &Masks, progress: &Progress) -> Result<Found> {
        let cells = sight.cells.len();
        let sample = Sample {
            title: "Checking with other rays",
            seed: self.seeds.u64(..),
            // Fewer rays than the usual audit's could call a copy clean that is not.
            density: self.rays.density_for(cells).max(RayOptions::default().density_for(cells)),
        };
        let holes = Holes::find(sight, masks, sample, &progress.part(0.0, 0.95))?;
        self.judge(&holes, f32::INFINITY, &progress.part(0.95, 1.0))
    }

    /// Scales a number of rays. The rounds go on until they are clean, so they depend less on the density than an
    /// audit does.
    fn scale(&self, sight: &Sight) -> impl Fn(f32) -> usize + use<> {
        let scale = self.rays.density_for(sight.cells.len()).sqrt();
        move |rays| (rays * scale).ceil() as usize
    }

    fn pass(&mut self, sight: &Sight, placement: EyePlacement) -> Pass {
        let scaled = self.scale(sight);
        Pass {
            title: "Closing holes",
            seed: self.seeds.u64(..),
            placement: EyePlacement { buried_reach: POCKET_STEP, ..placement },
            aim: Aim::AtAll,
            even_rays: scaled(32.0),
            aimed_rays: scaled(400.0),
            sweep_targets: scaled(130.0),
            rays_per_object: 32,
            second_looks: scaled(100.0),
        }
    }

    fn close_by(
        &mut self,
        sight: &Sight,
        masks: &mut Masks,
        pass: &Pass,
        visits: Visits,
        progress: &Progress,
    ) -> Result<Found> {
        let focused = visits.focused * sight.cells.len() as f32;
        let mut survey = Survey::with_visits(sight, |corner| {
            (visits.everywhere + self.focus.share_of(focused, corner) + self.seeds.f32()) as usize
        });
        let suspects: Vec<Mask> = sight.cells.iter().map(|&cell| self.focus.suspects_at(cell)).collect();
        let holes = Holes::find_by(&mut survey, masks, &suspects, pass, &progress.part(0.0, 0.95))?;
        // From outside its cell, a hole has no size that matters.
        let enough = if pass.placement.margin > 0.0 { 0.0 } else { NOTICEABLE_FILL };
        let found = self.judge(&holes, enough, &progress.part(0.95, 1.0))?;
        self.close(&found, masks);
        Ok(found)
    }

    /// Chooses the holes to close. Unless that takes their sizes, they are measured only until one fills `enough`.
    fn judge(&self, holes: &Holes, enough: f32, progress: &Progress) -> Result<Found> {
        let mut found = Found { holes: holes.count(), buried_cells: holes.buried_cells, ..Found::default() };
        if self.min_fill == 0.0 {
            let sightings = holes.sightings.iter();
            found.to_close.extend(sightings.map(|seen| Opening {
                cell: seen.cell,
                object: seen.object,
                eye: seen.eye,
            }));
            found.largest = holes.largest_fill(enough, progress)?;
            return Ok(found);
        }
        for hole in holes.ranked(progress)?.holes.iter().filter(|hole| hole.fill >= self.min_fill) {
            if let Some(cell) = holes.sight.index_of(hole.cell)
                && let Some(object) = holes.sight.level.ordinal_of(hole.object())
            {
                found.largest = found.largest.max(hole.fill);
                found.to_close.push(Opening { cell, object, eye: hole.camera.eye });
            }
        }
        Ok(found)
    }

    fn close(&mut self, found: &Found, masks: &mut Masks) {
        self.focus.add(found.to_close.iter().map(|opening| (opening.eye, masks.bits[opening.object])));
        for opening in &found.to_close {
            masks.show(opening.cell, opening.object);
        }
    }
}

/// How often a pass looks from the corners of the grid.
struct Visits {
    /// From each corner. A fraction is a chance.
    everywhere: f32,
    /// This many more for each cell of the grid go to the corners where holes have been found.
    focused: f32,
}

/// The triangles that each cell shows, summed over all cells. Shrubs are left out, since no mask hides them.
fn triangles_shown(sight: &Sight, masks: &Masks) -> u64 {
    let mut on_bit = [0; MASK_BITS];
    for (object, &bit) in sight.level.scenery().iter().zip(&masks.bits) {
        if object.id.kind != Kind::Shrub {
            on_bit[usize::from(bit)] += object.triangles as u64;
        }
    }
    masks.of_cells.iter().flat_map(shown_bits).map(|bit| on_bit[usize::from(bit)]).sum()
}
