//! What frames the features: where each panel goes, the two bars, dialogs and notices.

pub mod dialogs;
pub mod drawer;
mod help;
pub mod layout;
pub mod notices;
mod status_bar;
mod top_bar;
pub mod words;

use super::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<notices::Notices>().init_resource::<dialogs::Dialogs>().init_resource::<drawer::OpenDrawer>();
    app.init_resource::<layout::Layout>().init_resource::<DesktopRequests>();
}

/// What only a real window can do.
#[derive(Clone, PartialEq)]
pub enum Desktop {
    ToggleFullScreen,
    /// Closes the window, without a further question.
    Close,
    /// Takes a picture of the whole window.
    Screenshot(super::capture::Destination),
    /// Shows a folder in the desktop's file manager.
    OpenFolder(PathBuf),
}

/// A real window takes them from here.
#[derive(Resource, Default)]
pub struct DesktopRequests(pub Vec<Desktop>);

impl Command for Desktop {
    fn run(self, world: &mut World) -> Result<()> {
        world.resource_mut::<DesktopRequests>().0.push(self);
        Ok(())
    }
}

/// Quits. It asks first only if some work could not be kept for the next start.
pub struct Quit;

impl Command for Quit {
    fn run(self, world: &mut World) -> Result<()> {
        super::work::keep_all(world);
        let at_risk = world.resource::<super::work::KeptWork>().at_risk();
        let losses: Vec<String> = at_risk.map(|work| format!("{} in {}", work.summary, work.level_name)).collect();
        if losses.is_empty() {
            return Desktop::Close.run(world);
        }
        let text = format!("The settings folder cannot be written, so quitting would lose {}.", losses.join("; "));
        dialogs::Question::new("Quit and lose work?", text, "Quit anyway", || Desktop::Close).run(world)
    }
}
