//! Text, dots and bars on a picture, and a record of the room that they take.

use std::f32::consts::TAU;

use glam::Vec2;
use image::{Pixel, Rgba, RgbaImage};

use super::text::TextLine;
use crate::view::rules::colours::{self, Rgb};
use crate::view::saved::Typeface;

/// The dark ground that text is written on.
pub const PLATE: [u8; 4] = [16, 18, 24, 200];

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { corner: centre - size / 2.0, size }
    }

    pub fn centre(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    /// Larger by a margin on every side.
    pub fn padded(self, margin: f32) -> Self {
        Self { corner: self.corner - margin, size: self.size + 2.0 * margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.corner.cmplt(other.corner + other.size).all() && other.corner.cmplt(self.corner + self.size).all()
    }

    /// The point of this area that is nearest to another point.
    pub fn nearest_to(self, point: Vec2) -> Vec2 {
        point.max(self.corner).min(self.corner + self.size)
    }
}

/// Free room near a point.
pub struct Room {
    pub area: Area,
    /// The steps outwards that it took to find. Room at step 0 touches the point.
    pub step: u8,
    /// Where a line from the point should end.
    pub edge: Vec2,
}

/// A picture that is being written on, and the room that is already taken.
pub struct Sheet<'a> {
    image: &'a mut RgbaImage,
    typeface: Typeface,
    pub size: Vec2,
    /// The height of text, which every other measure follows.
    pub em: f32,
    pub taken: Vec<Area>,
}

impl<'a> Sheet<'a> {
    pub fn new(image: &'a mut RgbaImage, typeface: Typeface) -> Self {
        let size = Vec2::new(image.width() as f32, image.height() as f32);
        // A proportional face is narrower, so it can be taller.
        let lines_in_a_picture = if typeface == Typeface::Mono { 50.0 } else { 36.0 };
        let em = (size.min_element() / lines_in_a_picture).max(13.0).round();
        Self { image, typeface, size, em, taken: Vec::new() }
    }

    /// Whether an area is within the picture, and nothing has been written there.
    pub fn is_free(&self, area: Area) -> bool {
        area.corner.cmpge(Vec2::ZERO).all()
            && (area.corner + area.size).cmple(self.size).all()
            && !self.taken.iter().any(|taken| taken.overlaps(area))
    }

    /// The places for something of this size around a point, nearest first, up to `steps` lines of text away.
    pub fn rooms_around(&self, point: Vec2, size: Vec2, steps: u8) -> impl Iterator<Item = Room> + use<> {
        let em = self.em;
        (0..steps).flat_map(move |step| {
            let ways = 8 + 4 * u16::from(step);
            (0..ways).map(move |number| {
                let way = Vec2::from_angle(-TAU * f32::from(number) / f32::from(ways));
                let edge = point + way * em * (0.5 + 1.1 * f32::from(step));
                Room { area: Area::around(edge + way / way.abs().max_element() * (size / 2.0 + 1.0), size), step, edge }
            })
        })
    }

    pub fn width(&self, text: &str) -> f32 {
        TextLine::new(text, self.typeface, self.em).width
    }

    /// The size of the plate that [`Self::text`] draws.
    pub fn extent(&self, text: &str) -> Vec2 {
        Vec2::new(self.width(text) + self.em * 0.6, self.em * 1.35).ceil()
    }

    /// Writes on a dark plate, and returns the size of that.
    pub fn text(&mut self, corner: Vec2, text: &str, colour: Rgb) -> Vec2 {
        let area = Area { corner: corner.round(), size: self.extent(text) };
        self.plate(area, PLATE);
        self.letters(area.corner + self.em * Vec2::new(0.3, 0.17), text, colour);
        area.size
    }

    /// Fills an area with the ground for text, and takes its room.
    pub fn plate(&mut self, area: Area, colour: [u8; 4]) {
        let radius = if self.typeface == Typeface::Mono { 0.0 } else { (0.3 * self.em).round() };
        self.rounded(area, radius, colour);
        self.taken.push(area);
    }

    pub fn letters(&mut self, corner: Vec2, text: &str, colour: Rgb) {
        for glyph in TextLine::new(text, self.typeface, self.em).outlines(corner) {
            let origin = glyph.px_bounds().min;
            glyph.draw(|x, y, cover| {
                let point = Vec2::new(origin.x + x as f32, origin.y + y as f32);
                self.blend(point, colours::with_alpha(colour, (cover * 255.0) as u8));
            });
        }
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, colour: Rgb) {
        self.ring(centre, f32::NEG_INFINITY, radius, colour);
    }

    pub fn ring(&mut self, centre: Vec2, inner: f32, outer: f32, colour: Rgb) {
        let area = Area { corner: centre.floor() - outer.ceil(), size: Vec2::splat(2.0 * outer.ceil() + 1.0) };
        for point in self.pixels(area) {
            let distance = centre.distance(point + 0.5);
            let cover = ((outer - distance).min(distance - inner) + 0.5).clamp(0.0, 1.0);
            self.blend(point, colours::with_alpha(colour, (cover * 255.0) as u8));
        }
    }

    /// A marker with a dark rim. One that is behind something is hollow.
    pub fn marker(&mut self, centre: Vec2, colour: Rgb, is_behind: bool) {
        let em = self.em;
        if is_behind {
            self.ring(centre, 0.2 * em, 0.48 * em, [0; 3]);
            self.ring(centre, 0.27 * em, 0.41 * em, colour);
        } else {
            self.dot(centre, 0.42 * em, [0; 3]);
            self.dot(centre, 0.3 * em, colour);
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, colour: Rgb) {
        let steps = from.distance(to).ceil().max(1.0);
        for step in 0..=steps as u32 {
            self.dot(from.lerp(to, step as f32 / steps), radius, colour);
        }
    }

    pub fn fill(&mut self, area: Area, colour: [u8; 4]) {
        self.rounded(area, 0.0, colour);
    }

    pub fn rounded(&mut self, area: Area, radius: f32, [red, green, blue, alpha]: [u8; 4]) {
        let area = Area { corner: area.corner.round(), size: area.size.round() };
        let core = area.padded(-radius);
        for point in self.pixels(area) {
            let outside = core.nearest_to(point + 0.5).distance(point + 0.5);
            let cover = if outside == 0.0 { 1.0 } else { (radius + 0.5 - outside).clamp(0.0, 1.0) };
            self.blend(point, [red, green, blue, (f32::from(alpha) * cover) as u8]);
        }
    }

    pub fn paste(&mut self, corner: Vec2, picture: &RgbaImage) {
        image::imageops::replace(self.image, picture, corner.x as i64, corner.y as i64);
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

    /// The top left corner of each pixel of an area that is within the picture.
    fn pixels(&self, area: Area) -> impl Iterator<Item = Vec2> + use<> {
        let first = area.corner.max(Vec2::ZERO).as_uvec2();
        let end = (area.corner + area.size).min(self.size).as_uvec2();
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| Vec2::new(x as f32, y as f32)))
    }
}
