#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| anyply::fuzzing::run("katago", bytes));
