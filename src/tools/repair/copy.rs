//! A copy of a source with some levels changed. It is read back and checked before it gets its name.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::image::{DVD_BYTES, ImageCopy};
use super::map_files::{LooseFile, MapFiles};
use crate::base::progress::Progress;
use crate::disc::header::Extent;
use crate::disc::image::Image;
use crate::disc::lumps::Lumps;
use crate::disc::{Hints, Source};
use crate::format::bytes::LumpId;
use crate::format::core_index::header::COMPRESSED_SIZE;
use crate::level::Level;
use crate::platform::input;
use crate::platform::output::{FileKind, OutputFile, OutputSet, Replace};

const MISREAD: &str = "the copy does not read back as it was written";

/// A copy of a source that is being written with changed occlusion.
pub struct SourceCopy<'a> {
    source: &'a Source,
    /// This is set if the source is a custom map.
    map: Option<MapFiles<'a>>,
    output: OutputFile,
    /// The files of a map's loose copy, each with the place of its content in `map`. The container is `output`.
    companions: Vec<(OutputFile, usize)>,
    /// The place in `map` of the container's content, unless the copy is a zip.
    container: Option<usize>,
    is_copied: bool,
    /// What each changed level must read back as.
    expected: BTreeMap<u32, u64>,
    /// The data of each level that has been changed.
    written: Vec<Option<Extent>>,
    warnings: Vec<String>,
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The map's files, if the source is a map, and the files of its copy, if that is not a zip.
fn plan<'a>(source: &'a Source, path: &Path) -> Result<(Option<MapFiles<'a>>, Vec<LooseFile>)> {
    ensure!(source.class_kind().is_none(), "a class file has no occlusion");
    let map = source.is_custom_map().then(|| MapFiles::find(source)).transpose()?;
    let extension = extension_of(path);
    if map.is_some() && extension == "zip" {
        return Ok((map, Vec::new()));
    }
    let names_a_container = ["chd", "cso", "zso", "gz", "zip", "cue"].contains(&extension.as_str());
    ensure!(!names_a_container, "the copy is not compressed, so do not call it .{extension}");
    let loose = map.as_ref().map(|map| map.loose_copy(path)).transpose()?;
    Ok((map, loose.unwrap_or_default()))
}

impl<'a> SourceCopy<'a> {
    /// The existing files that a copy at `path` would replace, that one included. A map's copy is several files.
    /// Ask the user about them, and then give [`Self::create`] `Replace::Yes`.
    pub fn would_replace(source: &Source, path: &Path) -> Result<Vec<PathBuf>> {
        let (_, loose) = plan(source, path)?;
        let paths =
            if loose.is_empty() { vec![path.to_owned()] } else { loose.into_iter().map(|file| file.path).collect() };
        Ok(paths.into_iter().filter(|path| !input::is_missing(path)).collect())
    }

    /// Refuses now whatever can be refused before the long work. Only `Replace::Yes` lets a map's copy replace the
    /// files beside `path`.
    pub fn create(source: &'a Source, path: &Path, replace: Replace) -> Result<Self> {
        let (map, mut loose) = plan(source, path)?;
        let map_files = map.iter().flat_map(|map| &map.stamps).map(|stamp| stamp.path().to_owned());
        let inputs: Vec<PathBuf> = source.files().iter().cloned().chain(map_files).collect();
        let output = OutputFile::create_with(path, &inputs, FileKind::UNIQUE, replace)?;
        let container = loose.pop().map(|file| file.content);
        let mut companions = Vec::new();
        for LooseFile { path, content } in loose {
            let file = OutputFile::create_with(&path, &inputs, FileKind::UNIQUE, replace.for_the_others())?;
            companions.push((file, content));
        }
        let copy = Self {
            source,
            map,
            output,
            companions,
            container,
            is_copied: false,
            expected: BTreeMap::new(),
            written: Vec::new(),
            warnings: Vec::new(),
        };
        copy.check_source()?;
        Ok(copy)
    }

    /// Whether a level shares its sectors with one that has been changed already.
    pub fn has_changed(&self, number: u32) -> bool {
        self.source.header(number).is_some_and(|header| self.written.contains(&header.data))
    }

    /// Puts a changed level in place of the source's level of that number.
    pub fn replace_level(&mut self, level: &Level, progress: &Progress) -> Result<()> {
        let replaced = self.write_level(level, progress);
        // A source that has changed explains any other failure.
        self.check_source().and(replaced)
    }

