//! The user's bookmarks.

use anyhow::{Context, Result};
use bevy::prelude::*;

use crate::base::phrases::count;
use crate::platform::output::OutputFile;
use crate::platform::store::{self, Kept};
use crate::stage::LevelView;
use crate::view::View;
use crate::view::Views;
use crate::view::saved::SavedView;
use crate::viewer::commands::{Bookmark, Notify, Report};
use crate::viewer::levels::loading::Opened;
use crate::viewer::settings::preferences::load_kept;

pub(in crate::viewer) fn plugin(app: &mut App) {
    let views = load_kept(app);
    app.insert_resource(Bookmarks { views, deleted: Vec::new() }).add_observer(bookmark);
}

#[derive(Resource)]
pub struct Bookmarks {
    views: Kept<Views>,
    /// The latest is last.
    deleted: Vec<Views>,
}

impl Bookmarks {
    /// Those of the open source's game, in levels that it has.
    pub fn of_source<'a>(&'a self, opened: &'a Opened) -> impl Iterator<Item = &'a SavedView> {
        self.views.iter().filter(|saved| belongs_to(saved, opened))
    }

    pub fn of_level<'a>(&'a self, opened: &'a Opened) -> impl Iterator<Item = &'a SavedView> {
        let number = opened.original().map(|loaded| loaded.level.number());
        let is_the_only_level =
            opened.source().is_some_and(|open| !open.source.is_disc() && open.source.levels().len() == 1);
        self.of_source(opened).filter(move |saved| is_the_only_level || saved.view.level == number)
    }

    /// The name of the one that undoing would bring back.
    pub fn last_deleted(&self) -> Option<&str> {
        self.deleted.last()?.iter().next().map(|saved| saved.name.as_str())
    }

    /// Gives what to tell the user.
    fn carry_out(&mut self, command: Bookmark, opened: &Opened, view: &View) -> Result<Option<String>> {
        match command {
            Bookmark::Add { name } => {
                let level = opened.level().context("no level is open")?;
                let mut free = (1..)
                    .map(|number| format!("{} {number}", level.name()))
                    .filter(|name| self.of_level(opened).all(|other| other.name != *name));
                let name =
                    if name.trim().is_empty() { free.next().unwrap_or_default() } else { name.trim().to_owned() };
                let saved = SavedView { name: name.clone(), ..opened.saved_view(view) };
                self.views.change(move |views| views.push(saved.clone())).context("the bookmark is not saved")?;
                Ok(Some(format!("Bookmarked as \"{name}\"")))
            }
            Bookmark::Describe { which, name, note } => {
                self.views.change(move |views| views.describe(&which, &name, &note)).map(|()| None)
            }
            Bookmark::Delete(which) => {
                self.deleted.push(Views::clone(&self.views).take(&which));
                self.views.change(move |views| {
                    views.take(&which);
                    Ok(())
                })?;
                Ok(None)
            }
            Bookmark::UndoDelete => {
                let deleted = self.deleted.pop().unwrap_or_default();
                self.views.change(move |views| views.append(&deleted).map(drop)).map(|()| None)
            }
            Bookmark::Import(path) => {
                let (read, before) = (store::read_from::<Views>(&path)?, self.views.iter().count());
                self.views.change(move |views| views.append(&read.value).map(drop))?;
                let remark = read.warnings.first().map_or(String::new(), |warning| format!(". {warning}"));
                Ok(Some(format!(
                    "Imported {}{remark}",
                    count(self.views.iter().count().saturating_sub(before), "bookmark")
                )))
            }
            Bookmark::Export(path) => {
                store::write_to(
                    OutputFile::create(&path, &opened.inputs())?,
                    &self.views.filtered(|saved| belongs_to(saved, opened)),
                )?;
                Ok(Some(format!("Saved {}", path.display())))
            }
        }
    }
}

fn belongs_to(saved: &SavedView, opened: &Opened) -> bool {
    opened.source().is_some_and(|open| {
        let has_its_level =
            open.source.levels().iter().any(|level| saved.view.level.is_none_or(|own| own == level.number));
        saved.fits(&open.id) && has_its_level
    })
}

fn bookmark(
    command: On<Bookmark>,
    mut bookmarks: ResMut<Bookmarks>,
    opened: Res<Opened>,
    view: Res<LevelView>,
    mut commands: Commands,
) {
    if let Some(Some(message)) = commands.report(bookmarks.carry_out(command.event().clone(), &opened, &view.0)) {
        commands.trigger(Notify::Done(message));
    }
}
