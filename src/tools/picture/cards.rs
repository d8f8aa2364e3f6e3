//! The cards in a picture's lower corners: the legend, and the inset of what the game draws.

use std::ops::RangeInclusive;

use glam::Vec2;
use image::RgbaImage;

use super::sheet::{Area, Sheet};
use crate::base::phrases::grouped;
use crate::view::rules::colours::{self, Rgb};
use crate::view::rules::legend::{Entry, Legend, Swatch};

/// Darker than a label's plate, so that the swatches on it keep their colours.
pub const CARD: [u8; 4] = [16, 18, 24, 232];
const INSET_CAPTION: &str = "What the game draws";
const HEAT_CAPTION: &str = "Triangles drawn from each cell";
/// For the words that explain, beside the white of those that matter most.
const QUIET: Rgb = [206, 211, 222];

// These measures are in lines of text.
const MARGIN: f32 = 0.5;
const PADDING: f32 = 0.55;
const ROW: f32 = 1.25;
const SWATCH_ROOM: f32 = 1.3;

/// Draws the legend at the left, with its lower edge at `bottom`.
pub fn legend(sheet: &mut Sheet, legend: &Legend, bottom: f32) {
    let em = sheet.em;
    let mut widths: Vec<f32> = legend.entries.iter().map(|entry| SWATCH_ROOM * em + sheet.width(&entry.text)).collect();
    widths.extend(legend.summary.as_deref().map(|summary| sheet.width(summary)));
    if legend.heat.is_some() {
        // The caption, the bar and the figures take a row each.
        widths.extend([sheet.width(HEAT_CAPTION); 3]);
    }
    let Some(width) = widths.iter().copied().reduce(f32::max) else { return };
    let height = (ROW * widths.len() as f32 - (ROW - 1.0)) * em;
    let size = (Vec2::new(width, height) + 2.0 * PADDING * em).ceil();
    let card = Area { corner: Vec2::new(MARGIN * em, bottom - MARGIN * em - size.y).round(), size };
    sheet.plate(card, CARD);

    let mut row = card.corner + PADDING * em;
    if let Some(summary) = &legend.summary {
        sheet.letters(row, summary, colours::WHITE);
        row.y += ROW * em;
    }
    for entry in &legend.entries {
        swatch(sheet, row + Vec2::new(0.42, 0.52) * em, entry);
        sheet.letters(row + Vec2::X * SWATCH_ROOM * em, &entry.text, QUIET);
        row.y += ROW * em;
    }
    if let Some(range) = &legend.heat {
        heat_scale(sheet, row, width, range);
    }
}

fn swatch(sheet: &mut Sheet, centre: Vec2, entry: &Entry) {
    let em = sheet.em;
    let colour = colours::with_alpha(entry.colour, 255);
    let square = Area::around(centre.round(), Vec2::splat(2.0 * (0.38 * em).round()));
    match entry.swatch {
        Swatch::Fill => sheet.rounded(square, 0.15 * em, colour),
        Swatch::Line => sheet.fill(Area::around(centre, Vec2::new(square.size.x, (0.14 * em).ceil())), colour),
        Swatch::Outline => {
            sheet.rounded(square, 0.15 * em, colour);
            sheet.fill(square.padded(-(0.11 * em).round()), colours::with_alpha(colours::RIM, 255));
        }
        Swatch::Dot => sheet.marker(centre, entry.colour, false),
        Swatch::HollowDot => sheet.marker(centre, entry.colour, true),
    }
}

fn heat_scale(sheet: &mut Sheet, corner: Vec2, width: f32, range: &RangeInclusive<usize>) {
    let em = sheet.em;
    sheet.letters(corner, HEAT_CAPTION, QUIET);
    heat_bar(sheet, Area { corner: corner + Vec2::Y * (ROW + 0.2) * em, size: Vec2::new(width, 0.7 * em) });
    let figures = corner + Vec2::Y * 2.0 * ROW * em;
    let most = grouped(*range.end());
    sheet.letters(figures, &grouped(*range.start()), QUIET);
    sheet.letters(figures + Vec2::X * (width - sheet.width(&most)), &most, QUIET);
}

pub fn heat_bar(sheet: &mut Sheet, area: Area) {
    for x in (0..area.size.x as u32).map(|x| x as f32) {
        let stripe = Area { corner: area.corner + Vec2::X * x, size: Vec2::new(1.0, area.size.y) };
        sheet.fill(stripe, colours::with_alpha(colours::heat(x / area.size.x), 255));
    }
}

/// Draws the inset in the lower right corner, and returns the height of its upper edge.
pub fn inset(sheet: &mut Sheet, picture: &RgbaImage) -> f32 {
    let em = sheet.em;
    let frame = (0.25 * em).round();
    let picture_size = Vec2::new(picture.width() as f32, picture.height() as f32);
    let has_room_for_words = sheet.width(INSET_CAPTION) + frame <= picture_size.x;
    let caption_height = if has_room_for_words { (1.3 * em).round() } else { 0.0 };
    let size = picture_size + 2.0 * frame + Vec2::Y * caption_height;
    let card = Area { corner: (sheet.size - size - MARGIN * em).round(), size };
    sheet.plate(card, CARD);
    sheet.paste(card.corner + frame, picture);
    if has_room_for_words {
        let corner = card.corner + Vec2::new(2.0 * frame, frame + picture_size.y + 0.25 * em);
        sheet.letters(corner, INSET_CAPTION, colours::WHITE);
    }
    card.corner.y
}
