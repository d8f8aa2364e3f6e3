//! Bringing other people's lists into the user's own class names and layouts.

use std::path::Path;

use anyhow::Result;

use super::Done;
use crate::Game;
use crate::base::id::Kind;
use crate::base::phrases::count;
use crate::tools::names::ClassNames;
use crate::tools::pvars::{self, Layouts};

/// What a file holds, ready to be added to what is stored.
#[derive(Clone, Default)]
pub struct Import {
    names: ClassNames,
    layouts: Layouts,
    /// A list of layouts names classes too, but does not replace the user's names.
    replaces_names: bool,
    pub done: Done,
}

impl Import {
    /// `kind` is for the lines that name none.
    pub fn of_names(path: &Path, game: Game, kind: Kind) -> Result<Self> {
        let mut names = ClassNames::default();
        let report = names.import(game, kind, path)?;
        let warnings = report.bad_lines.iter().map(|line| format!("{}, {line}", path.display())).collect();
        let done = Done { message: format!("Imported {} for {game}.", count(report.added, "name")), warnings };
        Ok(Self { names, replaces_names: true, done, ..Self::default() })
    }

    /// `game` is for headers whose folder does not tell.
    pub fn of_layouts(path: &Path, game: Option<Game>) -> Result<Self> {
        let pvars::Imported { layouts, names, warnings } = pvars::import(path, game)?;
        let fields: usize = layouts.all().map(|entry| entry.layout.fields.len()).sum();
        let message = format!("Imported {}, with {}.", count(layouts.all().count(), "layout"), count(fields, "field"));
        Ok(Self { names, layouts, replaces_names: false, done: Done { message, warnings } })
    }

    pub fn has_layouts(&self) -> bool {
        self.layouts.all().next().is_some()
    }

    pub fn add_names_to(&self, stored: &mut ClassNames) {
        let own = stored.clone();
        stored.extend(&self.names);
        if !self.replaces_names {
            stored.extend(&own);
        }
    }

    pub fn add_layouts_to(&self, stored: &mut Layouts) {
        stored.extend(&self.layouts);
    }
}
