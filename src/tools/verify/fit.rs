//! Whether the masks fit the geometry. With the right bits, an object is nearly always shown from the cells that
//! touch it. That is measured for the rule by which racview finds an object's record, and for its rivals.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use crate::format::gameplay::records::{moby, tie};
use crate::format::occlusion::{ALWAYS_VISIBLE, Grid, MappingRecord, cell_of};
use crate::level::mapping::{Mapping, header_index};
use crate::level::{Kind, Level, Object};

/// Vertices of each object that are looked up in the grid.
const SAMPLES: usize = 12;
/// Fewer objects than this tell nothing.
const FEWEST_OBJECTS: u64 = 8;
/// Some objects are buried in others, so even the right rule does not reach 1.
const MIN_FITTING_SHARE: f64 = 0.8;
/// A rival must do this much better to be named.
const CLEAR_LEAD: f64 = 0.05;

/// A way for an object to find its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Candidate {
    #[strum(to_string = "racview's rule")]
    Ours,
    #[strum(to_string = "by position")]
    Position,
    #[strum(to_string = "by position in its chunk")]
    PositionInChunk,
    #[strum(to_string = "by header word 0x3A")]
    HeaderIndex,
    #[strum(to_string = "first record with its id")]
    FirstWithId,
    #[strum(to_string = "last record with its id")]
    LastWithId,
    /// A tie's uid, or a moby's index, as the id.
    #[strum(to_string = "by its other number")]
    OtherId,
    /// The record of an object half the list away, which shows what luck alone gives.
    #[strum(to_string = "by chance")]
    Chance,
}

/// How well one rule does for one kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fit {
    pub kind: Kind,
    pub rule: Candidate,
    /// Objects that touch a cell and get a bit by this rule, and those that touch one and get none.
    pub objects: u64,
    pub without_bit: u64,
    /// Summed over those objects: the cells that touch each, and the ones among them that show it.
    pub touching: u64,
    pub showing: u64,
}

impl Fit {
    pub fn share(&self) -> f64 {
        self.showing as f64 / self.touching.max(1) as f64
    }

    /// Sums those that are of one kind and rule.
    pub fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Vec<Self> {
        let mut sums: BTreeMap<_, Self> = BTreeMap::new();
        for &part in parts {
            let add = |sum: &mut Self| {
                sum.objects += part.objects;
                sum.without_bit += part.without_bit;
                sum.touching += part.touching;
                sum.showing += part.showing;
            };
            sums.entry((part.kind, part.rule)).and_modify(add).or_insert(part);
        }
        sums.into_values().collect()
    }
}

/// A kind of object whose bits, as racview gives them, do not fit the masks.
pub struct Misfit {
    pub ours: Fit,
    pub better: Option<Fit>,
}

pub fn misfits(fits: &[Fit]) -> Vec<Misfit> {
    let judge = |&ours: &Fit| {
        let rivals = fits.iter().filter(|fit| fit.kind == ours.kind && fit.rule != Candidate::Chance);
        let rivals = rivals.filter(|fit| fit.objects >= FEWEST_OBJECTS.max(ours.objects * 9 / 10));
        let best = rivals.max_by(|a, b| a.share().total_cmp(&b.share())).copied();
        let better = best.filter(|best| best.share() > MIN_FITTING_SHARE.max(ours.share() + CLEAR_LEAD));
        let is_poor = ours.objects >= FEWEST_OBJECTS && ours.share() < MIN_FITTING_SHARE;
        (is_poor || better.is_some()).then_some(Misfit { ours, better })
    };
    fits.iter().filter(|fit| fit.rule == Candidate::Ours).filter_map(judge).collect()
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (kind, Fit { objects, .. }) = (self.ours.kind, self.ours);
        match objects {
            0 => write!(f, "racview gives no {kind} a bit")?,
            _ => write!(
                f,
                "the masks do not fit the geometry: a {kind} is shown by only {:.0}% of the cells that touch it",
                100.0 * self.ours.share()
            )?,
        }
        match self.better {
            Some(better) => write!(f, ". Matched {} instead, it is {:.0}%", better.rule, 100.0 * better.share()),
            None => Ok(()),
        }
    }
}

