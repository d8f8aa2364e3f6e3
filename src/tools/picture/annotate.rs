//! What is written on a picture: a title, numbered dots, labels, lengths, a scale bar and a legend.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::lettering::{Area, PLATE, Sheet};
use crate::level::{Kind, Object};
use crate::tools::names::ClassNames;
use crate::tools::search::{Marked, marked};
use crate::view::rules::{Scene, colours, grid};
use crate::view::saved::PictureOptions;
use crate::view::{GridView, Labels};

const MAX_LABELS: usize = 150;
/// With more dots than this, their numbers would hide the map.
const MAX_NUMBERS: usize = 400;
const MAX_TITLE_LETTERS: usize = 200;

pub fn annotate(
    image: &mut RgbaImage,
    scene: &Scene,
    options: &PictureOptions,
    names: &ClassNames,
    caption: Option<&str>,
) {
    let mut sheet = Sheet::new(image);
    let marks = marked(scene.level, &options.marks);
    heading(&mut sheet, scene, options, names, &marks, caption);
    if let Some(height) = scene.view.camera.ortho {
        scale_bar(&mut sheet, height);
    }
    if matches!(scene.view.occlusion.grid, GridView::Slice | GridView::Heat) {
        heat_legend(&mut sheet, scene);
    }

    // The dots claim their room first and are drawn last, so nothing covers one.
    let (size, em) = (sheet.size, sheet.em);
    let dots: Vec<(&Marked, Vec2)> =
        marks.iter().filter_map(|mark| Some((mark, in_frame(scene, mark.object.position(), size)?))).collect();
    sheet.taken.extend(dots.iter().take(8 * MAX_NUMBERS).map(|&(_, point)| Area::around(point, Vec2::splat(0.9 * em))));
    for &(mark, point) in dots.iter().filter(|_| dots.len() <= MAX_NUMBERS) {
        beside(&mut sheet, point, &mark.number.to_string(), colours::of_mark(mark.class), 8);
    }
    lengths(&mut sheet, scene);
    labels(&mut sheet, scene, options.labels, names, &marks);
    for (mark, point) in dots {
        sheet.dot(point, em * 0.42, [0; 3]);
        sheet.dot(point, em * 0.3, colours::of_mark(mark.class));
    }
}

fn in_frame(scene: &Scene, point: Vec3, size: Vec2) -> Option<Vec2> {
    // What a map's cut leaves out still has a place on it.
    let camera = scene.view.camera;
    let camera = if camera.ortho.is_some() {
        camera.moved(camera.forward() * ((point - camera.eye).dot(camera.forward()) - 1.0))
    } else {
        camera
    };
    camera.project(point, size).filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all())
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
        line.y += sheet
            .text(
                line,
                &title.replace(char::is_control, " ").chars().take(MAX_TITLE_LETTERS).collect::<String>(),
                colours::WHITE,
            )
            .y
            + 2.0;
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

/// Writes in the nearest free room within `rings` steps of a point, with a line to it from further off.
fn beside(sheet: &mut Sheet, point: Vec2, text: &str, colour: colours::Rgb, rings: u8) {
    let extent = sheet.extent(text);
    for ring in 0..rings {
        let ways = 8 + 4 * ring;
        for way in (0..ways).map(|way| Vec2::from_angle(-TAU * f32::from(way) / f32::from(ways))) {
            let edge = point + way * sheet.em * (0.5 + 1.1 * f32::from(ring));
            let area = Area::around(edge + way / way.abs().max_element() * (extent / 2.0 + 1.0), extent);
            if sheet.is_free(area) {
                if ring > 0 {
                    sheet.line(point, edge, colour);
                }
                sheet.text(area.corner, text, colour);
                return;
            }
        }
    }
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

fn scale_bar(sheet: &mut Sheet, units_high: f32) {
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
    sheet.text(bar.corner - Vec2::new(1.0, sheet.extent(&text).y + 1.0), &text, colours::WHITE);
}

fn heat_legend(sheet: &mut Sheet, scene: &Scene) {
    let Some(occlusion) = &scene.level.occlusion else { return };
    let range = grid::cost_range(&occlusion.grid, scene.loaded.mask_costs(), |cost| cost.triangles);
    let text = format!("{} to {} triangles", range.start(), range.end());
    let extent = sheet.extent(&text);
    let corner = sheet.size - extent - sheet.em;
    sheet.text(corner, &text, colours::WHITE);
    for x in (0..extent.x as u32).map(|x| x as f32) {
        let stripe = Area { corner: corner + Vec2::new(x, extent.y), size: Vec2::new(1.0, sheet.em / 2.0) };
        sheet.fill(stripe, colours::with_alpha(colours::heat(x / extent.x), 255));
    }
}
