#include "bootstrap/address.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "bootstrap/error.h"

namespace shmsim::bootstrap {
namespace {

constexpr std::string_view kScheme = "tcp://";
constexpr std::string_view kScheme6 = "tcp6://";

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
  throw Error(Cause::bad_address, fmt::format("'{}' is not a usable address: {}", text, why));
}

std::optional<std::uint16_t> parse_port(std::string_view digits) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc{} || end != digits.end()) {
    return std::nullopt;
  }
  return port;
}

bool is_host(std::string_view host, std::string_view punctuation) {
  return !host.empty() && std::ranges::all_of(host, [&](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           punctuation.find(c) != std::string_view::npos;
  });
}

// `whole` is what the user wrote, and `text` the part of it after any scheme.
Address split(std::string_view whole, std::string_view text, PortZero port_zero) {
  const std::size_t colon = text.rfind(':');
  const auto port = colon == text.npos ? std::nullopt : parse_port(text.substr(colon + 1));
  if (!port || (*port < kLowestPort && !(*port == 0 && port_zero == PortZero::allowed))) {
    refuse(whole, fmt::format("it must end in a colon and a port from {} to 65535", kLowestPort));
  }
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) {
    host = host.substr(1, host.size() - 2);
  }
  if (!is_host(host, bracketed ? "-.:%_" : "-.")) {
    refuse(whole, "the host must be an IPv4 address, an IPv6 address in brackets, or a name");
  }
  return {std::string(host), *port, bracketed};
}

}  // namespace

std::string Address::to_string() const {
  return ipv6 ? fmt::format("{}[{}]:{}", kScheme6, host, port)
              : fmt::format("{}{}:{}", kScheme, host, port);
}

bool Address::means_loopback() const {
  return host == "localhost" || host == "::1" || host.starts_with("127.");
}

Address parse_address(std::string_view text, PortZero port_zero) {
  const bool ipv6 = text.starts_with(kScheme6);
  if (!ipv6 && !text.starts_with(kScheme)) {
    refuse(text, "it must start with tcp:// or tcp6://");
  }
  Address address = split(text, text.substr((ipv6 ? kScheme6 : kScheme).size()), port_zero);
  if (address.ipv6 && !ipv6) {
    refuse(text, "an IPv6 address needs tcp6://");
  }
  address.ipv6 = ipv6;
  return address;
}

Address parse_host_and_port(std::string_view text, PortZero port_zero) {
  return split(text, text, port_zero);
}

std::optional<std::uint16_t> instance_port(std::uint64_t instance) {
  const char* variable = std::getenv("SHMEM_INSTANCE_PORT_RANGE");
  const std::string_view range = variable != nullptr ? variable : "";
  const std::size_t colon = range.find(':');
  if (colon == range.npos) {
    return std::nullopt;
  }
  const auto start = parse_port(range.substr(0, colon));
  const auto end = parse_port(range.substr(colon + 1));
  if (!start || !end || *start > *end || instance > static_cast<std::uint64_t>(*end - *start)) {
    return std::nullopt;
  }
  return static_cast<std::uint16_t>(*start + instance);
}

}  // namespace shmsim::bootstrap
