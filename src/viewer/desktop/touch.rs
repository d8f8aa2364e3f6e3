//! Fingers in the view: one drags, and two slide and pinch. A tap is a click, which egui sees to.

use std::collections::BTreeMap;

use bevy::input::touch::TouchPhase;
use bevy::prelude::*;

/// A finger that moves no further than this, in points, taps.
const TAP_SLACK: f32 = 6.0;
/// Fingers that are nearer than this count as this far apart, so that the zoom stays finite.
const MIN_SPREAD: f32 = 10.0;

/// What one move of a finger asks for, in the window's logical pixels.
pub(super) enum Gesture {
    Drag(Vec2),
    /// `zoom` is the logarithm of how much further apart the fingers are.
    Pinch {
        slide: Vec2,
        zoom: f32,
    },
}

/// The fingers that came down in the view.
#[derive(Default)]
pub(super) struct Fingers {
    places: BTreeMap<u64, Vec2>,
    has_moved: bool,
}

impl Fingers {
    pub fn are_down(&self) -> bool {
        !self.places.is_empty()
    }

    pub fn is_one_dragging(&self) -> bool {
        self.has_moved && self.places.len() == 1
    }

    pub fn follow(&mut self, touch: &TouchInput, is_in_view: bool) -> Option<Gesture> {
        match touch.phase {
            TouchPhase::Started if is_in_view => _ = self.places.insert(touch.id, touch.position),
            TouchPhase::Started => {}
            TouchPhase::Moved => return self.moved(touch.id, touch.position),
            TouchPhase::Ended | TouchPhase::Canceled => {
                self.places.remove(&touch.id);
                self.has_moved &= self.are_down();
            }
        }
        None
    }

    fn moved(&mut self, finger: u64, to: Vec2) -> Option<Gesture> {
        let from = *self.places.get(&finger)?;
        if !self.has_moved && from.distance(to) <= TAP_SLACK {
            return None;
        }
        self.has_moved = true;
        self.places.insert(finger, to);
        let Some((_, other)) = self.places.iter().find(|(id, _)| **id != finger) else {
            return Some(Gesture::Drag(to - from));
        };
        let spread = |place: Vec2| place.distance(*other).max(MIN_SPREAD);
        Some(Gesture::Pinch { slide: (to - from) / 2.0, zoom: (spread(to) / spread(from)).ln() })
    }
}
