// The C library's allocator is slow with Bevy's many small blocks, and keeps what a closed level gave back.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    racview::internal::cli::main()
}
