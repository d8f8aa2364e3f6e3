//! Pictures of a source as files: one, or one for each view, level or class.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::finish::side_by_side;
use super::{Figure, OffscreenRenderer, PictureFile, Request};
use crate::base::progress::Progress;
use crate::base::table::{TableFormat, wiki_text};
use crate::disc::Source;
use crate::level::LevelCache;
use crate::platform::jobs::wait_for;
use crate::platform::output::{FileKind, Replace, file_stem, make_folder};
use crate::tools::live::{Located, SaveState};
use crate::tools::names::{ClassNames, ClassRef};
use crate::tools::picture::flags::{PictureFlags, ViewFlags};
use crate::tools::picture::request::{self, ViewRequest, check_exists};
use crate::tools::search;
use crate::view::rules::{Extras, framing};
use crate::view::saved::{CalloutTarget, PictureOptions, SavedView, SourceId};
use crate::view::{ClassId, View, Views};

/// What every picture of a run has in common.
#[derive(Clone, Default)]
pub struct Recipe {
    pub level: Option<u32>,
    pub view: ViewFlags,
    pub picture: PictureFlags,
    /// Leaves out the selection and all that is drawn over the game's picture.
    pub is_clean: bool,
    /// Frames each level as a whole, unless it is a map.
    pub is_overview: bool,
    /// Writes the marks as a table beside each picture.
    pub table: Option<TableFormat>,
    /// Files that are read besides the source.
    pub inputs: Vec<PathBuf>,
    pub replace: Replace,
    pub extras: Extras,
    /// Goes to the left of the picture, at its height.
    pub beside: Option<image::RgbaImage>,
}

