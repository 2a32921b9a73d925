// A process has one machine, and so one of each of its parts. A file can reach only the parts whose
// headers its folder may include, so the layers say who may touch what.
#pragma once

namespace shmsim {

template <typename Self>
class Part {
 public:
  Part() { current = static_cast<Self*>(this); }  // A forked child's replaces its parent's.
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  [[gnu::visibility("hidden")]] static inline Self* current = nullptr;
};

// The machine must have been started.
template <typename Self>
Self& the() {
  return *Part<Self>::current;
}

}  // namespace shmsim
