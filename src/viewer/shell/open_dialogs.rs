//! Which dialogs are open.

use bevy::prelude::*;

use crate::format::bytes::Span;
use crate::viewer::commands::{Dialog, LevelOpened, OpenReason, ShowDialog};

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_observer(show).add_observer(
        |opened: On<LevelOpened>, mut dialogs: ResMut<Dialogs>| {
            if opened.how == OpenReason::New {
                (dialogs.texture, dialogs.bytes) = (None, None);
            }
        },
    );
}

#[derive(Resource, Default)]
pub struct Dialogs {
    open: Vec<Dialog>,
    texture: Option<usize>,
    bytes: Option<Span>,
    openings: u64,
    filter_requests: u64,
}

impl Dialogs {
    /// The latest is last.
    pub fn open(&self) -> &[Dialog] {
        &self.open
    }

    /// Rises each time that the filter of the list of objects should take the focus.
    pub fn filter_requests(&self) -> u64 {
        self.filter_requests
    }

    pub fn texture(&self) -> Option<usize> {
        self.texture
    }

    pub fn bytes(&self) -> Option<Span> {
        self.bytes
    }

    /// Rises each time that one is asked for, so that it can take the focus.
    pub fn openings(&self) -> u64 {
        self.openings
    }
}

fn show(command: On<ShowDialog>, mut dialogs: ResMut<Dialogs>) {
    let dialog = match *command.event() {
        ShowDialog::Close(dialog) => return dialogs.open.retain(|&other| other != dialog),
        ShowDialog::Filter => return dialogs.filter_requests += 1,
        ShowDialog::Open(dialog) => {
            (dialogs.texture, dialogs.bytes) = (None, None);
            dialog
        }
        ShowDialog::Texture(index) => {
            dialogs.texture = Some(index);
            Dialog::Assets
        }
        ShowDialog::Bytes(span) => {
            dialogs.bytes = Some(span);
            Dialog::Hex
        }
    };
    dialogs.open.retain(|&other| other != dialog);
    dialogs.open.push(dialog);
    dialogs.openings += 1;
}
