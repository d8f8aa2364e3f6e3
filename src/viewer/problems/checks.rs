//! The audit of the open level and the search of its collision. A result is kept for as long as its build may come back.

use serde::{Deserialize, Serialize};

use super::list;
use crate::base::table::TableFormat;
use crate::gpu::BackgroundRenderer;
use crate::level::flaws::Flaw;
use crate::platform::output::{OutputFile, OutputFolder};
use crate::tools::audit::report::{Report, audit};
use crate::tools::audit::{self, Audit, RayOptions};
use crate::tools::names::ClassNames;
use crate::viewer::levels::Build;
use crate::viewer::prelude::*;
use crate::viewer::settings::RightTab;
use crate::viewer::shell::layout::ShowPanel;
use crate::viewer::viewport::Graphics;

/// An audit takes up to a few megabytes, and a minute to make again.
const MAX_KEPT_AUDITS: usize = 16;

/// What has been checked.
#[derive(Resource, Default)]
pub struct Checks {
    /// The latest is last.
    audits: Vec<(Build, Arc<Audit>)>,
    /// What the user asked for in this level, which a new build of it gets again.
    rays: Option<RayOptions>,
    wants_flaws: bool,
}

/// The audit of the source's own level, with or without rays.
pub fn audit_of(world: &World) -> Option<&Arc<Audit>> {
    let build = world.resource::<Opened>().build();
    world.resource::<Checks>().audits.iter().rfind(|(audited, _)| *audited == build).map(|(_, audit)| audit)
}

/// Whether rays have been cast.
pub fn knows_holes(world: &World) -> bool {
    audit_of(world).is_some_and(|audit| audit.rays.sampling.is_some())
}

/// Looks for problems, or saves what was found.
pub enum Check {
    Holes(RayOptions),
    Flaws,
    SaveReport(TableFormat, PathBuf),
    /// Cells, masks and mappings as CSV, into a folder.
    SaveData(PathBuf),
}

/// The request for an audit. Without rays it is quick.
struct RunAudit {
    loaded: Arc<LevelCache>,
    rays: Option<RayOptions>,
}

impl Request for RunAudit {
    type Reply = Audit;

    async fn run(self, progress: &Progress) -> Result<Audit> {
        let Some(rays) = self.rays else { return audit(&self.loaded, None, progress) };
        let WholeAudit { mut audit, holes_by_cell } =
            errand::send(CastRays { loaded: self.loaded, rays }, progress).await?;
        audit.rays.holes_by_cell = holes_by_cell;
        Ok(audit)
    }
}

/// The errand of an audit with rays.
#[derive(Serialize, Deserialize)]
pub struct CastRays {
    #[serde(with = "errand::shared")]
    loaded: Arc<LevelCache>,
    rays: RayOptions,
}

/// An audit, with what its JSON leaves out.
#[derive(Serialize, Deserialize)]
pub struct WholeAudit {
    audit: Audit,
    holes_by_cell: Vec<usize>,
}

impl Errand for CastRays {
    type Reply = WholeAudit;

    fn perform(self, progress: &Progress) -> Result<WholeAudit> {
        let audit = audit(&self.loaded, Some(self.rays), progress)?;
        Ok(WholeAudit { holes_by_cell: audit.rays.holes_by_cell.clone(), audit })
    }
}

