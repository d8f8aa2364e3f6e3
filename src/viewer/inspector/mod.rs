//! All that is known about the selection: a picture, a name and a sentence first, and the evidence folded beneath.
//!
//! With nothing selected it tells about the level.

mod animation;
mod class;
pub mod collision;
mod header;
mod level;
mod object;
mod pvars;
pub mod record;
mod visibility;

use super::library::Library;
use super::prelude::*;
use super::viewport::extras::Additions;
use crate::tools::pvars::{FixUps, Link, links_of};
use crate::view::rules::outlines::Pen;
pub use class::textures_of;

/// A line to each of more would hide the level.
const MAX_DRAWN_LINKS: usize = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Links>().add_systems(Update, find_links);
}

/// The inspector.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(scene) = viewer.scene() else { return };
    let selection = &scene.view.selection;
    // Each thing starts with its name in sight, however far the last was scrolled.
    let subject = (scene.view.previewed_class, selection.first(), selection.len());
    widgets::scrolled(ui, subject, |ui| match (scene.previewed_model(), selection.first()) {
        (Some(model), _) => class::page(ui, viewer, scene.level, model),
        (None, None) => level::page(ui, viewer, scene.level),
        (None, Some(_)) if selection.len() > 1 => object::several(ui, viewer, scene.level),
        (None, Some(&id)) => match scene.level.object(id) {
            Some(object) => object::page(ui, viewer, &scene, object),
            None => collision::page(ui, viewer, scene.level, id),
        },
    });
}

/// What the level's objects refer to. It is worked out when something is first selected.
#[derive(Resource, Default)]
struct Links {
    /// The level's serial and the library's revision.
    made_for: Option<(u64, u64)>,
    all: Vec<Link>,
    fix_ups: Option<FixUps>,
}

impl Links {
    /// `None` until they have been worked out for the level on show.
    fn of(world: &World) -> Option<&Self> {
        let links = world.resource::<Self>();
        links.made_for.is_some_and(|(serial, _)| serial == world.resource::<Opened>().serial()).then_some(links)
    }
}

fn find_links(world: &mut World) {
    let library = world.resource::<Library>();
    let made_for = Some((world.resource::<Opened>().serial(), library.revision()));
    let Some(level) = world.level() else { return };
    if world.resource::<Links>().made_for != made_for && !world.view().selection.is_empty() {
        let fix_ups = FixUps::of(level);
        let all =
            level.objects.iter().flat_map(|object| links_of(level, object, library.layouts(), &fix_ups)).collect();
        world.insert_resource(Links { made_for, all, fix_ups: Some(fix_ups) });
    }
}

/// Draws what the one selected object's pvars name, with a line to each.
pub fn draw_references(world: &World, added: &mut Additions) {
    let (Some(level), Some(links), selection) = (world.level(), Links::of(world), &world.view().selection) else {
        return;
    };
    let Some(object) = selection.first().and_then(|&id| level.object(id)) else { return };
    if selection.len() > 1 || !object.members.is_empty() || !world.settings().shows_right_panel {
        return;
    }
    let targets = links.all.iter().filter(|link| link.from == object.id).filter_map(|link| level.object(link.to));
    for target in targets.take(MAX_DRAWN_LINKS) {
        let mut pen = Pen::bold(&mut added.lines, colours::HOVER);
        pen.object(level, target);
        pen.line(object.position(), target.position());
    }
}
