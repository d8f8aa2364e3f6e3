//! Where the known parts of a lump start, and finding bytes in it.

use strum::IntoEnumIterator;

use crate::format::bytes::{LumpId, Span};
use crate::format::core_index::{CoreIndex, header};
use crate::format::gameplay::Section;
use crate::level::Level;

/// The start of a named part of a lump.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    pub offset: usize,
    pub name: String,
}

/// The known parts of a lump, in order of offset.
pub fn landmarks(level: &Level, lump: LumpId) -> Vec<Landmark> {
    let mut all = Vec::new();
    let mut add = |span: Span, name: String| {
        if span.lump == lump {
            all.push(Landmark { offset: span.offset, name });
        }
    };
    for file in [level.lumps.gameplay(), level.lumps.mission_gameplay()] {
        for section in Section::iter() {
            if let Ok(Some(bytes)) = file.section(section) {
                add(bytes.span(), section.to_string());
            }
        }
    }
    if let Ok(index) = CoreIndex::read(level.game(), level.lumps.bytes(LumpId::CoreIndex)) {
        let data = level.lumps.bytes(LumpId::CoreData);
        if let Ok(Some(bytes)) = index.terrain(data) {
            add(bytes.span(), "Terrain".to_owned());
        }
        let blocks = [
            (header::OCCLUSION, "Occlusion"),
            (header::SKY, "Sky"),
            (header::COLLISION, "Collision"),
            (header::TEXTURES_BASE, "Textures"),
            (header::OCTANTS, "Octant override"),
        ];
        for (word, name) in blocks {
            if let Ok(Some(bytes)) = index.block(word, data) {
                add(bytes.span(), name.to_owned());
            }
        }
    }
    for (model, class) in level.models.iter().filter_map(|model| Some((model, model.class?))) {
        if let Some(header) = model.header {
            add(header.span, format!("Class {}:{class}", model.kind));
        }
        if let Some(entry) = model.entry {
            add(entry.span, format!("Entry of class {}:{class}", model.kind));
        }
    }
    if all.iter().all(|landmark| landmark.offset > 0) {
        all.push(Landmark { offset: 0, name: "Start".to_owned() });
    }
    all.sort_by_key(|landmark| landmark.offset);
    all
}

/// The bytes that a search stands for: pairs of hexadecimal digits, or else text, which quotes also ask for.
pub fn wanted_bytes(search: &str) -> Vec<u8> {
    let digits: Option<Vec<u32>> =
        search.split_whitespace().flat_map(str::chars).map(|digit| digit.to_digit(16)).collect();
    match digits.filter(|digits| digits.len().is_multiple_of(2)) {
        Some(digits) => digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect(),
        None => search.trim().trim_matches('"').into(),
    }
}

/// The first match from an offset on, going round at the end.
pub fn find_from(bytes: &[u8], wanted: &[u8], from: usize) -> Option<usize> {
    let later = memchr::memmem::find(bytes.get(from..).unwrap_or_default(), wanted).map(|found| from + found);
    later.or_else(|| memchr::memmem::find(bytes, wanted))
}
