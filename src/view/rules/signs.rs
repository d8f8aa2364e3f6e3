//! What explains a frozen mask in the picture: the game's camera as a cone, and the line of sight to the selection.
//!
//! Signs keep their size on screen and show through everything. A dark rim lets them read on any background.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Scene;
use super::colours::{self, Rgb};
use super::outlines::{Line, Pen};
use super::surfaces::FaceVertex;
use crate::level::sight_line::SightLine;
use crate::view::{Camera, Layer};

/// The cone's length, as a share of half the picture's height.
const CONE_LENGTH: f32 = 0.26;
/// Half the width and half the height of the cone's far end, for a length of 1. It has the shape of a television.
const CONE_SPREAD: Vec2 = Vec2::new(0.6, 0.45);
/// The radius of a sign's dot, as a share of half the picture's height.
const DOT_RADIUS: f32 = 0.02;
/// From nearer than this, the signs would only be in the way of the game's own view.
const MIN_DISTANCE: f32 = 3.0;
/// The dashes of the line beyond the point where it is blocked.
const DASHES: u8 = 14;

/// Lines and faces that are drawn over everything, and the words that go beside them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signs {
    pub lines: Vec<Line>,
    pub faces: Vec<FaceVertex>,
    pub captions: Vec<Caption>,
    /// The points that the signs reach to, which labels should leave free.
    pub cone_corners: Vec<Vec3>,
}

/// Words that belong to a point of the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub point: Vec3,
    pub text: String,
}

impl Scene<'_> {
    /// The frozen position, if the view shows it.
    fn shown_frozen_position(&self) -> Option<Vec3> {
        let view = self.view;
        let frozen = view.occlusion.frozen_at?;
        let is_shown = view.layers.has(Layer::Markers)
            && view.previewed_class.is_none()
            && frozen.distance(view.camera.eye) > MIN_DISTANCE;
        is_shown.then_some(frozen)
    }

    /// The game's camera, if the view shows it as a cone.
    pub fn shown_game_camera(&self) -> Option<Camera> {
        Some(Camera::new(self.shown_frozen_position()?, self.view.occlusion.frozen_look_at?))
    }

    /// The line from the frozen position to the one selected object, if the view shows it.
    pub fn shown_sight_line(&self) -> Option<SightLine> {
        let eye = self.shown_frozen_position()?;
        let id = *self.view.selection.first()?;
        if self.view.selection.len() > 1 || !id.kind.is_scenery() || !self.view.layers.has(Layer::SightLine) {
            return None;
        }
        Some(self.loaded.sight_line(eye, self.level.ordinal_of(id)?))
    }

    pub fn signs(&self) -> Signs {
        let mut painter = Painter { signs: Signs::default(), camera: self.view.camera };
        if let Some(game_camera) = self.shown_game_camera() {
            painter.cone(game_camera);
        } else if let Some(frozen) = self.shown_frozen_position() {
            // It faces no way, so it has no cone.
            let mut pen = Pen::bold(&mut painter.signs.lines, colours::CELL);
            pen.diamond(frozen, 0.7);
            pen.line(frozen, frozen + Vec3::Z * 5.0);
        }
        if let Some(line) = self.shown_sight_line() {
            let is_hole = self.selected().any(|ordinal| self.is_hole(&self.level.objects[ordinal], &line));
            painter.sight_line(&line, is_hole);
        }
        painter.signs
    }
}

struct Painter {
    signs: Signs,
    /// The one that takes the picture.
    camera: Camera,
}

impl Painter {
    fn cone(&mut self, game_camera: Camera) {
        let apex = game_camera.eye;
        let length = CONE_LENGTH * self.half_height_at(apex);
        let across = game_camera.right() * CONE_SPREAD.x;
        let up = game_camera.up() * CONE_SPREAD.y;
        let corners = [-across - up, across - up, across + up, up - across]
            .map(|offset| apex + (game_camera.forward() + offset) * length);
        let mut edges = Vec::new();
        for (number, &corner) in corners.iter().enumerate() {
            let next = corners[(number + 1) % corners.len()];
            edges.extend([[apex, corner], [corner, next]]);
            self.triangle([apex, corner, next], colours::with_alpha(colours::WHITE, 40));
        }
        self.rimmed_lines(&edges);
        self.dot(apex, colours::GAME_CAMERA);
        self.signs.cone_corners = corners.to_vec();
        self.signs.captions.push(Caption { point: apex, text: "Game camera".to_owned() });
    }

    fn sight_line(&mut self, line: &SightLine, is_hole: bool) {
        let end = line.blocked_at.unwrap_or(line.target);
        let mut pieces = vec![[line.eye, end]];
        let along = |step: u8| end.lerp(line.target, f32::from(step) / f32::from(2 * DASHES));
        if !line.is_in_sight() {
            pieces.extend((0..DASHES).map(|dash| [along(2 * dash + 1), along(2 * dash + 2)]));
        }
        self.rimmed_lines(&pieces);
        let (colour, text) = match line.blockers.first() {
            Some(blocker) if !line.is_in_sight() => (colours::BLOCKED, format!("In the way: {}", blocker.id)),
            _ if is_hole => (colours::BLOCKED, "In sight, yet culled: a hole".to_owned()),
            _ => (colours::DRAWN, "In sight".to_owned()),
        };
        self.dot(end, colour);
        self.signs.captions.push(Caption { point: end, text });
    }

    fn half_height_at(&self, point: Vec3) -> f32 {
        self.camera.half_height_at(point.distance(self.camera.eye))
    }

    fn rimmed_lines(&mut self, pieces: &[[Vec3; 2]]) {
        for (colour, width) in [(colours::RIM, 4.4), (colours::WHITE, 2.2)] {
            let mut pen = Pen { width, behind: 1.0, ..Pen::new(&mut self.signs.lines, colour) };
            for &[from, to] in pieces {
                pen.line(self.camera.before_the_cut(from), self.camera.before_the_cut(to));
            }
        }
    }

    fn dot(&mut self, centre: Vec3, colour: Rgb) {
        const SIDES: u8 = 20;
        let camera = self.camera;
        for (colour, scale) in [(colours::RIM, 1.0), (colour, 0.7)] {
            let radius = scale * DOT_RADIUS * self.half_height_at(centre);
            let rim = |side: u8| {
                let way = Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES));
                centre + (camera.right() * way.x + camera.up() * way.y) * radius
            };
            for side in 0..SIDES {
                self.triangle([centre, rim(side), rim(side + 1)], colours::with_alpha(colour, 255));
            }
        }
    }

    fn triangle(&mut self, corners: [Vec3; 3], colour: [u8; 4]) {
        for corner in corners {
            let position = self.camera.before_the_cut(corner);
            self.signs.faces.push(FaceVertex { position, colour, edges: FaceVertex::NO_EDGES });
        }
    }
}
