//! An audit in words: the same sections and rows for the terminal, the page, CSV and the window's panel.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use serde_json::{Value, json};

use super::{Audit, Hole};
use crate::base::phrases::count;
use crate::base::table::Table;
use crate::format::record::ToJson;
use crate::level::explain::cell_name;
use crate::level::viewpoint::Viewpoint;
use crate::level::{Level, ObjectId};
use crate::tools::export::forge::ForgeId;
use crate::tools::names::ClassNames;

/// What a section of the audit is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    Hole,
    NeverVisible,
    Mapping,
    ShortDrawDistance,
    UncoveredGround,
    UnusedMask,
    CostlyCell,
    Waste,
}

/// One line of an audit, and where to stand to see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    pub object: Option<ObjectId>,
    pub cell: Option<IVec3>,
    /// A sentence or two.
    pub detail: String,
    /// Only what has no place in the level lacks one, such as an unused mask.
    pub camera: Option<Viewpoint>,
}

/// The findings on one topic.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub topic: Topic,
    pub title: &'static str,
    /// What the rows mean.
    pub meaning: &'static str,
    /// Worst first, where there is an order.
    pub findings: Vec<Finding>,
}

/// Such as "12%", "0.4%" or "under 0.1%".
pub fn percent(share: f32) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        ..0.1 => "under 0.1%".to_owned(),
        small @ ..10.0 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

impl From<&Hole> for Finding {
    fn from(hole: &Hole) -> Self {
        let doubt = if hole.looks_buried { ", from inside something" } else { "" };
        let detail = format!("Fills {} of the view{doubt}.", percent(hole.fill));
        Self { object: Some(hole.object()), cell: Some(hole.cell), detail, camera: Some(hole.camera) }
    }
}

impl Audit {
    /// The overall picture, a sentence or two a line.
    pub fn summary(&self) -> Vec<String> {
        let (data, rays, bits) = (&self.data, &self.rays, self.data.bit_use);
        let mut lines: Vec<String> = self.unchecked.iter().map(|reason| format!("Not checked: {reason}.")).collect();
        if data.cells == 0 {
            if lines.is_empty() {
                lines.push("This level has no occlusion data, so nothing is ever hidden.".to_owned());
            }
            return lines;
        }
        lines.extend([
            format!(
                "{} and {} ({} unused, {} repeated).",
                count(data.cells, "cell"),
                count(data.masks, "mask"),
                data.unused_masks.len(),
                data.repeated_masks
            ),
            format!(
                "The mean cell shows {} of {} and {} of their {}.",
                data.mean_cell.objects,
                count(data.whole_level.objects, "object"),
                percent(data.mean_cell.triangles as f32 / data.whole_level.triangles.max(1) as f32),
                count(data.whole_level.triangles, "triangle"),
            ),
            format!(
                "Bits: {} of 1023 used, {}, {} set in every cell, {} set for no object.",
                bits.used,
                match bits.shared {
                    0 => "none shared".to_owned(),
                    shared => format!("{shared} shared by up to {} objects", bits.most_objects_on_a_bit),
                },
                bits.always_set,
                bits.idle
            ),
            format!(
                "Objects: {} always visible, {} never visible.",
                bits.always_visible_objects,
                data.never_visible.ids().count()
            ),
        ]);
        let Some(sampling) = rays.sampling else {
            lines.push("No rays were cast, so holes and waste are not known.".to_owned());
            return lines;
        };
        lines.extend([
            format!(
                "Holes found: {}, on {} and in {}.",
                rays.hole_count,
                count(rays.objects_with_holes.len(), "object"),
                count(rays.holes_by_cell.iter().filter(|&&holes| holes > 0).count(), "cell")
            ),
            format!(
                "Waste: no ray reaches {} of the triangles shown, in a sample of {}.",
                percent(rays.waste.share),
                count(rays.waste.cells.len(), "cell")
            ),
            format!(
                "Both are estimates, from {} rays (density {}, seed {}; {} left out).",
                sampling.rays,
                sampling.density,
                sampling.seed,
                count(sampling.buried_cells, "buried cell")
            ),
        ]);
        lines
    }

