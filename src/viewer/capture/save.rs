//! Screenshots, films and exports. Each is a job, so the window goes on answering.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use image::RgbaImage;

use crate::base::phrases::count;
use crate::platform::output::OutputFile;
use crate::stage::{LevelView, SceneExtras};
use crate::tools::Done;
use crate::tools::export::request::Export;
use crate::tools::film::FilmFile;
use crate::tools::picture::batch::Shoot;
use crate::tools::picture::command::{Shell, shot_words};
use crate::tools::picture::{PictureFile, Request};
use crate::view::View;
use crate::view::rules::Extras;
use crate::view::saved::{PictureOptions, SavedView};
use crate::viewer::commands::{Capture, Destination, JobKind, Notify, Report, send};
use crate::viewer::jobs::{Finish, StartJob, then, then_tell, then_tell_saved};
use crate::viewer::levels::loading::Opened;
use crate::viewer::library::names::Library;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::viewport::size::{Graphics, Viewport};

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.add_observer(|command: On<Capture>, mut capturer: Capturer| {
        let result = capturer.carry_out(command.event().clone());
        capturer.commands.report(result);
    });
}

/// The `racview shot` line that makes a picture.
pub fn command_for(opened: &Opened, view: &View, options: &PictureOptions) -> String {
    let Some(open) = opened.source() else { return String::new() };
    let output = PathBuf::from(format!("{}.png", opened.file_stem()));
    Shell::NATIVE.command(&shot_words(&open.path, open.hints, view, options, &output))
}

#[derive(SystemParam)]
struct Capturer<'w, 's> {
    opened: Res<'w, Opened>,
    view: Res<'w, LevelView>,
    extras: Res<'w, SceneExtras>,
    library: Res<'w, Library>,
    graphics: Res<'w, Graphics>,
    viewport: Res<'w, Viewport>,
    preferences: Res<'w, Preferences>,
    screenshots_taken: Local<'s, u32>,
    commands: Commands<'w, 's>,
}

/// A picture's file, or with none the clipboard.
struct Delivery(Option<(PictureFile, PathBuf)>);

impl Delivery {
    fn finish(self, image: RgbaImage, saved: &SavedView) -> Result<Finish> {
        let Some((file, path)) = self.0 else {
            return then(move |world| send(world, Notify::CopyPicture(image.into())));
        };
        file.finish(&image, Some(saved)).and_then(|()| then_tell_saved(&path))
    }
}

impl Capturer<'_, '_> {
    fn carry_out(&mut self, command: Capture) -> Result<()> {
        let (loaded, open) =
            self.opened.loaded().cloned().zip(self.opened.source().cloned()).context("no level is open")?;
        let (names, renderer, inputs) =
            (self.library.names().clone(), self.graphics.renderer.clone(), self.opened.inputs());
        match command {
            Capture::Picture { view, options, is_map, to } => {
                let (mut delivery, extras) =
                    (self.delivery(&to)?, Extras { live_mobys: self.extras.0.live_mobys.clone(), ..default() });
                let saved = SavedView { picture: Some(options.clone()), ..self.opened.saved_view(&view) };
                self.commands.start(JobKind::Write, "Taking the picture", move |progress| {
                    let image =
                        Request { extras, counts_tiles: true, ..Request::new(&loaded, &view, &options, &names) }
                            .take(&*renderer, progress)?;
                    if is_map
                        && !options.trim
                        && let Some((file, _)) = &mut delivery.0
                    {
                        file.add_georeference(&view, options.size)?;
                    }
                    delivery.finish(image, &saved)
                });
            }
            Capture::Window(image, to) => {
                let (delivery, saved) = (
                    self.delivery(&to)?,
                    SavedView { picture: Some(self.viewport.as_picture()), ..self.opened.saved_view(&self.view.0) },
                );
                self.commands
                    .start(JobKind::Write, "Saving", move |_| delivery.finish(RgbaImage::clone(&image), &saved));
            }
            Capture::Film(film, path) => {
                let file = film.frames().and_then(|_| FilmFile::create(&path, &inputs))?;
                self.commands.start(JobKind::Write, "Filming", move |progress| {
                    film.render(file, &*renderer, &loaded, &names, progress).and_then(|_| then_tell_saved(&path))
                });
            }
            Capture::Classes(folder) => self.commands.start(JobKind::Write, "Drawing the classes", move |progress| {
                let mut shoot = Shoot::new(&open.source, &names, &*renderer, default());
                let views = shoot.views_of_classes(&[loaded.level.number()], &[], progress)?;
                shoot.many(views, &folder, progress)?;
                then_tell(Done {
                    message: format!("Saved {} in {}", count(shoot.written.len(), "picture"), folder.display()),
                    warnings: Vec::new(),
                })
            }),
            Capture::Export(format, options, path) => {
                let export = Export::create(format, &path, &inputs)?;
                self.commands.start(JobKind::Write, "Exporting", move |progress| {
                    then_tell(export.write(&loaded.level, &options, &names, progress)?)
                });
            }
            Capture::Bytes(bytes, path) => {
                let file = OutputFile::create(&path, &inputs)?;
                self.commands.start(JobKind::Write, "Saving", move |_| {
                    file.finish_with(&bytes).and_then(|()| then_tell_saved(&path))
                });
            }
        }
        Ok(())
    }

    fn delivery(&mut self, to: &Destination) -> Result<Delivery> {
        let path = match to {
            Destination::Clipboard => return Ok(Delivery(None)),
            Destination::File(path) => path.clone(),
            Destination::NewFile => self.new_screenshot_path()?,
        };
        Ok(Delivery(Some((PictureFile::create(&path, &self.opened.inputs())?, path))))
    }

    /// The count goes on rising, since an earlier picture may not have reached the disk yet.
    fn new_screenshot_path(&mut self) -> Result<PathBuf> {
        let (folder, stem) = (self.preferences.screenshots(), self.opened.file_stem());
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        loop {
            *self.screenshots_taken += 1;
            let path = folder.join(format!("{stem}-{:03}.png", *self.screenshots_taken));
            if !path.exists() {
                return Ok(path);
            }
        }
    }
}
