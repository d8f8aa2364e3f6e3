//! The colours of everything that is not the game's own, shared by the picture and its legends.

use glam::Vec3;

use crate::level::Kind;
use crate::level::flaws::FlawKind;

pub type Rgb = [u8; 3];

/// With its dark rim, white is the one colour that shows in every level.
pub const SELECTION: Rgb = WHITE;
/// Around the selection's outline and the signs.
pub const RIM: Rgb = [16, 18, 24];
pub const GAME_CAMERA: Rgb = [244, 172, 60];
/// Where a line of sight is stopped, or should have been.
pub const BLOCKED: Rgb = [255, 96, 96];
pub const HOVER: Rgb = [90, 220, 255];
pub const CULLED: Rgb = [132, 140, 255];
pub const DRAWN: Rgb = [96, 210, 140];
pub const CELL: Rgb = [120, 235, 255];
pub const TAPE: Rgb = [0, 255, 214];
/// Behind whatever is not the game's own picture.
pub const STUDIO: Rgb = [44, 48, 56];
pub const WHITE: Rgb = [255; 3];

pub fn with_alpha([red, green, blue]: Rgb, alpha: u8) -> [u8; 4] {
    [red, green, blue, alpha]
}

pub fn of_kind(kind: Kind) -> Rgb {
    match kind {
        Kind::Tfrag => [196, 164, 110],
        Kind::Tie => [104, 156, 240],
        Kind::Shrub => [110, 200, 96],
        Kind::Moby => [240, 112, 200],
        Kind::Path => [255, 226, 80],
        Kind::GrindPath => [255, 128, 60],
        Kind::Cuboid => [80, 226, 226],
        Kind::Sphere => [130, 170, 255],
        Kind::Cylinder | Kind::Pill => [180, 140, 255],
        Kind::Area => [150, 255, 190],
        Kind::Camera => [240, 240, 240],
        Kind::Sound => [190, 240, 80],
        Kind::LightSet | Kind::PointLight => [255, 244, 180],
        Kind::EnvironmentPoint => [90, 200, 170],
        Kind::Transition => [230, 150, 150],
        Kind::Ship => [60, 190, 255],
        Kind::DeathPlane => [255, 70, 60],
        Kind::TieGroup | Kind::ShrubGroup | Kind::MobyGroup => [200, 180, 230],
        Kind::Collision => [176, 186, 196],
        Kind::HeroCollision => [70, 130, 255],
    }
}

/// Neighbouring numbers get hues far apart.
pub fn distinct(number: usize) -> Rgb {
    const GOLDEN_RATIO: f64 = 0.618_033_988_75;
    let hue = (number as f64 * GOLDEN_RATIO).fract() as f32;
    let pure =
        (((hue + Vec3::new(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract() * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
    bytes(Vec3::ONE.lerp(pure, 0.62) * (245.0 - 30.0 * (number % 3) as f32))
}

/// Starting with cyan, which few levels are full of.
pub fn of_mark(number: usize) -> Rgb {
    distinct(number + 4)
}

pub fn of_chunk(chunk: u8) -> Rgb {
    distinct(usize::from(chunk) + 1)
}

/// By the surface bits of a collision type. Ordinary ground is grey, so that the rest stands out.
pub fn of_surface(surface: u8) -> Rgb {
    match surface & 0x1F {
        0x1F => of_kind(Kind::Collision),
        special => distinct(usize::from(special) + 1),
    }
}

/// The stops of [`of_slope`], by degrees from level.
pub const SLOPES: [(f32, Rgb); 5] = [
    (0.0, [90, 200, 110]),
    (45.0, [240, 220, 70]),
    (90.0, [230, 80, 60]),
    (110.0, [150, 90, 200]),
    (180.0, [80, 120, 240]),
];

pub fn of_slope(normal: Vec3) -> Rgb {
    let degrees = normal.z.clamp(-1.0, 1.0).acos().to_degrees();
    let below = SLOPES.iter().rposition(|&(stop, _)| stop <= degrees).unwrap_or(0).min(SLOPES.len() - 2);
    let [(from, low), (to, high)] =
        [below, below + 1].map(|stop| (SLOPES[stop].0, Vec3::from_array(SLOPES[stop].1.map(f32::from))));
    bytes(low.lerp(high, (degrees - from) / (to - from)))
}

pub fn of_flaw(kind: FlawKind) -> Rgb {
    match kind {
        FlawKind::Crack => [255, 60, 60],
        FlawKind::OpenEdge => [255, 200, 40],
        FlawKind::FlippedFace => [255, 80, 255],
        FlawKind::FloorNotSolid => [60, 255, 220],
        FlawKind::WallNotSolid => [90, 160, 255],
    }
}

/// From dark blue at 0 to yellow at 1. It grows lighter all the way, so it reads without colour vision too.
pub fn heat(share: f32) -> Rgb {
    const STOPS: [Rgb; 5] = [[48, 44, 128], [40, 116, 178], [48, 174, 150], [158, 208, 84], [255, 232, 72]];
    let along = share.clamp(0.0, 1.0) * 4.0;
    let below = (along as usize).min(3);
    let [low, high] = [below, below + 1].map(|stop| Vec3::from_array(STOPS[stop].map(f32::from)));
    bytes(low.lerp(high, along - below as f32))
}

pub fn scaled(colour: Rgb, by: f32) -> Rgb {
    colour.map(|channel| (f32::from(channel) * by) as u8)
}

fn bytes(colour: Vec3) -> Rgb {
    colour.to_array().map(|channel| channel as u8)
}
