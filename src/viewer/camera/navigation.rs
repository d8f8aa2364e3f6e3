//! The camera's jumps, the way back from them, and the modes that change the view for a while.

use super::SetSpeed;
use crate::format::mesh::Bounds;
use crate::format::occlusion::cell_bounds;
use crate::level::viewpoint::Viewpoint;
use crate::level::visibility::MaskSource;
use crate::stage::LevelView;
use crate::view::rules::{framing, places};
use crate::view::saved::SavedView;
use crate::view::{Chunk, ClassId, Culled, Switch};
use crate::viewer::levels::{Open, OpenSource};
use crate::viewer::prelude::*;
use crate::viewer::viewport::Viewport;
use crate::viewer::{game, route};

const MAX_JUMPS: usize = 200;
/// A map of a small thing takes in this much around it, so that it can be told where it is.
const MAP_MARGIN: f32 = 24.0;

/// Moves the camera.
pub enum Navigate {
    /// The user flies, orbits or pans.
    Steer(Camera),
    /// A route or the running game moves the camera.
    Lead(Camera),
    /// A whole view of the open level, as a jump that can be retraced.
    Show(Box<View>),
    StandAt(Vec3),
    /// Stands on the ground at a point of the map.
    StandOn(Vec2),
    /// Sees from there what the game would.
    Visit(Viewpoint),
    /// Looks at the same thing in this direction.
    LookAlong(Vec3),
    /// A position, an object, or a view as "Copy the view as text" gives it.
    ToText(String),
    Back,
    Forward,
    Start,
    ToggleMap,
    ToggleOrbit,
    /// Goes to the selection. If that is culled the mask is frozen first, so that it still is on arrival.
    FrameSelection,
    /// Goes to the selection to look at it, whatever occlusion did to it.
    FrameFound,
    ShowClass(ClassId),
    LeaveClass,
    /// Freezes the mask, pulls back and tints what is culled; or returns from that.
    ToggleReveal,
    /// Stands where the mask was frozen, and thaws it.
    BackToFrozen,
}

/// The camera's history, and the modes that it can return from.
#[derive(Resource, Default)]
pub struct Navigation {
    back: Vec<Camera>,
    forward: Vec<Camera>,
    is_orbiting: bool,
    before_class: Option<Camera>,
    before_map: Option<Camera>,
    /// Why racview froze the mask, if the user did not.
    frozen_for: Option<Freeze>,
    /// Whether racview tinted what is culled, which thawing takes back.
    has_tinted: bool,
    /// Likewise for the fog, through which little would show from high above.
    has_cleared_fog: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Freeze {
    Reveal,
    Map,
    Object,
}

impl Navigation {
    /// Whether there is a jump to take back.
    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    /// Whether a jump has been taken back.
    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }

    /// Whether a drag turns the camera around what it looks at.
    pub fn is_orbiting(&self) -> bool {
        self.is_orbiting
    }

    /// Whether "See what is culled" is on.
    pub fn is_revealing(&self) -> bool {
        self.frozen_for == Some(Freeze::Reveal)
    }

    /// Where the user stands in the level, although the view may show a map or a class.
    pub fn camera_in_level(&self, view: &View) -> Option<Camera> {
        let camera = if view.previewed_class.is_some() { self.before_class? } else { view.camera };
        if camera.ortho.is_some() { self.before_map } else { Some(camera) }
    }

    fn thaw(&mut self, view: &mut View) {
        if std::mem::take(&mut self.has_tinted) && view.occlusion.culled == Culled::Ghosted {
            view.occlusion.culled = Culled::Hidden;
        }
        if std::mem::take(&mut self.has_cleared_fog) {
            view.layers.set(Layer::Fog, true);
        }
        view.unfreeze();
        self.frozen_for = None;
    }
}

/// Keeps the modes in step with a change to the view, from whatever it came.
pub fn follow_edit(world: &mut World, edited: &mut View) {
    let mut navigation = world.resource_mut::<Navigation>();
    navigation.is_orbiting &= edited.camera.ortho.is_none();
    if edited.occlusion.frozen_at.is_none() {
        navigation.thaw(edited);
    }
}

/// The view without what racview has changed in it for a while, to take to another level.
pub fn without_modes(world: &World) -> View {
    let mut view = world.view().clone();
    let navigation = world.resource::<Navigation>();
    if navigation.has_tinted {
        view.occlusion.culled = Culled::Hidden;
    }
    if navigation.has_cleared_fog {
        view.layers.set(Layer::Fog, true);
    }
    crate::viewer::problems::take_back_looks(world, &mut view);
    view
}

