//! How far the pointer has been dragged, although it is put back in the middle whenever it nears the window's edge.

use glam::Vec2;

/// Turns the places that a pointer reports into the moves that the user made.
#[derive(Default)]
pub struct Track {
    position: Vec2,
    warp: Option<Warp>,
    /// A pen, a touch screen or a remote desktop says where it is, whatever was done to the pointer meanwhile.
    is_absolute: bool,
}

struct Warp {
    to: Vec2,
    has_arrived: bool,
}

impl Track {
    /// Where the pointer last was by the user's doing.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Gives how far the user has moved it.
    pub fn moved_to(&mut self, place: Vec2) -> Vec2 {
        let mut from = self.position;
        if let Some(warp) = &mut self.warp {
            if place.distance(warp.to) < 1.0 {
                warp.has_arrived = true;
                return Vec2::ZERO;
            }
            if place.distance(warp.to) < place.distance(from) {
                from = warp.to;
                self.warp = None;
            } else if warp.has_arrived {
                self.is_absolute = true;
                self.warp = None;
            }
        }
        self.position = place;
        place - from
    }

    /// Notes that the pointer is being sent somewhere, unless that would be of no use. Tells whether to send it.
    pub fn warp(&mut self, to: Vec2) -> bool {
        let is_useful = self.warp.is_none() && !self.is_absolute;
        if is_useful {
            self.warp = Some(Warp { to, has_arrived: false });
        }
        is_useful
    }

    /// Ends a drag. The next may be with another device.
    pub fn release(&mut self) {
        if let Some(Warp { to, has_arrived: true }) = self.warp.take() {
            self.position = to;
        }
        self.is_absolute = false;
    }
}
