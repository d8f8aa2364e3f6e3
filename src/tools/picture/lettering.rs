//! Text, dots and bars on a picture, and a record of the room that they take.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::Vec2;
use image::{Pixel, Rgba, RgbaImage};

use crate::platform::fonts;
use crate::view::rules::colours::{self, Rgb};

pub const PLATE: [u8; 4] = [16, 18, 24, 200];

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { corner: centre - size / 2.0, size }
    }

    fn overlaps(self, other: Self) -> bool {
        self.corner.cmplt(other.corner + other.size).all() && other.corner.cmplt(self.corner + self.size).all()
    }
}

/// A picture that is being written on, and the room that is already taken.
pub struct Sheet<'a> {
    image: &'a mut RgbaImage,
    font: FontRef<'static>,
    pub size: Vec2,
    /// The height of text, which every other measure follows.
    pub em: f32,
    pub taken: Vec<Area>,
}

impl<'a> Sheet<'a> {
    pub fn new(image: &'a mut RgbaImage) -> Self {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the font is compiled in");
        let size = Vec2::new(image.width() as f32, image.height() as f32);
        Self { image, font, size, em: (size.min_element() / 50.0).max(13.0).round(), taken: Vec::new() }
    }

    pub fn is_free(&self, area: Area) -> bool {
        area.corner.cmpge(Vec2::ZERO).all()
            && (area.corner + area.size).cmple(self.size).all()
            && !self.taken.iter().any(|taken| taken.overlaps(area))
    }

    /// Runs `with` on the font that has a letter.
    fn font_for<T>(&self, letter: char, with: impl FnOnce(&FontRef) -> T) -> T {
        let fallback = (self.font.glyph_id(letter).0 == 0).then(|| fonts::with_letter(letter)).flatten();
        with(fallback.as_ref().and_then(|fallback| fallback.font()).as_ref().unwrap_or(&self.font))
    }

    pub fn width(&self, text: &str, em: f32) -> f32 {
        text.chars()
            .map(|letter| self.font_for(letter, |font| font.as_scaled(em).h_advance(font.glyph_id(letter))))
            .sum()
    }

    /// Of the plate that [`Self::text`] draws.
    pub fn extent(&self, text: &str) -> Vec2 {
        Vec2::new(self.width(text, self.em) + self.em * 0.6, self.em * 1.35).ceil()
    }

    /// On a dark plate, whose size is returned.
    pub fn text(&mut self, corner: Vec2, text: &str, colour: Rgb) -> Vec2 {
        let area = Area { corner: corner.round(), size: self.extent(text) };
        self.fill(area, PLATE);
        self.taken.push(area);
        self.letters(area.corner + self.em * Vec2::new(0.3, 0.17), text, self.em, colour);
        area.size
    }

    pub fn letters(&mut self, corner: Vec2, text: &str, em: f32, colour: Rgb) {
        let mut pen = ab_glyph::point(corner.x, (corner.y + self.font.as_scaled(em).ascent()).round());
        for letter in text.chars() {
            if let Some(glyph) =
                self.font_for(letter, |font| font.outline_glyph(font.glyph_id(letter).with_scale_and_position(em, pen)))
            {
                let origin = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    self.blend(
                        Vec2::new(origin.x + x as f32, origin.y + y as f32),
                        colours::with_alpha(colour, (cover * 255.0) as u8),
                    )
                });
            }
            pen.x += self.width(letter.encode_utf8(&mut [0; 4]), em);
        }
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, colour: Rgb) {
        for point in
            pixels(Area { corner: centre.floor() - radius.ceil(), size: Vec2::splat(2.0 * radius.ceil() + 1.0) })
        {
            let cover = (radius + 0.5 - centre.distance(point + 0.5)).clamp(0.0, 1.0);
            self.blend(point, colours::with_alpha(colour, (cover * 255.0) as u8));
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, colour: Rgb) {
        let steps = from.distance(to).ceil().max(1.0);
        for step in 0..=steps as u32 {
            self.dot(from.lerp(to, step as f32 / steps), self.em / 24.0, colour);
        }
    }

    pub fn fill(&mut self, area: Area, colour: [u8; 4]) {
        pixels(Area { corner: area.corner.round(), size: area.size.round() })
            .for_each(|point| self.blend(point, colour));
    }

    fn blend(&mut self, point: Vec2, colour: [u8; 4]) {
        if point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size).all() {
            let pixel = self.image.get_pixel_mut(point.x as u32, point.y as u32);
            let was_opaque = pixel[3] == u8::MAX;
            pixel.blend(&Rgba(colour));
            // The library rounds alpha down.
            pixel[3] |= if was_opaque { u8::MAX } else { 0 };
        }
    }
}

fn pixels(Area { corner, size }: Area) -> impl Iterator<Item = Vec2> {
    (0..size.y as u32).flat_map(move |y| (0..size.x as u32).map(move |x| corner + Vec2::new(x as f32, y as f32)))
}
