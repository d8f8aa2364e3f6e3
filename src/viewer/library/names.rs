//! The user's class names and pvar layouts.

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::prelude::*;

use crate::Source;
use crate::platform::output::OutputFile;
use crate::platform::store::{self, Kept};
use crate::tools::import::Import;
use crate::tools::names::ClassNames;
use crate::tools::pvars::Layouts;
use crate::viewer::commands::{Annotate, Notify, Report};
use crate::viewer::settings::preferences::load_kept;

pub(in crate::viewer) fn plugin(app: &mut App) {
    let (own_names, own_layouts) = (load_kept(app), load_kept(app));
    let mut library =
        Library { own_names, own_layouts, source: None, names: default(), layouts: default(), revision: 0 };
    library.refresh();
    app.insert_resource(library).add_observer(annotate).add_observer(
        |command: On<UseSource>, mut library: ResMut<Library>| {
            library.source = Some(command.0.clone());
            library.refresh();
        },
    );
}

/// The source whose game the names are for.
#[derive(Event)]
pub(in crate::viewer) struct UseSource(pub Arc<Source>);

/// The user's class names and pvar layouts.
#[derive(Resource)]
pub struct Library {
    own_names: Kept<ClassNames>,
    own_layouts: Kept<Layouts>,
    source: Option<Arc<Source>>,
    names: Arc<ClassNames>,
    layouts: Arc<Layouts>,
    revision: u64,
}

impl Library {
    /// The user's, over those that come with the source.
    pub fn names(&self) -> &Arc<ClassNames> {
        &self.names
    }

    pub(in crate::viewer) fn own_names(&self) -> Arc<ClassNames> {
        Arc::new(ClassNames::clone(&self.own_names))
    }

    pub fn layouts(&self) -> &Arc<Layouts> {
        &self.layouts
    }

    /// New whenever either changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn refresh(&mut self) {
        self.names = Arc::new(self.source.as_ref().map(|source| self.own_names.for_source(source)).unwrap_or_default());
        (self.layouts, self.revision) = (Arc::new(Layouts::clone(&self.own_layouts)), self.revision + 1);
    }

    fn import(&mut self, import: Import, commands: &mut Commands) -> Result<()> {
        let (for_names, for_layouts) = (import.clone(), import.clone());
        let names = self.own_names.change(move |names| {
            for_names.add_names_to(names);
            Ok(())
        });
        if import.has_layouts() {
            self.own_layouts.change(move |layouts| {
                for_layouts.add_layouts_to(layouts);
                Ok(())
            })?;
        }
        let done = import.report(&self.own_names, &self.own_layouts);
        done.warnings.into_iter().take(3).for_each(|warning| commands.trigger(Notify::Warning(warning)));
        names.map(|()| commands.trigger(Notify::Done(done.message)))
    }

    fn carry_out(&mut self, command: Annotate, commands: &mut Commands) -> Result<()> {
        let source = self.source.clone().context("open a disc or a level first")?;
        let game = source.game();
        match command {
            Annotate::NameClass { kind, class, name } => self.own_names.change(move |names| {
                names.set(game, kind, class, &name);
                Ok(())
            }),
            Annotate::NameField { kind, class, field } => {
                self.own_layouts.change(move |layouts| layouts.set_field(game, kind, class, field.clone()))
            }
            Annotate::ImportNames { path, kind } => self.import(Import::of_names(&path, game, kind)?, commands),
            Annotate::ImportLayouts(path) => self.import(Import::of_layouts(&path, Some(game))?, commands),
            Annotate::ExportLayouts(path) => {
                store::write_to(OutputFile::create(&path, source.files())?, &*self.own_layouts)?;
                commands.trigger(Notify::Done(format!("Saved {}", path.display())));
                Ok(())
            }
        }
    }
}

fn annotate(command: On<Annotate>, mut library: ResMut<Library>, mut commands: Commands) {
    let result = library.carry_out(command.event().clone(), &mut commands);
    library.refresh();
    commands.report(result);
}
