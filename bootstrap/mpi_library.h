// The program's MPI library, found at run time, so that one build of shmsim needs no MPI and serves
// both Open MPI and the libraries with MPICH's binary interface.
#pragma once

#include <cstdint>

#include "bootstrap/unique_id.h"

namespace shmsim::bootstrap::mpi {

// A handle is a pointer in Open MPI and an int in MPICH. Either travels in one register.
using Word = std::uintptr_t;

// Throws Cause::mpi_unavailable if the process has no such function.
void* find_function(const char* name);

template <typename... Arguments>
int call(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(find_function(name))(arguments...);
}

bool is_open_mpi();
Word world();

// Collective over the communicator, an `MPI_Comm*` or null for the world. Loads and starts MPI if
// the program has not. Throws Error on every rank if one is not the PE that it claims to be.
UniqueId agree_on_unique_id(const void* communicator, std::uint32_t pe, std::uint32_t pes);

}  // namespace shmsim::bootstrap::mpi
