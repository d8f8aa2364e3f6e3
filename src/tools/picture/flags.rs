//! The changes that a user can ask for in a view and in its picture, on top of a saved one or of the defaults.

use anyhow::{Result, ensure};
use glam::Vec3;

use crate::level::{Bangles, Kind, ObjectId};
use crate::tools::names::{ClassNames, ClassRef};
use crate::view::saved::{Callout, PictureOptions, Typeface};
use crate::view::{
    Chunk, CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Solo, Switch, View,
};
use crate::{Game, OutsideRule};

/// What a map takes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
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

/// What `--select` names: one object such as `moby:12`, or every instance of a class, such as `class:500`.
#[derive(Clone, Debug)]
pub enum Selector {
    Object(ObjectId),
    Class(ClassRef),
}

impl Selector {
    /// The object, if it names one.
    pub fn object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(id) => Some(*id),
            Self::Class(_) => None,
        }
    }
}

impl std::str::FromStr for Selector {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.strip_prefix("class:") {
            Some(class) => Self::Class(class.parse()?),
            None => Self::Object(text.parse()?),
        })
    }
}

/// Changes to a view. Each field stands for the flag of its name, and changes nothing while it is empty.
#[derive(Clone, Debug, Default)]
pub struct ViewFlags {
    pub eye: Option<Vec3>,
    pub look_at: Option<Vec3>,
    pub fov: Option<f32>,
    pub ortho: Option<f32>,
    pub frame: Vec<ObjectId>,
    pub map: bool,
    pub cut: Option<f32>,
    pub fit: Option<Fit>,
    pub class: Option<ClassRef>,
    pub show: Vec<Layer>,
    pub hide: Vec<Layer>,
    pub chunk: Option<Chunk>,
    pub mission: Option<u8>,
    pub mission_filter: Option<i32>,
    pub select: Vec<Selector>,
    pub without: Vec<ObjectId>,
    pub isolate: Vec<ObjectId>,
    pub measure: Vec<Vec3>,
    pub fog_from: Option<Vec3>,
    pub collision_colours: Option<CollisionColours>,
    pub surface: Option<u8>,
    pub occlusion: Option<Switch>,
    pub outside: Option<OutsideRule>,
    pub freeze: Option<Vec3>,
    pub freeze_look_at: Option<Vec3>,
    pub came_from: Option<Vec3>,
    pub culled: Option<Culled>,
    pub grid: Option<GridView>,
    pub slice: Option<f32>,
    pub shading: Option<Shading>,
    pub detail: Option<Detail>,
    pub filter: Option<Filter>,
    pub anti_aliasing: Option<Switch>,
    pub bangles: Option<Bangles>,
    pub time: Option<f32>,
    pub sequence: Option<usize>,
    pub sequence_time: Option<f32>,
    pub sequence_moby: Option<usize>,
}

impl ViewFlags {
    /// Applies all that needs no level. [`super::request::ViewRequest::resolve`] does the rest.
    pub fn apply(&self, view: &mut View) -> Result<()> {
        ensure!(self.eye.is_none() || self.eye != self.look_at, "--eye and --look-at must be different points");
        if self.map {
            view.occlusion.mode = Switch::Off;
            view.chunk = Chunk::All;
            view.layers.set(Layer::Markers, false);
        }
        for &layer in &self.show {
            view.layers.set(layer, true);
        }
        for &layer in &self.hide {
            view.layers.set(layer, false);
        }
        view.selection.extend(self.select.iter().filter_map(Selector::object));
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
        replace(&mut view.occlusion.frozen_look_at, self.freeze_look_at.map(Some));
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

/// Changes to a picture's options, named in the same way as [`ViewFlags`].
#[derive(Clone, Debug, Default)]
pub struct PictureFlags {
    pub size: Option<[u32; 2]>,
    pub supersample: Option<u32>,
    pub transparent: bool,
    pub labels: Option<Labels>,
    pub mark: Vec<ClassRef>,
    pub title: Option<String>,
    pub trim: bool,
    pub compare: bool,
    pub legend: bool,
    pub inset: bool,
    pub callouts: Vec<Callout>,
    pub typeface: Option<Typeface>,
}

impl PictureFlags {
    /// Fails if a class to mark has a name that is not known.
    pub fn apply(&self, options: &mut PictureOptions, game: Game, names: &ClassNames) -> Result<()> {
        replace(&mut options.size, self.size);
        replace(&mut options.supersample, self.supersample);
        replace(&mut options.labels, self.labels);
        options.transparent |= self.transparent || self.trim;
        options.trim |= self.trim;
        options.compare |= self.compare;
        options.legend |= self.legend;
        options.inset |= self.inset;
        options.callouts.extend_from_slice(&self.callouts);
        replace(&mut options.typeface, self.typeface);
        if let Some(title) = &self.title {
            options.title.clone_from(title);
        }
        for class in &self.mark {
            options.marks.extend(class.all(game, names)?);
        }
        Ok(())
    }
}

fn replace<T: Copy>(value: &mut T, given: Option<T>) {
    *value = given.unwrap_or(*value);
}
