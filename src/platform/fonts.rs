//! The system's fonts, for letters that the built-in ones lack, such as Japanese and Korean.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef};

/// A font file in memory, and one face in it.
#[derive(Clone)]
pub struct SystemFont {
    pub bytes: Arc<Vec<u8>>,
    pub index: u32,
}

impl SystemFont {
    pub fn font(&self) -> Option<FontRef<'_>> {
        FontRef::try_from_slice_and_index(&self.bytes, self.index).ok()
    }
}

pub(super) fn has_letter(bytes: &[u8], index: u32, letter: char) -> bool {
    FontRef::try_from_slice_and_index(bytes, index)
        .is_ok_and(|font| font.glyph_id(letter).0 != 0 && font.outline(font.glyph_id(letter)).is_some())
}

/// A plain face that has this letter. The first call can take a second.
pub fn with_letter(letter: char) -> Option<SystemFont> {
    static FOUND: LazyLock<Mutex<HashMap<char, Option<SystemFont>>>> = LazyLock::new(Mutex::default);

    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = found.get(&letter) {
        return known.clone();
    }
    let in_memory = found.values().flatten().find(|font| has_letter(&font.bytes, font.index, letter)).cloned();
    let font = in_memory.or_else(|| super::system::fonts::installed_with_letter(letter));
    found.insert(letter, font.clone());
    font
}
