//! `racview names`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::destination::{ResultArgs, stored_names};
use super::report::note;
use crate::analysis::audit::findings::count;
use crate::disc::ClassKind;
use crate::export::table::Table;
use crate::{Game, parse, store};

/// Give classes names, which then appear in the window and in every command
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a list: lines such as 01F4=Crate (hexadecimal), or a CSV table of class and name
    Import {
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
        result: ResultArgs<Format>,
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

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "txt")]
    Table,
    Json,
    Csv,
}

pub fn run(args: Args) -> Result<()> {
    let mut names = stored_names();
    match args.action {
        Action::Import { file, scope } => {
            let report = names.import(scope.game, scope.kind.into(), &file)?;
            report.bad_lines.iter().for_each(|line| note(format_args!("warning: {}, {line}", file.display())));
            store::save(&names)?;
            note(format_args!("Imported {} for {}.", count(report.added, "name"), scope.game));
            Ok(())
        }
        Action::Set { class, name, scope } => {
            names.set(scope.game, scope.kind.into(), class, &name);
            store::save(&names)
        }
        Action::List { game, result } => {
            let format = result.format()?;
            let rows = names.all(game).map(|(kind, class, name)| [json!(kind), json!(class), json!(name)]);
            let table = Table::new(["kind", "class", "name"], rows);
            result.open(&[])?.write(&match format {
                Format::Table if table.rows.is_empty() => format!("No class of {game} has a name.\n"),
                Format::Table => table.text(),
                Format::Json => format!("{}\n", table.json()),
                Format::Csv => table.csv()?,
            })
        }
    }
}
