//! Drags, the wheel and pinches in the view. While the user looks around, the pointer is held and hidden.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowEvent};
use bevy_egui::EguiContexts;

use super::touch::{Fingers, Gesture};
use crate::platform::IS_BROWSER;
use crate::stage::LevelView;
use crate::viewer::camera::drag::Track;
use crate::viewer::viewport::{Viewport, WasDragged};

/// A press that moves no further than this, in points, is a click.
const CLICK_SLACK: f32 = 6.0;
/// A held pointer that comes this near the window's edge is put back in the middle.
const EDGE: f32 = 24.0;
/// The handles that resize the panels reach this far into the view.
const HANDLE_REACH: f32 = 4.0;
/// A touchpad scrolls by pixels, and this many count as a notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// macOS can hold a pointer only by freezing it, and then reports the mouse's own motion instead.
const IS_FROZEN_WHEN_HELD: bool = cfg!(target_os = "macos");

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>().add_systems(Update, (track, hold).chain().in_set(Tracking));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tracking;

#[derive(Resource, Default)]
pub(super) struct Pointer {
    track: Track,
    press: Option<Press>,
    is_held: bool,
    fingers: Fingers,
    pub moves: Moves,
}

/// What the pointer did in the view in this frame.
#[derive(Default)]
pub(super) struct Moves {
    pub drag: Option<Drag>,
    pub wheel: f32,
    pub pinch: f32,
}

/// A button that went down in the view.
#[derive(Clone, Copy)]
struct Press {
    button: MouseButton,
    start: Vec2,
    is_drag: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Drag {
    pub button: MouseButton,
    /// In the window's logical pixels.
    pub by: Vec2,
}

impl Pointer {
    /// Whether a button or a finger is down that went down in the view.
    pub fn is_pressed(&self) -> bool {
        self.press.is_some() || self.fingers.are_down()
    }

    /// The left or right button, while it is being dragged.
    pub fn turning_button(&self) -> Option<MouseButton> {
        if self.fingers.is_one_dragging() {
            return Some(MouseButton::Left);
        }
        self.press.filter(|press| press.is_drag && press.button != MouseButton::Middle).map(|press| press.button)
    }

    /// One finger does what the left button does, and two do what the middle one does.
    fn touched(&mut self, gesture: Gesture) {
        let (button, by) = match gesture {
            Gesture::Drag(by) => (MouseButton::Left, by),
            Gesture::Pinch { slide, zoom } => {
                self.moves.pinch += zoom;
                (MouseButton::Middle, slide)
            }
        };
        self.moves.drag.get_or_insert(Drag { button, by: Vec2::ZERO }).by += by;
    }

    fn dragged(&mut self, by: Vec2) {
        if let Some(press) = self.press {
            self.moves.drag.get_or_insert(Drag { button: press.button, by: Vec2::ZERO }).by += by;
        }
    }

    fn moved_to(&mut self, place: Vec2) {
        let by = self.track.moved_to(place);
        match &mut self.press {
            Some(press) if press.is_drag => self.dragged(by),
            Some(press) if press.start.distance(place) > CLICK_SLACK => {
                press.is_drag = true;
                let start = press.start;
                self.dragged(place - start);
            }
            _ => {}
        }
    }

    fn release(&mut self) {
        self.press = None;
        self.track.release();
    }
}

/// Events are taken in order, so that a move before a press is no drag even when a slow frame holds both.
fn track(
    mut events: MessageReader<WindowEvent>,
    mut pointer: ResMut<Pointer>,
    mut contexts: EguiContexts,
    viewport: Res<Viewport>,
    mut was_dragged: ResMut<WasDragged>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let is_in_view = |position: Vec2| {
        let point = egui::Pos2::from((position / context.zoom_factor()).to_array());
        let is_covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        viewport.rect.shrink(HANDLE_REACH).contains(point) && !is_covered
    };
    pointer.moves = Moves::default();
    for event in events.read() {
        let is_frozen = IS_FROZEN_WHEN_HELD && pointer.is_held;
        match event {
            WindowEvent::MouseMotion(motion) if is_frozen => pointer.dragged(motion.delta),
            WindowEvent::CursorMoved(moved) if !is_frozen => pointer.moved_to(moved.position),
            _ => {}
        }
        let is_over_view = is_in_view(pointer.track.position());
        match event {
            WindowEvent::MouseButtonInput(input) if input.state == ButtonState::Released => pointer.release(),
            WindowEvent::WindowFocused(change) if !change.focused => pointer.release(),
            WindowEvent::MouseButtonInput(input) if is_over_view => {
                pointer.press = Some(Press { button: input.button, start: pointer.track.position(), is_drag: false });
                context.memory_mut(|memory| memory.stop_text_input());
            }
            WindowEvent::MouseWheel(wheel) if is_over_view || pointer.is_held => {
                pointer.moves.wheel +=
                    if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / PIXELS_PER_NOTCH };
            }
            WindowEvent::TouchInput(touch) => {
                if let Some(gesture) = pointer.fingers.follow(touch, is_in_view(touch.position)) {
                    pointer.touched(gesture);
                }
            }
            WindowEvent::PinchGesture(pinch) if is_over_view => pointer.moves.pinch += pinch.0,
            _ => {}
        }
    }
    was_dragged.0 = pointer.moves.drag.is_some();
    Ok(())
}

fn hold(
    mut pointer: ResMut<Pointer>,
    view: Res<LevelView>,
    window: Single<(&mut Window, &mut CursorOptions), With<PrimaryWindow>>,
) {
    let (mut window, mut cursor) = window.into_inner();
    // Panning keeps its pointer, since what was grabbed stays under it.
    // A browser can only lock a pointer, with a banner each time, and follows a drag beyond the page anyway.
    let can_be_held = !IS_BROWSER && !pointer.fingers.are_down();
    let is_looking = can_be_held && view.0.camera.ortho.is_none() && pointer.turning_button().is_some();
    if std::mem::replace(&mut pointer.is_held, is_looking) != is_looking {
        let held = if IS_FROZEN_WHEN_HELD { CursorGrabMode::Locked } else { CursorGrabMode::Confined };
        cursor.grab_mode = if is_looking { held } else { CursorGrabMode::None };
        cursor.visible = !is_looking;
    }
    let (position, middle) = (pointer.track.position(), (window.size() / 2.0).round());
    let is_at_the_edge = position.min_element() < EDGE || (window.size() - position).min_element() < EDGE;
    if is_looking && is_at_the_edge && !IS_FROZEN_WHEN_HELD && pointer.track.warp(middle) {
        window.set_cursor_position(Some(middle));
    }
}
