//! What an object refers to: by the level's own fix-up tables, by its class's layout, and as a group.

use std::collections::BTreeSet;

use super::{Field, FieldType, Layouts, PvarLayout};
use crate::format::bytes::LumpId;
use crate::format::gameplay::records::{camera, moby, sound};
use crate::format::gameplay::{Gameplay, Section};
use crate::format::record::Record;
use crate::level::{Kind, Level, Object, ObjectId};

/// For one table. A retail level has some thousands.
const MAX_FIX_UPS: usize = 1 << 20;

/// The words of pvars that the game patches when it loads a level, and whose meaning is therefore known.
pub struct FixUps {
    moby_links: BTreeSet<PatchedWord>,
    pointers: BTreeSet<PatchedWord>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PatchedWord {
    /// A mission's file numbers its pvars anew.
    is_in_mission: bool,
    pvar: i32,
    offset: u32,
}

impl FixUps {
    pub fn of(level: &Level) -> Self {
        let (mut moby_links, mut pointers) = (BTreeSet::new(), BTreeSet::new());
        for (is_in_mission, file) in [(false, level.lumps.gameplay()), (true, level.lumps.mission_gameplay())] {
            let word = |(pvar, offset)| PatchedWord { is_in_mission, pvar, offset };
            moby_links.extend(pairs(&file, Section::PvarMobyLinks).into_iter().map(word));
            pointers.extend(pairs(&file, Section::PvarPointers).into_iter().map(word));
            for [pvar, offset, ..] in shared_pointers(&file).unwrap_or_default() {
                pointers.insert(word((pvar.into(), offset.into())));
            }
        }
        Self { moby_links, pointers }
    }

    /// The words of an object's pvar that the tables name, each called by its offset.
    pub fn words_of(&self, level: &Level, object: &Object) -> Vec<Field> {
        let Some(length) = object.pvar.map(|span| span.len) else { return Vec::new() };
        let record =
            level.lumps.at(object.origin.span).and_then(|bytes| object.origin.layout.read(level.game(), bytes, 0));
        let first = PatchedWord {
            is_in_mission: object.origin.span.lump == LumpId::MissionInstances,
            pvar: record.map_or(-1, |record| pvar_index(object.id.kind, record)),
            offset: 0,
        };
        let mut words = Vec::new();
        for (table, field_type) in
            [(&self.moby_links, FieldType::Link(Kind::Moby)), (&self.pointers, FieldType::Pointer)]
        {
            for word in table.range(first..=PatchedWord { offset: u32::MAX, ..first }) {
                let offset = word.offset as usize;
                if offset.saturating_add(4) <= length {
                    words.push(Field::word(offset, length, field_type));
                }
            }
        }
        words
    }

    /// Every field of an object's pvar: those of its layout, and a word for the rest.
    pub fn fields_of(&self, level: &Level, object: &Object, layout: &PvarLayout) -> Vec<Field> {
        let (block, known) = (level.pvar_of(object), self.words_of(level, object));
        layout.with_words(block, |offset| {
            let word = block[offset..].first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
            known.iter().find(|field| field.offset == offset).map_or(FieldType::guess(word), |field| field.field_type)
        })
    }
}

/// The pvar's index and the offset of each entry in a table of fix-ups.
fn pairs(file: &Gameplay, section: Section) -> Vec<(i32, u32)> {
    let entries = file.section(section).ok().flatten().into_iter().flat_map(|table| table.values::<[i32; 2]>());
    entries.take_while(|&[pvar, _]| pvar >= 0).take(MAX_FIX_UPS).map(|[pvar, offset]| (pvar, offset as u32)).collect()
}

fn shared_pointers(file: &Gameplay) -> Option<Vec<[u16; 4]>> {
    let section = file.section(Section::SharedData).ok()??;
    Some(section.array(section.u32(0).ok()?.saturating_add(16), section.u32(4).ok()?.min(MAX_FIX_UPS)).ok()?.collect())
}

/// One object naming another.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: ObjectId,
    /// The field that does it, or "member".
    pub by: String,
    pub to: ObjectId,
}

/// The links from an object that lead to an object of the level.
pub fn links_of(level: &Level, object: &Object, layouts: &Layouts, fix_ups: &FixUps) -> Vec<Link> {
    let link = |by: &str, to| Link { from: object.id, by: by.to_owned(), to };
    let mut links: Vec<Link> = object.members.iter().map(|&member| link("member", member)).collect();
    if let (Some(class), Some(_)) = (object.class, object.pvar) {
        let (block, layout) = (level.pvar_of(object), layouts.of(level.game(), object.id.kind, class));
        let named = layout.fields_for(block);
        let is_new = |word: &Field| {
            !named.iter().any(|field| field.overlaps(word) && matches!(field.field_type, FieldType::Link(_)))
        };
        for field in named.iter().cloned().chain(fix_ups.words_of(level, object).into_iter().filter(is_new)) {
            links.extend(field.targets(block).into_iter().map(|to| link(&field.name, to)));
        }
    }
    links.retain(|link| level.object(link.to).is_some());
    links
}

/// The index of a record's parameter block, which is negative if it has none.
pub fn pvar_index(kind: Kind, record: Record) -> i32 {
    match kind {
        Kind::Moby => record.get(moby::PVAR),
        Kind::Camera => record.get(camera::PVAR),
        Kind::Sound => record.get(sound::PVAR),
        _ => -1,
    }
}
