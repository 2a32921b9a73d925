"""The element-wise SIMT kernels of the benchmark, each beside its native scalar loop."""

from collections.abc import Iterator

from programs import Command, Programs

MOST_TIMES_THE_LOOP = 5
ELEMENTS = 16_000_000
# With 0 blocks, each element has its own thread.
KERNELS = [
    ("add floats", "add", 64, 1024),
    ("copy structs of 4 bytes, in one block", "copy", 1, 2048),
    ("leaky ReLU", "leaky_relu", 64, 1024),
    ("floor modulo", "floor_mod", 64, 1024),
    ("sigmoid", "sigmoid", 64, 1024),
    ("add floats, with a thread for each", "add", 0, 1024),
    ("add bytes", "add_bytes", 64, 1024),
    ("ReLU that loads again in its branch", "relu", 64, 1024),
]


def kernels_and_loops(programs: Programs) -> Iterator[tuple[str, Command, Command]]:
    for what, work, blocks, threads in KERNELS:
        loop = [programs.build / "tools/bench/simt_kernels", work, ELEMENTS]
        yield f"SIMT: {what}", [*loop, blocks, threads], loop
