//! The moby classes: everything that moves or shines.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3, vec3};
use racview::internal::format::animation::JointKey;
use racview::internal::format::material::{Material, Paint};
use racview::internal::format::moby::shadow::{Cap, ShadowEnd, ShadowShape};
use racview_pack::{Frame, Joint, Mesh, MobyClass, Sequence};

use crate::reef;
use crate::shapes::{Place, ball, block, dome, hoop, join, lathe, pole, sheet};
use crate::textures::Tex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "title_case")]
pub enum Actor {
    Robot = 3000,
    Airship,
    Rotor,
    Orrery,
    Glasshouse,
    Birds,
    Crate,
    SkyLantern,
    /// Has no model, like a retail trigger.
    Trigger,
    Ship,
    Clam,
    Fish,
}

impl Actor {
    pub fn class(self) -> MobyClass {
        let class = match self {
            Self::Robot => robot(),
            Self::Airship => airship(),
            Self::Rotor => {
                let sail = sheet([1, 3], Tex::RedCloth, |u, v| vec3(u * (0.7 + 0.9 * v), 0.9 + 4.2 * v, 0.3 * u));
                let wheel = join![sail, pole(Vec3::ZERO, Vec3::Y * 5.3, 0.07, Tex::Wood)].ring(6).tilted(FRAC_PI_2);
                animated(wheel, &[(None, Vec3::ZERO)], 40, |key, turn| key[0].rotation = Quat::from_rotation_y(turn))
            }
            Self::Orrery => orrery(),
            Self::Glasshouse => {
                let rib = sheet([1, 6], Tex::Brass, |u, v| {
                    let arc = Vec2::from_angle(v * FRAC_PI_2) * 6.06;
                    vec3(arc.x, (u - 0.5) * 0.22, arc.y)
                });
                let hoops = [0.02f32, 0.52, 1.05]
                    .map(|up| hoop(6.0 * up.cos(), 0.12, 18, Tex::Brass).at(0.0, 0.0, 6.0 * up.sin()));
                let glass = dome(6.0, 18, Tex::Pane);
                let frame = join![rib.ring(9), hoops.into_iter().collect()];
                MobyClass { metal: coat(&glass, Paint::Glass), ..MobyClass::new(0, join![frame, glass]) }
            }
            Self::Birds => birds(),
            Self::Crate => MobyClass::new(0, block(1.0, 1.0, 1.0, Tex::Crate)),
            Self::SkyLantern => {
                let paper = lathe(&[(0.3, 0.0), (0.5, 0.7), (0.4, 1.05), (0.0, 1.2)], 7, Tex::Paper).glowing();
                animated(paper, &[(None, Vec3::ZERO)], 30, |key, turn| key[0].translation.z = 0.5 * turn.sin())
            }
            Self::Trigger => MobyClass::default(),
            Self::Ship => ship(),
            Self::Clam => reef::clam(),
            Self::Fish => reef::fish(),
        };
        let glows = class.lods.iter().flat_map(Mesh::vertices).any(|vertex| vertex.glows);
        MobyClass { number: self as i32, glow: glows.then_some([150, 140, 125]), ..class }
    }
}

/// The same surface as a layer of chrome or glass.
pub fn coat(mesh: &Mesh, paint: Paint) -> Mesh {
    mesh.clone().with_materials(|material| *material = Material::clamped(paint))
}

/// A capsule that casts a shadow. Each end is a place in its joint's space, and a radius.
fn shadow(joint: usize, ends: [(Vec3, f32); 2]) -> ShadowShape {
    ShadowShape { ends: ends.map(|(centre, radius)| ShadowEnd { joint, centre, radius, cap: Cap::Round }) }
}

/// One loop of 16 frames. `pose` is given how far round the loop it is, in radians.
fn sequence(class: &MobyClass, ticks: u16, pose: impl Fn(&mut [JointKey], f32)) -> Sequence {
    let frame = |number: u8| {
        let mut key = class.rest_key();
        pose(&mut key, f32::from(number) * TAU / 16.0);
        Frame { ticks, key }
    };
    Sequence { frames: (0..16).map(frame).collect(), packed: false }
}

