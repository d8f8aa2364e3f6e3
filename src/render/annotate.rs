//! Text and marks on a finished picture: labels, dots, captions, a scale bar and a legend.

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::Vec2;
use image::{Pixel, Rgba, RgbaImage};

use crate::Game;
use crate::level::{Kind, Object};
use crate::names::ClassNames;
use crate::scene::colours::{self, Rgb};
use crate::scene::{Scene, grid};
use crate::view::saved::PictureOptions;
use crate::view::{GridView, Labels};

const PLATE: [u8; 4] = [16, 18, 24, 200];
const MOST_LABELS: usize = 150;

/// Such as `Crate (moby:12)`.
pub fn label_of(object: &Object, game: Game, names: &ClassNames) -> String {
    names.of(game, object).map_or(object.id.to_string(), |name| format!("{name} ({})", object.id))
}

pub(super) struct Annotator<'a> {
    image: &'a mut RgbaImage,
    font: FontRef<'static>,
    size: Vec2,
    /// The height of text, which every other measure follows.
    em: f32,
    /// The corners of the text so far.
    taken: Vec<[Vec2; 2]>,
}

impl<'a> Annotator<'a> {
    pub fn new(image: &'a mut RgbaImage) -> Self {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the font is compiled in");
        let size = Vec2::new(image.width() as f32, image.height() as f32);
        Self { image, font, size, em: (size.min_element() / 50.0).max(13.0).round(), taken: Vec::new() }
    }

    pub fn annotate(&mut self, scene: &Scene, options: &PictureOptions, names: &ClassNames, caption: Option<&str>) {
        let mut line = Vec2::splat(self.em / 2.0);
        if let Some(caption) = caption {
            line.y += self.text(line, caption, colours::WHITE).y + 2.0;
        }
        for (number, class) in options.marks.iter().enumerate() {
            let model = class.find(scene.level).map(|model| &scene.level.models[model]);
            let kind = class.kind.or(model.map(|model| model.kind)).unwrap_or(Kind::Moby);
            let objects = scene.level.of_kind(kind).iter().filter(|object| object.class == Some(class.class));
            let (colour, size) = (colours::of_mark(number), self.size);
            for point in objects.clone().filter_map(|object| scene.view.camera.project(object.position(), size)) {
                self.dot(point, self.em * 0.42, [0; 3]);
                self.dot(point, self.em * 0.3, colour);
            }
            let name = names.get(scene.level.game(), kind, class.class);
            let name = name.map_or(format!("{kind} class {}", class.class), str::to_owned);
            line.y += self.text(line, &format!("● {name}: {}", objects.count()), colour).y + 2.0;
        }
        if let Some(height) = scene.view.camera.ortho {
            self.scale_bar(self.size.y / height);
        }
        if matches!(scene.view.occlusion.grid, GridView::Slice | GridView::Heat) {
            self.heat_legend(scene);
        }
        self.labels(scene, options.labels, names);
    }