/// Makes the pictures, and keeps the last level between them.
pub struct Shoot<'a> {
    pub source: &'a Source,
    pub names: &'a ClassNames,
    pub renderer: &'a dyn OffscreenRenderer,
    pub recipe: Recipe,
    pub loaded: Option<Arc<LevelCache>>,
    pub written: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl<'a> Shoot<'a> {
    pub fn new(source: &'a Source, names: &'a ClassNames, renderer: &'a dyn OffscreenRenderer, recipe: Recipe) -> Self {
        Self { source, names, renderer, recipe, loaded: None, written: Vec::new(), warnings: Vec::new() }
    }

    pub fn one(&mut self, saved: SavedView, path: &Path, progress: &Progress) -> Result<()> {
        self.shoot(saved, path, progress, true)
    }

    /// Names each file after its view. One that fails does not stop the rest.
    pub fn many(&mut self, views: Vec<SavedView>, folder: &Path, progress: &Progress) -> Result<()> {
        ensure!(!views.is_empty(), "there are no views to render");
        make_folder(folder)?;
        let (count, mut failures, mut stems) = (views.len(), 0, HashSet::new());
        progress.begin("Drawing", count as u64);
        for saved in views {
            let stem = file_stem(&saved.name);
            let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
            let stem = candidates.find(|stem| stems.insert(stem.clone())).unwrap_or_default();
            if let Err(error) = self.shoot(saved, &folder.join(format!("{stem}.png")), progress, false) {
                self.warnings.push(format!("{stem} skipped: {error:#}"));
                failures += 1;
            }
            progress.advance(1)?;
        }
        ensure!(failures == 0, "{failures} of {count} pictures could not be made");
        Ok(())
    }

    /// The view of a moment in the game. The pictures that follow have its mobys, and perhaps its screenshot.
    pub fn at_moment(&mut self, located: &Located, state: SaveState, with_screenshot: bool) -> Result<SavedView> {
        let (level, sample, mut view) = (&located.loaded.level, located.sample(&state.memory), View::default());
        sample.apply(level, &mut view);
        self.warnings.extend(
            sample
                .camera
                .is_none()
                .then(|| "the game's camera was not found, so this is the level's first view".to_owned()),
        );
        self.recipe.extras.live_mobys = sample.live_mobys(level).map(Arc::new);
        self.recipe.level = None;
        self.loaded = Some(located.loaded.clone());
        if with_screenshot {
            self.recipe.beside = Some(state.screenshot.context("that memory comes with no screenshot")?);
        }
        Ok(SavedView {
            view,
            picture: with_screenshot.then(|| PictureOptions::sized([960, 720])),
            ..SavedView::default()
        })
    }

    /// An overview of each level.
    pub fn views_of_levels(&self) -> Vec<SavedView> {
        let overview = |level: &crate::LevelEntry| {
            let mut view = View { level: Some(level.number), ..View::default() };
            request::for_an_overview(&mut view);
            SavedView { name: format!("{:02} {}", level.number, level.name), view, ..SavedView::default() }
        };
        self.source.levels().iter().map(overview).collect()
    }

    /// A trimmed, transparent portrait of each class that has a mesh, or of those `wanted`, from the first level
    /// that has it.
    pub fn views_of_classes(
        &mut self,
        levels: &[u32],
        wanted: &[ClassRef],
        progress: &Progress,
    ) -> Result<Vec<SavedView>> {
        let listed = search::classes(self.source, levels, progress)?;
        self.warnings.extend(listed.problems);
        let mut ids = Vec::new();
        for class in wanted {
            ids.extend(class.all(self.source.game(), self.names)?);
        }
        let names_it = |id: &ClassId, class: &search::ClassUse| {
            id.class == class.class && id.kind.is_none_or(|kind| kind == class.kind)
        };
        for absent in
            ids.iter().filter(|id| !listed.classes.iter().any(|class| names_it(id, class) && class.mesh_from.is_some()))
        {
            self.warnings.push(format!("no level has a mesh for class {absent}"));
        }
        let mut views = Vec::new();
        for class in listed.classes.iter().filter(|class| ids.is_empty() || ids.iter().any(|id| names_it(id, class))) {
            let Some(level) = class.mesh_from else { continue };
            let name = self.names.get(self.source.game(), class.kind, class.class).unwrap_or_default();
            views.push(SavedView {
                name: format!("{} {} {name}", class.kind, class.class),
                view: View {
                    level: Some(level),
                    previewed_class: Some(ClassId { kind: Some(class.kind), class: class.class }),
                    ..View::default()
                },
                picture: Some(PictureOptions {
                    transparent: true,
                    trim: true,
                    supersample: 2,
                    ..PictureOptions::sized([512, 512])
                }),
                ..SavedView::default()
            });
        }
        views.sort_by_key(|saved| saved.view.level);
        Ok(views)
    }

    fn shoot(&mut self, mut saved: SavedView, path: &Path, progress: &Progress, is_alone: bool) -> Result<()> {
        let (source, names, recipe) = (self.source, self.names, self.recipe.clone());
        let mut options = saved.picture.take().unwrap_or_default();
        recipe.picture.apply(&mut options, source.game(), names)?;
        let mut view_request = ViewRequest {
            marks: options.marks.clone(),
            ..ViewRequest::new(source, &saved, recipe.level, recipe.view.clone())?
        };
        let number = view_request.view.level.map_or_else(|| search::the_level(source, None), Ok)?;
        let inputs = [source.files(), &recipe.inputs].concat();
        // In a batch the user has named only the folder.
        let replace = if is_alone { recipe.replace } else { recipe.replace.for_the_others() };
        let mut file = PictureFile::create_with(path, &inputs, replace)?;

        let loaded = self.load(number, view_request.view.mission)?;
        if recipe.is_overview {
            view_request.view.camera = framing::overview(&loaded.level, view_request.view.camera, options.aspect());
        }
        let view = view_request.resolve(&loaded, names, &Views::built_in(source), options.aspect())?;
        let view = if recipe.is_clean { view.without_overlays() } else { view };
        let marks = search::marked(&loaded.level, &options.marks);
        let present: BTreeSet<usize> = marks.iter().map(|mark| mark.class).collect();
        for (_, class) in options.marks.iter().enumerate().filter(|(number, _)| !present.contains(number)) {
            self.warnings.push(format!("level {number} places nothing of class {class}, so nothing is marked for it"));
        }

        let request =
            Request { extras: recipe.extras, counts_tiles: is_alone, ..Request::new(&loaded, &view, &options, names) };
        let Figure { mut image, callouts } = request.finish(wait_for(request.render(self.renderer, progress))?);
        for (callout, _) in options.callouts.iter().zip(callouts).filter(|(_, placed)| placed.is_none()) {
            if let CalloutTarget::Object(id) = callout.target {
                check_exists(&loaded.level, id)?;
            }
            self.warnings.push(format!("{} is out of frame, so its callout is left out", callout.target));
        }
        if let Some(other) = &recipe.beside {
            image = side_by_side(other, &image);
        }
        let saved = SavedView { source: Some(SourceId::of(source)), picture: Some(options.clone()), view, ..saved };
        let mut written = vec![path.to_owned()];
        if recipe.view.map && !options.trim {
            written.extend(file.add_georeference(&saved.view, options.size)?);
        }
        if let Some(form) = recipe.table {
            let table = search::table_of_marks(&loaded.level, &marks, names).for_a_file(form)?;
            let (name, title) =
                (path.file_name().unwrap_or_default().to_string_lossy(), wiki_text(loaded.level.name()));
            let heading = if form == TableFormat::Mediawiki {
                format!("[[File:{}|thumb|480px|{title}]]\n", wiki_text(&name))
            } else {
                String::new()
            };
            written.push(file.add_beside(form.extension(), FileKind::TABLE, &(heading + &table))?);
        }
        file.finish(&image, Some(&saved))?;
        self.written.extend(written);
        Ok(())
    }

    fn load(&mut self, number: u32, mission: Option<u8>) -> Result<Arc<LevelCache>> {
        let kept =
            self.loaded.take().filter(|kept| (kept.level.number(), kept.level.lumps.mission) == (number, mission));
        let loaded = match kept {
            Some(kept) => kept,
            None => {
                let level = self.source.load_with_mission(number, mission)?;
                self.warnings.extend(level.warnings().into_iter().take(10));
                Arc::new(LevelCache::new(level))
            }
        };
        Ok(self.loaded.insert(loaded).clone())
    }
}
