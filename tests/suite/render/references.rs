//! Our pictures beside those that an independent rasteriser made of the same discs.

use glam::vec3;
use racview::internal::level::LevelCache;
use racview::internal::view::saved::PictureOptions;
use racview::internal::view::{Camera, Chunk, Filter, Layer, Switch, View};
use std::sync::Arc;

use super::picture;
use crate::common::{fixture, levels};

#[test]
fn every_level_looks_as_its_reference_picture_does() {
    for (level, _) in levels() {
        let loaded = Arc::new(LevelCache::new(crate::common::disc(level.game()).load(level.number()).unwrap()));
        let (eye, look_at) = match level.counts().tfrags {
            5 => (vec3(8.0, -7.0, 11.0), vec3(8.0, 8.0, 3.0)),
            _ => (vec3(144.0, 138.0, 54.0), vec3(144.0, 208.0, 49.0)),
        };
        let mut view = View { camera: Camera::new(eye, look_at), chunk: Chunk::All, ..View::default() };
        view.occlusion.mode = Switch::Off;
        view.style.anti_aliasing = Switch::Off;
        view.style.filter = Filter::Nearest;
        for layer in [Layer::Poses, Layer::SkyRotation, Layer::Markers] {
            view.layers.set(layer, false);
        }
        let ours = picture(&loaded, &view, &PictureOptions { supersample: 2, ..PictureOptions::sized([960, 540]) });

        let name = format!("discs/{}-level{}.png", level.game(), level.number());
        let theirs = image::open(fixture(&name)).unwrap().into_rgba8();
        let errors =
            ours.pixels().zip(theirs.pixels()).map(|(a, b)| (0..3).map(|i| a[i].abs_diff(b[i])).max().unwrap());
        let errors: Vec<_> = errors.map(f64::from).collect();
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        let far_off = errors.iter().filter(|&&error| error > 8.0).count() as f64 / errors.len() as f64;
        println!("{name}: mean error {mean:.2} of 255, {:.3}% of pixels off by over 8", 100.0 * far_off);
        assert!(mean < 0.4, "{name}");
        assert!(far_off < 0.00015, "{name}");
    }
}
