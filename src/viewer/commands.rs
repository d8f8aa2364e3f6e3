//! Everything in the menus, with its shortcut.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::panels::{Dialog, Panels};
use super::session::{Destination, LeftTab, RightTab, Session};
use crate::view::{Layer, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Demo,
    Reload,
    Quit,
    Show(Dialog),
    LeftPanel,
    RightPanel,
    FullScreen,
    Larger,
    Smaller,
    Collision,
    Play,
    Back,
    Forward,
    Start,
    TopDown,
    Orbit,
    CopyPosition,
    Find,
    Frame,
    SelectClass,
    Hide,
    Isolate,
    ShowAll,
    Escape,
    Measure,
    Occlusion,
    Freeze,
    NextCulledLook,
    NextGrid,
    Audit,
    Screenshot,
    CopyPicture,
    CopyCommand,
    CopyView,
    Bookmark,
}

pub struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const fn item(command: Command, label: &'static str) -> Entry {
    Entry { command, label, shortcut: None }
}

const fn keyed(command: Command, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    Entry { command, label, shortcut: Some(KeyboardShortcut::new(modifiers, key)) }
}

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Each menu's groups of entries.
pub const MENUS: &[(&str, &[&[Entry]])] = {
    use Command::*;
    &[
        (
            "File",
            &[
                &[
                    keyed(Open, "Open disc…", CTRL, Key::O),
                    keyed(Show(Dialog::OpenPath), "Open by path…", CTRL, Key::L),
                    item(Demo, "Open the demo"),
                    keyed(Reload, "Reload", BARE, Key::F5),
                ],
                &[
                    keyed(Show(Dialog::Export), "Export…", CTRL, Key::E),
                    item(Show(Dialog::ImportNames), "Import class names…"),
                    item(Show(Dialog::Verify), "Verify the disc…"),
                ],
                &[keyed(Quit, "Quit", CTRL, Key::Q)],
            ],
        ),
        (
            "View",
            &[
                &[keyed(Collision, "Collision", BARE, Key::C), keyed(Play, "Play animations", BARE, Key::P)],
                &[
                    keyed(LeftPanel, "Left panel", BARE, Key::F2),
                    keyed(RightPanel, "Right panel", BARE, Key::F3),
                    keyed(FullScreen, "Full screen", BARE, Key::F11),
                    keyed(Larger, "Larger text", CTRL, Key::Equals),
                    keyed(Smaller, "Smaller text", CTRL, Key::Minus),
                ],
            ],
        ),
        (
            "Go",
            &[
                &[
                    keyed(Back, "Back", Modifiers::ALT, Key::ArrowLeft),
                    keyed(Forward, "Forward", Modifiers::ALT, Key::ArrowRight),
                    keyed(Start, "To the start", BARE, Key::Home),
                    keyed(Show(Dialog::GoTo), "To a position…", CTRL, Key::G),
                    keyed(CopyPosition, "Copy the position", CTRL, Key::C),
                ],
                &[keyed(Orbit, "Orbit", BARE, Key::R), keyed(TopDown, "Top-down map", BARE, Key::T)],
            ],
        ),
        (
            "Objects",
            &[
                &[
                    keyed(Find, "Find in this level", CTRL, Key::F),
                    keyed(Show(Dialog::Search), "Search the disc…", CTRL_SHIFT, Key::F),
                    keyed(Show(Dialog::Assets), "Classes and textures…", CTRL, Key::T),
                    keyed(Measure, "Measure", BARE, Key::M),
                ],
                &[
                    keyed(Frame, "Frame the selection", BARE, Key::F),
                    keyed(SelectClass, "Select all of its class", CTRL, Key::A),
                    keyed(Hide, "Hide the selection", BARE, Key::H),
                    keyed(Isolate, "Isolate the selection", BARE, Key::I),
                    keyed(ShowAll, "Show all again", BARE, Key::U),
                    keyed(Escape, "Deselect", BARE, Key::Escape),
                ],
            ],
        ),
        (
            "Occlusion",
            &[
                &[keyed(Occlusion, "Apply occlusion", BARE, Key::O), keyed(Freeze, "Freeze here", BARE, Key::Z)],
                &[
                    keyed(NextCulledLook, "Cycle culled objects' look", BARE, Key::X),
                    keyed(NextGrid, "Cycle the grid's view", BARE, Key::G),
                ],
                &[item(Audit, "Audit this level")],
            ],
        ),
        (
            "Picture",
            &[
                &[
                    keyed(Screenshot, "Save a screenshot", BARE, Key::F12),
                    keyed(Show(Dialog::Screenshot), "Screenshot with options…", Modifiers::SHIFT, Key::F12),
                    keyed(Bookmark, "Bookmark this view", BARE, Key::B),
                ],
                &[
                    keyed(CopyPicture, "Copy the picture", CTRL_SHIFT, Key::C),
                    item(CopyCommand, "Copy as command"),
                    item(CopyView, "Copy the view as text"),
                ],
            ],
        ),
        ("Help", &[&[keyed(Show(Dialog::Keys), "Keys", BARE, Key::F1), item(Show(Dialog::About), "About racview")]]),
    ]
};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
}

/// The commands whose keys went down. A bare letter goes by its place on the keyboard, as the movement keys do.
pub fn pressed(context: &egui::Context, typing_in: Option<egui::Order>) -> Vec<Command> {
    let is_menu_open = egui::Popup::is_any_open(context);
    let command = |event: &egui::Event| {
        let &egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } = event else {
            return None;
        };
        let key = if modifiers.is_none() { physical_key.unwrap_or(key) } else { key };
        let is_function_key = (Key::F1..=Key::F35).contains(&key);
        let edits_text = !is_function_key && (!modifiers.command || matches!(key, Key::A | Key::C));
        let matches =
            |shortcut: KeyboardShortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers);
        let entry = entries().find(|entry| entry.shortcut.is_some_and(matches))?;
        // Escape only leaves a panel's field, but closes a dialog from within its field.
        let is_typing = typing_in.is_some_and(|layer| key != Key::Escape || layer == egui::Order::Background);
        (!(edits_text && (is_typing || is_menu_open))).then_some(entry.command)
    };
    context.input(|input| input.events.iter().filter_map(command).collect())
}

