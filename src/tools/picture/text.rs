//! Turns a line of text, in any script, into glyphs and their places.

use std::ops::Range;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, OutlinedGlyph, ScaleFont};
use glam::Vec2;
use harfrust::{Direction, ShaperData, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;

use crate::platform::fonts::{self, SystemFont};
use crate::view::saved::Typeface;

/// A font that is compiled in, with the tables that shaping prepares from it.
struct BuiltIn {
    bytes: &'static [u8],
    shaping: ShaperData,
}

impl BuiltIn {
    fn of(typeface: Typeface) -> &'static Self {
        static SANS: LazyLock<BuiltIn> = LazyLock::new(|| BuiltIn::new(damascene_fonts_inter::INTER_VARIABLE));
        static MONO: LazyLock<BuiltIn> = LazyLock::new(|| BuiltIn::new(epaint_default_fonts::HACK_REGULAR));
        match typeface {
            Typeface::Sans => &SANS,
            Typeface::Mono => &MONO,
        }
    }

    fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, shaping: ShaperData::new(&harfrust::FontRef::new(bytes).expect("the font is compiled in")) }
    }

    fn font(&self) -> FontRef<'static> {
        FontRef::try_from_slice(self.bytes).expect("the font is compiled in")
    }
}

/// Letters in a row that one font has.
struct Run {
    range: Range<usize>,
    /// `None` for the built-in one.
    fallback: Option<SystemFont>,
}

/// One line of text, set from its top left corner.
pub struct TextLine {
    runs: Vec<PlacedRun>,
    built_in: &'static BuiltIn,
    /// Pixels in the font's em square.
    font_size: f32,
    ascent: f32,
    pub width: f32,
}

struct PlacedRun {
    fallback: Option<SystemFont>,
    /// Each with its offset from the start of the baseline.
    glyphs: Vec<(GlyphId, Vec2)>,
}

impl TextLine {
    /// `height` runs from the top of the tallest letter to the bottom of the deepest. A letter that the typeface lacks
    /// comes from the system's fonts.
    pub fn new(text: &str, typeface: Typeface, height: f32) -> Self {
        let built_in = BuiltIn::of(typeface);
        let font = built_in.font();
        let font_size = height * font.units_per_em().unwrap_or(1.0) / font.height_unscaled();
        let mut line =
            Self { runs: Vec::new(), built_in, font_size, ascent: font.as_scaled(height).ascent(), width: 0.0 };
        if text.is_empty() {
            return line;
        }
        // The bidirectional algorithm takes one paragraph, and these would start another.
        let text = &text.replace(|letter: char| letter.is_control() || letter == '\u{2029}', " ");
        let (levels, directed_runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for directed in directed_runs {
            let is_right_to_left = levels[directed.start].is_rtl();
            let text = &text[directed];
            let mut runs = runs_by_font(text, &font);
            if is_right_to_left {
                runs.reverse();
            }
            for run in runs {
                line.append(&text[run.range], run.fallback, is_right_to_left);
            }
        }
        line
    }

    fn append(&mut self, text: &str, fallback: Option<SystemFont>, is_right_to_left: bool) {
        let (bytes, index) = fallback.as_ref().map_or((self.built_in.bytes, 0), |font| (&font.bytes[..], font.index));
        let Ok(font) = harfrust::FontRef::from_index(bytes, index) else { return };
        let own_shaping = fallback.is_some().then(|| ShaperData::new(&font));
        let shaper = own_shaping.as_ref().unwrap_or(&self.built_in.shaping).shaper(&font).build();

        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        let shaped = shaper.shape(buffer, &[]);

        let scale = self.font_size / shaper.units_per_em() as f32;
        let mut glyphs = Vec::new();
        for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let offset = Vec2::new(position.x_offset as f32, -position.y_offset as f32) * scale;
            glyphs.push((GlyphId(info.glyph_id as u16), offset + Vec2::X * self.width));
            self.width += position.x_advance as f32 * scale;
        }
        self.runs.push(PlacedRun { fallback, glyphs });
    }

    /// The shapes to fill, for a line whose top left corner is here.
    pub fn outlines(&self, corner: Vec2) -> Vec<OutlinedGlyph> {
        // A baseline on a whole pixel keeps the letters crisp.
        let start = Vec2::new(corner.x, (corner.y + self.ascent).round());
        let mut outlines = Vec::new();
        for run in &self.runs {
            let font = run.fallback.as_ref().and_then(SystemFont::font).unwrap_or_else(|| self.built_in.font());
            let height = self.font_size * font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
            for &(id, offset) in &run.glyphs {
                let position = start + offset;
                outlines.extend(font.outline_glyph(id.with_scale_and_position(height, (position.x, position.y))));
            }
        }
        outlines
    }
}

fn runs_by_font(text: &str, built_in: &FontRef) -> Vec<Run> {
    let has = |font: &FontRef, letter: char| font.glyph_id(letter).0 != 0;
    let mut runs: Vec<Run> = Vec::new();
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        // Spaces, marks and joiners stay with the letters before them, or a word would be shaped in pieces.
        let continues = |run: &Run| match run.fallback.as_ref().and_then(SystemFont::font) {
            Some(font) => has(&font, letter) && !letter.is_ascii_alphanumeric(),
            None => has(built_in, letter),
        };
        match runs.last_mut() {
            Some(run) if continues(run) => run.range.end = end,
            _ if has(built_in, letter) => runs.push(Run { range: at..end, fallback: None }),
            _ => runs.push(Run { range: at..end, fallback: fonts::with_letter(letter) }),
        }
    }
    runs
}

/// Breaks text into lines no wider than `width`, between words where it can. A line break in the text is kept.
pub fn wrapped(text: &str, width: f32, measure: impl Fn(&str) -> f32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split(|letter: char| letter.is_whitespace() || letter.is_control()) {
            let longer = format!("{line} {word}");
            if !line.is_empty() && measure(&longer) <= width {
                line = longer;
                continue;
            }
            if !line.is_empty() {
                lines.push(std::mem::take(&mut line));
            }
            if measure(word) <= width {
                line = word.to_owned();
                continue;
            }
            // Some scripts have no spaces.
            for letter in word.chars() {
                if !line.is_empty() && measure(&format!("{line}{letter}")) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    lines
}
