//! Every action, with its label, icon and keys, in the groups that the menus show.

use egui::{Key, KeyboardShortcut, Modifiers};
use egui_phosphor::regular as icons;

use crate::platform::IS_BROWSER;

/// Something that the user can ask for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Action {
    Open,
    OpenPath,
    Demo,
    Levels,
    Reload,
    Undo,
    Redo,
    Compare,
    OpenMemory,
    FollowGame,
    Export,
    Verify,
    ImportNames,
    ImportLayouts,
    ExportLayouts,
    ImportBookmarks,
    ExportBookmarks,
    Quit,
    Palette,
    Find,
    SearchDisc,
    Assets,
    Bytes,
    Back,
    Forward,
    Start,
    GoTo,
    CopyPosition,
    Orbit,
    TopDown,
    AddRouteKey,
    Frame,
    SelectClass,
    NextOfClass,
    PreviousOfClass,
    ShowClass,
    FindClass,
    ComparePvars,
    CopySelection,
    CopySelectionAsJson,
    Hide,
    Isolate,
    ShowAll,
    Escape,
    Reveal,
    Occlusion,
    Freeze,
    Wipe,
    NextCulledLook,
    NextGrid,
    FindHoles,
    FindFlaws,
    NextProblem,
    PreviousProblem,
    Screenshot,
    PictureDialog,
    CopyPicture,
    WindowPicture,
    Film,
    ClassPictures,
    CopyCommand,
    CopyView,
    Bookmark,
    Collision,
    Measure,
    Play,
    LeftPanel,
    RightPanel,
    Minimap,
    FullScreen,
    Larger,
    Smaller,
    Tour,
    Keys,
    Words,
    About,
}

/// An action as the user sees it.
pub struct Entry {
    pub action: Action,
    pub icon: &'static str,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    /// Its keys in a page, where the browser keeps its own.
    pub page_shortcut: Option<KeyboardShortcut>,
}

/// Entries that stand together.
pub struct Group {
    pub menu: &'static str,
    /// What the palette and the help file them under.
    pub topic: &'static str,
    /// Whether they are a menu of their own, named after the topic, within `menu`.
    pub is_submenu: bool,
    pub entries: &'static [Entry],
}

const fn item(action: Action, icon: &'static str, label: &'static str) -> Entry {
    Entry { action, icon, label, shortcut: None, page_shortcut: None }
}

const fn inline(menu: &'static str, topic: &'static str, entries: &'static [Entry]) -> Group {
    Group { menu, topic, is_submenu: false, entries }
}

const fn submenu(menu: &'static str, topic: &'static str, entries: &'static [Entry]) -> Group {
    Group { menu, topic, is_submenu: true, entries }
}

impl Entry {
    const fn with(self, modifiers: Modifiers, key: Key) -> Self {
        let shortcut = Some(KeyboardShortcut::new(modifiers, key));
        Self { shortcut, page_shortcut: shortcut, ..self }
    }

