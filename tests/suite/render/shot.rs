//! `racview shot`, and the refusals of the window's command.

use racview::internal::tools::picture::command::to_flags;
use std::path::Path;

use glam::{Vec2, vec3};
use image::RgbaImage;
use racview::Game;
use racview::internal::view::View;
use racview::internal::view::saved::{PictureOptions, SavedView};
use serde_json::Value;
use tempfile::TempDir;

use super::{differing_pixels, picture};
use crate::analysis::said;
use crate::common::{disc, disc_file, fixture, json_of, racview};

pub fn studio() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for game in [Game::Rac1, Game::Rac4] {
        _ = disc_file(game, folder.path());
    }
    folder
}

pub fn run(folder: &TempDir, line: &str) -> assert_cmd::assert::Assert {
    racview().current_dir(folder).env_remove("DISPLAY").args(line.split_whitespace()).assert()
}

fn shoot(folder: &TempDir, line: &str, name: &str) -> RgbaImage {
    run(folder, &format!("shot {line} -o {name}")).success();
    image::open(folder.path().join(name)).unwrap().into_rgba8()
}

#[test]
fn a_screenshot_and_its_command_bring_back_the_same_pixels() {
    let folder = studio();
    let line = "rac4.iso --level 2 --mission 0 --eye 140.5,150,60 --look-at 144,208,-3 --fov 47 --size 160x90 --time 1.25 \
                --freeze 144,180,35 --culled x-ray --grid near --show paths,collision --hide fog --select tie:5 \
                --without tie:6 --labels selection --supersample 2 --chunk all --detail middle";
    let mission = disc(Game::Rac4).load(2).unwrap().lumps.missions[0];
    let first = shoot(&folder, &line.replace("mission 0", &format!("mission {mission}")), "first.png");
    assert_eq!(differing_pixels(&first, &shoot(&folder, "rac4.iso --view first.png", "again.png")), 0);

    let saved = SavedView::read(&folder.path().join("first.png")).unwrap().value;
    let words = to_flags(&saved.view, saved.picture.as_ref().unwrap()).join(" ");
    assert_eq!(differing_pixels(&first, &shoot(&folder, &format!("rac4.iso {words}"), "typed.png")), 0);
    assert!(differing_pixels(&first, &shoot(&folder, "rac4.iso --view first.png --clean", "clean.png")) > 100);

    let text = serde_json::to_string(&saved).unwrap();
    assert!(!text.contains("iso"), "{text}");
    assert!(!text.contains(folder.path().to_str().unwrap()), "{text}");
    let (_, error) = said(run(&folder, "shot rac1.iso --view first.png -o other.png").code(1));
    assert!(error.contains("made from Ratchet: Deadlocked"), "{error}");
}

#[test]
fn a_version_1_screenshot_still_brings_back_its_picture() {
    let (folder, stored) = (studio(), fixture("stored/screenshot-1.png"));
    std::fs::copy(&stored, folder.path().join("stored.png")).unwrap();
    let (then, now) =
        (image::open(stored).unwrap().into_rgba8(), shoot(&folder, "rac1.iso --view stored.png", "now.png"));
    // Adapters differ a little in how they filter.
    let far_off = then.iter().zip(now.iter()).filter(|(a, b)| a.abs_diff(**b) > 40).count();
    assert!(then.dimensions() == now.dimensions(), "{far_off}");
    assert!(far_off < then.len() / 20, "{far_off}");
}

#[test]
fn a_maps_json_puts_a_marked_moby_on_its_dot() {
    let folder = studio();
    let level = disc(Game::Rac1).load(1).unwrap();
    let moby = &level.of_kind(racview::internal::level::Kind::Moby)[3];
    let image =
        shoot(&folder, &format!("rac1.iso -l 1 --map --mark moby:{} --size 500x400", moby.class.unwrap()), "map.png");
    let map: Value = serde_json::from_slice(&std::fs::read(folder.path().join("map.map.json")).unwrap()).unwrap();
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    let offset = moby.position().truncate() - Vec2::new(number(&map["top_left"][0]), number(&map["top_left"][1]));
    let pixel = offset * Vec2::new(1.0, -1.0) / number(&map["units_per_pixel"]);
    assert_eq!(
        image.get_pixel(pixel.x as u32, pixel.y as u32).0[..3],
        racview::internal::view::rules::colours::of_mark(0)
    );
    let cut = shoot(&folder, "rac1.iso -l 1 --map --cut -5 --size 64x64 --transparent", "cut.png");
    assert_eq!(cut.get_pixel(40, 20)[3], 0, "everything is above the cut");
}

