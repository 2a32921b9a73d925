#pragma once

#error "shmsim does not simulate the high-level libraries, or the host code that tiles for them"
