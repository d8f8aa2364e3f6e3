//! All that can be asked of the viewer. Panels, menus, keys and tests send the same commands, and each is carried out
//! by the one plugin that owns the state that it changes.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use crate::base::table::TableFormat;
use crate::level::LevelCache;
use crate::level::viewpoint::Viewpoint;
use crate::level::{Kind, ObjectId};
use crate::tools::audit::RayOptions;
use crate::tools::export::gltf;
use crate::tools::export::request::ExportFormat;
use crate::tools::film::Film;
use crate::tools::pvars::{Field, FieldType};
use crate::tools::repair::{EditOptions, Method};
use crate::tools::route::Route;
use crate::tools::search::Search;
use crate::view::saved::{PictureOptions, SavedView};
use crate::view::{Camera, ClassId, View};

/// Telling the user something.
#[derive(Event, Clone)]
pub enum Notify {
    /// It shows for a moment.
    Done(String),
    /// It stays until it is dismissed, or until something succeeds.
    Error(String),
    /// It stays until it is dismissed.
    Warning(String),
    /// Errors no longer apply.
    Success,
    Dismiss,
    CopyText {
        what: &'static str,
        text: String,
    },
    CopyPicture(Arc<image::RgbaImage>),
}

/// The kinds of background work. Starting one cancels another of its kind, but for `Write`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Load,
    Prepare,
    FileDialog,
    Write,
    Audit,
    Edit,
    Compare,
    Flaws,
    Search,
    Pvars,
    Verify,
    Survey,
    Memory,
    Thumbnail,
    Still,
}

#[derive(Event, Clone, Copy)]
pub struct CancelJob(pub JobKind);

/// Opens a source, a level or a saved view.
#[derive(Event, Clone)]
pub enum Open {
    /// Whatever it is: a source, a screenshot, a view, a route or a save state.
    Path(PathBuf),
    /// What was open when racview last closed.
    Last,
    Reload,
    Level(u32),
    Mission(Option<u8>),
    /// A view of the open source, in whichever of its levels.
    View(Box<SavedView>),
    /// An object of the open source.
    Object {
        level: u32,
        mission: Option<u8>,
        id: ObjectId,
    },
    /// A level of the open source that has been loaded elsewhere.
    LevelCache(Arc<LevelCache>, Box<View>),
    /// Another version of the open level in its place, from the same camera. `None` is the source's own.
    Variant(Option<Arc<LevelCache>>),
}

/// Sent when a level is on show. Only `Variant` is the same level as before.
#[derive(Event, Clone)]
pub struct LevelOpened {
    pub view: View,
    pub how: OpenReason,
}

/// How a level came to be on show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpenReason {
    New,
    /// The same level, read again.
    Reloaded,
    Variant,
}

/// Replaces the view with an edited copy.
#[derive(Event, Clone)]
pub struct EditView(pub View);

/// Moves the camera.
#[derive(Event, Clone)]
pub enum Navigate {
    /// The user flies, orbits or pans.
    Steer(Camera),
    /// A route or the running game moves the camera.
    Lead(Camera),
    /// A whole view of the open level, as a jump that can be retraced.
    Show(Box<View>),
    StandAt(Vec3),
    /// Sees from there what the game would.
    Visit(Viewpoint),
    /// A position, or a view as "Copy the view as text" gives it.
    ToText(String),
    Back,
    Forward,
    Start,
    ToggleMap,
    ToggleOrbit,
    FrameSelection,
    ShowClass(ClassId),
    LeaveClass,
    /// Freezes the mask, pulls back and ghosts what is culled; or returns from that.
    ToggleReveal,
}

/// Changes the selection, or hides things by it.
#[derive(Event, Clone)]
pub enum Select {
    Only(ObjectId),
    Toggle(ObjectId),
    All(Vec<ObjectId>),
    /// Adds every instance of the selected objects' classes.
    Class,
    Hide,
    /// Isolating the same again ends it.
    Isolate,
    ShowAll,
}

/// What the pointer is over in the panels or the view. It lasts until the next is sent.
#[derive(Event, Clone, Default, PartialEq)]
pub struct Point {
    pub objects: Vec<usize>,
    /// Where the next point of the tape would go.
    pub tape_end: Option<Vec3>,
}

#[derive(Event, Clone, Copy)]
pub enum Measure {
    Toggle,
    Add(Vec3),
    Undo,
    Clear,
}

/// Starts or stops an animation.
#[derive(Event, Clone, Copy)]
pub enum Play {
    Level(bool),
    Solo(bool),
}

