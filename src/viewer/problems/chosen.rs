//! The one problem that is being looked at: the camera that makes it plain, its marks, and its card in the view.

use super::compare::{Compare, Comparison, mark_of};
use super::list::{ProblemList, Sift};
use super::repair::{Repair, Repairs, is_repaired};
use super::rows::{Evidence, Problem};
use crate::format::mesh::Bounds;
use crate::level::viewpoint::Viewpoint;
use crate::tools::audit::Hole;
use crate::tools::diff::How;
use crate::view::rules::identity::Identity;
use crate::view::rules::outlines::Pen;
use crate::view::rules::{Mark, framing, places};
use crate::view::{Culled, Switch};
use crate::viewer::camera::Navigate;
use crate::viewer::prelude::*;
use crate::viewer::settings::RightTab;
use crate::viewer::shell::layout::ShowPanel;
use crate::viewer::ui::widgets::Button;
use crate::viewer::viewport::Viewport;
use crate::viewer::viewport::extras::Additions;

/// Of an object's holes, this many of the worst are tried for the clearest view.
const CAMERAS_TRIED: usize = 12;
/// A small hole is zoomed in on until it fills about this share of the view, but never beyond this field of view.
const WANTED_FILL: f32 = 0.02;
const MIN_FOV: f32 = 24.0;
/// With less of its view open than this, a camera sees a blur of rock, so the hole is shown from outside.
const MIN_OPENNESS: f32 = 0.6;

/// The chosen problem.
#[derive(Resource, Default)]
pub struct Chosen(Option<Choice>);

struct Choice {
    key: String,
    /// Its place in the list.
    index: usize,
    before: Looks,
}

/// What showing a problem changes in the view, to be given back afterwards.
#[derive(Clone, Copy)]
struct Looks {
    culled: Culled,
    fov: f32,
    has_collision: bool,
    has_flaws: bool,
    /// Whether the mask was frozen to show it.
    freezes: bool,
}

/// The chosen problem, and its place in the list.
pub(super) fn current(world: &World) -> Option<(usize, &Problem)> {
    let index = world.resource::<Chosen>().0.as_ref()?.index;
    Some((index, world.resource::<ProblemList>().problems().get(index)?))
}

/// Whether a problem is chosen.
pub fn has_card(world: &World) -> bool {
    current(world).is_some()
}

/// Undoes, in a copy of the view, what showing the chosen problem has changed.
pub fn take_back_looks(world: &World, view: &mut View) {
    if let Some(Choice { before, .. }) = world.resource::<Chosen>().0 {
        view.occlusion.culled = before.culled;
        view.camera.fov = before.fov;
        view.layers.set(Layer::Collision, before.has_collision);
        view.layers.set(Layer::CollisionFlaws, before.has_flaws);
        if before.freezes {
            view.unfreeze();
        }
    }
}

/// Chooses a problem, and goes to it.
pub enum Choose {
    At(usize),
    /// This many further down the list, which goes round.
    Step(isize),
    Nothing,
}

impl Command for Choose {
    fn run(self, world: &mut World) -> Result<()> {
        let length = world.resource::<ProblemList>().problems().len() as isize;
        let index = match (self, current(world)) {
            (Self::At(index), _) => Some(index),
            (Self::Step(steps), Some((index, _))) => Some((index as isize + steps).rem_euclid(length) as usize),
            (Self::Step(steps), None) if length > 0 => Some(if steps > 0 { 0 } else { length as usize - 1 }),
            (Self::Step(_) | Self::Nothing, _) => None,
        };
        let mut plain = world.view().clone();
        take_back_looks(world, &mut plain);
        world.resource_mut::<Chosen>().0 = None;
        change_view(world, |view| *view = plain);
        match index {
            Some(index) => visit(world, index),
            None => Ok(()),
        }
    }
}

