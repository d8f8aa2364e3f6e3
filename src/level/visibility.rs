//! Chooses the mask for a camera, as the game does each frame.

use std::fmt;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Kind, Level};
use crate::format::occlusion::{CELL_SIZE, Cell, Grid, Mappings, Mask, Octants, cell_of};

/// What a camera sees when it is in no cell of the grid.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[warn(missing_docs)]
pub enum OutsideRule {
    /// The level's octant override, or everything where it has none.
    #[default]
    Octant,
    /// As in ordinary play: the neighbouring cells, else the previous mask, else everything.
    Game,
    /// Everything.
    All,
}

impl std::fmt::Display for OutsideRule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&crate::base::choice::Choice::label(*self))
    }
}

#[derive(Clone, Debug)]
pub struct Occlusion {
    pub grid: Grid,
    pub octants: Option<Octants>,
    pub mappings: Mappings,
}

/// Where a mask came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskSource {
    Cell(Cell),
    /// At most one along each axis; their masks are combined.
    Neighbours([Option<Cell>; 3]),
    Octant(usize),
    /// The last mask that came from the grid.
    Previous,
    Everything,
}

/// The mask in force at a position, and why that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChosenMask {
    pub mask: Mask,
    pub source: MaskSource,
}

impl ChosenMask {
    pub const EVERYTHING: Self = Self { mask: Mask::ALL, source: MaskSource::Everything };

    /// Whether the game remembers this mask for a camera that then leaves the grid.
    pub fn is_remembered(&self) -> bool {
        matches!(self.source, MaskSource::Cell(_) | MaskSource::Neighbours(_))
    }
}

impl fmt::Display for MaskSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |cell: &Cell| format!("({}, {}, {})", cell.at.x, cell.at.y, cell.at.z);
        match self {
            Self::Cell(cell) => write!(f, "cell {}, mask {}", name(cell), cell.mask),
            Self::Neighbours(cells) => write!(
                f,
                "outside the grid: next to {}",
                cells.iter().flatten().map(name).collect::<Vec<_>>().join(" and ")
            ),
            Self::Octant(index) => write!(f, "outside the grid: octant {index} of the override"),
            Self::Previous => f.write_str("outside the grid: the previous mask"),
            Self::Everything => f.write_str("outside the grid: everything is shown"),
        }
    }
}

impl Occlusion {
    /// A camera that is not at a finite position is in no cell and has no neighbours.
    pub fn choose(&self, camera: Vec3, rule: OutsideRule, previous: Option<&Mask>) -> ChosenMask {
        if camera.is_finite()
            && let Some(cell) = self.grid.find(cell_of(camera))
        {
            return ChosenMask { mask: self.grid.masks[cell.mask], source: MaskSource::Cell(cell) };
        }
        let chosen = match rule {
            OutsideRule::All => None,
            OutsideRule::Octant => self
                .octants
                .as_ref()
                .map(|octants| (octants.masks[octants.index(camera)], MaskSource::Octant(octants.index(camera)))),
            OutsideRule::Game => {
                let neighbours = [0, 1, 2].map(|axis| self.neighbour(camera, axis));
                let combined =
                    neighbours.iter().flatten().map(|cell| self.grid.masks[cell.mask]).reduce(|a, b| a.union(&b));
                combined
                    .map(|mask| (mask, MaskSource::Neighbours(neighbours)))
                    .or(previous.map(|&mask| (mask, MaskSource::Previous)))
            }
        };
        chosen.map_or(ChosenMask::EVERYTHING, |(mask, source)| ChosenMask { mask, source })
    }

    /// The nearer neighbour along an axis, or else the farther.
    fn neighbour(&self, camera: Vec3, axis: usize) -> Option<Cell> {
        if !camera.is_finite() {
            return None;
        }
        let cell = cell_of(camera);
        let steps = if camera[axis] / CELL_SIZE - (cell[axis] as f32) < 0.5 { [-1, 1] } else { [1, -1] };
        steps.into_iter().find_map(|step| self.grid.find(cell.saturating_add(IVec3::AXES[axis] * step)))
    }
}

/// What occlusion shows from one position, as indices in disc order. Shrubs are never culled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct Visible {
    /// The position that was asked about.
    pub at: [f32; 3],
    /// `None` outside the grid.
    pub cell: Option<[i32; 3]>,
    /// The fragments that its mask shows.
    pub tfrags: Vec<usize>,
    /// The ties that it shows.
    pub ties: Vec<usize>,
    /// The mobys that it shows.
    pub mobys: Vec<usize>,
}

impl Level {
    /// What the game would draw with its camera here, as if the level had just loaded.
    pub fn visible_from(&self, at: [f32; 3], outside: OutsideRule) -> Visible {
        let active = self.mask_at(at.into(), outside, None);
        let shown = |kind| {
            self.of_kind(kind)
                .iter()
                .filter(|object| active.mask.shows(object.bit()))
                .map(|object| object.id.index)
                .collect()
        };
        let cell = if let MaskSource::Cell(cell) = active.source { Some(cell.at.to_array()) } else { None };
        Visible { at, cell, tfrags: shown(Kind::Tfrag), ties: shown(Kind::Tie), mobys: shown(Kind::Moby) }
    }

    pub fn mask_at(&self, camera: Vec3, outside: OutsideRule, previous: Option<&Mask>) -> ChosenMask {
        self.occlusion.as_ref().map_or(ChosenMask::EVERYTHING, |occlusion| occlusion.choose(camera, outside, previous))
    }
}
