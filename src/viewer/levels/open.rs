//! The command that opens things, and what happens when a level arrives.

use super::loading::{LoadLevel, LoadedLevel, Origin, Stage};
use super::{Build, OpenSource, fresh_view, link};
use crate::stage::LevelView;
use crate::tools::live::SaveState;
use crate::tools::picture::request::ViewRequest;
use crate::tools::route::Route;
use crate::view::rules::identity::Identity;
use crate::view::saved::{PictureOptions, SavedView};
use crate::view::{GridView, Style};
use crate::viewer::camera::Navigate;
use crate::viewer::capture::figure::EditFigure;
use crate::viewer::game::FollowGame;
use crate::viewer::library::{self, Library};
use crate::viewer::objects::Select;
use crate::viewer::prelude::*;
use crate::viewer::route::EditRoute;
use crate::viewer::settings;
use crate::viewer::viewport::Viewport;
use crate::viewer::work::{self, LevelKey};

/// Opens a source, a level or a saved view.
pub enum Open {
    /// Whatever it is: a source, a screenshot, a view, a route or a save state.
    Path(PathBuf),
    /// What the command line asks for, and then the game that it asks to follow.
    AtStart {
        source: Arc<OpenSource>,
        request: Box<ViewRequest>,
        is_saved_view: bool,
        game: Option<FollowGame>,
    },
    /// The end of an address, which holds a view.
    Link(String),
    /// What was open when racview last closed.
    Last,
    /// A level of any source, where it was left.
    Work(LevelKey),
    Reload,
    Level(u32),
    Mission(Option<u8>),
    /// A view of the open source, in whichever of its levels.
    View(Box<SavedView>),
    /// A view that racview offers. The user's own style, and what they have hidden and measured, stay.
    Place(Box<View>),
    /// An object of the open source.
    Object {
        level: u32,
        mission: Option<u8>,
        id: ObjectId,
    },
    /// A level of the open source that has been decoded elsewhere.
    Decoded(Arc<LevelCache>, Box<View>),
    /// A route, in whichever level it is in.
    Route(Route),
}

/// What to do with a level when it is there.
#[derive(Default)]
struct Plan {
    reason: OpenReason,
    /// The camera goes to where the level was last left, and not to its start.
    resumes: bool,
    /// The view says what is hidden and measured, even where that is nothing.
    is_whole_view: bool,
    target: Option<ObjectId>,
    route: Option<Route>,
    game: Option<FollowGame>,
    /// What was written on the screenshot that the view came from.
    figure: Option<PictureOptions>,
}

impl Command for Open {
    fn run(self, world: &mut World) -> Result<()> {
        let resuming = Plan { resumes: true, ..default() };
        match self {
            Self::Path(path) if SaveState::recognise(&path) => FollowGame::OpenMemory(path).run(world)?,
            Self::Path(path) if !SavedView::recognise(&path) => load_file(world, path, None, resuming),
            Self::Path(path) if Route::recognise(&path) => EditRoute::Open(path).run(world)?,
            Self::Path(path) => {
                let read = SavedView::read(&path)?;
                show_view(world, &read.value)?;
                Notify::warn_of(world, read.warnings);
            }
            Self::Link(text) => link::follow(world, &text)?,
            Self::AtStart { source, request, is_saved_view, game } => {
                load(world, Origin::Source(source, request), Plan { is_whole_view: is_saved_view, game, ..default() });
            }
            Self::Last => {
                let settings = world.settings();
                let path = settings.last_source.clone().context("nothing was open last time")?;
                let saved = settings.last_view.as_deref().and_then(|text| SavedView::parse(text).ok());
                load_file(world, path, saved.map(|read| read.value), Plan::default());
            }
            Self::Work(key) => {
                let view = View { level: Some(key.level), ..fresh_view(world) };
                load_file(world, key.source, Some(SavedView { view, ..default() }), resuming);
            }
            Self::Reload => {
                let open = world.need_source()?;
                let saved = Some(Box::new(SavedView { view: world.view().clone(), ..default() }));
                let origin =
                    Origin::File { path: open.path.clone(), hints: open.hints, saved, fresh: fresh_view(world).into() };
                load(world, origin, Plan { reason: OpenReason::Reloaded, ..default() });
            }
            Self::Level(number) => load_view(world, view_of_level(world, number, None), resuming)?,
            Self::Mission(mission) => load_view(world, world.view().with_mission(mission), Plan::default())?,
            Self::View(saved) => show_view(world, &saved)?,
            Self::Place(mut view) => {
                let current = world.view();
                view.style = Style { shading: view.style.shading, ..current.style };
                view.time = current.time;
                // A stored view leaves out the effects that came after it, but an offered place should have them.
                for layer in [Layer::Shadows, Layer::Underwater] {
                    view.layers.set(layer, current.layers.has(layer));
                }
                if let Some(camera) = view.game_camera() {
                    view.freeze_at(camera);
                }
                if (view.level, view.mission) != (current.level, current.mission) {
                    return load_view(world, *view, Plan::default());
                }
                view.hidden.clone_from(&current.hidden);
                view.isolated.clone_from(&current.isolated);
                view.tape.clone_from(&current.tape);
                show_view(world, &SavedView { view: *view, ..default() })?;
            }
            Self::Object { level, mission, id } => {
                let view = world.view();
                if view.level == Some(level) && (mission.is_none() || mission == view.mission) {
                    go_to(world, id)?;
                } else {
                    load_view(world, view_of_level(world, level, mission), Plan { target: Some(id), ..default() })?;
                }
            }
            Self::Decoded(loaded, view) => {
                load(world, Origin::Decoded(world.need_source()?, loaded, view), Plan::default())
            }
            Self::Route(route) => {
                let view = world.view();
                let level = route.level.or(view.level).context("open a disc or a level first")?;
                if view.level == Some(level) && view.mission == route.mission {
                    EditRoute::Adopt(route).run(world)?;
                } else {
                    load_view(
                        world,
                        view_of_level(world, level, route.mission),
                        Plan { route: Some(route), ..default() },
                    )?;
                }
            }
        }
        Ok(())
    }
}

