//! Follows a running game over PCSX2's link, on a thread of its own.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use web_time::Instant;

use super::compare::{MemoryReport, Timing};
use super::memory::Memory;
use super::pine::{Client, Endpoint, LinkError};
use super::search::{Located, Sample};
use crate::base::progress::Progress;
use crate::disc::Source;
use crate::format::occlusion::cell_of;
use crate::level::LevelCache;
use crate::platform::threads;

/// The game draws 30 or 60 frames a second.
const POLL: Duration = Duration::from_millis(33);
/// The pause before trying again, when there is no emulator or no game.
const RETRY: Duration = Duration::from_millis(500);
/// After this much silence the user is told of it, and the wait goes on.
const LONG_SILENCE: Duration = Duration::from_secs(3);
/// A comparison gives up after this much, so that a script does not hang.
const MAX_SILENCE: Duration = Duration::from_secs(60);
/// Reading all of the memory slows the game, so it is done no more often.
const BETWEEN_SEARCHES: Duration = Duration::from_secs(3);
/// The mobys of a large table are read less often than the camera.
const MOBY_BYTES_A_POLL: usize = 128 << 10;
/// Polls in which a comparison waits for the camera to stand still.
const STEADY_TRIES: usize = 30;

/// How far the link has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LinkStatus {
    #[default]
    Connecting,
    Failed(LinkError),
    Searching,
    NoLevel,
    Running,
    Paused,
}

impl std::fmt::Display for LinkStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Connecting => f.write_str("Connecting to PCSX2"),
            Self::Failed(error) => error.fmt(f),
            Self::Searching => f.write_str("Connected; searching the game's memory"),
            Self::NoLevel => f.write_str("Connected; no level of this source is running"),
            Self::Running => f.write_str("Connected"),
            Self::Paused => f.write_str("Connected; the game is paused"),
        }
    }
}

/// The latest that is known of the game.
#[derive(Clone, Default)]
pub struct Update {
    pub status: LinkStatus,
    /// The level that is running, with its sample.
    pub game: Option<(Arc<LevelCache>, Sample)>,
    /// Counts the polls that brought news.
    pub serial: u64,
}

/// Keeps an [`Update`] current. Dropping it ends its thread, which gives the link back.
pub struct Follower {
    latest: Arc<Mutex<Update>>,
    progress: Progress,
}

impl Follower {
    /// `wake` is called whenever there is news.
    pub fn start(source: Arc<Source>, endpoint: Endpoint, wake: impl Fn() + Send + 'static) -> Self {
        let follower = Self { latest: Arc::default(), progress: Progress::default() };
        let news = News { latest: follower.latest.clone(), wake: Box::new(wake) };
        let progress = follower.progress.clone();
        threads::detach(move || {
            Poller { source: &source, news: &news, progress: &progress, known: None, last_search: None }.run(&endpoint);
        });
        follower
    }

    pub fn latest(&self) -> Update {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Passes on what the thread learns.
struct News {
    latest: Arc<Mutex<Update>>,
    wake: Box<dyn Fn() + Send>,
}

impl News {
    fn status(&self) -> LinkStatus {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).status.clone()
    }

    fn tell(&self, status: LinkStatus, game: Option<(Arc<LevelCache>, Sample)>) {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let key = |game: &Option<(Arc<LevelCache>, Sample)>| {
            game.as_ref().map(|(loaded, sample)| (Arc::as_ptr(loaded), sample.clone()))
        };
        if latest.status != status || key(&latest.game) != key(&game) {
            *latest = Update { status, game, serial: latest.serial + 1 };
            (self.wake)();
        }
    }
}

struct Poller<'a> {
    source: &'a Source,
    news: &'a News,
    progress: &'a Progress,
    /// The last level that was found.
    known: Option<Arc<LevelCache>>,
    last_search: Option<Instant>,
}

