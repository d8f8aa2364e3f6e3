//! The files of a custom map, and what its copy's files are called.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use super::container::{self, compress};
use super::mappings::lump_of;
use crate::Game;
use crate::base::limits;
use crate::base::phrases::short_list;
use crate::disc::header::{Extent, LevelHeader};
use crate::disc::image::Image;
use crate::disc::lumps::Lumps;
use crate::disc::zip::{Entry, MAGIC, Zip};
use crate::disc::{MapName, Part, Source};
use crate::format::bytes::LumpId;
use crate::level::Level;
use crate::platform::input::{self, Stamp};

/// Every file of a zip of maps, or those of a folder that belong to one map.
pub struct MapFiles<'a> {
    source: &'a Source,
    files: Vec<MapFile>,
    /// The source's own file, if it is a zip.
    zip: Option<Image>,
    /// How each loose file was when it was found.
    pub stamps: Vec<Stamp>,
}

struct MapFile {
    /// Its name, with any folders that it has in a zip.
    name: String,
    content: Content,
}

enum Content {
    Loose(PathBuf),
    Zipped(Entry),
    /// A loose container as the source read it, which is out of any gzip.
    Opened(Extent),
    Changed(Vec<u8>),
}

/// A file of a map's copy.
pub struct LooseFile {
    pub path: PathBuf,
    /// The place among the [`MapFiles`] of what it will hold.
    pub content: usize,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The place of the name that is `wanted`. As when a map is opened, another letter case will do.
fn find_name(names: &[String], wanted: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
}

/// The parts that a map has among `names`, each with its place there.
fn parts_among(names: &[String], map: &MapName) -> Vec<(Part, usize)> {
    let mut found: Vec<(Part, usize)> = Vec::new();
    for part in map.finished_parts().into_iter().chain(map.numbered_parts()) {
        let is_new = found.iter().all(|(earlier, _)| earlier.ending != part.ending);
        if is_new && let Some(place) = find_name(names, &part.name) {
            found.push((part, place));
        }
    }
    found
}

/// The ordinary files in the folder of `path`.
fn files_beside(path: &Path) -> Vec<PathBuf> {
    input::neighbours(path).into_iter().filter(|path| input::is_file(path)).collect()
}

impl<'a> MapFiles<'a> {
    /// Lists the files, and reads none of them yet.
    pub fn find(source: &'a Source) -> Result<Self> {
        let path = source.files().first().context("the map is not a file")?;
        let file = Image::new(input::open(path)?)?;
        let mut map = Self { source, files: Vec::new(), zip: None, stamps: Vec::new() };
        if file.starts_with(MAGIC) {
            let as_file = |entry: Entry| MapFile { name: entry.path.clone(), content: Content::Zipped(entry) };
            map.files = Zip::open(&file)?.entries.into_iter().map(as_file).collect();
            map.zip = Some(file);
            return Ok(map);
        }
        let number = source.levels()[0].number;
        let own = map.name(number)?;
        let paths = files_beside(path);
        let names: Vec<String> = paths.iter().map(|path| name_of(path)).collect();
        for (part, place) in parts_among(&names, own) {
            let path = &paths[place];
            map.stamps.push(Stamp::of(path));
            let content = if part.name == own.container {
                Content::Opened(source.header(number).and_then(|header| header.data).context("the map has no data")?)
            } else {
                input::open(path).with_context(|| format!("cannot read {}", path.display()))?;
                Content::Loose(path.clone())
            };
            map.files.push(MapFile { name: names[place].clone(), content });
        }
        Ok(map)
    }

    fn name(&self, number: u32) -> Result<&'a MapName> {
        self.source.map_name(number).context("the source has no such map")
    }

    fn parts(&self, map: &MapName) -> Vec<(Part, usize)> {
        parts_among(&self.files.iter().map(|file| file.name.clone()).collect::<Vec<_>>(), map)
    }

    /// The place of the level's own file with this ending.
    fn own_file(&self, map: &MapName, ending: &str) -> Result<usize> {
        let found = self.parts(map).into_iter().find(|(part, _)| part.ending == map.own_ending(ending));
        Ok(found.with_context(|| format!("the map's .{ending} file has gone"))?.1)
    }

    fn read_extent(&self, extent: Extent) -> Result<Vec<u8>> {
        self.source.image().read(extent.offset, limits::as_length(extent.len))
    }

