//! The fields of one class, and which of them a block has.

use std::collections::HashSet;

use anyhow::{Context, Result};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Field, FieldOrigin, FieldType, MAX_BYTES, word_name};
use crate::platform::store::{ClassKey, Warnings};

/// The named fields of one class's blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PvarLayout {
    /// The blocks that it was made for have at least this many bytes. Forge pads its own to a multiple of 16.
    pub size: Option<usize>,
    /// In order of offset.
    pub fields: Vec<Field>,
    /// The stored fields that this racview cannot use. They are written back as they are.
    unusable: Vec<Value>,
}

/// A field that an import left alone, and the one that would have replaced it.
pub struct KeptField<'a> {
    pub kept: &'a Field,
    pub offered: &'a Field,
}

impl Serialize for PvarLayout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Item<'a> {
            Usable(&'a Field),
            Unusable(&'a Value),
        }
        let items = self.fields.iter().map(Item::Usable).chain(self.unusable.iter().map(Item::Unusable));
        let mut map = serializer.serialize_map(None)?;
        if let Some(size) = self.size {
            map.serialize_entry("size", &size)?;
        }
        map.serialize_entry("fields", &items.collect::<Vec<_>>())?;
        map.end()
    }
}

fn is_imported(field: &Field) -> bool {
    field.origin == FieldOrigin::Imported
}

/// Whether two fields have one name for the same bytes.
fn are_the_same(a: &Field, b: &Field) -> bool {
    (&a.name, a.offset, a.field_type, a.count, a.bits) == (&b.name, b.offset, b.field_type, b.count, b.bits)
}

impl PvarLayout {
    pub fn new(size: Option<usize>, mut fields: Vec<Field>) -> Self {
        fields.sort_by_key(|field| field.offset);
        Self { size, fields, unusable: Vec::new() }
    }

    /// A stored layout. A field that cannot be used costs only itself and a warning.
    pub(super) fn read(key: ClassKey, json: &Value, warnings: &mut Warnings) -> Result<Self> {
        let items = json["fields"].as_array().context("it has no list of \"fields\"")?;
        let size = Option::<usize>::deserialize(&json["size"]).unwrap_or_else(|error| {
            warnings.push(format!("the size of {key} is not used: {error}"));
            None
        });
        let (mut fields, mut unusable) = (Vec::new(), Vec::new());
        for item in items {
            match read_field(item) {
                Ok(field) => fields.push(field),
                Err(error) => {
                    warnings.push(format!("the field {} of {key} is not used: {error}", item["name"]));
                    unusable.push(item.clone());
                }
            }
        }
        Ok(Self { unusable, ..Self::new(size, fields) })
    }

    /// Why some of its fields are not applied to a block of this length.
    pub fn misfit(&self, length: usize) -> Option<String> {
        let needed = [true, false].map(|imported| self.length_needed(imported)).into_iter().max()?;
        (needed > length).then(|| format!("its layout needs {needed} bytes, and the block has {length}"))
    }

    /// The shortest block that the imported fields apply to, or that the others do. The two are judged apart, so
    /// that an import which does not fit hides nothing that was typed.
    fn length_needed(&self, imported: bool) -> usize {
        let group = self.fields.iter().filter(|field| is_imported(field) == imported);
        let Some(end) = group.map(Field::end).max() else { return 0 };
        match self.size {
            Some(size) if imported => size,
            // Version 1 kept the size of an imported layout with fields that now count as typed.
            Some(size) if !self.fields.iter().any(is_imported) => size.max(end),
            _ => end,
        }
    }

    /// For each field, whether a block has it.
    pub(super) fn presence_in(&self, block: &[u8]) -> Vec<bool> {
        let [imported_fit, others_fit] = [true, false].map(|imported| self.length_needed(imported) <= block.len());
        let is_present = |field: &Field| {
            let fits = if is_imported(field) { imported_fit } else { others_fit };
            fits && field.end() <= block.len() && field.when.iter().all(|rule| rule.holds(block))
        };
        self.fields.iter().map(is_present).collect()
    }

