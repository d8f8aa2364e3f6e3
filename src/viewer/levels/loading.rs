//! The open source and level, and the work of loading them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::base::progress::Progress;
use crate::disc::{DEMO, Hints};
use crate::level::LevelCache;
use crate::platform::output::file_stem;
use crate::stage::{LevelView, ShowLevel};
use crate::tools::live::SaveState;
use crate::tools::names::ClassNames;
use crate::tools::picture::request::ViewRequest;
use crate::tools::route::Route;
use crate::view::Views;
use crate::view::saved::{SavedView, SourceId};
use crate::view::{GridView, Switch, View};
use crate::viewer::commands::{
    EditRoute, Game, JobKind, LevelOpened, Navigate, Notify, Open, OpenReason, Report, Select, send,
};
use crate::viewer::jobs::{Finish, StartJob, then};
use crate::viewer::library::names::Library;
use crate::viewer::settings::preferences::{ChangeSettings, Preferences};
use crate::viewer::viewport::size::{Graphics, Viewport};
use crate::{Level, Source};

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Opened>().add_observer(open).add_observer(start);
}

/// A source as the window holds it.
pub struct OpenSource {
    pub source: Arc<Source>,
    /// As it was given, which may be the word for the demo.
    pub path: PathBuf,
    pub hints: Hints,
    pub id: SourceId,
    pub tour: Views,
}

impl OpenSource {
    pub fn new(source: Source, path: &Path, hints: Hints) -> Arc<Self> {
        let path =
            if source.files().is_empty() { DEMO.into() } else { std::path::absolute(path).unwrap_or(path.to_owned()) };
        Arc::new(Self {
            id: SourceId::of(&source),
            tour: Views::built_in(&source),
            source: Arc::new(source),
            path,
            hints,
        })
    }

    fn open(path: &Path, hints: Hints, progress: &Progress) -> Result<Arc<Self>> {
        Ok(Self::new(Source::open_with(path, hints, progress)?, path, hints))
    }

    pub fn is_demo(&self) -> bool {
        self.source.files().is_empty()
    }
}

/// Opens a source at a view. The command line sends it once.
#[derive(Event, Clone)]
pub struct StartWith(pub Arc<OpenSource>, pub ViewRequest);

/// The source and the level that are open.
#[derive(Resource, Default)]
pub struct Opened {
    source: Option<Arc<OpenSource>>,
    /// The source's own level, and the version of it that is on show.
    original: Option<Arc<LevelCache>>,
    shown: Option<Arc<LevelCache>>,
    serial: u64,
}

impl Opened {
    pub fn source(&self) -> Option<&Arc<OpenSource>> {
        self.source.as_ref()
    }

    pub fn original(&self) -> Option<&Arc<LevelCache>> {
        self.original.as_ref()
    }

    pub fn loaded(&self) -> Option<&Arc<LevelCache>> {
        self.shown.as_ref()
    }

    pub fn level(&self) -> Option<&Level> {
        self.shown.as_ref().map(|loaded| &*loaded.level)
    }

    /// New whenever the level on show is.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The files that no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.source.as_ref().map(|open| open.source.files().to_vec()).unwrap_or_default()
    }

    /// Such as `rac1-03-kerwan`.
    pub fn file_stem(&self) -> String {
        self.level().map_or("racview".to_owned(), |level| {
            file_stem(&format!("{} {:02} {}", level.game(), level.number(), level.name()))
        })
    }

    pub fn title(&self) -> String {
        let Some((open, level)) = self.source.as_ref().zip(self.level()) else { return "racview".to_owned() };
        let file = open.path.file_name().unwrap_or_default().display();
        format!("{} ({} level {}) - {file} - racview", level.name(), level.game(), level.number())
    }

    pub fn saved_view(&self, view: &View) -> SavedView {
        SavedView {
            source: self.source.as_ref().map(|open| open.id.clone()),
            view: view.clone(),
            ..SavedView::default()
        }
    }
}

/// The view that a source starts with: nothing of the last one's but the user's style.
pub fn fresh_view(preferences: &Preferences, graphics: &Graphics) -> View {
    let mut view = View { style: preferences.style, ..View::default() };
    view.style.shading = default();
    // In software it makes a frame three times as slow.
    if graphics.is_software && !preferences.has_chosen_anti_aliasing {
        view.style.anti_aliasing = Switch::Off;
    }
    view
}

