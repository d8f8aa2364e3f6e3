//! What the user is told: errors that stay, notes that pass, and what goes to the clipboard.

use bevy::prelude::*;

use crate::viewer::commands::Notify;

const MAX_SHOWN: usize = 4;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_observer(notify);
}

/// Messages for the user.
#[derive(Resource, Default)]
pub struct Notices {
    standing: Vec<Standing>,
    errors_so_far: usize,
    outgoing: Outgoing,
}

/// A message that stays on screen.
pub struct Standing {
    pub text: String,
    pub is_error: bool,
}

/// What is handed to egui once.
#[derive(Default)]
pub struct Outgoing {
    pub toasts: Vec<String>,
    pub clipboard: Vec<egui::OutputCommand>,
}

impl Notices {
    pub fn standing(&self) -> &[Standing] {
        &self.standing
    }

    pub fn errors_so_far(&self) -> usize {
        self.errors_so_far
    }

    pub fn take_outgoing(&mut self) -> Outgoing {
        std::mem::take(&mut self.outgoing)
    }

    fn stand(&mut self, text: &str, is_error: bool) {
        let mut letters = text.chars();
        let text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.standing.retain(|earlier| earlier.text != text);
        self.standing.push(Standing { text, is_error });
        self.standing.drain(..self.standing.len().saturating_sub(MAX_SHOWN));
        self.errors_so_far += usize::from(is_error);
    }
}

fn notify(command: On<Notify>, mut notices: ResMut<Notices>) {
    match command.event() {
        Notify::Done(text) => notices.outgoing.toasts.push(text.clone()),
        Notify::Error(text) => notices.stand(text, true),
        Notify::Warning(text) => notices.stand(text, false),
        Notify::Success => notices.standing.retain(|notice| !notice.is_error),
        Notify::Dismiss => notices.standing.clear(),
        Notify::CopyText { what, text } => {
            notices.outgoing.clipboard.push(egui::OutputCommand::CopyText(text.clone()));
            notices.outgoing.toasts.push(format!("Copied {what}"));
        }
        Notify::CopyPicture(image) => {
            let image =
                egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image);
            notices.outgoing.clipboard.push(egui::OutputCommand::CopyImage(image));
            notices.outgoing.toasts.push("Copied the picture".to_owned());
        }
    }
}
