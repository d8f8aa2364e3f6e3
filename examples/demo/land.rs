//! The shape of the canyon, as a field that is positive inside rock.

use fastnoise_lite::FastNoiseLite;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::pattern::{gradient, smooth};

/// The height of the streets, and of the sea.
pub const FLOOR: f32 = 20.0;
pub const WATER: f32 = 19.2;

/// A line of points, each with the radius that it has there.
pub type Course = &'static [(f32, f32, f32)];

pub const HARBOUR: Course = &[(122.0, 96.0, 33.0), (146.0, 140.0, 36.0)];
pub const OLD_TOWN: Course = &[(92.0, 226.0, 25.0), (66.0, 208.0, 27.0)];
pub const GARDENS: Course = &[(246.0, 108.0, 24.0), (250.0, 142.0, 25.0)];
pub const WORKS: Course = &[(232.0, 232.0, 23.0), (208.0, 246.0, 24.0)];
pub const PASSAGES: [Course; 3] = [
    &[(122.0, 96.0, 30.0), (70.0, 62.0, 36.0), (-40.0, -10.0, 70.0)],
    &[
        (146.0, 140.0, 24.0),
        (156.0, 178.0, 17.0),
        (152.0, 208.0, 11.0),
        (130.0, 216.0, 7.0),
        (116.0, 236.0, 7.0),
        (92.0, 226.0, 8.0),
    ],
    &[(250.0, 142.0, 8.0), (262.0, 176.0, 6.0), (240.0, 196.0, 6.0), (236.0, 226.0, 7.0)],
];
pub const TUNNELS: [Course; 2] = [
    &[(158.0, 104.0, 5.0), (190.0, 100.0, 5.0), (204.0, 116.0, 5.0), (228.0, 116.0, 5.0)],
    &[(192.0, 246.0, 5.0), (168.0, 240.0, 5.0), (152.0, 210.0, 5.0)],
];
pub const RIVER: Course = &[
    (156.0, 196.0, 3.5),
    (154.0, 172.0, 4.0),
    (140.0, 146.0, 4.5),
    (134.0, 122.0, 5.0),
    (120.0, 102.0, 8.0),
    (98.0, 84.0, 13.0),
    (66.0, 62.0, 17.0),
];
pub const POND: Course = &[(244.0, 124.0, 6.0), (249.0, 131.0, 5.0)];
/// Flat steps against the cliffs: centre, radius and height above the streets.
const TERRACES: [(f32, f32, f32, f32); 9] = [
    (182.0, 134.0, 24.0, 5.5),
    (178.0, 158.0, 17.0, 5.5),
    (190.0, 146.0, 19.0, 11.5),
    (116.0, 156.0, 19.0, 5.5),
    (120.0, 172.0, 17.0, 11.5),
    (68.0, 240.0, 19.0, 5.5),
    (40.0, 214.0, 15.0, 5.5),
    (276.0, 136.0, 15.0, 5.5),
    (228.0, 266.0, 17.0, 5.5),
];
/// Towers of rock: centre, radius and height above the streets.
const BUTTES: [(f32, f32, f32, f32); 9] = [
    (200.0, 182.0, 12.0, 47.0),
    (228.0, 168.0, 6.0, 54.0),
    (110.0, 178.0, 8.0, 39.0),
    (196.0, 212.0, 4.0, 62.0),
    (72.0, 96.0, 4.0, 17.0),
    (-50.0, 130.0, 32.0, 46.0),
    (150.0, -60.0, 30.0, 38.0),
    (130.0, 390.0, 45.0, 60.0),
    (400.0, 280.0, 40.0, 56.0),
];

/// How far outside a course a point is, and the nearest point of its middle line.
pub fn nearest(course: Course, point: Vec2) -> (f32, Vec2) {
    let leg = |pair: &[(f32, f32, f32)]| {
        let (from, to) = (Vec3::from(pair[0]), Vec3::from(pair[1]));
        let along = (to - from).truncate();
        let closest = from.lerp(to, ((point - from.truncate()).dot(along) / along.length_squared()).clamp(0.0, 1.0));
        (point.distance(closest.truncate()) - closest.z, closest.truncate())
    };
    course.windows(2).map(leg).min_by(|a, b| a.0.total_cmp(&b.0)).expect("a course has two points")
}

pub fn outside(courses: &[Course], point: Vec2) -> f32 {
    courses.iter().map(|course| nearest(course, point).0).fold(f32::INFINITY, f32::min)
}

pub fn outside_town(point: Vec2) -> f32 {
    outside(&[HARBOUR, OLD_TOWN, GARDENS, WORKS], point)
}

pub fn outside_canyon(point: Vec2) -> f32 {
    outside_town(point).min(outside(&PASSAGES, point))
}

pub fn outside_water(point: Vec2) -> f32 {
    outside(&[RIVER, POND], point)
}

pub struct Land(FastNoiseLite);

