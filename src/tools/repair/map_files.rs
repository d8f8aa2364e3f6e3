//! The files of a custom map, and what its copy's files are called.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use super::container::{self, compress};
use super::mappings::lump_of;
use crate::base::limits;
use crate::disc::header::{Extent, LevelHeader};
use crate::disc::image::Image;
use crate::disc::lumps::Lumps;
use crate::disc::zip::{MAGIC, Zip};
use crate::format::bytes::LumpId;
use crate::platform::output::folder_of;
use crate::{Game, Level, Source};

/// Every file of a zip of maps, or those of a folder that belong to one map.
pub struct MapFiles {
    files: Vec<MapFile>,
}

struct MapFile {
    /// With any folders that it has in a zip.
    name: String,
    bytes: Vec<u8>,
}

/// What a map's files are named after: `veldin` for `veldin.wad`, and `level4` for the map editor's `level4.0.wad`.
fn base_name(container: &str) -> &str {
    let stem = container.rsplit_once('.').map_or(container, |(stem, _)| stem);
    stem.strip_suffix(".0").or(stem.strip_suffix(".pal")).unwrap_or(stem)
}

/// What follows the base name, if a file belongs to that map.
fn ending(name: &str, base: &str) -> Option<String> {
    let ending = name.to_ascii_lowercase().strip_prefix(&format!("{}.", base.to_ascii_lowercase()))?.to_owned();
    let is_own = ending.split_once('.').is_none_or(|(middle, _)| middle == "pal" || middle.parse::<u8>().is_ok());
    (is_own && !["zip", "gz"].contains(&ending.as_str())).then_some(ending)
}

impl MapFiles {
    pub fn read(source: &Source) -> Result<Self> {
        let path = source.files().first().context("the map is not a file")?;
        let file = Image::new(std::fs::File::open(path)?)?;
        let mut files = Vec::new();
        if file.starts_with(MAGIC) {
            let mut zip = Zip::open(&file)?;
            for entry in zip.entries.clone() {
                files.push(MapFile { bytes: zip.read(&entry)?, name: entry.path });
            }
            return Ok(Self { files });
        }
        let base = base_name(source.map_file_name(source.levels()[0].number));
        for entry in folder_of(path).read_dir()? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
            if ending(&name, base).is_some() && path.is_file() {
                limits::check("bytes in a map's file", limits::as_length(path.metadata()?.len()), limits::LUMP_BYTES)?;
                files.push(MapFile { bytes: std::fs::read(path)?, name });
            }
        }
        Ok(Self { files })
    }

    /// Changes one map's files, and gives the container and any gameplay file as they now are.
    pub fn replace_level(
        &mut self,
        source: &Source,
        header: &LevelHeader,
        old: &Lumps,
        new: &Level,
    ) -> Result<Vec<Vec<u8>>> {
        let read = |extent: Extent| source.image().read(extent.offset, limits::as_length(extent.len));
        let name = source.map_file_name(old.number);
        let mut data = read(header.data.context("the map has no data")?)?;
        container::update(&mut data, old, &new.lumps)?;
        let mut changed = vec![data.clone()];
        match self.files.iter_mut().find(|file| file.name == name) {
            Some(file) => file.bytes = data,
            None => self.files.push(MapFile { name: name.to_owned(), bytes: data }),
        }
        if let Some(extent) = header.gameplay.filter(|_| old.game != Game::Rac4) {
            let (stored, gameplay) = (read(extent)?, new.lumps.bytes(LumpId::Gameplay).data());
            let is_same = gameplay == old.bytes(lump_of(old.game)).data();
            let world = if is_same { stored } else { compress(gameplay)? };
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let names = [format!("{stem}.world"), format!("{}.2.wad", base_name(name))];
            let found =
                names.iter().find_map(|name| self.files.iter().position(|file| file.name.eq_ignore_ascii_case(name)));
            self.files[found.context("the map's gameplay file has gone")?].bytes = world.clone();
            changed.push(world);
        }
        Ok(changed)
    }

    /// Whether the map has a PAL level beside this one, which stays as it is.
    pub fn has_pal_twin(&self, container: &str) -> bool {
        let is_twin = |file: &MapFile| {
            file.name != container && ending(&file.name, base_name(container)).is_some_and(|ending| ending == "pal.wad")
        };
        self.files.iter().any(is_twin)
    }

    /// The path and the bytes of each file of the copy of one map. The container, which `copy` names, is last.
    pub fn as_loose_files(&self, container: &str, copy: &Path) -> Result<Vec<(PathBuf, &[u8])>> {
        let copy_name = copy.file_name().context("name a file to write")?.to_string_lossy();
        let (base, new_base) = (base_name(container), base_name(&copy_name));
        let own_ending = ending(container, base).unwrap_or_default();
        let (mut files, mut main) = (Vec::new(), None);
        for file in &self.files {
            let Some(ending) = ending(&file.name, base) else { continue };
            let name = match ending.as_str() {
                _ if file.name == container => {
                    main = Some((copy.to_owned(), &file.bytes[..]));
                    continue;
                }
                // The gameplay file is found by the container's name.
                "2.wad" if !copy_name.ends_with(".0.wad") => format!("{new_base}.world"),
                _ => format!("{new_base}.{ending}"),
            };
            files.push((copy.with_file_name(name), &file.bytes[..]));
        }
        let keeps_its_region = own_ending.starts_with("pal.") == copy_name.to_ascii_lowercase().contains(".pal.");
        ensure!(
            keeps_its_region && files.iter().all(|(path, _)| path != copy),
            "give the copy a name that ends in .{own_ending}"
        );
        Ok(files.into_iter().chain(main).collect())
    }

    pub fn as_zip(&self) -> Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            zip.start_file(&file.name, SimpleFileOptions::default())?;
            zip.write_all(&file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
