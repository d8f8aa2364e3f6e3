//! racview's own process.

use std::process::Command;

/// Runs racview anew, with the same arguments and one more variable in its environment, and then exits as that does.
/// It returns only if that could not be started.
pub fn start_again(variable: &str, value: &str) -> std::io::Error {
    let run = |program| Command::new(program).args(std::env::args_os().skip(1)).env(variable, value).status();
    match std::env::current_exe().and_then(run) {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
