//! What the palette finds for a text, best first.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use super::Mode;
use crate::tools::search::Search;
use crate::view::ClassId;
use crate::view::saved::SavedView;
use crate::viewer::actions::GROUPS;
use crate::viewer::camera::{self, Navigate};
use crate::viewer::levels::Open;
use crate::viewer::objects::{FilterTree, Query, Select, query};
use crate::viewer::places::{self, Bookmarks};
use crate::viewer::prelude::*;
use crate::viewer::search::{SourceQuery, parse_search};
use crate::viewer::shell::words::icon_of;

/// Among everything else. The mode for objects lists many more.
const MAX_OBJECTS_AMONG_OTHERS: usize = 5;
const MAX_ROWS: usize = 200;
/// What an empty palette offers before the other commands.
const SUGGESTED: [Action; 5] =
    [Action::Levels, Action::Reveal, Action::PictureDialog, Action::Assets, Action::FindHoles];

/// All that was found.
#[derive(Default)]
pub struct Results {
    pub rows: Vec<Found>,
    /// Help, or why nothing was found.
    pub remark: Option<String>,
}

/// One row.
pub struct Found {
    pub icon: &'static str,
    /// A model whose picture takes the place of the icon.
    pub model: Option<usize>,
    pub title: String,
    pub detail: String,
    pub target: Target,
}

/// What choosing a row does.
pub enum Target {
    Action(Action),
    Level(u32),
    Bookmark(Box<SavedView>),
    Place(Box<View>),
    Class(ClassId),
    /// With the words that found it, which become the tree's filter.
    Object {
        id: ObjectId,
        filter: Option<String>,
    },
    Objects {
        ids: Vec<ObjectId>,
        filter: String,
    },
    Text(String),
    Search(Search),
}

impl Target {
    /// Sends the commands.
    pub fn send(&self, viewer: &Viewer) {
        match self {
            Self::Action(action) => viewer.send(*action),
            Self::Level(number) => viewer.send(Open::Level(*number)),
            Self::Bookmark(saved) => viewer.send(Open::View(saved.clone())),
            Self::Place(view) => viewer.send(Open::Place(view.clone())),
            Self::Class(class) => viewer.send(Navigate::ShowClass(*class)),
            Self::Object { id, filter } => {
                if let Some(filter) = filter {
                    viewer.send(FilterTree(filter.clone()));
                }
                viewer.send(Select::Only(*id));
                viewer.send(Navigate::FrameFound);
            }
            Self::Objects { ids, filter } => {
                viewer.send(FilterTree(filter.clone()));
                viewer.send(Select::All(ids.clone()));
            }
            Self::Text(text) => viewer.send(Navigate::ToText(text.clone())),
            Self::Search(search) => viewer.send(SourceQuery::Find(search.clone())),
        }
    }
}

fn found(icon: &'static str, title: impl Into<String>, detail: impl Into<String>, target: Target) -> Found {
    Found { icon, model: None, title: title.into(), detail: detail.into(), target }
}

/// The rows for a text.
pub fn find(world: &World, mode: Mode, text: &str) -> Results {
    let text = text.trim();
    let only = |row: Result<Found>| match row {
        Ok(row) => Results { rows: vec![row], remark: None },
        Err(error) => Results { rows: Vec::new(), remark: Some(format!("{error:#}")) },
    };
    let help = |remark: &str| Results { rows: Vec::new(), remark: Some(remark.to_owned()) };
    let mut results = match mode {
        Mode::Everything => Results { rows: everything(world, text), remark: None },
        Mode::Objects if text.is_empty() => help(query::HELP),
        Mode::Objects => Results { rows: objects(world, text, MAX_ROWS), remark: None },
        Mode::Position if text.is_empty() => help("Pasting a position or a view into the view works too."),
        Mode::Position => only(position(world, text)),
        Mode::Disc if text.is_empty() => help("Finds every level that places a class, such as 500, 0x1F4 or Crate."),
        Mode::Disc => only(disc(text)),
    };
    if results.rows.is_empty() && results.remark.is_none() {
        results.remark = Some("Nothing matches that.".to_owned());
    }
    results
}

fn everything(world: &World, text: &str) -> Vec<Found> {
    let mut named = commands(world);
    if text.is_empty() {
        named.sort_by_key(|row| !matches!(row.target, Target::Action(action) if SUGGESTED.contains(&action)));
        return named;
    }
    named.splice(0..0, levels_and_places(world));
    named.extend(classes(world));
    let (close, loose) = rank(named, text);
    let mut rows: Vec<Found> =
        position(world, text).into_iter().filter(|row| matches!(row.target, Target::Text(_))).collect();
    let (classes, others): (Vec<_>, Vec<_>) = close.into_iter().partition(|row| matches!(row.target, Target::Class(_)));
    rows.extend(others);
    rows.extend(objects(world, text, MAX_OBJECTS_AMONG_OTHERS));
    rows.extend(classes);
    rows.extend(loose);
    rows.truncate(MAX_ROWS);
    if world.loaded().is_some() {
        rows.extend(disc(text));
    }
    rows
}

