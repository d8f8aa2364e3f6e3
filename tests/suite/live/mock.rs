//! A stand-in for PCSX2's end of PINE, on a socket of its own.

use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use racview::internal::tools::live::pine::Endpoint;

pub const SLOT: u16 = 28_777;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    Silent,
    ShortReply,
    LongReply,
}

#[derive(Default)]
pub struct Emulator {
    /// Empty with no game.
    pub memory: Vec<u8>,
    pub is_paused: bool,
    pub fault: Fault,
    /// Whatever a careful client never does.
    pub offences: Vec<String>,
    has_quit: bool,
}

pub struct Mock {
    emulator: Arc<Mutex<Emulator>>,
    pub socket: PathBuf,
}

pub fn endpoint(folder: &Path) -> Endpoint {
    Endpoint { slot: SLOT, folder: folder.to_owned() }
}

impl Mock {
    pub fn start(folder: &Path, memory: Vec<u8>) -> Self {
        let socket = folder.join(format!("pcsx2.sock.{SLOT}"));
        _ = std::fs::remove_file(&socket);
        let (listener, emulator) =
            (UnixListener::bind(&socket).unwrap(), Arc::new(Mutex::new(Emulator { memory, ..Emulator::default() })));
        let shared = emulator.clone();
        // A second client connects, but is not answered until the first leaves.
        std::thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !shared.lock().unwrap().has_quit) {
                _ = serve(client, &shared);
            }
        });
        Self { emulator, socket }
    }

    pub fn emulator(&self) -> MutexGuard<'_, Emulator> {
        self.emulator.lock().unwrap()
    }
}

/// As a killed emulator does, it leaves its socket's file behind.
impl Drop for Mock {
    fn drop(&mut self) {
        self.emulator().has_quit = true;
        _ = UnixStream::connect(&self.socket);
        assert!(std::thread::panicking() || self.emulator().offences.is_empty(), "{:?}", self.emulator().offences);
    }
}

fn serve(mut client: UnixStream, emulator: &Mutex<Emulator>) -> std::io::Result<()> {
    let mut buffer = vec![0; 650_000];
    loop {
        client.read_exact(&mut buffer[..4])?;
        let length = u32::from_le_bytes(buffer[..4].try_into().unwrap()) as usize;
        if !(4..=650_000).contains(&length) {
            emulator.lock().unwrap().offences.push(format!("a request of {length} bytes"));
            continue;
        }
        client.read_exact(&mut buffer[4..length])?;
        client.set_nonblocking(true)?;
        let has_second_request = client.read(&mut [0; 64]).is_ok_and(|count| count > 0);
        client.set_nonblocking(false)?;

        let mut emulator = emulator.lock().unwrap();
        emulator.offences.extend(has_second_request.then(|| "two requests in flight".to_owned()));
        let mut body = emulator.answer(&buffer[4..length]).map_or(vec![0xFF], |results| [vec![0], results].concat());
        match emulator.fault {
            _ if emulator.has_quit => return Ok(()),
            Fault::Silent => continue,
            Fault::ShortReply => body.truncate(body.len() - 1),
            Fault::LongReply => body.push(0),
            Fault::None => {}
        }
        drop(emulator);
        let reply = [&(4 + body.len() as u32).to_le_bytes()[..], &body].concat();
        let (head, rest) = reply.split_at(3);
        [head].into_iter().chain(rest.chunks(4099)).try_for_each(|piece| client.write_all(piece))?;
    }
}

impl Emulator {
    /// One command that fails fails the whole batch.
    fn answer(&mut self, mut commands: &[u8]) -> Option<Vec<u8>> {
        let (mut results, has_game) = (Vec::new(), !self.memory.is_empty());
        while let Some(&opcode) = commands.split_off_first() {
            let text = |text: &str| [&(text.len() as u32 + 1).to_le_bytes(), text.as_bytes(), &[0]].concat();
            match opcode {
                4..=7 | 9 | 0x0A => {
                    self.offences.push(format!("opcode {opcode}"));
                    return None;
                }
                0x0F => results.extend(if has_game { u32::from(self.is_paused) } else { 2 }.to_le_bytes()),
                _ if !has_game => return None,
                0..=3 => {
                    let (address, size) =
                        (u32::from_le_bytes(commands.split_off(..4)?.try_into().ok()?) as usize, 1 << opcode);
                    if !(0x10_0000..0x200_0000).contains(&address) || !address.is_multiple_of(size) {
                        self.offences.push(format!("a read at {address:#X}"));
                    }
                    results.extend(self.memory.get(address..address + size).unwrap_or(&[0; 8][..size]));
                }
                0x08 => results.extend(text("PCSX2 v2.6.3")),
                0x0B => results.extend(text("A Game")),
                0x0C => results.extend(text("SCUS-97199")),
                0x0D => results.extend(text("ce4933d0")),
                0x0E => results.extend(text("1.00")),
                _ => return None,
            }
        }
        (5 + results.len() < 450_000).then_some(results)
    }
}
