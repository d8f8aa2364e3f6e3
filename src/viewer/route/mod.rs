//! The open level's route, as it is made, played or recorded.

pub mod panel;

use bevy::prelude::{Real, Time};

use super::camera::Navigate;
use super::game::RunningGame;
use super::levels::Open;
use super::places::{Bookmarks, built_in_views};
use super::prelude::*;
use super::settings::RightTab;
use super::shell::layout::{self, ShowPanel};
use super::viewport::Clocks;
use super::viewport::extras::Additions;
use super::work;
use super::work::history::{self, Change};
use crate::OutsideRule;
use crate::platform::output::OutputFile;
use crate::platform::store;
use crate::tools::route::{Key, MAX_KEYS, Route, Survey, USUAL_SPEED};
use crate::view::MAX_SECONDS;
use crate::view::rules::outlines::Pen;
use crate::view::saved::SavedView;

/// Seconds between the keys of a recording.
const KEY_INTERVAL: f32 = 0.1;
/// A recording is kept each time that it has this many more keys, so a crash loses a few seconds of it at most.
const KEYS_BETWEEN_SAVES: usize = 30;
/// How far back a scrub looks for the last mask and fog, in steps of that interval.
const LOOK_BACK: u16 = 600;
const COLOUR: colours::Rgb = [255, 110, 220];
const DRAWN_STEPS: u16 = 400;
/// A recording has too many keys to mark.
const MAX_MARKED_KEYS: usize = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RouteState>().add_systems(Update, (play, record));
}

/// The route, and how far it has been played.
#[derive(Resource, Default)]
pub struct RouteState {
    route: Route,
    survey: Option<Survey>,
    /// Seconds after its start.
    time: f32,
    is_playing: bool,
    /// When the recording began, by the window's clock.
    recording_since: Option<f32>,
    is_saved: bool,
}

impl RouteState {
    /// It may have no keys.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// Whether it is moving the camera.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether the camera's way is being added to it.
    pub fn is_recording(&self) -> bool {
        self.recording_since.is_some()
    }

    /// Whether a file of the user's holds it as it is.
    pub fn is_saved(&self) -> bool {
        self.is_saved
    }
}

