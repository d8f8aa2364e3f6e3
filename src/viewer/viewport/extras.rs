//! Gathers what the viewer's tools add to the picture: tints, lines and the running game's mobys.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;

use crate::level::{Kind, Level, Object};
use crate::stage::{LevelSystems, LevelView, SceneExtras};
use crate::view::View;
use crate::view::rules::outlines::{Line, Pen};
use crate::view::rules::{Extras, Mark, colours};
use crate::viewer::game::link::RunningGame;
use crate::viewer::levels::loading::Opened;
use crate::viewer::objects::selection::{Links, Pointing};
use crate::viewer::problems::audit::AuditState;
use crate::viewer::problems::compare::Comparison;
use crate::viewer::route::state::RouteState;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::settings::stored::RightTab;

const HERO: colours::Rgb = [255, 120, 40];
const ROUTE: colours::Rgb = [255, 110, 220];
const MAX_LINKS: usize = 100;
const ROUTE_STEPS: u16 = 400;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().add_systems(PostUpdate, gather.in_set(LevelSystems::Load));
}

/// Set where the level is too large to draw whole in a frame. See [`Extras::draft`].
#[derive(Resource, Default, PartialEq)]
pub struct Draft(pub Option<f32>);

fn gather(
    (opened, view, preferences, draft): (Res<Opened>, Res<LevelView>, Res<Preferences>, Res<Draft>),
    (pointing, links, audit): (Res<Pointing>, Res<Links>, Res<AuditState>),
    (comparison, routes, game): (Res<Comparison>, Res<RouteState>, Res<RunningGame>),
    mut extras: ResMut<SceneExtras>,
) {
    let (Some(level), view) = (opened.level(), &view.0) else { return };
    let (mut marks, mut lines) = (BTreeMap::new(), Vec::new());
    let is_open = |tab| preferences.shows_right_panel && preferences.right_tab == tab && view.previewed_class.is_none();
    if let Some(highlights) =
        comparison.get().filter(|_| view.previewed_class.is_none()).map(|compared| compared.highlights(&opened))
    {
        (marks, lines) = (highlights.marks.clone(), highlights.lines.clone());
    }
    // A large level's full picture takes too long to draw again for each move of the pointer.
    marks.extend(pointing.at().objects.iter().filter(|_| draft.0.is_none()).map(|&ordinal| (ordinal, Mark::Hover)));
    if let Some((&from, to)) = view.tape.last().zip(pointing.at().tape_end) {
        Pen { behind: 0.8, ..Pen::new(&mut lines, colours::TAPE) }.line(from, to);
    }
    if let Some(object) = audit.visited().and_then(|id| level.object(id)) {
        Pen { behind: 1.0, ..Pen::bold(&mut lines, colours::WHITE) }.brackets(level, object);
    }
    if let Some(selected) = view
        .selection
        .first()
        .filter(|_| view.selection.len() == 1 && is_open(RightTab::Inspector))
        .and_then(|&id| level.object(id))
    {
        draw_distance(selected, &mut lines);
        references(level, selected, &links, &mut lines);
    }
    if is_open(RightTab::Route) && routes.is_in(view) && !routes.is_playing() && !routes.is_recording() {
        route(&routes, view, &mut lines);
    }
    if let Some(hero) = game.sample().and_then(|sample| sample.hero).filter(|_| game.is_in(&opened)) {
        let mut pen = Pen { behind: 1.0, ..Pen::bold(&mut lines, HERO) };
        pen.ring(24, |at| hero + (0.6 * at).extend(0.05));
        pen.diamond(hero + 2.0 * Vec3::Z, 0.2);
    }
    extras.set_if_neq(SceneExtras(Extras {
        marks: marks.into(),
        lines,
        live_mobys: game.live_mobys(&opened),
        draft: draft.0,
    }));
}

/// Beyond these rings the game does not draw it.
fn draw_distance(object: &Object, lines: &mut Vec<Line>) {
    if object.triangles > 0 && object.id.kind != Kind::Tfrag && (1.0..500.0).contains(&object.draw_distance) {
        let matrix = Affine3A::from_translation(object.bounds.centre())
            * Affine3A::from_scale(Vec3::splat(object.draw_distance));
        Pen { width: 1.2, behind: 0.3, ..Pen::new(lines, colours::SELECTION) }.ball(96, matrix);
    }
}

/// What its pvars name, with a line to each.
fn references(level: &Level, object: &Object, links: &Links, lines: &mut Vec<Line>) {
    for target in links
        .from(object.id)
        .filter(|_| object.members.is_empty())
        .filter_map(|link| level.object(link.to))
        .take(MAX_LINKS)
    {
        let mut pen = Pen::bold(lines, colours::HOVER);
        pen.object(level, target);
        pen.line(object.position(), target.position());
    }
}

fn route(routes: &RouteState, view: &View, lines: &mut Vec<Line>) {
    // A little under the camera's way, so that it can be seen from on it.
    let (route, drop) = (routes.route(), 0.4 * Vec3::NEG_Z);
    let eyes = (0..=ROUTE_STEPS)
        .filter_map(|step| route.camera_at(route.seconds() * f32::from(step) / f32::from(ROUTE_STEPS)));
    let mut pen = Pen { behind: 0.4, ..Pen::bold(lines, ROUTE) };
    pen.path(&eyes.map(|camera| camera.eye + drop).collect::<Vec<_>>(), false);
    for key in route.keys.iter().filter(|key| route.keys.len() <= 100 && key.eye.distance(view.camera.eye) > 2.0) {
        pen.diamond(key.eye + drop, 0.4);
    }
}
