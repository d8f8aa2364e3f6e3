//! What the game would draw along a route, and where things appear and vanish.

use glam::Vec3;
use serde::Serialize;
use serde_json::json;

use super::Route;
use crate::base::phrases::short_list;
use crate::base::table::Table;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::occlusion::Mask;
use crate::format::record::ToJson;
use crate::level::ObjectId;
use crate::level::bits::{BitTable, Changes, Cost};
use crate::level::viewpoint::rounded;
use crate::{Level, OutsideRule};

/// A longer route is looked at less often than every frame.
const MAX_FRAMES: f32 = 250_000.0;
/// Past these, a survey stops listing moments, and objects.
const MAX_MOMENTS: usize = 20_000;
const MAX_LISTED_OBJECTS: usize = 2_000_000;

/// What the game would draw along a route.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Survey {
    pub seconds: f32,
    /// In world units.
    pub length: f32,
    /// The start, and each time that the mask changes.
    pub moments: Vec<Moment>,
    /// False if there were too many to list them all.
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
    /// Outside the grid it applies the game's rule, which depends on the way taken.
    pub fn new(level: &Level, bits: &BitTable, route: &Route) -> Self {
        let mut survey = Self { seconds: route.seconds(), is_whole: true, ..Self::default() };
        let frames = (route.seconds() * TICKS_PER_SECOND).ceil().clamp(1.0, MAX_FRAMES);
        let (mut remembered, mut last_mask, mut last_eye, mut listed) = (None, None::<Mask>, None, 0);
        for time in (0..=frames as u32).map(|frame| route.seconds() * frame as f32 / frames) {
            let Some(eye) = route.camera_at(time).map(|camera| camera.eye) else { break };
            survey.length += last_eye.replace(eye).map_or(0.0, |last| eye.distance(last));
            let active = level.mask_at(eye, OutsideRule::Game, remembered.as_ref());
            if active.is_remembered() {
                remembered = Some(active.mask);
            }
            let before = last_mask.replace(active.mask);
            if before == Some(active.mask) {
                continue;
            }
            survey.is_whole &= survey.moments.len() < MAX_MOMENTS && listed < MAX_LISTED_OBJECTS;
            if survey.is_whole {
                let Changes { appeared, disappeared } =
                    Changes::between(level, &before.unwrap_or(active.mask), &active.mask);
                listed += appeared.len() + disappeared.len();
                let (time, drawn) = ((time * 1000.0).round() / 1000.0, bits.cost(&active.mask));
                survey.moments.push(Moment {
                    time,
                    eye: rounded(eye),
                    mask: active.source.to_string(),
                    drawn,
                    appeared,
                    vanished: disappeared,
                });
            }
        }
        survey
    }

    pub fn summary(&self) -> String {
        format!(
            "{:.1} units in {:.1} s; the mask changes {} times.",
            self.length,
            self.seconds,
            self.moments.len().saturating_sub(1)
        )
    }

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
