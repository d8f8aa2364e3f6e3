//! What an object refers to: by the level's own fix-up tables, by its class's layout, and as a group.

use std::collections::BTreeSet;

use super::{Field, FieldType, Layouts, PvarLayout};
use crate::format::bytes::LumpId;
use crate::format::gameplay::records::{camera, moby, sound};
use crate::format::gameplay::{Gameplay, Section};
use crate::format::record::Record;
use crate::level::{Kind, Level, Object, ObjectId};

/// The words of pvars that the game patches when it loads a level, and whose meaning is therefore known.
pub struct FixUps {
    /// Each is the file, the pvar's index in it, and the offset in the pvar.
    moby_links: BTreeSet<(bool, i32, u32)>,
    pointers: BTreeSet<(bool, i32, u32)>,
}

impl FixUps {
    pub fn of(level: &Level) -> Self {
        let files = [(false, level.lumps.gameplay()), (true, level.lumps.mission_gameplay())];
        let table = |section| {
            files
                .iter()
                .flat_map(|(is_mission, file)| {
                    pairs(file, section).into_iter().map(|(pvar, at)| (*is_mission, pvar, at))
                })
                .collect::<BTreeSet<_>>()
        };
        let mut pointers = table(Section::PvarPointers);
        for (is_mission, file) in &files {
            pointers.extend(
                shared_pointers(file)
                    .unwrap_or_default()
                    .into_iter()
                    .map(|[pvar, at, ..]| (*is_mission, i32::from(pvar), u32::from(at))),
            );
        }
        Self { moby_links: table(Section::PvarMobyLinks), pointers }
    }

    /// The words of an object's pvar that the tables name, each called by its offset.
    pub fn words_of(&self, level: &Level, object: &Object) -> Vec<Field> {
        let Some(length) = object.pvar.map(|span| span.len) else { return Vec::new() };
        let record =
            level.lumps.at(object.origin.span).and_then(|bytes| object.origin.layout.read(level.game(), bytes, 0));
        let index = record.map_or(-1, |record| pvar_index(object.id.kind, record));
        let is_mission = object.origin.span.lump == LumpId::MissionInstances;
        let mut words = Vec::new();
        for (table, field_type) in
            [(&self.moby_links, FieldType::Link(Kind::Moby)), (&self.pointers, FieldType::Pointer)]
        {
            let offsets = table
                .range((is_mission, index, 0)..=(is_mission, index, u32::MAX))
                .map(|&(.., offset)| offset as usize);
            words.extend(
                offsets
                    .filter(|offset| offset.saturating_add(4) <= length)
                    .map(|offset| Field::word(offset, length, field_type)),
            );
        }
        words
    }

    /// Every field of an object's pvar: those of its layout, and a word for the rest.
    pub fn fields_of(&self, level: &Level, object: &Object, layout: &PvarLayout) -> Vec<Field> {
        let (block, known) = (level.pvar_of(object), self.words_of(level, object));
        layout.with_words(block.len(), |offset| {
            let word = block[offset..].first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
            known.iter().find(|field| field.offset == offset).map_or(FieldType::guess(word), |field| field.field_type)
        })
    }
}

fn pairs(file: &Gameplay, section: Section) -> Vec<(i32, u32)> {
    let entries = file.section(section).ok().flatten().into_iter().flat_map(|table| table.values::<[i32; 2]>());
    entries.take_while(|&[pvar, _]| pvar >= 0).take(1 << 20).map(|[pvar, offset]| (pvar, offset as u32)).collect()
}

fn shared_pointers(file: &Gameplay) -> Option<Vec<[u16; 4]>> {
    let section = file.section(Section::SharedData).ok()??;
    Some(section.array(section.u32(0).ok()?.saturating_add(16), section.u32(4).ok()?.min(1 << 20)).ok()?.collect())
}

/// One object naming another.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: ObjectId,
    /// The field that does it, or "member".
    pub by: String,
    pub to: ObjectId,
}

/// Only those that lead to an object of the level.
pub fn links_of(level: &Level, object: &Object, layouts: &Layouts, fix_ups: &FixUps) -> Vec<Link> {
    let link = |by: &str, to| Link { from: object.id, by: by.to_owned(), to };
    let mut links: Vec<Link> = object.members.iter().map(|&member| link("member", member)).collect();
    if let Some(class) = object.class.filter(|_| object.pvar.is_some()) {
        let (block, layout) = (level.pvar_of(object), layouts.of(level.game(), object.id.kind, class));
        let named = layout.fields_for(block.len());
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

/// Negative if the record has no parameter block.
pub fn pvar_index(kind: Kind, record: Record) -> i32 {
    match kind {
        Kind::Moby => record.get(moby::PVAR),
        Kind::Camera => record.get(camera::PVAR),
        Kind::Sound => record.get(sound::PVAR),
        _ => -1,
    }
}
