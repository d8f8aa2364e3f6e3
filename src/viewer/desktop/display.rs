//! Gives the level's camera a texture that the panels show, and trades quality for speed where a frame is slow.

use std::time::Duration;

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::{GpuImage, ManualTextureViews};
use bevy::render::{Extract, RenderApp};
use bevy_egui::{EguiPostUpdateSet, EguiTextureHandle, EguiUserTextures};

use super::still::Still;
use crate::gpu::{Gpu, RedrawGate, Target};
use crate::platform::jobs::Instant;
use crate::stage::{Canvas, CurrentLevel, LevelSystems, LevelView, Tile, ViewDriven};
use crate::view::rules::Scene;
use crate::viewer::levels::Opened;
use crate::viewer::viewport::extras::Draft;
use crate::viewer::viewport::{MAX_SOFTWARE_TRIANGLES, ShownPicture, Viewport};

/// Names the target among Bevy's images. No asset stands behind it.
const SCENE_IMAGE: Handle<Image> = uuid_handle!("6f0c5a52-3d0b-4a57-9d35-0d1c7f6b2e41");
/// A slower picture is drawn at half the size while the camera moves.
const SLOW: Duration = Duration::from_millis(80);
/// After the last move, before the full picture is drawn.
const SETTLING: Duration = Duration::from_millis(250);
/// See [`Draft`]. It starts in between, and follows how long frames take.
const DRAFT_RANGE: [f32; 2] = [0.01, 0.6];
const FIRST_DRAFT: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Display>()
        .add_systems(Startup, register)
        .add_systems(PreUpdate, time_the_picture)
        .add_systems(Update, choose_picture.after(super::still::keep_up))
        .add_systems(
            PostUpdate,
            (choose_quality, fit_target).chain().after(EguiPostUpdateSet::EndPass).before(LevelSystems::Load),
        );
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, share);
}

#[derive(Resource, Default)]
pub(super) struct Display {
    /// The one being drawn into.
    target: Option<Target>,
    /// The one that holds the last picture.
    shown: Option<Target>,
    texture: Option<egui::TextureId>,
    pictures: u64,
    has_just_drawn: bool,
    frame_started: Option<Instant>,
    /// How long the last picture at the full size took.
    full_time: Duration,
    /// How long the last picture at any size took.
    last_time: Duration,
    is_reduced: bool,
    has_still: bool,
    camera: crate::view::Camera,
    moved_at: Option<Instant>,
}

impl Display {
    pub fn has_just_drawn(&self) -> bool {
        self.has_just_drawn
    }

    /// Whether a better picture is due once the camera has rested.
    pub fn is_settling(&self) -> bool {
        self.is_reduced && !self.has_still
    }

    pub fn is_moving(&self) -> bool {
        self.moved_at.is_some_and(|moved| moved.elapsed() < SETTLING + self.last_time)
    }

    /// Starts the wait before a better picture.
    pub fn note_move(&mut self) {
        self.moved_at = Some(Instant::now());
    }
}

fn register(
    mut textures: ResMut<EguiUserTextures>,
    gpu: Res<Gpu>,
    mut views: ResMut<ManualTextureViews>,
    mut display: ResMut<Display>,
    mut commands: Commands,
) {
    display.texture = Some(textures.add_image(EguiTextureHandle::Weak(SCENE_IMAGE.id())));
    display.target = Some(Target::new(&gpu, UVec2::ONE, &mut views));
    commands.spawn(Target::camera());
}

fn time_the_picture(gate: Res<RedrawGate>, mut display: ResMut<Display>) {
    let started = display.frame_started.replace(Instant::now());
    display.has_just_drawn = std::mem::replace(&mut display.pictures, gate.pictures()) != gate.pictures();
    if display.has_just_drawn
        && let Some(started) = started
    {
        display.last_time = started.elapsed();
        display.shown = display.target.clone();
        if !display.is_reduced {
            display.full_time = display.last_time;
        }
    }
}

fn choose_quality(
    current: Option<Res<CurrentLevel>>,
    opened: Res<Opened>,
    view: Res<LevelView>,
    gpu: Res<Gpu>,
    mut display: ResMut<Display>,
    mut draft: ResMut<Draft>,
) {
    let view = &view.0;
    if std::mem::replace(&mut display.camera, view.camera) != view.camera && !opened.is_changed() {
        display.note_move();
    }
    let is_heavy = |current: Res<CurrentLevel>| {
        current.loaded().bits().cost(&Scene::new(current.loaded(), view).mask()).triangles > MAX_SOFTWARE_TRIANGLES
    };
    let is_too_large = gpu.is_software()
        && view.previewed_class.is_none()
        && view.isolated.is_empty()
        && current.is_some_and(is_heavy);
    let factor = match display.last_time {
        _ if !display.has_just_drawn || !display.is_moving() => 1.0,
        time if time > SLOW => 1.25,
        time if time < SLOW * 2 / 3 => 0.9,
        _ => 1.0,
    };
    let size = (draft.0.unwrap_or(FIRST_DRAFT) * factor).clamp(DRAFT_RANGE[0], DRAFT_RANGE[1]);
    draft.set_if_neq(Draft(is_too_large.then_some(size)));
    display.is_reduced = is_too_large || (display.is_moving() && display.full_time > SLOW);
}

fn fit_target(
    viewport: Res<Viewport>,
    gpu: Res<Gpu>,
    mut display: ResMut<Display>,
    mut canvas: ResMut<Canvas>,
    mut views: ResMut<ManualTextureViews>,
    mut camera: Single<&mut ViewDriven>,
) {
    let divisor = if display.is_reduced { 2 } else { 1 };
    let size = (viewport.pixels() / divisor).clamp(UVec2::ONE, UVec2::splat(gpu.largest_side()));
    if display.target.as_ref().is_none_or(|target| target.size != size) {
        display.target = Some(Target::new(&gpu, size, &mut views));
    }
    camera.set_if_neq(ViewDriven(Tile::whole(size)));
    canvas.set_if_neq(Canvas { pixel_scale: viewport.scale / divisor as f32, is_transparent: false });
}

fn choose_picture(still: Res<Still>, draft: Res<Draft>, mut display: ResMut<Display>, mut shown: ResMut<ShownPicture>) {
    display.has_still = still.is_begun();
    let shortcut = match (still.texture(), draft.0, display.is_reduced) {
        (None, Some(_), _) if display.is_moving() => Some("Less detail while moving"),
        (None, Some(_), _) => Some("Less detail until the full picture is drawn"),
        (None, None, true) => Some("Half resolution while moving"),
        _ => None,
    };
    let live = if display.pictures > 0 { display.texture } else { None };
    // The first picture's time is that of compiling the shaders.
    let frame_time = (display.pictures > 1).then_some(display.last_time);
    shown.set_if_neq(ShownPicture { texture: still.texture().or(live), shortcut, frame_time });
}

/// A new target is shown only once it has a picture.
fn share(display: Extract<Res<Display>>, gpu: Extract<Res<Gpu>>, mut images: ResMut<RenderAssets<GpuImage>>) {
    let Some(Target { texture, size }) = &display.shown else { return };
    if images.get(&SCENE_IMAGE).is_some_and(|image| *image.texture == *texture) {
        return;
    }
    let sampler = wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..default() };
    let image = GpuImage {
        texture: texture.clone().into(),
        texture_view: texture.create_view(&default()).into(),
        sampler: gpu.device.create_sampler(&sampler).into(),
        texture_descriptor: Target::descriptor(*size),
        texture_view_descriptor: None,
        had_data: false,
    };
    images.insert(&SCENE_IMAGE, image);
}
