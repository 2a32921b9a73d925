#include "simt_api/device_atomic_functions.h"

__global__ void count_threads(int* word) { asc_atomic_add(word, 1); }

void launch_threads(int* word) { count_threads<<<dim3(2), dim3(32), 0, nullptr>>>(word); }
