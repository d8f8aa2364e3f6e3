//! Choosing, hiding and pointing at objects, and the tape measure.

use std::collections::HashSet;

use bevy::prelude::*;

use crate::level::ObjectId;
use crate::stage::LevelView;
use crate::tools::pvars::{FixUps, Link, links_of};
use crate::view::MAX_TAPE_POINTS;
use crate::view::rules::Scene;
use crate::viewer::commands::{EditView, LevelOpened, Measure, Navigate, OpenReason, Point, Select};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::RightTab;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Pointing>().init_resource::<Links>().add_systems(Update, find_links);
    app.add_observer(select)
        .add_observer(measure)
        .add_observer(|point: On<Point>, mut pointing: ResMut<Pointing>| pointing.at = point.event().clone());
    app.add_observer(|command: On<Navigate>, preferences: Res<Preferences>, mut commands: Commands| {
        if matches!(command.event(), Navigate::ShowClass(_)) {
            commands.trigger(preferences.changed(|settings| settings.right_tab = RightTab::Inspector));
        }
    });
    app.add_observer(|opened: On<LevelOpened>, mut pointing: ResMut<Pointing>| {
        *pointing = Pointing { at: default(), is_measuring: pointing.is_measuring && opened.how != OpenReason::New };
    });
}

/// What the pointer is on.
#[derive(Resource, Default)]
pub struct Pointing {
    at: Point,
    is_measuring: bool,
}

impl Pointing {
    pub fn at(&self) -> &Point {
        &self.at
    }

    pub fn is_measuring(&self) -> bool {
        self.is_measuring
    }
}

/// What the level's objects refer to. It is worked out when something is first selected.
#[derive(Resource, Default)]
pub struct Links {
    /// The level's serial and the library's revision.
    made_for: Option<(u64, u64)>,
    all: Vec<Link>,
    fix_ups: Option<FixUps>,
}

impl Links {
    pub fn from(&self, id: ObjectId) -> impl Iterator<Item = &Link> {
        self.all.iter().filter(move |link| link.from == id)
    }

    pub fn to(&self, id: ObjectId) -> impl Iterator<Item = &Link> {
        self.all.iter().filter(move |link| link.to == id)
    }

    pub fn fix_ups(&self) -> Option<&FixUps> {
        self.fix_ups.as_ref()
    }
}

fn find_links(opened: Res<Opened>, library: Res<Library>, view: Res<LevelView>, mut links: ResMut<Links>) {
    let key = Some((opened.serial(), library.revision()));
    if let Some(level) = opened.level().filter(|_| links.made_for != key && !view.0.selection.is_empty()) {
        let fix_ups = FixUps::of(level);
        let all =
            level.objects.iter().flat_map(|object| links_of(level, object, library.layouts(), &fix_ups)).collect();
        *links = Links { made_for: key, all, fix_ups: Some(fix_ups) };
    }
}

fn select(
    command: On<Select>,
    opened: Res<Opened>,
    current: Res<LevelView>,
    preferences: Res<Preferences>,
    mut commands: Commands,
) {
    let Some(loaded) = opened.loaded() else { return };
    if current.0.previewed_class.is_some() {
        commands.trigger(Navigate::LeaveClass);
        return commands.trigger(command.event().clone());
    }
    let (level, mut view) = (&loaded.level, current.0.clone());
    match command.event() {
        Select::Only(id) => view.selection = [*id].into(),
        Select::Toggle(id) => _ = view.selection.remove(id) || view.selection.insert(*id),
        Select::All(ids) => view.selection = ids.iter().copied().collect(),
        Select::Class => {
            let class_of = |id: ObjectId| Some((id.kind, level.object(id)?.class?));
            let classes: HashSet<_> = view.selection.iter().filter_map(|&id| class_of(id)).collect();
            view.selection.extend(
                level
                    .objects
                    .iter()
                    .map(|object| object.id)
                    .filter(|&id| class_of(id).is_some_and(|class| classes.contains(&class))),
            );
        }
        Select::Hide => view.hidden.append(&mut view.selection),
        Select::Isolate => {
            let chosen = Scene::new(loaded, &current.0).selected().map(|ordinal| level.objects[ordinal].id).collect();
            view.isolated = if view.isolated == chosen { default() } else { chosen };
        }
        Select::ShowAll => (view.hidden, view.isolated) = default(),
    }
    if matches!(command.event(), Select::Only(_) | Select::Toggle(_))
        && matches!(preferences.right_tab, RightTab::Occlusion | RightTab::Level)
    {
        commands.trigger(preferences.changed(|settings| settings.right_tab = RightTab::Inspector));
    }
    commands.trigger(EditView(view));
}

fn measure(command: On<Measure>, current: Res<LevelView>, mut pointing: ResMut<Pointing>, mut commands: Commands) {
    let mut view = current.0.clone();
    match *command.event() {
        Measure::Toggle => {
            pointing.is_measuring ^= true;
            // A lone point measures nothing.
            view.tape.truncate(if view.tape.len() == 1 { 0 } else { MAX_TAPE_POINTS });
        }
        Measure::Add(point) => {
            view.tape.extend((view.tape.len() < MAX_TAPE_POINTS && view.tape.last() != Some(&point)).then_some(point))
        }
        Measure::Undo => _ = view.tape.pop(),
        Measure::Clear => view.tape.clear(),
    }
    commands.trigger(EditView(view));
}
