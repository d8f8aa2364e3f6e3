//! Writes a film's frames as they come, so that a long one takes no more memory than a short one.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use image::RgbaImage;

use super::video::{self, Codec};
use super::{Frames, gif};
use crate::platform::ffmpeg::Ffmpeg;
use crate::platform::output::{FileKind, OutputFile, OutputFolder, Replace};
use crate::platform::{input, threads};
use crate::tools::WrongUsage;

const NO_FFMPEG: &str = "MP4 and WebM need the program ffmpeg, which was not found. Install it, or write a .gif, a .png or a folder of pictures";

/// The formats that a film can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum FilmFormat {
    #[default]
    #[strum(to_string = "GIF")]
    Gif,
    #[strum(to_string = "Animated PNG")]
    Png,
    #[strum(to_string = "MP4")]
    Mp4,
    #[strum(to_string = "WebM")]
    Webm,
    #[strum(to_string = "Numbered PNGs")]
    Folder,
}

impl FilmFormat {
    /// The ending of its file, without the dot. A folder's is empty.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Png => "png",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
            Self::Folder => "",
        }
    }
}

/// Where a film goes. Making one proves that it can be written.
pub struct FilmFile {
    path: PathBuf,
    output: Output,
}

enum Output {
    Gif(OutputFile),
    Png(OutputFile),
    Video(OutputFile, Codec, Ffmpeg),
    Folder(OutputFolder),
}

impl FilmFile {
    /// A film that replaces the file at `path`, unless that is one of `inputs`, the files being read.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(path, inputs, Replace::Named)
    }

    /// A film that replaces only what `replace` allows. The format follows the extension, and with none it is a folder
    /// of numbered pictures.
    pub fn create_with(path: &Path, inputs: &[PathBuf], replace: Replace) -> Result<Self> {
        let file = |kind| OutputFile::create_with(path, inputs, kind, replace);
        let video = |kind, codec| anyhow::Ok(Output::Video(file(kind)?, codec, Ffmpeg::find().context(NO_FFMPEG)?));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let output = match if input::is_folder(path) { "" } else { &extension } {
            "" => Output::Folder(OutputFolder::create_with(path, inputs, replace)?),
            "gif" => Output::Gif(file(FileKind::GIF)?),
            "png" | "apng" => Output::Png(file(FileKind::PNG)?),
            "mp4" => video(FileKind::MP4, Codec::H264)?,
            "webm" => video(FileKind::WEBM, Codec::Vp9)?,
            other => bail!(WrongUsage(format!(
                "a film cannot be saved as .{other}. Use .gif, .png, .mp4, .webm, or a folder"
            ))),
        };
        Ok(Self { path: path.to_owned(), output })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_gif(&self) -> bool {
        matches!(self.output, Output::Gif(_))
    }

    /// Encodes each picture while the next is drawn. If one of them is an error, nothing is written.
    pub fn write(self, pictures: impl Iterator<Item = Result<RgbaImage>>, frames: &Frames) -> Result<()> {
        threads::pipeline(pictures, |pictures| {
            let mut pictures = (0..frames.count).map(|_| pictures.next().context("a frame is missing")?);
            let first = pictures.next().context("there are no frames")??;
            self.encode(&first, [Ok(first.clone())].into_iter().chain(pictures), frames)
        })
    }

    fn encode(
        self,
        first: &RgbaImage,
        pictures: impl Iterator<Item = Result<RgbaImage>>,
        frames: &Frames,
    ) -> Result<()> {
        let size = first.dimensions();
        match self.output {
            Output::Folder(folder) => {
                for (number, picture) in (1..).zip(pictures) {
                    let mut bytes = Vec::new();
                    let mut writer = png_encoder(&mut bytes, size).write_header()?;
                    writer.write_image_data(&picture?)?;
                    writer.finish()?;
                    folder.add(&frame_name(number), &bytes)?;
                }
                // The end of a longer film would play as this one's.
                folder.finish_series(is_frame_name).map(drop)
            }
            Output::Gif(file) => file.finish(|out| gif::write(out, first, pictures, frames)),
            Output::Png(file) => file.finish(|out| {
                let mut encoder = png_encoder(out, size);
                encoder.set_animated(frames.count as u32, 0)?;
                encoder.set_frame_delay(1, frames.fps)?;
                let mut writer = encoder.write_header()?;
                for picture in pictures {
                    writer.write_image_data(&picture?)?;
                }
                Ok(writer.finish()?)
            }),
            Output::Video(file, codec, ffmpeg) => video::write(&ffmpeg, file, codec, size, pictures, frames),
        }
    }
}

fn frame_name(number: usize) -> String {
    format!("frame-{number:06}.png")
}

fn is_frame_name(name: &str) -> bool {
    let number = name.strip_prefix("frame-").and_then(|rest| rest.strip_suffix(".png")?.parse().ok());
    number.is_some_and(|number| number > 0 && frame_name(number) == name)
}

fn png_encoder<W: Write>(out: W, (width, height): (u32, u32)) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Trying harder would take longer than drawing.
    encoder.set_compression(png::Compression::Fast);
    encoder
}
