//! The window: its panels clicked through without a display, and the real thing under Xvfb.

mod finding;
#[cfg(unix)]
mod game;
mod keys;
mod looking;
mod pictures;
mod problems;
#[cfg(target_os = "linux")]
mod real;
mod shell;
mod study;
mod wipe;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::{App, Resource, World};
use bevy::time::TimeUpdateStrategy;
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::level::Level;
use racview::internal::view::rules::Scene;
use racview::internal::view::{Camera, View};
use racview::internal::viewer::camera::Navigate;
use racview::internal::viewer::command::{Command, ViewerState, send};
use racview::internal::viewer::jobs::Jobs;
use racview::internal::viewer::levels::Open;
use racview::internal::viewer::settings::{Settings, change_settings};
use racview::internal::viewer::shell::layout::show;
use racview::internal::viewer::shell::notices::Notices;
use racview::internal::viewer::viewport::{Viewport, change_view};
use racview::internal::viewer::{Start, app_without_window};
use racview::stage::CurrentLevel;
use tempfile::TempDir;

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

/// A window in the halls, with a settings folder of its own.
fn in_the_halls(level: &racview_pack::Level) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Window::in_the_halls(folder.path(), level), folder)
}

fn with_disc(game: Game, level: u32) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Window::with_disc(folder.path(), game, level), folder)
}

/// racview's very first start.
fn first_start() -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::cold(folder.path());
    window.edit_settings(|settings| settings.screenshot_folder = Some(folder.path().join("pictures")));
    (window, folder)
}

/// In the order in which each level's were taken.
fn screenshots(folder: &TempDir) -> Vec<PathBuf> {
    let mut all: Vec<_> = folder.path().join("pictures").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    all.sort();
    all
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
        let mut app = app_without_window(start).unwrap();
        // The window's time goes by frames, however slow the machine is.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        let mut window = Self { harness: builder.build_ui_state(frame, app), clipboard: String::new() };
        window.settle();
        window
    }

    /// As it starts with no argument.
    fn cold(folder: &Path) -> Self {
        Self::start(Start { folder: Some(folder.to_owned()), ..Start::default() }, 1.0)
    }

    /// For a user who has been here before.
    fn new(folder: &Path, pixels_per_point: f32) -> Self {
        let welcome = |settings: &mut Settings| {
            settings.has_been_welcomed = true;
            settings.screenshot_folder = Some(folder.join("pictures"));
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
        self.world().resource()
    }

    fn world(&self) -> &World {
        self.harness.state().world()
    }

    fn view(&self) -> &View {
        self.world().view()
    }

    fn level(&self) -> &Level {
        self.world().level().unwrap()
    }

    fn scene(&self) -> Scene<'_> {
        self.world().scene().unwrap()
    }

    /// The errors and warnings that are on screen.
    fn complaints(&self) -> Vec<&str> {
        let standing = self.get::<Notices>().all().iter().filter(|notice| notice.is_standing());
        standing.map(|notice| notice.text.as_str()).collect()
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
                let is_busy = !self.get::<Jobs>().is_idle()
                    || self.world().get_resource::<CurrentLevel>().is_some_and(|level| !level.is_spawned());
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

    fn send(&mut self, command: impl Command) {
        send(self.harness.state_mut().world_mut(), command);
        self.settle();
    }

    fn open(&mut self, path: &Path) {
        self.send(Open::Path(path.to_owned()));
    }

    fn edit_view(&mut self, edit: impl FnOnce(&mut View)) {
        change_view(self.harness.state_mut().world_mut(), edit);
        self.settle();
    }

    fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        change_settings(self.harness.state_mut().world_mut(), edit);
        self.settle();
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
        let rank = |node: &egui_kittest::Node| {
            let node = node.accesskit_node();
            (node.role() != Role::Label, node.label().as_deref() == Some(start))
        };
        let Some(best) = found.max_by_key(rank) else { panic!("no {start:?} among {:?}", self.labels()) };
        best
    }

    fn labels(&self) -> Vec<String> {
        let all = self.harness.query_all_by_label_contains("");
        all.filter_map(|node| node.accesskit_node().label().or_else(|| node.accesskit_node().value())).collect()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "no {text:?} among {:?}", self.labels());
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn ctrl(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    /// Types into the palette, and takes its first answer.
    fn ask(&mut self, text: &str) {
        self.ctrl(Key::K);
        self.enter(text);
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
        self.settle();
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
