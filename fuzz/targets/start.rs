//! What each target does before its first input.

#[allow(dead_code, reason = "each target uses a third of it")]
#[path = "../../tests/suite/formats/harness.rs"]
pub mod harness;

use std::path::Path;

pub fn with_seeds(target: &str, seeds: fn() -> Vec<Vec<u8>>) {
    // On one thread, an input's coverage is the same every time.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds().into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}
