//! `racview find`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::args::{HintArgs, SourceArgs, path};
use super::destination::{ResultArgs, names_for, stored};
use super::report::{note, warn_all, with_progress};
use crate::Game;
use crate::base::id::Kind;
use crate::base::phrases::count;
use crate::disc::Source;
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::pvars::{Condition, Layouts};
use crate::tools::search::Search;
use crate::tools::search::placements::Found;

/// List every placement of a class on a disc
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: ScopeArgs,
    /// A class's number or name, such as 500, 0x1F4 or Crate; several may be parted by commas
    #[arg(long, short, value_delimiter = ',', allow_negative_numbers = true, required_unless_present_any = ["name", "field"])]
    class: Vec<ClassRef>,
    /// The classes whose name holds this text; see `racview names`
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    #[command(flatten)]
    result: ResultArgs,
}

// Where a search looks.
#[derive(clap::Args)]
pub struct ScopeArgs {
    /// A disc image, a level file, or the word "demo"
    #[arg(value_parser = path())]
    source: PathBuf,
    /// Only this kind [default: ties, shrubs and mobys]
    #[arg(long, ignore_case = true, value_parser = kind_with_classes())]
    pub kind: Option<Kind>,
    /// Only those whose pvar has this value, such as speed=2 or 0x1C>0; may be repeated
    #[arg(long, value_name = "FIELD=VALUE")]
    pub field: Vec<Condition>,
    /// Only this level, by number or name
    #[arg(long, short)]
    level: Option<String>,
    /// The game, for a level file whose bytes cannot tell
    #[arg(long, ignore_case = true)]
    game: Option<Game>,
}

pub fn kind_with_classes() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(["tie", "shrub", "moby", "camera", "sound"]).try_map(|kind| kind.parse::<Kind>())
}

impl ScopeArgs {
    fn input(&self) -> SourceArgs {
        SourceArgs {
            source: self.source.clone(),
            level: self.level.clone(),
            hints: HintArgs { game: self.game, kind: None },
        }
    }

    pub fn open(&self) -> Result<Source> {
        self.input().open()
    }

    pub fn search(&self, source: &Source, search: &Search, names: &ClassNames, layouts: &Layouts) -> Result<Found> {
        let levels = self.input().level_numbers(source)?;
        let found = with_progress(|progress| search.run(source, &levels, names, layouts, progress));
        found.inspect(|found| warn_all(&found.problems)).with_context(|| self.source.display().to_string())
    }
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.scope.open()?;
    let (destination, names) = (args.result.open(source.files())?, names_for(&source));
    let search = Search {
        classes: args.class,
        name_part: args.name,
        kind: args.scope.kind,
        conditions: args.scope.field.clone(),
    };
    let layouts = if search.conditions.is_empty() { Layouts::default() } else { stored() };
    let found = args.scope.search(&source, &search, &names, &layouts)?;

    destination.write_table(format, &found.table(&source, &names), || found.json(&source, &names))?;
    let (placements, searched) = (count(found.placements.len(), "placement"), count(found.levels_read, "level"));
    note(format_args!("{placements}, in {} of {searched}.", found.by_level().len()));
    Ok(())
}
