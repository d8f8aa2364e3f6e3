//! A view as command-line flags, in both directions.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use glam::Vec3;

use crate::OutsideRule;
use crate::base::choice::Choice;
use crate::base::parse;
use crate::level::{Bangles, Kind, ObjectId};
use crate::tools::names::ClassRef;
use crate::view::saved::PictureOptions;
use crate::view::{
    Chunk, CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Solo, Switch, View,
};

/// What a map takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Fit {
    /// The terrain, and the scenery on and around it
    #[default]
    Level,
    /// Where the camera can be
    Playable,
    /// The instances that --mark names
    Marks,
    /// The objects that --select names
    Selection,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "View")]
pub struct ViewFlags {
    /// Start from the view in a screenshot or a saved view, which names the level too
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// The camera's position, in game units with Z up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    pub eye: Option<Vec3>,
    /// The point that the camera faces
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    pub look_at: Option<Vec3>,
    /// The vertical field of view [default: 60]
    #[arg(long, value_name = "DEGREES")]
    pub fov: Option<f32>,
    /// Orthographic, with this many units from bottom to top
    #[arg(long, value_name = "UNITS")]
    pub ortho: Option<f32>,
    /// Move the camera to frame objects, such as tie:317
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    pub frame: Vec<ObjectId>,
    /// A top-down map of the whole level
    #[arg(long, conflicts_with_all = ["eye", "look_at", "frame", "class"])]
    pub map: bool,
    /// Leave out of the map whatever is above this height
    #[arg(long, value_name = "Z", requires = "map", allow_hyphen_values = true)]
    pub cut: Option<f32>,
    /// What the map takes in [default: level]
    #[arg(long, value_name = "PART", requires = "map", ignore_case = true)]
    pub fit: Option<Fit>,
    /// Show one class alone, such as 500, 0x1F4, tie:12 or Crate
    #[arg(long)]
    pub class: Option<ClassRef>,
    /// Layers to add, such as collision, paths or cuboids
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true)]
    pub show: Vec<Layer>,
    /// Layers to leave out, such as shrubs, sky, fog or lighting
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    pub hide: Vec<Layer>,
    /// Whose terrain to show: follow (the camera's), all, or a number [default: follow]
    #[arg(long)]
    pub chunk: Option<Chunk>,
    /// RAC4: load this mission too
    #[arg(long, value_name = "NUMBER")]
    pub mission: Option<u8>,
    /// Hide the mobys of every other mission
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    pub mission_filter: Option<i32>,
    /// Objects to highlight
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    pub select: Vec<ObjectId>,
    /// Objects to leave out
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    pub without: Vec<ObjectId>,
    /// Objects to show alone
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    pub isolate: Vec<ObjectId>,

    /// Measure from one point to the next; may be repeated
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    pub measure: Vec<Vec3>,
    /// Keep the fog of the fog zone at this position, as after passing through it
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    pub fog_from: Option<Vec3>,
    /// What the collision's colours tell [default: surface]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub collision_colours: Option<CollisionColours>,
    /// Show only the collision of this surface type, from 0 to 31
    #[arg(long, value_name = "N", value_parser = surface)]
    pub surface: Option<u8>,
    /// Apply the game's occlusion [default: on]
    #[arg(long, value_name = "SWITCH", ignore_case = true, help_heading = "Occlusion")]
    pub occlusion: Option<Switch>,
    /// What a camera in no cell sees [default: octant]
    #[arg(long, value_name = "RULE", ignore_case = true, help_heading = "Occlusion")]
    pub outside: Option<OutsideRule>,
    /// Choose the mask from here instead of from the eye
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, help_heading = "Occlusion")]
    pub freeze: Option<Vec3>,
    /// Where the previous mask of the game's outside rule is from
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, help_heading = "Occlusion")]
    pub came_from: Option<Vec3>,
    /// How culled objects look [default: hidden]
    #[arg(long, value_name = "LOOK", ignore_case = true, help_heading = "Occlusion")]
    pub culled: Option<Culled>,
    /// Which cells of the grid to draw [default: off]
    #[arg(long, value_name = "CELLS", ignore_case = true, help_heading = "Occlusion")]
    pub grid: Option<GridView>,
    /// The height of the grid's slice [default: the camera's]
    #[arg(long, value_name = "Z", allow_hyphen_values = true, help_heading = "Occlusion")]
    pub slice: Option<f32>,

    /// The game's picture or a debug view [default: game]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    pub shading: Option<Shading>,
    /// The level of detail [default: highest]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    pub detail: Option<Detail>,
    /// Texture filtering [default: smooth]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    pub filter: Option<Filter>,
    /// Smooth the edges of triangles [default: on]
    #[arg(long, value_name = "SWITCH", ignore_case = true, help_heading = "Style")]
    pub anti_aliasing: Option<Switch>,
    /// Which of a moby's optional parts to draw [default: worn]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    pub bangles: Option<Bangles>,
    /// The level's clock, for the sky, the water and the mobys [default: 0]
    #[arg(long, value_name = "SECONDS", help_heading = "Style")]
    pub time: Option<f32>,
    /// Play this sequence on the selected moby, or on the class shown alone
    #[arg(long, value_name = "NUMBER", help_heading = "Style")]
    pub sequence: Option<usize>,
    /// How far into that sequence [default: --time]
    #[arg(long, value_name = "SECONDS", requires = "sequence", help_heading = "Style")]
    pub sequence_time: Option<f32>,
    /// The index of the moby that plays it, if that is not the selected one
    #[arg(long, value_name = "INDEX", requires = "sequence", help_heading = "Style")]
    pub sequence_moby: Option<usize>,
}

