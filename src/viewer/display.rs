//! Draws the scene when it has changed, into a texture that the panels show.

use std::time::Instant;

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, RenderApp};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};

use super::{Session, ViewerSystems};
use crate::render::{Extras, Target};
use crate::scene::Scene;
use crate::view::View;

/// Names the target among Bevy's images. No asset stands behind it.
const SCENE_IMAGE: Handle<Image> = uuid_handle!("6f0c5a52-3d0b-4a57-9d35-0d1c7f6b2e41");

#[derive(Resource, Default)]
struct Display {
    target: Option<Target>,
    /// The level's serial and all else that the target's picture was made from.
    painted: Option<(u64, View, Extras)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Display>().add_systems(Startup, register).add_systems(Last, paint.in_set(ViewerSystems::Draw));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, share);
}

fn register(mut textures: ResMut<EguiUserTextures>, mut session: ResMut<Session>) {
    // Bevy has put its own handler in place by now, and that one quits.
    session.gpu.keep_errors();
    session.viewport.texture = Some(textures.add_image(EguiTextureHandle::Weak(SCENE_IMAGE.id())));
}

fn paint(mut session: ResMut<Session>, mut display: ResMut<Display>) {
    let (session, display) = (&mut *session, &mut *display);
    session.viewport.was_painted = false;
    let Some(stage) = &mut session.stage else { return };
    let (size, anti_aliasing) =
        (session.viewport.pixels(session.gpu.largest_side()), session.view.style.anti_aliasing.is_on());
    let target = display.target.take().filter(|target| target.fits(size, anti_aliasing)).unwrap_or_else(|| {
        display.painted = None;
        Target::new(&session.gpu, size, anti_aliasing)
    });
    let target = display.target.insert(target);
    let wanted = (stage.serial, &session.view, &session.extras);
    if display.painted.as_ref().is_some_and(|(serial, view, extras)| (*serial, view, extras) == wanted) {
        return;
    }
    display.painted = Some((stage.serial, session.view.clone(), session.extras.clone()));
    let scene =
        Scene { level: &stage.loaded.level, lookups: &stage.loaded.lookups, view: &session.view, shown: &stage.shown };
    session.viewport.started = Instant::now();
    let result =
        stage.painter.paint(&scene, &session.extras, target, session.viewport.scale).map(|stats| stage.record(stats));
    session.viewport.was_painted = true;
    session.report(result);
}

fn share(display: Extract<Res<Display>>, session: Extract<Res<Session>>, mut images: ResMut<RenderAssets<GpuImage>>) {
    let Some(Target { texture, size, .. }) = &display.target else { return };
    if images.get(&SCENE_IMAGE).is_some_and(|image| *image.texture == *texture) {
        return;
    }
    // egui decodes what it samples and encodes it again, so it must read these bytes as sRGB.
    let format = Some(wgpu::TextureFormat::Rgba8UnormSrgb);
    let image = GpuImage {
        texture: texture.clone().into(),
        texture_view: texture.create_view(&wgpu::TextureViewDescriptor { format, ..default() }).into(),
        sampler: session.gpu.device.create_sampler(&default()).into(),
        texture_descriptor: Target::descriptor(*size),
        texture_view_descriptor: None,
        had_data: false,
    };
    images.insert(&SCENE_IMAGE, image);
}
