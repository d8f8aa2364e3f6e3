//! Who has the keyboard. It is the view's, unless a dialog, a field or a list has taken it.

use egui::{Key, Modifiers};

use super::KeyLayout;
use super::keys::{self, Audience};
use crate::viewer::camera::Navigate;
use crate::viewer::files::PathPrompt;
use crate::viewer::prelude::*;
use crate::viewer::settings::{LeftTab, RightTab};
use crate::viewer::shell::dialogs::Dialogs;
use crate::viewer::shell::layout;

/// The lists that the arrows can move in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Objects,
    Problems,
}

/// Who had the keyboard at the end of the last frame.
#[derive(Resource, Default)]
pub struct Keyboard {
    audience: Audience,
    list: Option<List>,
}

impl Keyboard {
    /// Whether the flying keys move the camera.
    pub fn is_for_flying(&self) -> bool {
        self.audience == Audience::View && self.list.is_none()
    }

    /// The list that has it.
    pub fn list(&self) -> Option<List> {
        self.list
    }
}

/// Gives the keyboard to a list, or with `None` back to the view.
pub struct FocusList(pub Option<List>);

impl Command for FocusList {
    fn run(self, world: &mut World) -> Result<()> {
        world.resource_mut::<Keyboard>().list = self.0;
        Ok(())
    }
}

/// The arrow or Enter that was pressed for a list in this frame.
pub fn list_key(ui: &Ui, viewer: &Viewer, list: List) -> Option<Key> {
    let keyboard = viewer.resource::<Keyboard>();
    if keyboard.list != Some(list) || keyboard.audience != Audience::View {
        return None;
    }
    let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight, Key::Enter];
    ui.input_mut(|input| {
        let is_bare = input.modifiers.is_none();
        keys.into_iter().find(|&key| is_bare && input.consume_key(Modifiers::NONE, key))
    })
}

/// Runs the actions whose keys went down.
pub fn begin_frame(context: &egui::Context, world: &mut World) {
    let audience = world.resource::<Keyboard>().audience;
    if context.input(|input| input.pointer.any_pressed()) {
        // A list takes it again when the click ends on one of its rows.
        world.resource_mut::<Keyboard>().list = None;
    }
    // Tab can leave the focus on a button, where Space would press it and the arrows would move on.
    if audience == Audience::View
        && keys::is_flying_key_pressed(context)
        && let Some(focused) = context.memory(|memory| memory.focused())
    {
        context.memory_mut(|memory| memory.surrender_focus(focused));
    }
    for action in world.resource::<KeyLayout>().pressed(context, audience) {
        if audience == Audience::View {
            // Its letter would be typed into whatever field it opens.
            context.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
        }
        send(world, action);
    }
    if audience == Audience::View
        && let Some(text) = keys::pasted(context)
    {
        send(world, Navigate::ToText(text));
    }
}

/// Notes who has the keyboard now.
pub fn end_frame(context: &egui::Context, world: &mut World) {
    let audience = if world.resource::<Dialogs>().is_any_open() || world.resource::<PathPrompt>().is_open() {
        Audience::Dialog
    } else if context.text_edit_focused() || egui::Popup::is_any_open(context) {
        Audience::Field
    } else {
        Audience::View
    };
    let list = world.resource::<Keyboard>().list.filter(|list| match list {
        List::Objects => layout::left_tab(world) == Some(LeftTab::Objects),
        List::Problems => layout::right_tab(world) == Some(RightTab::Problems),
    });
    world.insert_resource(Keyboard { audience, list });
}
