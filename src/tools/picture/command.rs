//! A view as the command that makes its picture.

use std::fmt::Display;
use std::path::Path;

use glam::Vec3;

use crate::base::choice::Choice;
use crate::disc::Hints;
use crate::view::View;
use crate::view::saved::PictureOptions;

/// The words of the `racview shot` command that draws this picture of `source` into the file `output`.
pub fn shot_words(source: &Path, hints: Hints, view: &View, picture: &PictureOptions, output: &Path) -> Vec<String> {
    let mut words = Flags(vec!["racview".to_owned(), "shot".to_owned(), path_word(source)]);
    words.value("game", hints.game.map(Choice::name));
    words.value("kind", hints.kind.map(Choice::name));
    words.0.extend(to_flags(view, picture));
    words.0.extend(["-o".to_owned(), path_word(output)]);
    words.0
}

/// A path in a form that cannot be taken for a flag.
fn path_word(path: &Path) -> String {
    let word = path.display().to_string();
    if word.starts_with('-') { Path::new(".").join(path).display().to_string() } else { word }
}

/// The flags that make this picture, leaving out whatever is at its default.
pub fn to_flags(view: &View, picture: &PictureOptions) -> Vec<String> {
    let plain = View::default();
    let mut flags = Flags::default();
    flags.value("level", view.level);
    flags.value("mission", view.mission);
    flags.point("eye", Some(view.camera.eye));
    flags.point("look-at", Some(view.camera.look_at));
    flags.value("fov", Some(view.camera.fov).filter(|&fov| fov != plain.camera.fov));
    flags.value("ortho", view.camera.ortho);
    flags.value("class", view.previewed_class);
    flags.list("show", view.layers.iter().filter(|&layer| !plain.layers.has(layer)).map(|layer| layer.name()));
    flags.list("hide", plain.layers.iter().filter(|&layer| !view.layers.has(layer)).map(|layer| layer.name()));
    flags.value("chunk", Some(view.chunk).filter(|&chunk| chunk != plain.chunk));
    flags.value("mission-filter", view.mission_filter);
    flags.list("select", &view.selection);
    flags.list("without", &view.hidden);
    flags.list("isolate", &view.isolated);
    for &point in &view.tape {
        flags.point("measure", Some(point));
    }
    flags.point("fog-from", view.fog_from);
    flags.choice("collision-colours", view.collision.colours);
    flags.value("surface", view.collision.only_surface);
    flags.choice("occlusion", view.occlusion.mode);
    flags.choice("outside", view.occlusion.outside);
    flags.point("freeze", view.occlusion.frozen_at);
    flags.point("freeze-look-at", view.occlusion.frozen_look_at);
    flags.point("came-from", view.occlusion.came_from);
    flags.choice("culled", view.occlusion.culled);
    flags.choice("grid", view.occlusion.grid);
    flags.value("slice", view.occlusion.slice);
    flags.choice("shading", view.style.shading);
    flags.choice("detail", view.style.detail);
    flags.choice("filter", view.style.filter);
    flags.choice("anti-aliasing", view.style.anti_aliasing);
    flags.choice("bangles", view.style.bangles);
    flags.value("time", Some(view.time).filter(|&time| time != 0.0));
    flags.value("sequence", view.solo.map(|solo| solo.sequence));
    flags.value("sequence-time", view.solo.map(|solo| solo.time));
    flags.value("sequence-moby", view.solo.map(|solo| solo.moby));
    flags.value("size", Some(format!("{}x{}", picture.size[0], picture.size[1])));
    flags.value("supersample", Some(picture.supersample).filter(|&samples| samples != 1));
    flags.choice("labels", picture.labels);
    flags.list("mark", &picture.marks);
    flags.value("title", Some(&picture.title).filter(|title| !title.is_empty()));
    flags.switch("trim", picture.trim);
    flags.switch("transparent", picture.transparent);
    flags.switch("compare", picture.compare);
    flags.switch("legend", picture.legend);
    flags.switch("inset", picture.inset);
    for callout in &picture.callouts {
        flags.value("callout", Some(callout));
    }
    flags.choice("typeface", picture.typeface);
    flags.0
}

#[derive(Default)]
struct Flags(Vec<String>);

impl Flags {
    fn value(&mut self, name: &str, value: Option<impl Display>) {
        let Some(value) = value.map(|value| value.to_string()) else { return };
        if value.starts_with('-') {
            // As a word of its own it would be taken for a flag.
            self.0.push(format!("--{name}={value}"));
        } else {
            self.0.extend([format!("--{name}"), value]);
        }
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.0.push(format!("--{name}"));
        }
    }

    fn list(&mut self, name: &str, items: impl IntoIterator<Item: Display>) {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        if !items.is_empty() {
            self.value(name, Some(items.join(",")));
        }
    }

    fn point(&mut self, name: &str, point: Option<Vec3>) {
        self.list(name, point.into_iter().flat_map(|point| point.to_array()));
    }

    fn choice<T: Choice + Default + PartialEq>(&mut self, name: &str, choice: T) {
        self.value(name, (choice != T::default()).then(|| choice.name()));
    }
}

/// The shells that a command can be pasted into.
#[derive(Clone, Copy, PartialEq)]
pub enum Shell {
    Posix,
    /// The command prompt and PowerShell alike.
    Windows,
}

impl Shell {
    /// The shell of the system that racview runs on.
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    /// One line that the shell splits into these words again.
    pub fn command(self, words: &[String]) -> String {
        words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ")
    }

    fn quote(self, word: &str) -> String {
        // PowerShell makes a list of words that a comma joins.
        let plain = if self == Self::Posix { "-_.:/,+" } else { "-_.:/\\+" };
        if !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || plain.contains(letter)) {
            return word.to_owned();
        }
        match self {
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into_owned(),
            // Only PowerShell's single quotes keep these inert.
            Self::Windows if word.contains(['$', '`', '"', '%']) => format!("'{}'", word.replace('\'', "''")),
            Self::Windows => format!("\"{}\"", word.trim_end_matches('\\')),
        }
    }
}
