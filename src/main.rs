/// A page's script starts the viewer itself, through `viewer/page.rs`.
#[cfg(target_family = "wasm")]
fn main() {
    use racview as _;
}

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    racview::internal::cli::main()
}
