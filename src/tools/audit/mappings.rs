//! Mapping records that do not fit the objects.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::format::occlusion::MappingRecord;
use crate::format::tfrag;
use crate::level::explain::mapping_sentence;
use crate::level::mapping::{Mapping, Rule};
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, Level, Object, ObjectId, Occlusion};

/// What is wrong with a mapping record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The terrain records do not fit the fragments.
    Stale,
    /// An object that takes part, with no record.
    Unmatched,
    /// A bit that no mask has.
    #[strum(to_string = "Out of range")]
    OutOfRange,
    /// A record that loses to another with its id.
    Repeated,
    /// A record that is for no object.
    Unused,
    /// A fragment of the sequels that does not fit the rule by which racview finds its record.
    Doubtful,
}

/// A record and an object that do not pair up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MappingFault {
    pub fault: Fault,
    /// Whose table of records it is in.
    pub kind: Kind,
    pub record: Option<usize>,
    pub object: Option<ObjectId>,
    pub detail: String,
    pub camera: Option<Viewpoint>,
}

impl MappingFault {
    fn new(fault: Fault, kind: Kind, record: Option<usize>, object: Option<&Object>, detail: String) -> Self {
        let camera = object.and_then(|object| Viewpoint::framing(object.bounds));
        Self { fault, kind, record, object: object.map(|object| object.id), detail, camera }
    }
}

pub(super) fn faults(level: &Level, occlusion: &Occlusion) -> Vec<MappingFault> {
    let mut faults = Vec::new();
    for kind in Kind::CULLED {
        let (objects, records) = (level.of_kind(kind), occlusion.records(kind));
        faults.extend(objects.iter().filter_map(|object| of_object(level, object, records)));
        if objects.iter().any(|object| object.mapping == Mapping::StaleTerrain) {
            faults.push(staleness(level, objects, records));
        } else {
            faults.extend(spare_records(kind, objects, records));
        }
    }
    faults.sort_by_key(|fault| fault.fault);
    faults
}

fn stored_triangles(level: &Level, fragment: &Object) -> i32 {
    level.lumps.field(fragment, tfrag::header::TRIANGLE_COUNT).into()
}

fn of_object(level: &Level, object: &Object, records: &[MappingRecord]) -> Option<MappingFault> {
    let (fault, detail) = match object.mapping {
        Mapping::NoRecord { .. } | Mapping::KeyOutOfRange { .. } => (Fault::Unmatched, mapping_sentence(level, object)),
        Mapping::UnknownFlag => (Fault::Doubtful, mapping_sentence(level, object)),
        Mapping::Matched { bit: ..0 | 1024.., .. } => (Fault::OutOfRange, mapping_sentence(level, object)),
        Mapping::Matched { record, rule: Rule::HeaderIndex, .. }
            if ![stored_triangles(level, object), record as i32].contains(&records[record].id) =>
        {
            let id = records[record].id;
            (
                Fault::Doubtful,
                format!("The id of its record, {id}, is neither its triangle count nor the record's number."),
            )
        }
        _ => return None,
    };
    Some(MappingFault::new(fault, object.id.kind, object.mapping.record(), Some(object), detail))
}

/// Names the first thing that fails the game's check.
fn staleness(level: &Level, fragments: &[Object], records: &[MappingRecord]) -> MappingFault {
    let is_misfit = |&(fragment, record): &(&Object, &MappingRecord)| record.id != stored_triangles(level, fragment);
    let misfit = if fragments.len() == records.len() { fragments.iter().zip(records).find(is_misfit) } else { None };
    let cause = match misfit {
        Some((fragment, record)) => {
            format!("It has {} triangles and its record says {}", stored_triangles(level, fragment), record.id)
        }
        None if fragments.len() == records.len() => "The terrain block's total is not the number of records".to_owned(),
        None => format!("There are {} terrain records for {} fragments", records.len(), fragments.len()),
    };
    let fragment = misfit.map(|(fragment, _)| fragment);
    let detail = format!("{cause}, so no fragment is ever hidden.");
    MappingFault::new(Fault::Stale, Kind::Tfrag, fragment.map(|fragment| fragment.id.index), fragment, detail)
}

fn spare_records(kind: Kind, objects: &[Object], records: &[MappingRecord]) -> Vec<MappingFault> {
    let owners: HashMap<usize, &Object> =
        objects.iter().rev().filter_map(|object| Some((object.mapping.record()?, object))).collect();
    // A terrain record's id is no key, so it may repeat.
    let taken = (0..records.len()).filter(|record| kind != Kind::Tfrag && owners.contains_key(record));
    let winners: HashMap<i32, usize> = taken.map(|record| (records[record].id, record)).collect();
    let fault = |(number, &MappingRecord { id, bit, .. }): (usize, &MappingRecord)| match winners.get(&id) {
        Some(&winner) => {
            let detail = format!(
                "Record {number} (bit {bit}) loses to record {winner} (bit {}), which also has id {id}.",
                records[winner].bit
            );
            MappingFault::new(Fault::Repeated, kind, Some(number), Some(owners[&winner]), detail)
        }
        None => {
            let detail = format!("No {kind} takes record {number} (id {id}, bit {bit}).");
            MappingFault::new(Fault::Unused, kind, Some(number), None, detail)
        }
    };
    records.iter().enumerate().filter(|(number, _)| !owners.contains_key(number)).map(fault).collect()
}