/// A level on its way, with all that a job needs to finish it.
struct Loading {
    names: Arc<ClassNames>,
    aspect: f32,
    how: OpenReason,
    /// An object to go to once it is there.
    target: Option<crate::level::ObjectId>,
}

impl Loading {
    fn level(self, open: Arc<OpenSource>, mut wish: ViewRequest) -> Result<Finish> {
        let levels = open.source.levels();
        let first = levels.iter().find(|level| level.unavailable.is_none()).unwrap_or(&levels[0]).number;
        let loaded = Arc::new(LevelCache::new(
            open.source.load_with_mission(wish.view.level.unwrap_or(first), wish.view.mission)?,
        ));
        wish.view.forget_what_is_missing(&loaded.level);
        let view = wish.resolve(&loaded, &self.names.for_source(&open.source), &open.tour, self.aspect)?;
        self.finish(open, loaded, view)
    }

    fn finish(self, open: Arc<OpenSource>, loaded: Arc<LevelCache>, view: View) -> Result<Finish> {
        let prepared = ShowLevel::of(loaded.clone());
        then(move |world| {
            let mut opened = world.resource_mut::<Opened>();
            let is_new_source = opened.source.as_ref().is_none_or(|old| old.path != open.path);
            if self.how != OpenReason::Variant {
                opened.original = Some(loaded.clone());
            }
            (opened.source, opened.shown, opened.serial) =
                (Some(open.clone()), Some(loaded.clone()), opened.serial + 1);
            world.write_message(prepared);
            // The camera may have moved meanwhile.
            let mut view = if self.how == OpenReason::New {
                view
            } else {
                View { level: view.level, mission: view.mission, ..world.resource::<LevelView>().0.clone() }
            };
            view.forget_what_is_missing(&loaded.level);
            if is_new_source && !open.is_demo() {
                send(world, ChangeSettings::AddRecent(open.path.clone()));
            }
            send(world, Notify::Success);
            send(world, crate::viewer::library::names::UseSource(open.source.clone()));
            send(world, LevelOpened { view, how: self.how });
            if let Some(id) = self.target {
                send(world, Select::Only(id));
                send(world, Navigate::FrameSelection);
            }
            world.commands().start(JobKind::Prepare, "Preparing", move |_| {
                loaded.prepare();
                then(|_| {})
            });
            world.flush();
        })
    }
}

#[derive(SystemParam)]
struct Loader<'w, 's> {
    opened: Res<'w, Opened>,
    view: Res<'w, LevelView>,
    library: Res<'w, Library>,
    viewport: Res<'w, Viewport>,
    preferences: Res<'w, Preferences>,
    graphics: Res<'w, Graphics>,
    commands: Commands<'w, 's>,
}

impl Loader<'_, '_> {
    fn loading(&self, how: OpenReason) -> Loading {
        Loading { names: self.library.own_names(), aspect: self.viewport.aspect(), how, target: None }
    }

    fn source(&self) -> Result<Arc<OpenSource>> {
        self.opened.source.clone().context("open the disc or the level first")
    }

    fn load(&mut self, open: Arc<OpenSource>, wish: ViewRequest, loading: Loading) {
        self.commands.start(JobKind::Load, "Loading", move |_| loading.level(open, wish));
    }

    fn open_source(&mut self, path: PathBuf, saved: Option<SavedView>) {
        let (loading, fresh) = (
            self.loading(OpenReason::New),
            SavedView { view: fresh_view(&self.preferences, &self.graphics), ..default() },
        );
        self.commands.start(JobKind::Load, "Opening", move |progress| {
            let open = OpenSource::open(&path, Hints::default(), progress)?;
            let has_its_level =
                |saved: &SavedView| open.source.levels().iter().any(|level| Some(level.number) == saved.view.level);
            let saved = saved.filter(|saved| saved.fits(&open.id) && has_its_level(saved)).unwrap_or(fresh);
            let wish = ViewRequest::new(&open.source, &saved, None, default())?;
            loading.level(open, wish)
        });
    }

