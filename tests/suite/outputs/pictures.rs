//! Pictures as their files hold them.

use image::{Rgba, RgbaImage};
use racview::internal::tools::picture::PictureFile;

use super::Desk;

#[test]
fn a_glow_stays_faint_in_a_jpeg() {
    let desk = Desk::new();
    let glow = RgbaImage::from_pixel(16, 16, Rgba([255, 255, 255, 40]));
    PictureFile::create(&desk.path("a.jpg"), &[]).unwrap().finish(&glow, None).unwrap();
    assert_eq!(image::open(desk.path("a.jpg")).unwrap().into_rgb8()[(8, 8)].0, [40; 3]);
}
