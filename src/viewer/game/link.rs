//! The running game over PCSX2's link, or a moment of it from a save state.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use bevy::prelude::*;

use crate::level::LevelCache;
use crate::stage::LevelView;
use crate::tools::live::pine::Endpoint;
use crate::tools::live::{Follower, LinkStatus, Located, MemoryReport, Sample, SaveState};
use crate::view::View;
use crate::view::rules::LiveMobys;
use crate::viewer::commands::{CancelJob, EditView, Game, JobKind, LevelOpened, Navigate, Notify, Open, send};
use crate::viewer::jobs::{Jobs, StartJob, Waker, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::RightTab;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<RunningGame>()
        .add_observer(carry_out)
        .add_observer(let_go)
        .add_observer(follow_source)
        .add_systems(Update, poll);
}

/// The folder of the emulator's socket, in place of the usual one.
#[derive(Resource)]
pub struct SocketFolder(pub PathBuf);

/// What is known of the game in the emulator, or in a save state.
#[derive(Resource, Default)]
pub struct RunningGame {
    link: Option<Link>,
    /// The level that the sample is of.
    loaded: Option<Arc<LevelCache>>,
    sample: Option<Sample>,
    live_mobys: Option<Arc<LiveMobys>>,
    follows_camera: bool,
    moment: Option<Moment>,
}

struct Link {
    follower: Follower,
    slot: u16,
    source: Arc<crate::Source>,
    status: LinkStatus,
    /// Of the last update that was acted on.
    serial: u64,
}

/// What a save state has besides its sample.
pub struct Moment {
    pub name: String,
    pub report: MemoryReport,
    pub screenshot: Option<Arc<egui::ColorImage>>,
}

impl RunningGame {
    pub fn is_in_use(&self) -> bool {
        self.link.is_some() || self.moment.is_some()
    }

    /// `None` without a link.
    pub fn status(&self) -> Option<&LinkStatus> {
        self.link.as_ref().map(|link| &link.status)
    }

    pub fn sample(&self) -> Option<&Sample> {
        self.sample.as_ref()
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.moment.as_ref()
    }

    pub fn follows_camera(&self) -> bool {
        self.follows_camera
    }

    /// Whether the level on show is the one that the game is in.
    pub fn is_in(&self, opened: &Opened) -> bool {
        let key = |loaded: &Arc<LevelCache>| {
            (loaded.level.number(), loaded.level.of_kind(crate::base::id::Kind::Moby).len(), loaded.level.models.len())
        };
        self.loaded.as_ref().zip(opened.loaded()).is_some_and(|(own, shown)| key(own) == key(shown))
    }

    pub fn live_mobys(&self, opened: &Opened) -> Option<Arc<LiveMobys>> {
        self.live_mobys.clone().filter(|_| self.is_in(opened))
    }

    fn take_in(&mut self, loaded: Arc<LevelCache>, sample: Sample) {
        if self.sample.as_ref().is_none_or(|old| old.mobys != sample.mobys) {
            self.live_mobys = sample.live_mobys(&loaded.level).map(Arc::new);
        }
        (self.loaded, self.sample) = (Some(loaded), Some(sample));
    }

    /// Brings the view to the game: its level, and its camera or else only its mask.
    fn lead(&self, opened: &Opened, current: &View, commands: &mut Commands) {
        let Some((loaded, sample)) = self.loaded.as_ref().zip(self.sample.as_ref()) else { return };
        if !self.is_in(opened) {
            let mut view = current.for_another_level();
            sample.apply(&loaded.level, &mut view);
            return commands.trigger(Open::LevelCache(loaded.clone(), view.into()));
        }
        let mut view = current.clone();
        sample.apply(&loaded.level, &mut view);
        let game_camera = std::mem::replace(&mut view.camera, current.camera);
        let game_eye = sample.camera.map(|camera| camera.eye);
        if let Some(left) = current
            .occlusion
            .frozen_at
            .filter(|&at| loaded.level.mask_at(at, crate::OutsideRule::Game, None).is_remembered())
        {
            view.occlusion.came_from = Some(left);
        }
        view.occlusion.frozen_at = game_eye.filter(|_| !self.follows_camera);
        commands.trigger(EditView(view));
        if self.follows_camera && current.previewed_class.is_none() {
            commands.trigger(Navigate::Lead(game_camera));
        }
    }
}

