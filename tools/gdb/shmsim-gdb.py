"""Teaches gdb the cores, tensors and memories of shmsim. `shmsim run --gdb` loads it.

It only reads the stopped process, through the records of view.h: it calls no function there and
changes no register, so looking at a run cannot disturb it.
"""

import os
import sys

sys.dont_write_bytecode = True  # It would litter the installed tree.
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

from shmsim_gdb import cores, printers, stops  # noqa: E402

cores.register()
printers.register()
stops.register()
