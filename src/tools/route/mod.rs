//! A route: a list of timed cameras in one level.

mod survey;

use std::f32::consts::{PI, TAU};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
pub use survey::Survey;

use crate::Game;
use crate::base::limits;
use crate::disc::Source;
use crate::level::{Level, ObjectId, Shape};
use crate::platform::store::{self, Read, Stored};
use crate::view::saved::SavedView;
use crate::view::{Camera, MAX_SECONDS, Views};

/// An hour of recording at 30 keys a second.
pub const MAX_KEYS: usize = 120_000;
/// Units a second, for a route that is made from places.
pub const USUAL_SPEED: f32 = 10.0;
/// How far above a path its camera flies.
const EYE_HEIGHT: f32 = 2.0;

/// Timed cameras in one level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    #[serde(default)]
    pub level: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mission: Option<u8>,
    /// The keys, by rising time.
    pub keys: Vec<Key>,
}

/// Where the camera is at one time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// The time in seconds.
    pub time: f32,
    pub eye: Vec3,
    pub look_at: Vec3,
    #[serde(default = "usual_fov")]
    pub fov: f32,
    /// Where the hero was, in a route that was recorded from the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hero: Option<Vec3>,
}

fn usual_fov() -> f32 {
    Camera::default().fov
}

impl Key {
    pub fn new(time: f32, camera: Camera) -> Self {
        Self { time, eye: camera.eye, look_at: camera.look_at, fov: camera.fov, hero: None }
    }

    pub fn camera(&self) -> Camera {
        Camera { fov: self.fov, ..Camera::new(self.eye, self.look_at) }
    }
}

impl Stored for Route {
    const FILE: &'static str = "route.json";
    const VERSION: u32 = 1;
    const MAX_BYTES: u64 = 32 << 20;

    fn decode(text: &str) -> Result<Read<Self>> {
        #[derive(Deserialize)]
        struct File {
            #[serde(rename = "version")]
            _version: u32,
            game: Option<Game>,
            level: Option<u32>,
            mission: Option<u8>,
            keys: Vec<Key>,
        }
        store::check_version::<Self>(text)?;
        let Read { value: File { game, level, mission, keys, .. }, warnings } = store::parse(text, 1)?;
        let route = Self { game, level, mission, keys };
        route.check().map(|()| Read { value: route, warnings })
    }

    /// Writes each key on a line of its own.
    fn encode(&self, _: Option<&str>) -> Result<String> {
        #[derive(Serialize)]
        struct File {
            version: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            game: Option<Game>,
            level: Option<u32>,
            #[serde(skip_serializing_if = "Option::is_none")]
            mission: Option<u8>,
            keys: Vec<Box<RawValue>>,
        }
        let Self { game, level, mission, .. } = *self;
        let keys = self.keys.iter().map(serde_json::value::to_raw_value).collect::<Result<_, _>>()?;
        Ok(serde_json::to_string_pretty(&File { version: Self::VERSION, game, level, mission, keys })? + "\n")
    }
}

impl Route {
    /// A route with no keys yet.
    pub fn in_level(level: &Level) -> Self {
        Self { game: Some(level.game()), level: Some(level.number()), mission: level.lumps.mission, keys: Vec::new() }
    }

    /// Reads a route file, or a views file whose views become the keys.
    pub fn read(path: &Path) -> Result<Read<Self>> {
        Self::read_in(path, None)
    }

    /// The same, for use in a source, and in one of its levels if `level` says so. A route of another is refused.
    pub fn read_for(path: &Path, source: &Source, level: Option<u32>) -> Result<Read<Self>> {
        let only = if let [only] = source.levels() { Some(only.number) } else { None };
        let level = level.or(only);
        let mut read = Self::read_in(path, level)?;
        let (route, path) = (&mut read.value, path.display());
        let game = route.game.unwrap_or(source.game());
        ensure!(game == source.game(), "{path} is a route in {}, not in {}", game.title(), source.game().title());
        if let (Some(own), Some(level)) = (route.level, level) {
            // A custom map without its .version file has the number 0, whatever it had with it.
            let is_unnumbered = source.is_custom_map() && only.is_some() && (own == 0 || level == 0);
            ensure!(own == level || is_unnumbered, "{path} is a route in level {own}, not in level {level}");
        }
        route.level = level.or(route.level);
        Ok(read)
    }

    /// Of a views file that has views of `level`, only those are taken.
    fn read_in(path: &Path, level: Option<u32>) -> Result<Read<Self>> {
        if Self::recognise(path) {
            return store::read_from(path);
        }
        let Ok(file) = store::read_from::<Views>(path) else { return store::read_from(path) };
        let mut views = file.value.all_usable()?;
        if level.is_some() && views.iter().any(|saved| saved.view.level == level) {
            views.retain(|saved| saved.view.level == level);
        }
        Ok(Read { value: Self::through_views(&views, USUAL_SPEED)?, warnings: file.warnings })
    }

    /// Whether a file is meant as a route, usable or not.
    pub fn recognise(path: &Path) -> bool {
        #[derive(Deserialize)]
        struct Sort {
            #[serde(rename = "keys")]
            _keys: serde::de::IgnoredAny,
        }
        store::read_text(path, Self::MAX_BYTES).is_ok_and(|text| serde_json::from_str::<Sort>(&text).is_ok())
    }

