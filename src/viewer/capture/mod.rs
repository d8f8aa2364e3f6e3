//! Screenshots, figures, films and exports. Each is a job, so the window goes on answering.

pub mod export;
pub mod figure;
pub mod film;
mod preview;
pub mod screenshot;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::files::level_stem;
use super::game;
use super::levels::{OpenSource, saved_view};
use super::prelude::*;
use super::viewport::{Graphics, Viewport};
use crate::gpu::BackgroundRenderer;
use crate::platform::output::{OutputFile, make_folder};
use crate::tools::Done;
use crate::tools::export::gltf;
use crate::tools::export::request::{Export, ExportFormat};
use crate::tools::film::{Film, FilmFile};
use crate::tools::names::ClassNames;
use crate::tools::picture::batch::Shoot;
use crate::tools::picture::command::{Shell, shot_words};
use crate::tools::picture::{self, PictureFile};
use crate::view::GridView;
use crate::view::rules::Extras;
use crate::view::saved::{PictureOptions, SavedView};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ScreenshotsTaken>().init_resource::<figure::Figure>().add_plugins(preview::plugin);
}

/// It goes on rising, since an earlier picture may not have reached the disk yet.
#[derive(Resource, Default)]
struct ScreenshotsTaken(u32);

/// Where a picture goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// The screenshot folder, under a name that no file has.
    NewFile,
    File(PathBuf),
    Clipboard,
}

/// Writes or copies something: a picture, a film, an export.
pub enum Capture {
    Picture {
        view: Box<View>,
        options: PictureOptions,
        to: Destination,
    },
    /// A finished picture of the whole window.
    Window(RgbaImage, Destination),
    Film(Box<Film>, PathBuf),
    /// A trimmed picture of every class of the level, into a folder.
    Classes(PathBuf),
    Export(ExportFormat, Box<gltf::Options>, PathBuf),
    Bytes(Arc<Vec<u8>>, PathBuf),
}

impl Capture {
    /// The view as it is on screen, with its legend if it shows one. The selection stays only if it explains something.
    pub fn quick(world: &World, to: Destination) -> Self {
        let (mut view, viewport) = (world.view().clone(), world.resource::<Viewport>());
        if !needs_selection(world) {
            view.selection.clear();
        }
        let legend = world.loaded().is_some_and(|loaded| Scene::new(loaded, &view).legend(viewport.aspect()).has_key());
        Self::Picture { view: view.into(), options: PictureOptions { legend, ..viewport.as_picture() }, to }
    }
}

/// Whether something else in the picture is about the selection.
fn needs_selection(world: &World) -> bool {
    let view = world.view();
    let has_sight_line = world.scene().is_some_and(|scene| scene.shown_sight_line().is_some());
    has_sight_line || view.layers.has(Layer::Skeletons) || view.occlusion.grid == GridView::Seeing
}

/// The `racview shot` line that makes a picture.
pub fn command_for(world: &World, view: &View, options: &PictureOptions) -> String {
    let Some(open) = world.source() else { return String::new() };
    let output = PathBuf::from(format!("{}.png", level_stem(world)));
    Shell::NATIVE.command(&shot_words(&open.path, open.hints, view, options, &output))
}

/// What every request that draws the open level needs.
#[derive(Clone)]
struct Studio {
    loaded: Arc<LevelCache>,
    names: Arc<ClassNames>,
    renderer: Arc<BackgroundRenderer>,
    extras: Extras,
}

impl Studio {
    fn of(world: &World) -> Result<Self> {
        Ok(Self {
            loaded: world.need_level()?,
            names: world.names().clone(),
            renderer: world.resource::<Graphics>().renderer.clone(),
            extras: Extras { live_mobys: game::live_mobys(world), ..default() },
        })
    }

    fn picture<'a>(&'a self, view: &'a View, options: &'a PictureOptions) -> picture::Request<'a> {
        let request = picture::Request::new(&self.loaded, view, options, &self.names);
        picture::Request { extras: self.extras.clone(), counts_tiles: true, ..request }
    }
}

/// A picture's file, or with none the clipboard.
struct Delivery(Option<(PictureFile, PathBuf)>);

impl Delivery {
    fn to(world: &mut World, destination: Destination) -> Result<Self> {
        let path = match destination {
            Destination::Clipboard => return Ok(Self(None)),
            Destination::File(path) => path,
            Destination::NewFile => new_screenshot_path(world)?,
        };
        Ok(Self(Some((PictureFile::create(&path, &world.inputs())?, path))))
    }

    fn finish(self, image: RgbaImage, saved: &SavedView) -> Result<Notify> {
        let Some((file, path)) = self.0 else { return Ok(Notify::CopyPicture(image)) };
        file.finish(&image, Some(saved))?;
        Ok(Notify::saved(path))
    }
}

