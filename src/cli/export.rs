//! `racview export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::args::SourceArgs;
use super::destination::{ForceArg, form, names_for};
use super::report::{note, tell, warn_all, with_progress};
use crate::OutsideRule;
use crate::base::parse;
use crate::disc::Source;
use crate::level::{Bangles, Kind, Level, ObjectId};
use crate::platform::output::{file_stem, make_folder};
use crate::tools::WrongUsage;
use crate::tools::export::request::{Export, ExportFormat};
use crate::tools::export::{Choice, Subject, gltf};
use crate::tools::names::{ClassNames, ClassRef};
use crate::view::Layer;

/// Save a level or part of one as glTF, or its instances, textures or lumps
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SourceArgs,
    /// The file to write; for textures, lumps or --all-levels, the folder
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// What to write [default: by the output's extension, or else glb]
    #[arg(long, ignore_case = true)]
    format: Option<ExportFormat>,
    /// Save every level, each under its own name in the folder
    #[arg(long, conflicts_with_all = ["level", "mission", "objects", "visible_from"])]
    all_levels: bool,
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
    /// Only this class, by number or name, alone at the origin; add --kind if several kinds have the number
    #[arg(long, group = "subject")]
    class: Option<ClassRef>,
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
    /// Layers to leave out: tfrags, ties, shrubs, mobys, water, markers (objects with no mesh) or poses
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    hide: Vec<Layer>,
    /// These layers in place of terrain, ties, shrubs and mobys, as in --only collision
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    only: Vec<Layer>,
    /// Only the terrain and collision of this chunk
    #[arg(long, value_name = "N")]
    chunk: Option<u8>,
}

pub fn run(args: Args) -> Result<()> {
    let format = form(args.format, if args.all_levels { None } else { Some(&args.output) })?;
    let part = &args.part;
    let is_whole =
        part.objects.is_empty() && part.class.is_none() && part.visible_from.is_none() && part.only.is_empty();
    ensure!(
        is_whole || format.extension().is_some(),
        WrongUsage("textures and lumps are saved for a whole level, not for a part".to_owned())
    );
    let source = args.input.open()?;
    let names = names_for(&source);
    let save = |number: u32, path: &Path| {
        let export = Export::create_with(format, path, source.files(), args.force.replace())?;
        save(&args, &source, number, export, &names)
    };
    if !args.all_levels {
        return save(args.input.level_number(&source)?, &args.output);
    }

    make_folder(&args.output)?;
    let mut failures = 0;
    for level in source.levels() {
        let stem = file_stem(&format!("{:02} {}", level.number, level.name));
        let path = args.output.join(stem).with_extension(format.extension().unwrap_or_default());
        if let Err(error) = save(level.number, &path) {
            note(format_args!("warning: level {} skipped: {error:#}", level.number));
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} of {} levels could not be saved", source.levels().len());
    Ok(())
}

fn save(args: &Args, source: &Source, number: u32, export: Export, names: &ClassNames) -> Result<()> {
    let level = source.load_with_mission(number, args.mission)?;
    warn_all(&level.warnings());
    let choice = args.part.choice(&level, names, args.input.hints.kind.map(Kind::from))?;
    let options = gltf::Options { choice, still: args.no_animations, bangles: args.bangles };
    let done = with_progress(|progress| export.write(&level, &options, names, progress));
    tell(&done.with_context(|| format!("cannot export from {}", args.input.source.display()))?);
    Ok(())
}

impl PartArgs {
    fn choice(&self, level: &Level, names: &ClassNames, kind: Option<Kind>) -> Result<Choice> {
        let mut choice = Choice { chunk: self.chunk, ..Choice::default() };
        if let Some(chunk) = self.chunk.filter(|chunk| !level.chunks.contains(chunk)) {
            bail!("level {} has no chunk {chunk}. Its chunks are {:?}", level.number(), level.chunks);
        }
        for layer in Layer::SCENERY.into_iter().chain([Layer::Water]) {
            choice.layers.set(layer, self.only.is_empty());
        }
        for &layer in self.only.iter().chain(&self.show) {
            choice.layers.set(layer, true);
        }
        for &layer in &self.hide {
            choice.layers.set(layer, false);
        }
        if let Some(class) = &self.class {
            let class = class.one(level, names)?;
            choice.subject = Subject::Class(find_class(level, class.kind.or(kind), class.class)?);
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
