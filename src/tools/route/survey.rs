//! What the game would draw along a route, and where things appear and vanish.

use glam::Vec3;
use serde::Serialize;
use serde_json::json;

use super::Route;
use crate::OutsideRule;
use crate::base::phrases::short_list;
use crate::base::table::Table;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::occlusion::Mask;
use crate::format::record::ToJson;
use crate::level::bits::{BitTable, Changes, Cost};
use crate::level::viewpoint::rounded;
use crate::level::{Level, ObjectId};

/// These keep a survey within a few hundred MiB. An hour of play has some 10,000 changes.
const MAX_MOMENTS: usize = 500_000;
const MAX_LISTED_OBJECTS: usize = 20_000_000;

/// What the game would draw along a route.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Survey {
    pub seconds: f32,
    /// The distance flown, in world units.
    pub length: f32,
    /// The start, and each time that the mask changes.
    pub moments: Vec<Moment>,
    /// This is false if it stopped at a limit, which the summary then says.
    pub is_whole: bool,
}

/// A point of a route at which the mask changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moment {
    /// Seconds since the start.
    pub time: f32,
    pub eye: Vec3,
    /// Where the mask came from, in words.
    pub mask: String,
    #[serde(flatten)]
    pub drawn: Cost,
    pub appeared: Vec<ObjectId>,
    pub vanished: Vec<ObjectId>,
}

impl Survey {
    /// Looks at every frame of the game. Outside the grid it applies the game's rule, which depends on the way taken.
    pub fn new(level: &Level, bits: &BitTable, route: &Route) -> Self {
        let mut survey = Self { seconds: route.seconds(), is_whole: true, ..Self::default() };
        let frames = (route.seconds() * TICKS_PER_SECOND).ceil().max(1.0) as u32;
        let mut remembered = None;
        let mut last_mask: Option<Mask> = None;
        let mut last_eye = None;
        let mut listed = 0;
        // A single-precision sum would lose the steps of a long route.
        let mut length = 0.0;
        for frame in 0..=frames {
            let time = f64::from(route.seconds()) * f64::from(frame) / f64::from(frames);
            let Some(eye) = route.camera_at(time as f32).map(|camera| camera.eye) else { break };
            length += last_eye.replace(eye).map_or(0.0, |last| f64::from(eye.distance(last)));
            let active = level.mask_at(eye, OutsideRule::Game, remembered.as_ref());
            if active.is_remembered() {
                remembered = Some(active.mask);
            }
            let before = last_mask.replace(active.mask);
            if before == Some(active.mask) {
                continue;
            }
            if survey.moments.len() >= MAX_MOMENTS || listed >= MAX_LISTED_OBJECTS {
                survey.is_whole = false;
                break;
            }
            let Changes { appeared, disappeared } =
                Changes::between(level, &before.unwrap_or(active.mask), &active.mask);
            listed += appeared.len() + disappeared.len();
            survey.moments.push(Moment {
                time: ((time * 1000.0).round() / 1000.0) as f32,
                eye: rounded(eye),
                mask: active.source.to_string(),
                drawn: bits.cost(&active.mask),
                appeared,
                vanished: disappeared,
            });
        }
        survey.length = length as f32;
        survey
    }

    /// One sentence on the whole route, or on why there is none.
    pub fn summary(&self) -> String {
        if !self.is_whole {
            let reached = self.moments.last().map_or(0.0, |moment| moment.time);
            return format!(
                "After {reached:.0} of {:.0} s the route is past the limit of {MAX_MOMENTS} changes of mask, or \
                 {MAX_LISTED_OBJECTS} objects that appear or vanish. Split it into shorter ones.",
                self.seconds
            );
        }
        let changes = self.moments.len().saturating_sub(1);
        format!("{:.1} units in {:.1} s; the mask changes {changes} times.", self.length, self.seconds)
    }

    /// A row for each moment.
    pub fn table(&self) -> Table {
        let row = |moment: &Moment| {
            let ([x, y, z], drawn) = (moment.eye.to_array().map(f32::to_json), moment.drawn);
            let (appeared, vanished) = (json!(short_list(&moment.appeared)), json!(short_list(&moment.vanished)));
            [
                moment.time.to_json(),
                x,
                y,
                z,
                json!(moment.mask),
                json!(drawn.objects),
                json!(drawn.triangles),
                appeared,
                vanished,
            ]
        };
        Table::new(
            ["time", "x", "y", "z", "mask", "objects", "triangles", "appeared", "vanished"],
            self.moments.iter().map(row),
        )
    }
}