    const fn in_a_page(self, modifiers: Modifiers, key: Key) -> Self {
        Self { page_shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    /// In a page these keys are left to the browser, and it has no others.
    const fn not_in_a_page(self) -> Self {
        Self { page_shortcut: None, ..self }
    }

    /// Its keys on this platform.
    pub fn own_shortcut(&self) -> Option<KeyboardShortcut> {
        if IS_BROWSER { self.page_shortcut } else { self.shortcut }
    }

    const fn key(self, key: Key) -> Self {
        self.with(Modifiers::NONE, key)
    }

    const fn ctrl(self, key: Key) -> Self {
        self.with(Modifiers::COMMAND, key)
    }

    const fn ctrl_shift(self, key: Key) -> Self {
        self.with(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
    }
}

/// The menus, from left to right.
pub const MENUS: [&str; 3] = ["File", "View", "Help"];

/// All of them, in the order of the menus.
pub const GROUPS: &[Group] = {
    use Action::*;
    &[
        inline(
            "File",
            "File",
            &[
                item(Open, icons::FOLDER_OPEN, "Open a disc…").ctrl(Key::O).in_a_page(Modifiers::SHIFT, Key::O),
                item(OpenPath, icons::TEXTBOX, "Open by path…").ctrl(Key::L).not_in_a_page(),
                item(Demo, icons::PLANET, "Open the demo"),
                item(Levels, icons::SQUARES_FOUR, "Choose a level…").key(Key::L),
                item(Reload, icons::ARROWS_CLOCKWISE, "Reload").key(Key::F5).not_in_a_page(),
            ],
        ),
        inline(
            "File",
            "File",
            &[
                item(Undo, icons::ARROW_U_UP_LEFT, "Undo").ctrl(Key::Z),
                item(Redo, icons::ARROW_U_UP_RIGHT, "Redo").ctrl_shift(Key::Z),
            ],
        ),
        inline(
            "File",
            "File",
            &[
                item(Compare, icons::GIT_DIFF, "Compare with…"),
                item(OpenMemory, icons::MEMORY, "Open a save state…"),
                item(FollowGame, icons::GAME_CONTROLLER, "Follow the game in PCSX2"),
                item(Verify, icons::SEAL_CHECK, "Verify the disc…"),
                item(Export, icons::EXPORT, "Export…").ctrl(Key::E).in_a_page(Modifiers::SHIFT, Key::X),
            ],
        ),
        submenu(
            "File",
            "Pictures",
            &[
                item(Screenshot, icons::CAMERA, "Save a screenshot").key(Key::F12).in_a_page(Modifiers::NONE, Key::Y),
                item(PictureDialog, icons::IMAGE, "Screenshot with options…")
                    .with(Modifiers::SHIFT, Key::F12)
                    .in_a_page(Modifiers::SHIFT, Key::Y),
                item(CopyPicture, icons::COPY, "Copy the picture")
                    .ctrl_shift(Key::C)
                    .in_a_page(Modifiers::SHIFT, Key::C),
                item(WindowPicture, icons::APP_WINDOW, "Save a picture of the whole window"),
                item(Film, icons::FILM_STRIP, "Film…"),
                item(ClassPictures, icons::IMAGES, "A picture of every class…"),
                item(CopyCommand, icons::TERMINAL, "Copy as command"),
                item(CopyView, icons::BRACKETS_CURLY, "Copy the view as text"),
            ],
        ),
        submenu(
            "File",
            "Names and bookmarks",
            &[
                item(ImportNames, icons::TAG, "Import class names…"),
                item(ImportLayouts, icons::LIST_NUMBERS, "Import pvar layouts…"),
                item(ExportLayouts, icons::FLOPPY_DISK, "Save pvar layouts…"),
                item(ImportBookmarks, icons::BOOKMARKS_SIMPLE, "Add bookmarks from a file…"),
                item(ExportBookmarks, icons::FLOPPY_DISK, "Save bookmarks to a file…"),
            ],
        ),
        inline("File", "File", &[item(Quit, icons::SIGN_OUT, "Quit").ctrl(Key::Q).not_in_a_page()]),
        submenu(
            "View",
            "Find",
            &[
                item(Palette, icons::MAGNIFYING_GLASS, "Find an object, a place or a command")
                    .ctrl(Key::K)
                    .in_a_page(Modifiers::SHIFT, Key::K),
                item(Find, icons::CUBE, "Find in this level").ctrl(Key::F).in_a_page(Modifiers::SHIFT, Key::F),
                item(SearchDisc, icons::DISC, "Search the disc").ctrl_shift(Key::F).in_a_page(Modifiers::SHIFT, Key::L),
                item(Assets, icons::SHAPES, "Classes and textures…").ctrl(Key::T).in_a_page(Modifiers::SHIFT, Key::T),
                item(Bytes, icons::BINARY, "The level's bytes"),
            ],
        ),
        submenu(
            "View",
            "Go",
            &[
                item(Back, icons::ARROW_LEFT, "Back")
                    .with(Modifiers::ALT, Key::ArrowLeft)
                    .in_a_page(Modifiers::SHIFT, Key::B),
                item(Forward, icons::ARROW_RIGHT, "Forward")
                    .with(Modifiers::ALT, Key::ArrowRight)
                    .in_a_page(Modifiers::SHIFT, Key::V),
                item(Start, icons::HOUSE, "Go to the start").key(Key::Home),
                item(GoTo, icons::MAP_PIN, "Go to a position…").ctrl(Key::G).in_a_page(Modifiers::SHIFT, Key::G),
                item(CopyPosition, icons::COPY, "Copy the position").ctrl(Key::C),
                item(Orbit, icons::ARROWS_COUNTER_CLOCKWISE, "Orbit").key(Key::R),
                item(TopDown, icons::MAP_TRIFOLD, "Top-down map").key(Key::T),
                item(Bookmark, icons::BOOKMARK_SIMPLE, "Bookmark this view").key(Key::B),
                item(AddRouteKey, icons::PATH, "Add this view to the route").key(Key::K),
            ],
        ),
        submenu(
            "View",
            "Selection",
            &[
                item(Frame, icons::CROSSHAIR, "Go to the selection").key(Key::F),
                item(Hide, icons::EYE_SLASH, "Hide the selection").key(Key::H),
                item(Isolate, icons::SELECTION, "Isolate the selection").key(Key::I),
                item(ShowAll, icons::EYE, "Show all again").key(Key::U),
                item(SelectClass, icons::SELECTION_ALL, "Select all of its class").ctrl(Key::A),
                item(NextOfClass, icons::CARET_RIGHT, "Next of its class").key(Key::Period),
                item(PreviousOfClass, icons::CARET_LEFT, "Previous of its class").key(Key::Comma),
                item(ShowClass, icons::CUBE_FOCUS, "Show its class alone"),
                item(FindClass, icons::DISC, "Find its class on the disc"),
                item(ComparePvars, icons::TABLE, "Compare its class's pvars"),
                item(CopySelection, icons::COPY, "Copy its data"),
                item(CopySelectionAsJson, icons::BRACKETS_CURLY, "Copy its data as JSON"),
                item(Escape, icons::X, "Deselect, or leave a mode").key(Key::Escape),
            ],
        ),
        submenu(
            "View",
            "Occlusion",
            &[
                item(Reveal, icons::BINOCULARS, "See what is culled").key(Key::V),
                item(Occlusion, icons::TOGGLE_RIGHT, "Occlusion on or off").key(Key::O),
                item(Freeze, icons::SNOWFLAKE, "Freeze occlusion").key(Key::Z),
                item(Wipe, icons::SQUARE_SPLIT_HORIZONTAL, "Compare two pictures").key(Key::J),
                item(NextCulledLook, icons::GHOST, "Next look for what is culled").key(Key::X),
                item(NextGrid, icons::GRID_FOUR, "Next view of the cells").key(Key::G),
            ],
        ),
        submenu(
            "View",
            "Problems",
            &[
                item(FindHoles, icons::SCAN, "Look for holes"),
                item(FindFlaws, icons::BANDAIDS, "Look for collision flaws"),
                item(NextProblem, icons::CARET_DOWN, "Next problem").key(Key::N),
                item(PreviousProblem, icons::CARET_UP, "Previous problem").with(Modifiers::SHIFT, Key::N),
            ],
        ),
        inline(
            "View",
            "Tools",
            &[
                item(Collision, icons::WALL, "Show what is solid").key(Key::C),
                item(Measure, icons::RULER, "Measure").key(Key::M),
                item(Play, icons::PLAY, "Play animations").key(Key::P),
            ],
        ),
        inline(
            "View",
            "Window",
            &[
                item(LeftPanel, icons::SIDEBAR_SIMPLE, "Left panel").key(Key::F2).in_a_page(Modifiers::SHIFT, Key::U),
                item(RightPanel, icons::INFO, "Right panel").key(Key::F3).in_a_page(Modifiers::SHIFT, Key::I),
                item(Minimap, icons::COMPASS, "Minimap"),
                item(FullScreen, icons::CORNERS_OUT, "Full screen").key(Key::F11).not_in_a_page(),
                item(Larger, icons::MAGNIFYING_GLASS_PLUS, "Larger text").ctrl(Key::Plus).not_in_a_page(),
                item(Smaller, icons::MAGNIFYING_GLASS_MINUS, "Smaller text").ctrl(Key::Minus).not_in_a_page(),
            ],
        ),
        inline(
            "Help",
            "Window",
            &[
                item(Tour, icons::SIGNPOST, "Take the tour"),
                item(Keys, icons::KEYBOARD, "Keys").key(Key::F1).in_a_page(Modifiers::SHIFT, Key::H),
                item(Words, icons::BOOK_OPEN, "Tfrags, ties and other words"),
                item(About, icons::INFO, "About racview"),
            ],
        ),
    ]
};

/// Every entry of every group.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|group| group.entries)
}
