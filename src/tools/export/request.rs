//! Saving a level, or part of one, for other programs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use strum::VariantArray;

use crate::Level;
use crate::base::phrases::count;
use crate::base::progress::Progress;
use crate::base::table::TableFormat;
use crate::platform::output::OutputFile;
use crate::tools::Done;
use crate::tools::export::{self, OutputFolder, gltf, instances};
use crate::tools::names::ClassNames;

/// What an export writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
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
    format: ExportFormat,
    path: PathBuf,
    output: Output,
}

enum Output {
    File(OutputFile),
    Folder(OutputFolder),
}

impl Export {
    pub fn create(format: ExportFormat, path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let output = match format.extension() {
            Some(_) => Output::File(OutputFile::create(path, inputs)?),
            None => Output::Folder(OutputFolder::create(path, inputs)?),
        };
        Ok(Self { format, path: path.to_owned(), output })
    }

    pub fn write(
        self,
        level: &Level,
        options: &gltf::Options,
        names: &ClassNames,
        progress: &Progress,
    ) -> Result<Done> {
        let mut warnings = Vec::new();
        let wrote = match self.output {
            Output::Folder(folder) => {
                match self.format {
                    ExportFormat::Textures => export::save_textures(level, &folder, progress)?,
                    _ => export::save_lumps(&level.lumps, &folder, progress)?,
                }
                count(folder.finish()?, "file")
            }
            Output::File(file) if self.format == ExportFormat::Glb => {
                let mut scene = gltf::Scene::new(level, options, names, progress)?;
                warnings = std::mem::take(&mut scene.warnings);
                let wrote = format!("{}, {}", count(scene.objects, "object"), count(scene.animations(), "animation"));
                file.finish(|out| scene.write_glb(out))?;
                wrote
            }
            Output::File(file) => {
                let (objects, faces) = (options.choice.objects(level), instances::collision(level, &options.choice));
                let text = match self.format {
                    ExportFormat::Instances(form) if form != TableFormat::Json => {
                        let mut table = instances::table(level, &objects, names);
                        instances::add_collision_rows(&mut table, &faces);
                        table.for_a_file(form)?
                    }
                    _ => format!("{}\n", instances::json(level, &objects, &faces, names)),
                };
                file.finish_with(text.as_bytes())?;
                warnings.extend(
                    (objects.is_empty() && faces.is_empty())
                        .then(|| "the level has nothing of what was chosen".to_owned()),
                );
                count(objects.len() + faces.len(), "object")
            }
        };
        Ok(Done { message: format!("Wrote {}: {wrote}", self.path.display()), warnings })
    }
}
