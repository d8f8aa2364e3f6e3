//! Where a report goes, and in which form.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::report::note;
use crate::Source;
use crate::base::table::{Table, TableFormat};
use crate::platform::output::OutputFile;
use crate::platform::store::{self, Read, Stored};
use crate::tools::WrongUsage;
use crate::tools::names::ClassNames;

// The flags of a command whose result has several forms, one of them JSON.
#[derive(clap::Args)]
pub struct FormatArgs<F: ValueEnum + Send + Sync + 'static> {
    /// The form of the result [default: by the output's extension, or else table]
    #[arg(long, ignore_case = true)]
    format: Option<F>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl<F: ValueEnum + Default + Send + Sync> FormatArgs<F> {
    pub fn chosen(&self, output: Option<&Path>) -> Result<F> {
        let json = F::from_str("json", false).ok().filter(|_| self.json);
        form(self.format.clone().or(json), output)
    }
}

// The same, for a result that can go to a file.
#[derive(clap::Args)]
pub struct ResultArgs<F: ValueEnum + Send + Sync + 'static> {
    #[command(flatten)]
    format: FormatArgs<F>,
    /// Write the result to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: ValueEnum + Default + Send + Sync> ResultArgs<F> {
    pub fn format(&self) -> Result<F> {
        self.format.chosen(self.output.as_deref())
    }

    pub fn open(&self, inputs: &[PathBuf]) -> Result<Destination> {
        Ok(Destination(self.output.as_deref().map(|path| OutputFile::create(path, inputs)).transpose()?))
    }
}

/// Standard output, or a file that has proved writable.
#[derive(Default)]
pub struct Destination(Option<OutputFile>);

impl Destination {
    pub fn write_table(
        self,
        format: TableFormat,
        table: &Table,
        json: impl FnOnce() -> serde_json::Value,
    ) -> Result<()> {
        let text = match format {
            TableFormat::Json => format!("{}\n", json()),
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
        file.finish_with(text.as_bytes()).map(|()| note(done))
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
    read.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    read.value
}

pub fn names_for(source: &Source) -> ClassNames {
    stored::<ClassNames>().for_source(source)
}
