#include "bootstrap/mpi_library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "bootstrap/endpoint.h"
#include "bootstrap/error.h"
#include "bootstrap/reach.h"

namespace shmsim::bootstrap::mpi {
namespace {

// Open MPI's constants are the addresses of objects; MPICH's are fixed by its binary interface.
Word constant(const char* in_open_mpi, Word in_mpich) {
  return is_open_mpi() ? reinterpret_cast<Word>(::dlsym(RTLD_DEFAULT, in_open_mpi)) : in_mpich;
}

Word byte_type() { return constant("ompi_mpi_byte", 0x4c00010d); }

template <typename... Arguments>
void require(const char* name, Arguments... arguments) {
  if (const int code = call(name, arguments...)) {
    throw Error(Cause::mpi_unavailable, fmt::format("{} failed with code {}", name, code));
  }
}

bool ask(const char* question) {
  int answer = 0;
  require(question, &answer);
  return answer != 0;
}

// For a program that makes no MPI call of its own. Only MPICH's mpirun sets PMI_RANK, and
// Debian renames its library.
void load() {
  const auto opens = [](const char* file) {
    return ::dlopen(file, RTLD_NOW | RTLD_GLOBAL) != nullptr;
  };
  const bool loaded =
      ::dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr ||
      (std::getenv("PMI_RANK") != nullptr ? opens("libmpich.so.12") || opens("libmpi.so.12")
                                          : opens("libmpi.so.40"));
  if (!loaded) {
    throw Error(Cause::mpi_unavailable,
                fmt::format("the program is not linked with MPI, and {}", ::dlerror()));
  }
}

void start() {
  load();
  if (ask("PMPI_Finalized")) {
    throw Error(Cause::mpi_unavailable, "the program has already called MPI_Finalize");
  }
  if (!ask("PMPI_Initialized")) {
    require("MPI_Init", nullptr, nullptr);
    static const pid_t starter = ::getpid();
    std::atexit([] {
      if (::getpid() == starter && !ask("PMPI_Finalized")) {
        call("MPI_Finalize");
      }
    });
  }
}

Word handle_at(const void* communicator) {
  if (communicator == nullptr) {
    return world();
  }
  return is_open_mpi() ? *static_cast<const Word*>(communicator)
                       : *static_cast<const unsigned*>(communicator);
}

struct Claim {
  std::uint32_t pe;
  std::uint32_t pes;
  std::uint64_t host;
};

std::vector<Claim> gather_claims(Word group, const Claim& own) {
  std::uint32_t size = 0;
  require("PMPI_Comm_size", group, &size);
  std::vector<Claim> claims(size);
  constexpr int kBytes = sizeof own;
  require("PMPI_Allgather", &own, kBytes, byte_type(), claims.data(), kBytes, byte_type(), group);
  return claims;
}

void check_numbering(const std::vector<Claim>& claims) {
  const std::size_t size = claims.size();
  for (std::uint32_t rank = 0; rank < size; ++rank) {
    if (claims[rank].pe != rank || claims[rank].pes != size) {
      throw Error(Cause::mpi_disagrees,
                  fmt::format("MPI rank {} of {} gives my_pe {} and n_pes {}, but they must be "
                              "those of the communicator",
                              rank, size, claims[rank].pe, claims[rank].pes));
    }
  }
}

}  // namespace

void* find_function(const char* name) {
  void* function = ::dlsym(RTLD_DEFAULT, name);
  if (function == nullptr) {
    throw Error(Cause::mpi_unavailable,
                fmt::format("the program is not linked with an MPI library that has {}", name));
  }
  return function;
}

bool is_open_mpi() { return ::dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr; }

Word world() { return constant("ompi_mpi_comm_world", 0x44000000); }

UniqueId agree_on_unique_id(const void* communicator, std::uint32_t pe, std::uint32_t pes) {
  start();
  const Word group = handle_at(communicator);
  const std::vector<Claim> claims = gather_claims(group, {pe, pes, host_identity()});
  check_numbering(claims);
  const bool on_one_host = std::ranges::count(claims, claims[0].host, &Claim::host) == pes;
  UniqueId id{};
  const auto broadcast = [&] {
    require("PMPI_Bcast", id.data(), static_cast<int>(id.size()), byte_type(), 0, group);
  };
  try {
    if (pe == 0) {
      id = create_unique_id(on_one_host ? Address::loopback() : outward_address());
    }
  } catch (const Error&) {
    broadcast();  // The others must not wait for ever.
    throw;
  }
  broadcast();
  return id;
}

}  // namespace shmsim::bootstrap::mpi
