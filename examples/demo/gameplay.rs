//! What the showcase has besides scenery: paths, volumes, triggers, sounds and a mission.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, Mat4, Vec2, Vec3, vec3};
use racview::internal::format::gameplay::records::{camera, environment_point, sound};
use racview_pack::{Area, Fields, Mission, Moby, Path};

use crate::actors::Actor;
use crate::builder::Builder;
use crate::land::{Course, FLOOR, GARDENS, HARBOUR, OLD_TOWN, RIVER, TUNNELS, WATER, WORKS};
use crate::shapes::steps;

pub const FESTIVAL: u8 = 1;

fn along(course: Course, height: f32) -> Path {
    Path { points: course.iter().map(|&(x, y, _)| vec3(x, y, height)).collect(), closed: false }
}

fn around(centre: Vec3, radius: f32) -> Path {
    Path {
        points: steps(16).skip(1).map(|part| centre + (Vec2::from_angle(part * TAU) * radius).extend(0.0)).collect(),
        closed: true,
    }
}

fn volume(centre: Vec3, half_size: Vec3) -> Affine3A {
    Affine3A::from_translation(centre) * Affine3A::from_scale(half_size)
}

pub fn add(builder: &mut Builder, rng: &mut Rng) {
    // Each trigger's parameters are the index of its cuboid, then that of the moby that it wakes.
    for (cuboid, tunnel) in (0..).zip(TUNNELS) {
        let mouth = along(tunnel, FLOOR + 3.0).points[0];
        builder.level.cuboids.push(volume(mouth, vec3(2.0, 5.0, 3.0)));
        let trigger = builder.actor(Actor::Trigger, mouth, 0.0);
        trigger.pvar = bytemuck::bytes_of(&[cuboid, 1 + cuboid, 0, 0i32]).to_vec();
        trigger.pvar_links = vec![4];
    }
    let level = &mut builder.level;
    let (square, pad) = (vec3(148.0, 112.0, FLOOR), vec3(218.0, 238.0, FLOOR + 0.8));
    level.paths = vec![
        along(RIVER, WATER + 0.5),
        along(TUNNELS[0], FLOOR + 1.0),
        along(TUNNELS[1], FLOOR + 1.0),
        around(square + Vec3::Z, 5.0),
    ];
    level.grind_paths = vec![around(vec3(148.0, 140.0, FLOOR + 18.0), 22.0)];
    level.spheres = vec![volume(square, Vec3::splat(9.0))];
    level.cylinders = vec![volume(pad + Vec3::Z * 4.0, vec3(8.0, 8.0, 4.0))];
    level.areas = vec![Area { centre: square, radius: 18.0, members: [vec![3], vec![0], vec![0], vec![], vec![]] }];
    level.point_lights = builder.lamps.iter().step_by(4).map(|&lamp| (lamp, 8.0, [255, 170, 80])).collect();
    level.collision[0].hero_groups = vec![{
        let [a, b, c, d] = [(62.0, 94.0, 0.0), (100.0, 52.0, 0.0), (100.0, 52.0, 12.0), (62.0, 94.0, 12.0)]
            .map(|(x, y, z)| vec3(x, y, WATER + z));
        vec![[a, c, b], [a, d, c]]
    }];
    let of_class = |actor: Actor| {
        (0..).zip(&level.mobys).filter(|(_, moby)| moby.class == actor as i32).map(|(index, _)| index).collect()
    };
    level.moby_groups = vec![of_class(Actor::Robot), of_class(Actor::Crate)];
    level.cameras = vec![
        Fields::new()
            .with(camera::POSITION, [136.0, 100.0, FLOOR + 6.0])
            .with(camera::ROTATION, [0.0, 0.2, 0.8])
            .with(camera::PVAR, -1),
    ];
    let splash = Mat4::from(volume(square + Vec3::Z * 2.0, Vec3::splat(3.0)));
    level.sounds = vec![
        Fields::new().with(sound::PVAR, -1).with(sound::RANGE, 16.0).with(sound::MATRIX, splash.to_cols_array_2d()),
    ];
    let ambience = |(quarter, track): (Course, i16)| {
        let position = (along(quarter, FLOOR + 2.0).points[0] * 4.0).to_array().map(|value| value as i16);
        Fields::new().with(environment_point::PACKED_POSITION, position).with(environment_point::MUSIC_TRACK, track)
    };
    level.environment_points = [HARBOUR, OLD_TOWN, GARDENS, WORKS].into_iter().zip(0..).map(ambience).collect();

    let lantern = |_| {
        let position = vec3(112.0, 92.0, FLOOR + 4.0)
            + vec3(46.0, 70.0, 0.0) * rng.f32()
            + vec3(rng.f32() - 0.5, rng.f32() - 0.5, rng.f32()) * 24.0;
        Moby { scale: 0.8 + 0.5 * rng.f32(), ..Moby::new(Actor::SkyLantern as i32, position) }
    };
    level.missions = vec![Mission {
        number: FESTIVAL,
        classes: vec![Actor::SkyLantern.class()],
        mobys: (0..90).map(lantern).collect(),
    }];
}
