//! What is written on a picture: a title, numbered dots, labels, lengths, a scale bar, the cards and the callouts.

use glam::Vec2;
use image::RgbaImage;

use super::callouts::{self, PlacedCallout, Subject, area_of, in_frame, is_covered};
use super::cards;
use super::sheet::{Area, PLATE, Sheet};
use super::text::wrapped;
use crate::level::{Kind, Object};
use crate::tools::names::ClassNames;
use crate::tools::search::{Marked, marked};
use crate::view::rules::legend::{Entry, Swatch};
use crate::view::rules::{Scene, colours, grid};
use crate::view::saved::{CalloutTarget, PictureOptions};
use crate::view::{GridView, Labels};

const MAX_LABELS: usize = 150;
/// With more dots than this, their numbers would hide the map.
const MAX_NUMBERS: usize = 400;
const MAX_TITLE_LETTERS: usize = 200;

/// What to write on one picture.
pub struct Annotation<'a> {
    pub scene: &'a Scene<'a>,
    pub options: &'a PictureOptions,
    pub names: &'a ClassNames,
    /// Says which half of a comparison this is.
    pub caption: Option<&'a str>,
    pub inset: Option<&'a RgbaImage>,
}

/// The dot on one marked instance.
struct Dot<'a> {
    mark: &'a Marked<'a>,
    point: Vec2,
    is_behind: bool,
}

impl Annotation<'_> {
    /// Returns where each callout went. One whose subject is out of frame has no place.
    pub fn write_on(&self, image: &mut RgbaImage) -> Vec<Option<PlacedCallout>> {
        let Self { scene, options, names, caption, .. } = *self;
        let mut sheet = Sheet::new(image, options.typeface);
        let marks = marked(scene.level, &options.marks);
        let dots = dots(scene, &marks, sheet.size);
        let subjects: Vec<Option<Subject>> =
            options.callouts.iter().map(|callout| Subject::of(&sheet, scene, callout.target)).collect();
        heading(&mut sheet, scene, options, names, &marks, caption);
        let has_hollow_dots =
            dots.iter().any(|dot| dot.is_behind) || subjects.iter().flatten().any(|own| own.is_behind);
        self.lower_corners(&mut sheet, has_hollow_dots);

        // The dots claim their room first and are drawn last, so nothing covers one.
        let dot_size = Vec2::splat(0.9 * sheet.em);
        sheet.taken.extend(dots.iter().take(8 * MAX_NUMBERS).map(|dot| Area::around(dot.point, dot_size)));
        sign_captions(&mut sheet, scene);
        sheet.taken.extend(subjects.iter().flatten().map(|subject| subject.area));
        let placed = callouts::draw(&mut sheet, &options.callouts, &subjects);
        if dots.len() <= MAX_NUMBERS {
            for dot in &dots {
                beside(&mut sheet, dot.point, &dot.mark.number.to_string(), colours::of_mark(dot.mark.class), 8);
            }
        }
        lengths(&mut sheet, scene);
        labels(&mut sheet, scene, options.labels, names, &marks);
        for dot in dots {
            sheet.marker(dot.point, colours::of_mark(dot.mark.class), dot.is_behind);
        }
        placed
    }

    /// The scale bar and the legend on the left, and the inset on the right.
    fn lower_corners(&self, sheet: &mut Sheet, has_hollow_dots: bool) {
        let scene = self.scene;
        let left_top = match scene.view.camera.ortho {
            Some(height) => scale_bar(sheet, height),
            None => sheet.size.y,
        };
        let right_top = match self.inset {
            Some(picture) => cards::inset(sheet, picture),
            None => sheet.size.y,
        };
        if self.options.legend {
            let mut legend = scene.legend(sheet.size.x / sheet.size.y);
            if let Some(object) = scene.view.selection.first().and_then(|&id| scene.level.object(id)) {
                // The legend knows an object only by its id.
                for entry in legend.entries.iter_mut().filter(|entry| entry.text == object.id.to_string()) {
                    entry.text = self.names.label(scene.level.game(), object);
                }
            }
            if has_hollow_dots {
                let text = "Hollow: behind something".to_owned();
                legend.entries.push(Entry { swatch: Swatch::HollowDot, colour: colours::WHITE, text });
            }
            cards::legend(sheet, &legend, left_top);
        } else if matches!(scene.view.occlusion.grid, GridView::Slice | GridView::Heat) {
            heat_range(sheet, scene, right_top);
        }
    }
}

