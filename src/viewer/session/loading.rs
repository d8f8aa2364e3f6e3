//! Opening files and levels. The old level stays until the new one is ready, and stays for good if that fails.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Findings, Playing, Session, Stage, TaskKind};
use crate::disc::{DEMO, Hints};
use crate::progress::Progress;
use crate::render::{Gpu, Painter};
use crate::scene::place;
use crate::view::View;
use crate::view::flags::ViewFlags;
use crate::view::saved::{SavedView, SourceId, Views};
use crate::{Level, Source};

pub struct Disc {
    pub source: Source,
    pub path: PathBuf,
    hints: Hints,
    pub id: SourceId,
    pub tour: Views,
}

impl Disc {
    pub fn open(path: &Path, hints: Hints, progress: &Progress) -> Result<Arc<Self>> {
        let source = Source::open_with(path, hints, progress)?;
        Ok(Arc::new(Self {
            path: path.to_owned(),
            hints,
            id: SourceId::of(&source),
            tour: Views::built_in(&source),
            source,
        }))
    }

    /// How the command line names it.
    pub(super) fn command_words(&self) -> Vec<String> {
        let whole = std::path::absolute(&self.path).ok().filter(|_| !self.source.files().is_empty());
        let hints = [
            ("--game", self.hints.game.map(|game| game.to_string())),
            ("--kind", self.hints.kind.map(|kind| kind.to_string())),
        ];
        let hints = hints.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        [whole.as_ref().unwrap_or(&self.path).display().to_string()].into_iter().chain(hints).collect()
    }

    /// With no level named, the first that loads.
    fn load(&self, view: &View) -> Result<Level> {
        if let Some(number) = view.level {
            return self.source.load_with_mission(number, view.mission);
        }
        let mut attempts = self.source.levels().iter().map(|entry| self.source.load(entry.number));
        let first = attempts.next().context("it has no levels")?;
        first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
    }
}

/// What to show once a level is there.
#[derive(Default)]
pub struct Wish {
    pub view: View,
    /// Only what needs the level is taken from these.
    pub flags: ViewFlags,
}

impl From<View> for Wish {
    fn from(view: View) -> Self {
        Self { view, flags: ViewFlags::default() }
    }
}

struct Arrival {
    disc: Arc<Disc>,
    stage: Stage,
    view: View,
    is_framed: bool,
}

fn arrive(gpu: &Arc<Gpu>, disc: Arc<Disc>, wish: Wish, aspect: f32, progress: &Progress) -> Result<Arrival> {
    let Wish { mut view, flags } = wish;
    progress.begin("Reading", 3);
    progress.advance(1)?;
    let level = disc.load(&view)?;
    progress.advance(1)?;
    if !view.camera.is_placed() && view.specimen.is_none() && flags.frame.is_empty() {
        view.camera = disc.tour.first_camera(level.number(), view.camera);
    }
    view.forget_what_is_missing(&level);
    place::settle(&level, &mut view, &flags, aspect)?;
    let painter = Painter::new(gpu, &level)?;
    let is_framed = !flags.frame.is_empty() || view.specimen.is_some() || level.lumps.class_kind.is_some();
    Ok(Arrival { disc, stage: Stage::new(level, painter, &view), view, is_framed })
}

impl Session {
    /// A disc, a level file, a class file, a screenshot or a saved view.
    pub fn open_any(&mut self, path: &Path) {
        if SavedView::recognise(path) {
            let result = SavedView::read(path).and_then(|saved| self.show_saved(&saved));
            self.report(result);
        } else {
            self.open(path, Hints::default(), self.view.for_another_level());
        }
    }

    pub fn ask_for_source(&mut self) {
        let mut dialog = rfd::AsyncFileDialog::new().set_title("Open a disc image, a level file or a class file");
        if let Some(folder) = self.settings.recent.first().and_then(|path| path.parent()) {
            dialog = dialog.set_directory(folder);
        }
        self.ask(dialog.pick_file(), Self::open_any);
    }

    pub fn open_demo(&mut self) {
        self.open_any(Path::new(DEMO));
    }