    fn open_path(&mut self, path: &Path) -> Result<()> {
        if SaveState::recognise(path) {
            self.commands.trigger(Game::OpenMemory(path.to_owned()));
        } else if !SavedView::recognise(path) {
            self.open_source(path.to_owned(), None);
        } else if Route::recognise(path) {
            self.commands.trigger(EditRoute::Open(path.to_owned()));
        } else {
            let read = SavedView::read(path)?;
            self.show(&read.value)?;
            read.warnings.into_iter().for_each(|warning| self.commands.trigger(Notify::Warning(warning)));
        }
        Ok(())
    }

    fn show(&mut self, saved: &SavedView) -> Result<()> {
        let open = self.source()?;
        let mut wish = ViewRequest::new(&open.source, saved, None, default())?;
        wish.view.level = wish.view.level.or(self.view.0.level);
        match self.opened.loaded().filter(|loaded| {
            (Some(loaded.level.number()), loaded.level.lumps.mission) == (wish.view.level, wish.view.mission)
        }) {
            Some(loaded) => {
                wish.view.forget_what_is_missing(&loaded.level);
                let view = wish.resolve(loaded, self.library.names(), &open.tour, self.viewport.aspect())?;
                self.commands.trigger(Navigate::Show(view.into()));
            }
            None => self.load(open, wish, self.loading(OpenReason::New)),
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let (old, view, loading) = (self.source()?, self.view.0.clone(), self.loading(OpenReason::Reloaded));
        self.commands.start(JobKind::Load, "Reloading", move |progress| {
            let open = OpenSource::open(&old.path, old.hints, progress)?;
            let wish = ViewRequest::new(&open.source, &SavedView { view, ..default() }, None, default())?;
            loading.level(open, wish)
        });
        Ok(())
    }

    /// The same way of looking, in another level of the source.
    fn view_of_level(&self, level: u32, mission: Option<u8>) -> View {
        let mut view = View { level: Some(level), mission, ..self.view.0.for_another_level() };
        if view.occlusion.grid == GridView::Seeing {
            view.occlusion.grid = GridView::Off;
        }
        view
    }

    fn carry_out(&mut self, command: Open) -> Result<()> {
        let view = &self.view.0;
        match command {
            Open::Path(path) => self.open_path(&path)?,
            Open::Last => {
                let saved = self
                    .preferences
                    .last_view
                    .as_deref()
                    .and_then(|text| SavedView::parse(text).ok())
                    .map(|read| read.value);
                self.open_source(self.preferences.last_source.clone().context("nothing was open last time")?, saved);
            }
            Open::Reload => self.reload()?,
            Open::Level(number) => {
                self.load(self.source()?, self.view_of_level(number, None).into(), self.loading(OpenReason::New))
            }
            Open::Mission(mission) => {
                self.load(self.source()?, view.with_mission(mission).into(), self.loading(OpenReason::New))
            }
            Open::View(saved) => self.show(&saved)?,
            Open::Object { level, mission, id }
                if view.level == Some(level) && (mission.is_none() || mission == view.mission) =>
            {
                self.commands.trigger(Select::Only(id));
                self.commands.trigger(Navigate::FrameSelection);
            }
            Open::Object { level, mission, id } => {
                self.load(
                    self.source()?,
                    self.view_of_level(level, mission).into(),
                    Loading { target: Some(id), ..self.loading(OpenReason::New) },
                );
            }
            Open::LevelCache(loaded, view) => {
                let (open, loading) = (self.source()?, self.loading(OpenReason::New));
                self.commands.start(JobKind::Load, "Loading", move |_| {
                    let view = ViewRequest::from(*view).resolve(&loaded, &loading.names, &open.tour, loading.aspect)?;
                    loading.finish(open, loaded, view)
                });
            }
            Open::Variant(loaded) => {
                let (open, view, loading) = (self.source()?, view.clone(), self.loading(OpenReason::Variant));
                let loaded = loaded.or(self.opened.original.clone()).context("no level is open")?;
                self.commands.start(JobKind::Load, "Switching", move |_| loading.finish(open, loaded, view));
            }
        }
        Ok(())
    }
}

fn open(command: On<Open>, mut loader: Loader) {
    let result = loader.carry_out(command.event().clone());
    loader.commands.report(result);
}

fn start(command: On<StartWith>, mut loader: Loader) {
    loader.load(command.0.clone(), command.1.clone(), loader.loading(OpenReason::New));
}
