#![no_main]

mod start;

use start::text_harness;

libfuzzer_sys::fuzz_target!(init: start::with_seeds("route", text_harness::route_seeds), |input: &[u8]| {
    text_harness::route(input);
});
