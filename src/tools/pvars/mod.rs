//! Pvars: the block of parameters that each moby, camera and sound has. Their layouts are not on the disc.

mod built_in;
pub mod comparison;
mod cpp;
mod field;
mod forge;
mod import;
mod imported;
mod links;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
pub use field::{Condition, Field, FieldType, word_name};
pub use import::import;
pub use imported::Imported;
pub use links::{FixUps, Link, links_of, pvar_index};
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::base::id::Kind;
use crate::platform::store;

/// The largest retail blocks have some thousands of bytes.
pub const MAX_BYTES: usize = 1 << 20;
const MAX_FIELDS: usize = 4096;

/// The named fields of one class's blocks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PvarLayout {
    /// The size of the blocks that it was made for, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    pub fields: Vec<Field>,
}

impl PvarLayout {
    /// Why it must not be applied to a block of this length.
    pub fn misfit(&self, length: usize) -> Option<String> {
        let needed = self.fields.iter().map(Field::end).max()?;
        match self.size {
            _ if needed > length => Some(format!("its layout needs {needed} bytes, and the block has {length}")),
            Some(size) if size != length => {
                Some(format!("its layout is for blocks of {size} bytes, and this one has {length}"))
            }
            _ => None,
        }
    }

    /// The fields that apply to a block of this length: all, or none.
    pub fn fields_for(&self, length: usize) -> &[Field] {
        if self.misfit(length).is_none() { &self.fields } else { &[] }
    }

    /// Adds a field in place of any that it overlaps.
    fn put(&mut self, field: Field) {
        self.fields.retain(|other| !other.overlaps(&field));
        self.fields.insert(self.fields.partition_point(|other| other.offset < field.offset), field);
    }

    /// A name is a key, so a repeated one gets its offset added.
    fn with_unique_names(mut self) -> Self {
        let mut seen = std::collections::HashSet::new();
        for field in &mut self.fields {
            while !seen.insert(field.name.to_lowercase()) {
                field.name = format!("{} {}", field.name, word_name(field.offset));
            }
        }
        self
    }
}

/// The layouts that a user has made or imported, by game, kind and class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layouts {
    games: BTreeMap<Game, BTreeMap<Kind, BTreeMap<i32, PvarLayout>>>,
}

store::stored_as_json!(Layouts, "pvar-layouts.json", version 1);

/// One of [`Layouts`].
pub struct LayoutEntry<'a> {
    pub game: Game,
    pub kind: Kind,
    pub class: i32,
    pub layout: &'a PvarLayout,
}

impl Layouts {
    /// The user's fields, and those of racview's own that they leave room for.
    pub fn of(&self, game: Game, kind: Kind, class: i32) -> PvarLayout {
        let own = self.games.get(&game).and_then(|kinds| kinds.get(&kind)?.get(&class));
        let mut layout = own.cloned().unwrap_or_default();
        layout.fields.retain(|field| field.end() <= MAX_BYTES);
        layout.fields.truncate(MAX_FIELDS);
        for field in built_in::fields(game, kind, class) {
            if !layout.fields.iter().any(|other| other.overlaps(&field)) {
                layout.fields.push(field);
            }
        }
        layout.fields.sort_by_key(|field| field.offset);
        layout.with_unique_names()
    }

    /// Names and types the bytes at the field's offset. With an empty name it forgets them instead.
    pub fn set_field(&mut self, game: Game, kind: Kind, class: i32, field: Field) -> Result<()> {
        ensure!(field.count > 0 && field.end() <= MAX_BYTES, "a field must lie within the first {MAX_BYTES} bytes");
        let layout = self.entry(game, kind, class);
        layout.put(Field { name: field::tidy_name(&field.name), ..field });
        layout.fields.retain(|field| !field.name.is_empty());
        Ok(())
    }

    /// Another's layouts go over these. Fields at other offsets stay.
    pub fn extend(&mut self, other: &Self) {
        for entry in other.all() {
            let layout = self.entry(entry.game, entry.kind, entry.class);
            layout.fields.retain(|own| !entry.layout.fields.iter().any(|field| field.overlaps(own)));
            layout.fields.extend(entry.layout.fields.iter().cloned());
            layout.fields.sort_by_key(|field| field.offset);
            layout.size = entry.layout.size;
        }
    }

    pub fn all(&self) -> impl Iterator<Item = LayoutEntry<'_>> {
        let kinds = self
            .games
            .iter()
            .flat_map(|(&game, kinds)| kinds.iter().map(move |(&kind, classes)| (game, kind, classes)));
        kinds.flat_map(|(game, kind, classes)| {
            classes.iter().map(move |(&class, layout)| LayoutEntry { game, kind, class, layout })
        })
    }

    fn entry(&mut self, game: Game, kind: Kind, class: i32) -> &mut PvarLayout {
        self.games.entry(game).or_default().entry(kind).or_default().entry(class).or_default()
    }
}
