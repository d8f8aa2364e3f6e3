//! The program itself, on an X server of its own. What it did is read from its title and its screenshots.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use racview::Game;
use racview::internal::view::saved::SavedView;
use racview::internal::view::{Switch, View};

use crate::common::{disc_file, eventually};

struct Running(Child);

impl Running {
    fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    pictures: PathBuf,
    _server: Running,
}

impl Desktop {
    /// Starts an X server, and writes settings for a window that fills it.
    fn start(folder: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1000x600x24 -nolisten tcp -noreset".split(' ')).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("scripts/test installs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let settings = serde_json::json!({
            "version": 1, "has_been_welcomed": true, "window_size": [1000, 600], "screenshot_folder": folder,
            "style": { "anti_aliasing": "off" },
        });
        std::fs::write(folder.join("settings.json"), settings.to_string()).unwrap();
        Self { display: format!(":{number}"), pictures: folder.to_owned(), _server: server }
    }

    fn start_racview(&self) -> Running {
        let mut program = Command::new(env!("CARGO_BIN_EXE_racview"));
        program.current_dir(&self.pictures).env("DISPLAY", &self.display).env("RACVIEW_CONFIG_DIR", &self.pictures);
        let program = Running(program.env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        eventually("the window", || Some(self.xdotool("search --name racview")).filter(|found| !found.is_empty()));
        program
    }

    /// The leftmost column of the screen with the main button's colour. Looking sends the window no input.
    fn left_of_the_main_button(&self) -> Option<usize> {
        const ACCENT: [u8; 3] = [247, 172, 56];
        let mut grab = Command::new("ffmpeg");
        grab.args(["-f", "x11grab", "-i", &self.display]).args("-frames:v 1 -f rawvideo -pix_fmt rgb24 -".split(' '));
        let screen = grab.output().expect("scripts/test installs ffmpeg").stdout;
        screen.chunks(3).enumerate().filter(|(_, pixel)| *pixel == ACCENT).map(|(index, _)| index % 1000).min()
    }

    fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(line.split(' ')).output();
        String::from_utf8(output.expect("scripts/test installs xdotool").stdout).unwrap().trim().to_owned()
    }

    /// Input is lost while the window is still starting, so it is sent again until the title changes.
    fn until_titled(&self, title: &str, input: &str) {
        eventually(title, || {
            self.xdotool("search --name racview windowmove 0 0 windowfocus");
            for line in input.split(';') {
                self.xdotool(line);
            }
            let sent = Instant::now();
            let is_titled = || self.xdotool("search --name racview getwindowname").contains(title);
            while !is_titled() && sent.elapsed() < Duration::from_secs(8) {
                std::thread::sleep(Duration::from_millis(100));
            }
            is_titled().then_some(())
        });
    }

    fn screenshot(&self) -> (View, PathBuf) {
        let all = || {
            let files = self.pictures.read_dir().unwrap().map(|file| file.unwrap().path());
            files.filter(|path| path.extension().is_some_and(|ending| ending == "png")).collect::<Vec<_>>()
        };
        let before = all();
        self.xdotool("key F12");
        let path = eventually("a screenshot", || all().into_iter().find(|path| !before.contains(path)));
        (SavedView::read(&path).unwrap().value.view, path)
    }

    /// Sends input until a screenshot shows that it has had its effect. How long a frame takes plays no part.
    fn after(&self, input: &str, has_happened: impl Fn(&View) -> bool) -> View {
        eventually(input, || {
            self.xdotool(input);
            Some(self.screenshot().0).filter(&has_happened)
        })
    }
}

#[test]
fn a_user_opens_a_disc_changes_level_flies_toggles_occlusion_clicks_and_takes_a_screenshot() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path());
    disc_file(Game::Rac1, folder.path());
    let mut program = desktop.start_racview();

    desktop.until_titled("level 0", "key Escape sleep 1 key ctrl+l sleep 1.5;type rac1.iso;key Return");
    desktop.until_titled(
        "level 1",
        "key Escape sleep 1 key ctrl+k sleep 1.5;type --delay 80 level;key space 1 sleep 1.5 key Return",
    );

    let start = desktop.screenshot().0.camera;
    let flown = desktop.after("keydown w sleep 0.4 keyup w", |view| view.camera.eye != start.eye).camera;
    assert!((flown.eye - start.eye).normalize().dot(start.forward()) > 0.99);
    let drag = "mousemove 450 300 sleep 0.2 mousedown 3 mousemove 480 330 mouseup 3";
    let turned = desktop.after(drag, |view| view.camera.forward().distance(start.forward()) > 0.05).camera;
    assert!(turned.forward().dot(start.right()) > 0.0);
    assert!(turned.forward().z < start.forward().z);
    // Both keys arrive in one frame, as they do when frames are slow, and only the first has Ctrl.
    program.signal("STOP");
    desktop.xdotool("key ctrl+c o");
    program.signal("CONT");
    desktop.after("sleep 0", |view| view.occlusion.mode == Switch::Off);
    // A screenshot leaves the selection out, so hiding it is what shows.
    let view = desktop.after("key h mousemove 460 330 sleep 0.3 click 1", |view| !view.hidden.is_empty());
    assert!(view.hidden.first().unwrap().kind.is_scenery());

    let picture = image::open(desktop.screenshot().1).unwrap().into_rgb8();
    assert!(picture.width() < 600, "the panels are left out");
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 1000, "it shows a level");
    desktop.xdotool("key Escape");
    desktop.screenshot();
    desktop.xdotool("key r");
    let before = desktop.screenshot().0.camera;
    // The orbit reads the mouse's own motion, which only a relative move has.
    let drag =
        format!("mousemove 450 300 sleep 0.3 mousedown 3{} mouseup 3", " sleep 0.3 mousemove_relative 12 0".repeat(5));
    let orbited = desktop.after(&drag, |view| view.camera.eye.distance(before.eye) > 0.1).camera;
    assert!(orbited.look_at.distance(before.look_at) < 0.01);
    assert!((orbited.distance() - before.distance()).abs() < 0.01);
    assert!(desktop.xdotool("search --name racview getwindowname").contains("rac1.iso"));

    desktop.xdotool("key ctrl+q");
    assert!(eventually("it to quit", || program.0.try_wait().unwrap()).success());
}

#[test]
fn a_resized_window_is_laid_out_anew_without_any_input() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path());
    let _program = desktop.start_racview();
    let before = eventually("the start page", || desktop.left_of_the_main_button());
    // The pause lets the window come to rest, after which only the new size can wake it.
    desktop.xdotool("search --name racview sleep 2 windowsize 800 500");
    eventually("the page to be centred again", || desktop.left_of_the_main_button().filter(|&left| left < before));
}
