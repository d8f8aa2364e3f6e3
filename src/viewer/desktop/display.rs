//! Gives the level's camera a texture that the panels show, and trades quality for speed where a frame is slow.

use std::time::{Duration, Instant};

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::{GpuImage, ManualTextureViews};
use bevy::render::{Extract, RenderApp};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiTextureHandle, EguiUserTextures};

use crate::gpu::{Gpu, RedrawGate, Target};
use crate::stage::{Canvas, LevelSystems, LevelView, SceneExtras, Tile, ViewDriven};
use crate::tools::picture::{OffscreenRenderer, RenderRequest};
use crate::view::rules::{Extras, Scene};
use crate::view::{Camera, View};
use crate::viewer::commands::{CancelJob, JobKind};
use crate::viewer::jobs::{Jobs, StartJob, then};
use crate::viewer::levels::loading::Opened;
use crate::viewer::viewport::extras::Draft;
use crate::viewer::viewport::size::{Graphics, ShownPicture, Viewport};

/// Names the target among Bevy's images. No asset stands behind it.
const SCENE_IMAGE: Handle<Image> = uuid_handle!("6f0c5a52-3d0b-4a57-9d35-0d1c7f6b2e41");
/// A slower picture is drawn at half the size while the camera moves.
const SLOW: Duration = Duration::from_millis(80);
/// After the last move, before the full picture is drawn.
const SETTLING: Duration = Duration::from_millis(250);
/// A software adapter takes about a second for this many, so with more the full picture is drawn in the background.
const MAX_SOFTWARE_TRIANGLES: usize = 1_500_000;
/// See [`Extras::draft`].
const DRAFT_RANGE: std::ops::RangeInclusive<f32> = 0.01..=0.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Display>()
        .add_systems(Startup, register)
        .add_systems(PreUpdate, time_the_picture)
        .add_systems(PostUpdate, choose_quality.after(EguiPostUpdateSet::EndPass).before(LevelSystems::Load))
        .add_systems(Update, show_still);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, share);
}

#[derive(Resource, Default)]
pub(super) struct Display {
    /// The one being drawn into, and the one that holds the last picture.
    target: Option<Target>,
    shown: Option<Target>,
    texture: Option<egui::TextureId>,
    pictures: u64,
    has_just_drawn: bool,
    frame_started: Option<Instant>,
    /// Of the last picture at the full size, and of the last at any.
    full_time: Duration,
    last_time: Duration,
    is_reduced: bool,
    camera: Camera,
    moved_at: Option<Instant>,
    still: Option<Still>,
    /// The level's serial, and the triangles of its shrubs.
    shrubs: (u64, usize),
}

/// The full picture of a level that is too large for a frame.
struct Still {
    of: (u64, View, Extras, UVec2),
    image: Option<egui::ColorImage>,
    texture: Option<egui::TextureHandle>,
}

impl Display {
    pub fn has_just_drawn(&self) -> bool {
        self.has_just_drawn
    }

    /// Whether a better picture is due once the camera has rested.
    pub fn is_settling(&self) -> bool {
        self.is_reduced && self.still.is_none()
    }