fn next<T: clap::ValueEnum + PartialEq + Copy>(choice: &mut T) {
    *choice =
        T::value_variants().iter().cycle().skip_while(|&other| other != choice).nth(1).copied().unwrap_or(*choice);
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.command == self).expect("every command is in a menu")
    }

    pub fn is_enabled(self, session: &Session) -> bool {
        use Command::*;
        let (stage, view) = (session.stage.as_ref(), &session.view);
        match self {
            Open | Demo | Quit | FullScreen | Larger | Smaller | Escape => true,
            Show(Dialog::OpenPath | Dialog::Keys | Dialog::About) => true,
            Back => stage.is_some_and(|stage| !stage.back.is_empty()) && view.specimen.is_none(),
            Forward => stage.is_some_and(|stage| !stage.forward.is_empty()) && view.specimen.is_none(),
            Frame | SelectClass | Hide => !view.selection.is_empty(),
            Isolate => !view.selection.is_empty() || !view.isolated.is_empty(),
            ShowAll => !view.hidden.is_empty() || !view.isolated.is_empty(),
            Occlusion | Freeze | NextCulledLook | NextGrid | Audit => {
                stage.is_some_and(|stage| stage.loaded.level.occlusion.is_some())
            }
            _ => stage.is_some(),
        }
    }

    /// For the commands that are switches.
    pub fn is_on(self, session: &Session) -> Option<bool> {
        let view = &session.view;
        Some(match self {
            Self::LeftPanel => session.settings.shows_left_panel,
            Self::RightPanel => session.settings.shows_right_panel,
            Self::FullScreen => session.is_full_screen,
            Self::Collision => view.layers.has(Layer::Collision),
            Self::Play => session.playing.level,
            Self::TopDown => view.camera.ortho.is_some(),
            Self::Orbit => session.is_orbiting,
            Self::Measure => session.is_measuring,
            Self::Occlusion => view.occlusion.mode.is_on(),
            Self::Freeze => view.occlusion.mode.is_on() && view.occlusion.frozen_at.is_some(),
            _ => return None,
        })
    }

    pub fn run(self, session: &mut Session, panels: &mut Panels) {
        if !self.is_enabled(session) {
            return;
        }
        let (settings, view) = (&mut session.settings, &mut session.view);
        match self {
            Self::Open if session.lacks_file_dialog => panels.open(Dialog::OpenPath),
            Self::Open => session.ask_for_source(),
            Self::Demo => session.open_demo(),
            Self::Reload => session.reload(),
            Self::Quit => session.is_quitting = true,
            Self::Show(dialog) => panels.open(dialog),
            Self::LeftPanel => settings.shows_left_panel ^= true,
            Self::RightPanel => settings.shows_right_panel ^= true,
            Self::FullScreen => session.is_full_screen ^= true,
            Self::Larger => settings.scale = settings.interface_scale() + 0.125,
            Self::Smaller => settings.scale = settings.interface_scale() - 0.125,
            Self::Collision => view.layers.set(Layer::Collision, !view.layers.has(Layer::Collision)),
            Self::Play => session.playing.level ^= true,
            Self::Back | Self::Forward => session.retrace(self == Self::Back),
            Self::Start => session.go_to_start(),
            Self::TopDown => session.toggle_map(),
            Self::Orbit => session.is_orbiting ^= true,
            Self::CopyPosition => {
                let eye = view.camera.eye;
                session.copy("the position", format!("{},{},{}", eye.x, eye.y, eye.z));
            }
            Self::Find => {
                (settings.shows_left_panel, settings.left_tab) = (true, LeftTab::Objects);
                panels.focus_filter();
            }
            Self::Frame => session.frame_selection(),
            Self::SelectClass => session.select_class(),
            Self::Hide => session.hide_selection(),
            Self::Isolate => session.isolate_selection(),
            Self::ShowAll => session.show_all(),
            Self::Escape if panels.close_dialog() => {}
            Self::Escape if !session.errors.is_empty() => session.errors.clear(),
            Self::Escape if session.is_measuring => session.is_measuring = false,
            Self::Escape if view.specimen.is_some() => session.leave_specimen(),
            Self::Escape => view.selection.clear(),
            Self::Measure => session.is_measuring ^= true,
            Self::Occlusion => session.toggle_occlusion(),
            Self::Freeze => session.toggle_freeze(),
            Self::NextCulledLook => next(&mut view.occlusion.culled),
            Self::NextGrid => next(&mut view.occlusion.grid),
            Self::Audit => {
                (settings.shows_right_panel, settings.right_tab) = (true, RightTab::Audit);
                session.audit(Some(Default::default()));
            }
            Self::Screenshot | Self::CopyPicture => {
                let destination = if self == Self::Screenshot { Destination::NewFile } else { Destination::Clipboard };
                session.screenshot(View::clone(&session.view), session.as_on_screen(), &destination);
            }
            Self::CopyCommand => {
                session.copy("the command", session.command_for(&session.view, &session.as_on_screen()))
            }
            Self::CopyView => {
                session.copy("the view", serde_json::to_string(&session.saved_view("")).unwrap_or_default())
            }
            Self::Bookmark => session.add_bookmark(""),
        }
    }
}
