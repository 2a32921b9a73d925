#include "bootstrap/address.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "bootstrap/admission.h"
#include "bootstrap/framing.h"
#include "bootstrap/unique_id.h"

namespace shmsim::bootstrap {
namespace {

TEST(Address, ReadsLiteralsAndNames) {
  const std::pair<const char*, Address> cases[] = {
      {"tcp://127.0.0.1:8998", {"127.0.0.1", 8998}},
      {"tcp://my-host.local:1025", {"my-host.local", 1025}},
      {"tcp6://[::1]:65535", {"::1", 65535, true}},
      {"tcp6://[fe80::1%eth0]:2000", {"fe80::1%eth0", 2000, true}},
      {"tcp6://localhost:2000", {"localhost", 2000, true}},
  };
  for (const auto& [text, address] : cases) {
    EXPECT_EQ(parse_address(text), address) << text;
    EXPECT_EQ(parse_address(address.to_string()), address) << text;
  }
  EXPECT_EQ(parse_address("tcp://h:0", PortZero::allowed).port, 0);
  EXPECT_EQ(parse_host_and_port("[::1]:2000"), (Address{"::1", 2000, true}));
}

TEST(Address, RefusesTheRestAsAnInvalidParameter) {
  for (const char* text :
       {"", "127.0.0.1:8998", "udp://h:8998", "tcp://h", "tcp://h:", "tcp://:8998", "tcp://h:0",
        "tcp://h:1024", "tcp://h:65536", "tcp://h:-1", "tcp://h:8998x", "tcp://a b:8998",
        "tcp://[::1]:8998", "tcp6://::1:8998", "tcp6://[]:8998", "tcp6://[::1]"}) {
    try {
      parse_address(text);
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      EXPECT_EQ(error.status_code(), -1) << text;
    }
  }
}

TEST(Address, AnInstanceCountsFromTheStartOfItsRange) {
  constexpr const char* kRange = "SHMEM_INSTANCE_PORT_RANGE";
  for (const char* bad : {"", "20000", "20002:20001", "a:b", "20000:70000", "20000:20001"}) {
    ::setenv(kRange, bad, 1);
    EXPECT_EQ(instance_port(2), std::nullopt) << bad;
  }
  EXPECT_EQ(instance_port(1), 20001);
  ::unsetenv(kRange);
  EXPECT_EQ(instance_port(1), std::nullopt);
}

TEST(UniqueId, FollowsTheVariablesInTheirOrder) {
  const auto host = [] { return read_unique_id(create_unique_id()).value().address.host; };
  EXPECT_EQ(host(), "127.0.0.1");
  ::setenv("SHMEM_UID_SOCK_IFNAME", "lo:inet4", 1);
  EXPECT_EQ(host(), "127.0.0.1");
  ::setenv("SHMEM_UID_SOCK_IFNAME", "absent0", 1);
  EXPECT_THROW(host(), Error);
  ::setenv("SHMEM_UID_SESSION_ID", "127.0.0.9:0", 1);
  EXPECT_EQ(host(), "127.0.0.9");
  ::unsetenv("SHMEM_UID_SOCK_IFNAME");
  ::unsetenv("SHMEM_UID_SESSION_ID");
  EXPECT_FALSE(read_unique_id({}));
}

TEST(Framing, MessagesComeWholeHoweverTheBytesArrive) {
  FrameReader reader(5);
  std::vector<std::string> messages;
  for (const char byte : frame("hello") + frame("") + frame("x")) {
    reader.feed({&byte, 1});
    if (const auto message = reader.next()) {
      messages.push_back(*message);
    }
  }
  EXPECT_EQ(messages, (std::vector<std::string>{"hello", "", "x"}));
  reader.feed({"\0\0\0\6", 4});
  EXPECT_THROW(reader.next(), FrameReader::TooLong);
}

TEST(Admission, NamesRunsOfPes) {
  EXPECT_EQ(name_pes(std::vector<std::uint32_t>{3}), "PE 3");
  EXPECT_EQ(name_pes(std::vector<std::uint32_t>{1, 4, 5, 6, 9}), "PEs 1, 4-6, 9");
}

}  // namespace
}  // namespace shmsim::bootstrap
