//! Lines for whatever has no mesh. The same lines are drawn and clicked.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::Scene;
use super::colours::{self, Rgb};
pub use super::line::Line;
use crate::format::mesh::Bounds;
use crate::level::flaws::Flaw;
use crate::level::{Kind, Level, Object, Shape};
use crate::view::Layer;

/// Adds lines of one colour and width to a list.
pub struct Pen<'a> {
    pub lines: &'a mut Vec<Line>,
    pub colour: Rgb,
    pub width: f32,
    pub behind: f32,
}

impl<'a> Pen<'a> {
    pub fn new(lines: &'a mut Vec<Line>, colour: Rgb) -> Self {
        Self { lines, colour, width: 1.6, behind: 0.22 }
    }

    /// For what must not be missed.
    pub fn bold(lines: &'a mut Vec<Line>, colour: Rgb) -> Self {
        Self { lines, colour, width: 2.6, behind: 0.7 }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3) {
        let colour = colours::with_alpha(self.colour, 255);
        self.lines.push(Line { from, to, colour, width: self.width, behind: self.behind });
    }

    pub fn path(&mut self, points: &[Vec3], is_closed: bool) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1]);
        }
        if let (true, [first, .., last]) = (is_closed, points) {
            self.line(*last, *first);
        }
    }

    /// The unit cube from -1 to 1, placed.
    pub fn cuboid(&mut self, matrix: Affine3A) {
        let corner = |i: u8| matrix.transform_point3([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }).into());
        for (i, bit) in (0..8).flat_map(|i| [(i, 1), (i, 2), (i, 4)]).filter(|(i, bit)| i & bit == 0) {
            self.line(corner(i), corner(i | bit));
        }
    }

    pub fn bounds(&mut self, bounds: Bounds) {
        if !bounds.is_empty() {
            self.cuboid(Affine3A::from_translation(bounds.centre()) * Affine3A::from_scale(bounds.size() / 2.0));
        }
    }

    pub fn ring(&mut self, sides: u8, place: impl Fn(Vec2) -> Vec3) {
        let points: Vec<_> =
            (0..sides).map(|i| place(Vec2::from_angle(TAU * f32::from(i) / f32::from(sides)))).collect();
        self.path(&points, true);
    }

    /// Three rings. With four sides they make a diamond.
    pub fn ball(&mut self, sides: u8, matrix: Affine3A) {
        self.ring(sides, |at| matrix.transform_point3(Vec3::new(at.x, at.y, 0.0)));
        self.ring(sides, |at| matrix.transform_point3(Vec3::new(at.x, 0.0, at.y)));
        self.ring(sides, |at| matrix.transform_point3(Vec3::new(0.0, at.x, at.y)));
    }

    pub fn diamond(&mut self, centre: Vec3, radius: f32) {
        self.ball(4, Affine3A::from_translation(centre) * Affine3A::from_scale(Vec3::splat(radius)));
    }

    /// `size` squares each way, between -1 and 1 in X and Y.
    pub fn lattice(&mut self, matrix: Affine3A, size: u8) {
        for along in (0..=size).map(|step| 2.0 * f32::from(step) / f32::from(size) - 1.0) {
            let point = |x, y| matrix.transform_point3(Vec3::new(x, y, 0.0));
            self.line(point(along, -1.0), point(along, 1.0));
            self.line(point(-1.0, along), point(1.0, along));
        }
    }

    /// A diamond, with a nose the way that the object faces.
    pub fn marker(&mut self, object: &Object) {
        let (position, radius) = (object.position(), marker_radius(object));
        self.diamond(position, radius);
        self.line(position, position + Vec3::from(object.matrix.x_axis).normalize_or_zero() * radius * 2.5);
    }

    pub fn object(&mut self, level: &Level, object: &Object) {
        let (matrix, position) = (object.matrix, object.position());
        match &object.shape {
            Shape::Mesh => self.bounds(object.bounds),
            Shape::Marker => self.marker(object),
            Shape::Cuboid => self.cuboid(matrix),
            Shape::Sphere => self.ball(32, matrix),
            Shape::Cylinder => {
                for z in [-1.0, 1.0] {
                    self.ring(32, |at| matrix.transform_point3(at.extend(z)));
                }
                for at in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    self.line(matrix.transform_point3(at.extend(-1.0)), matrix.transform_point3(at.extend(1.0)));
                }
            }
            Shape::Line { points, closed } => {
                self.path(points, *closed);
                if let Some(&start) = points.first() {
                    self.diamond(start, 0.25);
                }
            }
            Shape::Plane => self.lattice(matrix, 16),
            Shape::Members => {
                // Enough to show where a group is, however large it is.
                let members = object.members.iter().filter_map(|&id| level.object(id)).take(64);
                for member in members {
                    self.line(position, member.position());
                }
                self.bounds(object.bounds);
            }
            Shape::Broken => {}
        }
    }
}

pub fn marker_radius(object: &Object) -> f32 {
    if matches!(object.id.kind, Kind::Ship | Kind::LightSet) { 1.2 } else { 0.4 }
}

impl Scene<'_> {
    /// The objects that are on screen as lines.
    pub fn outlined(&self) -> impl Iterator<Item = &Object> {
        self.loaded.unmeshed_objects().filter(|object| self.shows_outline(object))
    }

    pub fn outlines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for object in self.outlined() {
            let colour = if self.is_culled(object) { colours::CULLED } else { colours::of_kind(object.id.kind) };
            let mut pen = Pen::new(&mut lines, colour);
            if object.id.kind.is_scenery() {
                // Markers are on by default, and hundreds of them showing through walls would spoil the game's picture.
                pen.behind = 0.0;
                pen.marker(&self.current(object));
            } else {
                pen.object(self.level, object);
            }
        }
        lines
    }

    /// The collision's flaws that are on screen. There are none until they have been found.
    pub fn shown_flaws(&self) -> impl Iterator<Item = &Flaw> {
        let flaws = if self.view.layers.has(Layer::CollisionFlaws) { self.loaded.ready_flaws() } else { None };
        flaws.unwrap_or_default().iter().filter(|flaw| self.chunk.is_none_or(|chunk| chunk == flaw.chunk))
    }

    pub fn flaw_lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for flaw in self.shown_flaws() {
            let mut pen = Pen::bold(&mut lines, colours::of_flaw(flaw.kind));
            for &[from, to] in &flaw.edges {
                pen.line(from, to);
            }
        }
        lines
    }
}
