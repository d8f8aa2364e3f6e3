//! Which objects a view shows. The lists are rebuilt only when the mask or a filter changes.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Level;
use crate::analysis::bits::Cost;
use crate::format::occlusion::Mask;
use crate::level::visibility::{ActiveMask, MaskSource};
use crate::level::{Kind, Object, ObjectId, Shape};
use crate::view::{Chunk, Culled, Layer, Layers, View};

/// Of the objects of one kind that the layers and filters let through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub drawn: Cost,
    pub culled: Cost,
}

/// Everything but occlusion that can hide an object.
#[derive(PartialEq)]
struct Filter {
    layers: Layers,
    chunk: Option<u8>,
    /// The chunk was asked for by number, so the instances in others go too, whatever the game does.
    is_alone: bool,
    mission: Option<i32>,
    hidden: BTreeSet<ObjectId>,
    isolated: BTreeSet<ObjectId>,
}

impl Filter {
    fn passes(&self, object: &Object) -> bool {
        if object.shape == Shape::Broken || self.hidden.contains(&object.id) {
            return false;
        }
        if !self.isolated.is_empty() {
            return self.isolated.contains(&object.id);
        }
        let needed =
            if self.is_alone && object.id.kind.is_scenery() { Some(object.chunk) } else { object.needed_chunk() };
        self.layers.shows(object)
            && self.chunk.zip(needed).is_none_or(|(held, needed)| held == needed)
            && self.mission.zip(object.mission).is_none_or(|(wanted, own)| wanted == own)
    }
}

/// Small, so that applying a mask to all of them stays in the cache.
#[derive(Clone, Copy)]
struct Entry {
    place: u32,
    triangles: u32,
    bit: u16,
}

pub struct Shown {
    filter: Option<Filter>,
    passes: Vec<bool>,
    /// Fragments, ties, shrubs and mobys.
    entries: [Vec<Entry>; 4],
    applied: Mask,
    /// What the game would use, whether or not occlusion is on.
    pub active: ActiveMask,
    /// Scenery, by rising place in the level's objects.
    pub drawn: Vec<u32>,
    pub culled: Vec<u32>,
    /// In the order of [`Kind::SCENERY`].
    pub tallies: [Tally; 4],
    /// New each time that any lists are rebuilt, so it can key what is made from them.
    pub generation: u64,
}

impl Shown {
    pub fn new(level: &Level, view: &View) -> Self {
        let mut shown = Self {
            filter: None,
            passes: Vec::new(),
            entries: Default::default(),
            applied: Mask::ALL,
            active: ActiveMask::EVERYTHING,
            drawn: Vec::new(),
            culled: Vec::new(),
            tallies: Default::default(),
            generation: 0,
        };
        shown.update(level, view);
        shown
    }

    pub fn update(&mut self, level: &Level, view: &View) {
        let occlusion = &view.occlusion;
        self.active = level.mask_at(view.standpoint(), occlusion.outside, None);
        if let (MaskSource::Everything, Some(earlier)) = (self.active.source, occlusion.came_from) {
            let previous = Some(level.mask_at(earlier, occlusion.outside, None)).filter(ActiveMask::is_remembered);
            self.active = level.mask_at(view.standpoint(), occlusion.outside, previous.as_ref().map(|from| &from.mask));
        }
        let mask = if occlusion.mode.is_on() { self.active.mask } else { Mask::ALL };
        if self.update_filter(level, view) || mask != self.applied {
            self.apply(mask);
        }
    }

    fn update_filter(&mut self, level: &Level, view: &View) -> bool {
        let chunk = match view.chunk {
            // A map's eye stands nowhere that the game's camera would.
            Chunk::Follow if view.camera.ortho.is_some() && view.occlusion.frozen_at.is_none() => None,
            Chunk::Follow => level.chunk_at(view.standpoint()),
            Chunk::All => None,
            Chunk::Only(chunk) => Some(chunk),
        };
        let is_alone = matches!(view.chunk, Chunk::Only(_));
        let plain = (view.layers, chunk, is_alone, view.mission_filter);
        let is_same = |old: &Filter| {
            (old.layers, old.chunk, old.is_alone, old.mission) == plain
                && (&old.hidden, &old.isolated) == (&view.hidden, &view.isolated)
        };
        if self.filter.as_ref().is_some_and(is_same) {
            return false;
        }
        let (layers, mission, hidden, isolated) =
            (view.layers, view.mission_filter, view.hidden.clone(), view.isolated.clone());
        let filter = Filter { layers, chunk, is_alone, mission, hidden, isolated };
        self.passes = level.objects.iter().map(|object| filter.passes(object)).collect();
        self.entries = Kind::SCENERY.map(|kind| {
            let places = level.range_of(kind).filter(|&place| {
                self.passes[place] && (level.objects[place].unseen.is_none() || layers.has(Layer::Unseen))
            });
            let entry = |place: usize| {
                let object = &level.objects[place];
                Entry { place: place as u32, triangles: object.triangles as u32, bit: object.bit() }
            };
            places.map(entry).collect()
        });
        self.filter = Some(filter);
        true
    }

    /// Without branches, since a mask's bits cannot be predicted.
    fn apply(&mut self, mask: Mask) {
        let count = self.entries.iter().map(Vec::len).sum();
        self.drawn.resize(count, 0);
        self.culled.resize(count, 0);
        let (mut drawn, mut culled) = (0, 0);
        for (entries, tally) in self.entries.iter().zip(&mut self.tallies) {
            let (drawn_before, mut all_triangles, mut drawn_triangles) = (drawn, 0, 0);
            for entry in entries {
                let shows = usize::from(mask.shows(entry.bit));
                (self.drawn[drawn], self.culled[culled]) = (entry.place, entry.place);
                (drawn, culled) = (drawn + shows, culled + 1 - shows);
                all_triangles += entry.triangles as usize;
                drawn_triangles += shows * entry.triangles as usize;
            }
            tally.drawn = Cost { objects: drawn - drawn_before, triangles: drawn_triangles };
            tally.culled =
                Cost { objects: entries.len() - tally.drawn.objects, triangles: all_triangles - drawn_triangles };
        }
        self.drawn.truncate(drawn);
        self.culled.truncate(culled);
        self.applied = mask;
        static GENERATIONS: AtomicU64 = AtomicU64::new(0);
        self.generation = GENERATIONS.fetch_add(1, Ordering::Relaxed);
    }

    /// The chunk whose terrain and collision are shown, unless all are.
    pub fn chunk(&self) -> Option<u8> {
        self.filter.as_ref()?.chunk
    }

    /// Whether the layers and filters let an object through.
    pub fn passes(&self, place: usize) -> bool {
        self.passes[place]
    }

    pub fn is_culled(&self, object: &Object) -> bool {
        !self.applied.shows(object.bit())
    }

    /// Whether it is on screen in any form, a ghost included.
    pub fn is_seen(&self, level: &Level, place: usize, look: Culled) -> bool {
        let object = &level.objects[place];
        self.passes[place]
            && match look {
                Culled::Hidden => !self.is_culled(object),
                Culled::Alone => self.is_culled(object) || !object.id.kind.is_scenery(),
                Culled::Ghosted | Culled::XRay => true,
            }
    }

    pub fn total(&self) -> Tally {
        let tallies = self.tallies.iter();
        Tally { drawn: tallies.clone().map(|tally| tally.drawn).sum(), culled: tallies.map(|tally| tally.culled).sum() }
    }
}
