//! The example, in an app with all of Bevy's default plugins. racview's own apps leave most of those out.

use std::sync::Arc;

use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::RgbaImage;
use racview::internal::disc::Source;
use racview::internal::level::LevelCache;
use racview::internal::stage::view::whole_view;
use racview::internal::view::saved::PictureOptions;
use racview::stage::{CurrentLevel, LevelCamera, LevelView};

use crate::stage::embed;

const SIDE: u32 = 64;

#[derive(Resource)]
struct Captured(RgbaImage);

fn example_without_a_window() -> App {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, embed::viewer));
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
    while !app.world().get_resource::<CurrentLevel>().is_some_and(CurrentLevel::is_spawned) {
        app.update();
    }
    app
}

fn capture(app: &mut App, target: &Handle<Image>) -> RgbaImage {
    app.world_mut().spawn(Screenshot::image(target.clone())).observe(
        |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Captured(shot.image.clone().try_into_dynamic().unwrap().into_rgba8()));
        },
    );
    for _ in 0..10_000 {
        app.update();
        if let Some(Captured(image)) = app.world_mut().remove_resource() {
            return image;
        }
    }
    panic!("the screenshot never comes");
}

fn unlike_pixels(first: &RgbaImage, second: &RgbaImage) -> u32 {
    let pairs = first.pixels().zip(second.pixels());
    pairs.filter(|(first, second)| first.0.iter().zip(second.0).any(|(a, b)| a.abs_diff(b) > 4)).count() as u32
}

#[test]
fn the_example_draws_what_shot_does() {
    let mut app = example_without_a_window();
    let world = app.world_mut();
    let target = world.add_asset(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
    let camera = world.query_filtered::<Entity, With<LevelCamera>>().single(world).unwrap();
    world.entity_mut(camera).insert(RenderTarget::Image(target.clone().into()));

    let mut view = whole_view(&mut world.resource_mut::<LevelView>()).clone();
    view.camera.fov = PerspectiveProjection::default().fov.to_degrees();
    let level = Arc::new(LevelCache::new(Source::demo().unwrap().load(1).unwrap()));
    let expected = super::picture(&level, &view, &PictureOptions::sized([SIDE; 2]));

    // Bevy loads its own shaders on another thread, and draws what it can meanwhile.
    let is_alike = (0..20).any(|_| unlike_pixels(&capture(&mut app, &target), &expected) < SIDE * SIDE / 100);
    assert!(is_alike);
}