    /// The sections that have findings, gravest first. Holes are one row for each object.
    pub fn sections(&self, level: &Level) -> Vec<Section> {
        let sections = [
            (
                Topic::Hole,
                "Objects with holes",
                "In plain sight, yet hidden by a mask. Each is listed with its worst cell.",
            ),
            (Topic::NeverVisible, "Never visible", "Objects that no cell shows."),
            (
                Topic::Mapping,
                "Mapping faults",
                "Records and objects that do not pair up. No record means always drawn.",
            ),
            (
                Topic::ShortDrawDistance,
                "Short draw distances",
                "Still large when their draw distance ends, in a cell that shows them.",
            ),
            (
                Topic::UncoveredGround,
                "Ground without cells",
                "Walkable collision with no cell above it. It may be out of reach.",
            ),
            (Topic::UnusedMask, "Unused masks", "Masks that no cell names."),
            (Topic::CostlyCell, "Costliest cells", "One cell for each of the masks that show the most triangles."),
            (Topic::Waste, "Waste", "What a mask shows and no ray reaches, in a sample of the cells."),
        ];
        let section =
            |(topic, title, meaning)| Section { topic, title, meaning, findings: self.findings(topic, level) };
        sections.into_iter().map(section).filter(|section| !section.findings.is_empty()).collect()
    }

    fn findings(&self, topic: Topic, level: &Level) -> Vec<Finding> {
        let (data, rays) = (&self.data, &self.rays);
        let in_cell = |cell, camera, detail| Finding { object: None, cell: Some(cell), detail, camera: Some(camera) };
        match topic {
            Topic::Hole => each(&rays.objects_with_holes, |holed| {
                let worst = Finding::from(&holed.worst);
                Finding { detail: format!("{} A hole in {}.", worst.detail, count(holed.cells, "cell")), ..worst }
            }),
            Topic::NeverVisible => self.never_visible(level),
            Topic::Mapping => each(&data.mapping_faults, |fault| Finding {
                object: fault.object,
                cell: None,
                detail: format!("{}. {}", fault.fault, fault.detail),
                camera: fault.camera,
            }),
            Topic::ShortDrawDistance => each(&data.short_draw_distances, |short| Finding {
                object: Some(short.object),
                cell: None,
                detail: format!(
                    "Vanishes at {:.0} units, at {} of the view's height.",
                    short.draw_distance,
                    percent(short.height)
                ),
                camera: Some(short.camera),
            }),
            Topic::UncoveredGround => each(&data.uncovered_ground, |patch| {
                let detail =
                    format!("{:.1} square units, under {}.", patch.area, count(patch.missing_cells, "missing cell"));
                in_cell(patch.cell, patch.camera, detail)
            }),
            Topic::UnusedMask => {
                each(&data.unused_masks, |mask| Finding { detail: format!("Mask {mask}."), ..Finding::default() })
            }
            Topic::CostlyCell => each(&data.costliest_cells, |cell| {
                let (triangles, objects) = (count(cell.cost.triangles, "triangle"), count(cell.cost.objects, "object"));
                in_cell(cell.cell, cell.camera, format!("Mask {} shows {triangles} in {objects}.", cell.mask))
            }),
            Topic::Waste => each(rays.waste.cells.iter().filter(|cell| cell.unseen.objects > 0), |cell| {
                let triangles = format!("{} of {}", cell.unseen.triangles, count(cell.shown.triangles, "triangle"));
                let objects = format!("{} of {}", cell.unseen.objects, count(cell.shown.objects, "object"));
                in_cell(cell.cell, cell.camera, format!("Out of sight: {triangles}, {objects}."))
            }),
        }
    }

    fn never_visible(&self, level: &Level) -> Vec<Finding> {
        let finding = |(number, id): (usize, ObjectId)| {
            let (object, verdict) = (level.object(id)?, self.rays.verdicts.get(number));
            let cell = verdict.and_then(|verdict| verdict.in_sight_from);
            let outcome = match (verdict, cell) {
                _ if object.triangles == 0 => " It has no mesh.".to_owned(),
                (_, Some(cell)) => format!(" In sight from cell {}.", cell_name(cell)),
                (Some(_), None) => " Out of sight.".to_owned(),
                (None, None) => String::new(),
            };
            let camera = verdict.map_or(Viewpoint::framing(object.bounds), |verdict| verdict.camera);
            Some(Finding {
                object: Some(id),
                cell,
                detail: format!("Bit {} is never set.{outcome}", object.bit()),
                camera,
            })
        };
        let mut findings: Vec<_> = self.data.never_visible.ids().enumerate().filter_map(finding).collect();
        findings.sort_by_key(|finding| finding.cell.is_none());
        findings
    }

