//! The camera that a level is culled for.

use bevy::camera::{CameraProjection, CompositingSpace, SubCameraView};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::Vec3A;
use bevy::prelude::*;

use super::view::SpreadView;
use super::{CurrentLevel, LevelSystems, LevelView};
use crate::view;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<LevelCamera>().add_systems(
        PostUpdate,
        (obey_view.in_set(LevelSystems::Load), follow_camera.in_set(LevelSystems::Locate).before(SpreadView)),
    );
}

/// A 3D camera that blends as the console does, and that occlusion follows. There should be one.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
#[require(Camera3d, CompositingSpace::Srgb, Tonemapping::None, DebandDither::Disabled)]
pub struct LevelCamera;

/// On a camera that is put where the [`LevelView`] says. Any other one moves the view instead.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct ViewDriven(pub Tile);

/// The part of a larger picture that a target holds, in pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub whole: UVec2,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    pub fn whole(size: UVec2) -> Self {
        Self { whole: size, corner: UVec2::ZERO, size }
    }
}

impl Default for Tile {
    fn default() -> Self {
        Self::whole(UVec2::ONE)
    }
}

/// The view's own lens, cropped to a tile. Bevy's `sub_camera_view` would not crop the frustum with it.
#[derive(Clone, Debug)]
struct Lens(Mat4);

impl Lens {
    fn new(camera: view::Camera, tile: Tile) -> Self {
        let [whole, corner, size] = [tile.whole, tile.corner, tile.size].map(|pixels| pixels.as_vec2());
        let shift = (whole - 2.0 * corner - size) / size;
        let crop =
            Mat4::from_translation(Vec3::new(shift.x, -shift.y, 0.0)) * Mat4::from_scale((whole / size).extend(1.0));
        Self(crop * camera.clip_from_view(whole.x / whole.y))
    }
}

impl CameraProjection for Lens {
    fn get_clip_from_view(&self) -> Mat4 {
        self.0
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.0
    }

    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        4.0 * crate::base::limits::COORDINATE
    }

    /// Only shadows ask, and a level casts none.
    fn get_frustum_corners(&self, near: f32, far: f32) -> [Vec3A; 8] {
        let corner = |i: usize| [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)][i % 4];
        std::array::from_fn(|i| Vec3A::new(corner(i).0, corner(i).1, -1.0) * if i < 4 { near } else { far }.abs())
    }
}

fn obey_view(view: Res<LevelView>, mut cameras: Query<(Ref<ViewDriven>, &mut Transform, &mut Projection, &mut Msaa)>) {
    for (driven, mut transform, mut projection, mut samples) in &mut cameras {
        if view.is_changed() || driven.is_changed() {
            let camera = view.0.camera;
            let axes = Mat3::from_cols(camera.right(), camera.up(), -camera.forward());
            transform.set_if_neq(Transform::from_translation(camera.eye).with_rotation(Quat::from_mat3(&axes)));
            *projection = Projection::custom(Lens::new(camera, driven.0));
            samples.set_if_neq(if view.0.style.anti_aliasing.is_on() { Msaa::Sample4 } else { Msaa::Off });
        }
    }
}

fn follow_camera(
    camera: Single<&GlobalTransform, (With<LevelCamera>, Without<ViewDriven>)>,
    current: Res<CurrentLevel>,
    mut view: ResMut<LevelView>,
) {
    let moved = view::Camera::new(camera.translation(), camera.translation() + 8.0 * camera.forward());
    if !view.0.camera.is_placed() || current.is_changed() {
        view.0.jump_to(moved);
    } else if view.0.camera != moved {
        view.0.fly_to(&current.loaded().level, moved);
    }
}
