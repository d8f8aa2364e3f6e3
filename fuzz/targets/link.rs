#![no_main]

mod start;

use start::text_harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("link", text_harness::link_seeds), |input: &[u8]| {
    text_harness::link(input);
});
