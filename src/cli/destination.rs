//! Where a report goes, and in which form.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use super::report::{note, print};
use crate::base::table::{Table, TableFormat};
use crate::disc::Source;
use crate::platform::output::{FileKind, OutputFile, Replace};
use crate::platform::store::{self, Read, Stored};
use crate::tools::WrongUsage;
use crate::tools::names::ClassNames;

// The flags that choose the format of a result. Doc comments here would replace each command's help.
#[derive(clap::Args)]
pub struct FormatArgs {
    /// The format of the result [default: table]
    #[arg(long, ignore_case = true)]
    format: Option<TableFormat>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl FormatArgs {
    /// The format that the flags or the output's name ask for.
    pub fn chosen(&self, output: Option<&Path>) -> Result<TableFormat> {
        form(if self.json { Some(TableFormat::Json) } else { self.format }, output)
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct ForceArg {
    /// Replace an existing file even if it is not of the kind that is written
    #[arg(long, short)]
    force: bool,
}

impl ForceArg {
    pub fn replace(self) -> Replace {
        if self.force { Replace::Yes } else { Replace::SameKind }
    }
}

// The flags of a result that can go to a file.
#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.help("The format of the result [default: by the output's extension, or else table]")))]
pub struct ResultArgs {
    #[command(flatten)]
    format: FormatArgs,
    /// Write the result to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub force: ForceArg,
}

impl ResultArgs {
    pub fn format(&self) -> Result<TableFormat> {
        self.format.chosen(self.output.as_deref())
    }

    /// Proves that the result can be written, so call it before the work. `inputs` are the files being read.
    pub fn open(&self, inputs: &[PathBuf]) -> Result<Destination> {
        let create = |path| OutputFile::create_with(path, inputs, FileKind::TABLE, self.force.replace());
        Ok(Destination(self.output.as_deref().map(create).transpose()?))
    }
}

/// Standard output, or a file that has proved writable.
#[derive(Default)]
pub struct Destination(Option<OutputFile>);

impl Destination {
    /// Writes `table`, or for JSON what `json` gives, whose shape is each command's own.
    pub fn write_table<J: Serialize>(self, format: TableFormat, table: &Table, json: impl FnOnce() -> J) -> Result<()> {
        let text = match format {
            TableFormat::Json => serde_json::to_string(&json())? + "\n",
            _ if self.is_file() => table.for_a_file(format)?,
            _ => table.written(format)?,
        };
        self.write(&text)
    }

    pub fn is_file(&self) -> bool {
        self.0.is_some()
    }

    pub fn write(self, text: &str) -> Result<()> {
        let Some(file) = self.0 else { return Ok(std::io::stdout().lock().write_all(text.as_bytes())?) };
        let done = format!("Wrote {}", file.path().display());
        file.finish_with(text.as_bytes())?;
        note(done);
        Ok(())
    }
}

/// Prints a report that has a text of its own for the terminal, and its main table for the other formats.
pub fn print_report(format: &FormatArgs, text: impl Display, table: &Table, json: &impl Serialize) -> Result<()> {
    match format.chosen(None)? {
        TableFormat::Table => print(text),
        format => Destination::default().write_table(format, table, || json),
    }
}

/// The form that was asked for, or else the one that the output file's extension names, or else the default.
pub fn form<F: ValueEnum + Default>(asked: Option<F>, output: Option<&Path>) -> Result<F> {
    match (asked, output.and_then(Path::extension).map(|extension| extension.to_string_lossy())) {
        (Some(form), _) => Ok(form),
        (None, None) => Ok(F::default()),
        (None, Some(extension)) => F::from_str(&extension, true).map_err(|_| {
            let forms =
                F::value_variants().iter().filter_map(|form| Some(form.to_possible_value()?.get_name().to_owned()));
            let forms = forms.collect::<Vec<_>>().join(", ");
            WrongUsage(format!(".{extension} names no format here. Choose one with --format: {forms}")).into()
        }),
    }
}

/// What the user has stored. A fault in the file is a warning.
pub fn stored<T: Stored>() -> T {
    let read = store::config_dir().map(|folder| store::load(&folder));
    with_warnings(read.unwrap_or_else(|error| Read { value: T::default(), warnings: vec![error.to_string()] }))
}

pub fn change_stored<T: Stored>(change: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
    store::update(&store::config_dir()?, change).map(with_warnings).map(drop)
}

pub fn with_warnings<T>(read: Read<T>) -> T {
    for warning in &read.warnings {
        note(format_args!("warning: {warning}"));
    }
    read.value
}

pub fn names_for(source: &Source) -> ClassNames {
    stored::<ClassNames>().for_source(source)
}
