//! A view at the end of an address.

use std::io::Write;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use glam::Vec3;
use racview::internal::view::link;
use racview::internal::view::saved::SavedView;

use crate::common::fixture;

fn sample() -> String {
    std::fs::read_to_string(fixture("stored/link-3.txt")).unwrap().trim().to_owned()
}

fn link_to(json: &str) -> String {
    let mut deflated = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    deflated.write_all(json.as_bytes()).unwrap();
    format!("view={}", BASE64_URL_SAFE_NO_PAD.encode(deflated.finish().unwrap()))
}

fn refusal(text: &str) -> String {
    format!("{:#}", link::parse(text).unwrap_err())
}

/// zlib wrote the sample.
#[test]
fn a_stored_link_gives_its_view() {
    let view = link::parse(&sample()).unwrap().value.view;
    assert_eq!(view.level, Some(2));
    assert_eq!(view.camera.eye, Vec3::new(120.0, 100.0, 30.0));
    assert_eq!(view.selection, ["tie:1".parse().unwrap()].into());
}

#[test]
fn a_view_comes_back_from_its_link() {
    let saved: SavedView = link::parse(&sample()).unwrap().value;
    assert_eq!(link::parse(&link::write(&saved).unwrap()).unwrap().value, saved);
}

#[test]
fn the_end_of_a_sentence_is_not_part_of_a_link() {
    let clean = link::parse(&sample()).unwrap().value;
    assert_eq!(link::parse(&(sample() + ").")).unwrap().value, clean);
}

#[test]
fn a_link_that_is_cut_off_anywhere_says_so() {
    let whole = sample();
    for length in "view=".len()..whole.len() - 2 {
        assert!(refusal(&whole[..length]).contains("cut off"), "{length}: {}", refusal(&whole[..length]));
    }
}

#[test]
fn a_link_that_inflates_without_end_is_refused() {
    assert!(refusal(&link_to(&" ".repeat(8 << 20))).contains("limit"));
}

#[test]
fn a_link_is_checked_as_a_file_is() {
    assert!(refusal(&link_to(r#"{"view":{"version":99}}"#)).contains("newer"));
    assert!(link::parse(&link_to(r#"{"view":{"version":3,"camera":{"eye":[1e38,0,0],"look_at":[0,0,0]}}}"#)).is_err());
}
