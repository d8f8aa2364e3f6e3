//! Holes, flaws and changes, all in one form.

use std::collections::HashMap;

use super::checks::audit_of;
use super::compare::{Compared, Comparison, mark_of};
use crate::base::choice::Choice;
use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;
use crate::level::flaws::Flaw;
use crate::level::viewpoint::Viewpoint;
use crate::tools::audit::{Audit, Hole, Topic};
use crate::tools::diff::How;
use crate::view::rules::identity::Identity;
use crate::viewer::prelude::*;

/// One row of the list.
#[derive(Clone)]
pub struct Problem {
    /// It names the problem by what and where, so that a dismissal outlasts a rebuild.
    pub key: String,
    /// What sort it is, such as "Hole".
    pub title: String,
    /// What that sort means.
    pub meaning: &'static str,
    pub colour: Color32,
    /// In the source's own level, unless it has been removed from that.
    pub object: Option<ObjectId>,
    pub detail: String,
    /// Where it is grouped and marked. What has none concerns the whole level.
    pub place: Option<Vec3>,
    pub camera: Option<Viewpoint>,
    pub evidence: Evidence,
}

/// What singles a problem out in the view.
#[derive(Clone)]
pub enum Evidence {
    /// Its object, if it has one, is outlined.
    Outline,
    /// All of one object's holes, the worst first.
    Holes(Vec<Hole>),
    Edges(Vec<[Vec3; 2]>),
    /// An object that differs, with its id in the older level and its box.
    Change {
        how: How,
        old: Option<ObjectId>,
        bounds: Bounds,
    },
}

impl Problem {
    /// Such as "Hole: Water Tower (tie:66)".
    pub fn heading(&self, world: &World) -> String {
        let is_removed = matches!(self.evidence, Evidence::Change { how: How::Removed, .. });
        let level = match world.resource::<Comparison>().get() {
            Some(compared) if is_removed => Some(&compared.old),
            _ => world.original(),
        };
        match (self.object, level) {
            (Some(id), Some(loaded)) if !matches!(self.evidence, Evidence::Edges(_)) => {
                format!("{}: {}", self.title, text::object_title(&loaded.level, world.names(), id))
            }
            _ => self.title.clone(),
        }
    }

    /// A problem with no place, until one is filled in.
    fn new(title: &str, meaning: &'static str, colour: Color32, detail: String) -> Self {
        let key = format!("{title} {detail}");
        Self {
            key,
            title: title.to_owned(),
            meaning,
            colour,
            object: None,
            detail,
            place: None,
            camera: None,
            evidence: Evidence::Outline,
        }
    }

    fn about(mut self, level: &Level, id: ObjectId) -> Self {
        if let Some(Identity { class, position, .. }) = Identity::of(level, id) {
            self.key = format!("{} {} {} {}", self.title, id.kind, class.unwrap_or(-1), text::point(position));
            self.place = Some(position);
        }
        Self { object: Some(id), ..self }
    }
}

/// All that is known to be wrong with the source's own level, or to have changed in it. The gravest come first.
pub fn gather(world: &World) -> Vec<Problem> {
    let Some(loaded) = world.original() else { return Vec::new() };
    let level = &*loaded.level;
    let mut problems = Vec::new();
    if let Some(compared) = world.resource::<Comparison>().get() {
        changes(level, compared, &mut problems);
    }
    let meaning = "racview skipped it, or found it odd, when it read the level.";
    for warning in level.warnings() {
        problems.push(Problem::new("Not read as expected", meaning, theme::CAUTION, text::sentence(&warning)));
    }
    if let Some(audit) = audit_of(world) {
        findings(level, audit, super::checks::knows_holes(world), &mut problems);
    }
    problems.extend(loaded.ready_flaws().unwrap_or_default().iter().map(flaw));
    // Two objects can be alike in all that a key holds, and each row needs its own.
    let mut seen = HashMap::<String, usize>::new();
    for problem in &mut problems {
        let times = seen.entry(problem.key.clone()).or_default();
        *times += 1;
        if *times > 1 {
            problem.key += &format!(" #{times}");
        }
    }
    problems
}

