//! Repairs and bakes, judged by pictures: switching occlusion off must change no pixel.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use racview::Game;
use racview::internal::format::mesh::Bounds;
use racview::internal::level::LevelCache;
use racview::internal::tools::repair::{EditOptions, Method, edit};
use racview::internal::view::{Camera, Switch, View};

use super::{differing_pixels, small};
use crate::analysis::indoors::{self, MIDDLE};
use crate::analysis::walls::{self, HALLS};

const EYES_PER_SPACE: usize = 3;

/// A box that a camera can be anywhere in, and roughly what there is to look at from there.
struct Space {
    bounds: Bounds,
    towards: Vec3,
}

fn random_views(spaces: &[Space]) -> Vec<View> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut views = Vec::new();
    for space in spaces {
        for number in 0..EYES_PER_SPACE {
            let eye = space.bounds.min + space.bounds.size() * vec3(random.f32(), random.f32(), random.f32());
            let anywhere = eye + Vec2::from_angle(TAU * random.f32()).extend(random.f32() - 0.6);
            let look_at = if number == 0 { anywhere } else { space.towards };
            views.push(View { camera: Camera::new(eye, look_at), ..View::default() }.without_overlays());
        }
    }
    views
}

fn views_with_holes(level: racview::internal::level::Level, views: &[View]) -> usize {
    let level = Arc::new(LevelCache::new(level));
    let has_hole = |on: &&View| {
        let mut off = (*on).clone();
        off.occlusion.mode = Switch::Off;
        differing_pixels(&small(&level, on), &small(&level, &off)) > 0
    };
    views.iter().filter(has_hole).count()
}

fn assert_mended(level: &racview_pack::Level, spaces: &[Space]) {
    let views = random_views(spaces);
    let level = level.load(Game::Rac4).unwrap();
    // With no room to grow, masks would be merged, and could show everything by luck.
    let options = EditOptions { may_grow: true, ..EditOptions::default() };
    for method in [Method::Repair, Method::Bake] {
        let mended = edit(&level, &method, options, &Default::default()).unwrap().level;
        assert_eq!(views_with_holes(mended, &views), 0, "{method:?}");
    }
    assert!(views_with_holes(level, &views) >= spaces.len());
}

#[test]
fn no_picture_has_a_hole_in_or_around_a_hall_made_of_a_tie() {
    let space = |min, max, towards| Space { bounds: Bounds { min: MIDDLE + min, max: MIDDLE + max }, towards };
    let spaces = [
        space(vec3(-5.5, -5.5, 0.5), vec3(-0.5, 5.5, 7.5), MIDDLE + Vec3::Z),
        space(vec3(1.5, -5.5, 0.5), vec3(5.5, 5.5, 7.5), MIDDLE + Vec3::Z),
        space(vec3(6.5, -11.5, 0.5), vec3(9.5, 11.5, 7.5), MIDDLE + vec3(10.0, 1.0, 1.0)),
    ];
    assert_mended(&indoors::yard_with_a_box(6.0), &spaces);
}

#[test]
fn no_picture_has_a_hole_through_a_window_glass_or_bars() {
    let mut level = walls::sound();
    for (_, mask) in &mut level.occlusion.as_mut().unwrap().cells {
        *mask = racview::internal::format::occlusion::Mask::NONE;
    }
    let spaces = HALLS.map(|hall| Space {
        bounds: Bounds::around(hall.centre() + vec3(-4.0, 0.0, 1.0), vec3(3.4, 3.4, 2.4)),
        towards: hall.centre(),
    });
    assert_mended(&level, &spaces);
}
