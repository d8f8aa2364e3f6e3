//! Brings other people's lists into the user's own class names and layouts. What the user typed is never replaced.

mod cpp;
mod forge;
mod headers;
mod name_enum;
mod name_list;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Done;
use crate::Game;
use crate::base::id::Kind;
use crate::base::limits::{self, PastLimit};
use crate::base::phrases::count;
use crate::platform::store::{self, ClassKey, Stored, Warnings};
use crate::tools::names::{self, ClassNames};
use crate::tools::pvars::{Field, FieldOrigin, KeptField, Layouts, MAX_FIELDS, PvarLayout, word_name};

const MAX_LIST_BYTES: u64 = 4 << 20;
/// A game has some thousands of classes.
const MAX_LIST_LINES: usize = 200_000;
/// The greatest sum of [`Field::weight`] for one class. Each field carries the names of its values, so a short header
/// could otherwise make a huge layout.
const MAX_LAYOUT_WEIGHT: usize = 2 << 20;

/// What a file holds, ready to be added to what is stored.
#[derive(Clone, Default)]
pub struct Import {
    names: BTreeMap<ClassKey, String>,
    layouts: BTreeMap<ClassKey, PvarLayout>,
    /// The sum of [`Field::weight`] over the layouts.
    weight: usize,
    summary: String,
    warnings: Warnings,
}

/// One line of a list of names.
struct NamedClass {
    /// Counted from 1.
    line: usize,
    /// An error is plain text, since a list of the wrong form has one for every line.
    entry: Result<NameEntry, String>,
}

struct NameEntry {
    kind: Option<Kind>,
    class: i32,
    name: String,
}

impl Import {
    /// Reads `01F4=Crate` lines, a table, or a C enum. `kind` is for the names that do not say.
    pub fn of_names(path: &Path, game: Game, kind: Kind) -> Result<Self> {
        let text = store::read_text(path, MAX_LIST_BYTES)?;
        let read = || {
            let lines = text.matches('\n').count().max(text.matches('\r').count());
            limits::check("lines", lines, MAX_LIST_LINES)?;
            anyhow::Ok(name_enum::read(&text, kind)?.unwrap_or_else(|| name_list::read(&text, game)))
        };
        let lines = read().with_context(|| format!("cannot use {}", path.display()))?;

        let (mut import, mut first_fault) = (Self::default(), None);
        for NamedClass { line, entry } in lines {
            let fault = match entry {
                Ok(entry) => import.add_name(game, kind, entry),
                Err(why) => Some(why),
            };
            if let Some(why) = fault {
                import.warnings.push(format!("{}, line {line}: {why}", path.display()));
                first_fault.get_or_insert_with(|| format!("line {line}: {why}"));
            }
        }
        let advice = "write lines such as 01F4=Crate, a table of class and name, or a C enum";
        let cause = first_fault.as_deref().unwrap_or(advice);
        ensure!(!import.names.is_empty(), "{} holds no class names: {cause}", path.display());
        import.summary = format!("Imported {} for {game}.", count(import.names.len(), "name"));
        Ok(import)
    }

    /// Gives a warning if an earlier line has another name for the class.
    fn add_name(&mut self, game: Game, usual_kind: Kind, entry: NameEntry) -> Option<String> {
        let (kind, name) = (entry.kind.unwrap_or(usual_kind), names::tidy(&entry.name));
        let earlier = self.names.insert(ClassKey { game, kind, class: entry.class }, name.clone())?;
        (earlier != name).then(|| format!("{name:?} replaces {earlier:?}, which an earlier line gives the same class"))
    }

    /// Reads racview's own file, Horizon Forge's list, a C++ header, or a folder of headers. `game` is for those
    /// that do not say.
    pub fn of_layouts(path: &Path, game: Option<Game>) -> Result<Self> {
        let mut import = Self::default();
        import.read_layouts(path, game).with_context(|| format!("cannot import {}", path.display()))?;
        if !import.has_layouts() {
            let causes = import.warnings.into_lines().join("\n");
            let advice = "Give Horizon Forge's pvar_overlay.json, C++ headers with structs such as update500, \
                or a file that racview exported";
            bail!(
                "{} holds no layouts that can be used. {}",
                path.display(),
                if causes.is_empty() { advice } else { &causes }
            );
        }
        let fields = import.layouts.values().map(|layout| layout.fields.len()).sum();
        import.summary =
            format!("Imported {}, with {}.", count(import.layouts.len(), "layout"), count(fields, "field"));
        Ok(import)
    }

