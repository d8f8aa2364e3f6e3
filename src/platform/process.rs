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

/// Makes the allocator give large blocks back to the system as soon as they are freed. Left alone, glibc keeps them for
/// the thread that had them, and a window that loads level after level takes a quarter more memory.
///
/// Call it before any thread is started.
pub fn keep_memory_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: these calls take no pointers, and only set two numbers that later allocations read.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}
