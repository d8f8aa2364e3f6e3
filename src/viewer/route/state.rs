//! The route that is being made, played or recorded.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::OutsideRule;
use crate::platform::output::OutputFile;
use crate::platform::store;
use crate::stage::LevelView;
use crate::tools::route::{Key, MAX_KEYS, Route, Survey, USUAL_SPEED};
use crate::view::saved::SavedView;
use crate::view::{MAX_SECONDS, View};
use crate::viewer::commands::{EditRoute, EditView, JobKind, LevelOpened, Navigate, Notify, Open, Report};
use crate::viewer::game::link::RunningGame;
use crate::viewer::jobs::{StartJob, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::places::bookmarks::Bookmarks;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::RightTab;

/// Seconds between the keys of a recording.
const KEY_INTERVAL: f32 = 0.1;
/// How far back a scrub looks for the last mask and fog, in steps of that interval.
const LOOK_BACK: u16 = 600;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<RouteState>().add_systems(Update, (play, record));
    app.add_observer(|command: On<EditRoute>, mut editor: Editor| {
        let result = editor.carry_out(command.event().clone());
        editor.commands.report(result);
    });
    app.add_observer(|command: On<Navigate>, mut state: ResMut<RouteState>| {
        if state.is_playing && !matches!(command.event(), Navigate::Lead(_)) {
            state.is_playing = false;
        }
    });
    app.add_observer(|_: On<LevelOpened>, state: Res<RouteState>, mut commands: Commands| {
        commands.trigger(EditRoute::Set(state.route.clone()))
    });
}

/// The route stays when another level opens, but is only used in its own.
#[derive(Resource, Default)]
pub struct RouteState {
    route: Route,
    survey: Option<Arc<Survey>>,
    /// Seconds after its start.
    time: f32,
    is_playing: bool,
    /// When the recording began, by the window's clock.
    recording_since: Option<f32>,
    is_saved: bool,
}

impl RouteState {
    pub fn route(&self) -> &Route {
        &self.route
    }

    pub fn is_in(&self, view: &View) -> bool {
        !self.route.keys.is_empty()
            && self.route.level.is_none_or(|level| Some(level) == view.level)
            && self.route.game.is_none_or(|game| Some(game) == view.game)
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.survey.as_deref()
    }

    pub fn time(&self) -> f32 {
        self.time
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn is_recording(&self) -> bool {
        self.recording_since.is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        !self.is_saved && !self.route.keys.is_empty()
    }
}

#[derive(SystemParam)]
struct Editor<'w, 's> {
    state: ResMut<'w, RouteState>,
    opened: Res<'w, Opened>,
    view: Res<'w, LevelView>,
    bookmarks: Res<'w, Bookmarks>,
    preferences: Res<'w, Preferences>,
    time: Res<'w, Time<Real>>,
    commands: Commands<'w, 's>,
}

impl Editor<'_, '_> {
    fn carry_out(&mut self, command: EditRoute) -> Result<()> {
        let loaded = self.opened.loaded().cloned().context("open the disc or the level first")?;
        let level = &*loaded.level;
        match command {
            EditRoute::Set(route) => self.set(route),
            EditRoute::AddKey => {
                let mut route =
                    if self.state.is_in(&self.view.0) { self.state.route.clone() } else { Route::in_level(level) };
                route.add_stop(self.view.0.camera, USUAL_SPEED);
                self.set(route);
            }
            EditRoute::FromBookmarks => {
                let tour = self
                    .opened
                    .source()
                    .into_iter()
                    .flat_map(|open| open.tour.iter())
                    .filter(|saved| saved.view.level == Some(level.number()))
                    .cloned()
                    .collect();
                let own: Vec<SavedView> = self.bookmarks.of_level(&self.opened).cloned().collect();
                let views = if own.is_empty() { tour } else { own };
                ensure!(views.len() > 1, "a route needs two bookmarks or more in this level. B makes one");
                self.set(Route { keys: Route::through_views(&views, USUAL_SPEED)?.keys, ..Route::in_level(level) });
            }
            EditRoute::FromPath(id) => self.set(Route::along_path(level, id, USUAL_SPEED)?),
            EditRoute::Record(true) => {
                self.set(Route::in_level(level));
                self.state.recording_since = Some(self.time.elapsed_secs());
            }
            EditRoute::Record(false) => self.set(self.state.route.clone()),
            EditRoute::Play(is_playing) => {
                if is_playing {
                    self.scrub(if self.state.time < self.state.route.seconds() { self.state.time } else { 0.0 });
                }
                self.state.is_playing = is_playing && self.state.is_in(&self.view.0);
            }
            EditRoute::Scrub(time) => self.scrub(time),
            EditRoute::Open(path) => {
                let read = Route::read(&path)?;
                let route = read.value;
                ensure!(route.game.is_none_or(|game| game == level.game()), "that route is in another game");
                let view = View {
                    level: route.level,
                    mission: route.mission,
                    camera: route.keys[0].camera(),
                    ..self.view.0.for_another_level()
                };
                self.commands.trigger(Open::View(SavedView { view, ..default() }.into()));
                self.commands
                    .trigger(self.preferences.changed(|settings| {
                        (settings.shows_right_panel, settings.right_tab) = (true, RightTab::Route)
                    }));
                read.warnings.into_iter().for_each(|warning| self.commands.trigger(Notify::Warning(warning)));
                self.set(route);
                self.state.is_saved = true;
            }
            EditRoute::Save(path) => {
                store::write_to(OutputFile::create(&path, &self.opened.inputs())?, &self.state.route)?;
                self.state.is_saved = true;
                self.commands.trigger(Notify::Done(format!("Saved {}", path.display())));
            }
        }
        Ok(())
    }

