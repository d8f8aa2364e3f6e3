//! The window: its panels clicked through without a display, and the real thing under Xvfb.

mod panels;
#[cfg(target_os = "linux")]
mod real;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;
use racview::viewer::Session;
use racview::viewer::panels::Panels;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

struct Window(Harness<'static, (Session, Panels)>);

impl Window {
    /// Tall enough that nothing needs scrolling.
    fn new(settings: &Path, pixels_per_point: f32) -> Self {
        let mut session = Session::new(crate::render::gpu(), Some(settings.to_owned()));
        session.settings.has_been_welcomed = true;
        let frame = |ui: &mut egui::Ui, (session, panels): &mut (Session, Panels)| {
            session.advance(0.1);
            panels.show(ui, session);
            session.cull();
        };
        let builder = Harness::builder().with_size([1400.0, 1500.0]).with_pixels_per_point(pixels_per_point);
        Self(builder.build_ui_state(frame, (session, Panels::default())))
    }

    fn with_disc(folder: &Path, game: racview::Game, level: u32) -> Self {
        let mut window = Self::new(folder, 1.0);
        window.act(|session| session.open_any(&crate::common::disc_file(game, folder)));
        window.act(|session| session.open_level(level));
        window
    }

    fn session(&self) -> &Session {
        &self.0.state().0
    }

    /// Runs frames until no work is left.
    fn settle(&mut self) {
        self.0.run_steps(2);
        eventually("the work to end", || {
            self.0.step();
            self.session().tasks.is_empty().then_some(())
        });
        self.0.run_steps(2);
    }

    fn act(&mut self, action: impl FnOnce(&mut Session)) {
        action(&mut self.0.state_mut().0);
        self.settle();
    }

    /// The last control whose label starts so, or else the last such text.
    #[track_caller]
    fn find<'a>(&'a self, start: &'a str) -> egui_kittest::Node<'a> {
        let has_it = |node: &egui_kittest::Node| {
            let node = node.accesskit_node();
            node.label().or_else(|| node.value()).is_some_and(|label| label.starts_with(start))
        };
        let found = self.0.query_all_by_label_contains(start).filter(has_it);
        found.max_by_key(|node| node.accesskit_node().role() != Role::Label).unwrap_or_else(|| panic!("no {start}"))
    }

    #[track_caller]
    fn click(&mut self, start: &str) {
        self.find(start).click();
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the field that has the keyboard, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    fn fill(&mut self, hint: &str, text: &str) {
        let mut fields = self.0.query_all_by_role(Role::TextInput);
        fields
            .rfind(|field| field.accesskit_node().data().placeholder() == Some(hint))
            .unwrap_or_else(|| panic!("no {hint}"))
            .focus();
        drop(fields);
        self.0.run_steps(2);
        self.enter(text);
    }

    fn click_at(&mut self, point: Vec3) {
        let (rect, camera) = (self.session().viewport.rect, self.session().view.camera);
        let pixel = camera.project(point, <[f32; 2]>::from(rect.size()).into()).unwrap();
        let pos = rect.min + egui::vec2(pixel.x, pixel.y);
        self.0.event(egui::Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.0.event(egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }
}
