//! Gathers what the window's features add to the picture: tints, lines and the running game's mobys.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::{DetectChangesMut, IntoScheduleConfigs, PostUpdate};

use crate::stage::{LevelSystems, SceneExtras};
use crate::view::rules::outlines::{Line, Pen};
use crate::view::rules::{Extras, Mark};
use crate::viewer::prelude::*;
use crate::viewer::{game, inspector, problems, route};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().init_resource::<Hover>().add_systems(PostUpdate, gather.in_set(LevelSystems::Load));
    app.add_systems(LevelOpened, |mut hover: ResMut<Hover>| *hover = default());
}

/// Set where the level is too large to draw whole in a frame. See [`Extras::draft`].
#[derive(Resource, Default, PartialEq)]
pub struct Draft(pub Option<f32>);

/// What the pointer is over, in the panels or in the view.
#[derive(Resource, Default, PartialEq)]
pub struct Hover {
    /// By their ordinals.
    pub objects: Vec<usize>,
    /// Where the next point of the tape would go.
    pub tape_end: Option<Vec3>,
    /// The object whose draw distance is pointed at in the inspector.
    pub draw_distance_of: Option<ObjectId>,
}

impl Command for Hover {
    fn run(self, world: &mut World) -> Result<()> {
        world.insert_resource(self);
        Ok(())
    }
}

/// What a feature adds to the picture.
#[derive(Default)]
pub struct Additions {
    /// Tints, by ordinal.
    pub marks: BTreeMap<usize, Mark>,
    pub lines: Vec<Line>,
}

fn gather(world: &mut World) {
    let Some(level) = world.level() else { return };
    let (view, hover, draft) = (world.view(), world.resource::<Hover>(), world.resource::<Draft>().0);
    let mut added = Additions::default();
    if view.previewed_class.is_none() {
        problems::draw(world, &mut added);
        inspector::draw_references(world, &mut added);
        route::draw(world, &mut added);
        game::draw(world, &mut added);
    }
    // A large level's full picture takes too long to draw again for each move of the pointer.
    if draft.is_none() {
        for &ordinal in &hover.objects {
            if added.marks.get(&ordinal) != Some(&Mark::Hole) {
                added.marks.insert(ordinal, Mark::Hover);
            }
        }
    }
    if let (Some(&from), Some(to)) = (view.tape.last(), hover.tape_end) {
        Pen { behind: 0.8, ..Pen::new(&mut added.lines, colours::TAPE) }.line(from, to);
    }
    if let Some(object) = hover.draw_distance_of.and_then(|id| level.object(id)) {
        let place = Affine3A::from_translation(object.bounds.centre());
        let ball = place * Affine3A::from_scale(Vec3::splat(object.draw_distance));
        Pen { behind: 0.3, ..Pen::new(&mut added.lines, colours::HOVER) }.ball(96, ball);
    }
    let extras = Extras { marks: added.marks.into(), lines: added.lines, live_mobys: game::live_mobys(world), draft };
    world.resource_mut::<SceneExtras>().set_if_neq(SceneExtras(extras));
}
