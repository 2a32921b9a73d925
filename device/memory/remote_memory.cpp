#include "device/memory/remote_memory.h"

#include <algorithm>
#include <vector>

#include "device/memory/fabric.h"
#include "device/settings/settings.h"

namespace shmsim {

RemotePiece::RemotePiece(const Window& window, GmRange range)
    : channel_(*window.fabric->channel()),
      at_{range, window.owner(range.start)},
      island_(window.fabric->member(at_.owner).island),
      on_first_pe_(window.range.start + window.offset(range.start)) {}

void RemotePiece::read(void* into, Time after, Stamp& latest) const {
  channel_.ask(island_, request::Read{at_, after, into != nullptr}, {}, [&](Bytes answer) {
    const auto found = take<Stamp>(answer);
    latest = found ? found : latest;
    copy_bytes(answer, into);
  });
}

// Whom a write wakes decides how long a turn lasts, so in a turn the writer waits to hear that.
void RemotePiece::write(const Stamp& stamp, Channel::Fill fill) const {
  constexpr std::uint64_t kLeastRepeated = 4 * kKiB;
  const bool takes_turns = settings().takes_turns();
  channel_.post(island_, request::Write{at_, stamp, !takes_turns}, at_.range.bytes, fill,
                at_.range.bytes >= kLeastRepeated ? raw(on_first_pe_) : 0);
  if (takes_turns) {
    Channel::settle();
  }
}

void RemotePiece::update(const Stamp& stamp,
                         FunctionRef<void(std::byte*, const Stamp&)> change) const {
  const std::uint64_t bytes = at_.range.bytes;
  const request::Replace replace{{at_, stamp, !settings().takes_turns()}};
  std::vector<std::byte> both(2 * bytes);
  do {
    Stamp last;
    read(both.data(), Time{}, last);
    std::copy_n(both.data(), bytes, &both[bytes]);
    change(&both[bytes], last);
  } while (!channel_.ask<bool>(island_, replace, both));
}

bool RemotePiece::differs_or_watch(const std::byte* seen) const {
  return channel_.ask<bool>(island_, request::Watch{at_}, {seen, at_.range.bytes});
}

}  // namespace shmsim
