//! How an object came by its occlusion bit.

use crate::format::occlusion::ALWAYS_VISIBLE;

/// How an object found its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Record i is for object i.
    Position,
    /// In a level with chunks, the fragment's header names its record.
    HeaderIndex,
    /// RAC1: the first record whose id is this key.
    FirstWithKey(i32),
    /// RAC2 on: the last record whose id is this key.
    LastWithKey(i32),
}

/// An object's bit, or why it has none and is always visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// `record` indexes the mappings of the object's kind. The bit can be out of range, such as -1.
    Matched {
        record: usize,
        rule: Rule,
        bit: i32,
    },
    /// Its kind is never culled, or the level has no occlusion.
    NoPart,
    /// No record has its key, or its index is past the last record.
    NoRecord {
        key: i32,
    },
    /// The terrain records do not fit the fragments, so all of them are ignored.
    StaleTerrain,
    /// From RAC2 on the game looks keys up in a table, and this one lies outside it.
    KeyOutOfRange {
        key: i32,
    },
    /// A moby whose occlusion word is not 0.
    OptedOut,
    MissionMoby,
    /// The game makes this moby from the level settings.
    ParkedShip,
    /// A fragment of the sequels with a non-zero byte 0x2B, whose meaning nobody knows.
    UnknownFlag,
}

impl Mapping {
    #[inline]
    pub fn bit(self) -> u16 {
        match self {
            Self::Matched { bit: bit @ 0..1024, .. } => bit as u16,
            _ => ALWAYS_VISIBLE,
        }
    }

    pub fn record(self) -> Option<usize> {
        if let Self::Matched { record, .. } = self { Some(record) } else { None }
    }
}
