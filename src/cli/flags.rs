//! The flags that choose a view and its picture, which the window, `shot`, `film` and `bench` share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::Vec3;

use crate::OutsideRule;
use crate::base::parse;
use crate::level::{Bangles, ObjectId};
use crate::tools::WrongUsage;
use crate::tools::names::ClassRef;
use crate::tools::picture::flags::{Fit, PictureFlags, ViewFlags};
use crate::view::saved::{Callout, Typeface};
use crate::view::{Chunk, CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Switch, View};

// A doc comment here would replace the help of each command that has these flags.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// Start from the view in a screenshot or a saved view, which names the level too
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// The camera's position, in game units with Z up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    pub eye: Option<Vec3>,
    /// The point that the camera faces
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    look_at: Option<Vec3>,
    /// The vertical field of view [default: 60]
    #[arg(long, value_name = "DEGREES")]
    fov: Option<f32>,
    /// Orthographic, with this many units from bottom to top
    #[arg(long, value_name = "UNITS")]
    ortho: Option<f32>,
    /// Move the camera to frame objects, such as tie:317
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    frame: Vec<ObjectId>,
    /// A top-down map of the whole level
    #[arg(long, conflicts_with_all = ["eye", "look_at", "frame", "class"])]
    map: bool,
    /// Leave out of the map whatever is above this height
    #[arg(long, value_name = "Z", requires = "map", allow_hyphen_values = true)]
    cut: Option<f32>,
    /// What the map takes in [default: level]
    #[arg(long, value_name = "PART", requires = "map", ignore_case = true)]
    fit: Option<Fit>,
    /// Show one class alone, such as 500, 0x1F4, tie:12 or Crate
    #[arg(long)]
    class: Option<ClassRef>,
    /// Layers to add, such as collision, paths or cuboids
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true)]
    show: Vec<Layer>,
    /// Layers to leave out, such as shrubs, sky, fog or lighting
    #[arg(long, value_name = "LAYER,…", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    hide: Vec<Layer>,
    /// Whose terrain to show: follow (the camera's), all, or a number [default: follow]
    #[arg(long)]
    chunk: Option<Chunk>,
    /// RAC4: load this mission too
    #[arg(long, value_name = "NUMBER")]
    mission: Option<u8>,
    /// Hide the mobys of every other mission
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    mission_filter: Option<i32>,
    /// Objects to highlight, such as moby:12, or class:500 for all of a class
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    select: Vec<crate::tools::picture::flags::Selector>,
    /// Objects to leave out
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    without: Vec<ObjectId>,
    /// Objects to show alone
    #[arg(long, value_name = "OBJECT,…", value_delimiter = ',')]
    isolate: Vec<ObjectId>,

    /// Measure from one point to the next; may be repeated
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    measure: Vec<Vec3>,
    /// Keep the fog of the fog zone at this position, as after passing through it
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position)]
    fog_from: Option<Vec3>,
    /// What the collision's colours tell [default: surface]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    collision_colours: Option<CollisionColours>,
    /// Show only the collision of this surface type, from 0 to 31
    #[arg(long, value_name = "N", value_parser = surface)]
    surface: Option<u8>,
    /// Apply the game's occlusion [default: on]
    #[arg(long, value_name = "SWITCH", ignore_case = true, help_heading = "Occlusion")]
    occlusion: Option<Switch>,
    /// What a camera in no cell sees [default: octant]
    #[arg(long, value_name = "RULE", ignore_case = true, help_heading = "Occlusion")]
    outside: Option<OutsideRule>,
    /// Choose the mask from here instead of from the eye
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, help_heading = "Occlusion")]
    freeze: Option<Vec3>,
    /// The point that the frozen camera faces [default: the selection, or else what the picture looks at]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, help_heading = "Occlusion")]
    freeze_look_at: Option<Vec3>,
    /// Where the previous mask of the game's outside rule is from
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::position, help_heading = "Occlusion")]
    came_from: Option<Vec3>,
    /// How culled objects look [default: hidden]
    #[arg(long, value_name = "LOOK", ignore_case = true, help_heading = "Occlusion")]
    culled: Option<Culled>,
    /// Which cells of the grid to draw [default: off]
    #[arg(long, value_name = "CELLS", ignore_case = true, help_heading = "Occlusion")]
    grid: Option<GridView>,
    /// The height of the grid's slice [default: the camera's]
    #[arg(long, value_name = "Z", allow_hyphen_values = true, help_heading = "Occlusion")]
    slice: Option<f32>,

    /// The game's picture or a debug view [default: game]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    shading: Option<Shading>,
    /// The level of detail [default: highest]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    detail: Option<Detail>,
    /// Texture filtering [default: smooth]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    filter: Option<Filter>,
    /// Smooth the edges of triangles [default: on]
    #[arg(long, value_name = "SWITCH", ignore_case = true, help_heading = "Style")]
    anti_aliasing: Option<Switch>,
    /// Which of a moby's optional parts to draw [default: worn]
    #[arg(long, ignore_case = true, help_heading = "Style")]
    bangles: Option<Bangles>,
    /// The level's clock, for the sky, the water and the mobys [default: 0]
    #[arg(long, value_name = "SECONDS", help_heading = "Style")]
    time: Option<f32>,
    /// Play this sequence on the selected moby, or on the class shown alone
    #[arg(long, value_name = "NUMBER", help_heading = "Style")]
    sequence: Option<usize>,
    /// How far into that sequence [default: --time]
    #[arg(long, value_name = "SECONDS", requires = "sequence", help_heading = "Style")]
    sequence_time: Option<f32>,
    /// The index of the moby that plays it, if that is not the selected one
    #[arg(long, value_name = "INDEX", requires = "sequence", help_heading = "Style")]
    sequence_moby: Option<usize>,
}