/// A class with one sequence. Each joint is its parent and its place.
pub fn animated(
    mesh: Mesh,
    joints: &[(Option<usize>, Vec3)],
    ticks: u16,
    pose: impl Fn(&mut [JointKey], f32),
) -> MobyClass {
    let joints = joints.iter().map(|&(parent, at)| Joint::at(parent, at)).collect();
    let class = MobyClass { joints, ..MobyClass::new(0, mesh) };
    MobyClass { sequences: vec![sequence(&class, ticks, pose)], ..class }
}

/// Joints: body, head, two arms, two legs. It waves, walks and dances.
fn robot() -> MobyClass {
    let head = ball(0.42, 10, Tex::Enamel).scaled(1.15, 1.0, 0.85).at(0.0, 0.0, 1.9).on_joint(1);
    let face = join![
        ball(0.3, 8, Tex::Iron).scaled(1.25, 0.6, 0.65).at(0.0, -0.27, 1.9),
        ball(0.075, 5, Tex::Paper).glowing().at(0.15, 0.0, 0.0).ring(2).at(0.0, -0.43, 1.92),
        pole(Vec3::Z * 2.2, Vec3::Z * 2.6, 0.02, Tex::Iron),
        ball(0.07, 5, Tex::Paper).glowing().at(0.0, 0.0, 2.62),
    ];
    let body = lathe(&[(0.0, 0.65), (0.38, 0.72), (0.5, 1.05), (0.4, 1.45), (0.1, 1.6)], 10, Tex::Glaze);
    let mut mesh = join![body, hoop(0.49, 0.06, 10, Tex::Brass).at(0.0, 0.0, 0.95), head.clone(), face.on_joint(1)];
    let mut joints = vec![(None, Vec3::Z), (Some(0), Vec3::Z * 1.6)];
    let mut shapes = vec![shadow(0, [(Vec3::ZERO, 0.5); 2]), shadow(1, [(Vec3::Z * 0.3, 0.55); 2])];
    for side in [-1.0, 1.0] {
        let (shoulder, hand, hip) =
            (vec3(0.42 * side, 0.0, 1.38), vec3(0.68 * side, -0.05, 0.75), vec3(0.2 * side, 0.0, 0.75));
        let arm = join![pole(shoulder, hand, 0.06, Tex::Iron), ball(0.14, 6, Tex::Brass).at(hand.x, hand.y, hand.z)];
        let leg = join![
            pole(hip.with_z(0.1), hip, 0.07, Tex::Iron),
            dome(0.19, 6, Tex::Brass).scaled(1.0, 1.5, 1.0).at(hip.x, -0.08, 0.0)
        ];
        mesh.add(join![arm.on_joint(joints.len() as u8), leg.on_joint(joints.len() as u8 + 1)]);
        shapes.push(shadow(joints.len(), [(Vec3::ZERO, 0.08), (hand - shoulder, 0.14)]));
        shapes.push(shadow(joints.len() + 1, [(Vec3::ZERO, 0.08), (vec3(0.0, -0.15, -hip.z), 0.2)]));
        joints.extend([(Some(0), shoulder), (None, hip)]);
    }
    let mut class = animated(mesh, &joints, 10, |key, turn| {
        key[0].rotation = Quat::from_rotation_y(0.05 * turn.sin());
        key[1].rotation = Quat::from_rotation_z(0.35 * turn.sin());
        key[4].rotation = Quat::from_rotation_y(-2.0 + 0.35 * (3.0 * turn).sin());
    });
    let walk = sequence(&class, 4, |key, turn| {
        key[0].translation.z += 0.04 * (2.0 * turn).cos();
        for (joint, swing) in [(2, 0.7), (3, -0.5), (4, -0.7), (5, 0.5)] {
            key[joint].rotation = Quat::from_rotation_x(swing * turn.sin());
        }
    });
    let dance = sequence(&class, 6, |key, turn| {
        key[0].rotation = Quat::from_rotation_z(turn);
        key[0].own_scale.z = 1.0 + 0.12 * (4.0 * turn).sin();
        key[2].rotation = Quat::from_rotation_y(1.2);
        key[4].rotation = Quat::from_rotation_y(-1.2);
    });
    class.sequences.extend([walk, dance]);
    let pack = block(0.55, 0.35, 0.6, Tex::Crate).at(0.0, 0.6, 0.9);
    let hat = lathe(&[(0.62, 2.14), (0.3, 2.26), (0.0, 2.45)], 10, Tex::Clay).on_joint(1);
    MobyClass {
        metal: coat(&head, Paint::Chrome),
        shadow: shapes,
        bangles: [hat, pack].map(|mesh| [mesh, Mesh::default()]).into(),
        ..class
    }
}

