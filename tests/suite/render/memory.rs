//! What the renderer of pictures holds of a level.

use std::sync::Arc;

use bevy::prelude::*;
use racview::internal::disc::Source;
use racview::internal::gpu::{Gpu, Headless};
use racview::internal::level::{Kind, LevelCache};
use racview::internal::platform::jobs::wait_for;
use racview::internal::tools::picture::RenderRequest;
use racview::internal::view::rules::framing;
use racview::internal::view::saved::PictureOptions;
use racview::internal::view::{Camera, ClassId, View};

/// A renderer that has drawn one of the demo's ties alone.
fn after_a_thumbnail() -> (Headless, Arc<LevelCache>) {
    let loaded = Arc::new(LevelCache::new(Source::demo().unwrap().load(1).unwrap()));
    let tie = &loaded.level.of_kind(Kind::Tie)[0];
    let view = View {
        previewed_class: Some(ClassId { kind: Some(Kind::Tie), class: tie.class.unwrap() }),
        camera: framing::portrait(&loaded.level, tie.model.unwrap(), Camera::default(), 1.0),
        ..default()
    };
    let request = RenderRequest::new(view, &PictureOptions::sized([16, 16]));
    let mut headless = wait_for(Headless::new(wait_for(Gpu::open(&default())).unwrap()));
    headless.show(Headless::prepare(&loaded, &request));
    wait_for(headless.picture(&request, &default())).unwrap();
    (headless, loaded)
}

fn mesh_count(headless: &Headless) -> usize {
    headless.app.world().resource::<Assets<Mesh>>().len()
}

#[test]
fn a_class_alone_takes_few_of_the_levels_meshes() {
    let (headless, loaded) = after_a_thumbnail();
    let (meshes, models) = (mesh_count(&headless), loaded.level.models.len());
    assert!(meshes < models / 4, "{meshes} meshes for {models} models");
}

#[test]
fn a_closed_level_is_let_go() {
    let (mut headless, loaded) = after_a_thumbnail();
    headless.close_level();
    assert_eq!(mesh_count(&headless), 0);
    assert_eq!(Arc::strong_count(&loaded), 1);
}
