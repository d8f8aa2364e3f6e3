//! The view: its camera, the way back, and its clocks.

use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::format::occlusion::cell_bounds;
use crate::level::Level;
use crate::stage::LevelView;
use crate::view::rules::{active_mask, framing};
use crate::view::saved::SavedView;
use crate::view::{Camera, Chunk, Culled, Layer, MAX_SECONDS, OcclusionView, Switch, View};
use crate::viewer::commands::{EditView, LevelOpened, Navigate, Notify, Open, OpenReason, Play, Report};
use crate::viewer::levels::loading::Opened;
use crate::viewer::settings::preferences::Preferences;
use crate::viewer::viewport::size::Viewport;

const MAX_JUMPS: usize = 200;

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Navigation>().init_resource::<Clocks>().add_systems(Update, run_clocks);
    app.add_observer(arrive).add_observer(edit_view).add_observer(navigate).add_observer(play);
}

/// The camera's history, and the modes that it can return from.
#[derive(Resource, Default)]
pub struct Navigation {
    back: Vec<Camera>,
    forward: Vec<Camera>,
    is_orbiting: bool,
    /// The map switched occlusion off, and leaving it switches that on again.
    map_paused_occlusion: bool,
    before_class: Option<Camera>,
    before_reveal: Option<(Camera, OcclusionView)>,
}

impl Navigation {
    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }

    pub fn is_orbiting(&self) -> bool {
        self.is_orbiting
    }

    pub fn is_revealing(&self) -> bool {
        self.before_reveal.is_some()
    }
}

/// Somewhere to go, as it is typed or pasted.
pub enum Target {
    View(Box<SavedView>),
    Object(crate::level::ObjectId),
    Position(Vec3),
}

impl Target {
    pub fn parse(text: &str, level: &Level) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            return Ok(Self::View(SavedView::parse(text)?.value.into()));
        }
        match text.trim().parse() {
            Ok(id) => framing::bounds_of(level, [&id])
                .map(|_| Self::Object(id))
                .with_context(|| format!("this level has no {id}")),
            Err(_) => crate::base::parse::position(text).map(Self::Position),
        }
    }
}

/// Whose time is running.
#[derive(Resource, Default)]
pub struct Clocks {
    level: bool,
    solo: bool,
}

impl Clocks {
    pub fn is_level_playing(&self) -> bool {
        self.level
    }

    pub fn is_solo_playing(&self) -> bool {
        self.solo
    }
}

fn play(command: On<Play>, mut clocks: ResMut<Clocks>) {
    match *command.event() {
        Play::Level(is_playing) => clocks.level = is_playing,
        Play::Solo(is_playing) => clocks.solo = is_playing,
    }
}

fn run_clocks(time: Res<Time<Real>>, mut clocks: ResMut<Clocks>, mut view: ResMut<LevelView>) {
    let later = |seconds: f32| (seconds + time.delta_secs().min(0.25)) % MAX_SECONDS;
    if clocks.level {
        view.0.time = later(view.0.time);
    }
    if clocks.solo {
        match &mut view.0.solo {
            Some(solo) => solo.time = later(solo.time),
            None => clocks.solo = false,
        }
    }
}

fn arrive(
    opened: On<LevelOpened>,
    level: Res<Opened>,
    mut view: ResMut<LevelView>,
    mut navigation: ResMut<Navigation>,
) {
    view.0 = opened.view.clone();
    if opened.how == OpenReason::New {
        let is_a_class =
            level.level().is_some_and(|level| level.lumps.class_kind.is_some()) || view.0.previewed_class.is_some();
        *navigation = Navigation { is_orbiting: is_a_class && view.0.camera.ortho.is_none(), ..default() };
    }
}

/// Only what the user changes here is remembered, so a flag or a bookmark lasts one run.
fn edit_view(
    command: On<EditView>,
    mut view: ResMut<LevelView>,
    mut navigation: ResMut<Navigation>,
    preferences: Res<Preferences>,
    mut commands: Commands,
) {
    let edited = &command.0;
    if edited.check().is_err() || !edited.camera.is_placed() {
        return;
    }
    let (before, after) = (view.0.style, edited.style);
    if before != after {
        commands.trigger(preferences.changed(|settings| {
            fn copy_if_changed<T: PartialEq>(stored: &mut T, before: T, after: T) {
                if before != after {
                    *stored = after;
                }
            }
            copy_if_changed(&mut settings.style.detail, before.detail, after.detail);
            copy_if_changed(&mut settings.style.filter, before.filter, after.filter);
            copy_if_changed(&mut settings.style.bangles, before.bangles, after.bangles);
            copy_if_changed(&mut settings.style.anti_aliasing, before.anti_aliasing, after.anti_aliasing);
            settings.has_chosen_anti_aliasing |= before.anti_aliasing != after.anti_aliasing;
        }));
    }
    navigation.is_orbiting &= edited.camera.ortho.is_none();
    if edited.occlusion.frozen_at.is_none()
        && let Some((_, earlier)) = navigation.before_reveal.take()
    {
        return view.0 =
            View { occlusion: OcclusionView { culled: earlier.culled, ..edited.occlusion }, ..edited.clone() };
    }
    view.0 = edited.clone();
}

