//! Every material of the demo, painted from patterns.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, ivec2, vec2};
use racview::internal::format::material::{Blend, Material, Paint};
use racview_pack::Texture;

use crate::pattern::{clouds, courses, gradient, hash, noise, picture, rgb, smooth, stones};
use crate::sky;

/// Textures are painted this dark and lit that much brighter, which makes the steps between stored colours finer.
pub const DIMMING: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Tex {
    Rock,
    Sand,
    Paving,
    Plaster,
    Masonry,
    Wood,
    Bark,
    Glaze,
    RoofTile,
    Clay,
    Brass,
    Enamel,
    Iron,
    RedCloth,
    BlueCloth,
    Water,
    Door,
    Window,
    Shutters,
    Crate,
    Rug,
    Fruit,
    Paper,
    Pane,
    Halo,
    Bunting,
    Frond,
    Grass,
    Leaves,
    Blossom,
    Clouds,
    Planet,
}

impl Tex {
    /// World units to one repeat, or `None` for a picture that is stretched to fit.
    pub fn span(self) -> Option<f32> {
        match self {
            Self::Rock => Some(22.0),
            Self::Sand | Self::Water => Some(9.0),
            Self::Paving => Some(7.0),
            Self::Plaster | Self::Masonry => Some(5.0),
            Self::Glaze | Self::RoofTile | Self::Wood | Self::Iron | Self::Fruit | Self::Bunting => Some(2.5),
            Self::Bark | Self::Clay | Self::Brass | Self::Enamel | Self::RedCloth | Self::BlueCloth => Some(2.0),
            _ => None,
        }
    }

    pub fn material(self) -> Material {
        let blend = if self == Self::Halo { Blend::AddByAlpha } else { Blend::Alpha };
        Material { paint: Paint::Slot(self as u16), clamp: [self.span().is_none(); 2], blend }
    }

