//! The showcase: a town in four hollows of a mesa, joined by a gorge, a slot and two tunnels.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use anyhow::Result;
use fastrand::Rng;
use glam::{IVec3, Vec2, Vec3, ivec3, vec2, vec3};
use racview::internal::format::occlusion::cell_bounds;
use racview_pack::Level;

use crate::actors::Actor;
use crate::builder::{Builder, placed};
use crate::land::{self, Course, FLOOR, GARDENS, HARBOUR, Land, OLD_TOWN, PASSAGES, RIVER, TUNNELS, WATER, WORKS};
use crate::pattern::rgb;
use crate::plants::Plant;
use crate::ties::{BAY, HOUSES, Prop, house_class};
use crate::{Quality, gameplay, light, reef, terrain, tour};

pub const NUMBER: u32 = 1;
/// RAC4 parks no ship of its own accord, so this one is an ordinary moby at the place that the settings give.
const SHIP: Vec2 = vec2(128.0, 90.0);
const SHIP_TURN: f32 = 2.2;
const SHIP_HOVER: f32 = 1.4;
const LIMEWASH: [u32; 7] = [0xffffff, 0xffffff, 0xffffff, 0xffe0a8, 0xffc8b8, 0xd0e8f0, 0xfff0d0];

struct Town<'a> {
    builder: Builder,
    land: &'a Land,
    rng: Rng,
    /// Circles that are built on, or kept clear.
    taken: Vec<(Vec2, f32)>,
    /// Where each house stands, and the way it faces.
    houses: Vec<(Vec3, Vec2)>,
}

pub fn level(seed: u64, quality: Quality) -> Result<Level> {
    let land = Land::new(seed);
    let mut town = Town {
        builder: Builder::new(NUMBER, seed),
        land: &land,
        rng: Rng::with_seed(seed),
        taken: Vec::new(),
        houses: Vec::new(),
    };
    town.builder.level.terrain = terrain::fragments(&land);
    town.builder.level.collision = vec![terrain::collision(&land)];
    town.keep_views_clear();

    town.harbour();
    town.other_quarters();
    town.tunnels();
    town.passages();
    town.houses();
    town.street_life();
    town.plants();
    gameplay::add(&mut town.builder, &mut town.rng);
    crate::water::add(&mut town.builder);
    // These come last, so that no earlier object changes its index or its place.
    town.builder.actor(Actor::Ship, land.ground(SHIP) + Vec3::Z * SHIP_HOVER, SHIP_TURN);
    town.builder.level.settings.ship = Some((land.ground(SHIP), SHIP_TURN));
    reef::add(&mut town.builder, &land);
    light::bake(&mut town.builder, quality.light_samples, |point, normal| land.tint(point, normal))?;
    town.builder.bake(&cells(&land), quality.occlusion)?;
    Ok(town.builder.level)
}

/// Wherever a camera that follows a player could be: up to 16 units over the streets, and 8 over the terraces.
fn cells(land: &Land) -> Vec<IVec3> {
    let all = (5..10).flat_map(|z| (14..72).flat_map(move |y| (6..74).map(move |x| ivec3(x, y, z))));
    let is_reachable = |cell: &IVec3| {
        let centre = cell_bounds(*cell).centre();
        let flat = centre.truncate();
        let in_tunnel = land::outside(&TUNNELS, flat) < 1.5 && cell.z < 7;
        let in_town = land::outside_canyon(flat) < 6.0 && flat.x + flat.y > 156.0;
        (in_tunnel || in_town) && land.rock(centre) < 1.5 && (cell.z < 9 || land.rock(centre - Vec3::Z * 8.0) > 0.0)
    };
    all.filter(is_reachable).collect()
}

/// The turn that makes a model's front face this way.
fn facing(direction: Vec2) -> f32 {
    direction.to_angle() + FRAC_PI_2
}

/// A point and the way ahead, for each unit along a course.
fn walk(course: Course) -> Vec<(Vec2, Vec2)> {
    let leg = |pair: &[(f32, f32, f32)]| {
        let [from, to] = [pair[0], pair[1]].map(|(x, y, _)| vec2(x, y));
        let (along, length) = (to - from).normalize_and_length();
        (0..length as usize).map(move |step| (from + along * step as f32, along))
    };
    course.windows(2).flat_map(leg).collect()
}