    fn write_level(&mut self, level: &Level, progress: &Progress) -> Result<()> {
        let (source, number) = (self.source, level.number());
        let old = source.read_lumps(number, level.lumps.mission)?;
        if fingerprint(&old) == fingerprint(&level.lumps) {
            return Ok(());
        }
        let header = source.header(number).context("the source has no such level")?;
        if let Some(map) = &mut self.map {
            let files = map.replace_level(header, &old, level)?;
            let read_back = Source::from_map_parts(level.game(), files).read_lumps(0, None)?;
            ensure!(fingerprint(&read_back) == fingerprint(&level.lumps), MISREAD);
            if let Some(twin) = map.twin(number) {
                self.warnings.push(format!(
                    "the map's .{twin} is a second level, and is copied unchanged. Open the copy's to change it too"
                ));
            }
        } else {
            self.copy_image(progress)?;
            self.image().replace_level(header, source.is_disc(), &old, level)?;
            self.expected.insert(number, fingerprint(&level.lumps));
        }
        self.written.push(header.data);
        Ok(())
    }

    /// Gives all of the copy's files their names, or none, and returns the warnings.
    pub fn finish(mut self, progress: &Progress) -> Result<Vec<String>> {
        let mut set = OutputSet::default();
        let filled = self.fill(&mut set, progress);
        self.check_source().and(filled)?;
        set.add(self.output, |_| Ok(()))?;
        set.finish()?;
        Ok(self.warnings)
    }

    /// Writes all that is still to be written, and adds the files beside the output to the set.
    fn fill(&mut self, set: &mut OutputSet, progress: &Progress) -> Result<()> {
        if let Some(map) = &self.map {
            for (file, content) in self.companions.drain(..) {
                set.add_bytes(file, &map.bytes(content)?)?;
            }
            let bytes = self.container.map_or_else(|| map.as_zip(), |content| map.bytes(content))?;
            return self.output.write_at(0, &bytes);
        }
        self.copy_image(progress)?;
        self.check_image(progress).context(MISREAD)?;
        if self.image().end()? > DVD_BYTES.max(self.source.size()) {
            self.warnings.push("the copy no longer fits on a single-layer DVD".to_owned());
        }
        Ok(())
    }

    /// The source is read in place, so a copy of one that was rebuilt meanwhile would be a mix of two builds.
    fn check_source(&self) -> Result<()> {
        let mut stamps = self.source.stamps().iter().chain(self.map.iter().flat_map(|map| &map.stamps));
        match stamps.find(|stamp| stamp.is_outdated()) {
            Some(stamp) => bail!(
                "{} has changed since it was opened, so no copy was written. Try again once it is rebuilt",
                stamp.path().display()
            ),
            None => Ok(()),
        }
    }

    fn image(&self) -> ImageCopy<'_> {
        ImageCopy { source: self.source.image(), file: &self.output }
    }

    fn copy_image(&mut self, progress: &Progress) -> Result<()> {
        if !self.is_copied {
            self.image().copy_all(progress)?;
            self.is_copied = true;
        }
        Ok(())
    }

    fn check_image(&self, progress: &Progress) -> Result<()> {
        progress.begin("Checking the copy", self.expected.len() as u64);
        let hints = Hints { game: Some(self.source.game()), kind: None };
        let copy = Source::from_image(Image::new(self.output.read_back()?)?, hints)?;
        let numbers = |source: &Source| source.levels().iter().map(|level| level.number).collect::<Vec<_>>();
        ensure!(numbers(&copy) == numbers(self.source), "its levels differ");
        for (new, old) in copy.levels().iter().zip(self.source.levels()) {
            ensure!(new.unavailable.is_none() || old.unavailable.is_some(), "level {} is cut off", new.number);
        }
        for (&number, &expected) in &self.expected {
            ensure!(fingerprint(&copy.read_lumps(number, None)?) == expected, "level {number} differs");
            progress.advance(1)?;
        }
        Ok(())
    }
}

/// A hash of a level's own lumps, but for the one word that says how well the core data compressed.
fn fingerprint(lumps: &Lumps) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (id, lump) in &lumps.all {
        match (id, COMPRESSED_SIZE.offset(lumps.game)) {
            (LumpId::Gadget(_) | LumpId::MissionInstances | LumpId::MissionClasses, _) => {}
            (LumpId::CoreIndex, Some(word)) => (lump.bytes.get(..word), lump.bytes.get(word + 4..)).hash(&mut hasher),
            _ => (id, &lump.bytes).hash(&mut hasher),
        }
    }
    hasher.finish()
}