impl ViewArgs {
    /// Refuses the values that no level could take, so call it before opening one.
    pub fn flags(&self) -> Result<ViewFlags> {
        let flags = ViewFlags {
            eye: self.eye,
            look_at: self.look_at,
            fov: self.fov,
            ortho: self.ortho,
            frame: self.frame.clone(),
            map: self.map,
            cut: self.cut,
            fit: self.fit,
            class: self.class.clone(),
            show: self.show.clone(),
            hide: self.hide.clone(),
            chunk: self.chunk,
            mission: self.mission,
            mission_filter: self.mission_filter,
            select: self.select.clone(),
            without: self.without.clone(),
            isolate: self.isolate.clone(),
            measure: self.measure.clone(),
            fog_from: self.fog_from,
            collision_colours: self.collision_colours,
            surface: self.surface,
            occlusion: self.occlusion,
            outside: self.outside,
            freeze: self.freeze,
            freeze_look_at: self.freeze_look_at,
            came_from: self.came_from,
            culled: self.culled,
            grid: self.grid,
            slice: self.slice,
            shading: self.shading,
            detail: self.detail,
            filter: self.filter,
            anti_aliasing: self.anti_aliasing,
            bangles: self.bangles,
            time: self.time,
            sequence: self.sequence,
            sequence_time: self.sequence_time,
            sequence_moby: self.sequence_moby,
        };
        flags.apply(&mut View::default()).map_err(|error| WrongUsage(error.to_string()))?;
        Ok(flags)
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Picture")]
pub struct PictureArgs {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Samples along each side of a pixel, from 1 to 4 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4))]
    supersample: Option<u32>,
    /// No sky or background
    #[arg(long)]
    transparent: bool,
    /// Write names beside objects [default: none]
    #[arg(long, value_name = "WHICH", ignore_case = true)]
    labels: Option<Labels>,
    /// Put a numbered dot on every instance of these classes
    #[arg(long, value_name = "CLASS,…", value_delimiter = ',')]
    mark: Vec<ClassRef>,
    /// Text for the top left corner [default: the level's name, on a map with marks]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Cut away the empty margin; implies --transparent
    #[arg(long)]
    trim: bool,
    /// Two pictures side by side: occlusion on, then off
    #[arg(long)]
    compare: bool,
    /// A key to the picture's colours and marks, with the cell and the share culled
    #[arg(long)]
    legend: bool,
    /// With --freeze: what the game draws from there, in a corner
    #[arg(long)]
    inset: bool,
    /// Text with a line to an object or to X,Y,Z, such as "tie:66=The tower"; may be repeated
    #[arg(long, value_name = "TARGET=TEXT", allow_hyphen_values = true)]
    callout: Vec<Callout>,
    /// The letters that the picture is written in [default: sans]
    #[arg(long, value_name = "FACE", ignore_case = true)]
    typeface: Option<Typeface>,
}

impl PictureArgs {
    /// The same flags, as the operations take them.
    pub fn flags(&self) -> PictureFlags {
        PictureFlags {
            size: self.size,
            supersample: self.supersample,
            transparent: self.transparent,
            labels: self.labels,
            mark: self.mark.clone(),
            title: self.title.clone(),
            trim: self.trim,
            compare: self.compare,
            legend: self.legend,
            inset: self.inset,
            callouts: self.callout.clone(),
            typeface: self.typeface,
        }
    }
}

fn surface(text: &str) -> Result<u8> {
    parse::try_class_number(text)
        .filter(|number| (0..32).contains(number))
        .map(|number| number as u8)
        .context("expected a number from 0 to 31")
}

/// Reads a size such as `1920x1080`.
pub fn size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.context("expected a width and a height above 0, such as 1920x1080")
}
