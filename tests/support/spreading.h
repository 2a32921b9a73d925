// Lets the tests of one host run again with their PEs on two; see shmsim_rerun_on_hosts.
#pragma once

namespace shmsim::test {

// If SHMSIM_TEST_SPREAD is "jobs", `run_job` uses test hosts. If it is "forks", every other child
// of the test gets another boot id, and so is of another host; that serves shmsim::testing's PEs.
bool spreads_jobs();

}  // namespace shmsim::test
