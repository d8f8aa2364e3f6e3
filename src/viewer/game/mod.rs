//! The running game over PCSX2's link, or a moment of it from a save state.

pub mod panel;

use super::camera::Navigate;
use super::jobs::Jobs;
use super::levels::Open;
use super::prelude::*;
use super::settings::RightTab;
use super::shell::layout::ShowPanel;
use super::ui::pictures::colour_image;
use super::viewport::extras::Additions;
use crate::OutsideRule;
use crate::disc::Source;
use crate::tools::live::pine::Endpoint;
use crate::tools::live::{Follower, LinkStatus, Located, MemoryReport, Sample, SaveState};
use crate::view::rules::LiveMobys;
use crate::view::rules::outlines::Pen;

const HERO_COLOUR: colours::Rgb = [255, 120, 40];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RunningGame>().add_systems(LevelOpened, follow_level).add_systems(Update, poll);
}

/// The folder of the emulator's socket, in place of the usual one.
#[derive(Resource)]
pub struct SocketFolder(pub PathBuf);

/// What is known of the game in the emulator, or in a save state.
#[derive(Resource, Default)]
pub struct RunningGame {
    link: Option<Link>,
    /// The level that the sample is of.
    loaded: Option<Arc<LevelCache>>,
    sample: Option<Sample>,
    live_mobys: Option<Arc<LiveMobys>>,
    follows_camera: bool,
    moment: Option<Moment>,
}

struct Link {
    follower: Follower,
    slot: u16,
    source: Arc<Source>,
    status: LinkStatus,
    /// The serial of the last update that was acted on.
    serial: u64,
}

/// What a save state has besides its sample.
pub struct Moment {
    pub name: String,
    report: MemoryReport,
    screenshot: Option<egui::ColorImage>,
}

impl RunningGame {
    /// Whether there is a link or a moment.
    pub fn is_in_use(&self) -> bool {
        self.link.is_some() || self.moment.is_some()
    }

    /// `None` without a link.
    pub fn status(&self) -> Option<&LinkStatus> {
        self.link.as_ref().map(|link| &link.status)
    }

    /// The latest that is known of the game.
    pub fn sample(&self) -> Option<&Sample> {
        self.sample.as_ref()
    }

    /// `None` without a save state.
    pub fn moment(&self) -> Option<&Moment> {
        self.moment.as_ref()
    }

    /// Whether the camera is the game's. Otherwise only the mask follows it.
    pub fn follows_camera(&self) -> bool {
        self.follows_camera
    }

    /// Whether the level on show is the one that the game is in.
    pub fn is_in_open_level(&self, world: &World) -> bool {
        let key =
            |level: &Level| (level.number(), level.lumps.mission, level.of_kind(Kind::Moby).len(), level.models.len());
        self.loaded.as_ref().zip(world.level()).is_some_and(|(own, shown)| key(&own.level) == key(shown))
    }

    fn take_in(&mut self, loaded: Arc<LevelCache>, sample: Sample) {
        if self.sample.as_ref().is_none_or(|old| old.mobys != sample.mobys) {
            self.live_mobys = sample.live_mobys(&loaded.level).map(Arc::new);
        }
        self.loaded = Some(loaded);
        self.sample = Some(sample);
    }
}

/// Follows the game, or stops.
#[derive(Clone)]
pub enum FollowGame {
    Connect {
        slot: u16,
    },
    OpenMemory(PathBuf),
    /// Whether the camera is the game's. Otherwise only the mask follows it.
    Camera(bool),
    Leave,
}

/// The request for the moment that a save state holds.
struct ReadMemory {
    source: Arc<Source>,
    path: PathBuf,
}

impl Request for ReadMemory {
    type Reply = RunningGame;

    async fn run(self, progress: &Progress) -> Result<RunningGame> {
        let state = SaveState::read(&self.path)?;
        let located = Located::find(&self.source, &state.memory, None, progress)?
            .with_context(|| format!("no level of this source is in {}", self.path.display()))?;
        let moment = Moment {
            name: text::file_name(&self.path),
            report: MemoryReport::of_state(Some(&located), &state),
            screenshot: state.screenshot.as_ref().map(colour_image),
        };
        let mut game = RunningGame { moment: Some(moment), follows_camera: true, ..default() };
        game.take_in(located.loaded.clone(), located.sample(&state.memory));
        Ok(game)
    }
}

