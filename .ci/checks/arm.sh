# shellcheck shell=bash
# The library's own tests on 64-bit Arm, under QEMU. One of them pins the node counts of `anyply bench`.
apt_install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu'
# These take minutes when emulated, and run no SIMD that the others do not.
slow=(go::life routes_are_as_short damaged_fens every_strategy_plays a_new_game_repeats)
# A folder of its own keeps this build from holding up the others.
cargo test --locked --release --lib --target aarch64-unknown-linux-gnu --target-dir target/arm -- \
  --quiet "${slow[@]/#/--skip=}"
