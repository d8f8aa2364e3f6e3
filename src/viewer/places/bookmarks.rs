//! The user's bookmarks.

use crate::platform::output::OutputFile;
use crate::platform::store::{self, Kept};
use crate::view::Views;
use crate::view::saved::SavedView;
use crate::viewer::command::report;
use crate::viewer::levels::saved_view;
use crate::viewer::prelude::*;
use crate::viewer::settings::load_kept;
use crate::viewer::work::history::{self, Change};

pub(super) fn plugin(app: &mut App) {
    let views = load_kept(app.world_mut());
    app.insert_resource(Bookmarks(views));
}

/// The bookmarks of every source.
#[derive(Resource)]
pub struct Bookmarks(Kept<Views>);

impl Bookmarks {
    /// Those of the open source's game, in levels that it has.
    pub fn of_source(world: &World) -> impl Iterator<Item = &SavedView> {
        world.resource::<Self>().0.iter().filter(|saved| belongs_to_source(world, saved))
    }

    /// Those of the open level.
    pub fn of_level(world: &World) -> impl Iterator<Item = &SavedView> {
        // A custom map can lose its number when it is renamed.
        let is_the_only_level =
            world.source().is_some_and(|open| !open.source.is_disc() && open.source.levels().len() == 1);
        Self::of_source(world).filter(move |saved| is_the_only_level || saved.view.level == world.view().level)
    }
}

fn belongs_to_source(world: &World, saved: &SavedView) -> bool {
    let Some(open) = world.source() else { return false };
    let is_its_level = |level: &crate::LevelEntry| saved.view.level.is_none_or(|own| own == level.number);
    saved.fits(&open.id) && open.source.levels().iter().any(is_its_level)
}

/// A step of the history.
#[derive(Clone)]
pub enum BookmarkChange {
    Add(Views),
    Remove(Views),
    Describe { which: Box<SavedView>, name: String, note: String },
}

/// Makes a change, and gives the one that takes it back.
pub fn apply(world: &mut World, change: BookmarkChange) -> BookmarkChange {
    let inverse = match change.clone() {
        BookmarkChange::Add(views) => BookmarkChange::Remove(views),
        BookmarkChange::Remove(views) => BookmarkChange::Add(views),
        BookmarkChange::Describe { mut which, name, note } => {
            let (name, note) = (std::mem::replace(&mut which.name, name), std::mem::replace(&mut which.note, note));
            BookmarkChange::Describe { which, name, note }
        }
    };
    let outcome = world.resource_mut::<Bookmarks>().0.change(move |stored| match &change {
        BookmarkChange::Add(views) => stored.append(views).map(drop),
        BookmarkChange::Remove(views) => {
            for saved in views.iter() {
                stored.take(saved);
            }
            Ok(())
        }
        BookmarkChange::Describe { which, name, note } => stored.describe(which, name, note),
    });
    report(world, outcome.context("the bookmarks are not saved"));
    inverse
}

/// Changes the bookmarks.
pub enum Bookmark {
    /// Adds the view, under a name that is free.
    Add,
    Describe {
        which: Box<SavedView>,
        name: String,
        note: String,
    },
    Delete(Box<SavedView>),
    Import(PathBuf),
    Export(PathBuf),
}

impl Command for Bookmark {
    fn run(self, world: &mut World) -> Result<()> {
        let all: &Views = &world.resource::<Bookmarks>().0;
        match self {
            Self::Add => {
                let loaded = world.need_level()?;
                let mut names = (1..).map(|number| format!("{} {number}", loaded.level.name()));
                let name =
                    names.find(|name| Bookmarks::of_level(world).all(|other| other.name != *name)).unwrap_or_default();
                let mut added = Views::default();
                added.push(SavedView { name: name.clone(), ..saved_view(world, world.view()) })?;
                history::make(world, "adding a bookmark", Change::Bookmarks(BookmarkChange::Add(added)))?;
                Notify::Done(format!("Bookmarked as \"{name}\". It is under Places")).run(world)
            }
            Self::Describe { which, name, note } => history::make(
                world,
                "editing a bookmark",
                Change::Bookmarks(BookmarkChange::Describe { which, name, note }),
            ),
            Self::Delete(which) => {
                let removed = all.clone().take(&which);
                history::make(world, "deleting a bookmark", Change::Bookmarks(BookmarkChange::Remove(removed)))?;
                Notify::Undoable(format!("Deleted \"{}\"", which.name)).run(world)
            }
            Self::Import(path) => {
                let read = store::read_from::<Views>(&path)?;
                let new = read.value.filtered(|saved| all.iter().all(|known| known != saved));
                let message = format!("Imported {}", count(new.iter().count(), "bookmark"));
                history::make(world, "importing bookmarks", Change::Bookmarks(BookmarkChange::Add(new)))?;
                Notify::warn_of(world, read.warnings);
                Notify::Undoable(message).run(world)
            }
            Self::Export(path) => {
                let own = all.filtered(|saved| belongs_to_source(world, saved));
                store::write_to(OutputFile::create(&path, &world.inputs())?, &own)?;
                Notify::saved(path).run(world)
            }
        }
    }
}
