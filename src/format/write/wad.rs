//! WAD compression, blocked as on retail discs.

const HEADER_SIZE: usize = 0x10;
const BLOCK: usize = 0x2000;
const END_OF_BLOCK: [u8; 3] = [0x12, 0, 0];
const FILLER: u8 = 0xEE;
const LONGEST_RUN: usize = 273;
/// What a far match can hold. A medium one could hold a little more.
const LONGEST_MATCH: usize = 264;
/// The format reaches back 0xBFFF bytes, but no stream that is known to load in a game goes as far as 0x7FC0.
const FARTHEST: usize = 0x7FBF;
/// The earlier places that are tried for each match. This trades size for time.
const MAX_CANDIDATES: usize = 24;

/// Compresses bytes into a stream that the games can read.
pub fn compress(data: &[u8]) -> Vec<u8> {
    let mut stream = Stream { bytes: b"WAD".to_vec(), after_run: false };
    stream.bytes.resize(HEADER_SIZE, 0);
    let mut finder = Finder { data, latest: vec![usize::MAX; 1 << 16], earlier: vec![usize::MAX; 1 << 16] };
    let (mut at, mut literals_from, mut pending) = (0, 0, None);
    while at < data.len() {
        let found = finder.best(at);
        let end = at + found.map_or(1, |found| found.length);
        if found.is_some() {
            stream.emit(pending, &data[literals_from..at]);
            pending = found;
            literals_from = end;
        }
        for at in at..end {
            finder.remember(at);
        }
        at = end;
    }
    stream.emit(pending, &data[literals_from..]);
    let size = stream.bytes.len() as u32;
    stream.bytes[3..7].copy_from_slice(&size.to_le_bytes());
    stream.bytes
}

#[derive(Clone, Copy)]
struct Match {
    length: usize,
    distance: usize,
}

impl Match {
    fn is_short(self) -> bool {
        self.length <= 8 && self.distance <= 0x800
    }

    fn packet(self, trailing: usize) -> Vec<u8> {
        if self.is_short() {
            let back = self.distance - 1;
            return vec![((self.length - 1) << 5 | (back & 7) << 2 | trailing) as u8, (back >> 3) as u8];
        }
        let (flag, most, back) = match self.distance.checked_sub(0x4000) {
            Some(beyond @ 1..) => (0x10 | (beyond >> 14) << 3, 7, beyond & 0x3FFF),
            _ => (0x20, 31, self.distance - 1),
        };
        let count = self.length - 2;
        let head = if count <= most { vec![flag | count] } else { vec![flag, count - most] };
        head.into_iter().chain([(back & 0x3F) << 2 | trailing, back >> 6]).map(|byte| byte as u8).collect()
    }
}

/// Chains of the places where three bytes hashed alike.
struct Finder<'a> {
    data: &'a [u8],
    latest: Vec<usize>,
    earlier: Vec<usize>,
}

impl Finder<'_> {
    fn hash(&self, at: usize) -> Option<usize> {
        let [a, b, c] = *self.data[at..].first_chunk()?;
        Some((u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9E37_79B1) >> 16) as usize)
    }

    fn remember(&mut self, at: usize) {
        if let Some(hash) = self.hash(at) {
            self.earlier[at & 0xFFFF] = std::mem::replace(&mut self.latest[hash], at);
        }
    }

    fn best(&self, at: usize) -> Option<Match> {
        let ahead = &self.data[at..self.data.len().min(at + LONGEST_MATCH)];
        let (mut best, mut from) = (Match { length: 0, distance: 0 }, self.latest[self.hash(at)?]);
        for _ in 0..MAX_CANDIDATES {
            if from >= at || at - from > FARTHEST || best.length == ahead.len() {
                break;
            }
            let length = ahead.iter().zip(&self.data[from..]).take_while(|(a, b)| a == b).count();
            if length > best.length {
                best = Match { length, distance: at - from };
            }
            from = self.earlier[from & 0xFFFF];
        }
        (best.length >= if best.is_short() { 3 } else { 4 }).then_some(best)
    }
}

struct Stream {
    bytes: Vec<u8>,
    after_run: bool,
}

impl Stream {
    /// A match, then the literals up to the next one.
    fn emit(&mut self, found: Option<Match>, mut literals: &[u8]) {
        if let Some(found) = found {
            let trailing = if literals.len() < 4 { std::mem::take(&mut literals) } else { &[] };
            self.packet(&found.packet(trailing.len()), trailing, false);
        }
        for run in literals.chunks(LONGEST_RUN) {
            if run.len() < 4 {
                self.packet(&[0x11, run.len() as u8, 0], run, false);
                continue;
            }
            // The game traps on two runs in a row.
            if self.after_run {
                self.packet(&[0x11, 0, 0], &[], false);
            }
            let head = if run.len() <= 18 { vec![run.len() as u8 - 3] } else { vec![0, (run.len() - 18) as u8] };
            self.packet(&head, run, true);
        }
    }

    fn packet(&mut self, head: &[u8], literals: &[u8], is_run: bool) {
        let room = BLOCK - (self.bytes.len() - HEADER_SIZE) % BLOCK;
        if head.len() + literals.len() + END_OF_BLOCK.len() > room {
            let boundary = self.bytes.len() + room;
            self.bytes.extend(END_OF_BLOCK);
            self.bytes.resize(boundary, FILLER);
        }
        self.bytes.extend(head);
        self.bytes.extend(literals);
        self.after_run = is_run;
    }
}
