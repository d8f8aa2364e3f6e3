//! A stored value as a long-running program holds it.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Stored, json};

type Change<T> = Arc<dyn Fn(&mut T) -> Result<()> + Send + Sync>;

/// A change that cannot be saved still holds until the program ends, and is tried again with the next.
pub struct Kept<T> {
    value: T,
    folder: Option<PathBuf>,
    unsaved: Vec<Change<T>>,
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Stored> Kept<T> {
    /// With no folder nothing is saved.
    pub fn load(folder: Option<PathBuf>, warnings: &mut Vec<String>) -> Self {
        let read = folder.as_deref().map(super::load).unwrap_or_default();
        warnings.extend(read.warnings);
        Self { value: read.value, folder, unsaved: Vec::new() }
    }

    /// An error is the change's own, which then has no effect, or says that it could not be saved.
    pub fn change(&mut self, change: impl Fn(&mut T) -> Result<()> + Send + Sync + 'static) -> Result<()> {
        let mut changed = self.value.clone();
        change(&mut changed)?;
        self.value = changed;
        let Some(folder) = &self.folder else { return Ok(()) };
        self.unsaved.push(Arc::new(change));
        let saved = super::update(folder, |stored| {
            for change in &self.unsaved {
                // Another window may have removed what it was to change.
                _ = change(stored);
            }
            Ok(())
        });
        self.value = saved.context("this lasts only until the window closes")?.value;
        self.unsaved.clear();
        Ok(())
    }

    /// Saves those values that differ between `before` and `after`, and leaves the others as they are stored.
    pub fn change_values(&mut self, before: &T, after: &T) -> Result<()>
    where
        T: Serialize,
    {
        let (before, after) = (serde_json::to_value(before)?, serde_json::to_value(after)?);
        self.change(move |stored| {
            let mut merged = serde_json::to_value(&*stored)?;
            json::copy_changes(&before, after.clone(), &mut merged);
            merged["version"] = T::VERSION.into();
            *stored = T::decode(&merged.to_string())?.value;
            Ok(())
        })
    }
}
