#pragma once

#error "shmsim does not simulate the C API of Ascend C; use LocalTensor and the basic API"