    /// For a terminal, with at most `max_rows` in each section.
    pub fn text(&self, level: &Level, names: &ClassNames, max_rows: usize) -> String {
        let mut text = format!("Level {}: {}\n\n{}\n", self.number, self.name, self.summary().join("\n"));
        for section in self.sections(level) {
            let table = section.table(level, names, max_rows, false);
            text += &format!("\n{}. {}\n{}", section.heading(max_rows), section.meaning, table.text());
        }
        text
    }

    /// As `racview audit --json` prints it: all of the audit, and the class names and Forge's names of the objects in it.
    pub fn json(&self, level: &Level, names: &ClassNames) -> serde_json::Result<String> {
        #[derive(serde::Serialize)]
        struct Named<'a> {
            #[serde(flatten)]
            audit: &'a Audit,
            class_names: BTreeMap<ObjectId, &'a str>,
            forge: BTreeMap<ObjectId, ForgeId>,
        }
        let findings = self.sections(level).into_iter().flat_map(|section| section.findings);
        let objects: Vec<_> = findings.filter_map(|finding| level.object(finding.object?)).collect();
        serde_json::to_string(&Named {
            audit: self,
            class_names: objects
                .iter()
                .filter_map(|object| Some((object.id, names.of(level.game(), object)?)))
                .collect(),
            forge: objects.iter().map(|object| (object.id, ForgeId::of(level, object))).collect(),
        })
    }

    /// Every finding as one table, with a row for each listed hole.
    pub fn table(&self, level: &Level, names: &ClassNames) -> Table {
        let holes = self.rays.holes.iter().map(|hole| (Topic::Hole, Finding::from(hole), hole.fill.to_json()));
        let others =
            self.sections(level).into_iter().filter(|section| section.topic != Topic::Hole).flat_map(|section| {
                section.findings.into_iter().map(move |finding| (section.topic, finding, Value::Null))
            });
        let row = |(topic, finding, fill): (Topic, Finding, Value)| {
            let [object, class, name, cell, detail, eye, look_at, occlusion_id, unity] = finding.cells(level, names);
            [
                json!(self.number),
                json!(topic.to_string()),
                object,
                class,
                name,
                cell,
                fill,
                detail,
                eye,
                look_at,
                occlusion_id,
                unity,
            ]
        };
        let columns = [
            "level",
            "finding",
            "object",
            "class",
            "name",
            "cell",
            "fill",
            "detail",
            "eye",
            "look_at",
            "occlusion_id",
            "unity_position",
        ];
        Table::new(columns, holes.chain(others).map(row))
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, finding: impl Fn(T) -> Finding) -> Vec<Finding> {
    items.into_iter().map(finding).collect()
}

impl Finding {
    fn cells(&self, level: &Level, names: &ClassNames) -> [Value; 9] {
        let object = self.object.and_then(|id| level.object(id));
        let forge = object.map(|object| ForgeId::of(level, object));
        // In brackets, so that a spreadsheet takes no minus sign for a formula. `--eye` accepts them.
        let point = |point: Vec3| format!("({}, {}, {})", point.x, point.y, point.z);
        [
            json!(self.object),
            json!(object.and_then(|object| object.class)),
            json!(object.and_then(|object| names.of(level.game(), object))),
            json!(self.cell.map(cell_name)),
            json!(self.detail),
            json!(self.camera.map(|camera| point(camera.eye))),
            json!(self.camera.map(|camera| point(camera.look_at))),
            json!(forge.and_then(|forge| forge.occlusion_id)),
            json!(forge.map(|forge| forge.vector())),
        ]
    }
}

impl Section {
    pub(super) fn heading(&self, max_rows: usize) -> String {
        let shown = if self.findings.len() > max_rows { format!("first {max_rows} of ") } else { String::new() };
        format!("{} ({shown}{})", self.title, self.findings.len())
    }

    pub(super) fn table(&self, level: &Level, names: &ClassNames, max_rows: usize, with_cameras: bool) -> Table {
        let rows = self.findings.iter().take(max_rows).map(|finding| {
            let camera = if with_cameras { finding.camera } else { None };
            Finding { camera, ..finding.clone() }.cells(level, names)
        });
        Table::new(
            ["object", "class", "name", "cell", "detail", "eye", "look_at", "occlusion_id", "unity_position"],
            rows,
        )
        .without_empty_columns()
    }
}
