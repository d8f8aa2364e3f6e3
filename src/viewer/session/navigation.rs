//! Moving the camera by jumps, and choosing objects.

use anyhow::Result;
use glam::Vec3;

use super::{RightTab, Session};
use crate::analysis::Viewpoint;
use crate::level::ObjectId;
use crate::parse;
use crate::scene::place;
use crate::view::saved::SavedView;
use crate::view::{Camera, Chunk, ClassId, Layer, Switch};

const MOST_JUMPS: usize = 200;

impl Session {
    /// Every camera passes through here, so that none outside the limits reaches the GPU.
    pub fn move_camera(&mut self, camera: Camera) {
        if camera.is_placed() && camera.check().is_ok() {
            self.view.camera = camera;
        }
    }

    /// A move that can be retraced.
    pub fn jump(&mut self, camera: Camera) {
        if let Some(stage) = self.stage.as_mut().filter(|_| camera != self.view.camera) {
            stage.back.drain(..stage.back.len().saturating_sub(MOST_JUMPS));
            stage.back.push(self.view.camera);
            stage.forward.clear();
        }
        self.move_camera(camera);
    }

    pub fn retrace(&mut self, is_back: bool) {
        let Some(stage) = &mut self.stage else { return };
        let (from, to) =
            if is_back { (&mut stage.back, &mut stage.forward) } else { (&mut stage.forward, &mut stage.back) };
        if let Some(camera) = from.pop() {
            to.push(std::mem::replace(&mut self.view.camera, camera));
        }
    }

    pub fn stand_at(&mut self, eye: Vec3) {
        self.leave_specimen();
        self.is_orbiting = false;
        self.jump(self.view.camera.moved(eye - self.view.camera.eye));
    }

    /// Sees from there what the game would.
    pub fn visit(&mut self, viewpoint: Viewpoint) {
        self.leave_specimen();
        self.jump(Camera { fov: self.view.camera.fov, ..Camera::new(viewpoint.eye, viewpoint.look_at) });
        (self.view.occlusion.frozen_at, self.is_orbiting) = (None, false);
    }

    pub fn go_to_start(&mut self) {
        self.leave_specimen();
        let (Some(loaded), Some(disc)) = (self.loaded(), &self.disc) else { return };
        let lens = Camera { fov: self.view.camera.fov, ..Camera::default() };
        let toured = Some(disc.tour.first_camera(loaded.level.number(), lens)).filter(Camera::is_placed);
        self.jump(toured.unwrap_or_else(|| place::start(&loaded.level, lens, self.viewport.aspect())));
        self.is_orbiting = loaded.level.lumps.class_kind.is_some();
    }

    pub fn toggle_map(&mut self) {
        self.leave_specimen();
        let (Some(stage), camera) = (&mut self.stage, self.view.camera) else { return };
        let occlusion = &mut self.view.occlusion;
        if camera.ortho.is_none() {
            // A map's eye is in no meaningful cell, but what a frozen one shows is worth seeing from above.
            stage.map_paused_occlusion = occlusion.mode.is_on() && occlusion.frozen_at.is_none();
            occlusion.mode = (occlusion.mode.is_on() && !stage.map_paused_occlusion).into();
            let map = place::map(&stage.loaded.level, None, self.viewport.aspect());
            return self.jump(Camera { fov: camera.fov, ..map });
        }
        if std::mem::take(&mut stage.map_paused_occlusion) {
            occlusion.mode = Switch::On;
        }
        match stage.back.iter().rfind(|earlier| earlier.ortho.is_none()) {
            Some(&earlier) => self.jump(earlier),
            None => self.go_to_start(),
        }
    }

    /// A position, or a view as "Copy view" gives it.
    pub fn go_to_text(&mut self, text: &str) -> Result<()> {
        if text.trim_start().starts_with('{') {
            return self.show_saved(&SavedView::parse(text)?);
        }
        self.stand_at(parse::position(text)?);
        Ok(())
    }

