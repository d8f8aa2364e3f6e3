//! A damaged level that still loads can be audited and exported.

use racview::internal::format::bytes::Span;
use racview::internal::level::ray::RayScene;
use racview::internal::level::{Kind, Level};
use racview::internal::tools::audit::{Audit, RayOptions, html};
use racview::internal::tools::export::gltf::{Options, Scene};
use racview::internal::tools::export::instances;
use racview::internal::view::Layer;

use crate::common::levels;
use crate::exports::validator::assert_valid;

/// The records that place things, and the data of each class with a skeleton.
fn targets(level: &Level) -> Vec<Span> {
    let rigs = level.models.iter().filter(|model| model.rig.is_some());
    let rigs = rigs.filter_map(|model| Some(Span { len: 0x800, ..model.header?.span }));
    let mappings = Kind::CULLED.into_iter().flat_map(|kind| level.occlusion.as_ref().unwrap().records(kind));
    level
        .objects
        .iter()
        .map(|object| object.origin.span)
        .chain(mappings.map(|record| record.span))
        .chain(rigs.flat_map(|span| [span; 12]))
        .collect()
}

#[test]
fn odd_numbers_cause_no_panic_and_no_invalid_file() {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        -0.0,
        0.0,
        -1.0,
        1e-30,
        1e-7,
        9e5,
        -3e4,
        1e30,
        f32::from_bits(u32::MAX),
        f32::from_bits(1),
    ];
    let mut options = Options::default();
    [Layer::Lighting, Layer::Cuboids, Layer::Spheres, Layer::Paths, Layer::DeathPlane]
        .into_iter()
        .for_each(|layer| options.choice.layers.set(layer, true));
    let (names, progress, mut files) = (Default::default(), Default::default(), Vec::new());
    let tiny: Vec<_> = levels().iter().map(|(level, _)| level).filter(|level| level.counts().tfrags < 10).collect();
    for seed in 0..40 {
        let (sound, mut random) = (tiny[seed % tiny.len()], fastrand::Rng::with_seed(seed as u64));
        let (mut lumps, targets) = (sound.lumps.clone(), targets(sound));
        for _ in 0..80 {
            let span = targets[random.usize(..targets.len())];
            let word = &mut lumps.all.get_mut(&span.lump).unwrap().bytes
                [span.offset + 4 * random.usize(..span.len / 4)..][..4];
            word.copy_from_slice(&odd[random.usize(..odd.len())].to_le_bytes());
        }
        let level = Level::from_lumps(lumps).unwrap();
        let mut audit = Audit::of_data(&level);
        audit
            .cast_rays(&level, &RayScene::new(&level), RayOptions { seed: 0, density: Some(0.05) }, &progress)
            .unwrap();
        let page = html::level_part(&level, &audit, &names, Err(anyhow::anyhow!("none")));
        let table = instances::table(&level, &options.choice.objects(&level), &names).csv().unwrap();
        assert!(!page.contains("NaN") && !table.contains("NaN"), "seed {seed}");
        assert!(
            audit.rays.holes.iter().all(|hole| (0.0..=1.0).contains(&hole.fill) && hole.camera.look_at.is_finite())
        );
        let mut glb = Vec::new();
        Scene::new(&level, &options, &names, &progress).unwrap().write_glb(&mut glb).unwrap();
        files.push((format!("seed-{seed}"), glb));
    }
    assert_valid(&files);
}