pub(super) fn start_afresh(world: &mut World) {
    if world.resource::<Opened>().reason() == OpenReason::New {
        let view = world.view();
        let is_a_class =
            world.level().is_some_and(|level| level.lumps.class_kind.is_some()) || view.previewed_class.is_some();
        world.insert_resource(Navigation { is_orbiting: is_a_class && view.camera.ortho.is_none(), ..default() });
    }
}

/// Somewhere to go, as it is typed or pasted.
pub enum Target {
    View(Box<SavedView>),
    Object(ObjectId),
    Position(Vec3),
}

impl Target {
    /// An object must be one that the level has.
    pub fn parse(text: &str, level: &Level) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            return Ok(Self::View(SavedView::parse(text)?.value.into()));
        }
        let Ok(id) = text.trim().parse() else { return crate::base::parse::position(text).map(Self::Position) };
        ensure!(framing::bounds_of(level, [&id]).is_some(), "this level has no {id}");
        Ok(Self::Object(id))
    }
}

/// No camera outside the limits may reach the GPU.
fn is_usable(camera: Camera) -> bool {
    camera.is_placed() && camera.check().is_ok()
}

impl Command for Navigate {
    fn run(self, world: &mut World) -> Result<()> {
        let (Some(loaded), Some(source)) = (world.loaded().cloned(), world.source().cloned()) else { return Ok(()) };
        if !matches!(self, Self::Lead(_)) {
            route::pause(world);
            game::let_go(world);
        }
        match self {
            Self::Steer(camera) | Self::Lead(camera) => {
                if is_usable(camera) {
                    world.resource_mut::<LevelView>().0.fly_to(&loaded.level, camera);
                    world.resource_mut::<Navigation>().is_orbiting &= camera.ortho.is_none();
                }
                Ok(())
            }
            Self::ToText(text) => match Target::parse(&text, &loaded.level)? {
                Target::View(saved) => Open::View(saved).run(world),
                Target::Object(id) => Open::Object { level: loaded.level.number(), mission: None, id }.run(world),
                Target::Position(eye) => Self::StandAt(eye).run(world),
            },
            jump => {
                if matches!(jump, Self::Start) {
                    SetSpeed::Usual.run(world)?;
                }
                let mut navigator = Navigator {
                    view: world.view().clone(),
                    aspect: world.resource::<Viewport>().aspect(),
                    state: std::mem::take(&mut *world.resource_mut::<Navigation>()),
                    loaded: &loaded,
                    source: &source,
                    remark: None,
                };
                let outcome = navigator.carry_out(jump);
                let Navigator { view, state, remark, .. } = navigator;
                world.insert_resource(state);
                change_view(world, |current| *current = view);
                if let Some(remark) = remark {
                    send(world, Notify::Done(remark.to_owned()));
                }
                outcome
            }
        }
    }
}

/// Works out one jump on a copy of the view.
struct Navigator<'a> {
    view: View,
    state: Navigation,
    loaded: &'a LevelCache,
    source: &'a OpenSource,
    aspect: f32,
    remark: Option<&'static str>,
}

