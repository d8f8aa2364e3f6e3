//! What a user adds and keeps: class names and bookmarks.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Session;
use crate::level::Kind;
use crate::names::ClassNames;
use crate::output::OutputFile;
use crate::store::{self, Stored};
use crate::view::saved::{SavedView, Views};

impl Session {
    /// Changes what is stored now rather than what was read at the start, so that two windows keep each other's work.
    fn amend<T: Stored + Clone, R>(&mut self, own: T, change: impl FnOnce(&mut T) -> R) -> (T, R) {
        let stored = self.folder.as_deref().filter(|folder| folder.join(T::FILE).exists()).map(store::load_in::<T>);
        let mut value = match stored {
            Some((value, None)) => value,
            Some((_, Some(warning))) => {
                self.errors.push(warning);
                own
            }
            None => own,
        };
        let outcome = change(&mut value);
        let saved = self.folder.as_deref().map_or(Ok(()), |folder| store::save_in(folder, &value));
        self.report(saved);
        (value, outcome)
    }

    fn amend_names<R>(&mut self, change: impl FnOnce(&mut ClassNames, crate::Game) -> R) -> Option<R> {
        let disc = self.disc.clone()?;
        let (names, outcome) = self.amend(self.own_names.clone(), |names| change(names, disc.source.game()));
        (self.names, self.own_names) = (Arc::new(names.for_source(&disc.source)), names);
        Some(outcome)
    }

    pub fn name_class(&mut self, kind: Kind, class: i32, name: &str) {
        self.amend_names(|names, game| names.set(game, kind, class, name));
    }

    /// `kind` is for the lines that name none.
    pub fn import_names(&mut self, path: &Path, kind: Kind) -> Result<()> {
        let Some(report) = self.amend_names(|names, game| names.import(game, kind, path)).transpose()? else {
            return Ok(());
        };
        self.notices.push(format!("Imported {} class names", report.added));
        if !report.bad_lines.is_empty() {
            bail!(
                "some lines of {} were skipped: {}",
                path.display(),
                crate::analysis::explain::short_list(&report.bad_lines)
            );
        }
        Ok(())
    }

    pub fn saved_view(&self, name: &str) -> SavedView {
        let source = self.disc.as_ref().map(|disc| disc.id.clone());
        SavedView { name: name.to_owned(), source, view: self.view.clone(), picture: None }
    }

    /// The user's bookmarks for the open disc.
    pub fn own_bookmarks(&self) -> impl Iterator<Item = &SavedView> {
        let fits = |saved: &&SavedView| self.disc.as_ref().is_some_and(|disc| saved.check_source(&disc.id).is_ok());
        self.bookmarks.views.iter().filter(fits)
    }

    pub fn add_bookmark(&mut self, name: &str) {
        let is_free = |name: &String| self.own_bookmarks().all(|saved| saved.name != *name);
        let numbered = || (1..).map(|number| format!("View {number}")).find(is_free).unwrap_or_default();
        let saved = self.saved_view(&if name.trim().is_empty() { numbered() } else { name.trim().to_owned() });
        self.notices.push(format!("Bookmarked as {}", saved.name));
        self.amend_bookmarks(|views| views.push(saved));
    }

    pub fn amend_bookmarks(&mut self, change: impl FnOnce(&mut Vec<SavedView>)) {
        (self.bookmarks, ()) = self.amend(self.bookmarks.clone(), |bookmarks| change(&mut bookmarks.views));
    }

    /// Those of the open disc, for `racview shot --views`.
    pub fn export_bookmarks(&mut self, path: &Path) -> Result<()> {
        let views = Views { views: self.own_bookmarks().cloned().collect() };
        store::write_to(self.output(path)?, &views)?;
        self.notices.push(format!("Saved {}", path.display()));
        Ok(())
    }

    pub fn import_bookmarks(&mut self, path: &Path) -> Result<()> {
        let mut found = store::read_from::<Views>(path)?.views;
        for saved in &mut found {
            saved.view.check()?;
            saved.source = saved.source.take().or_else(|| Some(self.disc.as_ref()?.id.clone()));
        }
        found.retain(|saved| !self.bookmarks.views.contains(saved));
        self.notices.push(format!("Added {} bookmarks", found.len()));
        self.amend_bookmarks(|views| views.extend(found));
        Ok(())
    }

    pub(super) fn inputs(&self) -> &[std::path::PathBuf] {
        self.disc.as_ref().map_or(&[], |disc| disc.source.files())
    }

    pub(super) fn output(&self, path: &Path) -> Result<OutputFile> {
        OutputFile::create(path, self.inputs())
    }
}