    /// An edit that would spoil the route is not made.
    fn set(&mut self, route: Route) {
        if !route.keys.is_empty() && route.check().is_err() {
            return;
        }
        let (time, is_saved) = (self.state.time.min(route.seconds()), self.state.is_saved && route == self.state.route);
        let loaded = self
            .opened
            .loaded()
            .filter(|loaded| !route.keys.is_empty() && route.level.is_none_or(|own| own == loaded.level.number()))
            .cloned();
        *self.state = RouteState { route: route.clone(), time, is_saved, ..default() };
        self.commands.start(JobKind::Survey, "Following the route", move |_| {
            let survey = loaded.map(|loaded| Arc::new(Survey::new(&loaded.level, loaded.bits(), &route)));
            then(move |world| world.resource_mut::<RouteState>().survey = survey)
        });
    }

    /// Arrives as if it had flown there, since the game's rule outside the grid depends on the way taken.
    fn scrub(&mut self, time: f32) {
        let Some(level) = self.opened.level().filter(|_| self.state.is_in(&self.view.0)) else { return };
        let (route, mut view) = (&self.state.route, self.view.0.clone());
        (view.occlusion.outside, view.previewed_class) = (OutsideRule::Game, None);
        let cameras = (0..=LOOK_BACK)
            .rev()
            .filter_map(|steps| route.camera_at((time - KEY_INTERVAL * f32::from(steps)).max(0.0)));
        for (step, camera) in cameras.enumerate() {
            if step == 0 { view.jump_to(camera) } else { view.fly_to(level, camera) }
        }
        (self.state.time, self.state.is_playing) = (time, false);
        self.commands.trigger(EditView(view));
    }
}

fn play(time: Res<Time<Real>>, mut state: ResMut<RouteState>, mut commands: Commands) {
    if state.is_playing {
        state.time = (state.time + time.delta_secs().min(0.25)).min(state.route.seconds());
        state.is_playing = state.time < state.route.seconds();
        state.route.camera_at(state.time).into_iter().for_each(|camera| commands.trigger(Navigate::Lead(camera)));
    }
}

/// With a game running it is the game's camera that is recorded, wherever the user flies.
fn record(
    time: Res<Time<Real>>,
    view: Res<LevelView>,
    game: Res<RunningGame>,
    mut state: ResMut<RouteState>,
    mut commands: Commands,
) {
    let Some(now) = state.recording_since.map(|since| time.elapsed_secs() - since) else { return };
    if state.route.keys.len() >= MAX_KEYS || now > MAX_SECONDS {
        return commands.trigger(EditRoute::Record(false));
    }
    if state.route.keys.last().is_none_or(|last| now - last.time >= KEY_INTERVAL) {
        let sample = game.sample().filter(|_| game.status().is_some());
        let camera = sample.and_then(|sample| sample.camera).map_or(view.0.camera, |camera| camera.for_a_view());
        state.route.keys.push(Key {
            hero: sample.and_then(|sample| sample.hero),
            ..Key::new((now * 1000.0).round() / 1000.0, camera)
        });
    }
}
