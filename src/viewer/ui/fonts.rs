//! Adds the system's fonts as names call for them, so that Japanese and Korean show as text.

use std::collections::HashSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};

use crate::viewer::library::names::Library;
use crate::viewer::places::bookmarks::Bookmarks;
use crate::viewer::shell::notices::Notices;
use crate::viewer::ui::access::Viewer;

/// Letters before these are all in the built-in fonts.
const FIRST_RARE_LETTER: char = '\u{500}';
const MAX_FONTS: usize = 6;
/// Looking through every installed font takes a while, and damaged text has endless unknown letters.
const MAX_MISSES: usize = 3;

/// The system's fonts that were loaded for letters that ours lack.
#[derive(Default)]
pub struct Fallbacks {
    tried: HashSet<char>,
    added: Vec<crate::platform::fonts::SystemFont>,
    misses: usize,
    /// The level's serial and the library's revision.
    seen: Option<(u64, u64)>,
}

impl Fallbacks {
    pub fn cover(&mut self, context: &egui::Context, viewer: &Viewer) {
        let mut texts: Vec<String> =
            viewer.get::<Notices>().standing().iter().map(|notice| notice.text.clone()).collect();
        context.input(|input| {
            for event in &input.events {
                if let egui::Event::Text(text)
                | egui::Event::Paste(text)
                | egui::Event::Ime(egui::ImeEvent::Commit(text)) = event
                {
                    texts.push(text.clone());
                }
            }
        });
        let (opened, now) = (viewer.opened(), (viewer.opened().serial(), viewer.get::<Library>().revision()));
        if self.seen.replace(now) != Some(now) {
            texts.extend(viewer.settings().recent.iter().map(|path| path.display().to_string()));
            texts.extend(
                opened.source().into_iter().flat_map(|open| open.source.levels()).map(|level| level.name.clone()),
            );
            texts.extend(
                opened
                    .level()
                    .into_iter()
                    .flat_map(|level| viewer.names().all(level.game()))
                    .map(|(.., name)| name.to_owned()),
            );
            texts.extend(
                viewer.get::<Bookmarks>().of_source(opened).map(|saved| format!("{}{}", saved.name, saved.note)),
            );
        }
        for letter in texts.iter().flat_map(|text| text.chars()).filter(|&letter| letter >= FIRST_RARE_LETTER) {
            if self.added.len() < MAX_FONTS && self.misses < MAX_MISSES && self.tried.insert(letter) {
                self.add_font_for(context, letter);
            }
        }
    }

    fn add_font_for(&mut self, context: &egui::Context, letter: char) {
        if context.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::default(), letter)) {
            return;
        }
        let Some(font) = crate::platform::fonts::with_letter(letter) else { return self.misses += 1 };
        if self.added.iter().any(|added| std::sync::Arc::ptr_eq(&added.bytes, &font.bytes)) {
            return;
        }
        let data = egui::FontData { index: font.index, ..egui::FontData::from_owned(font.bytes.to_vec()) };
        let families = [egui::FontFamily::Proportional, egui::FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        context.add_font(FontInsert::new(&format!("system {}", self.added.len()), data, families.into()));
        context.request_repaint();
        self.added.push(font);
    }
}
