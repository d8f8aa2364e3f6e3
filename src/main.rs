//! The `racview` program.

fn main() -> std::process::ExitCode {
    racview::cli::main()
}