impl Town<'_> {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    fn is_free(&self, point: Vec2, radius: f32) -> bool {
        self.taken.iter().all(|&(centre, other)| centre.distance(point) > radius + other)
    }

    fn build(&mut self, prop: Prop, point: Vec2, turn: f32, radius: f32) -> Vec3 {
        let position = self.land.ground(point);
        self.taken.push((point, radius));
        self.builder.prop(prop, position, turn);
        position
    }

    fn keep_views_clear(&mut self) {
        for stop in tour::STOPS
            .iter()
            .filter(|stop| stop.clears_its_way)
            .filter(|stop| stop.level == NUMBER && stop.eye[2] < 30.0)
        {
            let [eye, target] = [stop.eye, stop.look_at].map(|point| vec2(point[0], point[1]));
            self.taken.extend([0.0, 4.0, 8.0].map(|ahead| (eye.move_towards(target, ahead), 2.5)));
        }
    }

    /// A fountain with stalls around it, and flags strung between lamp posts.
    fn square(&mut self, centre: Vec2, radius: f32, stalls: &[f32]) {
        let middle = self.build(Prop::Fountain, centre, 0.0, radius - 1.0);
        self.builder.actor(Actor::Orrery, middle + Vec3::Z * 3.9, 0.0);
        for (number, &angle) in stalls.iter().enumerate() {
            let out = Vec2::from_angle(angle);
            let stall =
                self.build([Prop::RedStall, Prop::BlueStall][number % 2], centre + out * radius, facing(-out), 2.2);
            self.builder.actor(
                Actor::Robot,
                stall - (out * 2.6 + out.perp()).extend(0.0),
                facing(-out) + self.rng.f32() - 0.5,
            );
        }
        let corners = [0.6, 2.2, 3.8, 5.4].map(Vec2::from_angle);
        let posts = corners
            .map(|out| self.build(Prop::LampPost, centre + out * (radius - 2.2), facing(-out), 0.5) + Vec3::Z * 3.9);
        for i in 0..4 {
            self.builder.garland(posts[i], posts[(i + 1) % 4]);
        }
    }

    fn windmill(&mut self, point: Vec2) {
        let foot = self.build(Prop::Mast, point, -0.7, 2.0);
        let scale = self.between(0.85, 1.0);
        self.builder.actor(Actor::Rotor, foot + vec3(-0.85, -1.0, 12.0), -0.7).scale = scale;
    }

    fn harbour(&mut self) {
        let rock = self.land.ground(vec2(180.0, 147.0));
        self.builder.tie(Prop::Lighthouse as i32, placed(rock, 0.0, 1.2), Vec3::ONE);
        self.taken.push((rock.truncate(), 5.0));
        self.build(Prop::Rotunda, vec2(124.0, 152.0), 0.3, 8.0);
        self.build(Prop::BellTower, vec2(159.0, 150.0), -0.5, 3.0);
        self.square(vec2(148.0, 112.0), 8.0, &[0.2, 1.2, 5.0]);
        for (point, turn) in [(vec2(135.0, 126.0), -0.25), (vec2(148.0, 161.0), -0.5)] {
            self.builder.prop(Prop::Footbridge, point.extend(FLOOR), turn);
            self.taken.extend([-9.0, 9.0].map(|end| (point + Vec2::from_angle(turn) * end, 3.0)));
        }
        for bay in -3..=3 {
            self.builder.prop(Prop::Aqueduct, vec3(154.0 + BAY * bay as f32, 178.0, FLOOR + 31.0), 0.0);
        }
        for (point, turn) in [(vec2(151.5, 128.0), -1.35), (vec2(116.0, 129.5), 0.0)] {
            self.builder.prop(Prop::Stairs, point.extend(FLOOR), turn);
            self.taken.extend([1.0, 5.0, 9.0].map(|along| (point + Vec2::from_angle(turn).perp() * along, 1.8)));
        }
        for (x, y, turn) in [(127.5, 111.0, 2.9), (108.0, 88.0, 0.1), (95.0, 76.0, 1.0), (141.0, 147.0, 1.1)] {
            self.builder.prop(Prop::Boat, vec3(x, y, WATER), turn);
        }
        // The foreground of the first view.
        for (x, y, turn, size) in [(138.0, 97.0, 0.6, 1.15), (114.0, 111.0, 2.8, 1.2), (111.0, 109.0, 3.6, 0.9)] {
            let ground = self.land.ground(vec2(x, y));
            self.builder.plant(Plant::Palm, ground, turn, size);
            self.builder.plant(Plant::Bougainvillea, ground + vec3(-0.9, -0.7, 0.0), turn, 0.8);
            self.builder.plant(Plant::Fern, ground + vec3(0.6, -1.2, 0.0), turn, 1.0);
            self.taken.push((ground.truncate(), 1.0));
        }
        self.build(Prop::Barrels, vec2(133.5, 101.5), 0.4, 1.5);
        self.build(Prop::Jars, vec2(135.5, 100.0), 2.0, 1.0);
        self.builder.actor(Actor::Robot, vec3(134.0, 105.0, FLOOR), -0.7);
        // Lamps along both banks.
        for leg in RIVER[..5].windows(2) {
            let (from, to) = (Vec3::from(leg[0]), Vec3::from(leg[1]));
            let across = (to - from).truncate().normalize().perp();
            for (part, side) in [(0.25, 1.0), (0.25, -1.0), (0.75, 1.0), (0.75, -1.0)] {
                let bank = from.lerp(to, part);
                let point = bank.truncate() + across * side * (bank.z + 2.6);
                if self.is_free(point, 0.5) {
                    self.build(Prop::LampPost, point, facing(-across * side), 0.6);
                }
            }
        }
        for point in [vec2(86.0, 156.0), vec2(76.0, 136.0), vec2(208.0, 92.0)] {
            self.windmill(point);
        }
        self.builder.actor(Actor::Airship, vec3(170.0, 116.0, 54.0), 0.75);
        self.builder.actor(Actor::Birds, vec3(132.0, 140.0, 44.0), 0.0);
        self.taken.extend([
            (vec2(112.0, 76.0), 14.0),
            (vec2(128.0, 86.0), 8.0),
            (vec2(139.0, 99.0), 7.0),
            (vec2(127.0, 137.0), 6.0),
        ]);
    }

    fn other_quarters(&mut self) {
        self.square(vec2(80.0, 214.0), 8.0, &[1.4, 2.9, 4.4]);
        self.build(Prop::BellTower, vec2(68.0, 229.0), 0.4, 3.0);
        self.build(Prop::Rotunda, vec2(54.0, 198.0), 0.0, 8.0);
        self.builder.prop(Prop::Gate, vec3(111.0, 234.0, FLOOR), facing(vec2(-0.92, -0.38)));
        self.taken.extend([(vec2(108.0, 233.0), 5.0), (vec2(99.0, 227.0), 3.0), (vec2(92.0, 221.0), 3.0)]);

        for (point, size) in [(vec2(252.0, 104.0), 1.25), (vec2(241.0, 148.0), 0.9)] {
            let ground = self.land.ground(point);
            self.builder.actor(Actor::Glasshouse, ground, 0.0).scale = size;
            self.builder.plant(Plant::Palm, ground, 1.0, 0.55 * size);
            for out in (0..7).map(|i| Vec2::from_angle(i as f32 * 0.9) * 3.5 * size) {
                let plant = if self.rng.bool() { Plant::Bougainvillea } else { Plant::Fern };
                self.builder.plant(plant, ground + out.extend(0.0), out.x, 1.0);
            }
            self.builder.lamps.push(ground + Vec3::Z * 2.5);
            self.taken.push((point, 6.5 * size));
        }
        self.build(Prop::Obelisk, vec2(254.0, 120.0), 0.3, 2.0);
        self.builder.actor(Actor::Robot, vec3(238.0, 114.0, FLOOR), -1.2);
        self.builder.actor(Actor::Birds, vec3(248.0, 126.0, 40.0), 2.0);
        self.taken.extend([(vec2(234.0, 116.0), 6.0), (vec2(256.0, 162.0), 5.0)]);

        let pad = self.build(Prop::LandingPad, vec2(218.0, 238.0), 0.0, 10.0);
        self.builder.actor(Actor::Airship, pad + Vec3::Z * 7.4, -0.5);
        self.builder.lamps.push(pad + Vec3::Z * 3.0);
        self.build(Prop::WaterTower, vec2(206.0, 258.0), 0.3, 3.0);
        self.build(Prop::WaterTower, vec2(243.0, 240.0), 0.9, 3.0);
        self.build(Prop::Storehouse, vec2(204.0, 230.0), 2.2, 4.0);
        for number in 0..12 {
            let stack = pad + (Vec2::from_angle((number / 2) as f32 * 0.23 + 3.0) * 9.8).extend((number % 2) as f32);
            self.builder.actor(Actor::Crate, stack, self.rng.f32());
        }
        self.builder.actor(Actor::Robot, pad + vec3(-4.0, -3.0, 0.8), -1.0);
        self.taken.extend([(vec2(236.0, 216.0), 5.0), (vec2(198.0, 246.0), 4.0)]);
        self.windmill(vec2(180.0, 268.0));
    }

    /// A gate at each mouth, and lamps inside.
    fn tunnels(&mut self) {
        for tunnel in TUNNELS {
            let path = walk(tunnel);
            self.taken.extend(path.iter().step_by(4).map(|&(point, _)| (point, 4.0)));
            let roofed: Vec<_> =
                path.iter().filter(|(point, _)| self.land.rock(point.extend(FLOOR + 8.0)) > -1.5).collect();
            for &&(point, along) in [roofed.get(3), roofed.iter().nth_back(3)].iter().flatten().copied() {
                self.builder.prop(Prop::Gate, point.extend(FLOOR), facing(along));
            }
            for (number, &&(point, along)) in roofed.iter().skip(9).step_by(9).enumerate() {
                let side = along.perp() * [3.2, -3.2][number % 2];
                self.builder.prop(Prop::LampPost, (point + side).extend(FLOOR), facing(-side));
                self.builder.prop([Prop::Barrels, Prop::Jars][number % 2], (point - side).extend(FLOOR), point.x);
            }
        }
    }

    /// Lamps and flags lead through the gorge and the slot, and lamps ring the pond.
    fn passages(&mut self) {
        let stops = PASSAGES[1..].iter().flat_map(|passage| walk(passage).into_iter().step_by(10));
        for (number, (point, along)) in stops.enumerate() {
            let side = along.perp() * [2.6, -2.6][number % 2];
            if land::outside_town(point) > 0.0
                && land::outside_water(point + side) > 2.0
                && self.land.ground(point + side).z < FLOOR + 2.0
            {
                let foot = self.build(Prop::LampPost, point + side, facing(-side), 0.6);
                self.builder.plant(
                    [Plant::Fern, Plant::Bougainvillea][number % 2],
                    foot + along.extend(0.0),
                    point.x,
                    0.9,
                );
                let is_wall = |end: &Vec3| self.land.rock(*end) > 0.0;
                let wall = |way: f32| {
                    (1..7u8).map(|step| (point + side * way * f32::from(step)).extend(FLOOR + 7.0)).find(is_wall)
                };
                if let (Some(from), Some(to)) = (wall(1.0), wall(-1.0)) {
                    self.builder.garland(from, to);
                }
            }
        }
        for (number, out) in (0..9u8).map(|i| Vec2::from_angle(f32::from(i) * 0.7)).enumerate() {
            let point = vec2(246.5, 127.5) + out * 13.0;
            match number % 3 {
                _ if !self.is_free(point, 0.5) => {}
                0 => self.builder.plant(Plant::Palm, self.land.ground(point), out.to_angle() + PI, 1.2),
                _ => {
                    self.build(Prop::LampPost, point, facing(-out), 0.6);
                }
            }
        }
    }

    fn anywhere(&mut self) -> Vec2 {
        vec2(self.between(24.0, 296.0), self.between(40.0, 290.0))
    }

    /// The ground at a point, if it is level that far around.
    fn level_ground(&self, point: Vec2, radius: f32, drop: f32) -> Option<Vec3> {
        let middle = self.land.ground(point);
        let is_level = |i: u8| {
            (-drop..0.9)
                .contains(&(self.land.ground(point + Vec2::from_angle(f32::from(i) * TAU / 6.0) * radius).z - middle.z))
        };
        (0..6).all(is_level).then_some(middle)
    }

    /// Sites are tried from the cliffs inwards, so the houses back onto the rock and leave the middle open.
    fn houses(&mut self) {
        let mut sites: Vec<Vec2> = (0..60_000).map(|_| self.anywhere()).collect();
        sites.retain(|&site| {
            land::outside_town(site) < 24.0 && land::outside_water(site) > 8.0 && land::outside(&[GARDENS], site) > -9.0
        });
        sites.sort_by(|&a, &b| land::outside_town(b).total_cmp(&land::outside_town(a)));
        for site in sites {
            if !self.is_free(site, 4.0) {
                continue;
            }
            let Some(ground) = self.level_ground(site, 3.0, 6.5).filter(|ground| ground.z < FLOOR + 13.0) else {
                continue;
            };
            if land::outside_town(site) > 2.0 && ground.z < FLOOR + 4.0 {
                continue;
            }
            let middles = [HARBOUR, OLD_TOWN, GARDENS, WORKS].map(|quarter| land::nearest(quarter, site));
            let middle = middles.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(site, |(_, middle)| middle);
            let front = (middle - site).normalize_or(Vec2::X);
            let (class, tint) =
                (house_class(self.rng.usize(..HOUSES)), rgb(LIMEWASH[self.rng.usize(..LIMEWASH.len())]));
            self.builder.tie(class, placed(ground, facing(front), 1.0), tint);
            self.taken.push((site, 4.0));
            self.houses.push((ground, front));
        }
    }

    /// What people leave by their doors, and the lines that they string between their houses.
    fn street_life(&mut self) {
        for (number, (house, front)) in self.houses.clone().into_iter().enumerate() {
            let beside = |out: f32, side: f32| house.truncate() + front * out + front.perp() * side;
            let choices =
                [Prop::Jars, Prop::Barrels, Prop::Bench, Prop::LampPost, Prop::Jars, Prop::LampPost, Prop::Pergola];
            for side in [-2.8, 2.8] {
                let prop = choices[self.rng.usize(..choices.len())];
                let point = beside(if prop == Prop::Pergola { 6.0 } else { 4.5 }, side);
                if self.is_free(point, 0.4) && self.level_ground(point, 1.2, 0.4).is_some() {
                    self.build(prop, point, facing(front), 0.9);
                }
            }
            // A climber up one corner.
            if number % 2 == 0 {
                let side = [-3.1, 3.1][self.rng.usize(..2)];
                for step in 0..3u8 {
                    let up = f32::from(step);
                    self.builder.plant(
                        Plant::Bougainvillea,
                        beside(2.9, side * (1.0 - 0.08 * up * up)).extend(house.z + 1.4 * up),
                        up + house.x,
                        0.8 + 0.12 * up,
                    );
                }
            }
            let is_opposite = |(other, _): &&(Vec3, Vec2)| {
                let gap = *other - house;
                (11.0..19.0).contains(&gap.length()) && gap.z.abs() < 1.0 && gap.truncate().normalize().dot(front) > 0.5
            };
            if let Some(&(other, _)) = self.houses.iter().find(is_opposite) {
                let inset = (other - house).normalize() * 2.5;
                self.builder.garland(house + inset + Vec3::Z * 3.7, other - inset + Vec3::Z * 3.7);
            }
        }
    }

    fn plants(&mut self) {
        for _ in 0..26_000 {
            let (point, turn, size) = (self.anywhere(), self.between(0.0, 2.0 * PI), self.between(0.75, 1.3));
            let (water, canyon) = (land::outside_water(point), land::outside_canyon(point));
            if water < 0.3 || canyon > 30.0 || !self.is_free(point, 0.3) {
                continue;
            }
            let is_garden = land::outside(&[GARDENS], point) < 0.0;
            let chance = if water < 3.0 {
                0.75
            } else if is_garden {
                0.3
            } else if canyon > -5.0 {
                0.06
            } else {
                0.02
            };
            if self.rng.f32() > chance * (1.0 + self.land.noise(point, 14.0)) {
                continue;
            }
            let Some(ground) = self.level_ground(point, 0.8, 0.9).filter(|ground| ground.z > WATER) else { continue };
            let is_low = ground.z < FLOOR + 13.0;
            match self.rng.u8(..20) {
                0 | 1 if is_low && self.is_free(point, 1.2) => {
                    self.builder.plant(Plant::Palm, ground, turn, size);
                    self.taken.push((point, 0.8));
                }
                2 if canyon > -6.0 || water < 3.0 => {
                    let matrix = placed(ground, turn, size) * glam::Affine3A::from_scale(vec3(1.7, 1.2, 0.95));
                    self.builder.tie(Prop::Boulder as i32, matrix, Vec3::ONE);
                }
                3 | 4 if is_low => self.builder.plant(Plant::Fern, ground, turn, size),
                5 if is_low => self.builder.plant(Plant::Bougainvillea, ground, turn, size * 0.7),
                6..=8 => self.builder.plant(Plant::Bush, ground, turn, size * 0.85),
                _ => self.builder.plant(Plant::Grass, ground, turn, size),
            }
        }
    }
}
