// The compile time of this program is the baseline for that of a SHMEM program.
#include <iostream>
#include <vector>

int main() {}
