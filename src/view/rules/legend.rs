//! A key to the colours and marks that a picture holds. The window and saved pictures show the same one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{Mat4, Vec3};

use super::colours::{self, Rgb};
use super::{Hiding, Mark, Scene, grid};
use crate::base::choice::Choice;
use crate::base::phrases::{grouped, short_list};
use crate::format::mesh::Bounds;
use crate::format::occlusion::{Mask, cell_bounds, cell_of};
use crate::level::visibility::MaskSource;
use crate::level::{Kind, Object};
use crate::view::{CollisionColours, Culled, GridView, Layer, Shading};

/// What the colours and marks of one picture mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    /// The cell and the share that it culls. A level with no occlusion has none.
    pub summary: Option<String>,
    pub entries: Vec<Entry>,
    /// The triangles that the two ends of [`colours::heat`] stand for, if cells are coloured by it.
    pub heat: Option<RangeInclusive<usize>>,
}

/// One colour or mark, and its meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub swatch: Swatch,
    pub colour: Rgb,
    pub text: String,
}

/// The form that a colour takes in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swatch {
    Fill,
    Line,
    Outline,
    Dot,
    HollowDot,
}

impl Entry {
    /// Whether it is for the game's camera, the line of sight or the selection, all of which the window names already.
    pub fn is_named_in_the_window(&self) -> bool {
        matches!(
            (self.swatch, self.colour),
            (Swatch::Dot, colours::GAME_CAMERA)
                | (Swatch::Line, colours::WHITE)
                | (Swatch::Outline, colours::SELECTION)
        )
    }
}

impl Legend {
    /// Whether the picture holds anything that needs a key.
    pub fn has_key(&self) -> bool {
        !self.entries.is_empty() || self.heat.is_some()
    }

    fn add(&mut self, swatch: Swatch, colour: Rgb, text: impl Into<String>) {
        self.entries.push(Entry { swatch, colour, text: text.into() });
    }
}

/// The part of the world that a picture takes in.
#[derive(Clone, Copy)]
struct Frustum(Mat4);

impl Frustum {
    /// False only if all the points are beyond one side of the picture.
    fn may_hold(self, points: impl IntoIterator<Item = Vec3>) -> bool {
        let mut is_beyond = [true; 4];
        for point in points {
            let clip = self.0 * point.extend(1.0);
            for (side, offset) in is_beyond.iter_mut().zip([clip.x, -clip.x, clip.y, -clip.y]) {
                *side &= offset > clip.w;
            }
        }
        !is_beyond.contains(&true)
    }

    fn meets(self, bounds: Bounds) -> bool {
        !bounds.is_empty() && self.may_hold(bounds.corners())
    }
}