    fn is_moving(&self) -> bool {
        self.moved_at.is_some_and(|moved| moved.elapsed() < SETTLING + self.last_time)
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

fn time_the_picture(shutter: Res<RedrawGate>, mut display: ResMut<Display>) {
    let started = display.frame_started.replace(Instant::now());
    display.has_just_drawn = std::mem::replace(&mut display.pictures, shutter.pictures()) != shutter.pictures();
    if let Some(started) = started.filter(|_| display.has_just_drawn) {
        display.last_time = started.elapsed();
        display.shown = display.target.clone();
        if !display.is_reduced {
            display.full_time = display.last_time;
        }
    }
}

fn choose_quality(
    (opened, view, viewport, gpu): (Res<Opened>, Res<LevelView>, Res<Viewport>, Res<Gpu>),
    (mut display, mut draft, mut canvas): (ResMut<Display>, ResMut<Draft>, ResMut<Canvas>),
    mut views: ResMut<ManualTextureViews>,
    mut camera: Single<&mut ViewDriven>,
) {
    if std::mem::replace(&mut display.camera, view.0.camera) != view.0.camera && !opened.is_changed() {
        display.moved_at = Some(Instant::now());
    }
    let is_too_large = opened.loaded().is_some_and(|loaded| {
        if display.shrubs.0 != opened.serial() {
            display.shrubs = (
                opened.serial(),
                loaded.level.of_kind(crate::base::id::Kind::Shrub).iter().map(|shrub| shrub.triangles).sum(),
            );
        }
        let triangles = || loaded.bits().cost(&Scene::new(loaded, &view.0).mask()).triangles + display.shrubs.1;
        gpu.is_software()
            && view.0.previewed_class.is_none()
            && view.0.isolated.is_empty()
            && triangles() > MAX_SOFTWARE_TRIANGLES
    });
    let least = draft.0.unwrap_or(0.1);
    let factor = match display.last_time {
        _ if !display.has_just_drawn || !display.is_moving() => 1.0,
        time if time > SLOW => 1.25,
        time if time < SLOW * 2 / 3 => 0.9,
        _ => 1.0,
    };
    draft.set_if_neq(Draft(is_too_large.then(|| (least * factor).clamp(*DRAFT_RANGE.start(), *DRAFT_RANGE.end()))));
    display.is_reduced = is_too_large || (display.is_moving() && display.full_time > SLOW);

    let divisor = if display.is_reduced { 2 } else { 1 };
    let size = (viewport.pixels() / divisor).clamp(UVec2::ONE, UVec2::splat(gpu.largest_side()));
    if display.target.as_ref().is_none_or(|target| target.size != size) {
        display.target = Some(Target::new(&gpu, size, &mut views));
    }
    camera.set_if_neq(ViewDriven(Tile::whole(size)));
    canvas.set_if_neq(Canvas { pixel_scale: viewport.scale / divisor as f32, is_transparent: false });
}

fn show_still(
    (opened, view, extras, viewport): (Res<Opened>, Res<LevelView>, Res<SceneExtras>, Res<Viewport>),
    (graphics, jobs): (Res<Graphics>, Res<Jobs>),
    (mut display, mut shown): (ResMut<Display>, ResMut<ShownPicture>),
    mut contexts: EguiContexts,
    mut commands: Commands,
) -> Result {
    let loaded = opened.loaded().filter(|_| extras.0.draft.is_some());
    let wanted = loaded
        .map(|_| (opened.serial(), view.0.clone(), Extras { draft: None, ..extras.0.clone() }, viewport.pixels()));
    if display.still.take_if(|still| Some(&still.of) != wanted.as_ref()).is_some() {
        commands.trigger(CancelJob(JobKind::Still));
        display.moved_at = Some(Instant::now());
    }
    if let Some((loaded, of)) = loaded
        .cloned()
        .zip(wanted)
        .filter(|_| display.still.is_none() && !display.is_moving() && jobs.is_clear_of(JobKind::Still))
    {
        // Small tiles, so that it stops soon when the camera moves again.
        let exposure = RenderRequest {
            extras: of.2.clone(),
            largest_tile: 192,
            ..RenderRequest::new(of.1.clone(), &viewport.as_picture())
        };
        let renderer = graphics.renderer.clone();
        display.still = Some(Still { of, image: None, texture: None });
        commands.start(JobKind::Still, "Drawing", move |progress| {
            let image = renderer.take(&loaded, exposure, progress)?;
            let image =
                egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
            then(move |world| {
                world.resource_mut::<Display>().still.iter_mut().for_each(|still| still.image = Some(image.clone()))
            })
        });
    }
    if let Some(still) = &mut display.still
        && let Some(image) = still.image.take()
    {
        still.texture = Some(contexts.ctx_mut()?.load_texture("still", image, egui::TextureOptions::LINEAR));
    }

    let still = display.still.as_ref().and_then(|still| still.texture.as_ref()).map(egui::TextureHandle::id);
    let shortcut = match (still, extras.0.draft, display.is_reduced) {
        (None, Some(_), _) if display.is_moving() => Some("Less detail while moving"),
        (None, Some(_), _) => Some("Less detail until the full picture is drawn"),
        (None, None, true) => Some("Half resolution while moving"),
        _ => None,
    };
    let frame_time = Some(display.last_time).filter(|_| display.pictures > 1);
    shown.set_if_neq(ShownPicture {
        texture: still.or(display.texture.filter(|_| display.pictures > 0)),
        shortcut,
        frame_time,
    });
    Ok(())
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
