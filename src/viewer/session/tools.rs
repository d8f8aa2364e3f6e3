//! The long jobs that the command line has too: audit, search, verify and export.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Session, TaskKind, Wish};
use crate::analysis::audit::{Audit, RayOptions, Section, html, raw};
use crate::analysis::find::{self, Found, Placement};
use crate::analysis::verify;
use crate::export::{self, OutputFolder, gltf, instances};
use crate::level::Kind;
use crate::progress::Progress;
use crate::render::audit_camera;
use crate::view::flags::ViewFlags;
use crate::view::{Layer, View};

#[derive(Default)]
pub struct Findings {
    pub audit: Option<Arc<(Audit, Vec<Section>)>>,
    pub search: Option<Arc<Found>>,
    pub verify: Option<verify::Report>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportForm {
    /// Binary glTF, for Blender and others
    #[default]
    Scene,
    /// Instances with every field of their records
    Json,
    /// Instances as a table
    Csv,
    /// A folder with every texture as PNG
    Textures,
    /// A folder with every lump, decompressed
    Lumps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum AuditForm {
    /// One page, with the map and pictures of the worst holes
    #[default]
    Html,
    Json,
    /// The findings as a table
    Csv,
    /// A folder with the cells, masks and mappings as CSV
    RawData,
}

impl Session {
    /// With no options, only the data is checked.
    pub fn audit(&mut self, rays: Option<RayOptions>) {
        let Some(loaded) = self.loaded() else { return };
        let work = move |progress: &Progress| {
            let (level, mut audit) = (&loaded.level, Audit::of_data(&loaded.level));
            if let Some(options) = rays {
                // A pool of its own, so that a screenshot or an export never queues behind a minute of rays.
                let pool = rayon::ThreadPoolBuilder::new().build()?;
                let scene = loaded.lookups.rays(level);
                pool.install(|| audit.cast_rays(level, scene, options, progress))?;
            }
            let sections = audit.sections(level);
            Ok(Arc::new((audit, sections)))
        };
        self.start(TaskKind::Audit, "Auditing", work, |session, audit| session.findings.audit = Some(audit));
    }

    pub fn save_audit(&mut self, form: AuditForm, path: &Path) -> Result<()> {
        let (Some(loaded), Some(found)) = (self.loaded(), self.findings.audit.clone()) else { return Ok(()) };
        if form == AuditForm::RawData {
            return self.write_folder(path, move |folder, _| raw::save(&loaded.level, folder));
        }
        let (gpu, names) = (self.gpu.clone(), self.names.clone());
        self.write_file(path, move |out, _| {
            let (level, audit) = (&loaded.level, &found.0);
            let text = match form {
                AuditForm::Json => serde_json::to_string(audit)?,
                AuditForm::Csv => audit.table(level, &names).csv()?,
                _ => {
                    let part = html::level_part(level, audit, &names, &mut audit_camera(level, || Ok(gpu.clone())));
                    html::page(level.game().title(), &[part])
                }
            };
            Ok(out.write_all(text.as_bytes())?)
        })
    }

    /// A class's number, or part of its name.
    pub fn search(&mut self, text: &str, kind: Option<Kind>) {
        let Some(disc) = self.disc.clone() else { return };
        let (number, words, names) =
            (crate::parse::class_number(text).ok(), text.trim().to_lowercase(), self.names.clone());
        let work = move |progress: &Progress| {
            let is_named = |kind, class| {
                names.get(disc.source.game(), kind, class).is_some_and(|name| name.to_lowercase().contains(&words))
            };
            let is_wanted = |own, class| {
                kind.is_none_or(|kind| kind == own)
                    && number.map_or_else(|| is_named(own, class), |number| number == class)
            };
            let levels: Vec<_> = disc.source.levels().iter().map(|level| level.number).collect();
            find::find(&disc.source, &levels, is_wanted, progress)
        };
        self.start(TaskKind::Search, "Searching", work, |session, found| {
            session.findings.search = Some(Arc::new(found))
        });
    }

    /// Opens a search result's level at the object.
    pub fn go_to_placement(&mut self, found: &Placement) {
        let Some(disc) = self.disc.clone() else { return };
        if self.view.level == Some(found.level) && found.mission.is_none_or(|own| Some(own) == self.view.mission) {
            return self.go_to_object(found.id);
        }
        let mut view = View { level: Some(found.level), mission: found.mission, ..self.view.for_another_level() };
        view.selection.insert(found.id);
        view.layers.set(Layer::of(found.id.kind), true);
        let (occlusion, chunk) = (Some(view.occlusion.mode), Some(view.chunk));
        self.settings.right_tab = super::RightTab::Inspector;
        self.load(
            disc,
            Wish { view, flags: ViewFlags { frame: vec![found.id], occlusion, chunk, ..ViewFlags::default() } },
        );
    }

    pub fn verify(&mut self) {
        let Some(disc) = self.disc.clone() else { return };
        let work = move |progress: &Progress| verify::verify(&disc.source, None, progress);
        self.start(TaskKind::Verify, "Verifying", work, |session, report| session.findings.verify = Some(report));
    }

    pub fn export(&mut self, form: ExportForm, options: gltf::Options, path: &Path) -> Result<()> {
        let (Some(loaded), names) = (self.loaded(), self.names.clone()) else { return Ok(()) };
        match form {
            ExportForm::Textures => {
                self.write_folder(path, move |folder, progress| export::save_textures(&loaded.level, folder, progress))
            }
            ExportForm::Lumps => self
                .write_folder(path, move |folder, progress| export::save_lumps(&loaded.level.lumps, folder, progress)),
            ExportForm::Json | ExportForm::Csv => self.write_file(path, move |out, _| {
                let (level, objects) = (&loaded.level, options.choice.objects(&loaded.level));
                let text = match form {
                    ExportForm::Csv => instances::table(level, &objects, &names).csv()?,
                    _ => instances::json(level, &objects, &names).to_string(),
                };
                Ok(out.write_all(text.as_bytes())?)
            }),
            ExportForm::Scene => {
                let file = self.output(path)?;
                self.write(path, move |progress| {
                    let mut scene = gltf::Scene::new(&loaded.level, &options, &names, progress)?;
                    let warnings = std::mem::take(&mut scene.warnings);
                    file.finish(|out| scene.write_glb(out)).map(|()| warnings)
                });
                Ok(())
            }
        }
    }

    /// An unwritable place is an error at once, before the work starts.
    pub fn write_file(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut dyn std::io::Write, &Progress) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let file = self.output(path)?;
        self.write(path, move |progress| file.finish(|out| fill(out, progress)).map(|()| Vec::new()));
        Ok(())
    }

    fn write_folder(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&OutputFolder, &Progress) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let folder = OutputFolder::create(path, self.inputs())?;
        self.write(path, move |progress| fill(&folder, progress).and_then(|()| folder.finish()).map(|_| Vec::new()));
        Ok(())
    }

    /// `work` returns its warnings.
    pub(super) fn write(&mut self, path: &Path, work: impl FnOnce(&Progress) -> Result<Vec<String>> + Send + 'static) {
        let notice = format!("Saved {}", path.display());
        self.start(TaskKind::Write, "Saving", work, |session, warnings| {
            session.notices.push(notice);
            if !warnings.is_empty() {
                session.errors.push(format!("Left out: {}", crate::analysis::explain::short_list(&warnings)));
            }
        });
    }
}