    pub fn paint(self) -> Texture {
        match self {
            Self::Rock => relief(256, rock),
            Self::Sand => relief(128, sand),
            Self::Paving => relief(256, paving),
            Self::Plaster => relief(128, plaster),
            Self::Masonry => relief(128, |at| masonry(at, 0xe0b68a)),
            Self::Wood => relief(64, |at| planks(at, 6.0, 0x96653f)),
            Self::Bark => relief(32, |at| {
                let ring = (at.y * 5.0 + 0.5 * noise(at, [6, 5], 1)).rem_euclid(1.0);
                (rgb(0xa07a55) * (1.1 - 0.4 * ring), -0.3 * ring)
            }),
            Self::Glaze => relief(64, |at| scales(at, 0x1f9a9a, 0x58cdb8)),
            Self::RoofTile => relief(64, |at| scales(at, 0xb8492f, 0xe07a48)),
            Self::Clay => relief(32, |at| (rgb(0xd07a4a) * (1.0 + 0.2 * clouds(at, [2, 8], 3)), 0.0)),
            Self::Brass => relief(32, |at| (rgb(0xe8b048) * (1.0 + 0.35 * clouds(at, [6, 1], 4)), 0.0)),
            Self::Enamel => relief(64, |at| plates(at, 0xf4ecdc)),
            Self::Iron => relief(64, |at| plates(at, 0x4c5668)),
            Self::RedCloth => relief(64, |at| stripes(at, 0xd8402f)),
            Self::BlueCloth => relief(64, |at| stripes(at, 0x1f7f9c)),
            Self::Water => relief(128, water),
            Self::Door => arched(|at| planks(at, 6.0, 0x1f8088).0 * if (at.y * 3.0).fract() < 0.1 { 0.5 } else { 1.0 }),
            Self::Window => arched(|at| {
                let is_bar = (at.x - 0.5).abs() < 0.03 || (at.y - 0.5).abs() < 0.02;
                if is_bar { rgb(0x5a3020) } else { gradient(&[(0.1, 0xff9a38), (0.8, 0xffe9a0)], at.y) }
            }),
            Self::Shutters => arched(|at| {
                rgb(0x2a78a0)
                    * (0.55 + 0.6 * (at.y * 12.0).fract())
                    * (0.4 + 0.6 * smooth(0.0, 0.04, (at.x - 0.5).abs()))
            }),
            Self::Crate => relief(64, |at| {
                let brace = (0.14 - at.min(1.0 - at).min_element()).max(0.09 - (at.x - at.y).abs());
                (planks(at, 5.0, 0xc08c55).0 * (0.7 + 0.35 * smooth(-0.02, 0.01, brace)), smooth(-0.02, 0.01, brace))
            }),
            Self::Rug => relief(64, |at| {
                let (from_middle, dyes) = ((at - 0.5).abs(), [0xb02a38, 0xf0c060, 0x24507c, 0xb02a38, 0xf4e4c4]);
                let band = if from_middle.max_element() > 0.38 {
                    from_middle.max_element() * 22.0
                } else {
                    from_middle.element_sum() * 13.0
                };
                (rgb(dyes[band as usize % 5]), 0.0)
            }),
            Self::Fruit => relief(64, |at| {
                let fruit = stones(at, [9, 9], 5);
                let colour = gradient(&[(0.0, 0xe04020), (0.6, 0xffa020), (1.0, 0xb8d040)], fruit.tone);
                (colour * (0.35 + 0.75 * smooth(0.0, 0.2, fruit.edge)), fruit.edge)
            }),
            Self::Paper => picture([32, 32], |at| {
                let ribs = 0.92 + 0.08 * (at.x * TAU * 8.0).cos();
                (gradient(&[(0.0, 0xe85a28), (0.5, 0xffe8a0), (1.0, 0xe85a28)], at.y) * ribs).extend(1.0)
            }),
            Self::Pane => {
                picture([32, 32], |at| rgb(0x9adce8).extend(0.22 + 0.2 * smooth(0.3, 0.0, (at.x - at.y).abs())))
            }
            Self::Halo => picture([64, 64], |at| {
                rgb(0xffb060).extend(smooth(0.5, 0.0, at.distance(Vec2::splat(0.5))).powi(3) * 0.7)
            }),
            Self::Bunting => picture([128, 32], |at| {
                let dye = [0xe8402f, 0xffc83c, 0x28a8b0, 0xf8f0e0][(at.x * 4.0) as usize];
                let is_cloth = ((at.x * 4.0).fract() - 0.5).abs() < 0.42 * (1.0 - at.y) || at.y < 0.07;
                (rgb(dye) * DIMMING).extend(f32::from(is_cloth))
            }),
            Self::Frond => picture([64, 128], frond),
            Self::Grass => picture([64, 64], grass),
            Self::Leaves => picture([128, 128], |at| foliage(at, 0.0)),
            Self::Blossom => picture([128, 128], |at| foliage(at, 0.62)),
            Self::Clouds => picture([512, 128], sky::cloud_band),
            Self::Planet => picture([256, 256], sky::planet),
        }
    }
}

/// A surface given as colour and height, lit from the top left.
fn relief(side: usize, surface: impl Fn(Vec2) -> (Vec3, f32)) -> Texture {
    picture([side; 2], |at| {
        let (colour, height) = surface(at);
        let slope = height - surface((at - vec2(0.4, 1.0) / side as f32).rem_euclid(Vec2::ONE)).1;
        // Steps this fine do not show on a rough surface, and they save a quarter of its bytes.
        ((colour * (1.0 + (0.5 * slope).clamp(-0.3, 0.22)) * DIMMING * 48.0).round() / 48.0).extend(1.0)
    })
}

/// Beds of sandstone of uneven thickness, broken by joints and streaked by rain.
fn rock(at: Vec2) -> (Vec3, f32) {
    let level = at.y + 0.022 * clouds(at, [3, 4], 10) + 0.07 * noise(at, [1, 7], 15);
    let (bed, within) = (((level * 14.0).floor() as i32).rem_euclid(14), (level * 14.0).rem_euclid(1.0));
    let block = stones(vec2(at.x + 0.02 * clouds(at, [4, 16], 20), (bed as f32 + 0.3 * within) / 14.0), [9, 14], 25);
    let ledge = smooth(-0.25, 0.2, noise(at, [5, 9], 28));
    let height = ledge * smooth(0.0, 0.2, within.min(1.0 - within))
        + 0.3 * smooth(0.0, 0.06, block.edge)
        + clouds(at, [10, 36], 30);
    let tone = 0.5 * hash(ivec2(bed, 0), 35) + 0.2 * block.tone + 0.15 + 0.4 * clouds(at, [2, 40], 40);
    let colour = gradient(&[(0.0, 0xc4764e), (0.5, 0xdc9868), (1.0, 0xf0bf90)], tone);
    (colour * (1.0 + 0.12 * clouds(at, [20, 2], 45)) * (1.0 - 0.16 * ledge * smooth(0.7, 1.0, within)), 0.5 * height)
}

