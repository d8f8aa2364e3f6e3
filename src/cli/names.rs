//! `racview names`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::destination::{ResultArgs, change_stored, stored};
use super::report::tell;
use crate::Game;
use crate::base::parse;
use crate::base::table::{Table, TableFormat};
use crate::disc::ClassKind;
use crate::tools::import::Import;
use crate::tools::names::ClassNames;
use crate::tools::pvars::Layouts;

/// Give classes names, which then appear in the window and in every command
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a list: lines such as 01F4=Crate (hexadecimal), a CSV table of class and name, or a C enum
    Import {
        #[arg(value_parser = super::args::path())]
        file: PathBuf,
        #[command(flatten)]
        scope: Scope,
    },
    /// Name one class; an empty name removes its name
    Set {
        /// Such as 500 or 0x1F4
        #[arg(value_parser = parse::class_number, allow_negative_numbers = true)]
        class: i32,
        #[arg(allow_hyphen_values = true)]
        name: String,
        #[command(flatten)]
        scope: Scope,
    },
    /// List a game's names
    List {
        /// The game that the classes belong to
        #[arg(long, ignore_case = true)]
        game: Game,
        #[command(flatten)]
        result: ResultArgs,
    },
}

#[derive(clap::Args)]
struct Scope {
    /// The game that the classes belong to
    #[arg(long, ignore_case = true)]
    game: Game,
    /// The kind of class, where a line of a list does not say
    #[arg(long, ignore_case = true, default_value_t = ClassKind::Moby)]
    kind: ClassKind,
}

/// Adds an import to what is stored, and tells the user what came of it.
pub fn store_import(import: &Import) -> Result<()> {
    let (mut names, mut layouts) = (ClassNames::default(), Layouts::default());
    if import.has_layouts() {
        change_stored(|stored: &mut Layouts| {
            import.add_layouts_to(stored);
            layouts.clone_from(stored);
            Ok(())
        })?;
    }
    change_stored(|stored: &mut ClassNames| {
        import.add_names_to(stored);
        names.clone_from(stored);
        Ok(())
    })?;
    tell(&import.report(&names, &layouts));
    Ok(())
}

pub fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Import { file, scope } => store_import(&Import::of_names(&file, scope.game, scope.kind.into())?),
        Action::Set { class, name, scope } => change_stored(|names: &mut ClassNames| {
            names.set(scope.game, scope.kind.into(), class, &name);
            Ok(())
        }),
        Action::List { game, result } => {
            let (format, names) = (result.format()?, stored::<ClassNames>());
            let table = Table::new(
                ["kind", "class", "name"],
                names.all(game).map(|(kind, class, name)| [json!(kind), json!(class), json!(name)]),
            );
            let destination = result.open(&[])?;
            if format == TableFormat::Table && table.rows.is_empty() && !destination.is_file() {
                return destination.write(&format!("No class of {game} has a name.\n"));
            }
            destination.write_table(format, &table, || table.json())
        }
    }
}