fn replace<T: Copy>(value: &mut T, given: Option<T>) {
    *value = given.unwrap_or(*value);
}

fn surface(text: &str) -> Result<u8> {
    parse::try_class_number(text)
        .filter(|number| (0..32).contains(number))
        .map(|number| number as u8)
        .context("expected a number from 0 to 31")
}

impl ViewFlags {
    /// Applies all that needs no level. The rest is `ViewRequest::resolve`'s.
    pub fn apply(&self, view: &mut View) -> Result<()> {
        ensure!(self.eye.is_none() || self.eye != self.look_at, "--eye and --look-at must be different points");
        if self.map {
            view.occlusion.mode = Switch::Off;
            view.chunk = Chunk::All;
            view.layers.set(Layer::Markers, false);
        }
        self.show.iter().for_each(|&layer| view.layers.set(layer, true));
        self.hide.iter().for_each(|&layer| view.layers.set(layer, false));
        view.selection.extend(&self.select);
        view.hidden.extend(&self.without);
        view.isolated.extend(&self.isolate);
        replace(&mut view.camera.fov, self.fov);
        replace(&mut view.camera.ortho, self.ortho.map(Some));
        view.tape.extend(&self.measure);
        replace(&mut view.fog_from, self.fog_from.map(Some));
        replace(&mut view.collision.colours, self.collision_colours);
        replace(&mut view.collision.only_surface, self.surface.map(Some));
        replace(&mut view.chunk, self.chunk);
        replace(&mut view.mission, self.mission.map(Some));
        replace(&mut view.mission_filter, self.mission_filter.map(Some));
        replace(&mut view.occlusion.mode, self.occlusion);
        replace(&mut view.occlusion.outside, self.outside);
        replace(&mut view.occlusion.frozen_at, self.freeze.map(Some));
        replace(&mut view.occlusion.came_from, self.came_from.map(Some));
        replace(&mut view.occlusion.culled, self.culled);
        replace(&mut view.occlusion.grid, self.grid);
        replace(&mut view.occlusion.slice, self.slice.map(Some));
        replace(&mut view.style.shading, self.shading);
        replace(&mut view.style.detail, self.detail);
        replace(&mut view.style.filter, self.filter);
        replace(&mut view.style.anti_aliasing, self.anti_aliasing);
        replace(&mut view.style.bangles, self.bangles);
        replace(&mut view.time, self.time);
        if let Some(sequence) = self.sequence {
            let named = view.selection.iter().chain(&self.frame).find(|id| id.kind == Kind::Moby);
            let moby = self.sequence_moby.or(named.map(|id| id.index)).unwrap_or_default();
            view.solo = Some(Solo { moby, sequence, time: self.sequence_time.unwrap_or(view.time) });
        }
        view.check()
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Samples along each side of a pixel, from 1 to 4 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4))]
    pub supersample: Option<u32>,
    /// No sky or background
    #[arg(long)]
    pub transparent: bool,
    /// Write names beside objects [default: none]
    #[arg(long, value_name = "WHICH", ignore_case = true)]
    pub labels: Option<Labels>,
    /// Put a numbered dot on every instance of these classes
    #[arg(long, value_name = "CLASS,…", value_delimiter = ',')]
    pub mark: Vec<ClassRef>,
    /// Text for the top left corner [default: the level's name, on a map with marks]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Cut away the empty margin; implies --transparent
    #[arg(long)]
    pub trim: bool,
    /// Two pictures side by side: occlusion on, then off
    #[arg(long)]
    pub compare: bool,
}

impl PictureFlags {
    pub fn apply(
        &self,
        options: &mut PictureOptions,
        game: crate::Game,
        names: &crate::tools::names::ClassNames,
    ) -> Result<()> {
        replace(&mut options.size, self.size);
        replace(&mut options.supersample, self.supersample);
        replace(&mut options.labels, self.labels);
        options.transparent |= self.transparent || self.trim;
        options.trim |= self.trim;
        options.compare |= self.compare;
        if let Some(title) = &self.title {
            options.title.clone_from(title);
        }
        for class in &self.mark {
            options.marks.extend(class.all(game, names)?);
        }
        Ok(())
    }
}

