//! Text with a leader line to an object or a point. Callouts keep clear of each other and of their subjects.

use glam::{Vec2, Vec3};

use super::cards::CARD;
use super::sheet::{Area, Room, Sheet};
use super::text::wrapped;
use crate::format::mesh::Bounds;
use crate::level::Object;
use crate::level::sight_line::points_on;
use crate::view::rules::{Scene, colours, framing};
use crate::view::saved::{Callout, CalloutTarget};

/// A callout's text wraps at this many times its height.
const WRAP_WIDTH: f32 = 14.0;
/// How far a callout may stand from its subject, in lines of text. That reaches across a picture.
const MAX_STEPS: u8 = 40;
/// A leader shorter than this many lines would not read as one.
const MIN_STEPS: u8 = 2;
/// The points of an object that are tried for one that is in sight.
const ANCHOR_TRIES: usize = 64;
/// A subject that fills more of the picture than this, such as the ground, cannot be kept clear.
const MAX_SUBJECT_SHARE: f32 = 0.3;

/// Where a callout was drawn, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedCallout {
    /// The point that its leader ends at.
    pub anchor: Vec2,
    pub plate: Area,
    /// Whether something stands in front of its subject.
    pub is_behind: bool,
}

/// What a callout points at, as the picture shows it.
#[derive(Clone, Copy)]
pub struct Subject {
    anchor: Vec2,
    pub is_behind: bool,
    /// What no text should cover.
    pub area: Area,
}

impl Subject {
    /// `None` if it is out of frame, or the level lacks it.
    pub fn of(sheet: &Sheet, scene: &Scene, target: CalloutTarget) -> Option<Self> {
        match target {
            CalloutTarget::Point(point) => Self::at(sheet, scene, point),
            CalloutTarget::Object(id) => match scene.level.object(id) {
                Some(object) => Self::of_object(sheet, scene, &scene.current(object)),
                None => Self::at(sheet, scene, framing::bounds_of(scene.level, [&id])?.centre()),
            },
        }
    }

    fn at(sheet: &Sheet, scene: &Scene, point: Vec3) -> Option<Self> {
        let anchor = in_frame(scene, point, sheet.size)?;
        let is_behind = is_covered(scene, point, sheet.size, None);
        Some(Self { anchor, is_behind, area: Area::around(anchor, Vec2::splat(sheet.em)) })
    }

    fn of_object(sheet: &Sheet, scene: &Scene, object: &Object) -> Option<Self> {
        let mut points: Vec<Vec3> = points_on(scene.level, scene.loaded.rays(), object, ANCHOR_TRIES).collect();
        let middle = if object.bounds.is_empty() { object.position() } else { object.bounds.centre() };
        points.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        points.retain(|&point| in_frame(scene, point, sheet.size).is_some());
        let in_sight = points.iter().find(|&&point| !is_covered(scene, point, sheet.size, Some(object)));
        let anchor = in_frame(scene, *in_sight.or(points.first())?, sheet.size)?;

        let near_anchor = Area::around(anchor, Vec2::splat(sheet.em));
        let whole = area_of(scene, &object.bounds.corners(), sheet.size)
            .filter(|area| area.size.element_product() < MAX_SUBJECT_SHARE * sheet.size.element_product());
        Some(Self { anchor, is_behind: in_sight.is_none(), area: whole.unwrap_or(near_anchor) })
    }
}

/// Where a point lands in the picture. What a map's cut leaves out still has a place on it.
pub fn in_frame(scene: &Scene, point: Vec3, size: Vec2) -> Option<Vec2> {
    let camera = scene.view.camera;
    camera.project(camera.before_the_cut(point), size).filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all())
}

/// The rectangle around some points, if all are ahead of the camera.
pub fn area_of(scene: &Scene, points: &[Vec3], size: Vec2) -> Option<Area> {
    let camera = scene.view.camera;
    let landed: Option<Vec<Vec3>> =
        points.iter().map(|&point| Some(camera.project(camera.before_the_cut(point), size)?.extend(0.0))).collect();
    let bounds = Bounds::of(landed?);
    (!bounds.is_empty()).then(|| Area { corner: bounds.min.truncate(), size: bounds.size().truncate() })
}

/// Whether the picture shows something in front of a point. The object that the point is `on` does not count.
pub fn is_covered(scene: &Scene, point: Vec3, size: Vec2, on: Option<&Object>) -> bool {
    /// A point that was clicked lies on a surface, give or take rounding.
    const TOLERANCE: f32 = 0.25;
    let Some(pixel) = scene.view.camera.project(point, size) else { return false };
    let ray = scene.view.camera.ray(pixel, size);
    let Some(hit) = scene.pick_surface(ray) else { return false };
    on.is_none_or(|object| object.id != hit.id) && hit.distance < point.distance(ray.origin) - TOLERANCE
}

