//! Saving a level, or part of one, for other programs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::base::phrases::count;
use crate::base::progress::Progress;
use crate::base::table::TableFormat;
use crate::level::Level;
use crate::platform::output::{FileKind, OutputFile, OutputFolder, Replace};
use crate::tools::Done;
use crate::tools::export::{self, gltf, instances};
use crate::tools::names::ClassNames;

/// What an export writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum ExportFormat {
    /// A scene, in binary glTF.
    #[default]
    #[strum(to_string = "glTF scene")]
    Glb,
    /// The instances as a table. JSON has every field of their records.
    #[strum(to_string = "{0}")]
    Instances(TableFormat),
    /// A folder with every texture as PNG.
    Textures,
    /// A folder with every lump, decompressed.
    Lumps,
}

impl ExportFormat {
    /// Every format, in the order in which they are offered.
    pub fn all() -> Vec<Self> {
        let tables = TableFormat::VARIANTS.iter().copied().map(Self::Instances);
        [Self::Glb].into_iter().chain(tables).chain([Self::Textures, Self::Lumps]).collect()
    }

    /// The ending of its file, without the dot. A folder has none.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Glb => Some("glb"),
            Self::Instances(format) => Some(format.extension()),
            Self::Textures | Self::Lumps => None,
        }
    }
}

/// Where an export goes. Making one proves that the place is writable, so do that before loading the level.
pub struct Export {
    path: PathBuf,
    output: Output,
}

enum Output {
    Scene(OutputFile),
    Instances(OutputFile, TableFormat),
    Textures(OutputFolder),
    Lumps(OutputFolder),
}

impl Export {
    /// An export that replaces the file at `path`, unless that is one of `inputs`, the files being read.
    pub fn create(format: ExportFormat, path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create_with(format, path, inputs, Replace::Named)
    }

    /// An export that replaces only what `replace` allows.
    pub fn create_with(format: ExportFormat, path: &Path, inputs: &[PathBuf], replace: Replace) -> Result<Self> {
        let file = |kind| OutputFile::create_with(path, inputs, kind, replace);
        let folder = || OutputFolder::create_with(path, inputs, replace);
        let output = match format {
            ExportFormat::Glb => Output::Scene(file(FileKind::GLB)?),
            ExportFormat::Instances(format) => Output::Instances(file(FileKind::TABLE)?, format),
            ExportFormat::Textures => Output::Textures(folder()?),
            ExportFormat::Lumps => Output::Lumps(folder()?),
        };
        Ok(Self { path: path.to_owned(), output })
    }

    /// Writes the part of the level that `options` choose. Textures and lumps are always the whole level's.
    pub fn write(
        self,
        level: &Level,
        options: &gltf::Options,
        names: &ClassNames,
        progress: &Progress,
    ) -> Result<Done> {
        let mut warnings = Vec::new();
        let wrote = match self.output {
            Output::Textures(folder) => {
                export::save_textures(level, &folder, progress)?;
                count(folder.finish()?, "file")
            }
            Output::Lumps(folder) => {
                export::save_lumps(&level.lumps, &folder, progress)?;
                count(folder.finish()?, "file")
            }
            Output::Scene(file) => {
                let mut scene = gltf::Scene::new(level, options, names, progress)?;
                warnings = std::mem::take(&mut scene.warnings);
                let wrote = format!("{}, {}", count(scene.objects, "object"), count(scene.animations(), "animation"));
                file.finish(|out| scene.write_glb(out))?;
                wrote
            }
            Output::Instances(file, format) => {
                let objects = options.choice.objects(level);
                let faces = instances::collision(level, &options.choice);
                let text = if format == TableFormat::Json {
                    format!("{}\n", instances::json(level, &objects, &faces, names))
                } else {
                    let mut table = instances::table(level, &objects, names);
                    instances::add_collision_rows(&mut table, &faces);
                    table.for_a_file(format)?
                };
                file.finish_with(text.as_bytes())?;
                if objects.is_empty() && faces.is_empty() {
                    warnings.push("the level has nothing of what was chosen".to_owned());
                }
                count(objects.len() + faces.len(), "object")
            }
        };
        Ok(Done { message: format!("Wrote {}: {wrote}", self.path.display()), warnings })
    }
}
