// Asks for the MPI mode without being linked with MPI: unlinked NPES PE
#include <cstdio>
#include <cstdlib>

#include "bootstrap/session.h"

int main(int, char** argv) try {
  using namespace shmsim::bootstrap;
  const auto number = [&](int index) { return static_cast<std::uint32_t>(std::atoi(argv[index])); };
  Session(ThroughMpi{}, {number(2), number(1)}).leave();
  std::puts("met");
} catch (const shmsim::bootstrap::Error& error) {
  std::printf("%d %s\n", error.status_code(), error.what());
}
