//! Answers about the whole source: where a class is, what its pvars hold, and whether it verifies.

use std::sync::Arc;

use bevy::prelude::*;

use crate::base::table::Table;
use crate::tools::names::ClassRef;
use crate::tools::pvars::comparison::PvarComparison;
use crate::tools::search::placements::Found;
use crate::tools::search::{Search, compare_pvars};
use crate::tools::verify::{Report, verify};
use crate::view::ClassId;
use crate::viewer::commands::{CancelJob, JobKind, LevelOpened, Notify, SourceQuery, send};
use crate::viewer::jobs::{StartJob, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Answers>().add_observer(inquire).add_observer(forget).add_systems(Update, rename_fields);
}

/// The results of searches and checks of the whole source.
#[derive(Resource, Default)]
pub struct Answers {
    /// The address of the source that they are about.
    source: usize,
    found: Option<(Found, Table)>,
    pvars: Option<PvarAnswer>,
    report: Option<Report>,
}

pub struct PvarAnswer {
    pub class: ClassId,
    pub comparison: PvarComparison,
    /// Every column, and only those that vary.
    pub tables: [Table; 2],
    question: SourceQuery,
    /// Of the library, when it was asked.
    revision: u64,
}

impl Answers {
    pub fn found(&self) -> Option<&(Found, Table)> {
        self.found.as_ref()
    }

    pub fn pvars(&self) -> Option<&PvarAnswer> {
        self.pvars.as_ref()
    }

    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}

fn forget(_: On<LevelOpened>, opened: Res<Opened>, mut answers: ResMut<Answers>, mut commands: Commands) {
    let source = opened.source().map_or(0, |open| Arc::as_ptr(open) as usize);
    if answers.source != source {
        *answers = Answers { source, ..default() };
        [JobKind::Search, JobKind::Pvars, JobKind::Verify]
            .into_iter()
            .for_each(|kind| commands.trigger(CancelJob(kind)));
    }
}

fn rename_fields(library: Res<Library>, mut answers: ResMut<Answers>, mut commands: Commands) {
    if library.is_changed()
        && let Some(answer) = answers.pvars.as_mut().filter(|answer| answer.revision != library.revision())
    {
        answer.revision = library.revision();
        commands.trigger(answer.question.clone());
    }
}

fn inquire(command: On<SourceQuery>, opened: Res<Opened>, library: Res<Library>, mut commands: Commands) {
    let Some((source, number)) =
        opened.source().map(|open| open.source.clone()).zip(opened.original().map(|loaded| loaded.level.number()))
    else {
        return;
    };
    let (names, layouts, revision) = (library.names().clone(), library.layouts().clone(), library.revision());
    let all_levels: Vec<u32> = source.levels().iter().map(|level| level.number).collect();
    match command.event().clone() {
        SourceQuery::Find(search) => commands.start(JobKind::Search, "Searching", move |progress| {
            let found = search.run(&source, &all_levels, &names, &layouts, progress)?;
            let table = found.table(&source, &names).without_empty_columns();
            then(move |world| {
                send(world, Notify::Success);
                world.resource_mut::<Answers>().found = Some((found, table));
            })
        }),
        question @ SourceQuery::Pvars { class, is_whole_disc, words } => {
            commands.start(JobKind::Pvars, "Reading pvars", move |progress| {
                let search = Search {
                    classes: vec![ClassRef::Number(class)],
                    kind: class.kind.or(Some(crate::base::id::Kind::Moby)),
                    ..default()
                };
                let found = search.run(
                    &source,
                    &if is_whole_disc { all_levels } else { vec![number] },
                    &names,
                    &layouts,
                    progress,
                )?;
                let comparison = compare_pvars(source.game(), found, &layouts, words)?;
                let tables = [false, true].map(|only_varying| comparison.table(only_varying).without_empty_columns());
                then(move |world| {
                    world.resource_mut::<Answers>().pvars =
                        Some(PvarAnswer { class, comparison, tables, question, revision })
                })
            })
        }
        SourceQuery::Verify => commands.start(JobKind::Verify, "Verifying", move |progress| {
            let report = verify(&source, None, progress)?;
            then(move |world| world.resource_mut::<Answers>().report = Some(report))
        }),
    }
}
