//! Other people's lists of names and layouts, and what they do to the user's own.

mod forge;
mod headers;
mod names;
mod stored;

use std::path::Path;

use racview::Game;
use racview::internal::level::Kind;
use racview::internal::tools::import::Import;
use racview::internal::tools::pvars::{Field, Layouts, PvarLayout};

/// What importing a file into empty settings gives.
struct Imported {
    layouts: Layouts,
    warnings: Vec<String>,
}

impl Imported {
    fn from_path(path: &Path) -> anyhow::Result<Self> {
        let (import, mut layouts) = (Import::of_layouts(path, Some(Game::Rac4))?, Layouts::default());
        import.add_layouts_to(&mut layouts);
        Ok(Self { warnings: import.report(&Default::default(), &layouts).warnings, layouts })
    }

    fn from_bytes(bytes: impl AsRef<[u8]>) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("list.h"), bytes).unwrap();
        Self::from_path(&folder.path().join("list.h"))
    }

    /// The layout of RAC4's moby class 5.
    fn layout(&self) -> PvarLayout {
        self.layouts.of(Game::Rac4, Kind::Moby, 5)
    }

    fn fields(&self) -> Vec<String> {
        let describe = |field: &Field| format!("{} {} {} {}", field.name, field.offset, field.field_type, field.count);
        self.layout().fields.iter().map(describe).collect()
    }

    /// The fields that a block has, each with its value.
    fn values_in(&self, block: &[u8]) -> Vec<String> {
        self.layout().fields_for(block).iter().map(|field| format!("{}={}", field.name, field.text(block))).collect()
    }
}
