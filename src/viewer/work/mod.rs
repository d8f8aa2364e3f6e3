//! Nothing is lost. What the user has done in a level is kept as it changes, and any of it can be undone.
//!
//! Some ways of quitting give no further frame, so nothing here waits for the window to close.

mod cameras;
pub mod history;
mod stored;

use std::collections::HashMap;

pub use cameras::remembered_camera;
pub use stored::Work;

use super::capture::figure;
use super::prelude::*;
use super::problems::{self, Dismissed, Repairs};
use super::route::{self, RouteState};
use super::settings::{self, ConfigFolder};
use crate::platform::output::file_stem;
use crate::platform::store::{self, Kept, Stored};
use crate::stage::LevelView;
use crate::view::rules::identity::Identity;

/// The folder, within that of the settings, that has a folder for each level with work.
const FOLDER: &str = "work";

pub(super) fn plugin(app: &mut App) {
    let unsaved = list_unsaved(app.world().resource());
    app.insert_resource(KeptWork { unsaved, ..default() })
        .init_resource::<history::History>()
        .add_plugins(cameras::plugin);
}

/// Which level of which file some work belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LevelKey {
    pub source: PathBuf,
    pub level: u32,
}

impl LevelKey {
    /// The key of the open level.
    pub fn current(world: &World) -> Option<Self> {
        Some(Self { source: world.source()?.path.clone(), level: world.original()?.level.number() })
    }

    /// A name that is short, safe in a path, and the same in every run.
    fn name(&self) -> String {
        let hash = crc32fast::hash(self.source.as_os_str().as_encoded_bytes());
        format!("{}-{hash:08x}-{}", file_stem(&text::file_name(&self.source)), self.level)
    }
}

/// A level with work that is in no file of the user's.
#[derive(Clone)]
pub struct Unsaved {
    pub key: LevelKey,
    pub level_name: String,
    /// Such as "a repair and a route".
    pub summary: String,
}

/// The work of every level that has been open, and what is known of the others'.
#[derive(Resource, Default)]
pub struct KeptWork {
    levels: HashMap<LevelKey, Kept<Work>>,
    /// The open level's work as it was last written. Only what differs is written next, since another window may have
    /// the same level open.
    written: Work,
    has_changed: bool,
    /// The levels whose work could not be written, and so would be lost by quitting.
    only_in_memory: Vec<LevelKey>,
    unsaved: Vec<Unsaved>,
}

impl KeptWork {
    /// The levels, of any source, that have unsaved work.
    pub fn unsaved(&self) -> &[Unsaved] {
        &self.unsaved
    }

    /// The unsaved work that the next start could not offer back.
    pub fn at_risk(&self) -> impl Iterator<Item = &Unsaved> {
        self.unsaved.iter().filter(|unsaved| self.only_in_memory.contains(&unsaved.key))
    }
}

fn list_unsaved(folder: &ConfigFolder) -> Vec<Unsaved> {
    let Some(folder) = &folder.0 else { return Vec::new() };
    let mut all = Vec::new();
    for entry in store::entries(&folder.join(FOLDER)) {
        // A damaged file is dealt with when its level opens.
        if let Ok(read) = store::read_from::<Work>(&entry.join(Work::FILE)) {
            all.extend(read.value.unsaved());
        }
    }
    all.sort_by(|a, b| (&a.key.source, a.key.level).cmp(&(&b.key.source, b.key.level)));
    all
}

/// Notes that the open level's work must be written.
pub fn mark_changed(world: &mut World) {
    world.resource_mut::<KeptWork>().has_changed = true;
}

/// Keeps what has changed in this frame. It is not called in the middle of a drag, which would write at every step.
pub fn end_frame(world: &mut World) {
    keep_work(world);
    cameras::keep_if_at_rest(world);
    settings::save(world);
}

/// Keeps everything, before the level or the window closes.
pub fn keep_all(world: &mut World) {
    route::stop_recording(world);
    keep_work(world);
    cameras::keep(world);
    settings::save(world);
}

/// Writes the open level's work, if it has changed.
pub fn keep_work(world: &mut World) {
    if !std::mem::take(&mut world.resource_mut::<KeptWork>().has_changed) {
        return;
    }
    let (Some(key), Some(work)) = (LevelKey::current(world), gather(world)) else { return };
    let has_folder = world.resource::<ConfigFolder>().0.is_some();
    let kept = world.resource_mut::<KeptWork>().into_inner();
    let Some(file) = kept.levels.get_mut(&key) else { return };
    let outcome = file.change_values(&kept.written, &work);
    kept.unsaved.retain(|unsaved| unsaved.key != key);
    kept.unsaved.splice(0..0, work.unsaved());
    kept.written = work;
    kept.only_in_memory.retain(|other| *other != key);
    if outcome.is_err() || !has_folder {
        kept.only_in_memory.push(key);
    }
    if let Err(error) = outcome {
        send(world, Notify::Warning(format!("your work in this level cannot be kept: {error:#}")));
    }
}

fn gather(world: &World) -> Option<Work> {
    let (level, view, routes) = (world.level()?, world.view(), world.resource::<RouteState>());
    let path = &world.source()?.path;
    Some(Work {
        source: path.to_str().map(PathBuf::from),
        level: world.original()?.level.number(),
        level_name: level.name().to_owned(),
        hidden: Identity::of_all(level, &view.hidden),
        isolated: Identity::of_all(level, &view.isolated),
        tape: view.tape.clone(),
        callouts: figure::kept_callouts(world),
        route: routes.route().clone(),
        is_route_saved: routes.is_saved(),
        dismissed: world.resource::<Dismissed>().0.clone(),
        repair: world.resource::<Repairs>().unsaved().cloned(),
    })
}

/// Puts back the work of the level that has just opened.
pub fn restore(world: &mut World) {
    let Some(key) = LevelKey::current(world) else { return };
    let is_first_visit = !world.resource::<KeptWork>().levels.contains_key(&key);
    if is_first_visit {
        let folder = world.resource::<ConfigFolder>().0.as_ref().map(|folder| folder.join(FOLDER).join(key.name()));
        let file = settings::load_kept_from(world, folder);
        world.resource_mut::<KeptWork>().levels.insert(key.clone(), file);
    }
    let mut kept = world.resource_mut::<KeptWork>();
    let work = Work::clone(&kept.levels[&key]);
    kept.written = work.clone();

    if is_first_visit && let Some(unsaved) = work.unsaved() {
        send(world, Notify::Done(format!("Your work here is back: {}", unsaved.summary)));
    }
    restore_hiding(world);
    let view = &mut world.resource_mut::<LevelView>().into_inner().0;
    view.tape = work.tape;
    if view.check().is_err() {
        view.tape.clear();
    }
    world.resource_mut::<Dismissed>().0 = work.dismissed;
    figure::restore_callouts(world, work.callouts);
    route::restore(world, work.route, work.is_route_saved);
    problems::restore_repair(world, work.repair);
}

/// Hides and isolates what the open level's work says, in whichever version of it is on show.
pub fn restore_hiding(world: &mut World) {
    let Some(level) = world.level() else { return };
    let work = &world.resource::<KeptWork>().written;
    let (hidden, isolated) = (Identity::find_all(level, &work.hidden), Identity::find_all(level, &work.isolated));
    let view = &mut world.resource_mut::<LevelView>().into_inner().0;
    view.hidden = hidden;
    view.isolated = isolated;
}
