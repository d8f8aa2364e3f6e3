//! An audit as one page that needs no other file.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use image::RgbaImage;

use super::findings::percent;
use super::{Audit, Hole, map};
use crate::format::occlusion::Grid;
use crate::level::Level;
use crate::level::bits::BitTable;
use crate::level::explain::cell_name;
use crate::tools::export::picture::rgba_png;
use crate::tools::names::ClassNames;

const PICTURED_HOLES: usize = 5;
const MAX_ROWS: usize = 1000;

/// One view, with occlusion on and off.
pub struct Pair {
    pub on: RgbaImage,
    pub off: RgbaImage,
}

/// Wraps what [`level_part`] made of one level or of several.
pub fn page(title: &str, parts: &[String]) -> String {
    let (title, style, parts) = (encode_text(title), include_str!("page.css"), parts.concat());
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Occlusion audit: {title}</title>\n<style>\n{style}</style>\n\
         <h1>Occlusion audit: {title}</h1>\n{parts}</html>\n"
    )
}

/// The holes that a page has pictures of.
pub fn pictured_holes(audit: &Audit) -> Vec<Hole> {
    audit.rays.objects_with_holes.iter().take(PICTURED_HOLES).map(|holed| holed.worst).collect()
}

/// `pictures` has a pair for each of the [`pictured_holes`]. If they could not be taken, the page gives the reason.
pub fn level_part(level: &Level, audit: &Audit, names: &ClassNames, pictures: Result<Vec<Pair>>) -> String {
    let summary: String = audit.summary().iter().map(|line| format!("<li>{}</li>\n", encode_text(line))).collect();
    let mut html = format!("<h2>Level {}: {}</h2>\n<ul>\n{summary}</ul>\n", audit.number, encode_text(&audit.name));
    let worst = pictured_holes(audit);
    if let Some(occlusion) = &level.occlusion {
        html += &maps(level, &occlusion.grid, audit, &worst);
    }
    if !worst.is_empty() {
        html += &worst_holes(level, names, &worst, pictures);
    }
    for section in audit.sections(level) {
        let (heading, table) = (section.heading(MAX_ROWS), section.table(level, names, MAX_ROWS, true).html());
        html += &format!("<h3>{heading}</h3>\n<p>{}</p>\n<div class=\"rows\">{table}</div>\n", section.meaning);
    }
    html
}

fn maps(level: &Level, grid: &Grid, audit: &Audit, worst: &[Hole]) -> String {
    let figure = |what: &str, (svg, [least, most]): (String, [usize; 2])| {
        let ramp = format!(
            "<span class=\"ramp\" style=\"background: linear-gradient(90deg, {})\"></span>",
            map::RAMP.join(", ")
        );
        format!("<figure>{svg}<figcaption>{what}: {least} {ramp} {most}; grey is none.</figcaption></figure>\n")
    };
    let costs = BitTable::new(level).mask_costs(level);
    let triangles: Vec<_> = grid.cells.iter().map(|cell| costs[cell.mask].triangles).collect();
    let mut figures = figure("Triangles shown", map::draw(grid, &triangles, &[]));
    if audit.rays.hole_count > 0 {
        let marks: Vec<_> = worst.iter().map(|hole| hole.camera.eye).collect();
        figures += &figure("Holes", map::draw(grid, &audit.rays.holes_by_cell, &marks));
    }
    format!(
        "<h3>Map</h3>\n<p>From above, with +X to the right and +Y up. Each square is a column of cells, 4 units wide, \
         coloured by its worst cell.</p>\n<div class=\"pair\">\n{figures}</div>\n"
    )
}

fn worst_holes(level: &Level, names: &ClassNames, worst: &[Hole], pictures: Result<Vec<Pair>>) -> String {
    let mut html = "<h3>The worst holes</h3>\n".to_owned();
    let pairs: Result<Vec<String>> = pictures.and_then(|pairs| pairs.iter().map(side_by_side).collect());
    if let Err(error) = &pairs {
        html += &format!("<p>This page has no pictures: {}.</p>\n", encode_text(&format!("{error:#}")));
    }
    let mut pairs = pairs.into_iter().flatten();
    for (number, hole) in (1..).zip(worst) {
        let name = level.object(hole.object()).and_then(|object| names.of(level.game(), object));
        let name = name.map_or(String::new(), |name| format!(" ({})", encode_text(name)));
        let (id, fill, cell) = (hole.object(), percent(hole.fill), cell_name(hole.cell));
        html += &format!("<p><b>{number}. {id}{name}</b> fills {fill} of the view from cell {cell}.</p>\n");
        html.extend(pairs.next());
    }
    html
}

fn side_by_side(pair: &Pair) -> Result<String> {
    let figure = |picture: &RgbaImage, caption: &str| -> Result<String> {
        let png = BASE64_STANDARD.encode(rgba_png(picture)?);
        let image = format!("<img alt=\"{caption}\" src=\"data:image/png;base64,{png}\">");
        Ok(format!("<figure>{image}<figcaption>{caption}</figcaption></figure>\n"))
    };
    Ok(format!(
        "<div class=\"pair\">\n{}{}</div>\n",
        figure(&pair.on, "Occlusion on")?,
        figure(&pair.off, "Occlusion off")?
    ))
}