    /// Reads the file again, and keeps the view.
    pub fn reload(&mut self) {
        if let Some(disc) = self.disc.clone() {
            self.open(&disc.path, disc.hints, self.view.clone());
        }
    }

    fn open(&mut self, path: &Path, hints: Hints, view: View) {
        let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let path = path.to_owned();
        self.start_loading(format!("Opening {name}"), view.into(), move |progress| Disc::open(&path, hints, progress));
    }

    pub fn open_level(&mut self, number: u32) {
        if let Some(disc) = self.disc.clone() {
            self.load(disc, View { level: Some(number), ..self.view.for_another_level() }.into());
        }
    }

    pub fn choose_mission(&mut self, mission: Option<u8>) {
        // A mission's mobys are numbered after the level's, so those numbers are about to mean others.
        self.show(View { mission, solo: None, selection: Default::default(), ..self.view.clone() });
    }

    pub fn show_saved(&mut self, saved: &SavedView) -> Result<()> {
        saved.view.check()?;
        match (&self.disc, &saved.source) {
            (Some(disc), _) => saved.check_source(&disc.id)?,
            (None, Some(source)) => bail!("this view was made from {source}. Open that first"),
            (None, None) => bail!("that is a view. Open the disc that it belongs to first"),
        }
        self.show(saved.view.clone());
        Ok(())
    }

    /// Changes to a view of the open disc, loading its level if that is another.
    pub fn show(&mut self, mut view: View) {
        let (Some(disc), Some(loaded)) = (self.disc.clone(), self.loaded()) else { return };
        view.level = view.level.or(self.view.level);
        if (view.level, view.mission) != (self.view.level, self.view.mission) {
            return self.load(disc, view.into());
        }
        self.cancel(TaskKind::Load);
        view.forget_what_is_missing(&loaded.level);
        let result = place::settle(&loaded.level, &mut view, &ViewFlags::default(), self.viewport.aspect()).map(|()| {
            self.jump(view.camera);
            (self.is_orbiting, self.playing, self.view) = (view.specimen.is_some(), Playing::default(), view);
        });
        self.report(result);
    }

    pub fn load(&mut self, disc: Arc<Disc>, wish: Wish) {
        let entry = disc.source.levels().iter().find(|entry| Some(entry.number) == wish.view.level);
        let title = format!("Loading {}", entry.map_or("the level", |entry| &entry.name));
        self.start_loading(title, wish, |_| Ok(disc));
    }

    fn start_loading(
        &mut self,
        title: String,
        wish: Wish,
        open: impl FnOnce(&Progress) -> Result<Arc<Disc>> + Send + 'static,
    ) {
        // It would keep every core from the loading.
        self.cancel(TaskKind::Audit);
        let (gpu, aspect) = (self.gpu.clone(), self.viewport.aspect());
        self.start(
            TaskKind::Load,
            title,
            move |progress| arrive(&gpu, open(progress)?, wish, aspect, progress),
            Self::enter,
        );
    }

    fn enter(&mut self, arrival: Arrival) {
        let Arrival { disc, stage, view, is_framed } = arrival;
        if self.disc.as_ref().is_none_or(|open| !Arc::ptr_eq(open, &disc)) {
            [TaskKind::Search, TaskKind::Verify].into_iter().for_each(|kind| self.cancel(kind));
            self.findings = Findings::default();
            self.names = Arc::new(self.own_names.for_source(&disc.source));
            if !disc.source.files().is_empty() {
                self.settings.remember(&disc.path);
            }
        }
        self.cancel(TaskKind::Audit);
        self.findings.audit = None;
        let (loaded, old) = (stage.loaded.clone(), self.stage.replace(stage));
        (self.disc, self.view, self.is_orbiting) = (Some(disc), view, is_framed);
        self.extras = Default::default();
        let prepare = move |_: &Progress| {
            drop(old);
            loaded.lookups.prepare(&loaded.level);
            Ok(())
        };
        self.start(TaskKind::Prepare, "Preparing", prepare, |_, ()| {});
    }
}