    /// What the file at this place holds now.
    pub fn bytes(&self, place: usize) -> Result<Vec<u8>> {
        let file = &self.files[place];
        let read = || match &file.content {
            Content::Loose(path) => Image::new(input::open(path)?)?.read(0, usize::MAX),
            Content::Zipped(entry) => Zip::open(self.zip.as_ref().context("there is no zip")?)?.read(entry),
            Content::Opened(extent) => self.read_extent(*extent),
            Content::Changed(bytes) => Ok(bytes.clone()),
        };
        read().with_context(|| format!("cannot read {}", file.name))
    }

    /// Changes one map's files, and gives the container and any gameplay file as they now are.
    pub fn replace_level(&mut self, header: &LevelHeader, old: &Lumps, new: &Level) -> Result<Vec<Vec<u8>>> {
        let map = self.name(old.number)?;
        let mut data = self.read_extent(header.data.context("the map has no data")?)?;
        container::update(&mut data, old, &new.lumps)?;
        let mut changed = vec![("wad", data)];
        if old.game != Game::Rac4
            && let Some(extent) = header.gameplay
        {
            let gameplay = new.lumps.bytes(LumpId::Gameplay).data();
            let is_same = gameplay == old.bytes(lump_of(old.game)).data();
            changed.push(("world", if is_same { self.read_extent(extent)? } else { compress(gameplay)? }));
        }
        for (ending, bytes) in &changed {
            let place = self.own_file(map, ending)?;
            self.files[place].content = Content::Changed(bytes.clone());
        }
        Ok(changed.into_iter().map(|(_, bytes)| bytes).collect())
    }

    /// The ending of the level for the other region, if the map has one. It is copied as it is.
    pub fn twin(&self, number: u32) -> Option<&'static str> {
        let map = self.name(number).ok()?;
        let ending = if map.is_pal() { "wad" } else { "pal.wad" };
        self.parts(map).iter().any(|(part, _)| part.ending == ending).then_some(ending)
    }

    /// The files of a copy of the source's only map, whose container is `copy`. That one is last.
    pub fn loose_copy(&self, copy: &Path) -> Result<Vec<LooseFile>> {
        ensure!(self.source.levels().len() == 1, "the zip holds several maps, so name a .zip to write");
        let old = self.name(self.source.levels()[0].number)?;
        let copy_name = copy.file_name().context("name a file to write")?;
        let new = MapName::new(copy_name.to_str().context("give the copy a name that is valid Unicode")?, old.game);
        let own_ending = old.own_ending("wad");
        let finished = new.finished_parts();
        let is_clear = finished.iter().filter(|part| part.name.eq_ignore_ascii_case(&new.container)).count() == 1;
        ensure!(is_clear && new.is_pal() == old.is_pal(), "give the copy a name that ends in .{own_ending}");

        let mut files = Vec::new();
        for (part, content) in self.parts(old) {
            // Numbers are kept only where both are named as the editor names its working files.
            let numbered = if old.numbered_parts().contains(&part) { new.numbered_parts() } else { Vec::new() };
            let renamed = numbered.iter().chain(&finished).find(|other| other.ending == part.ending);
            files.push(LooseFile { path: copy.with_file_name(&renamed.context("a file has no name")?.name), content });
        }
        files.sort_by_key(|file| name_of(&file.path) == new.container);
        ensure!(files.last().is_some_and(|last| name_of(&last.path) == new.container), "the map's .wad file has gone");

        // The game would take these for the copy's own. They are not racview's to remove.
        let mut strays: Vec<String> = files_beside(copy).iter().map(|path| name_of(path)).collect();
        strays.retain(|name| finished.iter().any(|part| part.name.eq_ignore_ascii_case(name)));
        strays.retain(|name| !files.iter().any(|file| name_of(&file.path).eq_ignore_ascii_case(name)));
        strays.sort();
        ensure!(
            strays.is_empty(),
            "{} would become part of the copy, though the map has no such file. Move it away, or choose another name",
            short_list(&strays)
        );
        Ok(files)
    }

    /// All of the files, in a zip.
    pub fn as_zip(&self) -> Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (place, file) in self.files.iter().enumerate() {
            // A loose container that was in a gzip is out of it now.
            let name = if self.zip.is_none() { file.name.trim_end_matches(".gz") } else { &file.name };
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&self.bytes(place)?)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
