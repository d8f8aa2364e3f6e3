//! A view whose disc is not open: one from a link, or of a file that a page had before it was reloaded. It waits for the
//! user to open that disc.

use super::{Open, OpenSource};
use crate::disc::DEMO;
use crate::platform::{IS_BROWSER, input};
use crate::view::link;
use crate::view::saved::SavedView;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::Question;

#[derive(Resource, Default)]
pub(super) struct Awaited(Option<SavedView>);

/// Goes to a link's view, or asks for its disc.
pub(super) fn follow(world: &mut World, text: &str) -> Result<()> {
    let read = link::parse(text)?;
    Notify::warn_of(world, read.warnings);
    let saved = read.value;
    if world.source().is_some_and(|open| saved.fits(&open.id)) {
        world.insert_resource(Awaited(None));
        return Open::View(saved.into()).run(world);
    }
    let is_of_the_demo = saved.source.as_ref().is_none_or(|source| source.is_demo() == Some(true));
    world.insert_resource(Awaited(Some(saved)));
    if is_of_the_demo {
        return Open::Path(DEMO.into()).run(world);
    }
    // With nothing open, the start page asks.
    match wish(world) {
        Some(text) if world.source().is_some() => {
            Question::new("Open your disc", text, "Choose it…", || Action::Open).run(world)
        }
        _ => Ok(()),
    }
}

/// What the user must open for the view that waits.
pub fn wish(world: &World) -> Option<String> {
    let saved = world.resource::<Awaited>().0.as_ref()?;
    let source = saved.source.as_ref().filter(|source| source.is_demo() != Some(true))?;
    let level = saved.view.level.map_or(String::new(), |number| format!("level {number} of "));
    Some(format!(
        "This is a view of {level}{source}. Open your image of that disc to go there. It stays on this device."
    ))
}

pub fn is_waiting(world: &World) -> bool {
    world.resource::<Awaited>().0.is_some()
}

/// A page remembers a file's name, but only the user can give it the file.
pub(super) fn must_be_given_again(path: &Path) -> bool {
    IS_BROWSER && path != Path::new(DEMO) && input::is_missing(path)
}

/// Asks for such a file, and keeps the view that it was to open with.
pub(super) fn ask_again(world: &mut World, path: &Path, saved: Option<SavedView>) {
    world.insert_resource(Awaited(saved));
    let text = format!(
        "A page cannot open {} again by itself. Choose it, and your work in it comes back.",
        text::file_name(path)
    );
    send(world, Question::new("Open it again", text, "Choose it…", || Action::Open));
}

pub(super) fn awaited_view(world: &World) -> Option<SavedView> {
    world.resource::<Awaited>().0.clone()
}

/// Ends the wait, now that a level has arrived. Gives the view that waited, if it is the one that arrived.
pub(super) fn take_if_shown(world: &mut World, open: &OpenSource, shown: &View) -> Option<SavedView> {
    let saved = world.resource_mut::<Awaited>().0.take()?;
    if saved.fits(&open.id) && saved.view.level.is_none_or(|level| Some(level) == shown.level) {
        return Some(saved);
    }
    if let Some(source) = &saved.source
        && !open.source.is_demo()
    {
        let text =
            format!("the link is to a level of {source} that this file does not have, so this is the file's start");
        send(world, Notify::Warning(text));
    }
    None
}
