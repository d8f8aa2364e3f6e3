//! From what a user asks to see, to a level and a finished view of it.

use anyhow::{Context, Result, ensure};

use crate::disc::Source;
use crate::format::mesh::Bounds;
use crate::level::{Kind, Level, LevelCache, ObjectId};
use crate::tools::names::ClassNames;
use crate::tools::picture::flags::{Fit, Selector, ViewFlags};
use crate::view::rules::framing;
use crate::view::saved::{SavedView, SourceId};
use crate::view::{Camera, Chunk, ClassId, Layer, Switch, View, Views};

/// A view whose level has not been loaded yet.
#[derive(Clone, Debug, Default)]
pub struct ViewRequest {
    /// It names the level, unless the source has several and none was chosen.
    pub view: View,
    pub flags: ViewFlags,
    /// The classes that a map can be fitted to.
    pub marks: Vec<ClassId>,
}

impl From<View> for ViewRequest {
    fn from(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

impl ViewRequest {
    /// `level` wins over the saved view's own, and the flags over the rest of it.
    pub fn new(source: &Source, saved: &SavedView, level: Option<u32>, flags: ViewFlags) -> Result<Self> {
        saved.check_source(&SourceId::of(source))?;
        let mut view = saved.view.clone();
        if level.is_some() && view.level.is_some() && view.level != level {
            view = view.for_another_level();
        }
        let only = if let [only] = source.levels() { Some(only.number) } else { None };
        // A map that was repaired under another name can have lost its number.
        let own = if only.is_none() || source.is_disc() { view.level } else { None };
        view.level = level.or(own).or(only).or_else(|| Views::built_in(source).iter().next()?.view.level);
        flags.apply(&mut view)?;
        Ok(Self { view, flags, marks: Vec::new() })
    }

    /// Checks what the flags name, and places the camera. `tour` gives a level's first view.
    pub fn resolve(&self, loaded: &LevelCache, names: &ClassNames, tour: &Views, aspect: f32) -> Result<View> {
        let (level, flags) = (&*loaded.level, &self.flags);
        let mut view = View { game: Some(level.game()), level: Some(level.number()), ..self.view.clone() };
        if let Some(class) = &flags.class {
            view.previewed_class = Some(class.one(level, names)?);
        }
        for selector in &flags.select {
            if let Selector::Class(class) = selector {
                view.selection.extend(instances_of(level, class, names)?);
            }
        }
        let previewed = self.check(level, &view)?;

        let lens = if view.camera.is_placed() || previewed.is_some() || !flags.frame.is_empty() {
            view.camera
        } else {
            tour.first_camera(level.number(), view.camera)
        };
        let camera = match previewed {
            _ if flags.map => {
                Camera { fov: lens.fov, ..framing::map_of(level, self.map_bounds(level, &view)?, flags.cut, aspect) }
            }
            Some(model) if flags.class.is_some() || !lens.is_placed() => framing::portrait(level, model, lens, aspect),
            _ if lens.is_placed() => lens,
            _ if flags.eye.is_some() && flags.look_at.is_some() => lens,
            _ if flags.frame.is_empty() => framing::start(level, lens, aspect),
            _ => framing::overview(level, lens, aspect),
        };
        let (eye, look_at) = (flags.eye.unwrap_or(camera.eye), flags.look_at.unwrap_or(camera.look_at));
        view.camera = Camera { eye, look_at, ortho: flags.ortho.or(camera.ortho), ..camera };

        if !flags.frame.is_empty() {
            let bounds =
                framing::bounds_of(level, &flags.frame).context("what --frame names has no place in the level")?;
            let camera = framing::close_up(level, loaded.rays(), bounds, view.camera, aspect);
            view.camera = Camera { eye: flags.eye.unwrap_or(camera.eye), ..camera };
            // The camera may land where the game would hide the very thing that was asked for.
            view.occlusion.mode = flags.occlusion.unwrap_or(Switch::Off);
            view.chunk = flags.chunk.unwrap_or(Chunk::All);
            for id in &flags.frame {
                view.layers.set(Layer::of(id.kind), true);
            }
        }
        ensure!(view.camera.is_placed(), "the camera looks at its own position; give both --eye and --look-at");
        if flags.freeze.is_some() && flags.freeze_look_at.is_none() {
            // A direction that was saved belongs to the position that was saved.
            view.occlusion.frozen_look_at = None;
            let subject = framing::bounds_of(level, &view.selection).map(Bounds::centre);
            view.occlusion.frozen_look_at = subject.or(view.game_camera().map(|camera| camera.look_at));
        }
        view.check().map(|()| view)
    }

    /// Gives the model of the class that is shown alone.
    fn check(&self, level: &Level, view: &View) -> Result<Option<usize>> {
        let flags = &self.flags;
        let selected = flags.select.iter().filter_map(Selector::object).collect();
        for &id in [&selected, &flags.without, &flags.isolate, &flags.frame].into_iter().flatten() {
            check_exists(level, id)?;
        }
        if let Some(Chunk::Only(chunk)) = flags.chunk {
            ensure!(
                level.chunks.contains(&chunk),
                "there is no chunk {chunk}. The level's chunks are {:?}",
                level.chunks
            );
        }
        let find = |class: ClassId| class.find(level).with_context(|| format!("the level has no class {class}"));
        let previewed = view.previewed_class.map(find).transpose()?;
        if let Some(model) = previewed
            && flags.class.is_some()
        {
            ensure!(level.models[model].triangle_count() > 0, "that class has no mesh to show");
        }
        if let Some(solo) = view.solo
            && flags.sequence.is_some()
        {
            let model = previewed.or_else(|| level.object(ObjectId::new(Kind::Moby, solo.moby))?.model);
            let rig = model.and_then(|model| level.models[model].rig.as_ref());
            let rig = rig.context("--sequence needs an animated moby; name one with --select or --class")?;
            let numbers: Vec<_> = rig.sequences.iter().map(|slot| slot.number).collect();
            ensure!(numbers.contains(&solo.sequence), "its class has no sequence {}, only {numbers:?}", solo.sequence);
        }
        Ok(previewed)
    }

    fn map_bounds(&self, level: &Level, view: &View) -> Result<Bounds> {
        ensure!(
            self.flags.fit != Some(Fit::Marks) || !self.marks.is_empty(),
            crate::tools::WrongUsage("--fit marks needs --mark".to_owned())
        );
        ensure!(
            self.flags.fit != Some(Fit::Selection) || !view.selection.is_empty(),
            crate::tools::WrongUsage("--fit selection needs --select".to_owned())
        );
        Ok(fitted(level, self.flags.fit.unwrap_or_default(), view, &self.marks))
    }
}

fn instances_of(level: &Level, class: &crate::tools::names::ClassRef, names: &ClassNames) -> Result<Vec<ObjectId>> {
    let classes = class.all(level.game(), names)?;
    let is_wanted = |object: &&crate::level::Object| {
        classes.iter().any(|id| object.class == Some(id.class) && id.kind.is_none_or(|kind| kind == object.id.kind))
    };
    let instances: Vec<ObjectId> = level.objects.iter().filter(is_wanted).map(|object| object.id).collect();
    ensure!(!instances.is_empty(), "level {} has no object of {}", level.number(), classes[0].spelt_out());
    Ok(instances)
}

/// Refuses the name of an object or a collision face that the level does not have.
pub fn check_exists(level: &Level, id: ObjectId) -> Result<()> {
    let exists = level.object(id).is_some() || framing::bounds_of(level, [&id]).is_some();
    ensure!(exists, "level {} has no {id}; it has {} of that kind", level.number(), level.of_kind(id.kind).len());
    Ok(())
}

/// What a map takes in. With no marks or no selection, that is the playable area.
pub fn fitted(level: &Level, fit: Fit, view: &View, marks: &[ClassId]) -> Bounds {
    let playable = level.playable_bounds();
    let chosen = match fit {
        Fit::Level => return level.map_bounds(),
        Fit::Playable => None,
        Fit::Marks => {
            framing::bounds_of(level, crate::tools::search::marked(level, marks).iter().map(|mark| &mark.object.id))
        }
        Fit::Selection => framing::bounds_of(level, &view.selection),
    };
    // With enough around them to tell where they are.
    let with_margin =
        |bounds: Bounds| Bounds::around(bounds.centre(), (0.6 * bounds.size()).max(glam::Vec3::splat(16.0)) + 4.0);
    chosen.map_or(playable, with_margin)
}

/// From that far out, fog would hide the level and occlusion is meaningless.
pub fn for_an_overview(view: &mut View) {
    view.chunk = Chunk::All;
    view.occlusion.mode = Switch::Off;
    view.layers.set(Layer::Fog, false);
    view.layers.set(Layer::Markers, false);
}
