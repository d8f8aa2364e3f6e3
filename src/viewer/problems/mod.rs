//! One list of what is wrong with a level or has changed in it: holes, collision flaws, and differences from another
//! build. Its rows can be visited in turn, dismissed and repaired.

pub mod checks;
mod chosen;
mod compare;
mod list;
pub mod panel;
mod repair;
mod rows;

pub use checks::{Check, find_flaws, show_flaws_when_found};
pub use chosen::{Choose, card, has_card, take_back_looks};
pub use compare::{Compare, Comparison};
pub use list::{Dismissed, ProblemList, badge, paint_on_map, replace_dismissed};
pub use repair::{KeptRepair, Repair, Repairs, replace_repair, restore_repair};

use super::prelude::*;
use super::viewport::extras::Additions;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<checks::Checks>().init_resource::<ProblemList>().init_resource::<Dismissed>();
    app.init_resource::<chosen::Chosen>().init_resource::<Comparison>().init_resource::<Repairs>();
    app.add_systems(LevelOpened, follow_level);
}

/// The list is of the source's own level, so it stays as it is while another version is on show.
fn follow_level(world: &mut World) {
    if world.resource::<Opened>().reason() != OpenReason::Variant {
        chosen::follow_level(world);
        checks::follow_level(world);
        compare::follow_level(world);
        list::rebuild(world);
    }
}

/// Adds the changes, and the chosen problem, to the picture.
pub fn draw(world: &World, added: &mut Additions) {
    if let Some(compared) = world.resource::<Comparison>().get()
        && !has_card(world)
    {
        compared.draw(world, added);
    }
    chosen::draw(world, added);
}