#[derive(SystemParam)]
struct Navigator<'w, 's> {
    view: ResMut<'w, LevelView>,
    navigation: ResMut<'w, Navigation>,
    viewport: Res<'w, Viewport>,
    commands: Commands<'w, 's>,
}

fn navigate(command: On<Navigate>, opened: Res<Opened>, mut navigator: Navigator) {
    let result = navigator.carry_out(command.event(), &opened);
    navigator.commands.report(result);
    let is_flat = navigator.view.0.camera.ortho.is_some();
    navigator.navigation.is_orbiting &= !is_flat;
}

/// No camera outside the limits may reach the GPU.
fn is_usable(camera: Camera) -> bool {
    camera.is_placed() && camera.check().is_ok()
}

impl Navigator<'_, '_> {
    fn carry_out(&mut self, command: &Navigate, opened: &Opened) -> Result<()> {
        let (Some(loaded), Some(source)) = (opened.loaded(), opened.source()) else { return Ok(()) };
        let (level, camera, aspect) = (&*loaded.level, self.view.0.camera, self.viewport.aspect());
        match command {
            Navigate::Steer(to) | Navigate::Lead(to) => {
                if is_usable(*to) {
                    self.view.0.fly_to(level, *to);
                }
            }
            Navigate::Show(view) => {
                self.jump(view.camera);
                (self.navigation.before_class, self.navigation.before_reveal) = (None, None);
                (self.navigation.is_orbiting, self.view.0) = (view.previewed_class.is_some(), View::clone(view));
            }
            Navigate::StandAt(eye) => self.stand(|camera| Camera { eye: *eye, ..camera.moved(*eye - camera.eye) }),
            Navigate::Visit(viewpoint) => {
                self.end_reveal();
                self.view.0.occlusion.frozen_at = None;
                self.stand(|camera| Camera { fov: camera.fov, ..Camera::new(viewpoint.eye, viewpoint.look_at) });
            }
            Navigate::ToText(text) => match Target::parse(text, level)? {
                Target::View(saved) => self.commands.trigger(Open::View(saved)),
                Target::Object(id) => self.commands.trigger(Open::Object { level: level.number(), mission: None, id }),
                Target::Position(eye) => self.carry_out(&Navigate::StandAt(eye), opened)?,
            },
            Navigate::Back | Navigate::Forward => self.retrace(matches!(command, Navigate::Back)),
            Navigate::Start => {
                let lens = Camera { fov: camera.fov, ..default() };
                let toured = Some(source.tour.first_camera(level.number(), lens)).filter(Camera::is_placed);
                self.stand(|_| toured.unwrap_or_else(|| framing::start(level, lens, aspect)));
                self.navigation.is_orbiting = level.lumps.class_kind.is_some();
            }
            Navigate::ToggleMap if camera.ortho.is_none() => self.enter_map(level),
            Navigate::ToggleMap => {
                match self.navigation.back.iter().rfind(|earlier| earlier.ortho.is_none()).copied() {
                    Some(earlier) => self.stand(|_| earlier),
                    None => self.carry_out(&Navigate::Start, opened)?,
                }
            }
            Navigate::ToggleOrbit => {
                let was_orbiting = self.navigation.is_orbiting;
                if camera.ortho.is_some() {
                    self.carry_out(&Navigate::ToggleMap, opened)?;
                }
                self.navigation.is_orbiting = !was_orbiting;
            }
            Navigate::FrameSelection => {
                let Some(bounds) = framing::bounds_of(level, &self.view.0.selection) else { return Ok(()) };
                self.stand(|camera| framing::close_up(level, loaded.rays(), bounds, camera, aspect));
                self.navigation.is_orbiting = true;
                uncover_selection(&mut self.view.0);
            }
            Navigate::ShowClass(class) => {
                let model = class.find(level).with_context(|| format!("this level has no class {class}"))?;
                self.navigation.before_class.get_or_insert(camera);
                (self.view.0.previewed_class, self.view.0.solo) = (Some(*class), None);
                self.view.0.camera = framing::portrait(level, model, Camera { ortho: None, ..camera }, aspect);
                self.navigation.is_orbiting = true;
            }
            Navigate::LeaveClass if self.navigation.before_class.is_none() => {
                self.carry_out(&Navigate::Start, opened)?
            }
            Navigate::LeaveClass => self.leave_class(),
            Navigate::ToggleReveal => match self.end_reveal() {
                Some(earlier) => self.stand(|_| earlier),
                None => self.reveal(level),
            },
        }
        Ok(())
    }

