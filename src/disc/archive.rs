//! Zip archives, which hold custom maps or one disc image.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow};
use zip::ZipArchive;
use zip::result::ZipError;

use super::Hints;
use super::image::unpack::{self, Counted, Judge};
use super::image::{Image, Reader};
use super::maps::Map;
use crate::limits;
use crate::progress::Progress;

pub const MAGIC: &[u8] = b"PK\x03\x04";
/// Enough to reach a volume descriptor in any sector layout.
const HEAD: u64 = 64 << 10;

pub enum Contents {
    Maps(Vec<Map>),
    /// There is no map, and this is the largest file.
    File(Image),
}

pub fn open(file: &Image, hints: Hints, judge: Judge, progress: &Progress) -> Result<Contents> {
    let mut zip = ZipArchive::new(file.reader()).map_err(explain)?;
    limits::check("files in a zip", zip.len(), limits::CLASSES)?;
    let sizes = (0..zip.len()).map(|index| Ok(zip.by_index_raw(index).map_err(explain)?.size()));
    let sizes: Vec<u64> = sizes.collect::<Result<_>>()?;
    let largest = (0..sizes.len()).max_by_key(|&index| sizes[index]).context("the zip holds no files")?;
    if read(&mut zip, largest, HEAD)?.starts_like_a_disc() {
        limits::check("bytes in a disc image", sizes[largest] as usize, limits::IMAGE_BYTES)?;
        let entry = Counted::new(zip.by_index(largest).map_err(explain)?, sizes[largest], progress);
        return unpack::stream(entry, judge).map(Contents::File);
    }

    let total = sizes.iter().fold(0, |total: u64, &size| total.saturating_add(size));
    limits::check("bytes of maps in a zip", total as usize, limits::ZIPPED_BYTES)?;
    progress.begin("Unpacking", total);
    // By folder and name, in lower case.
    let mut files = BTreeMap::new();
    for (index, &size) in sizes.iter().enumerate() {
        let path = zip.name_for_index(index).unwrap_or_default().replace('\\', "/");
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let key = (folder.to_ascii_lowercase(), name.to_ascii_lowercase().into_bytes());
        files.insert(key, (name.to_owned(), read(&mut zip, index, size)?));
        progress.advance(size)?;
    }
    let mut maps = Vec::new();
    for ((folder, lower), (name, image)) in &files {
        let mut beside = |name: &[u8]| files.get(&(folder.clone(), name.to_vec())).map(|(_, image)| image.clone());
        let is_pal_copy =
            lower.strip_suffix(b".pal.wad").is_some_and(|stem| beside(&[stem, b".wad"].concat()).is_some());
        if !is_pal_copy {
            maps.extend(Map::recognise(image, name.as_bytes(), &mut beside, hints));
        }
    }
    Ok(if maps.is_empty() { Contents::File(read(&mut zip, largest, sizes[largest])?) } else { Contents::Maps(maps) })
}

fn read(zip: &mut ZipArchive<Reader>, index: usize, most: u64) -> Result<Image> {
    let mut bytes = Vec::new();
    zip.by_index(index).map_err(explain)?.take(most).read_to_end(&mut bytes).map_err(|error| explain(error.into()))?;
    Ok(Image::from_bytes(bytes))
}

fn explain(error: ZipError) -> anyhow::Error {
    match error {
        ZipError::UnsupportedArchive(why) => {
            anyhow!("this zip cannot be read ({why}). Unpack it, and open what is inside")
        }
        _ => anyhow!("the zip is cut off or damaged ({error}). Copy or download it again"),
    }
}