fn new_screenshot_path(world: &mut World) -> Result<PathBuf> {
    let (folder, stem) = (world.settings().screenshots(), level_stem(world));
    make_folder(&folder)?;
    loop {
        let mut taken = world.resource_mut::<ScreenshotsTaken>();
        taken.0 += 1;
        let path = folder.join(format!("{stem}-{:03}.png", taken.0));
        if !path.exists() {
            return Ok(path);
        }
    }
}

/// The request for one picture.
struct TakePicture {
    studio: Studio,
    saved: SavedView,
    options: PictureOptions,
    delivery: Delivery,
}

impl Request for TakePicture {
    type Reply = Notify;

    async fn run(mut self, progress: &Progress) -> Result<Notify> {
        let view = &self.saved.view;
        let image = self.studio.picture(view, &self.options).take(&*self.studio.renderer, progress).await?;
        let is_map = view.camera.ortho.is_some() && view.camera.forward() == Vec3::NEG_Z;
        if let Some((file, _)) = &mut self.delivery.0
            && is_map
            && !self.options.trim
            && !self.options.compare
        {
            file.add_georeference(view, self.options.size)?;
        }
        self.delivery.finish(image, &self.saved)
    }
}

/// The request for a film.
struct MakeFilm {
    studio: Studio,
    film: Box<Film>,
    file: FilmFile,
}

impl Request for MakeFilm {
    type Reply = ();

    async fn run(self, progress: &Progress) -> Result<()> {
        let Studio { loaded, names, renderer, .. } = self.studio;
        self.film.render(self.file, &*renderer, &loaded, &names, progress).map(drop)
    }
}

/// The request for a picture of every class.
struct DrawClasses {
    studio: Studio,
    open: Arc<OpenSource>,
    folder: PathBuf,
}

impl Request for DrawClasses {
    /// How many were written.
    type Reply = usize;

    async fn run(self, progress: &Progress) -> Result<usize> {
        let mut shoot = Shoot::new(&self.open.source, &self.studio.names, &*self.studio.renderer, default());
        let views = shoot.views_of_classes(&[self.studio.loaded.level.number()], &[], progress)?;
        shoot.many(views, &self.folder, progress)?;
        Ok(shoot.written.len())
    }
}

/// The errand of an export.
#[derive(Serialize, Deserialize)]
pub struct WriteExport {
    #[serde(with = "errand::shared")]
    loaded: Arc<LevelCache>,
    #[serde(with = "errand::stored")]
    names: Arc<ClassNames>,
    format: ExportFormat,
    options: Box<gltf::Options>,
    path: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Errand for WriteExport {
    type Reply = Done;

    fn perform(self, progress: &Progress) -> Result<Done> {
        let export = Export::create(self.format, &self.path, &self.inputs)?;
        export.write(&self.loaded.level, &self.options, &self.names, progress)
    }
}

impl Command for Capture {
    fn run(self, world: &mut World) -> Result<()> {
        let studio = Studio::of(world)?;
        let tell = |world: &mut World, news: Notify| news.run(world);
        match self {
            Self::Picture { view, options, to } => {
                let saved = SavedView { picture: Some(options.clone()), ..saved_view(world, &view) };
                let request = TakePicture { studio, saved, options, delivery: Delivery::to(world, to)? };
                jobs::start(world, JobKind::Write, "Taking the picture", request, tell);
            }
            Self::Window(image, to) => {
                let picture = Some(world.resource::<Viewport>().as_picture());
                let (saved, delivery) =
                    (SavedView { picture, ..saved_view(world, world.view()) }, Delivery::to(world, to)?);
                jobs::start(world, JobKind::Write, "Saving", task(move || delivery.finish(image, &saved)), tell);
            }
            Self::Film(film, path) => {
                film.frames()?;
                let request = MakeFilm { studio, film, file: FilmFile::create(&path, &world.inputs())? };
                jobs::start(world, JobKind::Write, "Filming", request, |world, ()| Notify::saved(path).run(world));
            }
            Self::Classes(path) => {
                let request = DrawClasses { studio, open: world.need_source()?, folder: path.clone() };
                jobs::start(world, JobKind::Write, "Drawing the classes", request, |world, written| {
                    Notify::Saved { message: format!("Saved {}", count(written, "picture")), path }.run(world)
                });
            }
            Self::Export(format, options, path) => {
                let (Studio { loaded, names, .. }, inputs) = (studio, world.inputs());
                // A place that cannot be written is refused while its prompt is still open.
                Export::create(format, &path, &inputs)?;
                let request =
                    errand::request(WriteExport { loaded, names, format, options, path: path.clone(), inputs });
                jobs::start(world, JobKind::Write, "Exporting", request, |world, done| {
                    Notify::warn_of(world, done.warnings);
                    Notify::Saved { message: done.message, path }.run(world)
                });
            }
            Self::Bytes(bytes, path) => {
                let file = OutputFile::create(&path, &world.inputs())?;
                let request = task(move || file.finish_with(&bytes).map(|()| Notify::saved(path)));
                jobs::start(world, JobKind::Write, "Saving", request, tell);
            }
        }
        Ok(())
    }
}