    /// A move that can be retraced.
    fn jump(&mut self, to: Camera) {
        let (from, navigation) = (self.view.0.camera, &mut *self.navigation);
        if !is_usable(to) || to == from {
            return;
        }
        navigation.back.drain(..navigation.back.len().saturating_sub(MAX_JUMPS));
        navigation.back.push(from);
        navigation.forward.clear();
        self.arrive_at(to);
    }

    fn arrive_at(&mut self, camera: Camera) {
        if camera.ortho.is_none() && std::mem::take(&mut self.navigation.map_paused_occlusion) {
            self.view.0.occlusion.mode = Switch::On;
        }
        self.view.0.jump_to(camera);
    }

    /// Jumps within the level itself, leaving any class that is shown alone.
    fn stand(&mut self, to: impl FnOnce(Camera) -> Camera) {
        self.leave_class();
        self.navigation.is_orbiting = false;
        self.jump(to(self.view.0.camera));
    }

    fn retrace(&mut self, is_back: bool) {
        let Navigation { back, forward, .. } = &mut *self.navigation;
        let (from, to) = if is_back { (back, forward) } else { (forward, back) };
        if let Some(camera) = from.pop() {
            to.push(self.view.0.camera);
            self.arrive_at(camera);
        }
    }

    fn leave_class(&mut self) {
        if self.view.0.previewed_class.take().is_some() {
            let camera = self.navigation.before_class.take().unwrap_or(self.view.0.camera);
            (self.view.0.camera, self.view.0.solo, self.navigation.is_orbiting) = (camera, None, false);
        }
    }

    fn enter_map(&mut self, level: &Level) {
        let aspect = self.viewport.aspect();
        self.stand(|camera| Camera { fov: camera.fov, ..framing::map(level, None, aspect) });
        // A map's eye is in no meaningful cell, but what a frozen one shows is worth seeing from above.
        let occlusion = &mut self.view.0.occlusion;
        if occlusion.mode.is_on() && occlusion.frozen_at.is_none() {
            (occlusion.mode, self.navigation.map_paused_occlusion) = (Switch::Off, true);
        }
    }

    fn reveal(&mut self, level: &Level) {
        self.leave_class();
        let before = (self.view.0.camera, self.view.0.occlusion);
        let mut from = Camera { ortho: None, ..before.0 }.moved(self.view.0.standpoint() - before.0.eye);
        // Outside the grid there may be nothing to show, so the nearest cell stands in.
        if !matches!(active_mask(level, &self.view.0).source, crate::level::visibility::MaskSource::Cell(_)) {
            let centres = level
                .occlusion
                .iter()
                .flat_map(|occlusion| &occlusion.grid.cells)
                .map(|cell| cell_bounds(cell.at).centre());
            let Some(nearest) = centres.min_by(|a, b| a.distance(from.eye).total_cmp(&b.distance(from.eye))) else {
                return;
            };
            from = from.moved(nearest - from.eye);
            self.commands.trigger(Notify::Done("The camera was in no cell, so this is the nearest one".to_owned()));
        }
        self.stand(|_| framing::pulled_back(level, from));
        self.view.0.occlusion =
            OcclusionView { mode: Switch::On, frozen_at: Some(from.eye), culled: Culled::Ghosted, ..before.1 };
        self.navigation.before_reveal = Some(before);
    }

    /// Gives the camera from before it.
    fn end_reveal(&mut self) -> Option<Camera> {
        let (camera, occlusion) = self.navigation.before_reveal.take()?;
        self.view.0.occlusion = occlusion;
        Some(camera)
    }
}

/// Shows whatever layer or chunk the selection is on.
fn uncover_selection(view: &mut View) {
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
