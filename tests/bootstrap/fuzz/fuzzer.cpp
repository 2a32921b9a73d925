// Gives the same bytes to all that reads outside input: the address parser, the framing and the
// hub.
#include <cstdlib>

#include "bootstrap/address.h"
#include "bootstrap/framing.h"
#include "bootstrap/meeting.h"

namespace shmsim::bootstrap {
namespace {

void require(bool property) {
  if (!property) {
    std::abort();
  }
}

void parse_as_address(std::string_view text) {
  Address address;
  try {
    address = parse_address(text);
  } catch (const Error& error) {
    return require(error.cause() == Cause::bad_address);
  }
  require(address.port >= kLowestPort && parse_address(address.to_string()) == address);
}

struct Wires final : Switchboard {
  void send(CallerId, Frame frame, Then) override {
    require(rendezvous::Reply().ParseFromString(frame->substr(4)));
  }
  void hang_up(CallerId) override {}
  std::string ip_called_by(CallerId) override { return {}; }
  void stop_listening() override {}
  void limit_round(std::chrono::milliseconds patience) override { require(patience.count() >= 0); }
  void end_round() override {}
};

void read_as_stream(std::string_view bytes) {
  rendezvous::Hello own;
  own.set_pes(2);
  Wires wires;
  Meeting meeting(own, Secret(), wires);
  FrameReader reader(64);
  std::string reframed;
  std::uint64_t messages = 0;
  try {
    for (const char byte : bytes) {
      reader.feed({&byte, 1});
      if (const auto message = reader.next()) {
        reframed += frame(*message);
        meeting.receive(CallerId{messages++ % 3}, *message);
      }
    }
  } catch (const FrameReader::TooLong&) {
    meeting.lost(CallerId{messages % 3});
  }
  meeting.time_is_up();
  require(bytes.starts_with(reframed));
}

}  // namespace
}  // namespace shmsim::bootstrap

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  shmsim::bootstrap::parse_as_address({data, size});
  shmsim::bootstrap::read_as_stream({data, size});
  return 0;
}