fn carry_out(
    command: On<Game>,
    mut game: ResMut<RunningGame>,
    (opened, view, preferences, waker): (Res<Opened>, Res<LevelView>, Res<Preferences>, Res<Waker>),
    folder: Option<Res<SocketFolder>>,
    mut commands: Commands,
) {
    let Some(source) = opened.source().map(|open| open.source.clone()) else {
        return commands.trigger(Notify::Error("open the game's disc first, and then its save state".to_owned()));
    };
    let show_tab =
        preferences.changed(|settings| (settings.shows_right_panel, settings.right_tab) = (true, RightTab::Game));
    match command.event().clone() {
        Game::Connect { slot } => {
            let endpoint =
                folder.map_or_else(|| Endpoint::of_slot(slot), |folder| Endpoint { slot, folder: folder.0.clone() });
            let waker = waker.clone();
            let follower = Follower::start(source.clone(), endpoint, move || waker.0());
            *game = RunningGame {
                link: Some(Link { follower, slot, source, status: default(), serial: 0 }),
                follows_camera: true,
                ..default()
            };
            commands.trigger(show_tab);
        }
        Game::OpenMemory(path) => commands.start(JobKind::Memory, "Reading the game's memory", move |progress| {
            let state = SaveState::read(&path)?;
            let located = Located::find(&source, &state.memory, None, progress)?
                .with_context(|| format!("no level of this source is in {}", path.display()))?;
            let (report, sample) = (MemoryReport::of_state(Some(&located), &state), located.sample(&state.memory));
            let screenshot = state.screenshot.map(|image| {
                egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image)
                    .into()
            });
            let moment =
                Moment { name: path.file_name().unwrap_or_default().display().to_string(), report, screenshot };
            then(move |world| {
                let mut game = RunningGame { moment: Some(moment), ..default() };
                game.take_in(located.loaded, sample);
                world.insert_resource(game);
                let show_tab = world
                    .resource::<Preferences>()
                    .changed(|settings| (settings.shows_right_panel, settings.right_tab) = (true, RightTab::Game));
                send(world, show_tab);
                send(world, Notify::Success);
                send(world, Game::Follow(true));
            })
        }),
        Game::Follow(follows) => {
            game.follows_camera = follows;
            game.lead(&opened, &view.0, &mut commands);
        }
        Game::Leave => {
            let mut edited = view.0.clone();
            edited.occlusion.frozen_at.take_if(|_| game.is_in_use() && !game.follows_camera);
            *game = default();
            commands.trigger(CancelJob(JobKind::Memory));
            commands.trigger(EditView(edited));
        }
    }
}

/// Moving the camera lets go of the game's, and the mask goes on following it.
fn let_go(command: On<Navigate>, game: Res<RunningGame>, mut commands: Commands) {
    if game.is_in_use() && game.follows_camera && !matches!(command.event(), Navigate::Lead(_)) {
        commands.trigger(Game::Follow(false));
    }
}

fn follow_source(_: On<LevelOpened>, opened: Res<Opened>, mut game: ResMut<RunningGame>, mut commands: Commands) {
    let is_in_its_level = game.is_in(&opened);
    match &mut game.link {
        Some(link) if opened.source().is_some_and(|open| !Arc::ptr_eq(&open.source, &link.source)) => {
            commands.trigger(Game::Connect { slot: link.slot })
        }
        // So that the latest sample is applied to the level that has just arrived.
        Some(link) => link.serial = 0,
        None if !is_in_its_level => *game = default(),
        None => {}
    }
}

fn poll(
    mut game: ResMut<RunningGame>,
    opened: Res<Opened>,
    view: Res<LevelView>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    let Some(update) = game
        .link
        .as_ref()
        .map(|link| (link.follower.latest(), link.serial))
        .filter(|(update, seen)| update.serial != *seen)
        .map(|(update, _)| update)
    else {
        return;
    };
    if let Some(link) = &mut game.link {
        (link.serial, link.status) = (update.serial, update.status);
    }
    match update.game {
        Some((loaded, sample)) => {
            game.take_in(loaded, sample);
            // A user who has let go may be looking at another level.
            if jobs.get(JobKind::Load).is_none() && (game.follows_camera || game.is_in(&opened)) {
                game.lead(&opened, &view.0, &mut commands);
            }
        }
        None => (game.sample, game.live_mobys) = (None, None),
    }
}