    pub fn toggle_occlusion(&mut self) {
        self.view.occlusion.mode = (!self.view.occlusion.mode.is_on()).into();
    }

    pub fn toggle_freeze(&mut self) {
        let occlusion = &mut self.view.occlusion;
        let was_frozen = occlusion.frozen_at.is_some() && occlusion.mode.is_on();
        (occlusion.mode, occlusion.frozen_at) = (Switch::On, (!was_frozen).then_some(self.view.camera.eye));
    }

    /// `is_added` keeps the rest of the selection, and takes this out if it was in it.
    pub fn select(&mut self, id: ObjectId, is_added: bool) {
        self.leave_specimen();
        if !is_added {
            self.view.selection.clear();
        }
        if !self.view.selection.remove(&id) {
            self.view.selection.insert(id);
        }
        if matches!(self.settings.right_tab, RightTab::Occlusion | RightTab::Level) {
            self.settings.right_tab = RightTab::Inspector;
        }
    }

    /// Adds every instance of the selected objects' classes.
    pub fn select_class(&mut self) {
        let Some(loaded) = self.loaded() else { return };
        let class_of = |id: ObjectId| Some((id.kind, loaded.level.object(id)?.class?));
        let classes: std::collections::HashSet<_> = self.view.selection.iter().filter_map(|&id| class_of(id)).collect();
        let ids = loaded.level.objects.iter().map(|object| object.id);
        self.view.selection.extend(ids.filter(|&id| class_of(id).is_some_and(|class| classes.contains(&class))));
    }

    /// Frames the selection and orbits it, showing whatever layer or chunk it is on.
    pub fn frame_selection(&mut self) {
        let Some(loaded) = self.loaded() else { return };
        let Some(bounds) = place::bounds_of(&loaded.level, &self.view.selection) else { return };
        self.leave_specimen();
        let rays = loaded.lookups.rays(&loaded.level);
        self.jump(place::close_up(&loaded.level, rays, bounds, self.view.camera, self.viewport.aspect()));
        self.is_orbiting = true;
        for &id in &self.view.selection {
            self.view.layers.set(Layer::of(id.kind), true);
            self.view.hidden.remove(&id);
            if !self.view.isolated.is_empty() {
                self.view.isolated.insert(id);
            }
        }
        if matches!(self.view.chunk, Chunk::Only(_)) {
            self.view.chunk = Chunk::Follow;
        }
    }

    pub fn go_to_object(&mut self, id: ObjectId) {
        self.select(id, false);
        self.frame_selection();
    }

    pub fn hide_selection(&mut self) {
        self.view.hidden.append(&mut self.view.selection);
    }

    pub fn show_all(&mut self) {
        (self.view.hidden, self.view.isolated) = Default::default();
    }

    /// Isolating the same again ends it.
    pub fn isolate_selection(&mut self) {
        let Some(scene) = self.scene() else { return };
        let chosen = scene.selected().map(|place| scene.level.objects[place].id).collect();
        self.view.isolated = if self.view.isolated == chosen { Default::default() } else { chosen };
    }

    /// Shows one class alone, in place of the level.
    pub fn show_specimen(&mut self, class: ClassId) {
        let Some(stage) = &mut self.stage else { return };
        let Some(model) = class.find(&stage.loaded.level) else { return };
        stage.left_at.get_or_insert(self.view.camera);
        let lens = Camera { ortho: None, ..self.view.camera };
        let camera = place::portrait(&stage.loaded.level, model, lens, self.viewport.aspect());
        (self.view.specimen, self.view.solo, self.is_orbiting) = (Some(class), None, true);
        self.settings.right_tab = RightTab::Inspector;
        self.move_camera(camera);
    }

    pub fn leave_specimen(&mut self) {
        if self.view.specimen.take().is_some() {
            (self.view.solo, self.is_orbiting) = (None, false);
            match self.stage.as_mut().and_then(|stage| stage.left_at.take()) {
                Some(camera) => self.move_camera(camera),
                None => self.go_to_start(),
            }
        }
    }
}