    fn read_layouts(&mut self, path: &Path, game: Option<Game>) -> Result<()> {
        if path.is_dir() {
            return headers::read(&headers::under(path)?, game, self);
        }
        let text = store::read_text(path, Layouts::MAX_BYTES)?;
        let json = forge::as_strict_json(&text);
        match json.trim_start().chars().next() {
            Some('[') => forge::read(&json, game, self),
            Some('{') => self.read_exported(&text),
            _ => headers::read(&[path.to_owned()], game, self),
        }
    }

    fn read_exported(&mut self, text: &str) -> Result<()> {
        let read = Layouts::decode(text)?;
        for warning in read.warnings {
            self.warnings.push(warning);
        }
        for (key, layout) in read.value.all() {
            if let Err(error) = limits::check("fields", layout.fields.len(), MAX_FIELDS) {
                self.warnings.push(format!("{key} is not imported: {error}"));
                continue;
            }
            let shared = |field: &Field| Field { origin: field.origin.min(FieldOrigin::Shared), ..field.clone() };
            self.layouts.insert(key, PvarLayout::new(layout.size, layout.fields.iter().map(shared).collect()));
        }
        Ok(())
    }

    /// Adds a layout from Forge's list or from a header.
    fn add_layout(&mut self, key: ClassKey, size: Option<usize>, mut fields: Vec<Field>) {
        for field in &mut fields {
            field.origin = FieldOrigin::Imported;
        }
        self.layouts.insert(key, PvarLayout::new(size, fields));
    }

    /// Refuses an import that could not be stored, before it takes much time or memory.
    fn spend(&mut self, weight: usize) -> Result<()> {
        self.weight = self.weight.saturating_add(weight);
        let why = || format!("its layouts are past the limit of {} MiB", Layouts::MAX_BYTES >> 20);
        ensure!(self.weight as u64 <= Layouts::MAX_BYTES, PastLimit(why()));
        Ok(())
    }

    pub fn has_layouts(&self) -> bool {
        !self.layouts.is_empty()
    }

    /// A list of names replaces earlier imports. A list of layouts only names the classes that have no name yet.
    pub fn add_names_to(&self, stored: &mut ClassNames) {
        for (&key, name) in &self.names {
            if !self.has_layouts() || stored.get(key.game, key.kind, key.class).is_none() {
                stored.set_imported(key, name);
            }
        }
    }

    pub fn add_layouts_to(&self, stored: &mut Layouts) {
        for (&key, layout) in &self.layouts {
            stored.add(key, layout);
        }
    }

    /// What to tell the user, given what is stored: above all, which of their own names and fields stay.
    pub fn report(&self, names: &ClassNames, layouts: &Layouts) -> Done {
        let (mut warnings, mut kept) = (Warnings::default(), 0);
        for (&key, offered) in &self.names {
            if let Some(own) = names.typed(key).filter(|own| own != offered) {
                warnings.push(format!("{key} keeps your name {own:?}, and is not called {offered:?}"));
                kept += 1;
            }
        }
        for (&key, layout) in &self.layouts {
            let Some(stored) = layouts.get(key) else { continue };
            for KeptField { kept: own, offered } in stored.kept_against(layout) {
                let (own, offset, offered) = (&own.name, word_name(own.offset), &offered.name);
                warnings.push(format!("{key} keeps your field {own:?} at {offset}, in place of {offered:?}"));
                kept += 1;
            }
        }
        let mut message = self.summary.clone();
        if kept > 0 {
            message += &format!(" Kept {} that you typed.", count(kept, "name"));
        }
        Done { message, warnings: [warnings.into_lines(), self.warnings.clone().into_lines()].concat() }
    }
}