fn go_to(world: &mut World, id: ObjectId) -> Result<()> {
    Select::Only(id).run(world)?;
    Navigate::FrameFound.run(world)
}

/// The same way of looking, in another level of the source.
fn view_of_level(world: &World, level: u32, mission: Option<u8>) -> View {
    let mut view =
        View { level: Some(level), mission, ..crate::viewer::camera::without_modes(world).for_another_level() };
    if view.occlusion.grid == GridView::Seeing {
        view.occlusion.grid = GridView::Off;
    }
    view
}

fn show_view(world: &mut World, saved: &SavedView) -> Result<()> {
    let (open, loaded) = (world.need_source()?, world.need_level()?);
    let mut request = ViewRequest::new(&open.source, saved, None, default())?;
    request.view.level = request.view.level.or(world.view().level);
    if (request.view.level, request.view.mission) != (world.view().level, world.view().mission) {
        load(
            world,
            Origin::Source(open, request.into()),
            Plan { is_whole_view: true, figure: saved.picture.clone(), ..default() },
        );
        return Ok(());
    }
    request.view.forget_what_is_missing(&loaded.level);
    let view = request.resolve(&loaded, world.names(), &open.built_in, world.resource::<Viewport>().aspect())?;
    Navigate::Show(view.into()).run(world)?;
    saved.picture.clone().map_or(Ok(()), |options| EditFigure::Adopt(options).run(world))
}

fn load_file(world: &mut World, path: PathBuf, saved: Option<SavedView>, plan: Plan) {
    if link::must_be_given_again(&path) {
        return link::ask_again(world, &path, saved);
    }
    let linked = link::awaited_view(world);
    let origin =
        Origin::File { path, hints: default(), saved: saved.or(linked).map(Box::new), fresh: fresh_view(world).into() };
    load(world, origin, plan);
}

fn load_view(world: &mut World, view: View, plan: Plan) -> Result<()> {
    load(world, Origin::Source(world.need_source()?, ViewRequest::from(view).into()), plan);
    Ok(())
}

fn load(world: &mut World, origin: Origin, plan: Plan) {
    let request = LoadLevel {
        origin,
        names: world.resource::<Library>().own_names(),
        aspect: world.resource::<Viewport>().aspect(),
    };
    jobs::start(world, JobKind::Load, "Opening", request, move |world, loaded| arrive(world, loaded, plan));
}

