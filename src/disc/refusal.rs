//! Why a file that holds no levels cannot be opened, and what to open instead.

use super::files::REMASTER;
use super::image::Image;
use super::iso::{Boot, Volume};
use super::toc;
use crate::Game;
use crate::format::wad;

pub const SAVE_STATE: &str = "it is a PCSX2 save state, which holds the game's memory and not its levels. Open an \
                              image of the disc, and give the state with --memory";
/// The sizes of the console's memory, plain and as PCSX2 extends it.
const DUMP_SIZES: [u64; 2] = [32 << 20, 128 << 20];

const BETA_NUMBER: &str = "SCUS97487";

/// Catalogue numbers by game. They only choose a message: a disc that opens is told by its structure.
const NUMBERS: [&str; 4] = [
    "SCUS97199 SCES50916 SCPS15037 SCUS97209 SCUS97240 SCED51075 SCKA20120 SCAJ20001 SCPS19211 SCPS19310 SCPS19316 \
     PBPX95516 SCED50916",
    "SCUS97268 SCES51607 SCPS15056 SCUS97322 SCUS97323 SCUS97374 SCKA20011 SCKA20046 SCAJ20052 SCUS97513 SCPS19302 \
     SCPS19317",
    "SCUS97353 SCES52456 SCPS15084 SCUS97411 SCUS97413 TCES52456 SCED52847 SCED52848 PAPX90520 SCKA20037 SCAJ20109 \
     SCUS97518 SCPS19309",
    "SCUS97465 SCES53285 SCPS15099 SCPS15100 SCUS97485 SCED53660 PCPX98017 SCKA20108 SCAJ20157 SCPS19321 SCPS19328",
];

/// An offset, the bytes there, and the archive's name.
const ARCHIVES: [(usize, &[u8], &str); 7] = [
    (0, b"7z\xBC\xAF\x27\x1C", "a 7z archive"),
    (0, b"Rar!\x1A\x07", "a RAR archive"),
    (0, b"\xFD7zXZ\0", "compressed with xz"),
    (0, b"\x28\xB5\x2F\xFD", "compressed with zstd"),
    (0, b"BZh", "compressed with bzip2"),
    (0, b"ECM\0", "an ECM file"),
    (257, b"ustar", "a tar archive"),
];

pub fn is_beta(boot: &Boot) -> bool {
    boot.catalogue_number() == BETA_NUMBER
}

pub fn of_disc(image: &Image, volume: Option<&Volume>, boot: Option<&Boot>) -> String {
    let has = |name| volume.is_some_and(|volume| volume.has(name));
    let is_ours = |game: &Game, boot: &Boot| game.pick(NUMBERS).split(' ').any(|one| one == boot.catalogue_number());
    let game = boot.and_then(|boot| Game::ALL.into_iter().find(|game| is_ours(game, boot)));
    let cut_from = volume.map(|volume| volume.size).filter(|&size| size > image.size());
    match (boot, game, cut_from) {
        _ if has("PS3_GAME") || has("PS3_DISC.SFB") => REMASTER.to_owned(),
        (Some(boot), None, _) => format!(
            "it is the disc of another PS2 game ({}). Open Ratchet & Clank, Going Commando, Up Your Arsenal or Deadlocked",
            boot.serial
        ),
        (_, _, Some(size)) => format!(
            "the image is cut off before its levels, at {} of {size} bytes. Copy it again, or make a new one",
            image.size()
        ),
        (_, Some(game), _) => format!(
            "it is {}, but has no table of levels. An ISO remade from copied files loses the levels, which lie \
             outside the file system. Make an image of the whole disc, sector by sector",
            game.title()
        ),
        _ => "it is a disc image, but not of a PS2 game. Open an image of a PS2 Ratchet & Clank disc".to_owned(),
    }
}

/// Why a file of this name and size, which starts with `head`, holds no levels.
pub fn of_file(head: &[u8], name: &[u8], size: u64) -> String {
    let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|bytes| bytes.starts_with(magic));
    if let Some((_, _, archive)) = ARCHIVES.into_iter().find(|&(at, magic, _)| has(at, magic)) {
        return format!("it is {archive}. Unpack it, and open what is inside");
    }
    let first_word = head.first_chunk().map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let reason = match () {
        () if head.is_empty() => "it is empty. Copy or download it again",
        () if has(0, b"\x7FPKG") || has(0, b"PSAR") || has(0, b"SCE\0") || has(0x800, b"PlayStation3") => REMASTER,
        () if has(0, b"\x7FELF") => "it is a program, and holds no levels. Open an image of the whole disc",
        () if has(0, b"MEDIA DESCRIPTOR") => "it only describes an image. Open the .mdf file beside it",
        () if has(0, b"DAX\0") => "it is a DAX image. Convert it to an ISO with `maxcso --decompress`, and open that",
        () if has(0, b"JISO") => "it is a JSO image. Convert it to an ISO, and open that",
        () if has(0, b"IsZ!") => "it is an ISZ image. Convert it to an ISO with UltraISO or isz2iso, and open that",
        () if has(0, b"DAA\0") => "it is a DAA image. Convert it to an ISO with daa2iso, and open that",
        () if has(0, b"[CloneCD]") => "it only describes an image. Open the .img file beside it",
        () if super::files::part_number(name).is_some_and(|number| number > 0) => {
            "it may be one part of several, without the first. Put all the parts in one folder, and open any of them"
        }
        () if has(0, wad::MAGIC) => {
            "it is one compressed part of a level, such as a map's .world file. Open the map's .wad file"
        }
        () if first_word == toc::BETA_LEVEL_SIZE => toc::BETA,
        () if [0x164, 0x22B8].contains(&first_word) || toc::OTHER_SIZES.contains(&first_word) => {
            "it holds a level's audio or cutscenes, and no geometry. Open the level's own file, such as LEVEL1.WAD"
        }
        () if has(0, b"\x89PNG") => "it is a picture. Open an image of the disc, and give a screenshot with --view",
        () if DUMP_SIZES.contains(&size) => {
            "it is not a disc image, and has the size of a dump of the console's memory. Open an image of the disc, \
             and give a dump with --memory"
        }
        () => "it is not a disc image, a level file or a class file. Open an image of your disc, such as an ISO",
    };
    reason.to_owned()
}
