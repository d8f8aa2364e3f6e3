//! A client for PINE, PCSX2's link. It can ask questions and read memory; it has no way to write, save or load.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::time::Duration;

use super::memory::{Memory, SIZE, START};
use crate::platform::link::{self, Link};
pub use crate::platform::link::{Endpoint, USUAL_SLOT};

/// The emulator fails a reply of this size.
const MAX_REPLY_BYTES: usize = 450_000;
/// The reads of eight bytes in one request, whose reply then stays well below that size.
const MAX_READS: usize = 50_000;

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
        "PCSX2 was not found. In PCSX2 2.0 or later, switch on Tools > Show Advanced Settings and then Settings > Advanced > PINE, and restart PCSX2"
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
    #[error("the link to PCSX2 cannot be set up: {0}. Start racview again")]
    NotSetUp(ErrorKind),
}

/// The emulator serves one client at a time, so drop this when it is not in use. That is safe at any moment.
pub struct Client<'a> {
    link: Link,
    keeps_waiting: Box<dyn FnMut(Duration) -> bool + 'a>,
}

impl<'a> Client<'a> {
    /// While the emulator is silent, `keeps_waiting` is asked again and again, with how long the silence has lasted.
    pub fn connect(endpoint: &Endpoint, keeps_waiting: impl FnMut(Duration) -> bool + 'a) -> Result<Self, LinkError> {
        let link = Link::connect(endpoint).map_err(|error| LinkError::NotSetUp(error.kind()))?;
        Ok(Self { link: link.ok_or(LinkError::NotListening)?, keeps_waiting: Box::new(keeps_waiting) })
    }

    /// This is asked alone, since it is the one question that works with no game.
    pub fn is_paused(&mut self) -> Result<bool, LinkError> {
        // One fork of the emulator adds more to the reply.
        match self.ask(&[Question::Status])?.first_chunk().map(|&word| u32::from_le_bytes(word)) {
            Some(0) => Ok(false),
            Some(1) => Ok(true),
            Some(_) => Err(LinkError::NoGame),
            None => Err(LinkError::Garbled),
        }
    }

    /// The release of the game that is running, such as `SCUS-97199 (CE4933D0)`.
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
        let mut addresses =
            ranges.iter().flat_map(|range| (range.start.max(START) & !7..range.end.min(SIZE)).step_by(8));
        let questions: Vec<Question> =
            addresses.clone().map(|address| Question::EightBytesAt(address as u32)).collect();
        let repeated = ranges.first().filter(|first| ranges[1..].contains(first));
        let mut earlier = HashMap::new();
        let mut is_steady = true;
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

    /// Sends one request and waits for its reply, since the emulator can lose a second request.
    fn ask(&mut self, questions: &[Question]) -> Result<Vec<u8>, LinkError> {
        let mut request = vec![0; 4];
        for question in questions {
            question.encode(&mut request);
        }
        let length = request.len() as u32;
        request[..4].copy_from_slice(&length.to_le_bytes());
        self.transfer(request.len(), |link, done| link.write(&request[done..]))?;

        let mut head = [0; 5];
        self.transfer(head.len(), |link, done| link.read(&mut head[done..]))?;
        let [length @ .., status] = head;
        let length =
            (u32::from_le_bytes(length) as usize).checked_sub(head.len()).filter(|&length| length < MAX_REPLY_BYTES);
        let mut reply = vec![0; length.ok_or(LinkError::Garbled)?];
        self.transfer(reply.len(), |link, done| link.read(&mut reply[done..]))?;
        match status {
            0 => Ok(reply),
            0xFF => Err(LinkError::NoGame),
            _ => Err(LinkError::Garbled),
        }
    }

    /// Reads or writes `length` bytes. Each `step` is told how many are done.
    fn transfer(
        &mut self,
        length: usize,
        mut step: impl FnMut(&mut Link, usize) -> io::Result<usize>,
    ) -> Result<(), LinkError> {
        let mut done = 0;
        let mut silence = Duration::ZERO;
        while done < length {
            match step(&mut self.link, done).map_err(|error| error.kind()) {
                Ok(count @ 1..) => done += count,
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    silence += link::TIMEOUT;
                    if !(self.keeps_waiting)(silence) {
                        return Err(LinkError::Silent);
                    }
                }
                Ok(0) | Err(_) => return Err(LinkError::Closed),
            }
        }
        Ok(())
    }
}