    fn labels(&mut self, scene: &Scene, which: Labels, names: &ClassNames) {
        let (level, camera) = (scene.level, scene.view.camera);
        let is_wanted = |&place: &usize| {
            let kind = level.objects[place].id.kind;
            let is_listed = kind == Kind::Moby || (which == Labels::All && !matches!(kind, Kind::Tfrag | Kind::Shrub));
            is_listed && scene.shown.is_seen(level, place, scene.view.occlusion.culled)
        };
        let places: Vec<usize> = match which {
            Labels::None => return,
            Labels::Selection => scene.selected().collect(),
            Labels::Mobys | Labels::All => (0..level.objects.len()).filter(is_wanted).collect(),
        };
        let objects = places.into_iter().map(|place| &level.objects[place]);
        let mut objects: Vec<_> = objects.filter(|object| !object.bounds.is_empty()).collect();
        let distance = |object: &Object| object.bounds.centre().distance(camera.eye);
        objects.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for object in objects {
            let in_frame =
                |at| camera.project(at, self.size).filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all());
            let Some(middle) = in_frame(object.bounds.centre()) else { continue };
            // On top, where it does not cover what it names.
            let point = in_frame(object.bounds.centre().with_z(object.bounds.max.z)).unwrap_or(middle);
            let text = label_of(object, level.game(), names);
            let extent = self.extent(&text);
            let corner =
                (point - Vec2::new(extent.x / 2.0, extent.y + self.em / 2.0)).min(self.size - extent).max(Vec2::ZERO);
            let overlaps = |[low, high]: &[Vec2; 2]| corner.cmplt(*high).all() && (corner + extent).cmpgt(*low).all();
            let is_in_sight = || {
                let ray = camera.ray(middle, self.size);
                let own = (object.bounds.centre() - ray.origin).length() - object.bounds.radius().min(1.0);
                scene.pick_surface(ray).is_none_or(|hit| hit.id == object.id || hit.distance > own)
            };
            let has_room = self.taken.len() < MOST_LABELS && !self.taken.iter().any(overlaps);
            if has_room && (which == Labels::Selection || is_in_sight()) {
                self.dot(point, self.em * 0.2, colours::WHITE);
                self.text(corner, &text, colours::WHITE);
            }
        }
    }

    fn scale_bar(&mut self, pixels_per_unit: f32) {
        let room = self.size.x / 5.0 / pixels_per_unit;
        let power = 10_f32.powf(room.log10().floor());
        let units = [5.0, 2.0].map(|step| step * power).into_iter().find(|&units| units <= room).unwrap_or(power);
        let corner = Vec2::new(self.em, self.size.y - self.em);
        let length = units * pixels_per_unit;
        self.fill(corner - 1.0, Vec2::new(length + 2.0, self.em / 3.0 + 2.0), PLATE);
        self.fill(corner, Vec2::new(length, self.em / 3.0), [255; 4]);
        let text = format!(
            "{units:.*} {}",
            (-power.log10()).round().max(0.0) as usize,
            if units == 1.0 { "unit" } else { "units" }
        );
        self.text(corner - Vec2::new(1.0, self.extent(&text).y + 1.0), &text, colours::WHITE);
    }

    fn heat_legend(&mut self, scene: &Scene) {
        let Some(occlusion) = &scene.level.occlusion else { return };
        let range = grid::cost_range(&occlusion.grid, scene.lookups.mask_costs(scene.level), |cost| cost.triangles);
        let text = format!("{} to {} triangles", range.start(), range.end());
        let extent = self.extent(&text);
        let corner = self.size - extent - self.em;
        self.text(corner, &text, colours::WHITE);
        for x in (0..extent.x as u32).map(|x| x as f32) {
            let colour = colours::with_alpha(colours::heat(x / extent.x), 255);
            self.fill(corner + Vec2::new(x, extent.y), Vec2::new(1.0, self.em / 2.0), colour);
        }
    }

    fn extent(&self, text: &str) -> Vec2 {
        let font = self.font.as_scaled(self.em);
        let width: f32 = text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
        Vec2::new(width + self.em * 0.6, self.em * 1.35).ceil()
    }

    /// On a dark plate, whose size is returned.
    fn text(&mut self, corner: Vec2, text: &str, colour: Rgb) -> Vec2 {
        let (corner, extent, font) = (corner.round(), self.extent(text), self.font.clone());
        self.fill(corner, extent, PLATE);
        self.taken.push([corner, corner + extent]);
        let font = font.as_scaled(self.em);
        let mut pen = ab_glyph::point(corner.x + self.em * 0.3, (corner.y + self.em * 0.17 + font.ascent()).round());
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(self.em, pen)) {
                let origin = glyph.px_bounds().min;
                glyph.draw(|x, y, cover| {
                    let point = Vec2::new(origin.x + x as f32, origin.y + y as f32);
                    self.blend(point, colours::with_alpha(colour, (cover * 255.0) as u8));
                });
            }
            pen.x += font.h_advance(id);
        }
        extent
    }

    fn dot(&mut self, centre: Vec2, radius: f32, colour: Rgb) {
        for point in pixels(centre.floor() - radius.ceil(), Vec2::splat(2.0 * radius.ceil() + 1.0)) {
            let cover = (radius + 0.5 - centre.distance(point + 0.5)).clamp(0.0, 1.0);
            self.blend(point, colours::with_alpha(colour, (cover * 255.0) as u8));
        }
    }

    fn fill(&mut self, corner: Vec2, size: Vec2, colour: [u8; 4]) {
        pixels(corner.round(), size.round()).for_each(|point| self.blend(point, colour));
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

fn pixels(corner: Vec2, size: Vec2) -> impl Iterator<Item = Vec2> {
    (0..size.y as u32).flat_map(move |y| (0..size.x as u32).map(move |x| corner + Vec2::new(x as f32, y as f32)))
}
