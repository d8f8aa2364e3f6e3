//! `racview visible`.

use anyhow::{Context, Result};
use glam::Vec3;
use serde::Serialize;

use super::args::SourceArgs;
use super::destination::ResultArgs;
use super::report::note;
use crate::base::parse;
use crate::base::table::Table;
use crate::level::{Kind, Level, LevelCache, Object, ObjectId};
use crate::tools::picture::request::check_exists;
use crate::view::View;
use crate::view::rules::{Scene, Verdict};
use crate::{OutsideRule, Visible};

/// Tell what occlusion shows from each position
///
/// Its JSON has the index of every visible object.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// A camera position, in game units with Z up; may be repeated
    #[arg(long, value_name = "X,Y,Z", required = true, allow_hyphen_values = true, value_parser = parse::position)]
    at: Vec<Vec3>,
    /// What a camera in no cell sees
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true)]
    outside: OutsideRule,
    /// Tell why this object, such as tie:317, is drawn or not, and what stands in the way
    #[arg(long, value_name = "OBJECT")]
    why: Option<ObjectId>,
    #[command(flatten)]
    result: ResultArgs,
}

/// The answer for one position.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    visible: Visible,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Why>,
}

#[derive(Serialize)]
struct Why {
    #[serde(skip)]
    verdict: Verdict,
    is_drawn: bool,
    reasons: Vec<String>,
    is_in_sight: bool,
    is_hole: bool,
    blockers: Vec<Blocker>,
}

#[derive(Serialize)]
struct Blocker {
    kind: Kind,
    index: usize,
    share: f32,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.input.open()?;
    let destination = args.result.open(source.files())?;
    let loaded = LevelCache::new(args.input.load(&source, None)?);
    let level = &*loaded.level;
    if level.occlusion.is_none() {
        note("This level has no occlusion data, so everything is visible from everywhere.");
    }
    let subject = args.why.map(|id| find_subject(level, id)).transpose()?;
    let row = |&at: &Vec3| Row {
        visible: level.visible_from(at.to_array(), args.outside),
        why: subject.map(|object| ask_why(&loaded, object, at, args.outside)),
    };
    let rows: Vec<Row> = args.at.iter().map(row).collect();
    let table = if subject.is_some() { table_of_reasons(&rows) } else { table_of_counts(level, &rows, args.outside) };
    destination.write_table(format, &table, || &rows)
}

fn find_subject(level: &Level, id: ObjectId) -> Result<&Object> {
    check_exists(level, id)?;
    level.object(id).with_context(|| format!("{id} is collision, which the game never draws"))
}

fn ask_why(loaded: &LevelCache, object: &Object, at: Vec3, outside: OutsideRule) -> Why {
    let mut view = View::default();
    view.occlusion.frozen_at = Some(at);
    view.occlusion.outside = outside;
    let answer = Scene::new(loaded, &view).answer(object);
    let blockers = answer.sight.iter().flat_map(|sight| &sight.blockers);
    Why {
        verdict: answer.verdict,
        is_drawn: answer.verdict == Verdict::Drawn,
        is_in_sight: answer.sight.as_ref().is_some_and(|sight| sight.is_in_sight()),
        is_hole: answer.verdict == Verdict::Hole,
        blockers: blockers.map(|own| Blocker { kind: own.id.kind, index: own.id.index, share: own.share }).collect(),
        reasons: answer.reasons,
    }
}

fn position(row: &Row) -> String {
    let [x, y, z] = row.visible.at;
    format!("{x}, {y}, {z}")
}

fn table_of_reasons(rows: &[Row]) -> Table {
    let cells = |row: &Row| {
        let why = row.why.as_ref()?;
        Some([position(row), why.verdict.word().to_owned(), why.reasons.join(" ")].map(Into::into))
    };
    Table::new(["position", "verdict", "why"], rows.iter().filter_map(cells))
}

fn table_of_counts(level: &Level, rows: &[Row], outside: OutsideRule) -> Table {
    let counts = level.counts();
    let share = |shown: &[usize], all: usize| format!("{} of {all}", shown.len());
    let cells = |row: &Row| {
        [
            position(row),
            level.mask_at(row.visible.at.into(), outside, None).source.to_string(),
            share(&row.visible.tfrags, counts.tfrags),
            share(&row.visible.ties, counts.ties),
            share(&row.visible.mobys, counts.mobys),
        ]
        .map(Into::into)
    };
    Table::new(["position", "mask", "fragments", "ties", "mobys"], rows.iter().map(cells))
}
