//! What the mask does and what it costs, and the frozen camera in the view.

mod cost;
mod flight;
mod frozen;
mod legend;
mod mask;
pub mod panel;

pub use frozen::{inset, inset_width, paint_in_view};
pub use legend::{legend, show_legend};

pub(super) fn plugin(app: &mut bevy::prelude::App) {
    app.add_plugins((flight::plugin, cost::plugin));
}