    /// Refuses a route that cannot be played.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.keys.is_empty(), "it has no keys");
        limits::check("keys", self.keys.len(), MAX_KEYS)?;
        for (number, key) in self.keys.iter().enumerate() {
            let is_later = number == 0 || key.time > self.keys[number - 1].time;
            let checked = key.camera().check().and_then(|()| {
                ensure!(key.camera().is_placed(), "the camera looks at its own position");
                ensure!((0.0..=MAX_SECONDS).contains(&key.time), "its time must be from 0 to {MAX_SECONDS} s");
                ensure!(is_later, "its time must be later than that of the key before");
                Ok(())
            });
            checked.with_context(|| format!("key {}", number + 1))?;
        }
        Ok(())
    }

    /// A route through those of the views that are in the first one's level.
    pub fn through_views(views: &[SavedView], speed: f32) -> Result<Self> {
        let first = views.first().context("there are no views to make a route from")?;
        let game = first.view.game.or(first.source.as_ref().map(|source| source.game));
        let mut route = Self { game, level: first.view.level, mission: first.view.mission, keys: Vec::new() };
        for saved in views.iter().filter(|saved| saved.view.level == first.view.level && saved.view.camera.is_placed())
        {
            route.add_stop(saved.view.camera, speed);
        }
        route.check().map(|()| route)
    }

    /// A route a little above a path or a grind path, which looks ahead.
    pub fn along_path(level: &Level, id: ObjectId, speed: f32) -> Result<Self> {
        let Some(Shape::Line { points, closed }) = level.object(id).map(|path| &path.shape) else {
            anyhow::bail!("level {} has no path {id}", level.number());
        };
        let mut points: Vec<Vec3> = points.iter().map(|&point| point + Vec3::Z * EYE_HEIGHT).collect();
        if *closed {
            points.extend(points.first().copied());
        }
        points.dedup_by(|a, b| a.distance(*b) < 0.01);
        ensure!(points.len() > 1, "{id} has no length");
        let (mut route, mut time) = (Self::in_level(level), 0.0);
        for (number, &eye) in points.iter().enumerate() {
            let (before, after) = (points[number.saturating_sub(1)], points[(number + 1).min(points.len() - 1)]);
            time += before.distance(eye) / speed;
            route.keys.push(Key::new(time, Camera::new(eye, eye + 8.0 * (after - before).normalize_or(Vec3::Y))));
        }
        route.check().map(|()| route)
    }

    /// Adds a key, with time enough to fly there and to turn.
    pub fn add_stop(&mut self, camera: Camera, speed: f32) {
        let time = self.keys.last().map_or(0.0, |last| {
            let turning = last.camera().forward().angle_between(camera.forward());
            last.time + (last.eye.distance(camera.eye) / speed).max(turning).max(0.5)
        });
        self.keys.push(Key::new((time * 100.0).round() / 100.0, camera));
    }

    /// The time of the first key.
    pub fn start(&self) -> f32 {
        self.keys.first().map_or(0.0, |key| key.time)
    }

    /// How long it takes.
    pub fn seconds(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time) - self.start()
    }

    /// The camera some seconds after the start. It passes through every key, and never swings beyond one.
    pub fn camera_at(&self, seconds: f32) -> Option<Camera> {
        let time = self.start() + seconds;
        let next = self.keys.partition_point(|key| key.time <= time);
        if next == 0 || next == self.keys.len() {
            return self.keys.get(next.saturating_sub(1)).map(Key::camera);
        }
        let around =
            [next.saturating_sub(2), next - 1, next, (next + 1).min(self.keys.len() - 1)].map(|key| &self.keys[key]);
        if time == around[1].time {
            return Some(around[1].camera());
        }
        let mut poses = around.map(pose);
        for key in 1..4 {
            // The shorter way round.
            poses[key][3] = poses[key - 1][3] + (poses[key][3] - poses[key - 1][3] + PI).rem_euclid(TAU) - PI;
        }
        let [x, y, z, yaw, pitch, distance, fov] =
            std::array::from_fn(|i| curve(around.map(|key| key.time), poses.map(|pose| pose[i]), time));
        let (eye, forward) = (Vec3::new(x, y, z), (Vec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin()));
        Some(Camera { fov, ..Camera::new(eye, eye + forward * distance.max(1.0)) })
    }
}

/// Position, yaw, pitch, the distance to what it looks at, and the field of view.
fn pose(key: &Key) -> [f32; 7] {
    let camera = key.camera();
    let (yaw, pitch) = (camera.right().truncate().perp().to_angle(), camera.forward().z.clamp(-1.0, 1.0).asin());
    [key.eye.x, key.eye.y, key.eye.z, yaw, pitch, camera.distance(), key.fov]
}

/// A cubic between the middle two of four values, which stays between them.
fn curve(times: [f32; 4], values: [f32; 4], time: f32) -> f32 {
    let slope = |from: usize| (values[from + 1] - values[from]) / (times[from + 1] - times[from]);
    let tangent = |outer: f32| match outer {
        // At either end of the route a key stands twice.
        _ if !outer.is_finite() => slope(1),
        _ if outer * slope(1) <= 0.0 => 0.0,
        _ => 2.0 * outer * slope(1) / (outer + slope(1)),
    };
    let span = times[2] - times[1];
    let share = (time - times[1]) / span;
    let bend = (tangent(slope(0)) - slope(1)) * (1.0 - share) - (tangent(slope(2)) - slope(1)) * share;
    values[1] + span * share * (slope(1) + bend * (1.0 - share))
}