fn arrive(world: &mut World, arrived: LoadedLevel, plan: Plan) -> Result<()> {
    let LoadedLevel { source, for_the_stage, view: asked, fingerprint } = arrived;
    let linked = link::take_if_shown(world, &source, &asked);
    jobs::cancel(world, &[JobKind::Switch]);
    work::keep_all(world);
    // A rebuilt disc may no longer have the level.
    let is_reload = plan.reason == OpenReason::Reloaded && asked.level == world.view().level;
    let selection = selection_of(world);
    for_the_stage.show_now(world);

    let build = Build { fingerprint, mission: asked.mission };
    let mut opened = world.resource_mut::<Opened>();
    let is_new_file = opened.source.as_ref().is_none_or(|old| old.path != source.path);
    *opened = Opened {
        is_same_source: opened.source.as_ref().is_some_and(|old| Arc::ptr_eq(old, &source)),
        is_as_before: is_reload && opened.build == build,
        reason: if is_reload { OpenReason::Reloaded } else { OpenReason::New },
        serial: opened.serial + 1,
        source: Some(source.clone()),
        set_aside: None,
        build,
    };
    if is_new_file && !source.source.is_demo() {
        settings::add_recent(world, source.path.clone());
    }
    if is_reload {
        // The user may have moved on since the reload began.
        carry_view_over(world, &selection)?;
    } else {
        let remembered = LevelKey::current(world).and_then(|key| work::remembered_camera(world, &key));
        let mut view = asked.clone();
        if plan.resumes
            && !linked.as_ref().is_some_and(|saved| saved.view.camera.is_placed())
            && let Some(camera) = remembered
        {
            view.jump_to(camera);
        }
        world.resource_mut::<LevelView>().0 = view;
    }
    send(world, Notify::Success);
    library::use_source(world);
    work::restore(world);
    world.run_schedule(LevelOpened);
    if !is_reload {
        lay_over_work(world, asked, plan.is_whole_view || linked.is_some_and(|saved| saved.source.is_some()));
    }

    if let Some(id) = plan.target {
        go_to(world, id)?;
    }
    if let Some(route) = plan.route {
        EditRoute::Adopt(route).run(world)?;
    }
    if let Some(options) = plan.figure {
        EditFigure::Adopt(options).run(world)?;
    }
    plan.game.map_or(Ok(()), |game| game.run(world))
}

/// What a view hides and measures replaces the user's work only as a step that can be undone.
fn lay_over_work(world: &mut World, asked: View, is_whole_view: bool) {
    change_view(world, |view| {
        if is_whole_view || !asked.hidden.is_empty() || !asked.isolated.is_empty() {
            view.hidden = asked.hidden;
            view.isolated = asked.isolated;
        }
        if is_whole_view {
            view.tape = asked.tape;
        }
    });
}

fn selection_of(world: &World) -> Vec<Identity> {
    world.level().map(|level| Identity::of_all(level, &world.view().selection)).unwrap_or_default()
}

/// Keeps the view for another build of its level, in which the same objects may have other indices.
fn carry_view_over(world: &mut World, selection: &[Identity]) -> Result<()> {
    let loaded = world.need_level()?;
    let view = &mut world.resource_mut::<LevelView>().into_inner().0;
    let found = Identity::find_all(&loaded.level, selection);
    if found != view.selection || found.is_empty() {
        view.solo = None;
    }
    view.selection = found;
    view.forget_what_is_missing(&loaded.level);
    Ok(())
}

/// Shows another version of the open level in its place, from the same camera. `None` is the source's own.
pub fn show_variant(world: &mut World, variant: Option<Arc<LevelCache>>) {
    jobs::cancel(world, &[JobKind::Switch]);
    let (Some(original), Some(shown)) = (world.original().cloned(), world.loaded()) else { return };
    let set_aside = variant.as_ref().map(|_| original.clone());
    let loaded = variant.unwrap_or(original);
    if Arc::ptr_eq(&loaded, shown) {
        return;
    }
    let request = Stage { loaded, needs_flaws: world.view().layers.has(Layer::CollisionFlaws) };
    jobs::start(world, JobKind::Switch, "Switching", request, move |world, for_the_stage| {
        work::keep_work(world);
        let selection = selection_of(world);
        for_the_stage.show_now(world);
        let mut opened = world.resource_mut::<Opened>();
        opened.set_aside = set_aside;
        opened.reason = OpenReason::Variant;
        opened.serial += 1;
        carry_view_over(world, &selection)?;
        work::restore_hiding(world);
        world.run_schedule(LevelOpened);
        Ok(())
    });
}
