//! `racview shot`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::args::{SourceArgs, WrongUsage};
use super::destination::names_for;
use super::report;
use crate::names::ClassNames;
use crate::output::{OutputFile, file_stem};
use crate::render::{Gpu, Painter};
use crate::scene::{Lookups, place};
use crate::view::flags::{PictureFlags, ViewFlags};
use crate::view::saved::{SavedView, SourceId, Views};
use crate::view::{Chunk, Layer, Switch, View, map};
use crate::{Level, Source, store};

/// Render a picture, with no window or display
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// The PNG to write; with --views or --all-levels, the folder [default: racview-1.png or the next free name]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Render every view in a views file
    #[arg(long, value_name = "FILE", requires = "output", conflicts_with_all = ["view", "all_levels"])]
    views: Option<PathBuf>,
    /// Render an overview of every level, or with --map a map of each
    #[arg(long, requires = "output", conflicts_with_all = ["view", "level"])]
    all_levels: bool,
    /// Leave out the selection and all that is drawn over the game's picture
    #[arg(long)]
    clean: bool,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    view: ViewFlags,
}

pub fn run(args: Args) -> Result<()> {
    args.view.apply(&mut View::default()).map_err(|error| WrongUsage(error.to_string()))?;
    let source = args.input.open()?;
    let mut studio = Studio::new(&args, &source);
    let free_name = || (1..).map(|number| PathBuf::from(format!("racview-{number}.png"))).find(|path| !path.exists());
    let output = &args.output.clone().or_else(free_name).unwrap_or_default();
    let batch = match &args.views {
        Some(path) => store::read_from::<Views>(path)?.views,
        None if args.all_levels => source.levels().iter().map(|level| overview(level.number, &level.name)).collect(),
        None => {
            let saved = args.view.view.as_deref().map(SavedView::read).transpose()?;
            return studio.shoot(saved.unwrap_or_default(), output);
        }
    };
    ensure!(!batch.is_empty(), "there are no views to render");
    std::fs::create_dir_all(output).with_context(|| format!("cannot make the folder {}", output.display()))?;
    let (count, mut failures, mut stems) = (batch.len(), 0, HashSet::new());
    for saved in batch {
        let stem = file_stem(&saved.name);
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let stem = candidates.find(|stem| stems.insert(stem.clone())).unwrap_or_default();
        if let Err(error) = studio.shoot(saved, &output.join(format!("{stem}.png"))) {
            report::note(format_args!("warning: {stem} skipped: {error:#}"));
            failures += 1;
        }
    }
    if failures > 0 {
        bail!("{failures} of {count} pictures could not be made");
    }
    Ok(())
}

/// From that far out, fog would hide the level and occlusion is meaningless.
fn overview(number: u32, name: &str) -> SavedView {
    let mut view = View { level: Some(number), chunk: Chunk::All, ..View::default() };
    view.occlusion.mode = Switch::Off;
    [Layer::Fog, Layer::Markers].into_iter().for_each(|layer| view.layers.set(layer, false));
    SavedView { name: format!("{number:02} {name}"), view, ..SavedView::default() }
}

/// Keeps the adapter and the last level between pictures.
struct Studio<'a> {
    args: &'a Args,
    source: &'a Source,
    names: ClassNames,
    gpu: Option<Arc<Gpu>>,
    loaded: Option<(Level, Lookups, Painter)>,
}

impl<'a> Studio<'a> {
    fn new(args: &'a Args, source: &'a Source) -> Self {
        Self { args, source, names: names_for(source), gpu: None, loaded: None }
    }

    fn shoot(&mut self, mut saved: SavedView, path: &Path) -> Result<()> {
        let (args, source, id) = (self.args, self.source, SourceId::of(self.source));
        saved.check_source(&id)?;
        let mut options = saved.picture.take().unwrap_or_default();
        args.picture.apply(&mut options);
        let tour = Views::built_in(source);
        let usual = saved.view.level.or_else(|| tour.views.first()?.view.level);
        let number = match usual.filter(|_| args.input.level.is_none()) {
            Some(number) => number,
            None => args.input.level_number(source)?,
        };
        if saved.view.level.is_some_and(|own| own != number) {
            saved.view = saved.view.for_another_level();
        }
        args.view.apply(&mut saved.view)?;
        let inputs: Vec<_> = source.files().iter().chain(&args.views).cloned().collect();
        let file = OutputFile::create(path, &inputs)?;

        let (level, lookups, painter) =
            Self::load(source, &mut self.gpu, &mut self.loaded, number, saved.view.mission)?;
        let view = &mut saved.view;
        if args.all_levels {
            view.camera = place::overview(level, view.camera, options.aspect());
        } else if !view.camera.is_placed() && args.view.class.is_none() && args.view.frame.is_empty() {
            view.camera = tour.first_camera(number, view.camera);
        }
        place::settle(level, view, &args.view, options.aspect())?;
        if args.clean {
            *view = view.without_overlays();
        }
        let image = painter.picture((level, lookups), view, &options, &self.names)?;
        let size = options.size;
        let saved = SavedView { source: Some(id), picture: Some(options), ..saved };
        file.finish(|out| saved.write_png(&image, out))?;
        report::print(path.display())?;
        let georeference = args.view.map.then(|| map::write_beside(path, &saved.view, size, &inputs)).transpose()?;
        georeference.flatten().map_or(Ok(()), |path| report::print(path.display()))
    }

    fn load<'b>(
        source: &Source,
        gpu: &mut Option<Arc<Gpu>>,
        loaded: &'b mut Option<(Level, Lookups, Painter)>,
        number: u32,
        mission: Option<u8>,
    ) -> Result<&'b mut (Level, Lookups, Painter)> {
        if let Some(kept) =
            loaded.take().filter(|(level, ..)| (level.number(), level.lumps.mission) == (number, mission))
        {
            return Ok(loaded.insert(kept));
        }
        let (level, opened) =
            rayon::join(|| source.load_with_mission(number, mission), || gpu.clone().map_or_else(Gpu::open, Ok));
        let level = level?;
        report::warn_all(level.problems());
        let painter = Painter::new(gpu.insert(opened?), &level)?;
        Ok(loaded.insert((level, Lookups::default(), painter)))
    }
}