fn dots<'a>(scene: &Scene, marks: &'a [Marked<'a>], size: Vec2) -> Vec<Dot<'a>> {
    let dot = |mark: &'a Marked<'a>| {
        let point = in_frame(scene, mark.object.position(), size)?;
        // Its position is at its feet, which are often just under the ground.
        let bounds = mark.object.bounds;
        let tried = if bounds.is_empty() {
            [mark.object.position(); 2]
        } else {
            [bounds.centre(), bounds.centre().with_z(bounds.max.z)]
        };
        let is_behind = tried.into_iter().all(|point| is_covered(scene, point, size, Some(mark.object)));
        Some(Dot { mark, point, is_behind })
    };
    marks.iter().filter_map(dot).collect()
}

/// Names the frozen camera and what blocks its line of sight, and keeps later text off those signs.
fn sign_captions(sheet: &mut Sheet, scene: &Scene) {
    let signs = scene.signs();
    let landed: Vec<_> = signs
        .captions
        .iter()
        .filter_map(|caption| Some((in_frame(scene, caption.point, sheet.size)?, caption)))
        .collect();
    let dot_size = Vec2::splat(0.9 * sheet.em);
    sheet.taken.extend(landed.iter().map(|&(point, _)| Area::around(point, dot_size)));
    sheet.taken.extend(area_of(scene, &signs.cone_corners, sheet.size));
    if let Some(line) = scene.shown_sight_line() {
        const STEPS: u8 = 64;
        let points = (0..=STEPS).map(|step| line.eye.lerp(line.target, f32::from(step) / f32::from(STEPS)));
        let size = sheet.size;
        sheet
            .taken
            .extend(points.filter_map(|point| Some(Area::around(in_frame(scene, point, size)?, Vec2::splat(4.0)))));
        let subject = scene.view.selection.first().and_then(|&id| Subject::of(sheet, scene, CalloutTarget::Object(id)));
        sheet.taken.extend(subject.map(|subject| subject.area));
    }
    for (point, caption) in landed {
        beside(sheet, point, &caption.text, colours::WHITE, 12);
    }
}

fn heading(
    sheet: &mut Sheet,
    scene: &Scene,
    options: &PictureOptions,
    names: &ClassNames,
    marks: &[Marked],
    caption: Option<&str>,
) {
    let mut line = Vec2::splat(sheet.em / 2.0);
    let is_marked_map = scene.view.camera.ortho.is_some() && !options.marks.is_empty();
    let title = if options.title.is_empty() && is_marked_map { scene.level.name() } else { &options.title };
    if !title.is_empty() {
        let em = sheet.em;
        sheet.em = (1.5 * em).round();
        let title: String = title.chars().take(MAX_TITLE_LETTERS).collect();
        for row in wrapped(&title.replace(char::is_control, " "), sheet.size.x - 2.0 * sheet.em, |row| sheet.width(row))
        {
            line.y += sheet.text(line, &row, colours::WHITE).y + 2.0;
        }
        sheet.em = em;
    }
    if let Some(caption) = caption {
        line.y += sheet.text(line, caption, colours::WHITE).y + 2.0;
    }
    for (number, class) in options.marks.iter().enumerate().take(64) {
        let own: Vec<&Marked> = marks.iter().filter(|mark| mark.class == number).collect();
        let kind = class.kind.or(own.first().map(|mark| mark.object.id.kind)).unwrap_or(Kind::Moby);
        let name = names
            .get(scene.level.game(), kind, class.class)
            .map_or(format!("{kind} class {}", class.class), str::to_owned);
        line.y += sheet.text(line, &format!("● {name}: {}", own.len()), colours::of_mark(number)).y + 2.0;
    }
}

/// Writes in the nearest free room within `steps` lines of a point, with a line to it from further off.
fn beside(sheet: &mut Sheet, point: Vec2, text: &str, colour: colours::Rgb, steps: u8) {
    let Some(room) = sheet.rooms_around(point, sheet.extent(text), steps).find(|room| sheet.is_free(room.area)) else {
        return;
    };
    if room.step > 0 {
        sheet.line(point, room.edge, sheet.em / 24.0, colour);
    }
    sheet.text(room.area.corner, text, colour);
}

fn lengths(sheet: &mut Sheet, scene: &Scene) {
    for leg in scene.view.tape.windows(2) {
        if let Some(middle) = in_frame(scene, leg[0].midpoint(leg[1]), sheet.size) {
            beside(sheet, middle, &format!("{:.2}", leg[0].distance(leg[1])), colours::TAPE, 3);
        }
    }
}

/// With marks, only what is marked gets a label.
fn labels(sheet: &mut Sheet, scene: &Scene, which: Labels, names: &ClassNames, marks: &[Marked]) {
    let (level, camera) = (scene.level, scene.view.camera);
    let is_wanted = |object: &&Object| {
        let kind = object.id.kind;
        let is_listed = kind == Kind::Moby || (which == Labels::All && !matches!(kind, Kind::Tfrag | Kind::Shrub));
        is_listed && (scene.shows_mesh(object) || scene.shows_outline(object))
    };
    let mut objects: Vec<&Object> = match which {
        Labels::None => return,
        Labels::Selection => scene.selected().map(|ordinal| &level.objects[ordinal]).collect(),
        _ if !marks.is_empty() => {
            for mark in marks.iter().take(MAX_LABELS) {
                if let Some(point) = in_frame(scene, mark.object.position(), sheet.size) {
                    beside(sheet, point, &names.label(level.game(), mark.object), colours::WHITE, 3);
                }
            }
            return;
        }
        Labels::Mobys | Labels::All => level.objects.iter().filter(is_wanted).collect(),
    };
    objects.retain(|object| !object.bounds.is_empty());
    let distance = |object: &Object| object.bounds.centre().distance(camera.eye);
    objects.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

    let most = sheet.taken.len() + MAX_LABELS;
    for object in objects {
        let Some(middle) = in_frame(scene, object.bounds.centre(), sheet.size) else { continue };
        // On top, where it does not cover what it names.
        let point = in_frame(scene, object.bounds.centre().with_z(object.bounds.max.z), sheet.size).unwrap_or(middle);
        let text = names.label(level.game(), object);
        let size = sheet.extent(&text);
        let corner = (point - Vec2::new(size.x / 2.0, size.y + sheet.em / 2.0)).min(sheet.size - size).max(Vec2::ZERO);
        let is_in_sight = || {
            let ray = camera.ray(middle, sheet.size);
            let own = (object.bounds.centre() - ray.origin).length() - object.bounds.radius().min(1.0);
            scene.pick_surface(ray).is_none_or(|hit| hit.id == object.id || hit.distance > own)
        };
        if sheet.taken.len() < most
            && sheet.is_free(Area { corner, size: size.min(sheet.size) })
            && (which == Labels::Selection || is_in_sight())
        {
            sheet.dot(point, sheet.em * 0.2, colours::WHITE);
            sheet.text(corner, &text, colours::WHITE);
        }
    }
}

/// Returns the height of its upper edge.
fn scale_bar(sheet: &mut Sheet, units_high: f32) -> f32 {
    let pixels_per_unit = sheet.size.y / units_high;
    let room = sheet.size.x / 5.0 / pixels_per_unit;
    let power = 10_f32.powf(room.log10().floor());
    let units = [5.0, 2.0].map(|step| step * power).into_iter().find(|&units| units <= room).unwrap_or(power);
    let bar = Area {
        corner: Vec2::new(sheet.em, sheet.size.y - sheet.em),
        size: Vec2::new(units * pixels_per_unit, sheet.em / 3.0),
    };
    sheet.fill(Area { corner: bar.corner - 1.0, size: bar.size + 2.0 }, PLATE);
    sheet.fill(bar, [255; 4]);
    let text = format!(
        "{units:.*} {}",
        (-power.log10()).round().max(0.0) as usize,
        if units == 1.0 { "unit" } else { "units" }
    );
    let corner = bar.corner - Vec2::new(1.0, sheet.extent(&text).y + 1.0);
    sheet.text(corner, &text, colours::WHITE);
    corner.y
}

/// Coloured cells mean nothing without their scale, so a picture with no legend gets this much.
fn heat_range(sheet: &mut Sheet, scene: &Scene, bottom: f32) {
    let Some(occlusion) = &scene.level.occlusion else { return };
    let range = grid::cost_range(&occlusion.grid, scene.loaded.mask_costs(), |cost| cost.triangles);
    let text = format!("{} to {} triangles", range.start(), range.end());
    let extent = sheet.extent(&text);
    let corner = Vec2::new(sheet.size.x, bottom) - extent - sheet.em;
    sheet.text(corner, &text, colours::WHITE);
    cards::heat_bar(sheet, Area { corner: corner + Vec2::Y * extent.y, size: Vec2::new(extent.x, sheet.em / 2.0) });
}