/// Those that hold every word, and those that only have its letters in order. Each part has its best first.
fn rank(rows: Vec<Found>, text: &str) -> (Vec<Found>, Vec<Found>) {
    let text = text.to_lowercase();
    let pattern = |kind| Pattern::new(&text, CaseMatching::Respect, Normalization::Never, kind);
    let (exact, fuzzy) = (pattern(AtomKind::Substring), pattern(AtomKind::Fuzzy));
    let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT), Vec::new());
    let mut score =
        |pattern: &Pattern, words: &str| pattern.score(Utf32Str::new(&words.to_lowercase(), &mut buffer), &mut matcher);
    let (mut close, mut loose) = (Vec::new(), Vec::new());
    for row in rows {
        if let Some(score) = score(&exact, &row.title) {
            close.push((score, row));
        } else if score(&exact, &format!("{} {}", row.title, row.detail)).is_some() {
            close.push((0, row));
        } else if let Some(score) = score(&fuzzy, &row.title) {
            loose.push((score, row));
        }
    }
    let best_first = |mut scored: Vec<(u32, Found)>| {
        scored.sort_by_key(|(score, row)| (std::cmp::Reverse(*score), row.title.len()));
        scored.into_iter().map(|(_, row)| row).collect()
    };
    (best_first(close), best_first(loose))
}

fn commands(world: &World) -> Vec<Found> {
    let mut rows = Vec::new();
    for group in GROUPS {
        for entry in group.entries {
            if entry.action.is_enabled(world) && !matches!(entry.action, Action::Palette | Action::Escape) {
                rows.push(found(entry.icon, entry.action.title(world), group.topic, Target::Action(entry.action)));
            }
        }
    }
    rows
}

fn levels_and_places(world: &World) -> Vec<Found> {
    let Some(open) = world.source() else { return Vec::new() };
    let levels = open.source.levels();
    let mut rows = Vec::new();
    for level in levels.iter().filter(|level| level.unavailable.is_none()) {
        rows.push(found(icons::PLANET, &level.name, format!("Level {}", level.number), Target::Level(level.number)));
    }
    let found_here = places::found_views(world);
    let detail = |what: &str, saved: &SavedView| {
        let level = levels.iter().find(|level| Some(level.number) == saved.view.level);
        level.map_or(what.to_owned(), |level| format!("{what} in {}", level.name))
    };
    for saved in Bookmarks::of_source(world) {
        rows.push(found(
            icons::BOOKMARK_SIMPLE,
            &saved.name,
            detail("Bookmark", saved),
            Target::Bookmark(saved.clone().into()),
        ));
    }
    for saved in open.built_in.iter().chain(&found_here) {
        rows.push(found(icons::MAP_PIN, &saved.name, detail("Place", saved), Target::Place(saved.view.clone().into())));
    }
    rows
}

fn classes(world: &World) -> Vec<Found> {
    let Some(level) = world.level() else { return Vec::new() };
    let mut rows = Vec::new();
    for (index, model) in level.models.iter().enumerate().filter(|(_, model)| model.triangle_count() > 0) {
        let Some(class) = model.class else { continue };
        let title = text::class_title(level, world.names(), model.kind, class);
        let detail = format!("Class {} alone", text::class_number(class));
        let target = Target::Class(ClassId { kind: Some(model.kind), class });
        rows.push(Found { model: Some(index), ..found(icon_of(Layer::of(model.kind)), title, detail, target) });
    }
    rows
}

fn objects(world: &World, text: &str, most: usize) -> Vec<Found> {
    let Some(level) = world.level() else { return Vec::new() };
    let matches = Query::parse(text).run(world);
    let filter = (most == MAX_ROWS).then(|| text.to_owned());
    let mut rows = Vec::new();
    for object in matches.iter().take(most).map(|&ordinal| &level.objects[ordinal]) {
        let class = object.class.map(|class| format!("Class {} at ", text::class_number(class))).unwrap_or_default();
        let title = world.names().label(level.game(), object);
        let target = Target::Object { id: object.id, filter: filter.clone() };
        let row = found(icon_of(Layer::of(object.id.kind)), title, class + &text::point(object.position()), target);
        let model = if object.class.is_some() { object.model } else { None };
        rows.push(Found { model, ..row });
    }
    if matches.len() > 1 {
        let ids = matches.iter().map(|&ordinal| level.objects[ordinal].id).collect();
        let title = format!("Select all {} that match", number(matches.len()));
        rows.insert(1, found(icons::SELECTION_ALL, title, "", Target::Objects { ids, filter: text.to_owned() }));
    }
    rows
}

fn position(world: &World, text: &str) -> Result<Found> {
    let level = world.level().context("open a disc or a level first")?;
    Ok(match camera::Target::parse(text, level)? {
        camera::Target::Position(eye) => {
            found(icons::MAP_PIN, format!("Go to {}", text::point(eye)), "", Target::Text(text.to_owned()))
        }
        camera::Target::View(_) => found(icons::MAP_PIN, "Go to this view", "", Target::Text(text.to_owned())),
        camera::Target::Object(id) => {
            let title = format!("Go to {}", text::object_title(level, world.names(), id));
            found(icons::CROSSHAIR, title, "", Target::Object { id, filter: None })
        }
    })
}

fn disc(text: &str) -> Result<Found> {
    Ok(found(icons::DISC, format!("Search the disc for {text}"), "In every level", Target::Search(parse_search(text)?)))
}
