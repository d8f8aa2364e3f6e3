//! What occlusion has done as the camera moved.

use std::collections::VecDeque;

use bevy::prelude::{IntoScheduleConfigs, PostUpdate};

use crate::format::occlusion::Mask;
use crate::level::bits::Changes;
use crate::stage::LevelSystems;
use crate::viewer::prelude::*;
use crate::viewer::ui::links;
use crate::viewer::ui::widgets::Series;

/// About half a minute of flight.
const MAX_STEPS: usize = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Flight>().add_systems(PostUpdate, record.after(LevelSystems::Count));
    app.add_systems(LevelOpened, |mut flight: ResMut<Flight>| *flight = default());
}

/// The masks that the camera has had. The latest is last.
#[derive(Resource, Default)]
struct Flight {
    masks: VecDeque<Mask>,
    steps: u64,
}

fn record(world: &mut World) {
    let Some(mask) = world.scene().map(|scene| scene.active.mask) else { return };
    if world.resource::<Flight>().masks.back() != Some(&mask) {
        let mut flight = world.resource_mut::<Flight>();
        if flight.masks.len() == MAX_STEPS {
            flight.masks.pop_front();
        }
        flight.masks.push_back(mask);
        flight.steps += 1;
    }
}

/// The triangles of the last masks, and what the last change of mask did.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let (flight, Some(loaded)) = (viewer.resource::<Flight>(), viewer.loaded()) else { return };
    let masks = &flight.masks;
    if masks.len() < 2 {
        return widgets::note(ui, "Fly into another cell to see what appears and what disappears.");
    }
    let known = viewer.cached("flight", flight.steps, || {
        let along = |step: usize| step as f32 / (masks.len() - 1) as f32;
        let points =
            masks.iter().enumerate().map(|(step, mask)| (along(step), loaded.bits().cost(mask).triangles)).collect();
        (
            [Series { colour: theme::DRAWN, points }],
            Changes::between(&loaded.level, &masks[masks.len() - 2], &masks[masks.len() - 1]),
        )
    });
    let (series, changes) = &*known;
    ui.label(text::caption(format!("What the last {} drew", count(masks.len(), "mask"))));
    widgets::chart(ui, series);
    for (verb, colour, ids) in
        [("appeared", theme::DRAWN, &changes.appeared), ("disappeared", theme::CULLED, &changes.disappeared)]
    {
        ui.colored_label(colour, format!("{} {verb} at the last step", number(ids.len())));
        links::objects(ui, viewer, ids);
    }
}