impl Poller<'_> {
    fn run(mut self, endpoint: &Endpoint) {
        let Self { news, progress, .. } = self;
        let keeps_waiting = |silence| {
            if silence >= LONG_SILENCE {
                news.tell(LinkStatus::Failed(LinkError::Silent), None);
            }
            !progress.is_cancelled()
        };
        let mut open = None;
        while !progress.is_cancelled() {
            let client = open.take().map_or_else(|| Client::connect(endpoint, keeps_waiting), Ok);
            let followed = client.and_then(|client| self.follow(open.insert(client)));
            if let Err(error) = followed {
                if error != LinkError::NoGame {
                    open = None;
                }
                news.tell(LinkStatus::Failed(error), None);
                threads::sleep(RETRY);
            }
        }
    }

    /// Whether all of the memory was searched within this time.
    fn has_searched_within(&self, time: Duration) -> bool {
        self.last_search.is_some_and(|last| last.elapsed() < time)
    }

    fn follow(&mut self, client: &mut Client) -> Result<(), LinkError> {
        while !self.progress.is_cancelled() {
            client.is_paused()?;
            if self.has_searched_within(BETWEEN_SEARCHES) {
                threads::sleep(4 * POLL);
                continue;
            }
            if self.news.status() != LinkStatus::NoLevel {
                self.news.tell(LinkStatus::Searching, None);
            }
            let memory = client.read_everything()?;
            let found = Located::find(self.source, &memory, self.known.as_ref(), self.progress).ok().flatten();
            self.last_search = Some(Instant::now());
            match found {
                Some(located) => self.poll(client, &located, memory)?,
                None => self.news.tell(LinkStatus::NoLevel, None),
            }
        }
        Ok(())
    }

    /// Reads the camera and the mobys until the level has gone, as after a load.
    fn poll(&mut self, client: &mut Client, located: &Located, mut memory: Memory) -> Result<(), LinkError> {
        self.known = Some(located.loaded.clone());
        let landmarks = |memory: &Memory| -> Vec<u8> {
            let ranges = located.layout.landmarks().into_iter();
            ranges.flat_map(|range| memory.bytes(range.start, range.len()).to_vec()).collect()
        };
        let expected = landmarks(&memory);
        let table = located.layout.mobys.as_ref().map(|table| table.range.clone());
        let polls_a_table = table.as_ref().map_or(1, |table| table.len().div_ceil(MOBY_BYTES_A_POLL).max(1));
        for number in (0..).take_while(|_| !self.progress.is_cancelled()) {
            let started = Instant::now();
            let status = if client.is_paused()? { LinkStatus::Paused } else { LinkStatus::Running };
            if number % polls_a_table == 0 {
                client.read(table.as_slice(), &mut memory)?;
            }
            client.read(&located.layout.ranges(), &mut memory)?;
            // A search in the middle of a load finds no camera yet.
            let is_incomplete = located.layout.camera.is_none() && !self.has_searched_within(4 * BETWEEN_SEARCHES);
            if landmarks(&memory) != expected || is_incomplete {
                self.news.tell(LinkStatus::Searching, None);
                break;
            }
            self.news.tell(status, Some((located.loaded.clone(), located.sample(&memory))));
            threads::sleep(POLL.saturating_sub(started.elapsed()));
        }
        Ok(())
    }
}

/// Compares racview with a running game, once. `on_silence` is called once if the emulator keeps it waiting.
pub fn verify_live(
    source: &Source,
    endpoint: &Endpoint,
    on_silence: impl FnOnce(),
    progress: &Progress,
) -> Result<MemoryReport> {
    let mut on_silence = Some(on_silence);
    let mut client = Client::connect(endpoint, |silence| {
        if silence >= LONG_SILENCE
            && let Some(tell) = on_silence.take()
        {
            tell();
        }
        silence < MAX_SILENCE && !progress.is_cancelled()
    })?;
    client.is_paused()?;
    progress.begin("Reading the game's memory", 1);
    let release = match client.release() {
        Err(LinkError::NoGame) => None,
        other => Some(other?),
    };
    let mut memory = client.read_everything()?;
    let Some(located) = Located::find(source, &memory, None, progress)? else {
        return Ok(MemoryReport::new(None, &memory, Timing::Moving, release));
    };

    // The mask is built once a frame, so it counts only while the camera has been in one cell for two polls.
    let mut timing = Timing::Moving;
    let mut last_cell = None;
    for _ in 0..STEADY_TRIES {
        let is_steady = client.read(&located.layout.ranges(), &mut memory)?;
        let cell = located.layout.camera.map(|camera| cell_of(memory.get(camera.eye)));
        if last_cell.replace(cell) == Some(cell) && is_steady {
            timing = Timing::Steady;
            break;
        }
        progress.advance(0)?;
        threads::sleep(POLL);
    }
    Ok(MemoryReport::new(Some(&located), &memory, timing, release))
}
