//! `racview info`.

use anyhow::Result;
use serde_json::json;

use super::args::SourceArgs;
use super::report::{print, print_json, table};
use crate::{Level, Source};

/// List a disc's levels, or with --level one level's contents and problems
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let source = args.input.open()?;
    let mut value = json!({ "game": source.game(), "serial": source.serial() });
    let mut text = vec![heading(&source)];
    if args.input.level.is_none() {
        let levels = source.levels().iter();
        value["levels"] = levels
            .clone()
            .map(|level| json!({ "number": level.number, "name": level.name, "unavailable": level.unavailable }))
            .collect();
        let name = |level: &crate::LevelEntry| {
            level
                .unavailable
                .as_ref()
                .map_or(level.name.clone(), |reason| format!("{} (unavailable: {reason})", level.name))
        };
        text.push(table(["Level", "Name"], levels.map(|level| [level.number.to_string(), name(level)])));
    }
    // A loose file is its one level, so the list alone would tell nothing.
    if args.input.level.is_some() || (source.boot().is_none() && source.levels().len() == 1) {
        let level = source.load(args.input.level_number(&source)?)?;
        value["number"] = json!(level.number());
        value["name"] = json!(level.name());
        value["counts"] = json!(level.counts());
        value["missions"] = json!(level.lumps.missions);
        value["problems"] = json!(level.warnings());
        value["notes"] = json!(crate::base::problem::notes(&level.problems));
        text.extend(contents(&level));
    }
    if args.json { print_json(&value) } else { print(text.join("\n\n")) }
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

fn contents(level: &Level) -> [String; 2] {
    let counts = level.counts();
    let rows = [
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
    ];
    let notes: String = crate::base::problem::notes(&level.problems).iter().map(|note| format!("\n  {note}")).collect();
    let notes = if notes.is_empty() { notes } else { format!("\n\nNotes:{notes}") };
    let title = format!("Level {}: {}", level.number(), level.name());
    let problems = if level.problems().is_empty() {
        "No problems.".to_owned()
    } else {
        format!("Problems:\n  {}", level.warnings().join("\n  "))
    };
    [table([&title, ""], rows.map(|(name, count)| [name.to_owned(), count.to_string()])), problems + &notes]
}
