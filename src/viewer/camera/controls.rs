//! What one frame's input does to the camera, whichever device it came from.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;

use crate::view::Camera;

const RADIANS_PER_POINT: f32 = 0.004;
/// Short of straight up and down.
const STEEPEST: f32 = 1.56;

/// What the user asks of the camera in one frame, from any device.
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
}

impl Controls {
    /// `height` is the view's, in points.
    pub fn apply(self, camera: Camera, speed: f32, height: f32, is_orbiting: bool) -> Camera {
        let slid = |camera: Camera, by: Vec2| {
            camera.moved(
                (camera.up() * by.y - camera.right() * by.x) * 2.0 * camera.half_height_at(camera.distance()) / height,
            )
        };
        if let Some(units) = camera.ortho {
            let camera = slid(camera, self.slide + Vec2::new(-self.step.x, self.step.y) * height)
                .moved(camera.forward() * -self.step.z * speed);
            return Camera { ortho: Some(units * (-self.zoom).exp()), ..camera };
        }
        if is_orbiting && self.zoom != 0.0 {
            return Camera { eye: camera.look_at + (camera.eye - camera.look_at) * (-self.zoom).exp(), ..camera };
        }
        let turn = Vec2::new(self.look.x, -self.look.y) * RADIANS_PER_POINT * camera.fov / 60.0;
        let camera = slid(if turn == Vec2::ZERO { camera } else { camera.turned(turn) }, self.slide);
        camera.moved(
            (camera.right() * self.step.x + camera.forward() * (self.step.y + self.zoom) + Vec3::Z * self.step.z)
                * speed,
        )
    }
}

/// Bevy's orbit has Y up. This and its inverse are the only places where those axes appear.
fn to_bevy(point: Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y)
}

fn from_bevy(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y)
}

/// An orbit with no smoothing, which stands where a camera does.
pub fn orbit_at(camera: Camera) -> (PanOrbitCamera, Transform) {
    let (focus, back) = (to_bevy(camera.look_at), to_bevy(-camera.forward()));
    let (yaw, pitch, radius) =
        (back.x.atan2(back.z), back.y.clamp(-1.0, 1.0).asin().clamp(-STEEPEST, STEEPEST), camera.distance().max(0.05));
    let orbit = PanOrbitCamera {
        focus,
        target_focus: focus,
        yaw: Some(yaw),
        target_yaw: yaw,
        pitch: Some(pitch),
        target_pitch: pitch,
        radius: Some(radius),
        target_radius: radius,
        orbit_smoothness: 0.0,
        pan_smoothness: 0.0,
        zoom_smoothness: 0.0,
        orbit_sensitivity: 0.7,
        pitch_lower_limit: Some(-STEEPEST),
        pitch_upper_limit: Some(STEEPEST),
        button_pan: MouseButton::Middle,
        initialized: true,
        ..default()
    };
    (orbit, Transform::from_translation(to_bevy(camera.eye)).looking_at(focus, Vec3::Y))
}

/// Where an orbit has taken a camera, if it has moved since [`orbit_at`].
pub fn camera_of_orbit(orbit: &PanOrbitCamera, transform: &Transform, camera: Camera) -> Option<Camera> {
    let targets =
        |orbit: &PanOrbitCamera| (orbit.target_focus, [orbit.target_yaw, orbit.target_pitch, orbit.target_radius]);
    (targets(orbit) != targets(&orbit_at(camera).0)).then(|| Camera {
        eye: from_bevy(transform.translation),
        look_at: from_bevy(orbit.focus),
        ..camera
    })
}
