// Memory whose owner is on another island. Its bytes, stamps and watches all stay there.
#pragma once

#include "device/base/function_ref.h"
#include "device/islands/channel.h"
#include "device/memory/window.h"

namespace shmsim {

class RemotePiece {
 public:
  RemotePiece(const Window& window, GmRange range);

  // Replaces `latest` with the last stamp on the range, if that is later than `after`.
  void find_stamp(Time after, Stamp& latest) const { read(nullptr, after, latest); }
  void read(void* into, Time after, Stamp& latest) const;  // And its bytes.

  // ---- For a range within one stripe ----
  void write(const Stamp& stamp, Channel::Fill fill) const;
  // `change` gets the bytes and their last stamp, again if another write has come in between.
  void update(const Stamp& stamp, FunctionRef<void(std::byte*, const Stamp&)> change) const;
  bool differs_or_watch(const std::byte* seen) const;

 private:
  Channel& channel_;
  OwnedRange at_;
  IslandId island_;
  GmAddress on_first_pe_;
};

}  // namespace shmsim
