//! What all panels are built from: the design tokens, the shared widgets, and their access to the window's state.

mod access;
pub mod fonts;
pub mod links;
pub mod list;
pub mod pictures;
pub mod table;
pub mod text;
pub mod theme;
pub mod widgets;

pub use access::Viewer;

pub(super) fn plugin(app: &mut bevy::prelude::App) {
    app.init_resource::<access::PanelMemory>().add_plugins(pictures::plugin);
}
