//! Lines for whatever has no mesh. The same lines are drawn and clicked.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use super::Scene;
use super::colours::{self, Rgb};
use crate::Level;
use crate::format::mesh::Bounds;
use crate::level::{Kind, Object, Shape};
use crate::view::Layer;

const MOST_BRACKETS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    pub colour: [u8; 4],
    /// In points.
    pub width: f32,
    /// Its opacity where something is in front of it.
    pub behind: f32,
}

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
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1]));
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

    /// The corners of the box around an object's model.
    fn brackets(&mut self, level: &Level, object: &Object) {
        let Some(bounds) = level.mesh_model(object).map(|model| model.bounds) else { return };
        let mut edges = Vec::new();
        Pen::new(&mut edges, self.colour).bounds(bounds);
        for [from, to] in edges.iter().map(|edge| [edge.from, edge.to].map(|end| object.matrix.transform_point3(end))) {
            let reach = ((to - from) * 0.25).clamp_length_max(object.bounds.radius() * 0.15);
            self.line(from, from + reach);
            self.line(to, to - reach);
        }
    }

    fn ring(&mut self, sides: u8, place: impl Fn(Vec2) -> Vec3) {
        let points: Vec<_> =
            (0..sides).map(|i| place(Vec2::from_angle(TAU * f32::from(i) / f32::from(sides)))).collect();
        self.path(&points, true);
    }

    /// Three rings. With four sides they make a diamond.
    fn ball(&mut self, sides: u8, matrix: Affine3A) {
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

    pub fn object(&mut self, level: &Level, object: &Object) {
        let (matrix, position) = (object.matrix, object.position());
        match &object.shape {
            Shape::Mesh => self.bounds(object.bounds),
            Shape::Marker => {
                let radius = marker_radius(object);
                let facing = Vec3::from(matrix.x_axis).normalize_or_zero();
                self.diamond(position, radius);
                self.line(position, position + facing * radius * 2.5);
            }
            Shape::Cuboid => self.cuboid(matrix),
            Shape::Sphere => self.ball(32, matrix),
            Shape::Cylinder => {
                [-1.0, 1.0].into_iter().for_each(|z| self.ring(32, |at| matrix.transform_point3(at.extend(z))));
                for at in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                    self.line(matrix.transform_point3(at.extend(-1.0)), matrix.transform_point3(at.extend(1.0)));
                }
            }
            Shape::Line { points, closed } => {
                self.path(points, *closed);
                points.iter().take(1).for_each(|&start| self.diamond(start, 0.25));
            }
            Shape::Plane => self.lattice(matrix, 16),
            Shape::Members => {
                // Enough to show where a group is, however large it is.
                let members = object.members.iter().filter_map(|&id| level.object(id)).take(64);
                members.for_each(|member| self.line(position, member.position()));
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
    /// The objects on screen that have no mesh, by their places.
    pub fn outlined(&self) -> impl Iterator<Item = usize> {
        let is_outlined = |&place: &usize| {
            self.level.objects[place].shape != Shape::Mesh
                && self.shown.is_seen(self.level, place, self.view.occlusion.culled)
        };
        (0..self.level.objects.len()).filter(is_outlined)
    }

    pub fn outlines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for object in self.outlined().map(|place| &self.level.objects[place]) {
            let colour = if self.shown.is_culled(object) { colours::CULLED } else { colours::of_kind(object.id.kind) };
            let mut pen = Pen::new(&mut lines, colour);
            // Stand-ins are on by default, and hundreds of them showing through walls would spoil the game's picture.
            if object.id.kind.is_scenery() {
                pen.behind = 0.0;
            }
            pen.object(self.level, object);
        }
        lines
    }

    /// The few lines that can change with every frame: the selection, skeletons and the frozen camera.
    pub fn marks(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let shows_skeletons = self.view.layers.has(Layer::Skeletons);
        if let Some(model) = self.specimen().or(self.level.lumps.class_kind.map(|_| 0)) {
            if let Some((object, _)) = self.level.specimen(model).filter(|_| shows_skeletons) {
                self.skeleton(&object, &mut lines);
            }
            return lines;
        }
        for object in self.selected().map(|place| &self.level.objects[place]) {
            if object.shape != Shape::Mesh {
                Pen::bold(&mut lines, colours::SELECTION).object(self.level, object);
                continue;
            }
            // The tint alone is lost in a level of the same colour.
            if self.view.selection.len() <= MOST_BRACKETS {
                Pen { behind: 0.8, ..Pen::new(&mut lines, colours::WHITE) }.brackets(self.level, object);
            }
            if shows_skeletons && !self.shown.is_culled(object) {
                self.skeleton(object, &mut lines);
            }
        }
        for &id in &self.view.selection {
            let triangles = super::surfaces::triangles_of(self.level, id);
            triangles.iter().for_each(|corners| Pen::bold(&mut lines, colours::SELECTION).path(corners, true));
        }
        let frozen = self.view.occlusion.frozen_at.filter(|_| self.view.layers.has(Layer::Markers));
        // From close by it would fill the picture.
        if let Some(frozen) = frozen.filter(|frozen| frozen.distance(self.view.camera.eye) > 3.0) {
            let mut pen = Pen::bold(&mut lines, colours::CELL);
            pen.diamond(frozen, 0.7);
            pen.line(frozen, frozen + Vec3::Z * 5.0);
        }
        lines
    }

    fn skeleton(&self, object: &Object, lines: &mut Vec<Line>) {
        let Some(model) = self.level.mesh_model(object) else { return };
        let Some(rig) = &model.rig else { return };
        let pose = self.pose(model, self.plays_solo(object));
        let bound = |joint: usize| rig.skeleton.joints[joint].inverse_bind.inverse().translation.into();
        let position = |joint: usize| {
            let posed = pose.as_ref().and_then(|pose| pose.joint_positions.get(joint).copied());
            Some(object.matrix.transform_point3(posed.unwrap_or_else(|| bound(joint)))).filter(|at| at.is_finite())
        };
        let mut pen = Pen { behind: 1.0, ..Pen::new(lines, colours::HOVER) };
        for (index, joint) in rig.skeleton.joints.iter().enumerate() {
            let Some(here) = position(index) else { continue };
            pen.diamond(here, object.bounds.radius() / 60.0);
            joint.parent.and_then(position).into_iter().for_each(|parent| pen.line(parent, here));
        }
    }
}
