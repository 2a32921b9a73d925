#pragma once

#error "shmsim does not simulate the Tensor API of Ascend C; use LocalTensor and the basic API"
