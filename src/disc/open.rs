//! Tells what a file is, by its content, and opens it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::archive::{self, Contents};
use super::errands::OpenFile;
use super::header::LevelHeader;
use super::image::unpack::Unpacked;
use super::image::{Image, SECTOR, unpack};
use super::iso::{self, Volume};
use super::maps::{self, Map};
use super::{Content, DEMO, Hints, LevelEntry, Source, files, loose, names, refusal, toc};
use crate::Game;
use crate::base::progress::Progress;
use crate::platform::input::{self, Stamp};

impl Source {
    /// Opens a file, with what the user knows about it.
    pub fn open_with(path: &Path, hints: Hints, progress: &Progress) -> Result<Self> {
        let opened_as = OpenFile { path: path.to_owned(), hints };
        if path == Path::new(DEMO) {
            return Ok(Self { is_demo: true, opened_as, ..Self::from_image(Image::new(input::demo()?)?, hints)? });
        }
        let mut read = Vec::new();
        let source = Self::from_path(path, hints, progress, &mut read);
        let source = source.with_context(|| format!("cannot open {}", path.display()))?;
        let files = read.iter().map(|stamp| stamp.path().to_owned()).collect();
        Ok(Self { opened_as, files, stamps: read, ..source })
    }

    /// Opens what is not a file, and so has no files beside it.
    pub fn from_image(image: Image, hints: Hints) -> Result<Self> {
        Self::from_container(image, b"", &mut |_| None, hints, &Progress::default())
    }

    /// Adds each file that it opens to `read`, as it was just before.
    fn from_path(path: &Path, hints: Hints, progress: &Progress, read: &mut Vec<Stamp>) -> Result<Self> {
        let mut open = |path: &Path| {
            let stamp = Stamp::of(path);
            files::open(path).inspect(|_| read.push(stamp))
        };
        let parts = files::parts_of(path)?;
        let mut image = if parts.is_empty() {
            open(path)?
        } else {
            Image::joined(parts.iter().map(|part| open(part)).collect::<Result<_>>()?)
        };
        // A cue sheet and a map's lesser files stand for another file.
        let of_map = || {
            let container = files::beside(path, &maps::container_name(files::name_of(path))?)?;
            Self::from_image(image.clone(), hints).is_err().then_some(container)
        };
        let main = files::named_by_cue_sheet(path, &image)?.or_else(of_map);
        if let Some(main) = &main {
            image = open(main).with_context(|| main.display().to_string())?;
        }
        let path = main.as_deref().unwrap_or(path);
        let mut beside = |name: &[u8]| open(&files::beside(path, name)?).ok();
        Self::from_container(image, files::name_of(path), &mut beside, hints, progress)
    }

    fn from_container(
        file: Image,
        name: &[u8],
        beside: maps::Beside,
        hints: Hints,
        progress: &Progress,
    ) -> Result<Self> {
        let judge = |head: Image| {
            // A CHD cannot be opened without its end.
            if head.is_chd() {
                Ok(())
            } else {
                Self::from_sectors(head.into_sectors()?, b"", &mut |_| None, hints).map(drop)
            }
        };
        let Unpacked { image, doubt } = if file.starts_with(unpack::GZIP_MAGIC) {
            unpack::gzip(&file, &judge, progress)?
        } else if file.starts_with(super::zip::MAGIC) {
            match archive::open(&file, hints, &judge, progress)? {
                Contents::Maps(maps) => return Self::from_maps(maps, hints),
                Contents::File(unpacked) => unpacked,
            }
        } else {
            file.into()
        };
        Ok(Self { doubt, ..Self::from_sectors(image.into_sectors()?, name, beside, hints)? })
    }

