//! Why occlusion hides or draws one object, in words, and where it can be seen from.

use glam::{IVec3, Vec3};

use super::bits::cullable;
use super::viewpoint::Viewpoint;
use crate::base::phrases::short_list;
use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, cell_bounds};
use crate::level::mapping::{Mapping, Rule};
use crate::level::visibility::{ChosenMask, MaskSource};
use crate::level::{Kind, Level, Object, ObjectId};

/// The steps by which occlusion shows or hides an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// By occlusion alone: an object can still be out of frame, too far away or on a hidden layer.
    pub is_drawn: bool,
    /// Short sentences, from cause to effect. The last is the outcome.
    pub steps: Vec<String>,
    /// The other objects that are drawn and hidden together with it.
    pub on_same_bit: Vec<ObjectId>,
}

pub fn explain(level: &Level, object: &Object, active: &ChosenMask) -> Explanation {
    let (id, bit) = (object.id, object.bit());
    if bit == ALWAYS_VISIBLE {
        let steps = vec![mapping_sentence(level, object), format!("So occlusion never hides {id}.")];
        return Explanation { is_drawn: true, steps, on_same_bit: Vec::new() };
    }
    let others = cullable(level).filter(|other| other.bit() == bit && other.id != id);
    let on_same_bit: Vec<_> = others.map(|other| other.id).collect();
    let is_drawn = active.mask.shows(bit);
    let steps = vec![
        camera_sentence(active.source),
        mapping_sentence(level, object),
        sharing_sentence(&on_same_bit),
        if is_drawn {
            format!("Bit {bit} is set in the mask, so {id} is drawn.")
        } else {
            format!("Bit {bit} is clear in the mask, so {id} is hidden.")
        },
    ];
    Explanation { is_drawn, steps, on_same_bit }
}

/// Such as `(12, 5, 2)`.
pub fn cell_name(at: IVec3) -> String {
    format!("({}, {}, {})", at.x, at.y, at.z)
}

fn camera_sentence(source: MaskSource) -> String {
    match source {
        MaskSource::Cell(cell) => {
            format!("The camera is in cell {}, which has mask {}.", cell_name(cell.at), cell.mask)
        }
        MaskSource::Neighbours(cells) => {
            let names = cells.iter().flatten().map(|cell| format!("{} of cell {}", cell.mask, cell_name(cell.at)));
            let masks = names.collect::<Vec<_>>().join(", joined with mask ");
            format!("The camera is in no cell, so it borrows from next door: mask {masks}.")
        }
        MaskSource::Octant(index) => {
            format!("The camera is in no cell, so it gets mask {index} of the octant override.")
        }
        MaskSource::Previous => "The camera is in no cell and next to none, so it keeps its previous mask.".to_owned(),
        MaskSource::Everything => "No cell's mask applies, so the mask shows everything.".to_owned(),
    }
}

/// How an object came by its bit, or why it has none.
pub fn mapping_sentence(level: &Level, object: &Object) -> String {
    let key_name = if object.id.kind == Kind::Moby { "uid" } else { "occlusion id" };
    match object.mapping {
        Mapping::Matched { record, rule, bit } => {
            let table = if object.id.kind == Kind::Tfrag { "terrain".to_owned() } else { object.id.kind.to_string() };
            let how = match rule {
                Rule::Position => "which pairs with it by position".to_owned(),
                Rule::HeaderIndex => "which its header names".to_owned(),
                Rule::FirstWithKey(key) => format!("the first with its {key_name}, {key}"),
                Rule::LastWithKey(key) => format!("the last with its {key_name}, {key}"),
            };
            let meaning = match bit {
                0..1023 => "",
                -1 | 1023 => " That value means always visible.",
                _ => " A mask has no such bit.",
            };
            format!("The object has bit {bit} from {table} record {record}, {how}.{meaning}")
        }
        Mapping::NoPart if level.occlusion.is_none() => "This level has no occlusion data.".to_owned(),
        Mapping::NoPart if object.id.kind == Kind::Shrub => "Shrubs have no occlusion data.".to_owned(),
        Mapping::NoPart => "Only terrain, ties and mobys have occlusion data.".to_owned(),
        Mapping::NoRecord { key } if object.id.kind == Kind::Tfrag => {
            format!("Its header names terrain record {key}, and there is no such record.")
        }
        Mapping::NoRecord { key } => format!("No {} record has its {key_name}, {key}.", object.id.kind),
        Mapping::KeyOutOfRange { key } => {
            format!("Its {key_name}, {key}, is outside the range that the game looks up.")
        }
        Mapping::StaleTerrain => {
            "The terrain records are stale: they do not fit the fragments, so the game ignores all of them.".to_owned()
        }
        Mapping::OptedOut => "It has opted out: its occlusion word is not 0.".to_owned(),
        Mapping::MissionMoby => "It belongs to a mission, and a mission's mobys have no records.".to_owned(),
        Mapping::ParkedShip => {
            "It is the parked ship, which the game makes from the level settings, so it has no record.".to_owned()
        }
        Mapping::UnknownFlag => {
            "Byte 0x2B of its header is set. What that means is not known, so racview gives it no bit.".to_owned()
        }
    }
}

fn sharing_sentence(others: &[ObjectId]) -> String {
    if others.is_empty() {
        "No other object is on that bit.".to_owned()
    } else {
        format!("It shares that bit with {}.", short_list(others))
    }
}

/// Every cell whose mask shows the object, in the grid's order.
pub fn cells_showing<'a>(level: &'a Level, object: &Object) -> impl Iterator<Item = Cell> + use<'a> {
    let bit = object.bit();
    let grids = level.occlusion.iter().map(|occlusion| &occlusion.grid);
    grids.flat_map(move |grid| grid.cells.iter().copied().filter(move |cell| grid.masks[cell.mask].shows(bit)))
}

/// The one of those cells that is nearest to a point, and a camera in it that faces the object.
pub fn nearest_cell_showing(level: &Level, object: &Object, from: Vec3) -> Option<(Cell, Viewpoint)> {
    let distance = |cell: &Cell| cell_bounds(cell.at).centre().distance_squared(from);
    let cell = cells_showing(level, object).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let target = if object.bounds.is_empty() { object.position() } else { object.bounds.centre() };
    Some((cell, Viewpoint::from_cell(cell.at, target)))
}
