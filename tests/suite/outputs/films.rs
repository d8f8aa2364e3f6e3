//! Films of known pictures, read back by ffmpeg.

use std::process::Command;

use image::{Rgba, RgbaImage};
use racview::internal::platform::ffmpeg;
use racview::internal::tools::film::{FilmFile, Frames};

use super::Desk;

const ORANGE: [u8; 4] = [230, 120, 20, 255];
const GLOW: [u8; 4] = [255, 255, 255, 60];

fn write(desk: &Desk, name: &str, picture: &RgbaImage, count: usize) {
    let is_transparent = picture.pixels().any(|pixel| pixel[3] < 255);
    let frames = Frames { count, fps: 10, is_transparent, glimpses: Vec::new() };
    FilmFile::create(&desk.path(name), &[]).unwrap().write((0..count).map(|_| Ok(picture.clone())), &frames).unwrap();
}

fn output_of(desk: &Desk, line: &str) -> Vec<u8> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let output = Command::new(words[0]).current_dir(desk.path("")).args(&words[1..]).output();
    output.expect("scripts/test installs ffmpeg").stdout
}

fn first_frame(desk: &Desk, name: &str) -> RgbaImage {
    // ffmpeg's own VP9 decoder leaves the alpha out.
    let decoder = if name.ends_with("webm") { "-c:v libvpx-vp9" } else { "" };
    let line = format!("ffmpeg {decoder} -i {name} -frames:v 1 -pix_fmt rgba -c:v png -f image2pipe -");
    image::load_from_memory(&output_of(desk, &line)).unwrap().into_rgba8()
}

#[track_caller]
fn assert_near(pixel: Rgba<u8>, expected: [u8; 4]) {
    assert!((0..4).all(|i| pixel[i].abs_diff(expected[i]) <= 5), "{pixel:?} should be {expected:?}");
}

#[test]
fn a_video_says_which_colours_it_has_and_has_those() {
    let desk = Desk::new();
    for name in ["a.mp4", "a.webm"] {
        write(&desk, name, &RgbaImage::from_pixel(32, 32, Rgba(ORANGE)), 2);
        let entries = "stream=color_range,color_space,color_transfer,color_primaries";
        let tags = output_of(&desk, &format!("ffprobe -show_entries {entries} -of csv=p=0 {name}"));
        assert_eq!(String::from_utf8_lossy(&tags).trim(), "tv,bt709,iec61966-2-1,bt709");
        assert_near(first_frame(&desk, name)[(16, 16)], ORANGE);
    }
}

#[test]
fn an_odd_size_gets_no_black_line() {
    let desk = Desk::new();
    for (name, width, height) in [("a.mp4", 34, 18), ("a.webm", 33, 17)] {
        write(&desk, name, &RgbaImage::from_pixel(33, 17, Rgba(ORANGE)), 2);
        let frame = first_frame(&desk, name);
        assert_eq!(frame.dimensions(), (width, height));
        assert_near(frame[(width - 1, height - 1)], ORANGE);
    }
}

#[test]
fn a_webm_is_transparent_and_an_mp4_is_on_black() {
    let desk = Desk::new();
    for (name, expected) in [("a.webm", GLOW), ("a.mp4", [60, 60, 60, 255])] {
        write(&desk, name, &RgbaImage::from_pixel(32, 32, Rgba(GLOW)), 2);
        assert_near(first_frame(&desk, name)[(16, 16)], expected);
    }
}

#[test]
fn a_gif_keeps_its_colours_and_its_holes() {
    let desk = Desk::new();
    let colours = [ORANGE, [20, 60, 200, 255], [250, 250, 250, 255], [0; 4]];
    write(&desk, "a.gif", &RgbaImage::from_fn(32, 8, |x, _| Rgba(colours[x as usize / 8])), 2);
    let frame = first_frame(&desk, "a.gif");
    for (x, colour) in (4..).step_by(8).zip(&colours[..3]) {
        assert_near(frame[(x, 4)], *colour);
    }
    assert_eq!(frame[(28, 4)][3], 0);
}

#[test]
fn a_folder_keeps_no_frame_of_a_longer_film_and_all_else() {
    let desk = Desk::new();
    let picture = RgbaImage::from_pixel(4, 4, Rgba(ORANGE));
    write(&desk, "film", &picture, 4);
    desk.write("film/frame-best.png", "mine");
    desk.write("film/frame-3.png", "mine");
    write(&desk, "film", &picture, 2);
    let kept = ["frame-000001.png", "frame-000002.png", "frame-3.png", "frame-best.png"];
    assert_eq!(desk.names("film"), kept.map(|name| format!("film/{name}")));
}

#[test]
fn a_film_that_fails_half_way_leaves_nothing() {
    let desk = Desk::new();
    for name in ["a.gif", "a.png", "a.mp4", "a.webm", "frames"] {
        let pictures = [Ok(RgbaImage::new(16, 16)), Err(anyhow::anyhow!("cancelled"))];
        let frames = Frames { count: 3, fps: 10, ..Frames::default() };
        let error = FilmFile::create(&desk.path(name), &[]).unwrap().write(pictures.into_iter(), &frames).unwrap_err();
        assert!(format!("{error:#}").contains("cancelled"), "{name}: {error:#}");
        assert_eq!(desk.names(""), [""; 0]);
    }
}

#[test]
fn on_a_mac_ffmpeg_is_looked_for_where_homebrew_puts_it() {
    assert_eq!(ffmpeg::places("macos")[..3], ["ffmpeg", "/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg"]);
}