impl Command for FollowGame {
    fn run(self, world: &mut World) -> Result<()> {
        if !matches!(self, Self::Leave) {
            crate::platform::need_desktop("following PCSX2, or reading its save states,")?;
        }
        let source = world.source().context("open the game's disc first, and then its save state")?.source.clone();
        match self {
            Self::Connect { slot } => {
                let endpoint = match world.get_resource::<SocketFolder>() {
                    Some(folder) => Endpoint { slot, folder: folder.0.clone() },
                    None => Endpoint::of_slot(slot),
                };
                let waker = world.resource::<Jobs>().waker.clone();
                let follower = Follower::start(source.clone(), endpoint, move || waker.wake());
                let link = Some(Link { follower, slot, source, status: default(), serial: 0 });
                world.insert_resource(RunningGame { link, follows_camera: true, ..default() });
                ShowPanel::RightTab(RightTab::Game).run(world)
            }
            Self::OpenMemory(path) => {
                jobs::start(
                    world,
                    JobKind::Memory,
                    "Reading the game's memory",
                    ReadMemory { source, path },
                    |world, game| {
                        world.insert_resource(game);
                        send(world, Notify::Success);
                        ShowPanel::RightTab(RightTab::Game).run(world)?;
                        lead(world)
                    },
                );
                Ok(())
            }
            Self::Camera(follows) => {
                world.resource_mut::<RunningGame>().follows_camera = follows;
                lead(world)
            }
            Self::Leave => {
                jobs::cancel(world, &[JobKind::Memory]);
                let game = std::mem::take(&mut *world.resource_mut::<RunningGame>());
                if game.is_in_use() && !game.follows_camera {
                    change_view(world, View::unfreeze);
                }
                Ok(())
            }
        }
    }
}

/// Brings the view to the game: its level, and its camera or else only its mask.
fn lead(world: &mut World) -> Result<()> {
    let (game, current) = (world.resource::<RunningGame>(), world.view());
    let (Some(loaded), Some(sample)) = (game.loaded.clone(), &game.sample) else { return Ok(()) };
    if !game.is_in_open_level(world) {
        let mut view = current.for_another_level();
        sample.apply(&loaded.level, &mut view);
        return Open::Decoded(loaded, view.into()).run(world);
    }
    let mut view = current.clone();
    sample.apply(&loaded.level, &mut view);
    let game_camera = std::mem::replace(&mut view.camera, current.camera);
    if let Some(left) = current.occlusion.frozen_at
        && loaded.level.mask_at(left, OutsideRule::Game, None).is_remembered()
    {
        view.occlusion.came_from = Some(left);
    }
    view.unfreeze();
    if !game.follows_camera && sample.camera.is_some() {
        view.freeze_at(game_camera);
    }
    let moves_camera = game.follows_camera && current.previewed_class.is_none();
    change_view(world, |current| *current = view);
    if moves_camera { Navigate::Lead(game_camera).run(world) } else { Ok(()) }
}

/// Moving the camera lets go of the game's, and the mask goes on following it.
pub fn let_go(world: &mut World) {
    let game = world.resource::<RunningGame>();
    if game.is_in_use() && game.follows_camera {
        send(world, FollowGame::Camera(false));
    }
}

fn follow_level(world: &mut World) {
    let game = world.resource::<RunningGame>();
    match &game.link {
        Some(link) if world.source().is_some_and(|open| !Arc::ptr_eq(&open.source, &link.source)) => {
            send(world, FollowGame::Connect { slot: link.slot });
        }
        Some(_) if game.is_in_open_level(world) => {
            let outcome = lead(world);
            super::command::report(world, outcome);
        }
        None if !game.is_in_open_level(world) => world.insert_resource(RunningGame::default()),
        _ => {}
    }
}

fn poll(world: &mut World) {
    let Some(link) = &world.resource::<RunningGame>().link else { return };
    let update = link.follower.latest();
    if update.serial == link.serial {
        return;
    }
    let game = world.resource_mut::<RunningGame>().into_inner();
    if let Some(link) = &mut game.link {
        link.serial = update.serial;
        link.status = update.status;
    }
    let Some((loaded, sample)) = update.game else {
        game.sample = None;
        game.live_mobys = None;
        return;
    };
    game.take_in(loaded, sample);
    let game = world.resource::<RunningGame>();
    // A user who has let go may be looking at another level.
    if !jobs::is_running(world, JobKind::Load) && (game.follows_camera || game.is_in_open_level(world)) {
        let outcome = lead(world);
        super::command::report(world, outcome);
    }
}

/// Where the game's mobys are, while it is in the open level.
pub fn live_mobys(world: &World) -> Option<Arc<LiveMobys>> {
    let game = world.resource::<RunningGame>();
    if game.is_in_open_level(world) { game.live_mobys.clone() } else { None }
}

/// Marks where the hero stands.
pub fn draw(world: &World, added: &mut Additions) {
    let game = world.resource::<RunningGame>();
    if let Some(hero) = game.sample().and_then(|sample| sample.hero)
        && game.is_in_open_level(world)
    {
        let mut pen = Pen { behind: 1.0, ..Pen::bold(&mut added.lines, HERO_COLOUR) };
        pen.ring(24, |at| hero + (0.6 * at).extend(0.05));
        pen.diamond(hero + 2.0 * Vec3::Z, 0.2);
    }
}
