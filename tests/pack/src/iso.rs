//! An ISO 9660 file system with `SYSTEM.CNF` and a stub of an executable, as little as RAC1's own disc lists.

use super::lumps::SECTOR;
use racview::Game;
use racview::internal::format::write::out::Out;

const DESCRIPTOR: usize = 16;
/// Where the console's mastering tools put these.
const PATH_TABLES: [u32; 2] = [257, 259];
const ROOT: usize = 261;

/// Little-endian, then big-endian.
fn both(value: usize) -> [u32; 2] {
    [value as u32, (value as u32).swap_bytes()]
}

fn both_short(value: u16) -> [u16; 2] {
    [value, value.swap_bytes()]
}

fn directory_record(name: &[u8], sector: usize, size: usize, is_directory: bool) -> Vec<u8> {
    let mut record = Out::zeroed(0x21);
    record.set(0x02, both(sector));
    record.set(0x0A, both(size));
    record.set(0x19, 2 * u8::from(is_directory));
    record.set(0x1C, both_short(1));
    record.set(0x20, name.len() as u8);
    record.block(1, name);
    let size = record.align(2);
    record.set(0, size as u8);
    record.0
}

/// An ELF file with no code. Wrench wants one, and tells the game of an unknown serial by a name in it.
fn executable_stub(game: Game) -> Vec<u8> {
    const HEADER_SIZE: u16 = 0x34;
    let mut file = Out::zeroed(HEADER_SIZE.into());
    // It is 32-bit and little-endian, an executable, and for MIPS.
    file.overwrite(0, b"\x7FELF\x01\x01\x01");
    file.set(0x10, [2_u16, 8]);
    file.set(0x14, 1_u32);
    file.set(0x28, HEADER_SIZE);
    let name = game.pick(["Ratchet & Clank", "Going Commando", "Up Your Arsenal", "Deadlocked"]);
    file.block(1, format!("racview wrote this disc in the format of {name}. It has no code.\0").as_bytes());
    file.0
}

/// Fills in the start of an image that already has its full size.
pub fn write_file_system(image: &mut Out, boot_sector: usize, boot: &str, executable: &str, game: Game) {
    let stub = executable_stub(game);
    let mut files =
        [(format!("{executable};1"), ROOT + 1, stub.len()), ("SYSTEM.CNF;1".to_owned(), boot_sector, boot.len())];
    files.sort();
    let files = files.map(|(name, sector, size)| directory_record(name.as_bytes(), sector, size, false));
    // As on retail discs, the directory's size is that of its records and not a whole sector.
    let root = |name| directory_record(&[name], ROOT, 2 * 0x22 + files.concat().len(), true);
    let mut descriptor = Out::zeroed(SECTOR);
    descriptor.overwrite(0, b"\x01CD001\x01");
    descriptor.overwrite(0x08, format!("{:32}{:32}", "PLAYSTATION", "RACVIEW").as_bytes());
    descriptor.set(0x50, both(image.len() / SECTOR));
    descriptor.set(0x78, [both_short(1), both_short(1), both_short(SECTOR as u16)]);
    descriptor.set(0x84, both(10));
    descriptor.set(0x8C, [PATH_TABLES[0], 0, PATH_TABLES[1].swap_bytes(), 0]);
    descriptor.overwrite(0x9C, &root(0));
    descriptor.0[0xBE..0x32D].fill(b' ');
    descriptor.set(0x371, 1u8);
    image.overwrite(DESCRIPTOR * SECTOR, &descriptor.0);
    image.overwrite((DESCRIPTOR + 1) * SECTOR, b"\xFFCD001\x01");

    let [low, high] = (ROOT as u16).to_le_bytes();
    image.overwrite(PATH_TABLES[0] as usize * SECTOR, &[1, 0, low, high, 0, 0, 1, 0]);
    image.overwrite(PATH_TABLES[1] as usize * SECTOR, &[1, 0, 0, 0, high, low, 0, 1]);
    image.overwrite(ROOT * SECTOR, &[root(0), root(1), files.concat()].concat());
    image.overwrite((ROOT + 1) * SECTOR, &stub);
    image.overwrite(boot_sector * SECTOR, boot.as_bytes());
}
