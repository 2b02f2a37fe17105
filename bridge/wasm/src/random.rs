//! WebAssembly has no source of randomness but its host.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn fill_random(place: *mut u8, length: usize);
}

#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    place: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    // SAFETY: getrandom lends `length` bytes at `place`, and the host writes exactly those.
    unsafe { fill_random(place, length) };
    Ok(())
}