impl Land {
    pub fn new(seed: u64) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed as i32);
        noise.set_frequency(Some(1.0));
        Self(noise)
    }

    /// From -1 to 1, with features of about this size.
    pub fn noise(&self, point: Vec2, size: f32) -> f32 {
        self.0.get_noise_2d(point.x / size + size, point.y / size)
    }

    /// Roughly the distance to the open air.
    pub fn rock(&self, point: Vec3) -> f32 {
        let (flat, height) = (point.truncate(), point.z - FLOOR);
        let canyon = outside_canyon(flat);
        // Hard beds stand out and soft ones wear back, and gullies run down through both.
        let bed = height + 1.5 * self.noise(flat, 60.0);
        let gullies = self.0.get_noise_3d(point.x / 13.0, point.y / 13.0, point.z / 70.0);
        let weathering = 0.9 * (bed * 0.8).sin() + 2.6 * (0.4 - gullies.abs()) + 2.5 * self.noise(flat, 34.0);
        let setback =
            2.0 * smooth(0.0, 4.0, bed) + 3.0 * smooth(13.0, 16.0, bed) + 3.5 * smooth(25.0, 28.0, bed) + 0.04 * bed;
        let face = weathering - setback;

        // The mesa rises away from the sun, so that the light reaches into it.
        let rise =
            13.0 * smooth(130.0, 260.0, flat.dot(vec2(0.7, 0.7))) + 7.0 * smooth(0.0, 0.25, self.noise(flat, 70.0));
        let top = 19.0 + rise + 0.7 * self.noise(flat, 15.0);
        let from_middle = ((flat - vec2(160.0, 178.0)) / vec2(1.25, 1.0)).length();
        let rim = (124.0 + 10.0 * self.noise(flat, 80.0) - from_middle)
            .max(36.0 - outside(&[OLD_TOWN, GARDENS, WORKS], flat));
        let mut walls = (canyon.min(rim) + face + 1.5).min(top - height);
        for (x, y, radius, step) in TERRACES {
            let inside = radius - flat.distance(vec2(x, y));
            walls = walls
                .min((step - height).max(-inside - 0.5 * face - 2.0))
                .max((inside + 0.4 * weathering - 1.0).min(step - height));
        }

        for (x, y, radius, top) in BUTTES {
            let taper = 0.12 * (top - height) + radius.min(12.0) * 0.08 * (bed * 0.3).sin();
            let buttresses = (0.7 * weathering) + 0.2 * radius * self.noise(flat, 1.1 * radius);
            walls = walls.max((radius + taper + buttresses - flat.distance(vec2(x, y))).min(top - height));
        }

        let dunes = smooth(-4.0, 14.0, outside_town(flat)) * (0.5 + 0.5 * self.noise(flat, 26.0)) * 0.8;
        let inland =
            smooth(146.0, 118.0, from_middle + 9.0 * self.noise(flat, 45.0)).max(smooth(16.0, 8.0, outside_town(flat)));
        let ground = (dunes + 2.4) * smooth(-2.5, 2.0, outside_water(flat)) * inland - 2.4 - height;
        let bore = vec2(outside(&TUNNELS, flat) + 5.0, (height - 2.0).max(0.0)).length() - 5.0 + 0.3 * gullies;
        walls.min(bore).max(ground)
    }

    pub fn normal(&self, point: Vec3, reach: f32) -> Vec3 {
        let slope = Vec3::AXES.map(|axis| self.rock(point - axis * reach) - self.rock(point + axis * reach));
        Vec3::from(slope).normalize_or(Vec3::Z)
    }

    /// The first surface under a height.
    pub fn ground_below(&self, point: Vec2, mut height: f32) -> Vec3 {
        for _ in 0..200 {
            let depth = self.rock(point.extend(height));
            if depth > -0.02 {
                break;
            }
            height += (0.7 * depth).max(-1.0);
        }
        point.extend(height)
    }

    /// As seen from the sky.
    pub fn ground(&self, point: Vec2) -> Vec3 {
        self.ground_below(point, FLOOR + 64.0)
    }

    /// What the ground's texture is multiplied by: coloured beds on the cliffs, and green by the water.
    pub fn tint(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let flat = point.truncate();
        let beds = [
            (0.0, 0xf0d8d0),
            (6.0, 0xe8b8a8),
            (11.0, 0xfff4e4),
            (16.0, 0xe4a898),
            (22.0, 0xf8dcc0),
            (27.0, 0xffffff),
            (33.0, 0xe8b0a0),
            (44.0, 0xfce0c8),
            (58.0, 0xe0a090),
        ];
        let cliff = gradient(&beds, point.z - FLOOR + 1.5 * self.noise(flat, 60.0));
        let lush = smooth(6.0, 0.0, outside_water(flat) + 3.0 * self.noise(flat, 9.0)).max(smooth(
            0.0,
            -9.0,
            outside(&[GARDENS], flat),
        ));
        let soil = Vec3::splat(0.9 + 0.05 * self.noise(flat, 18.0))
            .lerp(vec3(0.52, 0.88, 0.5), lush * smooth(FLOOR + 3.0, FLOOR, point.z));
        (cliff * vec3(0.88, 0.82, 0.9)).lerp(soil, smooth(0.6, 0.9, normal.z))
    }
}