pub fn measure(level: &Level) -> Vec<Fit> {
    let Some(occlusion) = &level.occlusion else { return Vec::new() };
    let mut fits = Vec::new();
    for kind in Kind::CULLED {
        let takes_part = |object: &&Object| {
            !matches!(object.mapping, Mapping::OptedOut | Mapping::MissionMoby | Mapping::ParkedShip)
        };
        let objects: Vec<&Object> = level.of_kind(kind).iter().filter(takes_part).collect();
        let touching: Vec<_> = objects.iter().map(|object| masks_touching(level, &occlusion.grid, object)).collect();
        let records = occlusion.records(kind);
        for (rule, bits) in candidates(level, kind, &objects, records) {
            let mut fit = Fit { kind, rule, objects: 0, without_bit: 0, touching: 0, showing: 0 };
            for (masks, bit) in touching.iter().zip(bits).filter(|(masks, _)| !masks.is_empty()) {
                let Some(bit) = bit.and_then(|bit| u16::try_from(bit).ok()).filter(|&bit| bit < ALWAYS_VISIBLE) else {
                    fit.without_bit += 1;
                    continue;
                };
                fit.objects += 1;
                fit.touching += masks.len() as u64;
                fit.showing += masks.iter().filter(|&&mask| occlusion.grid.masks[mask].shows(bit)).count() as u64;
            }
            fits.extend((fit.objects + fit.without_bit > 0).then_some(fit));
        }
    }
    fits
}

/// The mask of each cell that holds one of the object's vertices.
fn masks_touching(level: &Level, grid: &Grid, object: &Object) -> Vec<usize> {
    let Some(mesh) = level.mesh_model(object).and_then(|model| model.lods.first()) else { return Vec::new() };
    let vertices = mesh.vertices.iter().step_by(mesh.vertices.len().div_ceil(SAMPLES).max(1));
    let points = vertices.map(|vertex| object.matrix.transform_point3(vertex.position));
    // A cell's mask says nothing of another chunk's objects.
    let points = points.filter(|&point| level.chunk_at(point).is_none_or(|chunk| chunk == object.chunk));
    let cells: BTreeSet<usize> = points.filter_map(|point| grid.index_of(cell_of(point))).collect();
    cells.into_iter().map(|cell| grid.cells[cell].mask).collect()
}

/// The bit of each object by each rule.
fn candidates(
    level: &Level,
    kind: Kind,
    objects: &[&Object],
    records: &[MappingRecord],
) -> Vec<(Candidate, Vec<Option<i32>>)> {
    let lumps = &level.lumps;
    let by_id = records.iter().enumerate().map(|(number, record)| (record.id as i16, number));
    let (first, last): (HashMap<i16, usize>, HashMap<i16, usize>) = (by_id.clone().rev().collect(), by_id.collect());
    let id_of = |object: &Object| match kind {
        Kind::Tfrag => header_index(lumps, object) as i16,
        Kind::Tie => lumps.field(object, tie::OCCLUSION_ID) as i16,
        _ => lumps.field(object, moby::UID) as i16,
    };
    let record_by = |rule, position: usize| {
        let object = objects[position];
        match rule {
            Candidate::Ours => object.mapping.record(),
            Candidate::Position => Some(position),
            Candidate::PositionInChunk => Some(position - objects.partition_point(|other| other.chunk < object.chunk)),
            Candidate::HeaderIndex => Some(header_index(lumps, object)),
            Candidate::FirstWithId => first.get(&id_of(object)).copied(),
            Candidate::LastWithId => last.get(&id_of(object)).copied(),
            Candidate::OtherId if kind == Kind::Tie => last.get(&(object.uid? as i16)).copied(),
            Candidate::OtherId => last.get(&(object.id.index as i16)).copied(),
            Candidate::Chance => Some((position + objects.len() / 2) % records.len().max(1)),
        }
    };
    let rivals = match kind {
        Kind::Tfrag => [Candidate::PositionInChunk, Candidate::HeaderIndex, Candidate::LastWithId],
        _ => [Candidate::FirstWithId, Candidate::LastWithId, Candidate::OtherId],
    };
    let rules = [Candidate::Ours, Candidate::Position].into_iter().chain(rivals).chain([Candidate::Chance]);
    let bits = |rule| (0..objects.len()).map(|position| Some(records.get(record_by(rule, position)?)?.bit)).collect();
    rules.map(|rule| (rule, bits(rule))).collect()
}