    /// The fields that a block has. A name is a key, so a repeated one gets its offset added.
    pub fn fields_for(&self, block: &[u8]) -> Vec<Field> {
        let present = self.fields.iter().zip(self.presence_in(block)).filter(|(_, is_present)| *is_present);
        let mut fields: Vec<Field> = present.map(|(field, _)| field.clone()).collect();
        let mut in_turn: Vec<&mut Field> = fields.iter_mut().collect();
        in_turn.sort_by_key(|field| std::cmp::Reverse(field.origin));
        let mut taken = HashSet::new();
        for (number, field) in in_turn.into_iter().enumerate() {
            if taken.contains(&field.name.to_lowercase()) {
                field.name = format!("{} {}", field.name, word_name(field.offset));
            }
            while !taken.insert(field.name.to_lowercase()) {
                field.name = format!("{} {number}", field.name);
            }
        }
        fields
    }

    /// The fields that a block has, and a word for all that they leave unnamed. `guess` types the word at an offset.
    pub fn with_words(&self, block: &[u8], guess: impl Fn(usize) -> FieldType) -> Vec<Field> {
        let (mut fields, length) = (self.fields_for(block), block.len().min(MAX_BYTES));
        let mut is_named = vec![false; length];
        for field in &fields {
            is_named[field.offset..field.end()].fill(true);
        }
        let unnamed = is_named.chunks(4).zip((0..).step_by(4)).filter(|(bytes, _)| bytes.contains(&false));
        fields.extend(unnamed.map(|(_, offset)| Field::word(offset, length, guess(offset))));
        fields.sort_by_key(|field| field.offset);
        fields
    }

    /// Adds a field in place of any that describe the same data. With an empty name it only removes those.
    pub(super) fn put(&mut self, field: Field) {
        self.fields.retain(|other| !other.clashes_with(&field));
        if !field.name.is_empty() {
            self.fields.insert(self.fields.partition_point(|other| other.offset < field.offset), field);
        }
    }

    /// The fields here that [`Self::add`] would keep in place of different ones.
    pub fn kept_against<'a>(&'a self, offered: &'a Self) -> Vec<KeptField<'a>> {
        let rival = |kept: &'a Field| {
            let mut rivals = offered.fields.iter().filter(|field| field.origin < kept.origin);
            if rivals.clone().any(|field| are_the_same(field, kept)) {
                return None;
            }
            rivals.find(|field| field.clashes_with(kept)).map(|offered| KeptField { kept, offered })
        };
        self.fields.iter().filter_map(rival).collect()
    }

    /// Adds the fields of an import, in place of earlier imports of the same data or the same name.
    pub(super) fn add(&mut self, offered: &Self) {
        let mut added = Vec::new();
        for field in &offered.fields {
            let outranks = |own: &Field| own.origin > field.origin;
            let is_twin = |own: &&mut Field| outranks(own) && are_the_same(own, field) && own.shares_cases_with(field);
            if let Some(own) = self.fields.iter_mut().find(is_twin) {
                own.when.clone_from(&field.when);
                if own.meanings.is_empty() {
                    own.meanings.clone_from(&field.meanings);
                }
            } else if !self.fields.iter().any(|own| outranks(own) && own.clashes_with(field)) {
                added.push(field.clone());
            }
        }
        let replaces =
            |new: &Field, own: &Field| own.origin <= new.origin && (new.clashes_with(own) || new.name == own.name);
        self.fields.retain(|own| !added.iter().any(|new| replaces(new, own)));
        if !added.is_empty() {
            self.size = offered.size;
        }
        self.fields.extend(added);
        self.fields.sort_by_key(|field| field.offset);
    }
}

fn read_field(json: &Value) -> Result<Field> {
    let field = Field::deserialize(json)?;
    field.check()?;
    Ok(Field { name: super::tidy_name(&field.name), ..field })
}
