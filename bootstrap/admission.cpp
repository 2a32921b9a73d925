#include "bootstrap/admission.h"

#include <fmt/core.h>

#include <string_view>

#include "bootstrap/secret.h"
#include "proto/rendezvous.pb.h"

namespace shmsim::bootstrap {
namespace {

using rendezvous::Hello;

std::string_view value_of(const Hello& hello, std::string_view name) {
  for (const rendezvous::Term& term : hello.terms()) {
    if (term.name() == name) {
      return term.value();
    }
  }
  return "nothing";
}

template <typename Value>
Error disagreement(std::string_view name, const Hello& own, Value ours, const Hello& caller,
                   Value theirs) {
  const auto who = [&](const Hello& hello) {
    return name_pe(hello.pe(), own.host() != caller.host() ? hello.host_name() : "");
  };
  return Error(Cause::mismatch, fmt::format("the PEs disagree on {}: {} has {}, but {} has {}",
                                            name, who(own), ours, who(caller), theirs));
}

}  // namespace

std::optional<Error> find_foreign(const Hello& own, const Hello& caller) {
  if (caller.host() == own.host() && caller.user() != own.user()) {
    return Error(Cause::other_job, "the address belongs to another user's job");
  }
  if (caller.job() != own.job()) {
    return Error(Cause::other_job, "the address belongs to another job");
  }
  // Jobs started by hand have no name, and only their size tells them apart.
  if (caller.pe() >= caller.pes() || (own.job().empty() && caller.pes() != own.pes())) {
    return Error(Cause::other_job,
                 fmt::format("PE {} has n_pes {}, but the address belongs to a job with n_pes {}",
                             caller.pe(), caller.pes(), own.pes()));
  }
  return std::nullopt;
}

std::optional<Error> find_conflict(const Hello& own, const Hello& caller) {
  if (caller.pes() != own.pes()) {
    return disagreement("n_pes", own, own.pes(), caller, caller.pes());
  }
  for (const Hello* hello : {&own, &caller}) {
    for (const rendezvous::Term& term : hello->terms()) {
      const std::string_view ours = value_of(own, term.name());
      const std::string_view theirs = value_of(caller, term.name());
      if (ours != theirs && (!term.only_across_hosts() || caller.host() != own.host())) {
        return disagreement(term.name(), own, ours, caller, theirs);
      }
    }
  }
  return std::nullopt;
}

Error lack_of_secret(std::string_view pe_0s_host) {
  return Error(
      Cause::other_host,
      fmt::format(
          "PE 0 has no secret, so it admits no PE of another host or container than '{}'; {}",
          pe_0s_host, kAskForSecret));
}

std::string name_pe(std::uint32_t pe, std::string_view host) {
  return host.empty() ? fmt::format("PE {}", pe) : fmt::format("PE {} on host '{}'", pe, host);
}

std::string name_pes(std::span<const std::uint32_t> pes) {
  std::string text = pes.size() == 1 ? "PE " : "PEs ";
  for (std::size_t first = 0, last = 0; first < pes.size(); first = ++last) {
    while (last + 1 < pes.size() && pes[last + 1] == pes[last] + 1) {
      ++last;
    }
    text += fmt::format("{}{}", first == 0 ? "" : ", ", pes[first]);
    if (last != first) {
      text += fmt::format("-{}", pes[last]);
    }
  }
  return text;
}

}  // namespace shmsim::bootstrap