fn sand(at: Vec2) -> (Vec3, f32) {
    let ripple = ((at.y * 11.0 + at.x * 3.0 + 1.6 * clouds(at, [3, 3], 50)) * TAU).sin()
        * smooth(-0.3, 0.3, noise(at, [3, 3], 54));
    let pebble = stones(at, [22, 22], 55);
    let lump = smooth(0.18, 0.3, pebble.edge) * f32::from(pebble.tone > 0.94);
    (
        rgb(0xe6ac78) * (1.0 + 0.07 * clouds(at, [8, 8], 60) - 0.14 * lump),
        0.11 * ripple + 0.5 * lump + 0.1 * noise(at, [64, 64], 64),
    )
}

fn paving(at: Vec2) -> (Vec3, f32) {
    let stone = stones(at + 0.012 * vec2(clouds(at, [8, 8], 65), clouds(at, [8, 8], 70)), [9, 9], 75);
    let colour = gradient(&[(0.0, 0xcfa585), (0.5, 0xe4bc92), (1.0, 0xeed2ac)], stone.tone)
        * (1.0 + 0.1 * clouds(at, [12, 12], 80));
    (
        rgb(0xb5855f).lerp(colour, smooth(0.01, 0.05, stone.edge)),
        0.6 * smooth(0.0, 0.1, stone.edge) + 0.2 * clouds(at, [16, 16], 85),
    )
}

fn masonry(at: Vec2, colour: u32) -> (Vec3, f32) {
    let block = courses(at, [4, 8], 90);
    let edge = block.edge + 0.06 * clouds(at, [12, 12], 91);
    let tone = (0.86 + 0.22 * block.tone + 0.12 * clouds(at, [6, 10], 95)) * (0.72 + 0.28 * smooth(0.0, 0.08, edge));
    (rgb(colour) * tone, 0.5 * smooth(0.0, 0.16, edge) + 0.25 * clouds(at, [14, 14], 99))
}

/// Limewash, fallen away here and there from the brick.
fn plaster(at: Vec2) -> (Vec3, f32) {
    let coat = smooth(0.5, 0.47, clouds(at, [3, 3], 104));
    let (brick, bricks) = masonry(at * 2.0, 0xf0c8a4);
    let wash = rgb(0xfcecd4) * (0.97 + 0.06 * clouds(at, [3, 3], 107) + 0.04 * clouds(at, [14, 2], 111));
    (brick.lerp(wash, coat), 0.3 * coat + 0.5 * (1.0 - coat) * bricks + 0.16 * clouds(at, [12, 12], 115))
}

fn planks(at: Vec2, count: f32, colour: u32) -> (Vec3, f32) {
    let (plank, across) = ((at.x * count) as i32, (at.x * count).fract());
    let tone = 0.85 + 0.25 * hash(ivec2(plank, 0), 120) + 0.3 * clouds(at, [24, 2], 121 + plank);
    (rgb(colour) * tone * (0.6 + 0.4 * smooth(0.0, 0.18, across)), 0.0)
}

fn scales(at: Vec2, dark: u32, light: u32) -> (Vec3, f32) {
    let row = (at.y * 6.0).floor();
    let point = vec2(at.x * 6.0 + row * 0.5, at.y * 6.0);
    let lip = point.y.fract() + 1.3 * (point.x.fract() - 0.5).powi(2);
    let tone = hash(point.as_ivec2().rem_euclid(ivec2(6, 6)), 130);
    (rgb(dark).lerp(rgb(light), 0.5 * tone + 0.4 * lip) * (1.0 - 0.4 * smooth(0.85, 1.05, lip)), 0.0)
}

fn plates(at: Vec2, colour: u32) -> (Vec3, f32) {
    let plate = courses(at, [2, 2], 135);
    let is_rivet = (0.06..0.1).contains(&plate.edge) && ((at * 16.0).fract() - 0.5).length() < 0.3;
    (
        rgb(colour) * (0.94 + 0.08 * plate.tone + 0.08 * clouds(at, [4, 4], 136)),
        0.4 * smooth(0.0, 0.04, plate.edge) + 0.3 * f32::from(is_rivet),
    )
}

