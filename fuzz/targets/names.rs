#![no_main]

mod start;

use start::text_harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("names", text_harness::name_seeds), |input: &[u8]| {
    text_harness::names(input);
});