/// A two-seater that hovers. Its nose points along X, as that of the games' ships does.
fn ship() -> MobyClass {
    // Each round part is turned about Z, and then laid along X.
    let along_x = |mesh: Mesh| mesh.tilted(FRAC_PI_2).turned(FRAC_PI_2);
    let profile = [(0.0, -2.9), (0.55, -2.7), (0.95, -1.6), (1.1, 0.0), (0.95, 1.4), (0.6, 2.5), (0.32, 2.95)];
    let hull = along_x(lathe(&profile, 14, Tex::Enamel)).scaled(1.0, 1.0, 0.72);
    let nose = along_x(dome(0.34, 10, Tex::Brass).scaled(1.0, 1.0, 1.6).at(0.0, 0.0, 2.92)).scaled(1.0, 1.0, 0.72);
    let canopy = dome(0.72, 12, Tex::Iron).scaled(1.7, 0.95, 0.95).at(0.7, 0.0, 0.5);
    let rim = hoop(0.74, 0.06, 14, Tex::Brass).scaled(1.7, 0.95, 1.0).at(0.7, 0.0, 0.58);
    let fin = sheet([1, 2], Tex::RedCloth, |u, v| vec3(-2.6 - 0.7 * v + u * (1.6 - 1.0 * v), 0.0, 0.3 + 1.5 * v));
    let engine = along_x(join![
        lathe(&[(0.3, -1.1), (0.46, -0.6), (0.46, 0.5), (0.34, 0.9), (0.0, 0.7)], 10, Tex::Clay),
        hoop(0.46, 0.06, 10, Tex::Brass).at(0.0, 0.0, 0.5),
        ball(0.29, 8, Tex::Paper).glowing().at(0.0, 0.0, -1.05),
    ]);
    let mut mesh = join![hull, nose.clone(), canopy.clone(), rim, fin];
    let mut shapes = vec![
        shadow(0, [(Vec3::X * -0.4, 1.1), (Vec3::X * 2.9, 0.4)]),
        shadow(0, [(Vec3::X * -0.4, 1.1), (Vec3::X * -2.5, 0.55)]),
    ];
    for side in [-1.0, 1.0] {
        let tip = vec3(-1.4, 3.0 * side, 0.25);
        let wing = ball(1.0, 8, Tex::Glaze).scaled(0.95, 1.7, 0.12).tilted(0.14 * side).turned(0.4 * side);
        mesh.add(join![wing.at(-0.9, 1.7 * side, 0.0), engine.clone().at(tip.x, tip.y, tip.z)]);
        shapes.push(shadow(0, [(vec3(-0.6, side, 0.0), 0.9), (tip, 0.6)]));
        shapes.push(shadow(0, [(tip - Vec3::X * 0.8, 0.4), (tip + Vec3::X * 0.5, 0.45)]));
    }
    let class = animated(mesh, &[(None, Vec3::ZERO)], 16, |key, turn| {
        key[0].translation.z = 0.1 * turn.sin();
        key[0].rotation = Quat::from_rotation_x(0.025 * turn.cos());
    });
    MobyClass { metal: join![coat(&nose, Paint::Chrome), coat(&canopy, Paint::Glass)], shadow: shapes, ..class }
}

