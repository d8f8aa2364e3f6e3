//! The one history that Ctrl+Z goes back through.
//!
//! A step that belongs to a level waits while another level is open, so undoing never changes what cannot be seen.

use std::collections::BTreeSet;

use super::LevelKey;
use crate::stage::LevelView;
use crate::tools::route::Route;
use crate::view::rules::identity::Identity;
use crate::viewer::capture::figure::{self, KeptCallout};
use crate::viewer::library::{self, LibraryChange};
use crate::viewer::places::{self, BookmarkChange};
use crate::viewer::prelude::*;
use crate::viewer::problems::{self, KeptRepair};
use crate::viewer::route;
use crate::viewer::shell::notices::Notices;

/// Far more than anyone goes back through, and little memory.
const MAX_STEPS: usize = 500;

/// What something should become. Applying one gives the one that takes it back.
pub enum Change {
    Hiding { hidden: Vec<Identity>, isolated: Vec<Identity> },
    Tape(Vec<Vec3>),
    Callouts(Vec<KeptCallout>),
    Route(Route),
    Dismissed(BTreeSet<String>),
    Repair(Option<KeptRepair>),
    Library(LibraryChange),
    Bookmarks(BookmarkChange),
}

impl Change {
    /// What a view hides.
    pub fn hiding(level: &Level, view: &View) -> Self {
        Self::Hiding {
            hidden: Identity::of_all(level, &view.hidden),
            isolated: Identity::of_all(level, &view.isolated),
        }
    }

    fn belongs_to_a_level(&self) -> bool {
        !matches!(self, Self::Library(_) | Self::Bookmarks(_))
    }

    fn apply(self, world: &mut World) -> Result<Self> {
        Ok(match self {
            Self::Hiding { hidden, isolated } => {
                let loaded = world.need_level()?;
                let view = &mut world.resource_mut::<LevelView>().into_inner().0;
                let inverse = Self::hiding(&loaded.level, view);
                view.hidden = Identity::find_all(&loaded.level, &hidden);
                view.isolated = Identity::find_all(&loaded.level, &isolated);
                inverse
            }
            Self::Tape(tape) => Self::Tape(std::mem::replace(&mut world.resource_mut::<LevelView>().0.tape, tape)),
            Self::Callouts(callouts) => {
                let inverse = Self::Callouts(figure::kept_callouts(world));
                figure::restore_callouts(world, callouts);
                inverse
            }
            Self::Route(route) => Self::Route(route::replace(world, route)),
            Self::Dismissed(keys) => Self::Dismissed(problems::replace_dismissed(world, keys)),
            Self::Repair(repair) => Self::Repair(problems::replace_repair(world, repair)),
            Self::Library(change) => Self::Library(library::apply(world, change)),
            Self::Bookmarks(change) => Self::Bookmarks(places::apply(world, change)),
        })
    }
}

struct Step {
    /// What the user did, as it follows "Undo": "hiding", or "naming class 500".
    label: String,
    level: Option<LevelKey>,
    changes: Vec<Change>,
}

/// The steps that can be undone and redone. The latest is last.
#[derive(Resource, Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// While the user is still dragging or typing, further changes of the same name join the latest step.
    is_step_open: bool,
}

/// Which way to go through the history.
#[derive(Clone, Copy, PartialEq)]
pub enum Travel {
    Undo,
    Redo,
}

impl Travel {
    /// The name of the step that this would take, if there is one.
    pub fn label(self, world: &World) -> Option<&str> {
        Some(&self.steps(world.resource())[self.next(world)?].label)
    }

    fn steps(self, history: &History) -> &[Step] {
        if self == Self::Undo { &history.done } else { &history.undone }
    }

    fn next(self, world: &World) -> Option<usize> {
        let here = LevelKey::current(world);
        self.steps(world.resource()).iter().rposition(|step| step.level.is_none() || step.level == here)
    }
}

impl Command for Travel {
    fn run(self, world: &mut World) -> Result<()> {
        route::stop_recording(world);
        let Some(index) = self.next(world) else { return Ok(()) };
        let mut history = world.resource_mut::<History>();
        history.is_step_open = false;
        let step = if self == Self::Undo { history.done.remove(index) } else { history.undone.remove(index) };
        let mut changes = Vec::new();
        for change in step.changes.into_iter().rev() {
            changes.push(change.apply(world)?);
        }
        if step.level.is_some() {
            super::mark_changed(world);
        }
        send(world, Notify::Done(format!("{} {}", if self == Self::Undo { "Undid" } else { "Redid" }, step.label)));
        let history = world.resource_mut::<History>().into_inner();
        let other_way = if self == Self::Undo { &mut history.undone } else { &mut history.done };
        other_way.push(Step { changes, ..step });
        Ok(())
    }
}

/// Makes a change, as a step that can be undone.
pub fn make(world: &mut World, label: &str, change: Change) -> Result<()> {
    let inverse = change.apply(world)?;
    record(world, label, inverse);
    Ok(())
}

/// Notes a change that has been made. `inverse` takes it back.
pub fn record(world: &mut World, label: &str, inverse: Change) {
    let here = LevelKey::current(world);
    let level = if inverse.belongs_to_a_level() { here.clone() } else { None };
    if level.is_some() {
        super::mark_changed(world);
    }
    if !world.resource::<History>().is_step_open {
        world.resource_mut::<Notices>().withdraw_undo();
    }
    let history = world.resource_mut::<History>().into_inner();
    history.undone.retain(|step| step.level.is_some() && step.level != here);
    match history.done.last_mut() {
        Some(step) if history.is_step_open && step.label == label && step.level == level => {
            // Of two changes to the same thing, the first one's inverse already takes back both.
            let is_covered = |earlier: &Change| std::mem::discriminant(earlier) == std::mem::discriminant(&inverse);
            if !inverse.belongs_to_a_level() || !step.changes.iter().any(is_covered) {
                step.changes.push(inverse);
            }
        }
        _ => history.done.push(Step { label: label.to_owned(), level, changes: vec![inverse] }),
    }
    history.done.drain(..history.done.len().saturating_sub(MAX_STEPS));
    history.is_step_open = true;
}

/// Ends the latest step, once the user has let go of the pointer and of any field.
pub fn close_step(world: &mut World) {
    world.resource_mut::<History>().is_step_open = false;
}
