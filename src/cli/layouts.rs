//! `racview layouts`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::args::path;
use super::destination::{ForceArg, ResultArgs, change_stored, stored};
use super::find::kind_with_classes;
use super::names::store_import;
use super::report::note;
use crate::Game;
use crate::base::id::Kind;
use crate::base::parse;
use crate::platform::output::{FileKind, OutputFile};
use crate::platform::store;
use crate::tools::import::Import;
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::pvars::{Field, FieldType, Layouts};

/// Name and type the fields of pvars, for the window, `pvars` and `find`
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add Horizon Forge's pvar_overlay.json, Wrench's C++ headers or a folder of them, or an exported file
    Import {
        #[arg(value_parser = path())]
        file: PathBuf,
        /// The game, for headers whose folder does not tell
        #[arg(long, ignore_case = true)]
        game: Option<Game>,
    },
    /// Name one field; an empty name removes it
    Set {
        /// The class's number or name
        #[arg(allow_negative_numbers = true)]
        class: ClassRef,
        /// Such as 0x1C
        #[arg(value_parser = offset)]
        offset: usize,
        #[arg(allow_hyphen_values = true)]
        name: String,
        /// i32, u32, f32, i16, u16, i8, u8, pointer, or what it links to, such as path, cuboid or moby
        #[arg(long = "type", value_name = "TYPE", default_value = "i32")]
        field_type: FieldType,
        /// More than one makes it a list
        #[arg(long, default_value_t = 1)]
        count: usize,
        /// The game that the class belongs to
        #[arg(long, ignore_case = true)]
        game: Game,
        /// The kind of class
        #[arg(long, ignore_case = true, default_value = "moby", value_parser = kind_with_classes())]
        kind: Kind,
    },
    /// List the fields that you have named or imported
    List {
        /// Only this game's
        #[arg(long, ignore_case = true)]
        game: Option<Game>,
        #[command(flatten)]
        result: ResultArgs,
    },
    /// Write them all to a file that others can import
    Export {
        file: PathBuf,
        #[command(flatten)]
        force: ForceArg,
    },
}

fn offset(text: &str) -> Result<usize> {
    parse::try_class_number(text)
        .and_then(|offset| offset.try_into().ok())
        .context("expected an offset, such as 28 or 0x1C")
}

pub fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Import { file, game } => store_import(&Import::of_layouts(&file, game)?),
        Action::Set { class, offset, name, field_type, count, game, kind } => {
            let class = class.all(game, &stored::<ClassNames>())?[0];
            let field = Field::new(&name, offset, field_type, count);
            change_stored(|layouts: &mut Layouts| {
                layouts.set_field(game, class.kind.unwrap_or(kind), class.class, field)
            })
        }
        Action::List { game, result } => {
            let format = result.format()?;
            let table = stored::<Layouts>().table(game);
            if table.rows.is_empty() {
                note("No field has been named or imported.");
            }
            result.open(&[])?.write_table(format, &table, || table.json())
        }
        Action::Export { file, force } => {
            let kind = FileKind::stored::<Layouts>("a file of pvar layouts");
            store::write_to(OutputFile::create_with(&file, &[], kind, force.replace())?, &stored::<Layouts>())?;
            note(format_args!("Wrote {}", file.display()));
            Ok(())
        }
    }
}
