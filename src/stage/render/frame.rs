//! What every shader knows about the frame, besides Bevy's view.

use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use bytemuck::{Pod, Zeroable};
use strum::VariantArray;

use super::assets::LevelAssets;
use super::material::buffer;
use crate::format::gameplay::Fog;
use crate::level::{Kind, ObjectId};
use crate::stage::current::{CurrentScene, any_changed};
use crate::stage::loader::tables::NONE;
use crate::stage::view::{Clock, Filters, ShownLayers, ViewCamera, ViewStyle};
use crate::stage::{Canvas, LevelSystems};
use crate::view::rules::{Mark, Scene};
use crate::view::{Detail, Layer, Shading};

pub(in crate::stage) fn plugin(app: &mut App) {
    let describe = describe_frame.run_if(any_changed!(ViewStyle, ShownLayers, Filters, ViewCamera, Clock, Canvas));
    let upload = upload_frame.run_if(any_changed!(Frame));
    app.insert_resource(Frame::zeroed())
        .add_systems(PostUpdate, (describe, upload).chain().in_set(LevelSystems::Dress));
}

/// `Frame` of the shaders.
#[derive(Resource, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::stage) struct Frame {
    shading: u32,
    switches: u32,
    pixel_scale: f32,
    time: f32,
    fog: [f32; 8],
    solo: [u32; 4],
    mark_colours: [[f32; 4]; 8],
}

/// `Fog` of the shaders.
pub(in crate::stage) fn fog_settings(fog: Option<Fog>) -> [f32; 8] {
    let Some(fog) = fog else { return [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0] };
    let ([red, green, blue], [at_zero, slope], [most, least]) =
        (fog.colour.map(f32::from), fog.ramp(), fog.intensities);
    [red, green, blue, 0.0, at_zero, slope, least, most].map(|value| value / 255.0)
}

/// Its place among the frame's colours. 0 stands for no mark.
pub(in crate::stage) fn mark_code(mark: Mark) -> u32 {
    match mark {
        Mark::Selection => 1,
        Mark::Hover => 2,
        Mark::Culled => 3,
        Mark::Added => 4,
        Mark::Removed | Mark::Hole => 5,
        Mark::Changed => 6,
    }
}

fn shading_code(shading: Shading) -> u32 {
    match shading {
        Shading::Game => 0,
        Shading::Wireframe => 1,
        Shading::Lighting => 2,
        Shading::Unlit => 3,
        Shading::Normals => 4,
        Shading::Kind => 5,
        Shading::Class => 6,
        Shading::Chunk => 7,
    }
}

/// The moby that plays a sequence of its own.
pub(in crate::stage) struct AnimatedMoby {
    pub model: usize,
    row: u32,
}

impl AnimatedMoby {
    pub fn of(scene: &Scene, assets: &LevelAssets) -> Option<Self> {
        let solo = scene.view.solo?;
        let animated = match scene.previewed_model() {
            Some(model) => Self { model, row: assets.lone_instances[model].as_ref()?.row },
            None => {
                let ordinal = scene.level.ordinal_of(ObjectId::new(Kind::Moby, solo.moby))?;
                Self { model: scene.level.objects[ordinal].model?, row: ordinal as u32 }
            }
        };
        scene.level.models[animated.model].rig.is_some().then_some(animated)
    }
}

fn describe_frame(current: CurrentScene, canvas: Res<Canvas>, assets: Res<LevelAssets>, mut described: ResMut<Frame>) {
    let scene = current.get();
    let view = scene.view;
    let is_lit = view.layers.has(Layer::Lighting) && view.style.shading != Shading::Unlit;
    // In the order of the shaders' bits.
    let switches = [is_lit, view.layers.has(Layer::Glow), scene.shows_fog(), view.style.detail == Detail::Game];
    let mut frame = Frame {
        shading: shading_code(view.style.shading),
        switches: (0..).zip(switches).map(|(bit, is_on)| u32::from(is_on) << bit).sum(),
        pixel_scale: canvas.pixel_scale,
        time: view.time,
        fog: fog_settings(scene.fog()),
        solo: [AnimatedMoby::of(&scene, &assets).map_or(NONE, |animated| animated.row), assets.poses.solo, 0, 0],
        mark_colours: default(),
    };
    for &mark in Mark::VARIANTS {
        let [red, green, blue] = mark.colour().map(|channel| f32::from(channel) / 255.0);
        frame.mark_colours[mark_code(mark) as usize] = [red, green, blue, 1.0];
    }
    described.set_if_neq(frame);
}

fn upload_frame(frame: Res<Frame>, assets: Res<LevelAssets>, mut buffers: ResMut<Assets<ShaderBuffer>>) -> Result {
    Ok(buffers.insert(&assets.buffers.frame, buffer(bytemuck::bytes_of(&*frame).to_vec()))?)
}
