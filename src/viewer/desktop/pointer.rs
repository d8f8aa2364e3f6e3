//! Drags, the wheel and pinches in the view. While the user looks around, the pointer is held and hidden.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowEvent};
use bevy_egui::EguiContexts;

use crate::stage::LevelView;
use crate::viewer::viewport::size::Viewport;

/// A press that moves no further than this, in points, is a click.
const CLICK_SLACK: f32 = 6.0;
/// A held pointer that comes this near the window's edge is put back in the middle.
const EDGE: f32 = 24.0;
/// macOS can hold a pointer only by freezing it, and then reports the mouse's own motion instead.
const IS_FROZEN_WHEN_HELD: bool = cfg!(target_os = "macos");

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>().add_systems(Update, (track, hold).chain().in_set(Tracking));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tracking;

#[derive(Resource, Default)]
pub(super) struct Pointer {
    position: Vec2,
    press: Option<Press>,
    /// Where it has been sent, until a move from there arrives.
    warped_to: Option<Vec2>,
    is_held: bool,
    /// This frame's.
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
    fn dragged(&mut self, by: Vec2) {
        if let Some(press) = self.press {
            self.drag = Some(Drag { button: press.button, by: by + self.drag.map_or(Vec2::ZERO, |drag| drag.by) });
        }
    }

    fn moved_to(&mut self, to: Vec2) {
        let mut from = std::mem::replace(&mut self.position, to);
        if let Some(warped) = self.warped_to.take_if(|warped| warped.distance(to) < from.distance(to)) {
            from = warped;
        }
        match &mut self.press {
            Some(press) if press.is_drag => self.dragged(to - from),
            Some(press) if press.start.distance(to) > CLICK_SLACK => {
                press.is_drag = true;
                let start = press.start;
                self.dragged(to - start);
            }
            _ => {}
        }
    }
}

/// Events are taken in order, so that a move before a press is no drag even when a slow frame holds both.
fn track(
    mut events: MessageReader<WindowEvent>,
    mut pointer: ResMut<Pointer>,
    mut contexts: EguiContexts,
    viewport: Res<Viewport>,
) -> Result {
    let context = contexts.ctx_mut()?;
    (pointer.drag, pointer.wheel, pointer.pinch) = (None, 0.0, 0.0);
    for event in events.read() {
        match event {
            WindowEvent::MouseMotion(motion) if IS_FROZEN_WHEN_HELD && pointer.is_held => pointer.dragged(motion.delta),
            WindowEvent::CursorMoved(moved) if !(IS_FROZEN_WHEN_HELD && pointer.is_held) => {
                pointer.moved_to(moved.position)
            }
            _ => {}
        }
        let point = egui::Pos2::from((pointer.position / context.zoom_factor()).to_array());
        let is_covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        // The handles that resize the panels reach a little into the view.
        let is_over_view = viewport.rect.shrink(5.0).contains(point) && !is_covered;
        match event {
            WindowEvent::MouseButtonInput(input) if input.state == ButtonState::Released => pointer.press = None,
            WindowEvent::WindowFocused(change) if !change.focused => pointer.press = None,
            WindowEvent::MouseButtonInput(input) if is_over_view => {
                pointer.press = Some(Press { button: input.button, start: pointer.position, is_drag: false });
                context.memory_mut(|memory| memory.stop_text_input());
            }
            WindowEvent::MouseWheel(wheel) if is_over_view => {
                pointer.wheel += if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / 40.0 }
            }
            WindowEvent::PinchGesture(pinch) if is_over_view => pointer.pinch += pinch.0,
            _ => {}
        }
    }
    Ok(())
}

fn hold(
    mut pointer: ResMut<Pointer>,
    view: Res<LevelView>,
    window: Single<(&mut Window, &mut CursorOptions), With<PrimaryWindow>>,
) {
    let (mut window, mut cursor) = window.into_inner();
    // Panning keeps its pointer, since what was grabbed stays under it.
    let is_looking = view.0.camera.ortho.is_none()
        && pointer.press.is_some_and(|press| press.is_drag && press.button != MouseButton::Middle);
    if std::mem::replace(&mut pointer.is_held, is_looking) != is_looking {
        let held = if IS_FROZEN_WHEN_HELD { CursorGrabMode::Locked } else { CursorGrabMode::Confined };
        (cursor.grab_mode, cursor.visible) = (if is_looking { held } else { CursorGrabMode::None }, !is_looking);
    }
    let is_at_the_edge =
        pointer.position.min_element() < EDGE || (window.size() - pointer.position).min_element() < EDGE;
    if is_looking && is_at_the_edge && pointer.warped_to.is_none() && !IS_FROZEN_WHEN_HELD {
        let middle = window.size() / 2.0;
        pointer.warped_to = Some(middle);
        window.set_cursor_position(Some(middle));
    }
}