/// `is_asked_for` is false for the quick check that every level gets.
fn findings(level: &Level, audit: &Audit, is_asked_for: bool, problems: &mut Vec<Problem>) {
    let mut holes = HashMap::<ObjectId, Vec<Hole>>::new();
    for hole in &audit.rays.holes {
        holes.entry(hole.object()).or_default().push(*hole);
    }
    for section in audit.sections(level) {
        let (title, meaning, colour) = match section.topic {
            Topic::Hole => {
                ("Hole", "The game leaves out what is red, although its camera has it in plain sight.", theme::DANGER)
            }
            Topic::NeverVisible => {
                ("Never drawn", "No cell shows it. That matters only if it can be seen.", theme::CAUTION)
            }
            Topic::Mapping => ("Mapping fault", section.meaning, theme::CAUTION),
            Topic::ShortDrawDistance => ("Vanishes early", section.meaning, theme::CAUTION),
            // Nearly every level has some, on roofs and cliffs.
            Topic::UncoveredGround if !is_asked_for => continue,
            Topic::UncoveredGround => ("Ground with no cell", section.meaning, theme::CAUTION),
            // These are figures and not faults. The Occlusion tab and the report have them.
            Topic::UnusedMask | Topic::CostlyCell | Topic::Waste => continue,
        };
        for finding in section.findings {
            let mut problem =
                Problem { camera: finding.camera, ..Problem::new(title, meaning, colour, finding.detail) };
            if let Some(id) = finding.object {
                problem = problem.about(level, id);
            } else if let Some(cell) = finding.cell {
                problem.key = format!("{title} {cell}");
                problem.place = Some(cell_bounds(cell).centre());
            }
            if section.topic == Topic::Hole {
                // A hole is where the player stands when it shows.
                problem.place = finding.camera.map(|camera| camera.eye);
                problem.evidence = Evidence::Holes(finding.object.and_then(|id| holes.remove(&id)).unwrap_or_default());
            }
            problems.push(problem);
        }
    }
}

fn flaw(flaw: &Flaw) -> Problem {
    let (title, colour) = (flaw.kind.label(), theme::colour(colours::of_flaw(flaw.kind)));
    let detail = format!("{:.2} {} at {}", flaw.size, flaw.kind.unit(), text::point(flaw.position));
    Problem {
        object: Some(flaw.object),
        place: Some(flaw.position),
        camera: Some(flaw.camera),
        evidence: Evidence::Edges(flaw.edges.clone()),
        ..Problem::new(&title, flaw.kind.help().unwrap_or_default(), colour, detail)
    }
}

fn changes(level: &Level, compared: &Compared, problems: &mut Vec<Problem>) {
    const MEANING: &str = "Old and New flip between the two levels from this camera.";
    let (diff, old_level) = (&compared.diff, &*compared.old.level);
    let change = |title: &str, how: How, detail: String| {
        Problem::new(title, MEANING, theme::colour(mark_of(how).colour()), detail)
    };
    let mut of_object = |title, how, level: &Level, id: ObjectId, old, detail| {
        let bounds = level.object(id).map_or(Bounds::EMPTY, |object| object.bounds);
        problems.push(Problem {
            evidence: Evidence::Change { how, old, bounds },
            ..change(title, how, detail).about(level, id)
        });
    };
    for listed in &diff.added {
        of_object("Added", How::Added, level, listed.id(), None, "Only the new level has it.".to_owned());
    }
    for listed in &diff.removed {
        of_object(
            "Removed",
            How::Removed,
            old_level,
            listed.id(),
            Some(listed.id()),
            "Only the old level has it.".to_owned(),
        );
    }
    let values = |value: &crate::tools::diff::FieldChange| {
        let [old, new] = value.texts();
        format!("{}: {old} → {new}", crate::base::choice::title_of(&value.field))
    };
    for changed in &diff.changed {
        let (id, old) = (ObjectId::new(changed.kind, changed.index), ObjectId::new(changed.kind, changed.old_index));
        let detail = changed.values.iter().map(values).collect::<Vec<_>>().join("; ");
        of_object("Changed", How::Changed, level, id, Some(old), detail);
    }
    for (title, how, all) in
        [("Now drawn", How::Added, &diff.now_shown), ("Now culled", How::Removed, &diff.now_hidden)]
    {
        for seen in all {
            let problem = change(title, how, format!("From {}.", count(seen.cell_count, "more cell")));
            let problem = problem.about(level, ObjectId::new(seen.kind, seen.index));
            problems.push(Problem { place: Some(seen.camera.eye), camera: Some(seen.camera), ..problem });
        }
    }
    problems.extend(diff.settings.iter().map(|value| change("A setting changed", How::Changed, values(value))));
    for asset in &diff.assets {
        problems.push(change(
            &text::sentence(&format!("{} {}", asset.what, asset.change)),
            asset.change,
            asset.detail.clone(),
        ));
    }
    let grid = &diff.occlusion;
    for (how, cells) in [(How::Added, grid.cells_added), (How::Removed, grid.cells_removed)] {
        if cells > 0 {
            problems.push(change(&format!("Cells {how}"), how, count(cells, "cell")));
        }
    }
    if grid.octants_changed {
        problems.push(change("Octant override changed", How::Changed, "It shows other objects.".to_owned()));
    }
}
