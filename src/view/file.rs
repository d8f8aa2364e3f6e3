//! A list of views as a file: the bookmarks, or a views file that a user keeps.
//!
//! Each view keeps the text that it was read from, so what this racview does not understand is written back.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::saved::SavedView;
use super::{Camera, Layer, Layers, VERSION};
use crate::base::choice::Choice;
use crate::base::limits;
use crate::disc::Source;
use crate::platform::store::{self, Read, Stored, Warnings};

const DEMO_TOUR: &str = include_str!("../../assets/demo-views.json");
/// More than version 1 could hold in a file of the greatest size.
pub const MAX_VIEWS: usize = 75_000;
/// Enough to name every object of a large level.
const MAX_VIEW_BYTES: usize = 8 << 20;
/// A view with more unknown layers than this is warned of only these.
const MAX_UNKNOWN_LAYERS: usize = 20;

/// The views of one file, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Views {
    entries: Vec<Entry>,
    /// The file's other keys, each with its value as JSON.
    unknown: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    /// `Err` says why it cannot be used.
    saved: Result<Arc<SavedView>, String>,
    json: Arc<str>,
}

impl Views {
    /// The tour that comes with a source. Only the demo has one.
    pub fn built_in(source: &Source) -> Self {
        if source.is_demo() { Self::decode(DEMO_TOUR).expect("a test reads the tour").value } else { Self::default() }
    }

    /// Those that can be used.
    pub fn iter(&self) -> impl Iterator<Item = &SavedView> {
        self.entries.iter().filter_map(|entry| entry.saved.as_deref().ok())
    }

    /// Those that can be used. It fails only if there are views, and none of them can.
    pub fn all_usable(&self) -> Result<Vec<SavedView>> {
        let usable: Vec<SavedView> = self.iter().cloned().collect();
        match self.entries.first() {
            Some(Entry { saved: Err(why), .. }) if usable.is_empty() => Err(anyhow!("{why}")),
            _ => Ok(usable),
        }
    }

    /// How many views have a value that cannot be used. Reading the file gave a warning for each.
    pub fn unusable_count(&self) -> usize {
        self.entries.len() - self.iter().count()
    }

    /// The place of a level's first view, or `lens` as it is when there is none.
    pub fn first_camera(&self, level: u32, lens: Camera) -> Camera {
        let first = self.iter().find(|saved| saved.view.level == Some(level));
        first.map_or(lens, |saved| Camera { eye: saved.view.camera.eye, look_at: saved.view.camera.look_at, ..lens })
    }

    /// Adds a view at the end.
    pub fn push(&mut self, saved: SavedView) -> Result<()> {
        saved.view.check()?;
        limits::check("views", self.entries.len() + 1, MAX_VIEWS)?;
        self.entries.push(Entry { json: serde_json::to_string(&saved)?.into(), saved: Ok(Arc::new(saved)) });
        Ok(())
    }

    /// Adds those of another list that this one lacks, and tells how many.
    pub fn append(&mut self, other: &Self) -> Result<usize> {
        let known: HashSet<Arc<str>> = self.entries.iter().map(|entry| entry.json.clone()).collect();
        let new: Vec<Entry> = other.entries.iter().filter(|entry| !known.contains(&entry.json)).cloned().collect();
        let count = new.len();
        limits::check("views", self.entries.len() + count, MAX_VIEWS)?;
        self.entries.extend(new);
        Ok(count)
    }

    /// Takes out the first that equals `saved`, as a list of its own.
    pub fn take(&mut self, saved: &SavedView) -> Self {
        let entries = self.position(saved).map(|at| self.entries.remove(at)).into_iter().collect();
        Self { entries, ..Self::default() }
    }

    /// The usable views that are wanted, as a list of its own.
    pub fn filtered(&self, is_wanted: impl Fn(&SavedView) -> bool) -> Self {
        let entries = self.entries.iter().filter(|entry| entry.saved.as_deref().is_ok_and(&is_wanted));
        Self { entries: entries.cloned().collect(), ..Self::default() }
    }

    /// Gives the first that equals `saved` another name and note.
    pub fn describe(&mut self, saved: &SavedView, name: &str, note: &str) -> Result<()> {
        let at = self.position(saved).context("that bookmark is gone")?;
        let mut json: serde_json::Value = serde_json::from_str(&self.entries[at].json)?;
        json["name"] = name.into();
        json["note"] = note.into();
        let described = SavedView { name: name.to_owned(), note: note.to_owned(), ..saved.clone() };
        self.entries[at] = Entry { saved: Ok(Arc::new(described)), json: json.to_string().into() };
        Ok(())
    }

    fn position(&self, saved: &SavedView) -> Option<usize> {
        self.entries.iter().position(|entry| entry.saved.as_deref() == Ok(saved))
    }
}

impl Stored for Views {
    const FILE: &'static str = "bookmarks.json";
    const VERSION: u32 = VERSION;
    const MAX_BYTES: u64 = 64 << 20;

