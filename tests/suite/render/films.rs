//! `racview film`, read back by ffprobe and ffmpeg.

use std::process::Command;

use super::differing_pixels;
use super::shot::{names_in, run, studio};
use crate::analysis::said;
use crate::common::racview;

const TURNTABLE: &str = "film demo -l 2 --class Fountain --turntable --seconds 1 --fps 8 --size 48x32";

#[test]
fn an_outside_reader_finds_every_frame_in_every_format() {
    let folder = studio();
    for (name, codec) in [("x.gif", "gif"), ("x.png", "apng"), ("x.mp4", "h264"), ("x.webm", "vp9")] {
        run(&folder, &format!("{TURNTABLE} -o {name}")).success();
        let flags = "-v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0";
        let output = Command::new("ffprobe")
            .current_dir(&folder)
            .args(flags.split(' '))
            .arg(name)
            .output()
            .expect("scripts/test installs ffmpeg");
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), format!("{codec},48,32,8"));
    }
}

#[test]
fn the_same_command_gives_the_same_film_and_a_turntable_loops_without_a_jump() {
    let folder = studio();
    let frames = |name: &str| {
        run(&folder, &format!("{TURNTABLE} -o {name}")).success();
        let inside = folder.path().join(name);
        names_in(&inside).iter().map(|frame| image::open(inside.join(frame)).unwrap().into_rgba8()).collect::<Vec<_>>()
    };
    let first = frames("first");
    assert_eq!(first.len(), 8);
    assert!(first == frames("again"));
    let steps: Vec<usize> = (0..8).map(|frame| differing_pixels(&first[frame], &first[(frame + 1) % 8])).collect();
    assert!((1..2 * steps[..7].iter().max().unwrap()).contains(&steps[7]), "{steps:?}");
}

#[test]
fn a_route_that_is_made_from_a_path_can_be_filmed() {
    let folder = studio();
    run(&folder, "route demo -l 1 --path path:1 --save way.json").success();
    run(&folder, "film demo --route way.json --seconds 1 --fps 3 --size 32x18 -o frames").success();
    assert_eq!(names_in(&folder.path().join("frames")).len(), 3);
}

#[cfg(not(target_os = "macos"))]
#[test]
fn without_ffmpeg_a_video_is_refused_by_name() {
    let folder = studio();
    let (_, error) = said(
        racview()
            .current_dir(&folder)
            .env("PATH", "")
            .args(TURNTABLE.split(' '))
            .args(["-o", "x.mp4"])
            .assert()
            .code(1),
    );
    assert!(error.contains("ffmpeg"), "{error}");
    assert_eq!(names_in(folder.path()), ["rac1.iso", "rac4.iso"]);
}

#[test]
fn a_gif_lasts_as_long_as_was_asked_at_any_rate() {
    let folder = studio();
    for fps in [30, 60, 120] {
        run(&folder, &format!("film rac1.iso -l 0 --turntable --seconds 0.2 --fps {fps} --size 16x16 -o x.gif"))
            .success();
        let mut decoder = gif::Decoder::new(std::fs::File::open(folder.path().join("x.gif")).unwrap()).unwrap();
        let delays: Vec<u16> =
            std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
        assert_eq!(delays.iter().sum::<u16>(), 20, "{fps}");
        assert!(delays.iter().all(|&delay| delay >= 2), "{delays:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_video() {
    use std::os::unix::fs::PermissionsExt;
    let desk = crate::outputs::Desk::new();
    desk.write("disc.iso", crate::common::disc_bytes(racview::Game::Rac1));
    // Only ffmpeg gets the limit, since the graphics driver needs large files of its own.
    let path = std::env::var("PATH").unwrap();
    let script = format!("#!/bin/sh\ntrap '' XFSZ\nulimit -f 1\nPATH='{path}' exec ffmpeg \"$@\"\n");
    std::fs::set_permissions(desk.write("bin/ffmpeg", script), PermissionsExt::from_mode(0o755)).unwrap();
    for name in ["old.mp4", "old.webm"] {
        desk.write(name, "old");
        let before = desk.contents();
        let mut film = racview();
        film.current_dir(desk.path("")).env("PATH", desk.path("bin"));
        film.args("film disc.iso -l 0 --turntable --seconds 1 --fps 4 --size 96x64 --force -o".split(' ')).arg(name);
        let (_, error) = said(film.assert().code(1));
        assert!(error.contains("did not write the whole video"), "{error}");
        assert_eq!(desk.contents(), before);
    }
}
