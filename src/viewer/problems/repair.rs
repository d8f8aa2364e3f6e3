//! The open level with repaired or baked occlusion, which can be looked at, undone and kept before a copy is saved.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::checks::audit_of;
use super::list::ProblemList;
use super::rows::{Evidence, Problem};
use crate::base::phrases::short_list;
use crate::disc::Source;
use crate::platform::output::Replace;
use crate::tools::audit::Hole;
use crate::tools::repair::patch::Patch;
use crate::tools::repair::{EditOptions, Figures, Method, SourceCopy, edit};
use crate::view::rules::identity::Identity;
use crate::viewer::levels::show_variant;
use crate::viewer::prelude::*;
use crate::viewer::settings::RightTab;
use crate::viewer::shell::dialogs::Question;
use crate::viewer::shell::layout::ShowPanel;
use crate::viewer::work::history::{self, Change};
use crate::viewer::work::{self, LevelKey};

/// A repair as the history and the level's work keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptRepair {
    patch: Patch,
    /// What was done, so that it can be done again to another build.
    steps: Vec<Step>,
    /// Before is always the source's own level, however many steps there were.
    pub(super) figures: Vec<Figure>,
}

/// One measure of the occlusion, before and after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Figure {
    pub name: String,
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    Repair { may_grow: bool },
    Bake { may_grow: bool },
    Show { object: Identity, cells: Vec<IVec3> },
}

impl Step {
    /// `None` if its object is gone from this level.
    fn edit(&self, level: &Level) -> Option<(Method, EditOptions)> {
        Some(match *self {
            Self::Repair { may_grow } => (Method::Repair, EditOptions { may_grow, ..default() }),
            Self::Bake { may_grow } => (Method::Bake, EditOptions { may_grow, ..default() }),
            Self::Show { object, ref cells } => {
                (Method::Reveal { object: object.find(level)?, cells: cells.clone() }, default())
            }
        })
    }
}

/// The open level's repair.
#[derive(Resource, Default)]
pub struct Repairs {
    kept: Option<KeptRepair>,
    repaired: Option<Arc<LevelCache>>,
    is_saved: bool,
}

impl Repairs {
    /// The repair, if there is one.
    pub fn kept(&self) -> Option<&KeptRepair> {
        self.kept.as_ref()
    }

    /// The same, unless a copy with it has been saved.
    pub fn unsaved(&self) -> Option<&KeptRepair> {
        if self.is_saved { None } else { self.kept.as_ref() }
    }

    /// The level with the repair.
    pub fn repaired(&self) -> Option<&Arc<LevelCache>> {
        self.repaired.as_ref()
    }

    /// Whether that is the level on show.
    pub fn is_on_show(world: &World) -> bool {
        world
            .resource::<Self>()
            .repaired()
            .zip(world.loaded())
            .is_some_and(|(repaired, shown)| Arc::ptr_eq(repaired, shown))
    }

    /// Whether the repair was made for another build of the level.
    pub(super) fn is_stale(world: &World) -> bool {
        world
            .resource::<Self>()
            .kept()
            .is_some_and(|kept| kept.patch.base != world.resource::<Opened>().build().fingerprint)
    }
}

fn is_closed(level: &Level, hole: &Hole) -> bool {
    let (Some(occlusion), Some(object)) = (&level.occlusion, level.object(hole.object())) else { return true };
    occlusion.grid.find(hole.cell).is_none_or(|cell| occlusion.grid.masks[cell.mask].shows(object.bit()))
}

/// Whether the repair has closed all the holes of a row.
pub(super) fn is_repaired(world: &World, problem: &Problem) -> bool {
    match (&problem.evidence, world.resource::<Repairs>().repaired()) {
        (Evidence::Holes(holes), Some(repaired)) => {
            !holes.is_empty() && holes.iter().all(|hole| is_closed(&repaired.level, hole))
        }
        _ => false,
    }
}

/// Changes the level's occlusion. The source is never touched.
pub enum Repair {
    All {
        may_grow: bool,
    },
    Bake {
        may_grow: bool,
    },
    /// Closes the holes of the problem at this place in the list.
    One(usize),
    /// Shows an object from these cells.
    Show {
        object: ObjectId,
        cells: Vec<IVec3>,
    },
    /// Does to this build what was done to an earlier one.
    Again,
    ShowAfter(bool),
    Discard,
    /// Asks first if the copy would replace other files than the one named.
    SaveCopy(PathBuf),
}

/// The request for some edits, one after another.
struct RepairLevel {
    original: Arc<LevelCache>,
    /// The repair that they are added to.
    earlier: Option<(KeptRepair, Arc<LevelCache>)>,
    edits: Vec<(Method, EditOptions)>,
    steps: Vec<Step>,
}

