//! Good places for the camera.

use std::f32::consts::FRAC_PI_4;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};

use super::surfaces;
use crate::format::mesh::Bounds;

use crate::level::ray::{Ray, RayOptions, RayScene};
use crate::level::{Kind, ObjectId};
use crate::view::flags::ViewFlags;
use crate::view::{Camera, Chunk, Layer, Switch, View};
use crate::{Level, limits};

/// From the south-west and above.
const OVERVIEW: Vec3 = Vec3::new(0.35, 0.72, -0.6);
/// Mobys face +X.
const PORTRAIT: Vec3 = Vec3::new(-0.75, 0.55, -0.36);

/// Where a level opens.
pub fn start(level: &Level, lens: Camera, aspect: f32) -> Camera {
    if level.lumps.class_kind.is_some() {
        return portrait(level, 0, lens, aspect);
    }
    let found = lens.ortho.is_none().then(|| super::start::good_view(level)).flatten();
    let found = found.map(|found| Camera { eye: found.eye, look_at: found.look_at, ..lens });
    found.filter(|camera| camera.is_placed() && camera.check().is_ok()).unwrap_or_else(|| overview(level, lens, aspect))
}

pub fn overview(level: &Level, lens: Camera, aspect: f32) -> Camera {
    Camera { eye: Vec3::ZERO, look_at: OVERVIEW, ..lens }.framing(
        if level.of_kind(Kind::Tfrag).is_empty() || level.main_chunk() != 0 {
            level.playable_bounds()
        } else {
            level.bounds()
        },
        aspect,
    )
}

/// A class alone, as [`Level::specimen`] places it.
pub fn portrait(level: &Level, model: usize, lens: Camera, aspect: f32) -> Camera {
    let camera = Camera { eye: Vec3::ZERO, look_at: PORTRAIT, ..lens };
    let Some(model) = level.models.get(model).filter(|model| model.triangle_count() > 0) else {
        return camera.framing(Bounds::around(Vec3::ZERO, Vec3::ONE), aspect);
    };
    // Both poses, since a sequence that starts crouched or buried soon stands about as tall as the bind pose.
    camera.framing_points(model.outline().into_iter(), aspect)
}

/// Straight down with +Y up. The eye is the near plane, so its height is the cut.
pub fn map(level: &Level, cut: Option<f32>, aspect: f32) -> Camera {
    map_of(level, level.map_bounds(), cut, aspect)
}

/// A map of one part of the level.
pub fn map_of(level: &Level, bounds: Bounds, cut: Option<f32>, aspect: f32) -> Camera {
    let top = level.scenery().iter().fold(bounds.max.z, |top, object| top.max(object.bounds.max.z));
    let eye = bounds.centre().with_z(cut.unwrap_or(top.min(bounds.max.z + 1024.0) + 1.0).min(limits::COORDINATE));
    let height = (1.04 * bounds.size().y.max(bounds.size().x / aspect)).clamp(1.0, limits::COORDINATE);
    Camera { ortho: Some(height), ..Camera::new(eye, eye.with_z(bounds.min.z.min(eye.z) - 1.0)) }
}

/// The box around some objects or collision faces, if any of them has a place.
pub fn bounds_of<'a>(level: &Level, ids: impl IntoIterator<Item = &'a ObjectId>) -> Option<Bounds> {
    let own = |&id| {
        let faces = || Bounds::of(surfaces::triangles_of(level, id).into_iter().flatten());
        level.object(id).map_or_else(faces, |object| object.bounds)
    };
    Some(ids.into_iter().map(own).fold(Bounds::EMPTY, Bounds::union)).filter(|bounds| !bounds.is_empty())
}