    fn decode(text: &str) -> Result<Read<Self>> {
        let version = store::check_version::<Self>(text)?;
        let mut keys: BTreeMap<String, &RawValue> = serde_json::from_str::<FileKeys>(text)?.0;
        keys.remove("version");
        let list = keys.remove("views").context("it has no list of \"views\"")?;
        let texts = serde_json::Deserializer::from_str(list.get()).deserialize_seq(ListVisitor)?;
        limits::check("views", texts.count, MAX_VIEWS)?;

        // Lost views come first, so that a long list of remarks cannot hide them.
        let (mut losses, mut remarks) = (Warnings::default(), Warnings::default());
        for key in keys.keys() {
            remarks.push(format!("the key {key:?} is not known"));
        }
        let mut views = Self {
            unknown: keys.into_iter().map(|(key, value)| (key, value.get().to_owned())).collect(),
            ..Self::default()
        };
        let (mut line, mut counted) = (1, 0);
        for (number, json) in (1..).zip(texts.first) {
            let start = json.as_ptr() as usize - text.as_ptr() as usize;
            line += text[counted..start].matches('\n').count();
            counted = start;
            let entry = match read_view(json, line, version).and_then(|read| Ok((read, with_version(json, version)?))) {
                Ok((read, json)) => {
                    for warning in read.warnings {
                        remarks.push(format!("view {number}: {warning}"));
                    }
                    Entry { saved: Ok(Arc::new(read.value)), json: json.into() }
                }
                Err(error) => {
                    let why = format!("view {number} is left out: {error:#}");
                    losses.push(why.clone());
                    Entry { saved: Err(why), json: json.into() }
                }
            };
            views.entries.push(entry);
        }
        losses.append(remarks);
        Ok(Read { value: views, warnings: losses.into_lines() })
    }

    fn encode(&self, _: Option<&str>) -> Result<String> {
        let mut text = format!("{{\n  \"version\": {VERSION},\n");
        for (key, value) in &self.unknown {
            text += &format!("  {}: {value},\n", serde_json::to_string(key)?);
        }
        let lines: Vec<String> = self.entries.iter().map(|entry| format!("\n    {}", entry.json)).collect();
        Ok(format!("{text}  \"views\": [{}\n  ]\n}}\n", lines.join(",")))
    }
}

/// What must be known of a view's text besides its value.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    version: Option<u32>,
    layers: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedOutline {
    view: Outline,
}

/// One view, brought up to today's version. `line` is where its text starts in its file.
pub(super) fn read_view(json: &str, line: usize, file_version: u32) -> Result<Read<SavedView>> {
    limits::check("bytes in one view", json.len(), MAX_VIEW_BYTES)?;
    let mut read = store::parse::<SavedView>(json, line)?;
    read.value.view.check()?;
    let outline = serde_json::from_str::<SavedOutline>(json)?.view;
    let unknown = outline.layers.iter().filter(|name| Layer::named(name).is_none()).take(MAX_UNKNOWN_LAYERS);
    read.warnings.extend(unknown.map(|name| format!("the layer {name:?} is not known")));
    add_later_layers(&mut read.value.view.layers, outline.version.unwrap_or(file_version));
    read.value.view.version = VERSION;
    Ok(read)
}

/// Sets each layer that a view of an earlier version could not name, so that it shows what it showed then.
fn add_later_layers(layers: &mut Layers, version: u32) {
    if version < 2 {
        layers.set(Layer::Water, true);
    }
    if version < 3 {
        layers.set(Layer::Shadows, false);
        layers.set(Layer::Underwater, false);
    }
}

/// A view that leaves its version to its file must state it before it moves to a newer file. It becomes one line.
fn with_version(json: &str, file_version: u32) -> Result<String> {
    let mut value: serde_json::Value = serde_json::from_str(json)?;
    if let Some(view) = value.get_mut("view").and_then(|view| view.as_object_mut()) {
        view.entry("version").or_insert(file_version.into());
    }
    Ok(value.to_string())
}

/// The keys of a file, refused if there are absurdly many.
struct FileKeys<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Deserialize<'a> for FileKeys<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FileKeys(BTreeMap::new()))
    }
}

impl<'a> Visitor<'a> for FileKeys<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: serde::de::MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.insert(key, value);
            limits::check("keys", self.0.len(), 256).map_err(A::Error::custom)?;
        }
        Ok(self)
    }
}

/// The texts of a list's items. Those past the limit are only counted.
struct Texts<'a> {
    first: Vec<&'a str>,
    count: usize,
}

struct ListVisitor;

impl<'a> Visitor<'a> for ListVisitor {
    type Value = Texts<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"views\" to be a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Texts<'a>, A::Error> {
        let mut texts = Texts { first: Vec::new(), count: 0 };
        while let Some(item) = list.next_element::<&RawValue>()? {
            texts.count += 1;
            if texts.count <= MAX_VIEWS {
                texts.first.push(item.get());
            }
        }
        Ok(texts)
    }
}