pub fn size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.context("expected a width and a height above 0, such as 1920x1080")
}

/// The flags that make this picture, leaving out whatever is at its default.
pub fn to_flags(view: &View, picture: &PictureOptions) -> Vec<String> {
    let (plain, mut flags) = (View::default(), Flags::default());
    flags.value("level", view.level);
    flags.value("mission", view.mission);
    flags.point("eye", Some(view.camera.eye));
    flags.point("look-at", Some(view.camera.look_at));
    flags.value("fov", Some(view.camera.fov).filter(|&fov| fov != plain.camera.fov));
    flags.value("ortho", view.camera.ortho);
    flags.value("class", view.previewed_class);
    flags.list("show", view.layers.iter().filter(|&layer| !plain.layers.has(layer)).map(|layer| layer.name()));
    flags.list("hide", plain.layers.iter().filter(|&layer| !view.layers.has(layer)).map(|layer| layer.name()));
    flags.value("chunk", Some(view.chunk).filter(|&chunk| chunk != plain.chunk));
    flags.value("mission-filter", view.mission_filter);
    let sets: [(_, &BTreeSet<_>); 3] =
        [("select", &view.selection), ("without", &view.hidden), ("isolate", &view.isolated)];
    sets.into_iter().for_each(|(name, objects)| flags.list(name, objects));
    view.tape.iter().for_each(|&point| flags.point("measure", Some(point)));
    flags.point("fog-from", view.fog_from);
    flags.choice("collision-colours", view.collision.colours);
    flags.value("surface", view.collision.only_surface);
    flags.choice("occlusion", view.occlusion.mode);
    flags.choice("outside", view.occlusion.outside);
    flags.point("freeze", view.occlusion.frozen_at);
    flags.point("came-from", view.occlusion.came_from);
    flags.choice("culled", view.occlusion.culled);
    flags.choice("grid", view.occlusion.grid);
    flags.value("slice", view.occlusion.slice);
    flags.choice("shading", view.style.shading);
    flags.choice("detail", view.style.detail);
    flags.choice("filter", view.style.filter);
    flags.choice("anti-aliasing", view.style.anti_aliasing);
    flags.choice("bangles", view.style.bangles);
    flags.value("time", Some(view.time).filter(|&time| time != 0.0));
    flags.value("sequence", view.solo.map(|solo| solo.sequence));
    flags.value("sequence-time", view.solo.map(|solo| solo.time));
    flags.value("sequence-moby", view.solo.map(|solo| solo.moby));
    flags.value("size", Some(format!("{}x{}", picture.size[0], picture.size[1])));
    flags.value("supersample", Some(picture.supersample).filter(|&samples| samples != 1));
    flags.choice("labels", picture.labels);
    flags.list("mark", &picture.marks);
    flags.value("title", Some(&picture.title).filter(|title| !title.is_empty()));
    let switches = [("--trim", picture.trim), ("--transparent", picture.transparent), ("--compare", picture.compare)];
    flags.0.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned()));
    flags.0
}

#[derive(Default)]
struct Flags(Vec<String>);

impl Flags {
    fn value(&mut self, name: &str, value: Option<impl Display>) {
        self.0.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]));
    }

    fn list(&mut self, name: &str, items: impl IntoIterator<Item: Display>) {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        self.value(name, Some(items.join(",")).filter(|_| !items.is_empty()));
    }

    fn point(&mut self, name: &str, point: Option<Vec3>) {
        self.list(name, point.into_iter().flat_map(|point| point.to_array()));
    }

    fn choice<T: Choice + Default + PartialEq>(&mut self, name: &str, choice: T) {
        self.value(name, (choice != T::default()).then(|| choice.name()));
    }
}

/// The shells that a command can be pasted into.
#[derive(Clone, Copy, PartialEq)]
pub enum Shell {
    Posix,
    /// The command prompt and PowerShell alike.
    Windows,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    pub fn command(self, words: &[String]) -> String {
        words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ")
    }

    fn quote(self, word: &str) -> String {
        // PowerShell makes a list of words that a comma joins.
        let plain = if self == Self::Posix { "-_.:/,+" } else { "-_.:/\\+" };
        if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || plain.contains(letter)) {
            return word.to_owned();
        }
        match self {
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into_owned(),
            // Only PowerShell's single quotes keep these inert.
            Self::Windows if word.contains(['$', '`', '"', '%']) => format!("'{}'", word.replace('\'', "''")),
            Self::Windows => format!("\"{}\"", word.trim_end_matches('\\')),
        }
    }
}