/// With room to see what is around it. From the nearest of the sides that have the least in the way.
pub fn close_up(level: &Level, rays: &RayScene, bounds: Bounds, from: Camera, aspect: f32) -> Camera {
    let roomy = Bounds::around(bounds.centre(), bounds.size() * 0.6 + 0.3);
    if from.ortho.is_some() {
        return from.framing(roomy, aspect);
    }
    let is_other = |place: usize| roomy.union(level.objects[place].bounds) != roomy;
    let options = RayOptions { is_shown: Some(&is_other), ..RayOptions::default() };
    // How far from the centre the line of sight ends, in whole steps so that a near tie keeps the nearer side.
    let shortfall = |camera: &Camera| {
        let ray = Ray { max_distance: camera.distance(), ..Ray::new(camera.eye, camera.forward()) };
        let left = rays.cast(level, ray, &options).map_or(0.0, |hit| ray.max_distance - hit.distance);
        (4.0 * left / roomy.radius()) as u32
    };
    let pitch = from.forward().z.clamp(-1.0, 1.0).asin();
    let turns = [-0.3, -0.9].into_iter().flat_map(|wanted| {
        [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].map(|eighths| Vec2::new(eighths * FRAC_PI_4, wanted - pitch))
    });
    let cameras = [from].into_iter().chain(turns.map(|turn| from.turned(turn))).map(|way| way.framing(roomy, aspect));
    cameras.min_by_key(shortfall).unwrap_or(from)
}

/// Finishes a view once its level is there: checks what the flags name, and places the camera.
pub fn settle(level: &Level, view: &mut View, flags: &ViewFlags, aspect: f32) -> Result<()> {
    (view.game, view.level) = (Some(level.game()), Some(level.number()));
    for &id in [&flags.select, &flags.without, &flags.isolate, &flags.frame].into_iter().flatten() {
        let exists = level.object(id).is_some() || bounds_of(level, [&id]).is_some();
        ensure!(exists, "level {} has no {id}; it has {} of that kind", level.number(), level.of_kind(id.kind).len());
    }
    if let Some(Chunk::Only(chunk)) = flags.chunk {
        ensure!(level.chunks.contains(&chunk), "there is no chunk {chunk}. The level's chunks are {:?}", level.chunks);
    }
    let find =
        |class: crate::view::ClassId| class.find(level).with_context(|| format!("the level has no class {class}"));
    let specimen = view.specimen.map(find).transpose()?;
    if let Some(model) = specimen.filter(|_| flags.class.is_some()) {
        ensure!(level.models[model].triangle_count() > 0, "that class has no mesh to show");
    }
    if let Some(solo) = view.solo.filter(|_| flags.sequence.is_some()) {
        let model = specimen.or_else(|| level.object(ObjectId::new(Kind::Moby, solo.moby))?.model);
        let rig = model.and_then(|model| level.models[model].rig.as_ref());
        let rig = rig.context("--sequence needs an animated moby; name one with --select or --class")?;
        let numbers: Vec<_> = rig.sequences.iter().map(|slot| slot.number).collect();
        ensure!(numbers.contains(&solo.sequence), "its class has no sequence {}, only {numbers:?}", solo.sequence);
    }

    let lens = view.camera;
    let camera = match specimen {
        _ if flags.map => Camera { fov: lens.fov, ..map(level, flags.cut, aspect) },
        Some(model) if flags.class.is_some() || !lens.is_placed() => portrait(level, model, lens, aspect),
        _ if lens.is_placed() => lens,
        _ if flags.frame.is_empty() => start(level, lens, aspect),
        _ => overview(level, lens, aspect),
    };
    let camera = Camera { ortho: flags.ortho.or(camera.ortho), ..camera };
    view.camera =
        Camera { eye: flags.eye.unwrap_or(camera.eye), look_at: flags.look_at.unwrap_or(camera.look_at), ..camera };
    if !flags.frame.is_empty() {
        let bounds = bounds_of(level, &flags.frame).context("what --frame names has no place in the level")?;
        let camera = close_up(level, &RayScene::new(level), bounds, view.camera, aspect);
        view.camera = Camera { eye: flags.eye.unwrap_or(camera.eye), ..camera };
        // The camera may land where the game would hide the very thing that was asked for.
        view.occlusion.mode = flags.occlusion.unwrap_or(Switch::Off);
        view.chunk = flags.chunk.unwrap_or(Chunk::All);
        flags.frame.iter().for_each(|id| view.layers.set(Layer::of(id.kind), true));
    }
    ensure!(view.camera.is_placed(), "the camera looks at its own position; give both --eye and --look-at");
    view.check()
}
