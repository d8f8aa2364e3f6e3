//! Everything in the menus, with its shortcut and the commands that it sends.

use bevy::prelude::World;
use egui::{Key, KeyboardShortcut, Modifiers};
use strum::VariantArray;

use crate::view::{Layer, Switch, View};
use crate::viewer::camera::navigation::{Clocks, Navigation};
use crate::viewer::capture::save::command_for;
use crate::viewer::commands::{
    self, Annotate, Bookmark, Capture, Compare, Desktop, Destination, Dialog, EditRoute, Game, Measure, Navigate,
    Notify, Open, Play, Select, ShowDialog,
};
use crate::viewer::files::request::{AskPath, PathRequest, Wanted};
use crate::viewer::game::link::RunningGame;
use crate::viewer::objects::selection::Pointing;
use crate::viewer::problems::audit::AuditState;
use crate::viewer::settings::stored::{LeftTab, RightTab};
use crate::viewer::shell::notices::Notices;
use crate::viewer::shell::open_dialogs::Dialogs;
use crate::viewer::ui::access::Viewer;
use crate::viewer::viewport::size::Viewport;

/// An entry of a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Open,
    OpenPath,
    Demo,
    Reload,
    Compare,
    OpenMemory,
    FollowGame,
    ImportLayouts,
    ExportLayouts,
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
    AddRouteKey,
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
    Reveal,
    NextCulledLook,
    NextGrid,
    Audit,
    Screenshot,
    CopyPicture,
    CopyCommand,
    CopyView,
    Bookmark,
    ClassPictures,
}

