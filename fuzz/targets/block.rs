#![no_main]

mod start;

use start::harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("block", harness::block_seeds), |input: &[u8]| {
    harness::block(input);
});
