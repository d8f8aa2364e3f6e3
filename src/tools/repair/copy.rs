//! A copy of a source with some levels changed. It is read back and checked before it gets its name.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::image::{DVD_BYTES, ImageCopy};
use super::map_files::MapFiles;
use crate::base::progress::Progress;
use crate::disc::Hints;
use crate::disc::header::Extent;
use crate::disc::image::Image;
use crate::disc::lumps::Lumps;
use crate::format::bytes::LumpId;
use crate::format::core_index::header::COMPRESSED_SIZE;
use crate::platform::output::{OutputFile, Replace};
use crate::{Level, Source};

/// A copy of a source that is being written with changed occlusion.
pub struct SourceCopy<'a> {
    source: &'a Source,
    output: OutputFile,
    replace: Replace,
    /// Set if the source is a custom map.
    map: Option<MapFiles>,
    is_copied: bool,
    /// What each changed level must read back as, and the sectors that have been changed.
    expected: BTreeMap<u32, u64>,
    written: Vec<Option<Extent>>,
    pub warnings: Vec<String>,
}

impl<'a> SourceCopy<'a> {
    /// Refuses now whatever can be refused before the long work.
    pub fn create(source: &'a Source, path: &Path, replace: Replace) -> Result<Self> {
        ensure!(source.class_kind().is_none(), "a class file has no occlusion");
        let output = OutputFile::create_with(path, source.files(), replace)?;
        let map = source.is_custom_map().then(|| MapFiles::read(source)).transpose()?;
        let copy = Self {
            source,
            output,
            replace,
            map,
            is_copied: false,
            expected: BTreeMap::new(),
            written: Vec::new(),
            warnings: Vec::new(),
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let names_a_container = ["chd", "cso", "zso", "gz", "zip", "cue"].contains(&extension.as_str());
        ensure!(!names_a_container || copy.is_zip(), "the copy is not compressed, so do not call it .{extension}");
        ensure!(
            copy.map.is_none() || copy.is_zip() || source.levels().len() == 1,
            "the zip holds several maps, so name a .zip to write"
        );
        copy.companions()?;
        Ok(copy)
    }

    /// Whether a level shares its sectors with one that has been changed already.
    pub fn has_changed(&self, number: u32) -> bool {
        self.source.header(number).is_some_and(|header| self.written.contains(&header.data))
    }

    pub fn replace_level(&mut self, level: &Level, progress: &Progress) -> Result<()> {
        let (source, number) = (self.source, level.number());
        let old = source.read_lumps(number, level.lumps.mission)?;
        if fingerprint(&old) == fingerprint(&level.lumps) {
            return Ok(());
        }
        let header = source.header(number).context("the source has no such level")?;
        if let Some(map) = &mut self.map {
            let files = map.replace_level(source, header, &old, level)?;
            let read_back = Source::from_map_parts(level.game(), files).read_lumps(0, None)?;
            ensure!(
                fingerprint(&read_back) == fingerprint(&level.lumps),
                "the copy does not read back as it was written"
            );
            if map.has_pal_twin(source.map_file_name(number)) {
                self.warnings.push(
                    "the map's .pal.wad is a second level, and is copied unchanged. Open it to change it too"
                        .to_owned(),
                );
            }
        } else {
            self.copy_image(progress)?;
            self.image().replace_level(header, source.is_disc(), &old, level)?;
            self.expected.insert(number, fingerprint(&level.lumps));
        }
        self.written.push(header.data);
        Ok(())
    }

    /// Gives the copy its name, and returns the warnings.
    pub fn finish(mut self, progress: &Progress) -> Result<Vec<String>> {
        if let Some(map) = &self.map {
            for (file, bytes) in self.companions()? {
                file.finish_with(bytes)?;
            }
            let bytes = if self.is_zip() {
                map.as_zip()?
            } else {
                self.loose_files()?.pop().context("the map has no files")?.1.to_vec()
            };
            return self.output.finish_with(&bytes).map(|()| self.warnings);
        }
        self.copy_image(progress)?;
        self.check_image(progress).context("the copy does not read back as it was written")?;
        if self.image().end()? > DVD_BYTES.max(self.source.size()) {
            self.warnings.push("the copy no longer fits on a single-layer DVD".to_owned());
        }
        self.output.finish(|_| Ok(())).map(|()| self.warnings)
    }

    fn is_zip(&self) -> bool {
        self.map.is_some()
            && self.output.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    fn loose_files(&self) -> Result<Vec<(PathBuf, &[u8])>> {
        match self.map.as_ref().filter(|_| !self.is_zip()) {
            Some(map) => {
                map.as_loose_files(self.source.map_file_name(self.source.levels()[0].number), self.output.path())
            }
            None => Ok(Vec::new()),
        }
    }

    /// The files that go beside the copy of a map.
    fn companions(&self) -> Result<Vec<(OutputFile, &[u8])>> {
        let others = self.loose_files()?.into_iter().filter(|(path, _)| path != self.output.path());
        others
            .map(|(path, bytes)| Ok((OutputFile::create_with(&path, self.source.files(), self.replace)?, bytes)))
            .collect()
    }

    fn image(&self) -> ImageCopy<'_> {
        ImageCopy { source: self.source.image(), file: self.output.file() }
    }

    fn copy_image(&mut self, progress: &Progress) -> Result<()> {
        if !self.is_copied {
            self.image()
                .copy_all(progress)
                .with_context(|| format!("cannot write {}", self.output.path().display()))?;
            self.is_copied = true;
        }
        Ok(())
    }

    fn check_image(&self, progress: &Progress) -> Result<()> {
        progress.begin("Checking the copy", self.expected.len() as u64);
        let hints = Hints { game: Some(self.source.game()), kind: None };
        let copy = Source::from_image(Image::new(self.output.file().try_clone()?)?, hints)?;
        let numbers = |source: &Source| source.levels().iter().map(|level| level.number).collect::<Vec<_>>();
        ensure!(numbers(&copy) == numbers(self.source), "its levels differ");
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
