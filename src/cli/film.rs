//! `racview film`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::args::{AdapterArgs, SourceArgs, path, positive};
use super::destination::{ForceArg, names_for, with_warnings};
use super::flags::{PictureArgs, ViewArgs};
use super::report::{print, warn_all, with_progress};
use crate::OutsideRule;
use crate::gpu::BackgroundRenderer;
use crate::level::LevelCache;
use crate::tools::film::{Film, FilmFile, Motion, USUAL_FPS, aim_turntable};
use crate::tools::picture::request::{self, ViewRequest};
use crate::tools::route::Route;
use crate::view::Views;
use crate::view::saved::SavedView;

/// Render a moving picture of a route or a turntable, with no window or display
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("motion").required(true))]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// A .gif or .png, with ffmpeg an .mp4 or .webm, or a folder for numbered pictures
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Go once round what the view looks at; with no camera given, the class, the selection or the level
    #[arg(long, group = "motion")]
    turntable: bool,
    /// Follow a route file, or the views of a views file
    #[arg(long, value_name = "FILE", value_parser = path(), group = "motion")]
    route: Option<PathBuf>,
    /// The film's length [default: 6 for a turntable, and a route's own]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f32>,
    /// Frames a second; a GIF has at most 50
    #[arg(long, value_name = "N", default_value_t = USUAL_FPS, value_parser = clap::value_parser!(u16).range(1..=120))]
    fps: u16,
    /// Leave out the selection and all that is drawn over the game's picture
    #[arg(long)]
    clean: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub fn run(args: Args) -> Result<()> {
    let flags = args.view.flags()?;
    let source = args.input.open()?;
    let names = names_for(&source);
    let chosen_level = args.input.chosen_level(&source)?;
    let route =
        args.route.as_ref().map(|path| Route::read_for(path, &source, chosen_level)).transpose()?.map(with_warnings);
    let inputs: Vec<PathBuf> = source.files().iter().chain(&args.route).chain(&args.view.view).cloned().collect();
    let file = FilmFile::create_with(&args.output, &inputs, args.force.replace())?;
    let renderer = BackgroundRenderer::new(args.adapter.choice());
    renderer.warm_up();

    let mut saved = args.view.view.as_deref().map(SavedView::read).transpose()?.map(with_warnings).unwrap_or_default();
    let needs_aim = route.is_none()
        && !saved.view.camera.is_placed()
        && flags.eye.is_none()
        && flags.look_at.is_none()
        && flags.frame.is_empty()
        && !flags.map;
    if let Some(route) = &route {
        saved.view.level = route.level.or(saved.view.level);
        saved.view.mission = route.mission.or(saved.view.mission);
        saved.view.camera = route.camera_at(0.0).unwrap_or_default();
        saved.view.occlusion.outside = OutsideRule::Game;
    } else if needs_aim {
        request::for_an_overview(&mut saved.view);
        // A mask that is frozen does not flicker as the camera goes round.
        saved.view.occlusion.mode = flags.freeze.is_some().into();
    }
    let mut options = saved.picture.take().unwrap_or_default();
    args.picture.flags().apply(&mut options, source.game(), &names)?;
    let request =
        ViewRequest { marks: options.marks.clone(), ..ViewRequest::new(&source, &saved, chosen_level, flags)? };
    let level = source.load_with_mission(
        request.view.level.map_or_else(|| args.input.level_number(&source), Ok)?,
        request.view.mission,
    )?;
    warn_all(&level.warnings());
    let loaded = Arc::new(LevelCache::new(level));
    let mut view = request.resolve(&loaded, &names, &Views::built_in(&source), options.aspect())?;
    if needs_aim {
        aim_turntable(&loaded, &mut view, options.aspect());
    }

    let view = if args.clean { view.without_overlays() } else { view };
    let film = Film {
        view,
        options,
        motion: route.map_or(Motion::Turntable, Motion::Route),
        seconds: args.seconds,
        fps: args.fps,
    };
    with_progress(|progress| film.render(file, &renderer, &loaded, &names, progress))?;
    print(args.output.display())
}
