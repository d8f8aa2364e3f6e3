//! Adds the system's fonts as names call for them, so that Japanese and Korean show as text.

use std::collections::HashSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};

use crate::platform::fonts::{self, SystemFont};
use crate::viewer::library::Library;
use crate::viewer::places::Bookmarks;
use crate::viewer::prelude::*;
use crate::viewer::shell::notices::Notices;

/// Letters before these are all in the built-in fonts.
const FIRST_RARE_LETTER: char = '\u{500}';
const MAX_FONTS: usize = 6;
/// Looking through every installed font takes a while, and damaged text has endless unknown letters.
const MAX_MISSES: usize = 3;

/// The system's fonts that were loaded for letters that ours lack.
#[derive(Default)]
struct Fallbacks {
    tried: HashSet<char>,
    added: Vec<SystemFont>,
    misses: usize,
    /// The level's serial and the library's revision, when the stored texts were last looked through.
    seen: Option<(u64, u64)>,
}

/// Looks for letters that no loaded font has, in whatever text may be shown in this frame.
pub fn add_missing(context: &egui::Context, viewer: &Viewer) {
    viewer.with_memory(|fallbacks: &mut Fallbacks| {
        let mut texts = fresh_texts(context, viewer);
        let now = (viewer.resource::<Opened>().serial(), viewer.resource::<Library>().revision());
        if fallbacks.seen.replace(now) != Some(now) {
            texts.extend(stored_texts(viewer));
        }
        for letter in texts.iter().flat_map(|text| text.chars()).filter(|&letter| letter >= FIRST_RARE_LETTER) {
            if fallbacks.added.len() < MAX_FONTS && fallbacks.misses < MAX_MISSES && fallbacks.tried.insert(letter) {
                fallbacks.add_font_for(context, letter);
            }
        }
    });
}

fn fresh_texts(context: &egui::Context, viewer: &Viewer) -> Vec<String> {
    let mut texts: Vec<String> = viewer.resource::<Notices>().all().iter().map(|notice| notice.text.clone()).collect();
    context.input(|input| {
        for event in &input.events {
            if let egui::Event::Text(text) | egui::Event::Paste(text) | egui::Event::Ime(egui::ImeEvent::Commit(text)) =
                event
            {
                texts.push(text.clone());
            }
        }
    });
    texts
}

fn stored_texts(viewer: &Viewer) -> Vec<String> {
    let mut texts: Vec<String> = viewer.settings().recent.iter().map(|path| path.display().to_string()).collect();
    if let Some(open) = viewer.source() {
        texts.extend(open.source.levels().iter().map(|level| level.name.clone()));
        texts.extend(viewer.names().all(open.source.game()).map(|(.., name)| name.to_owned()));
        texts.extend(Bookmarks::of_source(viewer).map(|saved| format!("{}{}", saved.name, saved.note)));
    }
    texts
}

impl Fallbacks {
    fn add_font_for(&mut self, context: &egui::Context, letter: char) {
        if context.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::default(), letter)) {
            return;
        }
        let Some(font) = fonts::with_letter(letter) else {
            self.misses += 1;
            return;
        };
        if self.added.iter().any(|added| Arc::ptr_eq(&added.bytes, &font.bytes)) {
            return;
        }
        let data = egui::FontData { index: font.index, ..egui::FontData::from_owned(font.bytes.to_vec()) };
        let families = [egui::FontFamily::Proportional, egui::FontFamily::Monospace, theme::bold(theme::BODY).family]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        context.add_font(FontInsert::new(&format!("system {}", self.added.len()), data, families.into()));
        context.request_repaint();
        self.added.push(font);
    }
}
