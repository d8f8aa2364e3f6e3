//! PCSX2's save states, and raw dumps of the console's memory.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;

use super::memory::{Memory, SIZE};
use crate::disc::image::Image;
use crate::disc::zip::{self, SAVE_STATE_MEMORY as MEMORY, Zip};
use crate::platform::input;

/// The size of the emulator's extended memory. The game uses the first quarter.
const EXTENDED_SIZE: usize = 4 * SIZE;
const SCREENSHOT_BYTES: u64 = 32 << 20;

/// One moment of the game.
pub struct SaveState {
    pub memory: Memory,
    pub screenshot: Option<RgbaImage>,
    /// The build of PCSX2 that made it.
    pub emulator: Option<String>,
}

fn is_memory_size(bytes: u64) -> bool {
    [SIZE, EXTENDED_SIZE].contains(&(bytes as usize))
}

fn open(path: &Path) -> Result<Image> {
    Image::new(input::open(path)?)
}

impl SaveState {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let file = open(path)?;
            if file.starts_with(zip::MAGIC) {
                return Self::from_zip(Zip::open(&file)?);
            }
            ensure!(
                is_memory_size(file.size()),
                "it is neither a PCSX2 save state (.p2s) nor a dump of 32 or 128 MiB: it has {} bytes",
                file.size()
            );
            Ok(Self { memory: Memory::new(file.read(0, SIZE)?), screenshot: None, emulator: None })
        };
        read().with_context(|| format!("cannot use {} as the game's memory", path.display()))
    }

    /// Whether a file is more likely one of these than a disc or a level.
    pub fn recognise(path: &Path) -> bool {
        let has_memory = |file: &Image| {
            Zip::open(file).is_ok_and(|zip| zip.entries.iter().any(|entry| entry.path.eq_ignore_ascii_case(MEMORY)))
        };
        let is_state = |file: Image| {
            if file.starts_with(zip::MAGIC) {
                has_memory(&file)
            } else {
                is_memory_size(file.size()) && !file.starts_like_a_disc()
            }
        };
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("p2s")) || open(path).is_ok_and(is_state)
    }

    fn from_zip(mut zip: Zip) -> Result<Self> {
        let entries = zip.entries.clone();
        let find = |name: &str| entries.iter().find(|entry| entry.path.eq_ignore_ascii_case(name));
        let entry = find(MEMORY).with_context(|| format!("this zip has no {MEMORY}, so it is no save state"))?;
        ensure!(is_memory_size(entry.size), "its {MEMORY} claims {} bytes, not 32 or 128 MiB", entry.size);

        let mut bytes = vec![0; SIZE];
        let mut reader = zip.reader(entry)?.take(entry.size + 1);
        // The checksum covers it all, so the rest is read too.
        let rest = reader.read_exact(&mut bytes).and_then(|()| std::io::copy(&mut reader, &mut std::io::sink()));
        let rest = rest.with_context(|| format!("its {MEMORY} is cut off or damaged"))?;
        ensure!(SIZE as u64 + rest == entry.size, "its {MEMORY} is not of the size that it claims");
        drop(reader);

        let mut small = |name: &str, most: u64| {
            let mut bytes = Vec::new();
            zip.reader(find(name)?).ok()?.take(most).read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let emulator = small("PCSX2 Savestate Version.id", 36).and_then(|id| {
            let name = id.get(4..)?.iter().take_while(|byte| byte.is_ascii_graphic() || **byte == b' ');
            Some(name.map(|&byte| char::from(byte)).collect::<String>()).filter(|name| !name.is_empty())
        });
        Ok(Self {
            memory: Memory::new(bytes),
            screenshot: small("Screenshot.png", SCREENSHOT_BYTES).and_then(screenshot),
            emulator,
        })
    }
}

fn screenshot(png: Vec<u8>) -> Option<RgbaImage> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(2048);
    limits.max_image_height = Some(2048);
    let mut reader = image::ImageReader::with_format(std::io::Cursor::new(png), image::ImageFormat::Png);
    reader.limits(limits);
    // The console's alpha is not opacity.
    Some(image::DynamicImage::from(reader.decode().ok()?.into_rgb8()).into_rgba8())
}