impl Scene<'_> {
    /// The key to a picture of this shape. It lists only what is within the picture's frame.
    pub fn legend(&self, aspect: f32) -> Legend {
        let mut legend = Legend::default();
        if self.view.previewed_class.is_some() {
            return legend;
        }
        let frustum = Frustum(self.view.camera.clip_from_world(aspect));
        legend.summary = self.culling_summary();
        self.add_occlusion(&mut legend, frustum);
        self.add_grid(&mut legend, frustum);
        self.add_shading(&mut legend, frustum);
        self.add_collision(&mut legend, frustum);
        self.add_marks(&mut legend, frustum);
        legend
    }

    /// The share of the level's triangles that the applied mask culls, from 0 to 1.
    pub fn culled_share(&self) -> f32 {
        let all = self.loaded.bits().cost(&Mask::ALL).triangles;
        (all - self.loaded.bits().cost(&self.mask()).triangles) as f32 / all.max(1) as f32
    }

    fn culling_summary(&self) -> Option<String> {
        self.level.occlusion.as_ref()?;
        if !self.view.occlusion.mode.is_on() {
            // Nobody expects culling of a map.
            return self.view.camera.ortho.is_none().then(|| "Occlusion off: nothing is culled".to_owned());
        }
        let place = match self.active.source {
            MaskSource::Cell(cell) => format!("Cell {}, {}, {}", cell.at.x, cell.at.y, cell.at.z),
            _ => "Outside the grid".to_owned(),
        };
        Some(format!("{place}: {:.0}% of triangles culled", 100.0 * self.culled_share()))
    }

    fn meshes_in(&self, frustum: Frustum) -> impl Iterator<Item = &Object> {
        self.level.scenery().iter().filter(move |object| self.shows_mesh(object) && frustum.meets(object.bounds))
    }

    fn add_occlusion(&self, legend: &mut Legend, frustum: Frustum) {
        let game_camera = self.shown_game_camera().filter(|camera| frustum.may_hold([camera.eye]));
        let from = match (game_camera, self.view.occlusion.frozen_at) {
            (Some(_), _) => "the game camera",
            (None, Some(_)) => "that cell",
            (None, None) => "here",
        };
        let is_ghost = |object: &Object| self.hiding(object) == Hiding::OCCLUDED;
        match self.view.occlusion.culled {
            Culled::Ghosted | Culled::XRay if self.meshes_in(frustum).any(is_ghost) => {
                legend.add(Swatch::Fill, colours::CULLED, format!("Culled: not drawn from {from}"));
            }
            Culled::Alone => legend.add(Swatch::Outline, colours::CULLED, format!("Only what is culled from {from}")),
            _ => {}
        }
        if game_camera.is_some() {
            legend.add(Swatch::Dot, colours::GAME_CAMERA, "The game camera, and the way that it faces");
        }
        if let Some(line) = self.shown_sight_line() {
            let text = if line.is_in_sight() { "Line of sight" } else { "Line of sight, dashed where blocked" };
            legend.add(Swatch::Line, colours::WHITE, text);
        }
    }

    fn add_grid(&self, legend: &mut Legend, frustum: Frustum) {
        let Some(occlusion) = &self.level.occlusion else { return };
        let mode = self.view.occlusion.grid;
        let cell = occlusion.grid.find(cell_of(self.view.standpoint()));
        if matches!(mode, GridView::Cell | GridView::Near | GridView::Slice)
            && cell.is_some_and(|cell| frustum.meets(cell_bounds(cell.at)))
        {
            let text =
                if mode == GridView::Near { "The camera's cell, and those near it" } else { "The camera's cell" };
            legend.add(Swatch::Outline, colours::CELL, text);
        }
        if mode == GridView::Seeing && !self.selected_bits().is_empty() {
            legend.add(Swatch::Fill, colours::DRAWN, "Cells that draw the outlined object");
        }
        if matches!(mode, GridView::Slice | GridView::Heat) {
            legend.heat = Some(grid::cost_range(&occlusion.grid, self.loaded.mask_costs(), |cost| cost.triangles));
        }
    }

    fn add_shading(&self, legend: &mut Legend, frustum: Frustum) {
        match self.view.style.shading {
            Shading::Kind | Shading::Wireframe => {
                for kind in self.meshes_in(frustum).map(|object| object.id.kind).collect::<BTreeSet<_>>() {
                    legend.add(Swatch::Fill, colours::of_kind(kind), Layer::of(kind).label());
                }
            }
            Shading::Chunk => {
                for chunk in self.meshes_in(frustum).map(|object| object.chunk).collect::<BTreeSet<_>>() {
                    legend.add(Swatch::Fill, colours::of_chunk(chunk), format!("Chunk {chunk}"));
                }
            }
            _ => {}
        }
    }

    fn add_collision(&self, legend: &mut Legend, frustum: Frustum) {
        let look = self.collision_look();
        if look.faces && look.style.colours == CollisionColours::Slope {
            for (degrees, colour) in colours::SLOPES {
                legend.add(Swatch::Fill, colour, format!("Collision sloping {degrees}°"));
            }
        } else if look.faces {
            let mut surfaces = BTreeSet::new();
            for (chunk, face) in self.level.collision().faces() {
                let surface = face.surface & 0x1F;
                let is_shown = look.chunk.is_none_or(|held| held == chunk) && look.shows_surface(Some(surface));
                if is_shown && !surfaces.contains(&surface) && frustum.may_hold(face.triangles().flatten()) {
                    surfaces.insert(surface);
                }
            }
            for surface in surfaces {
                let text =
                    if surface == 0x1F { "Collision".to_owned() } else { format!("Collision, surface {surface}") };
                legend.add(Swatch::Fill, colours::of_surface(surface), text);
            }
        }
        if look.hero_walls && self.level.collision().hero_groups().next().is_some() {
            legend.add(Swatch::Fill, colours::of_kind(Kind::HeroCollision), "Walls that stop only the player");
        }
        let mut kinds = Vec::new();
        for flaw in self.shown_flaws() {
            if !kinds.contains(&flaw.kind) && frustum.may_hold(flaw.edges.iter().flatten().copied()) {
                kinds.push(flaw.kind);
                legend.add(Swatch::Line, colours::of_flaw(flaw.kind), flaw.kind.label());
            }
        }
    }

    fn add_marks(&self, legend: &mut Legend, frustum: Frustum) {
        let in_frame = |ordinal: &usize| frustum.meets(self.level.objects[*ordinal].bounds);
        let selected: Vec<_> = self.selected().filter(in_frame).map(|ordinal| self.level.objects[ordinal].id).collect();
        // A selection alone needs no key, or every click would raise one.
        if legend.has_key() && !selected.is_empty() {
            let text =
                if selected.len() > 3 { format!("{} objects", grouped(selected.len())) } else { short_list(&selected) };
            legend.add(Swatch::Outline, colours::SELECTION, text);
        }
        let marks = self.marks();
        for (wanted, text) in [(Mark::Added, "Added"), (Mark::Removed, "Removed"), (Mark::Changed, "Changed")] {
            if marks.iter().any(|(ordinal, &mark)| mark == wanted && in_frame(ordinal)) {
                legend.add(Swatch::Fill, wanted.colour(), text);
            }
        }
        let outlined = self.outlined().filter(|object| !object.id.kind.is_scenery() && frustum.meets(object.bounds));
        for kind in outlined.map(|object| object.id.kind).collect::<BTreeSet<_>>() {
            let text = Layer::of(kind).label();
            if !legend.entries.iter().any(|entry| entry.text == text) {
                legend.add(Swatch::Line, colours::of_kind(kind), text);
            }
        }
    }
}
