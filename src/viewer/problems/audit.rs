//! The audit of the open level, and the search of its collision.

use std::collections::HashSet;
use std::sync::Arc;

use bevy::prelude::*;

use crate::level::ObjectId;
use crate::platform::output::OutputFile;
use crate::platform::output::OutputFolder;
use crate::stage::LevelView;
use crate::tools::audit::report::{Report as AuditReport, audit};
use crate::tools::audit::{self, Finding, RayOptions, Section, Topic};
use crate::view::{Culled, Layer, Switch};
use crate::viewer::commands::{Audit, CancelJob, EditView, JobKind, LevelOpened, Navigate, OpenReason, Report};
use crate::viewer::jobs::{Jobs, StartJob, then, then_tell_saved};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::viewport::size::Graphics;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<AuditState>()
        .add_observer(carry_out)
        .add_observer(follow_level)
        .add_systems(Update, find_flaws);
}

#[derive(Resource, Default)]
pub struct AuditState {
    /// How it was last run, so that it can be run again on a new build.
    request: Option<Option<RayOptions>>,
    result: Option<Arc<Findings>>,
    dismissed: HashSet<String>,
    visited: Option<ObjectId>,
}

/// A finished audit, as the panel lists it.
pub struct Findings {
    pub audit: audit::Audit,
    pub summary: Vec<String>,
    pub sections: Vec<Section>,
}

impl AuditState {
    pub fn result(&self) -> Option<&Arc<Findings>> {
        self.result.as_ref()
    }

    pub fn dismissed(&self) -> &HashSet<String> {
        &self.dismissed
    }

    /// The object of the finding that the camera has gone to.
    pub fn visited(&self) -> Option<ObjectId> {
        self.visited
    }

    /// Names a finding in a way that outlasts a new run.
    pub fn key(topic: Topic, finding: &Finding) -> String {
        match (finding.object, finding.cell) {
            (Some(object), _) => format!("{topic} {object}"),
            (_, Some(cell)) => format!("{topic} {cell}"),
            _ => format!("{topic} {}", finding.detail),
        }
    }
}

fn follow_level(opened: On<LevelOpened>, mut state: ResMut<AuditState>, mut commands: Commands) {
    commands.trigger(CancelJob(JobKind::Audit));
    commands.trigger(CancelJob(JobKind::Flaws));
    match (opened.how, state.request) {
        (OpenReason::New, _) => *state = default(),
        (_, Some(rays)) => {
            state.result = None;
            commands.trigger(Audit::Run(rays));
        }
        _ => {}
    }
}

fn carry_out(
    command: On<Audit>,
    mut state: ResMut<AuditState>,
    (opened, view, library, graphics): (Res<Opened>, Res<LevelView>, Res<Library>, Res<Graphics>),
    mut commands: Commands,
) {
    let Some(loaded) = opened.loaded().cloned() else { return };
    match command.event().clone() {
        Audit::Run(rays) => {
            state.request = Some(rays);
            commands.start(JobKind::Audit, "Auditing", move |progress| {
                let audit = audit(&loaded, rays, progress)?;
                let findings = Findings { summary: audit.summary(), sections: audit.sections(&loaded.level), audit };
                then(move |world| world.resource_mut::<AuditState>().result = Some(Arc::new(findings)))
            });
        }
        Audit::Dismiss(key) => _ = state.dismissed.insert(key),
        Audit::RestoreDismissed => state.dismissed.clear(),
        Audit::Visit { camera, object } => {
            // As a player would see it: a tint or a ghost would fill the hole.
            let mut view = view.0.clone();
            (view.occlusion.mode, view.occlusion.culled, state.visited) = (Switch::On, Culled::Hidden, object);
            view.selection.clear();
            commands.trigger(EditView(view));
            commands.trigger(Navigate::Visit(camera));
        }
        Audit::EndVisit => state.visited = None,
        Audit::SaveData(path) => {
            let Some(folder) = commands.report(OutputFolder::create(&path, &opened.inputs())) else { return };
            commands.start(JobKind::Write, "Saving", move |_| {
                audit::raw::save(&loaded.level, &folder)?;
                folder.finish().and_then(|_| then_tell_saved(&path))
            });
        }
        Audit::Save(format, path) => {
            let (Some(findings), Some(file)) =
                (state.result.clone(), commands.report(OutputFile::create(&path, &opened.inputs())))
            else {
                return;
            };
            let (names, renderer) = (library.names().clone(), graphics.renderer.clone());
            commands.start(JobKind::Write, "Writing the report", move |progress| {
                let mut report = AuditReport::new(format, &names, Some(&*renderer));
                report.add(&loaded, &findings.audit, progress)?;
                file.finish_with(report.finish(loaded.level.game(), true, true)?.as_bytes())
                    .and_then(|()| then_tell_saved(&path))
            });
        }
    }
}

/// Switching their layer on is what asks for them.
fn find_flaws(opened: Res<Opened>, view: Res<LevelView>, jobs: Res<Jobs>, mut commands: Commands) {
    let is_wanted = view.0.layers.has(Layer::CollisionFlaws) && jobs.is_clear_of(JobKind::Flaws);
    if let Some(loaded) = opened.loaded().filter(|loaded| is_wanted && loaded.ready_flaws().is_none()).cloned() {
        commands.start(JobKind::Flaws, "Searching the collision", move |_| {
            loaded.flaws();
            then(|world| world.resource_mut::<LevelView>().set_changed())
        });
    }
}
