//! PNG files.

use anyhow::Result;

use crate::format::texture::Picture;

/// A texture as it is stored: indices and a palette, which is small and quick to write.
pub fn texture_png(picture: &Picture) -> Result<Vec<u8>> {
    encode([picture.width as u32, picture.height as u32], &picture.pixels, |encoder| {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(picture.palette.iter().flat_map(|colour| &colour[..3]).copied().collect::<Vec<_>>());
        if !picture.opaque {
            encoder.set_trns(picture.palette.map(|colour| colour[3]).to_vec());
        }
        // Dithered indices hardly compress, and trying would be a quarter of an export's time.
        encoder.set_compression(png::Compression::NoCompression);
    })
}

pub fn rgba_png(image: &image::RgbaImage) -> Result<Vec<u8>> {
    encode([image.width(), image.height()], image, |encoder| encoder.set_color(png::ColorType::Rgba))
}

fn encode(
    [width, height]: [u32; 2],
    pixels: &[u8],
    set_up: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    set_up(&mut encoder);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
