#![no_main]

mod start;

use start::harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("file", harness::file_seeds), |input: &[u8]| {
    harness::file(input);
});
