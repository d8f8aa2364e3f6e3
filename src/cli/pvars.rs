//! `racview pvars`.

use anyhow::Result;

use super::destination::{ResultArgs, names_for, stored};
use super::find::ScopeArgs;
use super::report::{note, warn_all};
use crate::base::id::Kind;
use crate::base::phrases::count;
use crate::tools::names::ClassRef;
use crate::tools::pvars::{FieldType, Layouts};
use crate::tools::search::{Search, compare_pvars};

/// Put the parameter blocks of a class's instances side by side
///
/// A star marks the fields that vary. A word with no name is called by its offset; `racview layouts` names them.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: ScopeArgs,
    /// The class's number or name, such as 500, 0x1F4 or Crate. It is a moby's unless --kind says otherwise
    #[arg(long, short, allow_negative_numbers = true)]
    class: ClassRef,
    /// Leave the fields that never vary out of a table
    #[arg(long)]
    varying: bool,
    /// Read the words that have no name as i32, u32, f32, i16, u16, i8 or u8 [default: what they look like]
    #[arg(long = "as", value_name = "TYPE")]
    words: Option<FieldType>,
    #[command(flatten)]
    result: ResultArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.result.format()?;
    let source = args.scope.open()?;
    let (destination, names, layouts) = (args.result.open(source.files())?, names_for(&source), stored::<Layouts>());
    let own_kind = args.class.all(source.game(), &names)?[0].kind;
    let kind = args.scope.kind.or(own_kind).or(Some(Kind::Moby));
    let search = Search { classes: vec![args.class], name_part: None, kind, conditions: args.scope.field.clone() };
    let found = args.scope.search(&source, &search, &names, &layouts)?;

    let comparison = compare_pvars(source.game(), found, &layouts, args.words)?;
    warn_all(&comparison.warnings());
    destination.write_table(format, &comparison.table(args.varying), || comparison.json())?;
    let varying = comparison.columns.iter().filter(|column| column.varies).count();
    note(format_args!(
        "{}; {varying} of {} vary.",
        count(comparison.instances.len(), "instance"),
        count(comparison.columns.len(), "field")
    ));
    Ok(())
}