impl Navigator<'_> {
    fn carry_out(&mut self, command: Navigate) -> Result<()> {
        let (level, camera) = (&*self.loaded.level, self.view.camera);
        match command {
            Navigate::Steer(_) | Navigate::Lead(_) | Navigate::ToText(_) => {}
            Navigate::Show(view) => {
                self.leave_class();
                self.jump(view.camera);
                let (back, forward) = (std::mem::take(&mut self.state.back), std::mem::take(&mut self.state.forward));
                self.state = Navigation { back, forward, is_orbiting: view.previewed_class.is_some(), ..default() };
                self.view = *view;
            }
            Navigate::StandAt(eye) => self.stand(|camera| Camera { eye, ..camera.moved(eye - camera.eye) }),
            Navigate::StandOn(point) => self.stand_on(point),
            Navigate::Visit(viewpoint) => {
                self.thaw();
                self.stand(|camera| Camera { fov: camera.fov, ..Camera::new(viewpoint.eye, viewpoint.look_at) });
            }
            Navigate::LookAlong(way) if self.state.is_orbiting => {
                self.jump(Camera { eye: camera.look_at - way * camera.distance(), ..camera });
            }
            Navigate::LookAlong(way) => {
                let from = self.state.camera_in_level(&self.view).unwrap_or(camera);
                self.jump(Camera { look_at: from.eye + 8.0 * way, ortho: None, ..from });
            }
            Navigate::Back => self.retrace(true),
            Navigate::Forward => self.retrace(false),
            Navigate::Start => self.go_to_start(),
            Navigate::ToggleMap if camera.ortho.is_none() => self.enter_map(),
            Navigate::ToggleMap => self.leave_map(),
            Navigate::ToggleOrbit => self.toggle_orbit(),
            Navigate::FrameSelection => {
                let scene = Scene::new(self.loaded, &self.view);
                let selected: Vec<usize> = scene.selected().collect();
                if !selected.is_empty() && selected.iter().all(|&ordinal| scene.is_culled(&level.objects[ordinal])) {
                    self.freeze_and_tint(camera, Freeze::Object);
                    self.remark = Some("The mask is frozen where you stood, so that it stays culled");
                }
                self.frame_selection();
            }
            Navigate::FrameFound => self.frame_selection(),
            Navigate::ShowClass(class) => {
                let model = class.find(level).with_context(|| format!("this level has no class {}", class.class))?;
                self.state.before_class.get_or_insert(camera);
                self.state.is_orbiting = true;
                self.view.previewed_class = Some(class);
                self.view.solo = None;
                self.view.camera = framing::portrait(level, model, Camera { ortho: None, ..camera }, self.aspect);
            }
            Navigate::LeaveClass if self.state.before_class.is_none() => self.go_to_start(),
            Navigate::LeaveClass => self.leave_class(),
            Navigate::ToggleReveal if !self.state.is_revealing() => self.reveal(),
            Navigate::ToggleReveal | Navigate::BackToFrozen => {
                if let Some(frozen) = self.frozen_camera() {
                    self.thaw();
                    self.stand(|_| frozen);
                }
            }
        }
        Ok(())
    }

    /// The game's camera, with the user's lens.
    fn frozen_camera(&self) -> Option<Camera> {
        Some(Camera { fov: self.view.camera.fov, ..self.view.game_camera()? })
    }

    /// A move that can be retraced.
    fn jump(&mut self, to: Camera) {
        let from = self.view.camera;
        if !is_usable(to) || to == from {
            return;
        }
        self.state.back.drain(..self.state.back.len().saturating_sub(MAX_JUMPS));
        self.state.back.push(from);
        self.state.forward.clear();
        self.arrive_at(to);
    }

    fn arrive_at(&mut self, camera: Camera) {
        if camera.ortho.is_none() && self.state.frozen_for == Some(Freeze::Map) {
            self.thaw();
        }
        self.view.jump_to(camera);
    }

    /// Jumps within the level itself, leaving any class that is shown alone.
    fn stand(&mut self, to: impl FnOnce(Camera) -> Camera) {
        self.leave_class();
        self.state.is_orbiting = false;
        self.jump(to(self.view.camera));
    }

    fn stand_on(&mut self, point: Vec2) {
        let from = self.state.camera_in_level(&self.view).unwrap_or(Camera::new(Vec3::ZERO, Vec3::Y));
        let eye = places::eye_above(self.loaded, point).unwrap_or(point.extend(from.eye.z));
        let ahead = from.right().cross(Vec3::NEG_Z);
        self.stand(|_| Camera { eye, look_at: eye + 8.0 * ahead, ..from });
    }

    fn retrace(&mut self, is_back: bool) {
        let Navigation { back, forward, .. } = &mut self.state;
        let (from, to) = if is_back { (back, forward) } else { (forward, back) };
        if let Some(camera) = from.pop() {
            to.push(self.view.camera);
            self.arrive_at(camera);
        }
    }

    fn go_to_start(&mut self) {
        let (level, lens) = (&*self.loaded.level, Camera { fov: self.view.camera.fov, ..default() });
        let mut start = self.source.built_in.first_camera(level.number(), lens);
        if !start.is_placed() {
            start = framing::start(level, lens, self.aspect);
        }
        if self.state.frozen_for.is_some() {
            self.thaw();
        }
        self.stand(|_| start);
        self.state.is_orbiting = level.lumps.class_kind.is_some();
    }

    fn leave_class(&mut self) {
        if self.view.previewed_class.take().is_some() {
            self.view.camera = self.state.before_class.take().unwrap_or(self.view.camera);
            self.view.solo = None;
            self.state.is_orbiting = false;
        }
    }

    fn toggle_orbit(&mut self) {
        let was_orbiting = self.state.is_orbiting;
        if self.view.camera.ortho.is_some() {
            self.leave_map();
        }
        self.state.is_orbiting = !was_orbiting;
        // A flying camera looks at a point in the air just ahead, and nobody wants to circle that.
        let camera = self.view.camera;
        if self.state.is_orbiting && self.view.previewed_class.is_none() {
            let ahead = crate::level::ray::Ray::new(camera.eye, camera.forward());
            if let Some(pick) = Scene::new(self.loaded, &self.view).pick_surface(ahead)
                && pick.distance > 0.5
            {
                self.view.camera.look_at = pick.position;
            }
        }
    }

    fn frame_selection(&mut self) {
        let (loaded, aspect) = (self.loaded, self.aspect);
        let Some(bounds) = framing::bounds_of(&loaded.level, &self.view.selection) else { return };
        self.stand(|camera| framing::close_up(&loaded.level, loaded.rays(), bounds, camera, aspect));
        self.state.is_orbiting = true;
        // It may be on a layer or in a chunk that is not shown.
        let view = &mut self.view;
        for &id in &view.selection {
            view.layers.set(Layer::of(id.kind), true);
            view.hidden.remove(&id);
            if !view.isolated.is_empty() {
                view.isolated.insert(id);
            }
        }
        if matches!(view.chunk, Chunk::Only(_)) {
            view.chunk = Chunk::Follow;
        }
    }

    /// A map's eye is in no meaningful cell, so the mask stays that of where the user stood.
    fn enter_map(&mut self) {
        self.leave_class();
        let (level, from) = (&*self.loaded.level, self.view.camera);
        let bounds = match framing::bounds_of(level, &self.view.selection) {
            Some(selected) => Bounds::around(selected.centre(), selected.size() / 2.0 + MAP_MARGIN),
            None => level.playable_bounds(),
        };
        if self.view.occlusion.mode.is_on() && level.occlusion.is_some() && self.view.occlusion.frozen_at.is_none() {
            self.freeze_and_tint(from, Freeze::Map);
        }
        self.state.before_map = Some(from);
        let map = Camera { fov: from.fov, ..framing::map_of(level, bounds, None, self.aspect) };
        self.stand(|_| map);
    }

    fn leave_map(&mut self) {
        match self.state.before_map {
            Some(camera) => self.stand(|_| camera),
            None => self.go_to_start(),
        }
    }

    fn reveal(&mut self) {
        self.leave_class();
        let level = &*self.loaded.level;
        let standing = self.state.camera_in_level(&self.view).unwrap_or(Camera { ortho: None, ..self.view.camera });
        let mut from = self.frozen_camera().unwrap_or(standing);
        // Outside the grid there may be nothing to show, so the nearest cell stands in.
        if !matches!(level.mask_at(from.eye, default(), None).source, MaskSource::Cell(_)) {
            let cells = level.occlusion.iter().flat_map(|occlusion| &occlusion.grid.cells);
            let centres = cells.map(|cell| cell_bounds(cell.at).centre());
            let Some(nearest) = centres.min_by(|a, b| a.distance(from.eye).total_cmp(&b.distance(from.eye))) else {
                return;
            };
            from = from.moved(nearest - from.eye);
            self.remark = Some("The camera was in no cell, so this is the nearest one");
        }
        self.thaw();
        self.stand(|_| framing::pulled_back(level, from));
        self.view.occlusion.mode = Switch::On;
        self.state.has_cleared_fog = self.view.layers.has(Layer::Fog);
        self.view.layers.set(Layer::Fog, false);
        self.freeze_and_tint(from, Freeze::Reveal);
    }

    fn freeze_and_tint(&mut self, at: Camera, purpose: Freeze) {
        if self.view.occlusion.frozen_at.is_none() {
            self.view.freeze_at(at);
            self.state.frozen_for = Some(purpose);
        }
        if self.view.occlusion.culled == Culled::Hidden {
            self.view.occlusion.culled = Culled::Ghosted;
            self.state.has_tinted = true;
        }
    }

    fn thaw(&mut self) {
        self.state.thaw(&mut self.view);
    }
}
