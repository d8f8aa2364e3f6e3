//! `racview info`.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::args::SourceArgs;
use super::destination::{FormatArgs, print_report};
use super::report::table;
use crate::base::problem;
use crate::base::table::Table;
use crate::disc::Source;
use crate::level::Level;
use crate::{Counts, Game, LevelEntry};

/// List a disc's levels, or with --level one level's contents and problems
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Serialize)]
struct Info<'a> {
    game: Game,
    serial: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<Vec<ListedLevel<'a>>>,
    #[serde(flatten)]
    level: Option<LevelInfo>,
}

#[derive(Serialize)]
struct ListedLevel<'a> {
    number: u32,
    name: &'a str,
    unavailable: Option<&'a str>,
}

#[derive(Serialize)]
struct LevelInfo {
    number: u32,
    name: String,
    counts: Counts,
    missions: Vec<u8>,
    problems: Vec<String>,
    notes: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let source = args.input.open()?;
    let mut info = Info { game: source.game(), serial: source.serial(), levels: None, level: None };
    let mut text = vec![heading(&source)];
    let mut rows = Table::default();
    if args.input.level.is_none() {
        let levels: Vec<ListedLevel> = source.levels().iter().map(ListedLevel::of).collect();
        text.push(table(["Level", "Name"], levels.iter().map(ListedLevel::line)));
        let row = |level: &ListedLevel| [json!(level.number), json!(level.name), json!(level.unavailable)];
        rows = Table::new(["level", "name", "unavailable"], levels.iter().map(row));
        info.levels = Some(levels);
    }
    // A loose file is its one level, so the list alone would tell nothing.
    if args.input.level.is_some() || (source.boot().is_none() && source.levels().len() == 1) {
        let level = source.load(args.input.level_number(&source)?)?;
        let own = LevelInfo::of(&level);
        let counts = named_counts(&level);
        let title = format!("Level {}: {}", own.number, own.name);
        text.push(table([&title, ""], counts.map(|(name, count)| [name.to_owned(), count.to_string()])));
        text.push(own.problems_and_notes());
        let row = |(name, count)| [json!(own.number), json!(name), json!(count)];
        rows = Table::new(["level", "measure", "count"], counts.map(row));
        info.level = Some(own);
    }
    print_report(&args.format, text.join("\n\n"), &rows, &info)
}

impl<'a> ListedLevel<'a> {
    fn of(level: &'a LevelEntry) -> Self {
        Self { number: level.number, name: &level.name, unavailable: level.unavailable.as_deref() }
    }

    fn line(&self) -> [String; 2] {
        let remark = self.unavailable.map(|reason| format!(" (unavailable: {reason})")).unwrap_or_default();
        [self.number.to_string(), format!("{}{remark}", self.name)]
    }
}

impl LevelInfo {
    fn of(level: &Level) -> Self {
        Self {
            number: level.number(),
            name: level.name().to_owned(),
            counts: level.counts(),
            missions: level.lumps.missions.clone(),
            problems: level.warnings(),
            notes: problem::notes(&level.problems),
        }
    }

    fn problems_and_notes(&self) -> String {
        let mut text = if self.problems.is_empty() {
            "No problems.".to_owned()
        } else {
            format!("Problems:\n  {}", self.problems.join("\n  "))
        };
        if !self.notes.is_empty() {
            text += &format!("\n\nNotes:\n  {}", self.notes.join("\n  "));
        }
        text
    }
}

fn heading(source: &Source) -> String {
    // A class's bytes tell only its form, which several games share.
    if let Some(kind) = source.class_kind() {
        return format!("A {kind} class, read in the form of {}", source.game());
    }
    let disc = source.boot().map(|boot| {
        format!(", {} version {}, {}", boot.serial, boot.version, if boot.is_pal { "PAL" } else { "NTSC" })
    });
    format!("{} ({}){}", source.game().title(), source.game(), disc.unwrap_or_default())
}

fn named_counts(level: &Level) -> [(&'static str, usize); 14] {
    let counts = level.counts();
    [
        ("Terrain fragments", counts.tfrags),
        ("Ties", counts.ties),
        ("Shrubs", counts.shrubs),
        ("Mobys", counts.mobys),
        ("Tie classes", counts.tie_classes),
        ("Shrub classes", counts.shrub_classes),
        ("Moby classes", counts.moby_classes),
        ("Placed triangles", counts.placed_triangles),
        ("Textures", level.textures.len()),
        ("Sky shells", counts.sky_shells),
        ("Chunks", counts.chunks),
        ("Missions", level.lumps.missions.len()),
        ("Occlusion cells", counts.occlusion_cells),
        ("Occlusion masks", counts.occlusion_masks),
    ]
}
