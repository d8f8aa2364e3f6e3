//! Pictures of the view: to a file, to the clipboard, or as the command that makes them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use image::RgbaImage;

use super::Session;
use crate::output::file_stem;
use crate::scene::{Scene, Shown};
use crate::view::saved::{PictureOptions, SavedView};
use crate::view::{View, flags, map};

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// The screenshot folder, under a name that no file has.
    NewFile,
    File(PathBuf),
    Clipboard,
}

impl Session {
    /// A picture just like the view on screen.
    pub fn as_on_screen(&self) -> PictureOptions {
        PictureOptions::sized(self.viewport.pixels(self.gpu.largest_side()))
    }

    /// With no labels, scale bar or legend.
    pub fn bare_picture(&mut self, view: &View, options: &PictureOptions) -> Result<RgbaImage> {
        let stage = self.stage.as_mut().context("no level is open")?;
        view.check()?;
        let (level, lookups) = (&stage.loaded.level, &stage.loaded.lookups);
        stage.painter.bare_picture(&Scene { level, lookups, view, shown: &Shown::new(level, view) }, options)
    }

    fn picture(&mut self, view: &View, options: &PictureOptions) -> Result<RgbaImage> {
        let stage = self.stage.as_mut().context("no level is open")?;
        view.check()?;
        stage.painter.picture((&stage.loaded.level, &stage.loaded.lookups), view, options, &self.names)
    }

    pub fn screenshot(&mut self, view: View, options: PictureOptions, destination: &Destination) {
        let result =
            self.picture(&view, &options).and_then(|image| self.deliver(image, Some((view, options)), destination));
        self.report(result);
    }

    /// `made_from` is absent for a picture of the whole window, which remembers the view on screen.
    pub fn deliver(
        &mut self,
        image: RgbaImage,
        made_from: Option<(View, PictureOptions)>,
        destination: &Destination,
    ) -> Result<()> {
        let path = match destination {
            Destination::NewFile => self.new_screenshot_path()?,
            Destination::File(path) => path.clone(),
            Destination::Clipboard => {
                let size = [image.width() as usize, image.height() as usize];
                self.clipboard
                    .push(egui::OutputCommand::CopyImage(egui::ColorImage::from_rgba_unmultiplied(size, &image)));
                self.notices.push("Copied the picture".to_owned());
                return Ok(());
            }
        };
        let map_size = made_from.as_ref().map(|(_, options)| options.size);
        let (view, options) = made_from.unwrap_or_else(|| (self.view.clone(), self.as_on_screen()));
        let saved = SavedView { view, picture: Some(options), ..self.saved_view("") };
        let (file, inputs) = (self.output(&path)?, self.inputs().to_vec());
        self.write(&path.clone(), move |_| {
            file.finish(|out| saved.write_png(&image, out))?;
            map_size.map(|size| map::write_beside(&path, &saved.view, size, &inputs)).transpose()?;
            Ok(Vec::new())
        });
        Ok(())
    }

    /// Such as `rac1-03-kerwan`.
    pub fn file_stem(&self) -> String {
        let stem =
            |level: &crate::Level| file_stem(&format!("{} {:02} {}", level.game(), level.number(), level.name()));
        self.stage.as_ref().map_or("racview".to_owned(), |stage| stem(&stage.loaded.level))
    }

    /// The count goes on rising, since an earlier picture may not have reached the disk yet.
    fn new_screenshot_path(&mut self) -> Result<PathBuf> {
        let (folder, stem) = (self.settings.screenshots(), self.file_stem());
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        loop {
            self.screenshots_taken += 1;
            let path = folder.join(format!("{stem}-{:03}.png", self.screenshots_taken));
            if !path.exists() {
                return Ok(path);
            }
        }
    }

    /// The `racview shot` line that makes this picture.
    pub fn command_for(&self, view: &View, options: &PictureOptions) -> String {
        let source = self.disc.as_ref().map(|disc| disc.command_words()).unwrap_or_default();
        let ending = ["-o".to_owned(), format!("{}.png", self.file_stem())];
        let words = source.into_iter().chain(flags::to_flags(view, options)).chain(ending);
        let is_plain = |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "-_.,:/".contains(letter));
        let quoted =
            words.map(|word| if is_plain(&word) { word } else { shlex::try_quote(&word).unwrap_or_default().into() });
        format!("racview shot {}", quoted.collect::<Vec<_>>().join(" "))
    }
}