#[derive(Event, Clone)]
pub enum Bookmark {
    Add { name: String },
    Describe { which: Box<SavedView>, name: String, note: String },
    Delete(Box<SavedView>),
    UndoDelete,
    Import(PathBuf),
    Export(PathBuf),
}

/// The user's class names and pvar layouts.
#[derive(Event, Clone)]
pub enum Annotate {
    NameClass { kind: Kind, class: i32, name: String },
    NameField { kind: Kind, class: i32, field: Field },
    ImportNames { path: PathBuf, kind: Kind },
    ImportLayouts(PathBuf),
    ExportLayouts(PathBuf),
}

#[derive(Event, Clone)]
pub enum Audit {
    Run(Option<RayOptions>),
    Dismiss(String),
    RestoreDismissed,
    /// Goes to a finding, and outlines its object without tinting it.
    Visit {
        camera: Viewpoint,
        object: Option<ObjectId>,
    },
    EndVisit,
    Save(TableFormat, PathBuf),
    /// Cells, masks and mappings as CSV, into a folder.
    SaveData(PathBuf),
}

/// Changing the level's occlusion.
#[derive(Event, Clone)]
pub enum Edit {
    Run(Method, EditOptions),
    ShowAfter(bool),
    Discard,
    SaveCopy(PathBuf),
}

#[derive(Event, Clone)]
pub enum Compare {
    With(PathBuf),
    ShowOld(bool),
    /// An object of the old level, or of the new one.
    Visit {
        id: ObjectId,
        is_old: bool,
    },
    Stop,
}

/// Questions about the whole source.
#[derive(Event, Clone)]
pub enum SourceQuery {
    Find(Search),
    Pvars { class: ClassId, is_whole_disc: bool, words: Option<FieldType> },
    Verify,
}

/// Where a picture goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// The screenshot folder, under a name that no file has.
    NewFile,
    File(PathBuf),
    Clipboard,
}

/// Writes or copies something: a picture, a film, an export.
#[derive(Event, Clone)]
pub enum Capture {
    Picture {
        view: Box<View>,
        options: PictureOptions,
        is_map: bool,
        to: Destination,
    },
    /// A finished picture of the whole window.
    Window(Arc<image::RgbaImage>, Destination),
    Film(Box<Film>, PathBuf),
    /// A trimmed picture of every class of the level, into a folder.
    Classes(PathBuf),
    Export(ExportFormat, Box<gltf::Options>, PathBuf),
    Bytes(Arc<Vec<u8>>, PathBuf),
}

/// A small picture of the open level for a panel.
#[derive(Event, Clone)]
pub struct WantThumbnail {
    pub key: u64,
    pub view: Box<View>,
    pub options: PictureOptions,
}

#[derive(Event, Clone)]
pub enum EditRoute {
    Set(Route),
    AddKey,
    FromBookmarks,
    FromPath(ObjectId),
    Record(bool),
    Play(bool),
    Scrub(f32),
    Open(PathBuf),
    Save(PathBuf),
}

/// The running game, or a moment of it.
#[derive(Event, Clone)]
pub enum Game {
    Connect {
        slot: u16,
    },
    OpenMemory(PathBuf),
    /// Whether the camera is the game's. Otherwise only the mask follows it.
    Follow(bool),
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialog {
    Assets,
    ImportNames,
    Search,
    Pvars,
    Hex,
    Screenshot,
    Film,
    Export,
    GoTo,
    Verify,
    Keys,
    Words,
    About,
}

#[derive(Event, Clone, Copy)]
pub enum ShowDialog {
    Open(Dialog),
    Close(Dialog),
    /// No dialog, but the filter of the list of objects.
    Filter,
    /// The assets, at the texture with this index.
    Texture(usize),
    /// The hex view, at these bytes.
    Bytes(crate::format::bytes::Span),
}

/// What only a real window can do.
#[derive(Event, Clone)]
pub enum Desktop {
    ToggleFullScreen,
    Quit,
    Screenshot(Destination),
}

/// Sends a command to a world, and runs whatever that sends in turn.
pub fn send<E: Event>(world: &mut World, command: E)
where
    for<'a> E::Trigger<'a>: Default,
{
    world.trigger(command);
    world.flush();
}

/// Tells the user of a failure.
pub trait Report {
    fn report<T>(&mut self, result: anyhow::Result<T>) -> Option<T>;
}

impl Report for Commands<'_, '_> {
    fn report<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|error| self.trigger(Notify::Error(format!("{error:#}")))).ok()
    }
}
