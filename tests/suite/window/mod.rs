//! The window: its panels clicked through without a display, and the real thing under Xvfb.

mod faults;
#[cfg(unix)]
mod game;
mod jobs;
mod keys;
mod panels;
#[cfg(target_os = "linux")]
mod real;
mod study;

use std::path::Path;

use bevy::prelude::{App, Event, Resource};
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Vec3, vec3};
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, View};
use racview::internal::viewer::commands::{EditView, Navigate, Open, send};
use racview::internal::viewer::jobs::Jobs;
use racview::internal::viewer::levels::loading::Opened;
use racview::internal::viewer::settings::preferences::Preferences;
use racview::internal::viewer::settings::stored::Settings;
use racview::internal::viewer::shell::layout::show;
use racview::internal::viewer::shell::notices::Notices;
use racview::internal::viewer::viewport::size::Viewport;
use racview::internal::viewer::{Start, app_without_window};
use racview::stage::LevelView;
use racview::{Game, Level};
use racview_pack;

use crate::analysis::walls::Hall;
use crate::common::eventually;

struct Window {
    harness: Harness<'static, App>,
    /// The last text that was copied.
    clipboard: String,
}

fn the_crate() -> Vec3 {
    Hall::Solid.centre() + vec3(-4.0, 0.0, -3.0)
}

impl Window {
    /// Tall enough that nothing needs scrolling.
    fn start(start: Start, pixels_per_point: f32) -> Self {
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            show(ui, app.world_mut());
            app.update();
        };
        let builder =
            Harness::builder().with_size([1400.0, 2000.0]).with_pixels_per_point(pixels_per_point).with_max_steps(1000);
        let mut window = Self {
            harness: builder.build_ui_state(frame, app_without_window(start).unwrap()),
            clipboard: String::new(),
        };
        window.settle();
        window
    }

    /// For a user who has been here before.
    fn new(folder: &Path, pixels_per_point: f32) -> Self {
        let welcome = |settings: &mut Settings| {
            (settings.has_been_welcomed, settings.screenshot_folder) = (true, Some(folder.join("pictures")));
            Ok(())
        };
        racview::internal::platform::store::update(folder, welcome).unwrap();
        Self::start(Start { folder: Some(folder.to_owned()), ..Start::default() }, pixels_per_point)
    }

    fn with_disc(folder: &Path, game: Game, level: u32) -> Self {
        let mut window = Self::new(folder, 1.0);
        window.open(&crate::common::disc_file(game, folder));
        window.send(Open::Level(level));
        window
    }

    /// The level becomes `level.iso`.
    fn with_level(folder: &Path, level: &racview_pack::Level) -> Self {
        let mut window = Self::new(folder, 1.0);
        window.open_level(folder, level);
        window
    }

    /// In the first hall's front room, facing its crate.
    fn in_the_halls(folder: &Path, level: &racview_pack::Level) -> Self {
        let mut window = Self::with_level(folder, level);
        window.face_the_crate();
        window
    }

    fn open_level(&mut self, folder: &Path, level: &racview_pack::Level) {
        let (path, image) = (folder.join("level.iso"), level.image(Game::Rac4).unwrap());
        std::fs::write(&path, image).unwrap();
        self.open(&path);
    }

    fn face_the_crate(&mut self) {
        self.look(Hall::Solid.centre() + vec3(-7.0, 1.0, -1.0), the_crate());
    }

    fn look(&mut self, eye: Vec3, at: Vec3) {
        self.send(Navigate::Show(View { camera: Camera::new(eye, at), ..self.view().clone() }.into()));
    }

    fn get<R: Resource>(&self) -> &R {
        self.harness.state().world().resource()
    }

    fn view(&self) -> &View {
        &self.get::<LevelView>().0
    }

    fn level(&self) -> &Level {
        self.get::<Opened>().level().unwrap()
    }

    fn scene(&self) -> Scene<'_> {
        Scene::new(self.get::<Opened>().loaded().unwrap(), self.view())
    }

    fn notices(&self) -> Vec<&str> {
        self.get::<Notices>().standing().iter().map(|notice| notice.text.as_str()).collect()
    }

    fn step(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
    }

    /// Runs frames until no work has been left for a few.
    fn settle(&mut self) {
        let mut quiet_frames = 0;
        while quiet_frames < 4 {
            eventually("the work to end", || {
                self.step();
                let is_busy = self.get::<Jobs>().running().next().is_some();
                quiet_frames = if is_busy { 0 } else { quiet_frames + 1 };
                (!is_busy).then_some(())
            });
        }
    }

    fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        eventually(what, || {
            self.step();
            is_so(self).then_some(())
        });
        self.settle();
    }

    fn send<E: Event>(&mut self, command: E)
    where
        for<'a> E::Trigger<'a>: Default,
    {
        send(self.harness.state_mut().world_mut(), command);
        self.settle();
    }

    fn open(&mut self, path: &Path) {
        self.send(Open::Path(path.to_owned()));
    }

    fn edit_view(&mut self, edit: impl FnOnce(&mut View)) {
        let mut view = self.view().clone();
        edit(&mut view);
        self.send(EditView(view));
    }

    fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        self.send(self.get::<Preferences>().changed(edit));
    }

    /// A tab of the right panel, whose name a toolbar's button may have too.
    fn tab(&mut self, tab: racview::internal::viewer::settings::stored::RightTab) {
        self.edit_settings(|settings| settings.right_tab = tab);
    }

    fn enter_path(&mut self, path: impl AsRef<Path>) {
        self.enter(path.as_ref().to_str().unwrap());
    }

    /// The last control whose label starts so, or else the last such text.
    #[track_caller]
    fn find<'a>(&'a self, start: &'a str) -> egui_kittest::Node<'a> {
        let has_it = |node: &egui_kittest::Node| {
            let node = node.accesskit_node();
            node.label().or_else(|| node.value()).is_some_and(|label| label.starts_with(start))
        };
        let found = self.harness.query_all_by_label_contains(start).filter(has_it);
        found.max_by_key(|node| node.accesskit_node().role() != Role::Label).unwrap_or_else(|| panic!("no {start}"))
    }

    #[track_caller]
    fn click(&mut self, start: &str) {
        self.find(start).click();
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the field that has the keyboard, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    fn fill(&mut self, hint: &str, text: &str) {
        let mut fields = self.harness.query_all_by_role(Role::TextInput);
        fields
            .rfind(|field| field.accesskit_node().data().placeholder() == Some(hint))
            .unwrap_or_else(|| panic!("no {hint}"))
            .focus();
        drop(fields);
        self.harness.run_steps(2);
        self.enter(text);
    }

    fn click_at(&mut self, point: Vec3) {
        // Longer than a double click takes.
        self.harness.run_steps(2);
        let (rect, camera) = (self.get::<Viewport>().rect, self.view().camera);
        let pixel = camera.project(point, <[f32; 2]>::from(rect.size()).into()).unwrap();
        let pos = rect.min + egui::vec2(pixel.x, pixel.y);
        self.harness.event(egui::Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.harness.event(egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }
}