#[test]
fn tiles_join_without_a_seam() {
    let level = std::sync::Arc::new(racview::internal::level::LevelCache::new(disc(Game::Rac1).load(1).unwrap()));
    let camera = racview::internal::view::Camera {
        fov: 2.0,
        ..racview::internal::view::Camera::new(vec3(144., 138., 54.), vec3(144., 208., 35.))
    };
    let view = View { camera, ..View::default() };
    let [whole, tiled] = [1, 4]
        .map(|supersample| picture(&level, &view, &PictureOptions { supersample, ..PictureOptions::sized([700, 20]) }));
    let error: u64 = whole.iter().zip(tiled.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    assert!(error < 6 * whole.len() as u64, "{}", error / whole.len() as u64);
}

#[test]
fn a_class_alone_can_have_no_background_and_a_pair_is_twice_as_wide() {
    let folder = studio();
    let class = disc(Game::Rac1).load(1).unwrap().of_kind(racview::internal::level::Kind::Tie)[0].class.unwrap();
    let alone = shoot(&folder, &format!("rac1.iso -l 1 --class tie:{class} --transparent --size 64x64"), "class.png");
    let solid = alone.pixels().filter(|pixel| pixel[3] == 255).count();
    assert!(alone.get_pixel(0, 0)[3] == 0, "{solid}");
    assert!((100..3000).contains(&solid), "{solid}");
    assert_eq!(
        shoot(&folder, "rac1.iso -l 1 --frame tie:3 --compare --size 64x48", "pair.png").dimensions(),
        (128, 48)
    );
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn batches_name_each_picture_and_one_bad_view_costs_only_itself() {
    let folder = studio();
    run(&folder, "shot rac1.iso --all-levels --size 32x32 -o all").success();
    assert_eq!(names_in(&folder.path().join("all")).len(), 3);
    let view = |name: &str, level: u32| format!(r#"{{"name": "{name}", "view": {{"level": {level}}}}}"#);
    let views = [view("../Up", 0), view("up", 2), view("Absent", 9)].join(",");
    std::fs::write(folder.path().join("views.json"), format!(r#"{{"version": 1, "views": [{views}]}}"#)).unwrap();
    let (_, error) = said(run(&folder, "shot rac1.iso --views views.json --size 32x32 -o some").code(1));
    assert_eq!(names_in(&folder.path().join("some")), ["up-2.png", "up.png"]);
    assert!(error.contains("absent skipped"), "{error}");
    assert!(error.contains("1 of 3"), "{error}");
}

#[test]
fn a_value_that_cannot_be_read_costs_only_its_picture() {
    let folder = studio();
    let views = r#"{"name": "bad", "view": {"time": "noon"}}, {"name": "good", "view": {"level": 0}}"#;
    std::fs::write(folder.path().join("views.json"), format!(r#"{{"version": 2, "views": [{views}]}}"#)).unwrap();
    let (_, error) = said(run(&folder, "shot rac1.iso --views views.json --size 32x32 -o some").code(1));
    assert_eq!(names_in(&folder.path().join("some")), ["good.png"]);
    assert!(error.contains("view 1 is left out"), "{error}");
}

#[test]
fn refusals_are_plain_and_write_nothing() {
    let folder = studio();
    for (line, code, words) in [
        ("shot rac1.iso -l 0 --size 99999x10 -o x.png", 1, "pixels a side"),
        ("shot rac1.iso -l 0 --size 0x10 -o x.png", 2, "above 0"),
        ("shot rac1.iso -l 0 --fov 200 -o x.png", 2, "field of view"),
        ("shot rac1.iso -l 0 --fov NaN -o x.png", 2, "field of view"),
        ("shot rac1.iso -l 0 --eye 1,2,3 --look-at 1,2,3 -o x.png", 2, "different points"),
        ("shot rac1.iso -l 0 --frame tie:9999 -o x.png", 1, "has no tie:9999"),
        ("shot rac1.iso -l 0 --class 31999 -o x.png", 1, "no class 31999"),
        ("shot rac1.iso -l 0 --chunk 2 -o x.png", 1, "no chunk 2"),
        ("shot rac1.iso -o x.png", 2, "--level"),
        ("shot rac1.iso -l 0 -o rac1.iso", 1, "the file being read"),
        ("shot rac1.iso -l 0 -o nowhere/x.png", 1, "cannot write"),
        ("shot rac1.iso -l 0 --map --mark 31999 -o x.gif", 2, "racview film"),
        ("absent.iso", 1, "absent.iso"),
    ] {
        let (_, error) = said(run(&folder, line).code(code));
        assert!(error.contains(words), "{line}: {error}");
        assert!(!error.contains("panicked"), "{line}: {error}");
    }
    assert_eq!(names_in(folder.path()), ["rac1.iso", "rac4.iso"]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_no_adapter_each_name_the_way_out() {
    let folder = studio();
    assert!(said(run(&folder, "demo").code(1)).1.contains("racview shot"));
    let mut command = racview();
    command.current_dir(&folder).envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json")));
    let (_, error) = said(command.args(["shot", "rac1.iso", "-l", "0", "-o", "x.png"]).assert().code(1));
    assert!(error.contains("mesa-vulkan-drivers"), "{error}");
    assert!(!error.contains("panicked"), "{error}");
}

#[test]
fn bench_reports_fewer_triangles_with_occlusion_on() {
    let folder = studio();
    let report = json_of(racview().current_dir(&folder).args("bench rac1.iso -l 1 --size 64x36 --frames 6".split(' ')));
    let triangles = |flight: usize| report["flights"][flight]["triangles"].as_f64().unwrap();
    assert!(0.0 < triangles(0), "{report}");
    assert!(triangles(0) < triangles(1), "{report}");
    assert!(triangles(1) < triangles(2), "{report}");
}

#[test]
fn a_map_draws_overlays_and_says_when_a_marked_class_is_absent() {
    let folder = studio();
    let line = "rac1.iso -l 1 --map --size 200x150";
    let plain = shoot(&folder, line, "plain.png");
    for layer in ["paths", "cuboids", "collision"] {
        assert!(
            differing_pixels(&plain, &shoot(&folder, &format!("{line} --show {layer}"), "with.png")) > 20,
            "{layer}"
        );
    }
    assert!(said(run(&folder, &format!("shot {line} --mark 31999 -o x.png"))).1.contains("31999"));
}

#[test]
fn a_pictures_format_follows_its_name() {
    let folder = studio();
    run(&folder, "shot rac1.iso -l 0 --size 32x32 -o x.JPG").success();
    assert!(std::fs::read(folder.path().join("x.JPG")).unwrap().starts_with(b"\xFF\xD8\xFF"));
}

#[test]
fn one_command_gives_each_level_a_map_and_a_table_whose_numbers_are_finds() {
    let folder = studio();
    run(&folder, "shot demo --all-levels --map --mark robot --table mediawiki --size 160x120 -o maps").success();
    let names = names_in(&folder.path().join("maps"));
    let with_ending = |ending: &str| names.iter().filter(|name| name.ends_with(ending)).collect::<Vec<_>>();
    assert_eq!((with_ending(".png").len(), with_ending(".wiki").len()), (2, 2), "{names:?}");
    let table = std::fs::read_to_string(folder.path().join("maps").join(with_ending(".wiki")[1])).unwrap();
    let found = json_of(racview().args(["find", "demo", "--class", "Robot", "--level", "2"]));
    assert_eq!(table.matches("Robot").count(), found.to_string().matches("Robot").count(), "{table}");
}

#[test]
fn the_pictures_of_classes_are_trimmed_and_transparent() {
    let folder = studio();
    run(&folder, "shot demo --classes Robot,tie:1000 --size 96x96 -o classes").success();
    let names = names_in(&folder.path().join("classes"));
    assert_eq!(names.len(), 2);
    for name in names {
        let image = image::open(folder.path().join("classes").join(name)).unwrap().into_rgba8();
        assert!(image.width() < 96);
        assert!(image.pixels().any(|pixel| pixel[3] == 0));
        assert!(image.rows().next().unwrap().any(|pixel| pixel[3] > 0));
    }
}
