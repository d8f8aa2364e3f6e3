#![no_main]

mod start;

use start::harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("level", harness::level_seeds), |input: &[u8]| {
    harness::level(input);
});