fn airship() -> MobyClass {
    let envelope = sheet([16, 12], Tex::RedCloth, |u, v| {
        (Vec2::from_angle(u * TAU) * 3.0 * (v * PI).sin().max(0.0).powf(0.7) * (0.85 + 0.25 * v))
            .extend(-7.5 * (v * PI).cos())
    });
    let fin = sheet([1, 1], Tex::Glaze, |u, v| vec3(1.2 + 2.4 * u, 0.0, -7.4 + v * (3.4 - 1.9 * u)));
    let nose = dome(1.0, 10, Tex::Brass).scaled(1.1, 1.1, 0.5).at(0.0, 0.0, 7.2);
    let hull = join![envelope.with_vertices(|vertex| vertex.uv *= 0.45), fin.ring(4), nose.clone()].tilted(FRAC_PI_2);
    let cabin = join![
        dome(1.0, 10, Tex::Wood).tilted(PI).scaled(1.1, 2.9, 1.1),
        ball(0.8, 8, Tex::Paper).glowing().scaled(0.9, 2.2, 0.6),
        dome(1.0, 10, Tex::Brass).scaled(1.05, 2.4, 0.4).at(0.0, 0.0, 0.35),
        join![
            pole(vec3(0.8, 1.8, 0.0), vec3(1.6, 3.0, 2.6), 0.04, Tex::Iron),
            pole(vec3(0.8, -1.8, 0.0), vec3(1.6, -3.0, 2.6), 0.04, Tex::Iron)
        ]
        .ring(2),
    ];
    let hub = vec3(0.0, 3.1, -4.7);
    let screw = ball(0.2, 5, Tex::Brass)
        .scaled(3.2, 1.0, 0.25)
        .at(0.6, 0.0, 0.0)
        .ring(3)
        .tilted(FRAC_PI_2)
        .at(hub.x, hub.y, hub.z);
    let mesh = join![hull, cabin.at(0.0, 0.0, -4.5), screw.on_joint(1)];
    let class = animated(mesh, &[(None, Vec3::ZERO), (Some(0), hub)], 24, |key, turn| {
        key[0].translation.z = 0.5 * turn.sin();
        key[0].rotation = Quat::from_rotation_x(0.03 * turn.cos());
        key[1].rotation = Quat::from_rotation_y(5.0 * turn);
    });
    MobyClass { metal: coat(&nose.tilted(FRAC_PI_2), Paint::Chrome), ..class }
}

fn orrery() -> MobyClass {
    let globe = ball(0.75, 14, Tex::Enamel);
    let ring = |radius: f32, tilt: f32| {
        join![hoop(radius, 0.05, 18, Tex::Brass), ball(0.17, 6, Tex::Paper).glowing().at(radius, 0.0, 0.0)].tilted(tilt)
    };
    let mesh = join![globe.clone(), ring(1.15, 0.9).on_joint(1), ring(1.5, -0.5).on_joint(2)];
    let class = animated(mesh, &[(None, Vec3::ZERO), (Some(0), Vec3::ZERO), (Some(0), Vec3::ZERO)], 30, |key, turn| {
        key[1].rotation = Quat::from_rotation_z(2.0 * turn);
        key[2].rotation = Quat::from_rotation_z(-turn);
    });
    MobyClass { metal: coat(&globe, Paint::Chrome), ..class }
}

/// A flock that circles its origin. Each wing has a joint.
fn birds() -> MobyClass {
    let (mut mesh, mut joints) = (Mesh::default(), vec![(None, Vec3::ZERO)]);
    for bird in 0..5u8 {
        let at = vec3(7.0 + f32::from(bird * 3 % 5), f32::from(bird) * 2.2 - 5.0, f32::from(bird * 2 % 5) * 0.8);
        for side in [-1.0, 1.0] {
            let wing = sheet([2, 1], Tex::Enamel, |u, v| {
                at + vec3(side * u, (v - 0.5) * 0.55 * (1.05 - u) - 0.3 * u * u, 0.25 * (u * 2.4).sin())
            });
            mesh.add(wing.on_joint(joints.len() as u8));
            joints.push((Some(0), at));
        }
    }
    animated(mesh, &joints, 30, |key, turn| {
        key[0].rotation = Quat::from_rotation_z(turn);
        for (wing, key) in key[1..].iter_mut().enumerate() {
            let beat = 0.5 * (8.0 * turn + (wing / 2) as f32 * 0.5).cos();
            key.rotation = Quat::from_rotation_y(if wing % 2 == 0 { beat } else { -beat });
        }
    })
}
