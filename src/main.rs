// The C library's allocator is slow with Bevy's many small blocks, and keeps what a closed level gave back.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A page's script starts the viewer itself, through `viewer/page.rs`.
#[cfg(target_family = "wasm")]
fn main() {
    use racview as _;
}

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    racview::internal::cli::main()
}
