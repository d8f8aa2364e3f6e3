//! What the mask does and what it costs, and the frozen camera in the view.

mod cost;
mod flight;
mod frozen;
mod legend;
mod mask;
pub mod panel;
mod wipe;

pub use frozen::{inset, inset_width, paint_in_view};
pub use legend::{legend, show_legend};
pub use wipe::{ShowWipe, Wipe, paint_wipe, wipe_card};

pub(super) fn plugin(app: &mut bevy::prelude::App) {
    app.add_plugins((flight::plugin, cost::plugin, wipe::plugin));
}
