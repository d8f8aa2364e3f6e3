//! Why an object is not drawn.

#[cfg(feature = "viewer")]
use bevy::prelude::{Component, Reflect, ReflectComponent};

use super::Scene;
use crate::level::effects::Liquid;
use crate::level::{Kind, Object, ObjectId, Shape};
use crate::view::{Chunk, Culled, Detail, Layer};

bitflags::bitflags! {
    /// The reasons why an object is not drawn. With none, it is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[cfg_attr(feature = "viewer", derive(Component, Reflect), reflect(opaque, Component, Debug, Clone))]
    pub struct Hiding: u16 {
        /// The occlusion mask hides it.
        const OCCLUDED = 1;
        /// Its layer is off.
        const LAYER = 1 << 1;
        /// It is in a chunk that is not held.
        const CHUNK = 1 << 2;
        /// It belongs to another mission.
        const MISSION = 1 << 3;
        /// The user hid it, or isolated others.
        const BY_HAND = 1 << 4;
        /// It is beyond its draw distance, and the game's own detail is in use.
        const DISTANCE = 1 << 5;
        /// A class is shown alone.
        const SPECIMEN = 1 << 6;
        /// The game does not draw it when the level starts, so a marker stands in for it.
        const UNSEEN = 1 << 7;
        /// Its record is unusable, or the running game does not have it.
        const ABSENT = 1 << 8;
    }
}

impl Hiding {
    /// The reasons that depend on where the camera stands, and not on what the user chose.
    #[cfg(feature = "viewer")]
    pub(crate) const OUT_OF_SIGHT: Self = Self::OCCLUDED.union(Self::DISTANCE);

    /// The same, with one reason given or taken away.
    pub(crate) fn with(mut self, reason: Self, applies: bool) -> Self {
        self.set(reason, applies);
        self
    }

    /// Whether it would be drawn from some other place.
    #[cfg(feature = "viewer")]
    pub(crate) fn is_only_out_of_sight(self) -> bool {
        Self::OUT_OF_SIGHT.contains(self)
    }

    /// Whether its mesh is on screen in any form, a ghost included.
    pub(crate) fn is_seen(self, look: Culled) -> bool {
        match look {
            Culled::Hidden => self.is_empty(),
            Culled::Alone => self == Self::OCCLUDED,
            Culled::Ghosted | Culled::XRay => (self - Self::OCCLUDED).is_empty(),
        }
    }
}

impl Scene<'_> {
    pub fn hiding(&self, object: &Object) -> Hiding {
        self.filtered(object)
            .with(Hiding::OCCLUDED, self.is_culled(object))
            .with(Hiding::DISTANCE, self.is_too_far(object))
    }

    pub fn is_culled(&self, object: &Object) -> bool {
        self.view.occlusion.mode.is_on() && !self.active.mask.shows(object.bit())
    }

    /// Whether what [`Self::is_too_far`] says can change as the camera moves.
    pub fn depends_on_distance(&self) -> bool {
        self.view.style.detail == Detail::Game || self.draft().is_some()
    }

    pub fn is_too_far(&self, object: &Object) -> bool {
        self.depends_on_distance() && object.shape == Shape::Mesh && self.dress(object).is_invisible()
    }

    /// Every reason but occlusion and distance.
    pub fn filtered(&self, object: &Object) -> Hiding {
        let view = self.view;
        let mut hiding = Hiding::empty();
        let is_gone = object.id.kind == Kind::Moby
            && self.live_mobys().is_some_and(|live| !live.placed.contains_key(&object.id.index));
        hiding.set(Hiding::ABSENT, object.shape == Shape::Broken || is_gone);
        hiding.set(Hiding::SPECIMEN, view.previewed_class.is_some());
        // A running game knows better what it draws.
        let is_live = object.id.kind == Kind::Moby && self.live_mobys().is_some();
        hiding.set(
            Hiding::UNSEEN,
            object.unseen.is_some_and(|why| !(is_live && why.can_end())) && !view.layers.has(Layer::Unseen),
        );
        hiding.set(Hiding::BY_HAND, self.is_hidden_by_hand(object.id));
        if view.isolated.is_empty() {
            // A chunk that was asked for by number takes Ratchet with it too.
            let is_alone = matches!(view.chunk, Chunk::Only(_)) && object.id.kind.is_scenery();
            let needed = if is_alone {
                Some(object.chunk)
            } else if is_live {
                None
            } else {
                object.needed_chunk()
            };
            hiding.set(Hiding::LAYER, !view.layers.has(Layer::of(object.id.kind)));
            hiding.set(Hiding::CHUNK, self.chunk.zip(needed).is_some_and(|(held, needed)| held != needed));
            hiding.set(
                Hiding::MISSION,
                view.mission_filter.zip(object.mission).is_some_and(|(wanted, own)| wanted != own),
            );
        }
        hiding
    }

    fn is_hidden_by_hand(&self, id: ObjectId) -> bool {
        self.view.hidden.contains(&id) || !(self.view.isolated.is_empty() || self.view.isolated.contains(&id))
    }

    pub fn shows_mesh(&self, object: &Object) -> bool {
        object.shape == Shape::Mesh && self.hiding(object).is_seen(self.view.occlusion.culled)
    }

    /// Whether it is on screen as lines: a path, a volume, or the marker of what has no mesh to draw.
    pub fn shows_outline(&self, object: &Object) -> bool {
        if !object.id.kind.is_scenery() {
            return self.filtered(object).is_empty();
        }
        if object.is_seen_as_a_mesh() {
            return false;
        }
        let hiding = self.hiding(object) - Hiding::DISTANCE;
        let has_marker = object.shape == Shape::Marker || hiding.contains(Hiding::UNSEEN);
        let wants_marker = self.view.layers.has(Layer::Markers) || !self.view.isolated.is_empty();
        has_marker && wants_marker && (hiding - Hiding::UNSEEN).is_seen(self.view.occlusion.culled)
    }

    /// Occlusion and draw distances do not apply to liquids.
    pub fn shows_liquid(&self, liquid: &Liquid) -> bool {
        let view = self.view;
        // A map's eye stands nowhere, so no cuboid holds it.
        let camera =
            if view.camera.ortho.is_some() { glam::Vec3::new(0.0, 0.0, f32::MAX.sqrt()) } else { view.camera.eye };
        let mission = self.level.object(liquid.owner).and_then(|owner| owner.mission);
        (view.layers.has(Layer::Water) || view.isolated.contains(&liquid.owner))
            && view.previewed_class.is_none()
            && view.occlusion.culled != Culled::Alone
            && matches!(view.style.shading, crate::view::Shading::Game | crate::view::Shading::Unlit)
            && !self.is_hidden_by_hand(liquid.owner)
            && view.mission_filter.zip(mission).is_none_or(|(wanted, own)| wanted == own)
            && liquid.is_present(self.level, camera, self.chunk)
    }
}
