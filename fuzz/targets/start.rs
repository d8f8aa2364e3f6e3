//! What each target does before its first input.

#[allow(dead_code, reason = "each target uses only its own part")]
#[path = "../../tests/suite/formats/harness.rs"]
pub mod harness;
#[allow(dead_code, reason = "each target uses only its own part")]
#[path = "../../tests/suite/formats/text_harness.rs"]
pub mod text_harness;

use std::path::Path;

/// Writes the first inputs into the target's corpus.
pub fn with_seeds(target: &str, seeds: fn() -> Vec<Vec<u8>>) {
    // On one thread, an input's coverage is the same every time.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds().into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}
