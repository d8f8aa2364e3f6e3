//! A client for PINE, PCSX2's link. It can ask questions and read memory; it has no way to write, save or load.

use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::memory::{Memory, SIZE, START};

pub const USUAL_SLOT: u16 = 28011;
/// The emulator fails a reply of 450,000 bytes.
const MAX_READS: usize = 50_000;
const MAX_REPLY_BYTES: usize = 450_000;
/// For a whole reply.
const TIMEOUT: Duration = Duration::from_secs(3);

/// All that this client can send.
#[derive(Clone, Copy)]
enum Question {
    EightBytesAt(u32),
    Serial,
    Crc,
    Status,
}

impl Question {
    fn encode(self, request: &mut Vec<u8>) {
        match self {
            Self::EightBytesAt(address) => request.extend([3].into_iter().chain(address.to_le_bytes())),
            Self::Serial => request.push(0x0C),
            Self::Crc => request.push(0x0D),
            Self::Status => request.push(0x0F),
        }
    }
}

/// Why the link gave no answer. After any but `NoGame` it must be opened again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "PCSX2 was not found. Start it (2.0 or later), switch on Tools > Show Advanced Settings, and then Settings > Advanced > PINE"
    )]
    NotListening,
    #[error("PCSX2 does not answer. Another tool may hold its link; close that tool")]
    Silent,
    #[error("PCSX2 has closed the link")]
    Closed,
    #[error("what answers is not PCSX2, or its reply was damaged")]
    Garbled,
    #[error("PCSX2 is running no game")]
    NoGame,
}

impl From<io::Error> for LinkError {
    fn from(error: io::Error) -> Self {
        if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) { Self::Silent } else { Self::Closed }
    }
}

/// Where on this machine the emulator listens.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub slot: u16,
    /// Of its socket. Windows uses a port instead.
    pub folder: PathBuf,
}

impl Endpoint {
    pub fn of_slot(slot: u16) -> Self {
        let folder = std::env::var_os(if cfg!(target_os = "macos") { "TMPDIR" } else { "XDG_RUNTIME_DIR" });
        Self { slot, folder: folder.filter(|folder| !folder.is_empty()).unwrap_or("/tmp".into()).into() }
    }

    /// A killed emulator leaves its socket behind, so only connecting tells.
    #[cfg(unix)]
    fn connect(&self) -> io::Result<Stream> {
        let name = if self.slot == USUAL_SLOT { "pcsx2.sock".to_owned() } else { format!("pcsx2.sock.{}", self.slot) };
        let in_flatpak = self.folder.join(".flatpak/net.pcsx2.PCSX2/xdg-run").join(&name);
        Stream::connect(self.folder.join(name)).or_else(|_| Stream::connect(in_flatpak))
    }

    #[cfg(not(unix))]
    fn connect(&self) -> io::Result<Stream> {
        let stream = Stream::connect_timeout(&(std::net::Ipv4Addr::LOCALHOST, self.slot).into(), TIMEOUT)?;
        stream.set_nodelay(true).map(|()| stream)
    }
}

#[cfg(unix)]
type Stream = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Stream = std::net::TcpStream;

/// The emulator serves one client at a time, so drop this when it is not in use.
pub struct Client(Stream);

impl Client {
    pub fn connect(endpoint: &Endpoint) -> Result<Self, LinkError> {
        let stream = endpoint.connect().map_err(|_| LinkError::NotListening)?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        Ok(Self(stream))
    }

    /// Asked alone, since it is the one question that works with no game.
    pub fn is_paused(&mut self) -> Result<bool, LinkError> {
        match self.ask(&[Question::Status])?.try_into().map(u32::from_le_bytes) {
            Ok(0) => Ok(false),
            Ok(1) => Ok(true),
            Ok(_) => Err(LinkError::NoGame),
            Err(_) => Err(LinkError::Garbled),
        }
    }

    /// Such as `SCUS-97199 (CE4933D0)`.
    pub fn release(&mut self) -> Result<String, LinkError> {
        let mut text = |question| {
            let reply = self.ask(&[question])?;
            let letters = reply.iter().skip(4).take(32).take_while(|byte| byte.is_ascii_graphic());
            Ok::<String, LinkError>(letters.map(|&byte| char::from(byte)).collect())
        };
        Ok(format!("{} ({})", text(Question::Serial)?, text(Question::Crc)?.to_uppercase()))
    }

    /// Copies some of the game's memory into `memory`, in as few requests as will hold it. Tells whether a range
    /// that was asked for twice came back the same.
    pub fn read(&mut self, ranges: &[Range<usize>], memory: &mut Memory) -> Result<bool, LinkError> {
        // Older builds make a real bus access for any other address.
        let addresses = ranges.iter().flat_map(|range| (range.start.max(START) & !7..range.end.min(SIZE)).step_by(8));
        let questions: Vec<Question> =
            addresses.clone().map(|address| Question::EightBytesAt(address as u32)).collect();
        let repeated = ranges.first().filter(|first| ranges[1..].contains(first));
        let (mut addresses, mut earlier, mut is_steady) = (addresses, std::collections::HashMap::new(), true);
        for batch in questions.chunks(MAX_READS) {
            let reply = self.ask(batch)?;
            if reply.len() != 8 * batch.len() {
                return Err(LinkError::Garbled);
            }
            for (bytes, address) in reply.as_chunks::<8>().0.iter().zip(&mut addresses) {
                if repeated.is_some_and(|range| range.contains(&address)) {
                    is_steady &= earlier.insert(address, *bytes).is_none_or(|first| first == *bytes);
                }
                memory.write(address, bytes);
            }
        }
        Ok(is_steady)
    }

    pub fn read_everything(&mut self) -> Result<Memory, LinkError> {
        let mut memory = Memory::new(Vec::new());
        for start in (START..SIZE).step_by(8 * MAX_READS) {
            self.read(std::slice::from_ref(&(start..start + 8 * MAX_READS)), &mut memory)?;
        }
        Ok(memory)
    }

    /// One request at a time: the emulator can lose a second.
    fn ask(&mut self, questions: &[Question]) -> Result<Vec<u8>, LinkError> {
        let mut request = vec![0; 4];
        questions.iter().for_each(|question| question.encode(&mut request));
        let length = request.len() as u32;
        request[..4].copy_from_slice(&length.to_le_bytes());
        self.0.write_all(&request)?;

        let (deadline, mut head) = (Instant::now() + TIMEOUT, [0; 5]);
        self.fill(&mut head, deadline)?;
        let [length @ .., status] = head;
        let length =
            (u32::from_le_bytes(length) as usize).checked_sub(head.len()).filter(|&length| length < MAX_REPLY_BYTES);
        let mut reply = vec![0; length.ok_or(LinkError::Garbled)?];
        self.fill(&mut reply, deadline)?;
        match status {
            0 => Ok(reply),
            0xFF => Err(LinkError::NoGame),
            _ => Err(LinkError::Garbled),
        }
    }

    fn fill(&mut self, mut buffer: &mut [u8], deadline: Instant) -> Result<(), LinkError> {
        while !buffer.is_empty() {
            let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
            self.0.set_read_timeout(Some(left.ok_or(LinkError::Silent)?))?;
            match self.0.read(buffer) {
                Ok(0) => return Err(LinkError::Closed),
                Ok(count) => buffer = &mut buffer[count..],
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
