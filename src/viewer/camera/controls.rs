//! What one frame's input does to the camera, whichever device it came from.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_panorbit_camera::PanOrbitCamera;

use super::{Navigate, Navigation, SetSpeed, Speed};
use crate::viewer::prelude::*;
use crate::viewer::viewport::Viewport;

const RADIANS_PER_POINT: f32 = 0.004;
/// How near an orbit comes to straight up and down, in radians.
const POLE_MARGIN: f32 = 0.01;
/// The logarithm of how much larger things get with one notch of the wheel.
const ZOOM_PER_NOTCH: f32 = 0.16;
const SPEED_PER_NOTCH: f32 = 1.25;
/// The wheel moves as if what is ahead were at least this near and at most this far, in seconds of flight. So it can
/// pass through a wall, and cannot throw the camera out of the level.
const WHEEL_REACH: [f32; 2] = [0.15, 4.0];

/// What the user asks of the camera in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Points to turn by, right and down.
    pub look: Vec2,
    /// Points to drag the picture by.
    pub slide: Vec2,
    /// Seconds of flight to the right, ahead and up.
    pub step: Vec3,
    /// The logarithm of how much larger things should get.
    pub zoom: f32,
    /// Notches, away from the user.
    pub wheel: f32,
    /// Whether a button is held in the view.
    pub is_holding: bool,
}

impl Command for Controls {
    fn run(mut self, world: &mut World) -> Result<()> {
        let Some(scene) = world.scene() else { return Ok(()) };
        let (camera, speed) = (scene.view.camera, world.resource::<Speed>().get());
        let ahead = crate::level::ray::Ray::new(camera.eye, camera.forward());
        let is_flying = camera.ortho.is_none() && (self.step != Vec3::ZERO || self.is_holding);
        let needs_depth = !is_flying && scene.loaded.is_prepared() && (self.wheel != 0.0 || self.zoom != 0.0);
        let depth = needs_depth.then(|| scene.pick_surface(ahead)).flatten().map_or(speed, |pick| pick.distance);
        if is_flying {
            SetSpeed::Times(SPEED_PER_NOTCH.powf(self.wheel)).run(world)?;
        } else {
            self.zoom += ZOOM_PER_NOTCH * self.wheel;
        }
        if self.step != Vec3::ZERO && world.resource::<Navigation>().is_orbiting() {
            Navigate::ToggleOrbit.run(world)?;
        }
        let height = world.resource::<Viewport>().size().y;
        let moved = match camera.ortho {
            Some(units) => self.pan(camera, units, speed, height),
            None if world.resource::<Navigation>().is_orbiting() => self.orbit(camera, height),
            None => self.fly(camera, speed, depth.clamp(WHEEL_REACH[0] * speed, WHEEL_REACH[1] * speed), height),
        };
        if moved != camera {
            Navigate::Steer(moved).run(world)?;
        }
        Ok(())
    }
}

/// Drags the picture by some points of a view that is `height` points high.
fn slid(camera: Camera, by: Vec2, height: f32) -> Camera {
    let units_per_point = 2.0 * camera.half_height_at(camera.distance()) / height;
    camera.moved((camera.up() * by.y - camera.right() * by.x) * units_per_point)
}

impl Controls {
    fn pan(self, camera: Camera, units: f32, speed: f32, height: f32) -> Camera {
        let camera = slid(camera, self.slide + Vec2::new(-self.step.x, self.step.y) * height, height);
        Camera { ortho: Some(units * (-self.zoom).exp()), ..camera.moved(camera.forward() * -self.step.z * speed) }
    }

    /// The orbit's own plugin does the turning.
    fn orbit(self, camera: Camera, height: f32) -> Camera {
        let camera = slid(camera, self.slide, height);
        if self.zoom == 0.0 {
            return camera;
        }
        Camera { eye: camera.look_at + (camera.eye - camera.look_at) * (-self.zoom).exp(), ..camera }
    }

    fn fly(self, camera: Camera, speed: f32, depth: f32, height: f32) -> Camera {
        let turn = Vec2::new(self.look.x, -self.look.y) * RADIANS_PER_POINT * camera.fov / 60.0;
        let camera = slid(if turn == Vec2::ZERO { camera } else { camera.turned(turn) }, self.slide, height);
        let flight = camera.right() * self.step.x + camera.forward() * self.step.y + Vec3::Z * self.step.z;
        let approach = if self.zoom > 0.0 { 1.0 - (-self.zoom).exp() } else { self.zoom };
        camera.moved(flight * speed + camera.forward() * depth * approach)
    }
}

/// An orbit that stands where a camera does. It turns about Z, and its pitch is 0 when it looks straight down.
pub fn orbit_at(camera: Camera) -> PanOrbitCamera {
    let yaw = camera.right().truncate().to_angle();
    let pitch = (-FRAC_PI_2 - camera.forward().z.clamp(-1.0, 1.0).asin()).clamp(POLE_MARGIN - PI, -POLE_MARGIN);
    let radius = camera.distance().max(0.05);
    PanOrbitCamera {
        axis: [Vec3::X, Vec3::Z, Vec3::Y],
        focus: camera.look_at,
        target_focus: camera.look_at,
        yaw: Some(yaw),
        target_yaw: yaw,
        pitch: Some(pitch),
        target_pitch: pitch,
        radius: Some(radius),
        target_radius: radius,
        pitch_lower_limit: Some(POLE_MARGIN - PI),
        pitch_upper_limit: Some(-POLE_MARGIN),
        allow_upside_down: true,
        orbit_sensitivity: 0.7,
        orbit_smoothness: 0.0,
        pan_smoothness: 0.0,
        zoom_smoothness: 0.0,
        // It cannot pan through the level's own lens, so sliding and zooming are the same as in flight.
        pan_sensitivity: 0.0,
        zoom_sensitivity: 0.0,
        initialized: true,
        ..default()
    }
}
