//! Pictures as files hold them.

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

/// A picture over black, for a format with no transparency. A glow has a bright colour and little alpha, so dropping
/// the alpha would make it solid.
pub fn on_black(image: &image::RgbaImage) -> image::RgbaImage {
    let mut flat = image.clone();
    for pixel in flat.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0.map(u32::from);
        let [red, green, blue] = [red, green, blue].map(|channel| ((channel * alpha + 127) / 255) as u8);
        pixel.0 = [red, green, blue, u8::MAX];
    }
    flat
}

/// A picture as a PNG that holds nothing else.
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
