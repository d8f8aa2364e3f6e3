//! What a panel may do: read any state, and send commands.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::{Event, Resource, World};

use crate::level::LevelCache;
use crate::stage::{LevelView, SceneExtras};
use crate::tools::names::ClassNames;
use crate::view::View;
use crate::view::rules::Scene;
use crate::viewer::commands::{EditView, Notify, send};
use crate::viewer::files::request::{AskPath, PathRequest, Wanted};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::{RightTab, Settings};

type QueuedCommand = Box<dyn FnOnce(&mut World)>;

/// The viewer as panels see it. Commands wait until the frame is laid out, so the state holds still meanwhile.
pub struct Viewer<'w> {
    world: &'w World,
    outbox: RefCell<Vec<QueuedCommand>>,
    /// The ordinals of the objects that the pointer is over.
    pointed_at: RefCell<Vec<usize>>,
}

impl<'w> Viewer<'w> {
    /// Runs `look`, and then the commands that it sent.
    pub fn visit(world: &mut World, look: impl FnOnce(&Viewer)) {
        let viewer = Viewer { world, outbox: RefCell::default(), pointed_at: RefCell::default() };
        look(&viewer);
        for letter in viewer.outbox.into_inner() {
            letter(world);
        }
    }

    pub fn get<R: Resource>(&self) -> &'w R {
        self.world.resource()
    }

    pub fn view(&self) -> &'w View {
        &self.get::<LevelView>().0
    }

    pub fn settings(&self) -> &'w Settings {
        self.get::<Preferences>()
    }

    pub fn opened(&self) -> &'w Opened {
        self.get()
    }

    pub fn loaded(&self) -> Option<&'w Arc<LevelCache>> {
        self.opened().loaded()
    }

    pub fn scene(&self) -> Option<Scene<'w>> {
        Some(Scene::new(self.loaded()?, self.view()).with(&self.get::<SceneExtras>().0))
    }

    pub fn names(&self) -> &'w Arc<ClassNames> {
        self.get::<Library>().names()
    }

    pub fn send<E: Event>(&self, command: E)
    where
        for<'a> E::Trigger<'a>: Default,
    {
        self.outbox.borrow_mut().push(Box::new(move |world| send(world, command)));
    }

    /// Hands a copy of the view to widgets, and sends it if they changed it.
    pub fn edit_view<R>(&self, edit: impl FnOnce(&mut View) -> R) -> R {
        let mut view = self.view().clone();
        let result = edit(&mut view);
        if view != *self.view() {
            self.send(EditView(view));
        }
        result
    }

    pub fn edit_settings(&self, edit: impl FnOnce(&mut Settings) + 'static) {
        self.outbox.borrow_mut().push(Box::new(move |world| {
            let command = world.resource::<Preferences>().changed(edit);
            send(world, command);
        }));
    }

    pub fn show_tab(&self, tab: RightTab) {
        self.edit_settings(move |settings| (settings.shows_right_panel, settings.right_tab) = (true, tab));
    }

    /// `what` is for the notice, as in "Copied the position".
    pub fn copy(&self, what: &'static str, text: String) {
        self.send(Notify::CopyText { what, text });
    }

    /// Asks for a path, and sends the command that is made with it.
    pub fn ask<E: Event>(
        &self,
        title: &'static str,
        wanted: Wanted,
        command: impl Fn(PathBuf) -> E + Send + Sync + 'static,
    ) where
        for<'a> E::Trigger<'a>: Default,
    {
        self.send(AskPath::Typed(PathRequest::new(title, wanted, command)));
    }

    /// A file to write, named after the open level.
    pub fn file_named(&self, ending: &str) -> Wanted {
        Wanted::FileToWrite(self.opened().file_stem() + ending)
    }

    /// Lights objects up in the view for this frame.
    pub fn point_at(&self, ordinals: impl IntoIterator<Item = usize>) {
        self.pointed_at.borrow_mut().extend(ordinals);
    }

    pub fn pointed_at(&self) -> Vec<usize> {
        self.pointed_at.take()
    }
}
