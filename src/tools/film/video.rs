//! A film as MP4 or WebM, through ffmpeg.

use anyhow::Result;
use image::RgbaImage;

use super::Frames;
use crate::platform::ffmpeg::Ffmpeg;
use crate::platform::output::OutputFile;
use crate::tools::export::picture::on_black;

/// ffmpeg converts by BT.601 and says nothing of it, while players take a large untagged video for BT.709. Old versions
/// take the tags from the flags, and new ones from the filter. Without `full_chroma_inp` an odd last column turns grey.
const COLOUR_FILTER: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,\
                             setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
const COLOUR_FLAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    /// The codec of an MP4. It has no transparency, and needs even sides.
    H264,
    /// The codec of a WebM.
    Vp9,
}

pub fn write(
    ffmpeg: &Ffmpeg,
    file: OutputFile,
    codec: Codec,
    (width, height): (u32, u32),
    pictures: impl Iterator<Item = Result<RgbaImage>>,
    frames: &Frames,
) -> Result<()> {
    let (width, height) = match codec {
        Codec::H264 => (width.next_multiple_of(2), height.next_multiple_of(2)),
        Codec::Vp9 => (width, height),
    };
    let encoder = match codec {
        Codec::H264 => "-c:v libx264 -preset superfast -crf 20 -movflags +faststart -f mp4",
        Codec::Vp9 => "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 30 -b:v 0 -f webm",
    };
    let pixels = if codec == Codec::Vp9 && frames.is_transparent { "yuva420p" } else { "yuv420p" };
    let arguments = format!(
        "-f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {} -i - \
         -vf {COLOUR_FILTER} -pix_fmt {pixels} {COLOUR_FLAGS} -fflags +bitexact {encoder}",
        frames.fps
    );
    ffmpeg.encode(&arguments, file, frames.count, |input| {
        for picture in pictures {
            let mut picture = picture?;
            if codec == Codec::H264 && frames.is_transparent {
                picture = on_black(&picture);
            }
            if picture.dimensions() != (width, height) {
                picture = with_edges_repeated(&picture, width, height);
            }
            input.write_all(&picture)?;
        }
        Ok(())
    })
}

fn with_edges_repeated(picture: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| picture[(x.min(picture.width() - 1), y.min(picture.height() - 1))])
}