/// An action as a menu shows it.
pub struct Entry {
    pub action: Action,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

const fn item(action: Action, label: &'static str) -> Entry {
    Entry { action, label, shortcut: None }
}

const fn keyed(action: Action, label: &'static str, modifiers: Modifiers, key: Key) -> Entry {
    Entry { action, label, shortcut: Some(KeyboardShortcut::new(modifiers, key)) }
}

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Each menu's groups of entries.
pub const MENUS: &[(&str, &[&[Entry]])] = {
    use Action::*;
    &[
        (
            "File",
            &[
                &[
                    keyed(Open, "Open disc…", CTRL, Key::O),
                    keyed(OpenPath, "Open by path…", CTRL, Key::L),
                    item(Demo, "Open the demo"),
                    keyed(Reload, "Reload", BARE, Key::F5),
                ],
                &[
                    item(Compare, "Compare with…"),
                    item(OpenMemory, "Open a save state…"),
                    item(FollowGame, "Follow the game in PCSX2"),
                ],
                &[keyed(Show(Dialog::Export), "Export…", CTRL, Key::E), item(Show(Dialog::Verify), "Verify the disc…")],
                &[
                    item(Show(Dialog::ImportNames), "Import class names…"),
                    item(ImportLayouts, "Import pvar layouts…"),
                    item(ExportLayouts, "Save pvar layouts…"),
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
                    keyed(Larger, "Larger text", CTRL, Key::Plus),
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
                &[keyed(AddRouteKey, "Add this view to the route", BARE, Key::K)],
            ],
        ),
        (
            "Objects",
            &[
                &[
                    keyed(Find, "Find in this level", CTRL, Key::F),
                    keyed(Show(Dialog::Search), "Search the disc…", CTRL_SHIFT, Key::F),
                    keyed(Show(Dialog::Assets), "Classes and textures…", CTRL, Key::T),
                    item(Show(Dialog::Pvars), "Compare a class's pvars…"),
                    item(Show(Dialog::Hex), "The level's bytes…"),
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
                &[
                    keyed(Reveal, "See what is culled", BARE, Key::V),
                    keyed(Occlusion, "Apply occlusion", BARE, Key::O),
                    keyed(Freeze, "Freeze here", BARE, Key::Z),
                ],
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
                    keyed(Show(Dialog::Screenshot), "Screenshot or map…", Modifiers::SHIFT, Key::F12),
                    item(Show(Dialog::Film), "Film…"),
                    item(ClassPictures, "A picture of every class…"),
                    keyed(Bookmark, "Bookmark this view", BARE, Key::B),
                ],
                &[
                    keyed(CopyPicture, "Copy the picture", CTRL_SHIFT, Key::C),
                    item(CopyCommand, "Copy as command"),
                    item(CopyView, "Copy the view as text"),
                ],
            ],
        ),
        (
            "Help",
            &[&[
                keyed(Show(Dialog::Keys), "Keys", BARE, Key::F1),
                item(Show(Dialog::Words), "Tfrags, ties and other words"),
                item(Show(Dialog::About), "About racview"),
            ]],
        ),
    ]
};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
}

fn next<T: VariantArray + PartialEq + Copy>(choice: &mut T) {
    *choice = T::VARIANTS.iter().cycle().skip_while(|&other| other != choice).nth(1).copied().unwrap_or(*choice);
}

/// Switching it off brings back any scenery that was put away to see it.
fn toggle_collision(view: &mut View) {
    let is_on = !view.layers.has(Layer::Collision);
    view.layers.set(Layer::Collision, is_on);
    view.layers.set(Layer::HeroCollision, is_on);
    if !is_on && Layer::SCENERY.iter().all(|&layer| !view.layers.has(layer)) {
        Layer::SCENERY.into_iter().chain([Layer::Water]).for_each(|layer| view.layers.set(layer, true));
    }
}

fn toggle_freeze(view: &mut View) {
    let is_frozen = view.occlusion.mode.is_on() && view.occlusion.frozen_at.is_some();
    (view.occlusion.mode, view.occlusion.frozen_at) = (Switch::On, (!is_frozen).then_some(view.camera.eye));
}

/// The view as a quick screenshot has it. A tint is for finding things on screen, and would spoil the picture.
fn untinted(view: &View) -> View {
    let needs_selection = view.layers.has(Layer::Skeletons) || view.occlusion.grid == crate::view::GridView::Seeing;
    View { selection: if needs_selection { view.selection.clone() } else { Default::default() }, ..view.clone() }
}

/// Leaves the innermost thing that can be left.
fn escape(viewer: &Viewer) {
    if let Some(&dialog) = viewer.get::<Dialogs>().open().last() {
        viewer.send(ShowDialog::Close(dialog));
    } else if !viewer.get::<Notices>().standing().is_empty() {
        viewer.send(Notify::Dismiss);
    } else if viewer.get::<Pointing>().is_measuring() {
        viewer.send(Measure::Toggle);
    } else if viewer.view().previewed_class.is_some() {
        viewer.send(Navigate::LeaveClass);
    } else if !viewer.view().selection.is_empty() {
        viewer.send(Select::All(Vec::new()));
    } else if viewer.get::<AuditState>().visited().is_some() {
        viewer.send(commands::Audit::EndVisit);
    } else if viewer.get::<Navigation>().is_revealing() {
        viewer.send(Navigate::ToggleReveal);
    }
}

impl Action {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.action == self).expect("every action is in a menu")
    }

    pub(in crate::viewer) fn is_enabled(self, viewer: &Viewer) -> bool {
        use Action::*;
        let (level, view, navigation) = (viewer.opened().level(), viewer.view(), viewer.get::<Navigation>());
        match self {
            Open | OpenPath | Demo | Quit | FullScreen | Larger | Smaller | Escape => true,
            Show(Dialog::Keys | Dialog::Words | Dialog::About) => true,
            Back => navigation.can_go_back() && view.previewed_class.is_none(),
            Forward => navigation.can_go_forward() && view.previewed_class.is_none(),
            Frame | SelectClass | Hide => !view.selection.is_empty(),
            Isolate => !view.selection.is_empty() || !view.isolated.is_empty(),
            ShowAll => !view.hidden.is_empty() || !view.isolated.is_empty(),
            Occlusion | Freeze | Reveal | NextCulledLook | NextGrid | Audit => {
                level.is_some_and(|level| level.occlusion.is_some())
            }
            _ => level.is_some(),
        }
    }

    /// Whether it is a switch that is on.
    pub(in crate::viewer) fn is_on(self, viewer: &Viewer) -> bool {
        let view = viewer.view();
        match self {
            Self::LeftPanel => viewer.settings().shows_left_panel,
            Self::RightPanel => viewer.settings().shows_right_panel,
            Self::FollowGame => viewer.get::<RunningGame>().status().is_some(),
            Self::Collision => view.layers.has(Layer::Collision),
            Self::Play => viewer.get::<Clocks>().is_level_playing(),
            Self::TopDown => view.camera.ortho.is_some(),
            Self::Orbit => viewer.get::<Navigation>().is_orbiting(),
            Self::Reveal => viewer.get::<Navigation>().is_revealing(),
            Self::Measure => viewer.get::<Pointing>().is_measuring(),
            Self::Occlusion => view.occlusion.mode.is_on(),
            Self::Freeze => view.occlusion.mode.is_on() && view.occlusion.frozen_at.is_some(),
            _ => false,
        }
    }

    pub(in crate::viewer) fn run(self, viewer: &Viewer) {
        if !self.is_enabled(viewer) {
            return;
        }
        let (view, is_on, as_on_screen) = (viewer.view(), self.is_on(viewer), viewer.get::<Viewport>().as_picture());
        match self {
            Self::Open => {
                viewer.send(AskPath::Browse(PathRequest::new("Open a disc or a level", Wanted::FileToRead, Open::Path)))
            }
            Self::OpenPath => viewer.ask("Open a disc or a level", Wanted::FileToRead, Open::Path),
            Self::Demo => viewer.send(Open::Path(crate::disc::DEMO.into())),
            Self::Reload => viewer.send(Open::Reload),
            Self::Compare => viewer.ask("Compare with an older disc or level", Wanted::FileToRead, Compare::With),
            Self::OpenMemory => viewer.ask("Open a save state or a memory dump", Wanted::FileToRead, Game::OpenMemory),
            Self::FollowGame if is_on => viewer.send(Game::Leave),
            Self::FollowGame => viewer.send(Game::Connect { slot: crate::tools::live::pine::USUAL_SLOT }),
            Self::ImportLayouts => viewer.ask(
                "Import Forge's pvar list, C++ headers or saved layouts",
                Wanted::FileToRead,
                Annotate::ImportLayouts,
            ),
            Self::ExportLayouts => viewer.ask(
                "Save pvar layouts",
                Wanted::FileToWrite("pvar-layouts.json".to_owned()),
                Annotate::ExportLayouts,
            ),
            Self::Quit => viewer.send(Desktop::Quit),
            Self::Show(dialog) => viewer.send(ShowDialog::Open(dialog)),
            Self::LeftPanel => viewer.edit_settings(|settings| settings.shows_left_panel ^= true),
            Self::RightPanel => viewer.edit_settings(|settings| settings.shows_right_panel ^= true),
            Self::FullScreen => viewer.send(Desktop::ToggleFullScreen),
            Self::Larger | Self::Smaller => {
                let step = if self == Self::Larger { 0.125 } else { -0.125 };
                viewer.edit_settings(move |settings| settings.scale = settings.interface_scale() + step);
            }
            Self::Collision => viewer.edit_view(toggle_collision),
            Self::Play => viewer.send(Play::Level(!is_on)),
            Self::Back => viewer.send(Navigate::Back),
            Self::Forward => viewer.send(Navigate::Forward),
            Self::Start => viewer.send(Navigate::Start),
            Self::TopDown => viewer.send(Navigate::ToggleMap),
            Self::Orbit => viewer.send(Navigate::ToggleOrbit),
            Self::CopyPosition => viewer.copy("the position", crate::base::phrases::exact_point(view.camera.eye)),
            Self::AddRouteKey => {
                viewer.send(EditRoute::AddKey);
                viewer.show_tab(RightTab::Route);
            }
            Self::Find => {
                viewer.edit_settings(|settings| {
                    (settings.shows_left_panel, settings.left_tab) = (true, LeftTab::Objects)
                });
                viewer.send(ShowDialog::Filter);
            }
            Self::Frame => viewer.send(Navigate::FrameSelection),
            Self::SelectClass => viewer.send(Select::Class),
            Self::Hide => viewer.send(Select::Hide),
            Self::Isolate => viewer.send(Select::Isolate),
            Self::ShowAll => viewer.send(Select::ShowAll),
            Self::Escape => escape(viewer),
            Self::Measure => viewer.send(Measure::Toggle),
            Self::Occlusion => {
                viewer.edit_view(|view| (view.occlusion.mode, view.occlusion.frozen_at) = ((!is_on).into(), None))
            }
            Self::Freeze => viewer.edit_view(toggle_freeze),
            Self::Reveal => viewer.send(Navigate::ToggleReveal),
            Self::NextCulledLook => viewer.edit_view(|view| next(&mut view.occlusion.culled)),
            Self::NextGrid => viewer.edit_view(|view| next(&mut view.occlusion.grid)),
            Self::Audit => {
                viewer.show_tab(RightTab::Audit);
                viewer.send(commands::Audit::Run(Some(Default::default())));
            }
            Self::Screenshot | Self::CopyPicture => {
                let to = if self == Self::Screenshot { Destination::NewFile } else { Destination::Clipboard };
                viewer.send(Capture::Picture { view: untinted(view).into(), options: as_on_screen, is_map: false, to });
            }
            Self::CopyCommand => viewer.copy("the command", command_for(viewer.opened(), view, &as_on_screen)),
            Self::CopyView => {
                viewer.copy("the view", serde_json::to_string(&viewer.opened().saved_view(view)).unwrap_or_default())
            }
            Self::Bookmark => viewer.send(Bookmark::Add { name: String::new() }),
            Self::ClassPictures => {
                viewer.ask("A folder for the classes' pictures", viewer.file_named("-classes"), Capture::Classes)
            }
        }
    }
}

/// Does what a menu's entry does.
pub fn perform(action: Action, world: &mut World) {
    Viewer::visit(world, |viewer| action.run(viewer));
}
