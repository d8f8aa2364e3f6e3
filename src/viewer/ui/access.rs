//! What a panel may do: read any state, remember what is being typed, and send commands.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use crate::viewer::prelude::*;
use crate::viewer::settings::{Settings, change_settings};

type QueuedCommand = Box<dyn FnOnce(&mut World)>;

/// What panels keep between frames, which no command needs to know.
#[derive(Resource, Default)]
pub(super) struct PanelMemory {
    states: HashMap<TypeId, Box<dyn Any + Send + Sync>>,
    /// By name: a value, and the hash of what it was made from.
    cached: HashMap<&'static str, (egui::Id, Arc<dyn Any + Send + Sync>)>,
}

/// The window as panels see it. Commands wait until the frame is laid out, so the state holds still meanwhile.
pub struct Viewer<'w> {
    world: &'w World,
    outbox: RefCell<Vec<QueuedCommand>>,
    memory: RefCell<PanelMemory>,
    /// The ordinals of the objects that the pointer is over.
    hovered: RefCell<Vec<usize>>,
}

impl std::ops::Deref for Viewer<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl Viewer<'_> {
    /// Runs `look`, and then the commands that it sent. Tells whether there were any.
    pub fn visit(world: &mut World, look: impl FnOnce(&Viewer)) -> bool {
        let memory = RefCell::new(std::mem::take(&mut *world.resource_mut::<PanelMemory>()));
        let viewer = Viewer { world, outbox: RefCell::default(), memory, hovered: RefCell::default() };
        look(&viewer);
        let Viewer { outbox, memory, .. } = viewer;
        *world.resource_mut::<PanelMemory>() = memory.into_inner();
        let commands = outbox.into_inner();
        let has_sent = !commands.is_empty();
        for command in commands {
            command(world);
        }
        has_sent
    }

    /// Queues a command.
    pub fn send(&self, command: impl Command) {
        self.outbox.borrow_mut().push(Box::new(move |world| send(world, command)));
    }

    /// Queues a change to the view.
    pub fn change_view(&self, change: impl FnOnce(&mut View) + 'static) {
        self.outbox.borrow_mut().push(Box::new(move |world| change_view(world, change)));
    }

    /// Hands a copy of the view to widgets, and sends it if they changed it.
    pub fn edit_view(&self, edit: impl FnOnce(&mut View)) {
        let mut edited = self.view().clone();
        edit(&mut edited);
        if edited != *self.view() {
            self.change_view(move |view| *view = edited);
        }
    }

    /// Queues a change to the settings.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings) + 'static) {
        self.outbox.borrow_mut().push(Box::new(move |world| change_settings(world, change)));
    }

    /// `what` is for the notice, as in "Copied the position".
    pub fn copy(&self, what: &'static str, text: String) {
        self.send(Notify::CopyText { what, text });
    }

    /// Lends a panel its own state, which starts as the default.
    pub fn with_memory<T: Default + Send + Sync + 'static, R>(&self, show: impl FnOnce(&mut T) -> R) -> R {
        let kept = self.memory.borrow_mut().states.remove(&TypeId::of::<T>());
        let mut state = kept.and_then(|state| state.downcast::<T>().ok()).unwrap_or_default();
        let result = show(&mut state);
        self.memory.borrow_mut().states.insert(TypeId::of::<T>(), state);
        result
    }

    /// A value that is made again only when `key` or the level on show changes.
    pub fn cached<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        key: impl Hash,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = egui::Id::new((self.resource::<Opened>().serial(), key));
        let known = self.memory.borrow().cached.get(name).cloned();
        if let Some((known_key, value)) = known
            && known_key == key
            && let Ok(value) = value.downcast()
        {
            return value;
        }
        let value = Arc::new(make());
        self.memory.borrow_mut().cached.insert(name, (key, value.clone()));
        value
    }

    /// Lights objects up in the view for this frame.
    pub fn hover(&self, ordinals: impl IntoIterator<Item = usize>) {
        self.hovered.borrow_mut().extend(ordinals);
    }

    /// All that panels have lit up in this frame.
    pub fn take_hovered(&self) -> Vec<usize> {
        self.hovered.take()
    }
}
