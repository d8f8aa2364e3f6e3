//! What a level is made of besides its objects: classes and the user's names for them, pvar layouts, textures and bytes.

pub mod assets;
pub mod hex;
pub mod import;

use super::command::report;
use super::prelude::*;
use super::settings::load_kept;
use super::work::history::{self, Change};
use crate::platform::output::OutputFile;
use crate::platform::store::{self, Kept};
use crate::tools::import::Import;
use crate::tools::names::ClassNames;
use crate::tools::pvars::{Field, Layouts};

pub(super) fn plugin(app: &mut App) {
    let (own_names, own_layouts) = (load_kept(app.world_mut()), load_kept(app.world_mut()));
    app.insert_resource(Library { own_names, own_layouts, own: default(), names: default(), revision: 0 });
    use_source(app.world_mut());
}

/// The user's class names and pvar layouts.
#[derive(Resource)]
pub struct Library {
    own_names: Kept<ClassNames>,
    own_layouts: Kept<Layouts>,
    /// The same, for jobs and for the history to share.
    own: Snapshot,
    names: Arc<ClassNames>,
    revision: u64,
}

#[derive(Clone, Default, PartialEq)]
struct Snapshot {
    names: Arc<ClassNames>,
    layouts: Arc<Layouts>,
}

impl Library {
    /// The user's names, over those that come with the source.
    pub fn names(&self) -> &Arc<ClassNames> {
        &self.names
    }

    /// Only the user's names.
    pub fn own_names(&self) -> Arc<ClassNames> {
        self.own.names.clone()
    }

    /// The user's layouts.
    pub fn layouts(&self) -> &Arc<Layouts> {
        &self.own.layouts
    }

    /// A number that is new whenever the names or the layouts are.
    pub fn revision(&self) -> u64 {
        self.revision
    }
}

/// Brings the names up to date with the files and with the open source.
pub fn use_source(world: &mut World) {
    let source = world.source().map(|open| open.source.clone());
    let mut library = world.resource_mut::<Library>();
    if *library.own.names != *library.own_names {
        library.own.names = Arc::new(ClassNames::clone(&library.own_names));
    }
    if *library.own.layouts != *library.own_layouts {
        library.own.layouts = Arc::new(Layouts::clone(&library.own_layouts));
    }
    library.names = Arc::new(source.map(|source| library.own_names.for_source(&source)).unwrap_or_default());
    library.revision += 1;
}

/// A step of the history. Only what differs between its two ends is changed, so later names and another window's stay.
pub struct LibraryChange {
    from: Snapshot,
    to: Snapshot,
}

/// Makes a change, and gives the one that takes it back.
pub fn apply(world: &mut World, LibraryChange { from, to }: LibraryChange) -> LibraryChange {
    if from.names != to.names {
        let outcome = world.resource_mut::<Library>().own_names.change_values(&from.names, &to.names);
        report(world, outcome);
    }
    if from.layouts != to.layouts {
        let outcome = world.resource_mut::<Library>().own_layouts.change_values(&from.layouts, &to.layouts);
        report(world, outcome);
    }
    use_source(world);
    LibraryChange { from: to, to: from }
}

/// Changes the user's names and layouts.
pub enum Annotate {
    NameClass { kind: Kind, class: i32, name: String },
    NameField { kind: Kind, class: i32, field: Field },
    ImportNames { path: PathBuf, kind: Kind },
    ImportLayouts(PathBuf),
    ExportLayouts(PathBuf),
}

impl Command for Annotate {
    fn run(self, world: &mut World) -> Result<()> {
        let game = world.need_source()?.source.game();
        let before = world.resource::<Library>().own.clone();
        let (mut names, mut layouts) = (ClassNames::clone(&before.names), Layouts::clone(&before.layouts));
        let mut import = |import: Import| {
            import.add_names_to(&mut names);
            import.add_layouts_to(&mut layouts);
            import.report(&names, &layouts)
        };
        let (label, done) = match self {
            Self::NameClass { kind, class, name } => {
                names.set(game, kind, class, &name);
                (format!("naming {kind} class {class}"), None)
            }
            Self::NameField { kind, class, field } => {
                layouts.set_field(game, kind, class, field)?;
                (format!("naming a field of class {class}"), None)
            }
            Self::ImportNames { path, kind } => {
                ("the import".to_owned(), Some(import(Import::of_names(&path, game, kind)?)))
            }
            Self::ImportLayouts(path) => {
                ("the import".to_owned(), Some(import(Import::of_layouts(&path, Some(game))?)))
            }
            Self::ExportLayouts(path) => {
                store::write_to(OutputFile::create(&path, &world.inputs())?, &layouts)?;
                return Notify::saved(path).run(world);
            }
        };
        let after = Snapshot {
            names: if names == *before.names { before.names.clone() } else { names.into() },
            layouts: if layouts == *before.layouts { before.layouts.clone() } else { layouts.into() },
        };
        if after != before {
            history::make(world, &label, Change::Library(LibraryChange { from: before, to: after }))?;
        }
        if let Some(done) = done {
            Notify::warn_of(world, done.warnings);
            send(world, Notify::Done(done.message));
        }
        Ok(())
    }
}
