//! The open level beside the same level of another source, which counts as the older.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::Source;
use crate::base::table::Table;
use crate::format::occlusion::cell_bounds;
use crate::level::LevelCache;
use crate::level::ObjectId;
use crate::level::viewpoint::Viewpoint;
use crate::stage::LevelView;
use crate::tools::diff::{self, How, LevelDiff};
use crate::view::rules::outlines::{Line, Pen};
use crate::view::rules::{Mark, framing};
use crate::viewer::commands::{CancelJob, Compare, JobKind, LevelOpened, Navigate, Notify, Open, OpenReason, send};
use crate::viewer::jobs::{StartJob, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::RightTab;
use crate::viewer::viewport::size::Viewport;

/// Of the boxes that stand for cells, and for objects that the level on show lacks.
const MAX_BOXES: usize = 1500;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Comparison>().add_observer(carry_out).add_observer(follow_level);
}

#[derive(Resource, Default)]
pub struct Comparison(Option<Arc<Compared>>);

/// An older level, and how the open one differs from it.
pub struct Compared {
    pub path: PathBuf,
    /// The source that was open, and the levels that the older one has.
    new_path: PathBuf,
    old_levels: Vec<u32>,
    pub old: Arc<LevelCache>,
    pub diff: LevelDiff,
    pub table: Table,
    /// For the new level, and for the old.
    highlights: [Highlights; 2],
}

/// What shows the changes in the view.
#[derive(Default)]
pub struct Highlights {
    pub marks: BTreeMap<usize, Mark>,
    pub lines: Vec<Line>,
}

impl Comparison {
    pub fn get(&self) -> Option<&Compared> {
        self.0.as_deref()
    }
}

impl Compared {
    pub fn is_old_on_show(&self, opened: &Opened) -> bool {
        opened.loaded().is_some_and(|shown| Arc::ptr_eq(shown, &self.old))
    }

    pub fn highlights(&self, opened: &Opened) -> &Highlights {
        &self.highlights[usize::from(self.is_old_on_show(opened))]
    }
}

pub fn mark_of(how: How) -> Mark {
    match how {
        How::Added => Mark::Added,
        How::Removed => Mark::Removed,
        How::Changed => Mark::Changed,
    }
}

/// Tints for the objects of one level, and boxes for the cells and for those that only the other has.
fn highlights(diff: &LevelDiff, shown: &LevelCache, other: &LevelCache, is_old: bool) -> Highlights {
    let (own, foreign) = if is_old {
        ((&diff.removed, Mark::Removed), (&diff.added, Mark::Added))
    } else {
        ((&diff.added, Mark::Added), (&diff.removed, Mark::Removed))
    };
    let changed = diff.changed.iter().map(|changed| {
        (ObjectId::new(changed.kind, if is_old { changed.old_index } else { changed.index }), Mark::Changed)
    });
    let mut made = Highlights::default();
    for (id, mark) in own.0.iter().map(|listed| (listed.id(), own.1)).chain(changed) {
        made.marks.extend(shown.level.ordinal_of(id).map(|ordinal| (ordinal, mark)));
        if let Some(object) =
            shown.level.object(id).filter(|object| object.triangles == 0 && made.lines.len() < 12 * MAX_BOXES)
        {
            Pen::bold(&mut made.lines, mark.colour()).object(&shown.level, object);
        }
    }
    for object in foreign.0.iter().filter_map(|listed| other.level.object(listed.id())).take(MAX_BOXES) {
        Pen::bold(&mut made.lines, foreign.1.colour()).object(&other.level, object);
    }
    let cells = &diff.occlusion.cells;
    for &(cell, how) in cells.iter().step_by(cells.len().div_ceil(MAX_BOXES).max(1)) {
        Pen { width: 1.0, behind: 0.1, ..Pen::new(&mut made.lines, mark_of(how).colour()) }.bounds(cell_bounds(cell));
    }
    made
}

/// The comparison goes on in another level of the same source, if the older has that level too.
fn follow_level(
    event: On<LevelOpened>,
    opened: Res<Opened>,
    mut comparison: ResMut<Comparison>,
    mut commands: Commands,
) {
    if event.how == OpenReason::Variant {
        return;
    }
    commands.trigger(CancelJob(JobKind::Compare));
    let Some(compared) = comparison.0.take() else { return };
    let is_same_source = opened.source().is_some_and(|open| open.path == compared.new_path);
    let has_level = opened.level().is_some_and(|level| compared.old_levels.contains(&level.number()));
    if event.how == OpenReason::Reloaded || (is_same_source && has_level) {
        commands.trigger(Compare::With(compared.path.clone()));
    }
}

fn carry_out(
    command: On<Compare>,
    mut comparison: ResMut<Comparison>,
    (opened, library, view, viewport): (Res<Opened>, Res<Library>, Res<LevelView>, Res<Viewport>),
    mut commands: Commands,
) {
    let Some((open, new)) = opened.source().cloned().zip(opened.original().cloned()) else { return };
    match (command.event().clone(), comparison.0.clone()) {
        (Compare::With(path), _) => {
            let names = library.names().clone();
            commands.start(JobKind::Compare, "Comparing", move |progress| {
                let source = Source::open_with(&path, open.hints, progress)?;
                diff::check_games(&source, &open.source)?;
                let number = if let [only] = source.levels() { only.number } else { new.level.number() };
                let old = Arc::new(LevelCache::new(source.load_with_mission(number, new.level.lumps.mission)?));
                let diff = LevelDiff::new(&old.level, &new.level);
                let highlights = [highlights(&diff, &new, &old, false), highlights(&diff, &old, &new, true)];
                let compared = Compared {
                    path,
                    new_path: open.path.clone(),
                    old_levels: source.levels().iter().map(|level| level.number).collect(),
                    table: diff::table(&diff, &old.level, &new.level, &names),
                    old,
                    diff,
                    highlights,
                };
                then(move |world| {
                    send(world, Compare::Stop);
                    world.resource_mut::<Comparison>().0 = Some(Arc::new(compared));
                    let show_tab = world.resource::<Preferences>().changed(|settings| {
                        (settings.shows_right_panel, settings.right_tab) = (true, RightTab::Changes)
                    });
                    send(world, show_tab);
                    send(world, Notify::Success);
                })
            });
        }
        (Compare::ShowOld(is_old), Some(compared)) => {
            commands.trigger(Open::Variant(is_old.then(|| compared.old.clone())))
        }
        (Compare::Visit { id, is_old }, Some(compared)) => {
            let loaded = if is_old { &compared.old } else { &new };
            let Some(bounds) = framing::bounds_of(&loaded.level, [&id]) else { return };
            let camera = framing::close_up(
                &loaded.level,
                loaded.rays(),
                bounds,
                crate::view::Camera { ortho: None, ..view.0.camera },
                viewport.aspect(),
            );
            commands.trigger(Navigate::Visit(Viewpoint::new(camera.eye, camera.look_at)));
        }
        (Compare::Stop, Some(compared)) => {
            comparison.0 = None;
            if compared.is_old_on_show(&opened) {
                commands.trigger(Open::Variant(None));
            }
        }
        (_, None) => {}
    }
}