fn visit(world: &mut World, index: usize) -> Result<()> {
    let problem = world.resource::<ProblemList>().problems().get(index).cloned().context("that problem is gone")?;
    let loaded = world.need_level()?;
    let aspect = world.resource::<Viewport>().aspect();
    let (mut camera, mut zoom, mut frozen) = (problem.camera, 1.0, None);
    match &problem.evidence {
        Evidence::Holes(holes) if !holes.is_empty() => {
            let hole = clearest(&loaded, holes);
            if openness(&loaded, hole) < MIN_OPENNESS {
                camera = Some(from_outside(&loaded, hole, world.view().camera.fov, aspect));
                frozen = Some(Camera::new(hole.camera.eye, hole.camera.look_at));
            } else {
                camera = Some(hole.camera);
                zoom = (hole.fill / WANTED_FILL).sqrt().min(1.0);
            }
        }
        Evidence::Change { bounds, .. } if !bounds.is_empty() => {
            let from = Camera { ortho: None, ..world.view().camera };
            let close = framing::close_up(&loaded.level, loaded.rays(), *bounds, from, aspect);
            camera = Some(Viewpoint::new(close.eye, close.look_at));
        }
        _ => {}
    }
    if let Some(camera) = camera {
        Navigate::Visit(camera).run(world)?;
    }
    let view = world.view();
    let before = Looks {
        culled: view.occlusion.culled,
        fov: view.camera.fov,
        has_collision: view.layers.has(Layer::Collision),
        has_flaws: view.layers.has(Layer::CollisionFlaws),
        freezes: frozen.is_some(),
    };
    let subject = subject_of(world, &problem);
    world.resource_mut::<Chosen>().0 = Some(Choice { key: problem.key, index, before });
    change_view(world, |view| {
        view.selection = subject.into_iter().collect();
        if let Some(frozen) = frozen {
            view.freeze_at(frozen);
        }
        match problem.evidence {
            Evidence::Holes(_) | Evidence::Outline if subject.is_some() => {
                // What is culled and yet in sight is just what is missing from the game's picture.
                view.occlusion.mode = Switch::On;
                view.occlusion.culled = Culled::Ghosted;
                view.camera.fov = (before.fov * zoom).max(MIN_FOV.min(before.fov));
            }
            Evidence::Edges(_) => {
                // Among the other flaws' marks it would be one of many.
                view.layers.set(Layer::CollisionFlaws, false);
                view.layers.set(Layer::Collision, true);
                view.selection.clear();
            }
            _ => {}
        }
    });
    ShowPanel::RightTab(RightTab::Problems).run(world)
}

/// The worst hole is often seen with the nose against a rock.
fn clearest<'a>(loaded: &LevelCache, holes: &'a [Hole]) -> &'a Hole {
    let worth = |hole: &Hole| (hole.fill + 1e-4).sqrt() * (openness(loaded, hole) + 0.05).powi(2);
    let rated = holes.iter().take(CAMERAS_TRIED).map(|hole| (worth(hole), hole));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&holes[0], |(_, hole)| hole)
}

fn openness(loaded: &LevelCache, hole: &Hole) -> f32 {
    places::openness(loaded, Camera::new(hole.camera.eye, hole.camera.look_at))
}

/// From above, with both the game's camera and the missing object in the picture.
fn from_outside(loaded: &LevelCache, hole: &Hole, fov: f32, aspect: f32) -> Viewpoint {
    let object = framing::bounds_of(&loaded.level, [&hole.object()]).unwrap_or(Bounds::EMPTY);
    let both = object.union(Bounds::around(hole.camera.eye, Vec3::splat(4.0)));
    let ahead = Camera::new(hole.camera.eye, hole.camera.look_at).right().cross(Vec3::NEG_Z);
    let from = Camera { fov, ..Camera::new(Vec3::ZERO, ahead - Vec3::Z) };
    let close = framing::close_up(&loaded.level, loaded.rays(), both, from, aspect);
    Viewpoint::new(close.eye, close.look_at)
}

/// The problem's object in the version of the level that is on show, if that has it.
fn subject_of(world: &World, problem: &Problem) -> Option<ObjectId> {
    let is_old_on_show = world.resource::<Comparison>().get().is_some_and(|compared| compared.is_old_on_show(world));
    match problem.evidence {
        Evidence::Change { old, .. } if is_old_on_show => old,
        Evidence::Change { how: How::Removed, .. } => None,
        _ if is_old_on_show => Identity::of(&world.original()?.level, problem.object?)?.find(world.level()?),
        _ => problem.object,
    }
}

