//! The two lists that come with the disc: class names, and the views of the tour.

use anyhow::Result;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::actors::Actor;
use crate::plants::Plant;
use crate::{canyon, gameplay, school, ties};

pub fn names(seed: u64) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["kind", "class", "name"])?;
    let ties = ties::classes(seed).into_iter().map(|(name, class)| ("tie", class.number, name));
    let shrubs = Plant::VARIANTS.iter().map(|&plant| ("shrub", plant as i32, plant.to_string()));
    let mobys = Actor::VARIANTS.iter().map(|&actor| ("moby", actor as i32, actor.to_string()));
    let liquids = crate::water::CLASSES.map(|(class, name)| ("moby", class, name.to_owned()));
    ties.chain(shrubs).chain(mobys).chain(liquids).try_for_each(|row| table.serialize(row))?;
    Ok(table.into_inner()?)
}

/// One view of the tour.
pub struct Stop {
    name: &'static str,
    pub level: u32,
    pub eye: [f32; 3],
    pub look_at: [f32; 3],
    /// Nothing is built or planted just ahead of it.
    pub clears_its_way: bool,
    /// The rest of the view.
    settings: fn() -> Value,
}

const fn stop(name: &'static str, level: u32, eye: [f32; 3], look_at: [f32; 3]) -> Stop {
    Stop { name, level, eye, look_at, clears_its_way: true, settings: || json!({}) }
}

fn fault(tie: usize) -> Value {
    json!({"selection": [format!("tie:{tie}")], "occlusion": {"culled": "x-ray"}})
}

const TOWN: u32 = canyon::NUMBER;
const YARDS: u32 = school::NUMBER;
const STREET: [f32; 3] = [93.0, 221.0, 22.0];

/// The window opens at the first.
pub const STOPS: [Stop; 16] = [
    stop("Harbour at sunset", TOWN, [118.0, 87.0, 27.0], [150.0, 150.0, 39.0]),
    stop("Street", TOWN, STREET, [70.0, 213.0, 26.0]),
    stop("Market", TOWN, [140.5, 103.0, 22.25], [154.0, 122.0, 26.0]),
    stop("Towards the sun", TOWN, [150.0, 150.0, 30.0], [106.0, 96.0, 31.0]),
    stop("From the sea", TOWN, [58.0, 36.0, 31.0], [140.0, 132.0, 33.0]),
    stop("Tunnel", TOWN, [206.0, 116.0, 22.0], [240.0, 116.0, 23.0]),
    stop("Gardens", TOWN, [237.0, 135.0, 23.0], [252.0, 108.0, 25.0]),
    stop("Airship works", TOWN, [233.0, 222.0, 23.0], [214.0, 243.0, 28.0]),
    Stop { clears_its_way: false, ..stop("The ship", TOWN, [131.5, 98.0, 23.5], [127.5, 90.0, 21.0]) },
    Stop { clears_its_way: false, ..stop("A pearl in the harbour", TOWN, [110.5, 93.75, 18.5], [113.25, 96.5, 18.25]) },
    Stop {
        settings: || json!({"mission": gameplay::FESTIVAL}),
        ..stop("Lantern festival", TOWN, [113.0, 90.0, 22.0], [148.0, 150.0, 38.0])
    },
    Stop {
        settings: || json!({"occlusion": {"frozen_at": STREET, "culled": "ghosted"}}),
        ..stop("What the street hides", TOWN, [40.0, 140.0, 110.0], [125.0, 195.0, 20.0])
    },
    stop("School: four yards", YARDS, [26.0, 4.0, 68.0], [59.0, 54.0, 20.0]),
    Stop { settings: || fault(school::HOLE), ..stop("Fault 1: a hole", YARDS, [47.0, 37.0, 22.0], [54.0, 55.0, 27.0]) },
    Stop {
        settings: || fault(school::NEVER_VISIBLE),
        ..stop("Fault 2: never visible", YARDS, [78.0, 42.0, 23.0], [84.0, 54.0, 20.0])
    },
    Stop {
        settings: || fault(school::UNMATCHED),
        ..stop("Fault 3: no record", YARDS, [74.0, 71.0, 23.0], [82.0, 82.0, 23.5])
    },
];

pub fn views() -> String {
    let line = |stop: &Stop| {
        let mut view = (stop.settings)();
        view["version"] = json!(racview::internal::view::VERSION);
        view["level"] = json!(stop.level);
        view["camera"] = json!({"eye": stop.eye, "look_at": stop.look_at, "fov": 60});
        format!("  {}", json!({"name": stop.name, "view": view}))
    };
    format!(
        "{{\"version\":{},\"views\":[\n{}\n]}}\n",
        racview::internal::view::VERSION,
        STOPS.each_ref().map(line).join(",\n")
    )
}