/// Changes, plays or saves the route.
pub enum EditRoute {
    /// With what the history calls the change.
    Set(&'static str, Route),
    AddKey,
    FromPlaces,
    FromPath(ObjectId),
    Record(bool),
    Play(bool),
    Scrub(f32),
    Open(PathBuf),
    /// Takes a route that has been read from a file, once its level is open.
    Adopt(Route),
    Save(PathBuf),
}

impl Command for EditRoute {
    fn run(self, world: &mut World) -> Result<()> {
        let loaded = world.need_level()?;
        let (level, state) = (&*loaded.level, world.resource::<RouteState>());
        match self {
            // An edit that would spoil the route is not made.
            Self::Set(_, route) if route == state.route || (!route.keys.is_empty() && route.check().is_err()) => {}
            Self::Set(label, route) => history::make(world, label, Change::Route(route))?,
            Self::AddKey => {
                let mut route = if state.route.keys.is_empty() { Route::in_level(level) } else { state.route.clone() };
                route.add_stop(world.view().camera, USUAL_SPEED);
                Self::Set("adding a key to the route", route).run(world)?;
            }
            Self::FromPlaces => {
                let own: Vec<SavedView> = Bookmarks::of_level(world).cloned().collect();
                let views = if own.is_empty() { built_in_views(world).cloned().collect() } else { own };
                ensure!(views.len() > 1, "a route needs two bookmarks or more in this level");
                start_anew(
                    world,
                    Route { keys: Route::through_views(&views, USUAL_SPEED)?.keys, ..Route::in_level(level) },
                )?;
            }
            Self::FromPath(id) => start_anew(world, Route::along_path(level, id, USUAL_SPEED)?)?,
            Self::Record(true) => {
                start_anew(world, Route::in_level(level))?;
                let now = world.resource::<Time<Real>>().elapsed_secs();
                world.resource_mut::<RouteState>().recording_since = Some(now);
            }
            Self::Record(false) => stop_recording(world),
            Self::Play(false) => pause(world),
            Self::Play(true) => {
                scrub(world, level, if state.time < state.route.seconds() { state.time } else { 0.0 });
                let mut state = world.resource_mut::<RouteState>();
                state.is_playing = !state.route.keys.is_empty();
            }
            Self::Scrub(time) => scrub(world, level, time),
            Self::Open(path) => {
                let read = Route::read(&path)?;
                ensure!(read.value.game.is_none_or(|game| game == level.game()), "that route is in another game");
                Notify::warn_of(world, read.warnings);
                Open::Route(read.value).run(world)?;
            }
            Self::Adopt(route) => {
                start_anew(world, route)?;
                world.resource_mut::<RouteState>().is_saved = true;
                scrub(world, level, 0.0);
                ShowPanel::RightTab(RightTab::Route).run(world)?;
            }
            Self::Save(path) => {
                store::write_to(OutputFile::create(&path, &world.inputs())?, &state.route)?;
                world.resource_mut::<RouteState>().is_saved = true;
                work::mark_changed(world);
                Notify::saved(path).run(world)?;
            }
        }
        Ok(())
    }
}

/// Puts a new route in the place of the level's, and says so if that one was in no file.
fn start_anew(world: &mut World, route: Route) -> Result<()> {
    let state = world.resource::<RouteState>();
    let replaces_work = !state.route.keys.is_empty() && !state.is_saved;
    history::make(world, "starting a new route", Change::Route(route))?;
    if replaces_work {
        send(world, Notify::Undoable("This replaces the route that you had here".to_owned()));
    }
    Ok(())
}

/// Sets the route, and gives the one that was there.
pub fn replace(world: &mut World, route: Route) -> Route {
    let time = world.resource::<RouteState>().time.min(route.seconds());
    let state = RouteState { route: route.clone(), time, ..default() };
    let before = std::mem::replace(&mut *world.resource_mut::<RouteState>(), state);
    jobs::cancel(world, &[JobKind::Survey]);
    if let Some(loaded) = world.loaded().cloned()
        && !route.keys.is_empty()
    {
        let request = task(move || Ok(Survey::new(&loaded.level, loaded.bits(), &route)));
        jobs::start(world, JobKind::Survey, "Following the route", request, |world, survey| {
            world.resource_mut::<RouteState>().survey = Some(survey);
            Ok(())
        });
    }
    before.route
}

/// Brings back the route of a level that has just opened.
pub fn restore(world: &mut World, route: Route, is_saved: bool) {
    replace(world, if route.check().is_ok() { route } else { default() });
    world.resource_mut::<RouteState>().is_saved = is_saved;
}

/// Stops playing, as when the user takes the camera.
pub fn pause(world: &mut World) {
    world.resource_mut::<RouteState>().is_playing = false;
}

/// Ends a recording, if there is one.
pub fn stop_recording(world: &mut World) {
    let state = world.resource::<RouteState>();
    if state.is_recording() {
        replace(world, state.route.clone());
        work::mark_changed(world);
    }
}

/// Arrives as if it had flown there, since the game's rule outside the grid depends on the way taken.
fn scrub(world: &mut World, level: &Level, time: f32) {
    let route = &world.resource::<RouteState>().route;
    let times = (0..=LOOK_BACK).rev().map(|steps| (time - KEY_INTERVAL * f32::from(steps)).max(0.0));
    let cameras: Vec<Camera> = times.filter_map(|time| route.camera_at(time)).collect();
    let Some((&first, later)) = cameras.split_first() else { return };
    change_view(world, |view| {
        view.occlusion.outside = OutsideRule::Game;
        view.previewed_class = None;
        view.jump_to(first);
        for &camera in later {
            view.fly_to(level, camera);
        }
    });
    pause(world);
    world.resource_mut::<RouteState>().time = time;
}

fn play(world: &mut World) {
    if !world.resource::<RouteState>().is_playing {
        return;
    }
    let step = Clocks::step(world.resource());
    let mut state = world.resource_mut::<RouteState>();
    state.time = (state.time + step).min(state.route.seconds());
    state.is_playing = state.time < state.route.seconds();
    if let Some(camera) = state.route.camera_at(state.time) {
        send(world, Navigate::Lead(camera));
    }
}

/// With a game running it is the game's camera that is recorded, wherever the user flies.
fn record(world: &mut World) {
    let (state, game) = (world.resource::<RouteState>(), world.resource::<RunningGame>());
    let Some(since) = state.recording_since else { return };
    let now = world.resource::<Time<Real>>().elapsed_secs() - since;
    if state.route.keys.len() >= MAX_KEYS || now > MAX_SECONDS {
        return stop_recording(world);
    }
    if state.route.keys.last().is_some_and(|last| now - last.time < KEY_INTERVAL) {
        return;
    }
    let sample = if game.status().is_some() { game.sample() } else { None };
    let camera = sample.and_then(|sample| sample.camera).map_or(world.view().camera, |camera| camera.for_a_view());
    let key = Key { hero: sample.and_then(|sample| sample.hero), ..Key::new((now * 1000.0).round() / 1000.0, camera) };
    let keys = &mut world.resource_mut::<RouteState>().into_inner().route.keys;
    keys.push(key);
    if keys.len().is_multiple_of(KEYS_BETWEEN_SAVES) {
        work::mark_changed(world);
    }
}

/// Draws the route while its tab is open.
pub fn draw(world: &World, added: &mut Additions) {
    let state = world.resource::<RouteState>();
    if layout::right_tab(world) != Some(RightTab::Route) || state.is_playing || state.is_recording() {
        return;
    }
    // A little under the camera's way, so that it can be seen from on it.
    let (route, drop) = (&state.route, 0.4 * Vec3::NEG_Z);
    let times = (0..=DRAWN_STEPS).map(|step| route.seconds() * f32::from(step) / f32::from(DRAWN_STEPS));
    let eyes: Vec<Vec3> = times.filter_map(|time| Some(route.camera_at(time)?.eye + drop)).collect();
    let mut pen = Pen { behind: 0.4, ..Pen::bold(&mut added.lines, COLOUR) };
    pen.path(&eyes, false);
    if route.keys.len() <= MAX_MARKED_KEYS {
        for key in route.keys.iter().filter(|key| key.eye.distance(world.view().camera.eye) > 2.0) {
            pen.diamond(key.eye + drop, 0.4);
        }
    }
}
