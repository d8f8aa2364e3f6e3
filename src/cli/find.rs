//! `racview find`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::args::{HintArgs, SourceArgs};
use super::destination::{ResultArgs, names_for};
use super::report::{note, warn_all, with_progress};
use crate::analysis::audit::findings::count;
use crate::analysis::find::find;
use crate::level::Kind;
use crate::{Game, parse};

/// List every placement of a class on a disc
#[derive(clap::Args)]
pub struct Args {
    /// A disc image, a level file, or the word "demo"
    source: PathBuf,
    /// A class number, such as 500 or 0x1F4; several may be parted by commas
    #[arg(long, short, value_name = "N", value_delimiter = ',', allow_negative_numbers = true, value_parser = parse::class_number, required_unless_present = "name")]
    class: Vec<i32>,
    /// The classes whose name holds this text; see `racview names`
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Only this kind [default: ties, shrubs and mobys]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["tie", "shrub", "moby", "camera", "sound"]).try_map(|kind| kind.parse::<Kind>()))]
    kind: Option<Kind>,
    /// Only this level, by number or name
    #[arg(long, short)]
    level: Option<String>,
    /// The game, for a level file whose bytes cannot tell
    #[arg(long, ignore_case = true)]
    game: Option<Game>,
    #[command(flatten)]
    result: ResultArgs<Format>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "txt")]
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let input = SourceArgs { source: args.source, level: args.level, hints: HintArgs { game: args.game, kind: None } };
    let source = input.open()?;
    let levels = match input.level {
        Some(_) => vec![input.level_number(&source)?],
        None => source.levels().iter().map(|level| level.number).collect(),
    };
    let (destination, names) = (args.result.open(source.files())?, names_for(&source));
    let mut named = Vec::new();
    if let Some(text) = &args.name {
        let matches = names.all(source.game()).filter(|(.., name)| name.to_lowercase().contains(&text.to_lowercase()));
        named.extend(matches.map(|(kind, class, _)| (kind, class)));
        ensure!(
            !named.is_empty(),
            "no class of {} has \"{text}\" in its name. Give names with `racview names`",
            source.game()
        );
    }
    let is_wanted = |kind: Kind, class: i32| {
        args.kind.map_or(kind.is_scenery(), |wanted| wanted == kind)
            && (args.class.contains(&class) || named.contains(&(kind, class)))
    };
    let found = with_progress(|progress| find(&source, &levels, is_wanted, progress))?;
    warn_all(&found.problems);
    ensure!(found.levels_read > 0, "no level of {} can be searched", input.source.display());

    let table = || found.table(&source, &names);
    destination.write(&match format {
        Format::Json => format!("{}\n", found.json(&source, &names)),
        Format::Csv => table().csv()?,
        _ if found.placements.is_empty() => String::new(),
        Format::Table => table().without_empty_columns().text(),
        Format::Markdown => table().without_empty_columns().markdown(),
    })?;
    let (placements, searched) = (count(found.placements.len(), "placement"), count(found.levels_read, "level"));
    note(format_args!("{placements}, in {} of {searched}.", found.by_level().len()));
    Ok(())
}
