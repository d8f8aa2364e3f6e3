//! The few lines that can change with every frame: the selection, skeletons and the tape.

use super::outlines::{Line, Pen};
use super::{Scene, colours};
use crate::level::{Object, Shape};
use crate::view::Layer;

impl Scene<'_> {
    pub fn mark_lines(&self) -> Vec<Line> {
        let mut lines = self.extras.map(|extras| extras.lines.clone()).unwrap_or_default();
        if let Some(model) = self.previewed_model().or(self.level.lumps.class_kind.map(|_| 0)) {
            if let Some((object, _)) = self.level.lone_instance(model)
                && self.view.layers.has(Layer::Skeletons)
            {
                self.skeleton(&object, &mut lines);
            }
            return lines;
        }
        self.selection(&mut lines);

        let camera = self.view.camera;
        let mut pen = Pen { behind: 1.0, ..Pen::bold(&mut lines, colours::TAPE) };
        pen.path(&self.view.tape, false);
        for &point in &self.view.tape {
            pen.diamond(point, camera.half_height_at(point.distance(camera.eye)) / 70.0);
        }
        lines
    }

    fn selection(&self, lines: &mut Vec<Line>) {
        for object in self.selected().map(|ordinal| self.current(&self.level.objects[ordinal])) {
            if object.shape != Shape::Mesh {
                Pen::bold(lines, colours::SELECTION).object(self.level, &object);
                continue;
            }
            if self.view.layers.has(Layer::Skeletons) && !self.is_culled(&object) {
                self.skeleton(&object, lines);
            }
        }
        for &id in &self.view.selection {
            for corners in super::surfaces::triangles_of(self.level, id) {
                Pen::bold(lines, colours::SELECTION).path(&corners, true);
            }
        }
    }

    fn skeleton(&self, object: &Object, lines: &mut Vec<Line>) {
        let Some(model) = self.level.mesh_model(object) else { return };
        let Some(rig) = &model.rig else { return };
        let pose = self.pose(model, self.plays_solo(object));
        let position = |joint| Some(object.matrix.transform_point3(model.joint_position(joint, pose.as_deref())?));
        let mut pen = Pen { behind: 1.0, ..Pen::new(lines, colours::HOVER) };
        for (index, joint) in rig.skeleton.joints.iter().enumerate() {
            let Some(here) = position(index) else { continue };
            pen.diamond(here, object.bounds.radius() / 60.0);
            if let Some(parent) = joint.parent.and_then(position) {
                pen.line(parent, here);
            }
        }
    }
}
