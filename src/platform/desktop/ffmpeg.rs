//! The installed ffmpeg, which encodes videos.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use super::output::OutputFile;

/// As much of ffmpeg's own words as a message quotes.
const MAX_COMPLAINT_BYTES: usize = 2000;

/// The names under which the program is tried on a system, such as "linux" or "macos".
pub fn places(system: &str) -> &'static [&'static str] {
    match system {
        // What is started from the Finder has neither of Homebrew's folders, nor MacPorts', on its path.
        "macos" => &["ffmpeg", "/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg", "/opt/local/bin/ffmpeg"],
        _ => &["ffmpeg"],
    }
}

/// An ffmpeg that has been seen to start.
pub struct Ffmpeg(&'static str);

impl Ffmpeg {
    pub fn find() -> Option<Self> {
        let mut candidates = places(std::env::consts::OS).iter().map(|&program| Self(program));
        candidates.find(|ffmpeg| ffmpeg.command().arg("-version").output().is_ok())
    }

    /// Runs it with `arguments`, on what `feed` writes. The file gets its name only if it then holds all `frames`.
    pub fn encode(
        &self,
        arguments: &str,
        file: OutputFile,
        frames: usize,
        feed: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut command = self.command();
        command.arg("-y").args(arguments.split_whitespace()).arg(std::path::absolute(file.temporary_path())?);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let (mut input, mut errors) = child.stdin.take().zip(child.stderr.take()).context("ffmpeg has no pipes")?;
        // A pipe that nobody reads would stall it.
        let listener = std::thread::spawn(move || {
            let mut complaints = Vec::new();
            _ = errors.read_to_end(&mut complaints);
            complaints
        });
        let fed = feed(&mut input);
        drop(input);
        let status = child.wait()?;
        let complaints = listener.join().unwrap_or_default();
        let complaints = String::from_utf8_lossy(&complaints[..complaints.len().min(MAX_COMPLAINT_BYTES)]);
        let failure = || anyhow!("ffmpeg did not write the whole video ({status}). {}", complaints.trim());
        // A broken pipe only says that ffmpeg has stopped, and its own words say why.
        match fed {
            Err(error) if error.is::<std::io::Error>() => return Err(failure()),
            other => other?,
        }
        // With no room on the disk, some versions still exit with status 0.
        ensure!(status.success() && self.count_frames(&file)? == frames, failure());
        file.finish(|_| Ok(()))
    }

    /// The frames that can be read from a video, or 0 if it is damaged.
    fn count_frames(&self, file: &OutputFile) -> Result<usize> {
        let mut command = self.command();
        command.arg("-i").arg(std::path::absolute(file.temporary_path())?).args(["-c", "copy", "-f", "framecrc", "-"]);
        let output = command.stdin(Stdio::null()).output()?;
        let listed = String::from_utf8_lossy(&output.stdout).lines().filter(|line| line.starts_with("0,")).count();
        Ok(if output.status.success() { listed } else { 0 })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.0);
        command.args(["-loglevel", "error", "-xerror"]);
        // Otherwise each run flashes a console.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command
    }
}