/// The errand that finds the flaws of a level's collision.
#[derive(Serialize, Deserialize)]
pub struct SeekFlaws(#[serde(with = "errand::shared")] Arc<LevelCache>);

/// A flaw, with what its JSON leaves out.
#[derive(Serialize, Deserialize)]
pub struct WholeFlaw {
    flaw: Flaw,
    edges: Vec<[Vec3; 2]>,
}

impl Errand for SeekFlaws {
    type Reply = Vec<WholeFlaw>;

    fn perform(self, _: &Progress) -> Result<Vec<WholeFlaw>> {
        Ok(self.0.flaws().iter().map(|flaw| WholeFlaw { flaw: flaw.clone(), edges: flaw.edges.clone() }).collect())
    }
}

/// Sees that a level has its flaws at hand.
pub async fn find_flaws(loaded: &Arc<LevelCache>, progress: &Progress) -> Result<()> {
    if loaded.ready_flaws().is_none() {
        let found = errand::send(SeekFlaws(loaded.clone()), progress).await?;
        loaded.keep_flaws(found.into_iter().map(|WholeFlaw { flaw, edges }| Flaw { edges, ..flaw }).collect());
    }
    Ok(())
}

/// The request for a level's collision flaws, which it keeps.
struct FindFlaws(Arc<LevelCache>);

impl Request for FindFlaws {
    type Reply = ();

    async fn run(self, progress: &Progress) -> Result<()> {
        find_flaws(&self.0, progress).await
    }
}

/// The request for an audit as a file.
struct WriteReport {
    loaded: Arc<LevelCache>,
    audit: Arc<Audit>,
    format: TableFormat,
    names: Arc<ClassNames>,
    renderer: Arc<BackgroundRenderer>,
    file: OutputFile,
}

impl Request for WriteReport {
    type Reply = ();

    async fn run(self, progress: &Progress) -> Result<()> {
        let mut report = Report::new(self.format, &self.names, Some(&*self.renderer));
        report.add(&self.loaded, &self.audit, progress).await?;
        self.file.finish_with(report.finish(self.loaded.level.game(), true, true)?.as_bytes())
    }
}

impl Command for Check {
    fn run(self, world: &mut World) -> Result<()> {
        let loaded = world.original().cloned().context("open a disc or a level first")?;
        match self {
            Self::Holes(rays) => {
                world.resource_mut::<Checks>().rays = Some(rays);
                start_audit(world, loaded, Some(rays));
                ShowPanel::RightTab(RightTab::Problems).run(world)?;
            }
            Self::Flaws => {
                world.resource_mut::<Checks>().wants_flaws = true;
                start_flaws(world, loaded);
                ShowPanel::RightTab(RightTab::Problems).run(world)?;
            }
            Self::SaveReport(format, path) => {
                let request = WriteReport {
                    audit: audit_of(world).cloned().context("the level has not been checked yet")?,
                    names: world.names().clone(),
                    renderer: world.resource::<Graphics>().renderer.clone(),
                    file: OutputFile::create(&path, &world.inputs())?,
                    loaded,
                    format,
                };
                jobs::start(world, JobKind::Write, "Writing the report", request, |world, ()| {
                    Notify::saved(path).run(world)
                });
            }
            Self::SaveData(path) => {
                let (shown, folder) = (world.need_level()?, OutputFolder::create(&path, &world.inputs())?);
                let request = task(move || {
                    audit::raw::save(&shown.level, &folder)?;
                    folder.finish()
                });
                jobs::start(world, JobKind::Write, "Saving", request, |world, _| Notify::saved(path).run(world));
            }
        }
        Ok(())
    }
}

fn start_audit(world: &mut World, loaded: Arc<LevelCache>, rays: Option<RayOptions>) {
    let kind = if rays.is_some() { JobKind::Audit } else { JobKind::CheckData };
    let build = world.resource::<Opened>().build();
    jobs::start(world, kind, "Looking for holes", RunAudit { loaded, rays }, move |world, audit| {
        if rays.is_some() {
            jobs::cancel(world, &[JobKind::CheckData]);
        }
        let audits = &mut world.resource_mut::<Checks>().into_inner().audits;
        audits.retain(|(audited, _)| *audited != build);
        audits.push((build, Arc::new(audit)));
        audits.drain(..audits.len().saturating_sub(MAX_KEPT_AUDITS));
        list::rebuild(world);
        Ok(())
    });
}

fn start_flaws(world: &mut World, loaded: Arc<LevelCache>) {
    jobs::start(world, JobKind::Flaws, "Checking the collision", FindFlaws(loaded), |world, _| {
        list::rebuild(world);
        Ok(())
    });
}

/// Switches the layer of flaws on once they are there to be drawn.
pub fn show_flaws_when_found(world: &mut World, loaded: Arc<LevelCache>) {
    jobs::start(world, JobKind::Flaws, "Checking the collision", FindFlaws(loaded), |world, _| {
        change_view(world, |view| view.layers.set(Layer::CollisionFlaws, true));
        list::rebuild(world);
        Ok(())
    });
}

pub(super) fn follow_level(world: &mut World) {
    jobs::cancel(world, &[JobKind::Audit, JobKind::CheckData, JobKind::Flaws]);
    let Some(loaded) = world.original().cloned() else { return };
    if world.resource::<Opened>().reason() == OpenReason::New {
        let mut checks = world.resource_mut::<Checks>();
        checks.rays = None;
        checks.wants_flaws = false;
    }
    let Checks { rays, wants_flaws, .. } = *world.resource::<Checks>();
    if audit_of(world).is_none() && loaded.level.occlusion.is_some() {
        start_audit(world, loaded.clone(), None);
    }
    if rays.is_some() && !knows_holes(world) {
        start_audit(world, loaded.clone(), rays);
    }
    if wants_flaws {
        start_flaws(world, loaded);
    }
}
