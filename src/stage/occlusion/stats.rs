//! Counts what the entities say is drawn and culled.

use bevy::prelude::*;

use crate::base::id::Kind;
use crate::level::bits::Cost;
use crate::stage::current::any_changed;
use crate::stage::{LevelObject, LevelSystems};
use crate::view::rules::Hiding;

pub(in crate::stage) fn plugin(app: &mut App) {
    app.init_resource::<CullingStats>()
        .add_systems(PostUpdate, count.in_set(LevelSystems::Count).run_if(any_changed!(Hiding, ViewVisibility)));
}

/// How many objects and triangles are drawn and culled, by kind.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub struct CullingStats {
    tfrags: Tally,
    ties: Tally,
    shrubs: Tally,
    mobys: Tally,
}

/// Counts of objects, never of their parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Those that nothing hides.
    pub drawn: Cost,
    /// Those that only occlusion hides.
    pub culled: Cost,
    /// Those of `drawn` that Bevy found in the camera's frame.
    pub in_frame: Cost,
}

impl CullingStats {
    /// All zero for a kind that is not scenery.
    pub fn of(&self, kind: Kind) -> Tally {
        match kind {
            Kind::Tfrag => self.tfrags,
            Kind::Tie => self.ties,
            Kind::Shrub => self.shrubs,
            Kind::Moby => self.mobys,
            _ => Tally::default(),
        }
    }

    /// Over all kinds.
    pub fn total(&self) -> Tally {
        let sum = |part: fn(Tally) -> Cost| Kind::SCENERY.into_iter().map(|kind| part(self.of(kind))).sum();
        Tally {
            drawn: sum(|tally| tally.drawn),
            culled: sum(|tally| tally.culled),
            in_frame: sum(|tally| tally.in_frame),
        }
    }
}

fn count(objects: Query<(&LevelObject, &Hiding, &ViewVisibility)>, mut stats: ResMut<CullingStats>) {
    let mut counted = CullingStats::default();
    for (object, &hiding, in_frame) in &objects {
        let tally = match object.id.kind {
            Kind::Tfrag => &mut counted.tfrags,
            Kind::Tie => &mut counted.ties,
            Kind::Shrub => &mut counted.shrubs,
            _ => &mut counted.mobys,
        };
        let add =
            |cost: &mut Cost| *cost = Cost { objects: cost.objects + 1, triangles: cost.triangles + object.triangles };
        if hiding == Hiding::OCCLUDED {
            add(&mut tally.culled);
        } else if hiding.is_empty() {
            add(&mut tally.drawn);
            if in_frame.get() {
                add(&mut tally.in_frame);
            }
        }
    }
    stats.set_if_neq(counted);
}
