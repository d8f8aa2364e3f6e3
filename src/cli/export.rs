//! `racview export`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::args::{SourceArgs, WrongUsage};
use super::destination::{form, names_for};
use super::report::{note, warn_all, with_progress};
use crate::analysis::audit::findings::count;
use crate::export::{self, Choice, OutputFolder, Subject, gltf, instances};
use crate::level::{Bangles, Kind, ObjectId};
use crate::output::OutputFile;
use crate::view::Layer;
use crate::{Level, OutsideRule, Source, parse};

/// Save a level or part of one as glTF, or its instances, textures or lumps
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// The file to write; for textures and lumps, the folder
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What to write [default: by the output's extension, or else glb]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// RAC4: with the mobys of this mission
    #[arg(long, value_name = "N")]
    mission: Option<u8>,
    #[command(flatten)]
    part: PartArgs,
    /// Leave out skins and animations; mobys become plain meshes in their rest pose
    #[arg(long)]
    no_animations: bool,
    /// Which of a moby's optional parts to include
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    bangles: Bangles,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which part")]
struct PartArgs {
    /// Only these, such as tie:317,moby:4
    #[arg(long, value_name = "KIND:INDEX,…", value_delimiter = ',', group = "subject")]
    objects: Vec<ObjectId>,
    /// Only this class, alone at the origin; add --kind if several kinds have the number
    #[arg(long, value_name = "N", value_parser = parse::class_number, group = "subject")]
    class: Option<i32>,
    /// Only what occlusion shows from this position
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, group = "subject")]
    visible_from: Option<Vec3>,
    /// What that position sees if it is in no cell
    #[arg(long, value_name = "RULE", value_enum, default_value_t, ignore_case = true, requires = "visible_from")]
    outside: OutsideRule,
    /// Layers to add: sky, lighting (baked into vertex colours), collision, hero-collision, paths, cuboids, and the
    /// window's other layers
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    show: Vec<Layer>,
    /// Layers to leave out: tfrags, ties, shrubs, mobys, markers (objects with no mesh) or poses
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    hide: Vec<Layer>,
    /// These layers in place of terrain, ties, shrubs and mobys, as in --only collision
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    only: Vec<Layer>,
    /// Only the terrain and collision of this chunk
    #[arg(long, value_name = "N")]
    chunk: Option<u8>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// A scene, in binary glTF
    #[default]
    Glb,
    /// Instances, with every field of their records
    Json,
    /// Instances, as a table
    Csv,
    /// A folder with every texture as PNG
    Textures,
    /// A folder with every lump, decompressed
    Lumps,
}

pub fn run(args: Args) -> Result<()> {
    let format = form(args.format, Some(&args.output))?;
    let source = args.input.open()?;
    let wrote = match format {
        Format::Textures | Format::Lumps => count(save_folder(&args, &source, format)?, "file"),
        _ => save_file(&args, &source, format)?,
    };
    note(format_args!("Wrote {}: {wrote}", args.output.display()));
    Ok(())
}

fn save_folder(args: &Args, source: &Source, format: Format) -> Result<usize> {
    let part = &args.part;
    let is_whole =
        part.objects.is_empty() && part.class.is_none() && part.visible_from.is_none() && part.only.is_empty();
    ensure!(is_whole, WrongUsage("textures and lumps are saved for a whole level, not for a part".to_owned()));
    let folder = OutputFolder::create(&args.output, source.files())?;
    let level = args.input.load(source, args.mission)?;
    with_progress(|progress| match format {
        Format::Textures => export::save_textures(&level, &folder, progress),
        _ => export::save_lumps(&level.lumps, &folder, progress),
    })?;
    folder.finish()
}

fn save_file(args: &Args, source: &Source, format: Format) -> Result<String> {
    let file = OutputFile::create(&args.output, source.files())?;
    let (level, names) = (args.input.load(source, args.mission)?, names_for(source));
    let choice = args.part.choice(&level, args.input.hints.kind.map(Kind::from))?;
    if format == Format::Glb {
        let options = gltf::Options { choice, still: args.no_animations, bangles: args.bangles };
        let scene = with_progress(|progress| gltf::Scene::new(&level, &options, &names, progress));
        let scene = scene.with_context(|| format!("cannot export from {}", args.input.source.display()))?;
        warn_all(&scene.warnings);
        let wrote = format!("{}, {}", count(scene.objects, "object"), count(scene.animations(), "animation"));
        return file.finish(|out| scene.write_glb(out)).map(|()| wrote);
    }
    let objects = choice.objects(&level);
    let text = match format {
        Format::Csv => instances::table(&level, &objects, &names).csv()?,
        _ => format!("{}\n", instances::json(&level, &objects, &names)),
    };
    file.finish_with(text.as_bytes()).map(|()| count(objects.len(), "object"))
}

impl PartArgs {
    fn choice(&self, level: &Level, kind: Option<Kind>) -> Result<Choice> {
        let mut choice = Choice { chunk: self.chunk, ..Choice::default() };
        if let Some(chunk) = self.chunk.filter(|chunk| !level.chunks.contains(chunk)) {
            bail!("level {} has no chunk {chunk}. Its chunks are {:?}", level.number(), level.chunks);
        }
        Layer::SCENERY
            .into_iter()
            .chain([Layer::Water])
            .for_each(|layer| choice.layers.set(layer, self.only.is_empty()));
        self.only.iter().chain(&self.show).for_each(|&layer| choice.layers.set(layer, true));
        self.hide.iter().for_each(|&layer| choice.layers.set(layer, false));
        if let Some(class) = self.class {
            choice.subject = Subject::Class(find_class(level, kind, class)?);
        } else if let Some(at) = self.visible_from {
            choice.subject = Subject::Shown(level.mask_at(at, self.outside, None).mask.into());
        } else if !self.objects.is_empty() {
            let is_absent = |id: &&ObjectId| id.kind < Kind::Collision && level.object(**id).is_none();
            if let Some(id) = self.objects.iter().find(is_absent) {
                bail!("level {} has no {id}; it has {} of that kind", level.number(), level.of_kind(id.kind).len());
            }
            choice.subject = Subject::Objects(self.objects.iter().copied().collect());
        }
        Ok(choice)
    }
}

fn find_class(level: &Level, kind: Option<Kind>, class: i32) -> Result<usize> {
    let kinds = kind.map_or(vec![Kind::Tie, Kind::Shrub, Kind::Moby], |kind| vec![kind]);
    match kinds.iter().filter_map(|&kind| level.find_class(kind, class)).collect::<Vec<_>>()[..] {
        [model] => Ok(model),
        [] => bail!("level {} has no such class, {class}. `racview find` tells which levels place it", level.number()),
        _ => bail!(WrongUsage(format!("more than one kind has a class {class}; choose one with --kind"))),
    }
}
