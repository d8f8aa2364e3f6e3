//! The tree of the level's objects, and choosing and hiding them.

mod collision;
pub mod query;
pub mod tree;

use std::collections::HashSet;

pub use query::Query;
use serde_json::Value;

use super::actions::menu;
use super::camera::Navigate;
use super::inspector::record::value_text;
use super::prelude::*;
use super::settings::LeftTab;
use super::shell::layout::ShowPanel;
use crate::base::choice::title_of;
use crate::tools::export::instances;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TreeFilter>();
}

/// The words that the tree's rows must match. They outlast a change of level.
#[derive(Resource, Default)]
pub struct TreeFilter(String);

/// Sets the tree's filter, and brings the tree into sight.
pub struct FilterTree(pub String);

impl Command for FilterTree {
    fn run(self, world: &mut World) -> Result<()> {
        world.resource_mut::<TreeFilter>().0 = self.0;
        ShowPanel::LeftTab(LeftTab::Objects).run(world)
    }
}

/// Changes the selection, or hides things by it.
pub enum Select {
    Only(ObjectId),
    /// Selects it, and goes there.
    AndGo(ObjectId),
    Toggle(ObjectId),
    All(Vec<ObjectId>),
    /// Adds every instance of the selected objects' classes.
    Class,
    /// Goes to the instance that is this many further on in the selected one's class.
    WithinClass(isize),
    Hide,
    /// Isolating the same again ends it.
    Isolate,
    ShowAll,
}

impl Command for Select {
    fn run(self, world: &mut World) -> Result<()> {
        let loaded = world.need_level()?;
        super::places::tour::notice_a_click(world);
        if world.view().previewed_class.is_some() {
            Navigate::LeaveClass.run(world)?;
        }
        let (level, selection) = (&*loaded.level, &world.view().selection);
        match self {
            Self::Only(id) => change_view(world, |view| view.selection = [id].into()),
            Self::AndGo(id) => {
                Self::Only(id).run(world)?;
                Navigate::FrameSelection.run(world)?;
            }
            Self::Toggle(id) => change_view(world, |view| {
                if !view.selection.remove(&id) {
                    view.selection.insert(id);
                }
            }),
            Self::All(ids) => change_view(world, |view| view.selection = ids.into_iter().collect()),
            Self::Class => {
                let class_of = |object: &Object| Some((object.id.kind, object.class?));
                let classes: HashSet<_> = selection.iter().filter_map(|&id| class_of(level.object(id)?)).collect();
                let alike = level
                    .objects
                    .iter()
                    .filter(|object| class_of(object).is_some_and(|class| classes.contains(&class)));
                change_view(world, |view| view.selection.extend(alike.map(|object| object.id)));
            }
            Self::WithinClass(steps) => {
                let Some(object) = selection.first().and_then(|&id| level.object(id)) else { return Ok(()) };
                let alike = instances_like(level, object);
                let index = alike.binary_search(&object.id).unwrap_or_default() as isize;
                Self::Only(alike[(index + steps).rem_euclid(alike.len() as isize) as usize]).run(world)?;
                Navigate::FrameFound.run(world)?;
            }
            Self::Hide => change_view(world, |view| view.hidden.append(&mut view.selection)),
            Self::Isolate => change_view(world, |view| {
                let chosen = Scene::new(&loaded, view).selected().map(|ordinal| level.objects[ordinal].id).collect();
                view.isolated = if view.isolated == chosen { default() } else { chosen };
            }),
            Self::ShowAll => change_view(world, |view| {
                view.hidden.clear();
                view.isolated.clear();
            }),
        }
        Ok(())
    }
}

/// Every instance of an object's class, itself included, in order.
pub fn instances_like(level: &Level, object: &Object) -> Vec<ObjectId> {
    level.of_kind(object.id.kind).iter().filter(|other| other.class == object.class).map(|other| other.id).collect()
}

/// The entries of the menu that a right click on the selection opens.
pub fn object_menu(ui: &mut Ui, viewer: &Viewer) {
    use Action::*;
    menu::actions(ui, viewer, &[Frame, Hide, Isolate, SelectClass, ShowClass, FindClass, CopySelection]);
}

/// Whether a layer has its switch in the tree, and not among the drawing options.
pub fn is_in_tree(layer: Layer) -> bool {
    let has_objects = <Kind as strum::VariantArray>::VARIANTS.iter().any(|&kind| Layer::of(kind) == layer);
    has_objects || matches!(layer, Layer::Water | Layer::Sky | Layer::CollisionFlaws)
}

/// Whether any of the scenery's layers is on.
pub fn shows_scenery(view: &View) -> bool {
    Layer::SCENERY.into_iter().any(|layer| view.layers.has(layer))
}

/// Puts all scenery away, so that the collision shows alone, or brings it back.
pub fn set_scenery(view: &mut View, is_shown: bool) {
    for layer in Layer::SCENERY.into_iter().chain([Layer::Water]) {
        view.layers.set(layer, is_shown);
    }
}

/// The data of the selected objects and collision faces, as JSON or as a line for each value.
pub fn selection_as_text(world: &World, is_json: bool) -> String {
    let Some(level) = world.level() else { return String::new() };
    let selection = &world.view().selection;
    let objects: Vec<_> = selection.iter().filter_map(|&id| level.object(id)).collect();
    let mut entries = instances::json(level, &objects, &[], world.names())["objects"].take();
    if let Some(entries) = entries.as_array_mut() {
        entries.extend(selection.iter().filter_map(|&id| super::inspector::collision::as_json(level, id)));
    }
    if is_json { format!("{entries:#}") } else { as_lines(&entries) }
}

fn as_lines(value: &Value) -> String {
    if let Some(entries) = value.as_array() {
        return entries.iter().map(as_lines).collect::<Vec<_>>().join("\n");
    }
    let line = |(name, value): (&String, &Value)| match value {
        Value::Object(_) => as_lines(value),
        Value::Null => String::new(),
        _ => format!("{}: {}\n", title_of(name), value_text(value).replace('\n', "; ")),
    };
    value.as_object().into_iter().flatten().map(line).collect()
}
