//! All the layouts that a user has made or imported, as they are stored.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Field, FieldOrigin, PvarLayout, built_in, tidy_name, word_name};
use crate::Game;
use crate::base::id::Kind;
use crate::base::table::Table;
use crate::platform::store::{self, ByClass, ClassKey, Read, Stored, Warnings};

/// The layouts that a user has made or imported, by game, kind and class.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Layouts {
    games: ByClass<PvarLayout>,
}

impl Stored for Layouts {
    const FILE: &'static str = "pvar-layouts.json";
    /// Version 2 added a field's `origin`, `bits` and `when`. Their defaults are right for version 1.
    const VERSION: u32 = 2;

    fn decode(text: &str) -> Result<Read<Self>> {
        store::check_version::<Self>(text)?;
        let json: Value = serde_json::from_str(text)?;
        let mut warnings = Warnings::default();
        let games = ByClass::read(&json["games"], &mut warnings, PvarLayout::read);
        Ok(Read { value: Self { games }, warnings: warnings.into_lines() })
    }

    fn encode(&self, old: Option<&str>) -> Result<String> {
        store::encode_changes(self, old)
    }
}

impl Layouts {
    /// The user's fields, and those of racview's own that they leave room for.
    pub fn of(&self, game: Game, kind: Kind, class: i32) -> PvarLayout {
        let mut layout = self.get(ClassKey { game, kind, class }).cloned().unwrap_or_default();
        for field in built_in::fields(game, kind, class) {
            if !layout.fields.iter().any(|other| other.overlaps(&field)) {
                layout.fields.push(field);
            }
        }
        layout.fields.sort_by_key(|field| field.offset);
        layout
    }

    /// A class's layout as it is stored, without racview's own fields.
    pub fn get(&self, key: ClassKey) -> Option<&PvarLayout> {
        self.games.get(key)
    }

    /// Names and types the bytes at the field's offset. With an empty name it forgets them instead.
    pub fn set_field(&mut self, game: Game, kind: Kind, class: i32, field: Field) -> Result<()> {
        field.check()?;
        let typed = Field { name: tidy_name(&field.name), origin: FieldOrigin::Typed, ..field };
        self.games.entry(ClassKey { game, kind, class }).put(typed);
        Ok(())
    }

    /// Adds an imported layout. What the user typed stays, and so do earlier imports at other offsets.
    pub fn add(&mut self, key: ClassKey, offered: &PvarLayout) {
        self.games.entry(key).add(offered);
    }

    /// In order of game, kind and class.
    pub fn all(&self) -> impl Iterator<Item = (ClassKey, &PvarLayout)> {
        self.games.iter()
    }

    /// A row for each stored field, of one game or of all.
    pub fn table(&self, game: Option<Game>) -> Table {
        let mut rows = Vec::new();
        for (key, layout) in self.all().filter(|(key, _)| game.is_none_or(|game| game == key.game)) {
            for Field { offset, name, field_type, count, .. } in &layout.fields {
                let (game, kind, class) = (json!(key.game), json!(key.kind), json!(key.class));
                rows.push([game, kind, class, json!(word_name(*offset)), json!(name), json!(field_type), json!(count)]);
            }
        }
        Table::new(["game", "kind", "class", "offset", "name", "type", "count"], rows)
    }
}