fn stripes(at: Vec2, dye: u32) -> (Vec3, f32) {
    let colour = rgb(dye).lerp(rgb(0xfaeed8), smooth(-0.15, 0.15, (at.x * 2.0 * TAU).sin()));
    (colour * (0.97 + 0.08 * clouds(at, [8, 2], 140)), 0.0)
}

fn water(at: Vec2) -> (Vec3, f32) {
    let wave = stones(at + 0.07 * vec2(clouds(at, [4, 4], 145), clouds(at, [4, 4], 150)), [5, 8], 155);
    let glint = smooth(0.09, 0.0, wave.edge) * smooth(-0.3, 0.4, noise(at, [4, 4], 158));
    ((rgb(0x38b4c0) * (1.0 + 0.16 * clouds(at, [3, 7], 160))).lerp(rgb(0xd8fff4), 0.5 * glint), 0.0)
}

/// A round-headed opening in a stone surround.
fn arched(filling: impl Fn(Vec2) -> Vec3) -> Texture {
    picture([64, 128], |at| {
        let radius = vec2(at.x - 0.5, (0.3 - at.y).max(0.0) / 0.6).length();
        let surround = masonry(at * vec2(0.5, 1.0), 0xdcae80).0 * DIMMING;
        let inside = filling(at) * (0.45 + 0.55 * smooth(0.38, 0.28, radius));
        inside.lerp(surround, smooth(0.36, 0.38, radius)).extend(f32::from(radius < 0.49))
    })
}

fn frond(at: Vec2) -> Vec4 {
    let (side, along) = ((at.x - 0.5).abs(), 1.0 - at.y);
    let leaflet = ((along - 0.35 * side) * 17.0).rem_euclid(1.0);
    let reach = side / (0.5 * (PI * along.powf(0.7)).sin().max(0.01).sqrt());
    let colour = gradient(&[(0.0, 0xb8c850), (0.12, 0x3f8a3c), (1.0, 0x8cbc48)], reach) * (0.8 + 0.3 * leaflet);
    (colour * DIMMING).extend(f32::from(side < 0.02 || leaflet < 1.15 * (1.0 - reach.powi(2))))
}

fn grass(at: Vec2) -> Vec4 {
    let up = 1.0 - at.y;
    let is_blade = |blade: i32| {
        let (lean, height) = (blade as f32 / 14.0 - 0.5, 0.55 + 0.45 * hash(ivec2(blade, 0), 165));
        (at.x - 0.5 - lean * (0.25 + 0.7 * up * up / height)).abs() < 0.028 * (1.0 - up / height)
    };
    (gradient(&[(0.0, 0x4c7434), (0.5, 0x98ac48), (1.0, 0xecd880)], up) * DIMMING)
        .extend(f32::from((0..15).any(is_blade)))
}

/// A round spray of leaves, of which a share are petals.
fn foliage(at: Vec2, flowers: f32) -> Vec4 {
    let leaf = stones(at, [17, 17], 170);
    let reach = at.distance(Vec2::splat(0.5)) + 0.16 * noise(at, [6, 6], 173);
    let is_petal = leaf.tone * 0.6 + 0.2 + 0.7 * noise(at, [5, 5], 174) < flowers - 0.02;
    let [dark, light] = if is_petal { [0xc82878, 0xff78b0] } else { [0x2c6c3c, 0x90bc50] };
    let colour = rgb(dark).lerp(rgb(light), 0.55 * leaf.tone + 0.45 * (1.0 - at.y))
        * (0.65 + 0.45 * smooth(0.0, 0.25, leaf.edge));
    (colour * DIMMING).extend(f32::from(leaf.edge > (reach - 0.3) * 1.7 && reach < 0.46))
}

/// The sunset as a mirror ball sees it.
pub fn chrome_map() -> Texture {
    let bands =
        [(0.0, 0x5a60b8), (0.3, 0xd890b0), (0.48, 0xfff0c8), (0.52, 0x60302c), (0.75, 0xc07850), (1.0, 0xf0c090)];
    picture([128; 2], |at| gradient(&bands, at.y + 0.06 * clouds(at, [5, 2], 180)).extend(0.7))
}

pub fn glass_map() -> Texture {
    picture([64; 2], |at| {
        let shine =
            smooth(0.2, 0.05, at.distance(vec2(0.33, 0.3))) + 0.7 * smooth(0.36, 0.5, at.distance(Vec2::splat(0.5)));
        rgb(0xfff0e0).extend(0.08 + 0.55 * shine.min(1.0))
    })
}
