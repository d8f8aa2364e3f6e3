//! Writes a film's frames as they come, so that a long one takes no more memory than a short one.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::RgbaImage;

use crate::platform::output::OutputFile;
use crate::tools::WrongUsage;
use crate::tools::export::OutputFolder;

const NO_FFMPEG: &str = "MP4 and WebM need the program ffmpeg, which was not found. Install it, or write a .gif, a .png or a folder of pictures";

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
    format: FilmFormat,
    output: Output,
}

enum Output {
    File(OutputFile),
    Folder(OutputFolder),
}

impl FilmFile {
    /// The format follows the extension. With none, it is a folder of numbered pictures.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            _ if path.is_dir() => FilmFormat::Folder,
            "" => FilmFormat::Folder,
            "gif" => FilmFormat::Gif,
            "png" | "apng" => FilmFormat::Png,
            "mp4" => FilmFormat::Mp4,
            "webm" => FilmFormat::Webm,
            other => bail!(WrongUsage(format!(
                "a film cannot be saved as .{other}. Use .gif, .png, .mp4, .webm, or a folder"
            ))),
        };
        if matches!(format, FilmFormat::Mp4 | FilmFormat::Webm) {
            ffmpeg().arg("-version").output().ok().context(NO_FFMPEG)?;
        }
        let output = match format {
            FilmFormat::Folder => Output::Folder(OutputFolder::create(path, inputs)?),
            _ => Output::File(OutputFile::create(path, inputs)?),
        };
        Ok(Self { format, output })
    }

    pub fn format(&self) -> FilmFormat {
        self.format
    }

    pub fn path(&self) -> &Path {
        match &self.output {
            Output::File(file) => file.path(),
            Output::Folder(folder) => folder.path(),
        }
    }

    /// Each frame is encoded while the next is drawn. `glimpses` give a GIF its colours.
    pub(super) fn write(
        self,
        pictures: impl Iterator<Item = Result<RgbaImage>>,
        count: usize,
        fps: u16,
        glimpses: &[RgbaImage],
    ) -> Result<()> {
        let (sender, frames) = std::sync::mpsc::sync_channel(2);
        std::thread::scope(|scope| {
            let encoder = scope.spawn(move || self.encode(&mut frames.into_iter(), count, fps, glimpses));
            for picture in pictures {
                // An error goes to the encoder too, which then leaves no file behind.
                let has_failed = picture.is_err();
                if sender.send(picture).is_err() || has_failed {
                    break;
                }
            }
            drop(sender);
            encoder.join().map_err(|_| anyhow!("the encoder crashed"))?
        })
    }

    fn encode(
        self,
        frames: &mut dyn Iterator<Item = Result<RgbaImage>>,
        count: usize,
        fps: u16,
        glimpses: &[RgbaImage],
    ) -> Result<()> {
        let first = frames.next().context("there are no frames")??;
        let (size, first_again) = (first.dimensions(), first.clone());
        let frames = [Ok(first)].into_iter().chain(frames);
        match (self.output, self.format) {
            (Output::Folder(folder), _) => {
                for (number, frame) in (1..).zip(frames) {
                    let mut bytes = Vec::new();
                    let mut writer = png_encoder(&mut bytes, size).write_header()?;
                    writer.write_image_data(&frame?)?;
                    writer.finish()?;
                    folder.add(&format!("frame-{number:06}.png"), &bytes)?;
                }
                folder.finish().map(drop)
            }
            (Output::File(file), FilmFormat::Gif) => {
                file.finish(|out| super::gif::write(out, frames, fps, &first_again, glimpses))
            }
            (Output::File(file), FilmFormat::Png) => file.finish(|out| {
                let mut encoder = png_encoder(out, size);
                encoder.set_animated(count as u32, 0)?;
                encoder.set_frame_delay(1, fps)?;
                let mut writer = encoder.write_header()?;
                for frame in frames {
                    writer.write_image_data(&frame?)?;
                }
                Ok(writer.finish()?)
            }),
            (Output::File(file), format) => {
                through_ffmpeg(file.temporary_path(), format, frames, size, fps)?;
                file.finish(|_| Ok(()))
            }
        }
    }
}

fn png_encoder<W: Write>(out: W, (width, height): (u32, u32)) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Trying harder would take longer than drawing.
    encoder.set_compression(png::Compression::Fast);
    encoder
}

fn ffmpeg() -> Command {
    let command = Command::new("ffmpeg");
    // Otherwise each run flashes a console.
    #[cfg(windows)]
    let command = {
        let mut command = command;
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command
    };
    command
}

fn through_ffmpeg(
    path: &Path,
    format: FilmFormat,
    frames: impl Iterator<Item = Result<RgbaImage>>,
    (width, height): (u32, u32),
    fps: u16,
) -> Result<()> {
    let codec = match format {
        FilmFormat::Mp4 => "-c:v libx264 -preset superfast -crf 20 -movflags +faststart -f mp4",
        _ => "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 30 -b:v 0 -f webm",
    };
    // Players want even sides.
    let arguments = format!(
        "-loglevel error -y -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {fps} -i - \
         -vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -fflags +bitexact {codec}"
    );
    // A file, since a pipe that nobody reads would stall it.
    let mut complaints = tempfile::tempfile()?;
    let mut command = ffmpeg();
    command.args(arguments.split_whitespace()).arg(std::path::absolute(path)?);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .spawn()
        .context(NO_FFMPEG)?;
    let mut input = child.stdin.take().context("ffmpeg takes no input")?;
    let mut frames = frames;
    let fed = frames.try_for_each(|frame| anyhow::Ok(input.write_all(&frame?)?));
    drop(input);

    let (status, mut text) = (child.wait()?, String::new());
    complaints.rewind()?;
    _ = complaints.take(2000).read_to_string(&mut text);
    ensure!(status.success(), "ffmpeg failed: {}", text.trim());
    fed
}
