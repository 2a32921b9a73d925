#include "tools/report/jobs.h"

#include <algorithm>

namespace shmsim::report_tool {

void JobSorter::add(const trace::wire::Chunk& chunk) {
  constexpr std::uint64_t kGroupOfTheRest = 0;
  if (earlier_.emplace(chunk.process(), chunk.process()).second && chunk.groups().empty()) {
    tie(chunk.process(), kGroupOfTheRest);
  }
  for (const std::uint64_t group : chunk.groups()) {
    tie(chunk.process(), group);
  }
}

std::uint32_t JobSorter::first_of_job(std::uint32_t process) const {
  while (earlier_.at(process) != process) {
    process = earlier_.at(process);
  }
  return process;
}

void JobSorter::tie(std::uint32_t process, std::uint64_t group) {
  const std::uint32_t one = first_of_job(process);
  const std::uint32_t other = first_of_job(members_.emplace(group, process).first->second);
  earlier_[std::max(one, other)] = std::min(one, other);
}

std::vector<std::set<std::uint32_t>> JobSorter::jobs() const {
  std::vector<std::set<std::uint32_t>> jobs;
  std::map<std::uint32_t, std::size_t> numbers;  // By first process.
  for (const auto& [process, earlier] : earlier_) {
    const std::size_t number = numbers.emplace(first_of_job(process), jobs.size()).first->second;
    jobs.resize(numbers.size());
    jobs[number].insert(process);
  }
  return jobs;
}

}  // namespace shmsim::report_tool