/// In another level nothing is chosen. The view that it came with is already without the looks.
pub(super) fn follow_level(world: &mut World) {
    if world.resource::<Opened>().reason() == OpenReason::New {
        world.resource_mut::<Chosen>().0 = None;
    }
}

/// Keeps to the same problem when the list is made anew.
pub(super) fn follow_list(world: &mut World) {
    let Some(choice) = &world.resource::<Chosen>().0 else { return };
    match (world.resource::<ProblemList>().index_of(&choice.key), &mut world.resource_mut::<Chosen>().into_inner().0) {
        (Some(index), Some(choice)) => choice.index = index,
        _ => send(world, Choose::Nothing),
    }
}

pub(super) fn draw(world: &World, added: &mut Additions) {
    let (Some((_, problem)), Some(scene)) = (current(world), world.scene()) else { return };
    let ordinal = subject_of(world, problem).and_then(|id| scene.level.ordinal_of(id));
    match (&problem.evidence, ordinal) {
        (Evidence::Holes(_), Some(ordinal)) if scene.is_culled(&scene.level.objects[ordinal]) => {
            added.marks.insert(ordinal, Mark::Hole);
        }
        (Evidence::Edges(edges), _) => {
            let [red, green, blue, _] = problem.colour.to_array();
            for (colour, width) in [(colours::RIM, 8.0), ([red, green, blue], 4.5)] {
                let mut pen = Pen { width, behind: 1.0, ..Pen::new(&mut added.lines, colour) };
                for &[from, to] in edges {
                    pen.line(from, to);
                }
            }
        }
        (Evidence::Change { how, .. }, Some(ordinal)) => _ = added.marks.insert(ordinal, mark_of(*how)),
        (Evidence::Change { how, bounds, .. }, None) if !bounds.is_empty() => {
            Pen::bold(&mut added.lines, mark_of(*how).colour()).bounds(*bounds);
        }
        _ => {}
    }
}

/// What the chosen problem is, and what can be done about it.
pub fn card(ui: &mut Ui, viewer: &Viewer) {
    let Some((index, problem)) = current(viewer) else { return };
    let is_repaired = is_repaired(viewer, problem);
    widgets::sides(
        ui,
        |ui| {
            widgets::key(
                ui,
                if is_repaired { theme::DRAWN } else { problem.colour },
                text::strong(problem.heading(viewer)),
            )
        },
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if widgets::icon_button(ui, icons::X, "Leave this problem") {
                viewer.send(Choose::Nothing);
            }
            Button::icon(icons::CARET_RIGHT, "Next problem").runs(ui, viewer, Action::NextProblem);
            let all = viewer.resource::<ProblemList>().problems().len();
            ui.label(text::caption(format!("{} of {}", number(index + 1), number(all))));
            Button::icon(icons::CARET_LEFT, "Previous problem").runs(ui, viewer, Action::PreviousProblem);
        },
    );
    ui.add(egui::Label::new(&problem.detail).wrap());
    let meaning =
        if is_repaired && Repairs::is_on_show(viewer) { "The repair has closed it." } else { problem.meaning };
    ui.add(egui::Label::new(text::caption(meaning)).wrap());
    widgets::buttons(ui, |ui| {
        if matches!(problem.evidence, Evidence::Holes(_)) && !is_repaired {
            let is_free = !jobs::is_running(viewer, JobKind::Repair);
            if Button::new(icons::WRENCH, "Repair this one").enabled(is_free).clicked(ui) {
                viewer.send(Repair::One(index));
            }
        }
        if is_repaired {
            super::panel::before_and_after(ui, viewer);
        }
        if let Some(compared) = viewer.resource::<Comparison>().get() {
            super::panel::flip(ui, ["Old", "New"], !compared.is_old_on_show(viewer), |is_new| {
                viewer.send(Compare::ShowOld(!is_new))
            });
        }
        if Button::new(icons::BELL_SLASH, "Dismiss it").clicked(ui) {
            viewer.send(Sift::Dismiss(problem.key.clone()));
        }
    });
}
