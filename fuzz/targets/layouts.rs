#![no_main]

mod start;

use start::text_harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("layouts", text_harness::layout_seeds), |input: &[u8]| {
    text_harness::layouts(input);
});
