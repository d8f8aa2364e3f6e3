//! Auditing a level's occlusion, and writing the report.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::Game;
use crate::base::progress::Progress;
use crate::base::table::{Table, TableFormat, csv_file};
use crate::level::LevelCache;
use crate::level::viewpoint::Viewpoint;
use crate::tools::audit::{Audit, RayOptions, html};
use crate::tools::names::ClassNames;
use crate::tools::picture::{OffscreenRenderer, RenderRequest};
use crate::view::saved::PictureOptions;
use crate::view::{Camera, View};

/// With no `rays`, only the data is checked.
pub fn audit(loaded: &LevelCache, rays: Option<RayOptions>, progress: &Progress) -> Result<Audit> {
    let level = &loaded.level;
    let mut audit = Audit::of_data(level);
    if let Some(options) = rays {
        let cast = audit.cast_rays(level, loaded.rays(), options, progress);
        cast.with_context(|| format!("cannot audit level {} without --no-rays", level.number()))?;
    }
    Ok(audit)
}

/// Each level becomes text at once, so that only one is in memory at a time.
pub struct Report<'a> {
    format: TableFormat,
    /// The most rows in each section of the plain table.
    pub rows: usize,
    names: &'a ClassNames,
    /// For the pictures of a page.
    renderer: Option<&'a dyn OffscreenRenderer>,
    parts: Vec<String>,
    table: Table,
}

impl<'a> Report<'a> {
    pub fn new(format: TableFormat, names: &'a ClassNames, renderer: Option<&'a dyn OffscreenRenderer>) -> Self {
        Self { format, rows: usize::MAX, names, renderer, parts: Vec::new(), table: Table::default() }
    }

    pub async fn add(&mut self, loaded: &Arc<LevelCache>, audit: &Audit, progress: &Progress) -> Result<()> {
        let level = &loaded.level;
        match self.format {
            TableFormat::Table => self.parts.push(audit.text(level, self.names, self.rows)),
            TableFormat::Json => self.parts.push(audit.json(level, self.names)?),
            TableFormat::Html => {
                let pictures = self.take_pictures(loaded, audit, progress).await;
                let part = html::level_part(level, audit, self.names, pictures);
                self.parts.push(part);
            }
            TableFormat::Csv | TableFormat::Markdown | TableFormat::Mediawiki => {
                let own = audit.table(level, self.names);
                self.table.columns = own.columns;
                self.table.rows.extend(own.rows);
            }
        }
        progress.advance(0)
    }

    async fn take_pictures(
        &self,
        loaded: &Arc<LevelCache>,
        audit: &Audit,
        progress: &Progress,
    ) -> Result<Vec<html::Pair>> {
        let take = async |viewpoint: Viewpoint, is_on: bool| {
            let mut view =
                View { camera: Camera::new(viewpoint.eye, viewpoint.look_at), ..View::default() }.without_overlays();
            view.occlusion.mode = is_on.into();
            view.check()?;
            let renderer = self.renderer.context("this racview was built without its renderer")?;
            renderer.take(loaded, RenderRequest::new(view, &PictureOptions::sized([512, 400])), progress).await
        };
        let mut pairs = Vec::new();
        for hole in html::pictured_holes(audit) {
            pairs.push(html::Pair { on: take(hole.camera, true).await?, off: take(hole.camera, false).await? });
        }
        Ok(pairs)
    }

    /// `is_single` is for a report on one level, and not on a disc that happens to have one.
    pub fn finish(self, game: Game, is_single: bool, is_for_a_file: bool) -> Result<String> {
        Ok(match self.format {
            TableFormat::Table => self.parts.join("\n"),
            TableFormat::Json if is_single => self.parts.concat() + "\n",
            TableFormat::Json => format!("{{\"game\":\"{game}\",\"levels\":[{}]}}\n", self.parts.join(",")),
            TableFormat::Html => html::page(game.title(), &self.parts),
            TableFormat::Csv if is_for_a_file => csv_file(self.table.csv()?),
            TableFormat::Csv => self.table.csv()?,
            TableFormat::Markdown => self.table.written(TableFormat::Markdown)?,
            TableFormat::Mediawiki => self.table.written(TableFormat::Mediawiki)?,
        })
    }
}