    fn from_sectors(image: Image, name: &[u8], beside: maps::Beside, hints: Hints) -> Result<Self> {
        let volume = Volume::read(&image);
        // A level file is large enough to hold anything where a disc has its table, so it is tried first.
        let level = if volume.is_none() { loose::level_file(&image, 0) } else { None };
        if let Some((game, header)) = level.clone().filter(|(game, header)| loose::has_core_data(&image, *game, header))
        {
            return Ok(Self::from_headers(image, game, vec![header]).with_game_told(hints).with_losses_marked());
        }
        if volume.is_none()
            && let Some(map) = Map::recognise(&image, name, beside, hints)
        {
            return Self::from_maps(vec![map], hints);
        }
        if let Some(disc) = Self::from_disc(&image, volume, hints)? {
            return Ok(disc.with_losses_marked());
        }
        if let Some((game, kind)) = loose::class(&image, hints)? {
            let (name, content) = (format!("Loose {kind} class"), Content::Class(kind));
            return Ok(Self::new(image, game, vec![LevelEntry { number: 0, name, unavailable: None, content }]));
        }
        // What is left with a likely header is a level file that is cut off or damaged, which loading will say.
        match level.filter(|(_, header)| header.number < 1000 && header.gameplay.or(header.pal_gameplay).is_some()) {
            Some((game, header)) => {
                Ok(Self::from_headers(image, game, vec![header]).with_game_told(hints).with_losses_marked())
            }
            None => bail!(refusal::of_file(&image.read(0, 2 * SECTOR as usize)?, name, image.size())),
        }
    }

    /// Gives `None` if it is no disc at all.
    fn from_disc(image: &Image, volume: Option<Volume>, hints: Hints) -> Result<Option<Self>> {
        let boot = iso::boot(image, volume.as_ref());
        ensure!(!boot.as_ref().is_some_and(refusal::is_beta), toc::BETA);
        let table = toc::read(image)?;
        // Some builds have level files that their table does not list, and a remade RAC2 disc has nothing else.
        let sectors = volume.iter().flat_map(|volume| volume.level_files(image));
        let listed: Vec<u64> =
            table.iter().flat_map(|(_, headers)| headers).map(|header| header.base / SECTOR).collect();
        let in_folders = sectors
            .filter(|sector| !listed.contains(sector))
            .filter_map(|sector| loose::level_file(image, sector * SECTOR));
        let mut source = match table {
            Some((game, mut headers)) => {
                let is_new = |(form, header): &(Game, LevelHeader)| {
                    (*form == game || (*form, game) == (Game::Rac3, Game::Rac2))
                        && headers.iter().all(|listed| listed.number != header.number)
                        && loose::has_core_data(image, game, header)
                };
                let unlisted: Vec<_> = in_folders.filter(is_new).map(|(_, header)| header).collect();
                headers.extend(unlisted);
                Self::from_headers(image.clone(), game, headers)
            }
            None => {
                let found: Vec<_> =
                    in_folders.filter(|(game, header)| loose::has_core_data(image, *game, header)).collect();
                let Some(&(game, _)) = found.first() else {
                    ensure!(
                        volume.is_none() && boot.is_none(),
                        refusal::of_disc(image, volume.as_ref(), boot.as_ref())
                    );
                    return Ok(None);
                };
                let headers = found.into_iter().filter(|(form, _)| *form == game).map(|(_, header)| header);
                Self::from_headers(image.clone(), game, headers.collect()).with_game_told(hints)
            }
        };
        for level in &mut source.levels {
            if let Some(name) = boot.as_ref().and_then(|boot| names::own_level_name(&boot.serial, level.number)) {
                level.name = name;
            }
        }
        Ok(Some(Self { boot, is_disc: true, is_rebuilt: volume.is_some_and(|volume| volume.is_rebuilt), ..source }))
    }

    /// Where two headers have one number, the first counts.
    fn from_headers(image: Image, game: Game, mut headers: Vec<LevelHeader>) -> Self {
        headers.sort_by_key(|header| header.number);
        headers.dedup_by_key(|header| header.number);
        let entry = |header: LevelHeader| LevelEntry {
            number: header.number,
            name: names::level_name(game, header.number),
            unavailable: None,
            content: Content::Level(header.into()),
        };
        Self::new(image, game, headers.into_iter().map(entry).collect())
    }

    /// Settles the game of level files, whose header says RAC3 where it could be RAC2.
    fn with_game_told(mut self, hints: Hints) -> Self {
        if self.game == Game::Rac3 {
            self.game = self.rac2_or_rac3(hints.game);
            for level in &mut self.levels {
                level.name = names::level_name(self.game, level.number);
            }
        }
        self
    }
}