struct RepairedLevel {
    kept: KeptRepair,
    loaded: Arc<LevelCache>,
    warnings: Vec<String>,
}

impl Request for RepairLevel {
    type Reply = RepairedLevel;

    async fn run(self, progress: &Progress) -> Result<RepairedLevel> {
        let (mut steps, mut figures, mut loaded) = match self.earlier {
            Some((kept, loaded)) => (kept.steps, kept.figures, loaded),
            None => (Vec::new(), Vec::new(), self.original.clone()),
        };
        let mut warnings = Vec::new();
        for (index, (method, options)) in self.edits.iter().enumerate() {
            let edited = edit(&loaded.level, method, *options, &progress.nth_part(index, self.edits.len()))?;
            let mut now = figures_of(edited.before, edited.after);
            for (figure, first) in now.iter_mut().zip(&figures) {
                figure.before = first.before;
            }
            figures = now;
            loaded = Arc::new(LevelCache::new(edited.level));
            warnings.extend(edited.warnings);
        }
        steps.extend(self.steps);
        let patch = Patch::between(&self.original.level.lumps, &loaded.level.lumps)?;
        Ok(RepairedLevel { kept: KeptRepair { patch, steps, figures }, loaded, warnings })
    }
}

fn figures_of(before: Figures, after: Figures) -> Vec<Figure> {
    let figure = |name: &str, read: fn(Figures) -> usize| Figure {
        name: name.to_owned(),
        before: read(before),
        after: read(after),
    };
    vec![
        figure("Holes", |figures| figures.holes),
        figure("Triangles drawn from the mean cell", |figures| figures.mean_triangles),
        figure("Cells", |figures| figures.cells),
        figure("Masks", |figures| figures.masks),
        figure("Bytes", |figures| figures.bytes),
    ]
}

/// The request for a copy of the source with a changed level in it.
struct SaveCopy {
    source: Arc<Source>,
    loaded: Arc<LevelCache>,
    path: PathBuf,
}

impl Request for SaveCopy {
    /// Any warnings.
    type Reply = Vec<String>;

    async fn run(self, progress: &Progress) -> Result<Vec<String>> {
        let mut copy = SourceCopy::create(&self.source, &self.path, Replace::Yes)?;
        copy.replace_level(&self.loaded.level, progress)?;
        copy.finish(progress)
    }
}

/// Writes the copy, whatever it replaces.
struct WriteCopy(PathBuf);

impl Command for WriteCopy {
    fn run(self, world: &mut World) -> Result<()> {
        let loaded = world.resource::<Repairs>().repaired().cloned().context("there is no repair to save")?;
        let (source, level) = (world.need_source()?.source.clone(), LevelKey::current(world));
        // A path that cannot be used is refused here, while the prompt is still open.
        drop(SourceCopy::create(&source, &self.0, Replace::Yes)?);
        let (request, saved) =
            (SaveCopy { source, loaded, path: self.0.clone() }, world.resource::<Repairs>().kept.clone());
        jobs::start(world, JobKind::Write, "Saving the copy", request, move |world, warnings| {
            if LevelKey::current(world) == level && world.resource::<Repairs>().kept == saved {
                world.resource_mut::<Repairs>().is_saved = true;
                work::mark_changed(world);
            }
            Notify::warn_of(world, warnings);
            Notify::saved(self.0).run(world)
        });
        Ok(())
    }
}

impl Command for Repair {
    fn run(self, world: &mut World) -> Result<()> {
        let original = world.original().cloned().context("open a disc or a level first")?;
        let (level, repairs) = (&*original.level, world.resource::<Repairs>());
        let is_a_change = !matches!(self, Self::ShowAfter(_) | Self::Discard);
        crate::platform::need_desktop("repairing or baking occlusion")?;
        ensure!(
            !is_a_change || level.lumps.mission.is_none(),
            "occlusion belongs to the level, not to a mission. Choose \"No mission\" first"
        );
        let identity = |id| Identity::of(level, id).with_context(|| format!("the level has no {id}"));
        let (label, steps) = match self {
            Self::All { may_grow } => ("the repair", vec![Step::Repair { may_grow }]),
            Self::Bake { may_grow } => ("the bake", vec![Step::Bake { may_grow }]),
            Self::Show { object, cells } => {
                ("forcing an object visible", vec![Step::Show { object: identity(object)?, cells }])
            }
            Self::Again => ("the repair", repairs.kept().map(|kept| kept.steps.clone()).unwrap_or_default()),
            Self::One(index) => {
                let problem = world.resource::<ProblemList>().problems().get(index).context("that problem is gone")?;
                let (Evidence::Holes(holes), Some(id)) = (&problem.evidence, problem.object) else { return Ok(()) };
                let step = Step::Show { object: identity(id)?, cells: holes.iter().map(|hole| hole.cell).collect() };
                let method = close(world, level, holes);
                return start(world, "repairing one hole", vec![(method, default())], vec![step]);
            }
            Self::ShowAfter(is_after) => {
                let variant = if is_after { repairs.repaired().cloned() } else { None };
                show_variant(world, variant);
                return Ok(());
            }
            Self::Discard => {
                history::make(world, "discarding the repair", Change::Repair(None))?;
                return Notify::Undoable("The repair is discarded".to_owned()).run(world);
            }
            Self::SaveCopy(path) => return save_copy(world, path),
        };
        let edits = steps.iter().filter_map(|step| step.edit(level)).collect();
        start(world, label, edits, steps)
    }
}