/// Draws each callout whose subject is in frame. The subjects must have taken their room already.
pub fn draw(sheet: &mut Sheet, callouts: &[Callout], subjects: &[Option<Subject>]) -> Vec<Option<PlacedCallout>> {
    let padding = sheet.em * Vec2::new(0.5, 0.3);
    let line_height = (1.15 * sheet.em).round();
    let wrap_width = (WRAP_WIDTH * sheet.em).min(0.6 * sheet.size.x);
    let texts: Vec<Vec<String>> =
        callouts.iter().map(|callout| wrapped(&callout.text, wrap_width, |line| sheet.width(line))).collect();

    // Those that the user placed go first, so that the rest keep clear of them.
    let mut order: Vec<usize> = (0..callouts.len()).collect();
    order.sort_by_key(|&number| callouts[number].offset.is_none());
    let mut placed: Vec<Option<PlacedCallout>> = vec![None; callouts.len()];
    for number in order {
        let Some(subject) = subjects[number] else { continue };
        let width = texts[number].iter().map(|line| sheet.width(line)).fold(sheet.em, f32::max);
        let height = texts[number].len().saturating_sub(1) as f32 * line_height + sheet.em;
        let size = (Vec2::new(width, height) + 2.0 * padding).ceil();
        let wanted = match callouts[number].offset {
            Some(offset) => Area::around(subject.anchor + offset * sheet.size.y, size),
            None => free_place(sheet, subject, size),
        };
        let plate = Area { corner: wanted.corner.min(sheet.size - size).max(Vec2::ZERO).round(), size };
        sheet.taken.push(plate);
        // A leader is thin, so small squares along it keep later text off it.
        sheet.taken.extend(along(plate, subject.anchor, sheet.em).map(|point| Area::around(point, Vec2::splat(2.0))));
        placed[number] = Some(PlacedCallout { anchor: subject.anchor, plate, is_behind: subject.is_behind });
    }

    for callout in placed.iter().flatten() {
        leader(sheet, callout);
    }
    for (callout, lines) in placed.iter().zip(&texts) {
        let Some(callout) = callout else { continue };
        sheet.plate(callout.plate, CARD);
        for (number, line) in lines.iter().enumerate() {
            sheet.letters(callout.plate.corner + padding + Vec2::Y * number as f32 * line_height, line, colours::WHITE);
        }
    }
    placed
}

/// The nearest free room whose leader crosses nothing, or failing that the nearest free room, or else any.
fn free_place(sheet: &Sheet, subject: Subject, size: Vec2) -> Area {
    let rooms = || sheet.rooms_around(subject.anchor, size, MAX_STEPS).filter(|room| room.step >= MIN_STEPS);
    let is_free = |room: &Room| sheet.is_free(room.area.padded(0.25 * sheet.em));
    let is_in_the_way =
        |area: &Area, point: Vec2| area.nearest_to(point) == point && area.nearest_to(subject.anchor) != subject.anchor;
    let has_clear_leader = |room: &Room| {
        along(room.area, subject.anchor, sheet.em)
            .all(|point| !sheet.taken.iter().any(|area| is_in_the_way(area, point)))
    };
    let room = rooms().find(|room| is_free(room) && has_clear_leader(room)).or_else(|| rooms().find(is_free));
    room.map_or(Area::around(subject.anchor - Vec2::Y * size.y, size), |room| room.area)
}

/// Points half a line apart, from a plate to its anchor.
fn along(plate: Area, anchor: Vec2, em: f32) -> impl Iterator<Item = Vec2> {
    let start = plate.nearest_to(anchor);
    let steps = (2.0 * start.distance(anchor) / em).ceil().max(1.0) as u32;
    (0..steps).map(move |step| start.lerp(anchor, step as f32 / steps as f32))
}

/// White with a dark rim. To something that is hidden it is dashed, and ends in a hollow dot.
fn leader(sheet: &mut Sheet, callout: &PlacedCallout) {
    let em = sheet.em;
    let start = callout.plate.nearest_to(callout.anchor);
    let way = (callout.anchor - start).normalize_or_zero();
    let length = (start.distance(callout.anchor) - if callout.is_behind { 0.4 * em } else { 0.0 }).max(0.0);
    let (period, dash) = if callout.is_behind { (0.6 * em, 0.25 * em) } else { (length.max(1.0), length) };
    for (colour, radius) in [(colours::RIM, 0.1 * em), (colours::WHITE, 0.045 * em)] {
        for number in 0..(length / period).ceil() as u32 {
            let from = number as f32 * period;
            sheet.line(start + way * from, start + way * (from + dash).min(length), radius, colour);
        }
    }
    if callout.is_behind {
        sheet.marker(callout.anchor, colours::WHITE, true);
    } else {
        // A small dot leaves a small subject in view.
        sheet.dot(callout.anchor, 0.24 * em, colours::RIM);
        sheet.dot(callout.anchor, 0.15 * em, colours::WHITE);
    }
}
