// Jobs of several PEs for tests. "{npes}", "{pe}" and "{ipport}" are filled in as whole arguments.
#pragma once

#include <string>
#include <vector>

#include "bootstrap/endpoint.h"
#include "tests/support/process.h"

namespace shmsim::test {

// A loopback port that stays free for a job while this lives.
class FreePort {
 public:
  const bootstrap::Address& address() const { return reserved_.address; }
  std::string ip_port() const { return address().to_string(); }

 private:
  bootstrap::ReservedPort reserved_ = bootstrap::reserve_port(bootstrap::Address::loopback());
};

// The program with its usual first arguments, "{npes} {pe} {ipport}", and then `more`.
Words pe_program(const std::string& path, const Words& more = {});

// `shmsim run -n PES OPTIONS -- PROGRAM`.
Command job(int pes, const Words& program, const Words& options = {});
Result run_job(int pes, const Words& program, const Words& options = {});

// The same PEs with no launcher, as a shell loop starts them.
std::vector<Process> start_by_hand(int pes, const Command& each, const FreePort& port);
std::vector<Result> run_by_hand(int pes, const Command& each);

std::vector<Result> finish_all(std::vector<Process>& processes);

// `MPIRUN -n RANKS PROGRAM` for either MPI's mpirun, on loopback, as any user, on few cores.
Command mpi_job(const std::string& mpirun, int ranks, const Words& program);

}  // namespace shmsim::test
