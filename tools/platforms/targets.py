"""The other platforms, in LLVM's words."""

from emu7094._cpu.host import Target

WINDOWS = Target("x86_64-pc-windows-msvc", "x86-64")
ARM64 = Target("aarch64-unknown-linux-gnu", "neoverse-n1")
APPLE = Target("arm64-apple-darwin24.0.0", "apple-m1")
