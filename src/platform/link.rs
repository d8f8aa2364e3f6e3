//! The connection to an emulator on this machine, which is never closed before the emulator has closed it.
//!
//! Older builds of PCSX2 die of SIGPIPE, and the unsaved game with them, when they answer a connection that has gone.
//! An answer can be minutes late, while another tool holds the link, and racview can end at any moment. So on Unix a
//! second process, the keeper, holds the same socket. When racview has let go of it or has ended, for whatever reason,
//! the keeper tells the emulator that no more will come, and reads until the emulator hangs up.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

/// The slot that PCSX2 uses unless it is told otherwise.
pub const USUAL_SLOT: u16 = 28011;
/// A read or a write that has got nowhere in this time fails with a time-out, and can be tried again.
pub const TIMEOUT: Duration = Duration::from_millis(100);

#[cfg(unix)]
type Socket = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Socket = std::net::TcpStream;

/// Where on this machine the emulator listens.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub slot: u16,
    /// The folder of its socket. Windows uses a port instead.
    pub folder: PathBuf,
}

impl Endpoint {
    /// Where PCSX2 puts the link with this slot.
    pub fn of_slot(slot: u16) -> Self {
        let folder = std::env::var_os(if cfg!(target_os = "macos") { "TMPDIR" } else { "XDG_RUNTIME_DIR" });
        Self { slot, folder: folder.filter(|folder| !folder.is_empty()).unwrap_or("/tmp".into()).into() }
    }

    /// A killed emulator leaves its socket behind, so only connecting tells.
    #[cfg(unix)]
    fn connect(&self) -> io::Result<Socket> {
        let name = if self.slot == USUAL_SLOT { "pcsx2.sock".to_owned() } else { format!("pcsx2.sock.{}", self.slot) };
        let in_flatpak = self.folder.join(".flatpak/net.pcsx2.PCSX2/xdg-run").join(&name);
        Socket::connect(self.folder.join(name)).or_else(|_| Socket::connect(in_flatpak))
    }

    #[cfg(not(unix))]
    fn connect(&self) -> io::Result<Socket> {
        let socket = Socket::connect((std::net::Ipv4Addr::LOCALHOST, self.slot))?;
        socket.set_nodelay(true)?;
        Ok(socket)
    }
}

/// An open connection. Dropping it does not wait for the emulator.
pub struct Link {
    socket: Socket,
    keeper: Option<Child>,
}

impl Link {
    /// Gives `None` if nothing listens there.
    pub fn connect(endpoint: &Endpoint) -> io::Result<Option<Self>> {
        let Ok(socket) = endpoint.connect() else { return Ok(None) };
        socket.set_read_timeout(Some(TIMEOUT))?;
        socket.set_write_timeout(Some(TIMEOUT))?;
        #[cfg(unix)]
        let keeper = keeper::start(&socket)?;
        #[cfg(not(unix))]
        let keeper = None;
        Ok(Some(Self { socket, keeper }))
    }

    pub fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.socket.read(bytes)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let socket = self.socket.try_clone();
        let keeper = self.keeper.take();
        super::threads::detach(move || {
            if let Ok(socket) = socket {
                wind_down(socket);
            }
            if let Some(mut keeper) = keeper {
                // Waiting closes its input, which lets it end.
                _ = keeper.wait();
            }
        });
    }
}

/// Says that no more will be asked, and takes any answer that is still to come. An error means that the other end has
/// gone, which is what it waits for.
fn wind_down(mut socket: Socket) {
    _ = socket.shutdown(Shutdown::Write);
    _ = socket.set_read_timeout(None);
    _ = io::copy(&mut socket, &mut io::sink());
}

/// The keeper is this same program, started with one argument, with the socket as its output.
#[cfg(unix)]
pub mod keeper {
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::{Child, Command, Stdio};
    use std::sync::OnceLock;

    use super::Socket;

    const ARGUMENT: &str = "--keep-emulator-link";

    /// Only a program that has called [`run_if_asked`] can be started as a keeper.
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

    /// Does the keeper's work if this process was started as one, and tells whether it was. Call it first in `main`.
    pub fn run_if_asked() -> bool {
        if !std::env::args_os().skip(1).eq([ARGUMENT]) {
            PROGRAM.get_or_init(|| std::env::current_exe().unwrap_or_else(|_| "racview".into()));
            return false;
        }
        // A signal to every racview must not end this one before its work is done.
        _ = ctrlc::set_handler(|| {});
        // Its input ends when the process that started it lets go, or ends.
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        if let Ok(socket) = io::stdout().as_fd().try_clone_to_owned() {
            super::wind_down(socket.into());
        }
        true
    }

    pub(super) fn start(socket: &Socket) -> io::Result<Option<Child>> {
        let Some(program) = PROGRAM.get() else { return Ok(None) };
        let mut command = Command::new(program);
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(OwnedFd::from(socket.try_clone()?)).stderr(Stdio::null());
        // In a group of its own it gets none of the terminal's signals.
        command.process_group(0).spawn().map(Some)
    }
}