/// The edit that closes those of some holes that are still open.
fn close(world: &World, original: &Level, holes: &[Hole]) -> Method {
    let level = world.resource::<Repairs>().repaired().map_or(original, |repaired| &repaired.level);
    let closed =
        audit_of(world).map_or(0, |audit| audit.rays.holes.iter().filter(|hole| is_closed(level, hole)).count());
    let hole_count = audit_of(world).map_or(0, |audit| audit.rays.hole_count) - closed;
    Method::Close { holes: holes.iter().copied().filter(|hole| !is_closed(level, hole)).collect(), hole_count }
}

fn start(world: &mut World, label: &'static str, edits: Vec<(Method, EditOptions)>, steps: Vec<Step>) -> Result<()> {
    ensure!(!edits.is_empty(), "none of the repaired objects is in this build of the level");
    ensure!(
        !jobs::is_running(world, JobKind::RestoreRepair),
        "the earlier repair is still being read. Try again in a moment"
    );
    let repairs = world.resource::<Repairs>();
    let original = world.original().cloned().context("open a disc or a level first")?;
    let request = RepairLevel { original, earlier: repairs.kept.clone().zip(repairs.repaired.clone()), edits, steps };
    jobs::start(
        world,
        JobKind::Repair,
        "Repairing",
        request,
        move |world, RepairedLevel { kept, loaded, warnings }| {
            let repairs = Repairs { kept: Some(kept), repaired: Some(loaded.clone()), is_saved: false };
            let before = std::mem::replace(&mut *world.resource_mut::<Repairs>(), repairs);
            history::record(world, label, Change::Repair(before.kept));
            Notify::warn_of(world, warnings);
            show_variant(world, Some(loaded));
            Ok(())
        },
    );
    ShowPanel::RightTab(RightTab::Problems).run(world)
}

fn save_copy(world: &mut World, path: PathBuf) -> Result<()> {
    // The prompt has asked about the file that was named, but a map's copy is several files.
    let replaced = SourceCopy::would_replace(&world.need_source()?.source, &path)?;
    let others: Vec<String> =
        replaced.iter().filter(|other| **other != path).map(|other| text::file_name(other)).collect();
    if others.is_empty() {
        return WriteCopy(path).run(world);
    }
    let text = format!("A map is several files. Saving this copy also replaces {}.", short_list(&others));
    Question::new("Replace these files too?", text, "Replace them", move || WriteCopy(path.clone())).run(world)
}

/// Puts a kept repair in the place of the present one, and gives that.
pub fn replace_repair(world: &mut World, kept: Option<KeptRepair>) -> Option<KeptRepair> {
    jobs::cancel(world, &[JobKind::Repair, JobKind::RestoreRepair]);
    let was_on_show = Repairs::is_on_show(world);
    let before = std::mem::replace(&mut *world.resource_mut::<Repairs>(), Repairs { kept: kept.clone(), ..default() });
    match (kept, world.original().cloned()) {
        (Some(kept), Some(original)) if !Repairs::is_stale(world) => {
            let request = task(move || Level::from_lumps(kept.patch.apply(&original.level.lumps)?));
            jobs::start(world, JobKind::RestoreRepair, "Reading the repair", request, |world, level| {
                let repaired = Arc::new(LevelCache::new(level));
                world.resource_mut::<Repairs>().repaired = Some(repaired.clone());
                show_variant(world, Some(repaired));
                Ok(())
            });
        }
        _ if was_on_show || jobs::is_running(world, JobKind::Switch) => show_variant(world, None),
        _ => {}
    }
    before.kept
}

/// Brings back the repair of a level that has just opened.
pub fn restore_repair(world: &mut World, kept: Option<KeptRepair>) {
    if jobs::is_running(world, JobKind::Repair) {
        send(world, Notify::Warning("the repair that was running is stopped, since its level has closed".to_owned()));
    }
    replace_repair(world, kept);
    if Repairs::is_stale(world) {
        send(world, ShowPanel::RightTab(RightTab::Problems));
    }
}
