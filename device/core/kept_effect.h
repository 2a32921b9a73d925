// The effect of an operation that does not run at issue.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "device/base/operation.h"

namespace shmsim {

class Origins;
class Port;

// What an effect has done about the origins of its fractals; see origins.h.
struct Forwarded {
  // It reads these bytes of GM, and not that buffer.
  struct Detour {
    Space instead_of = Space::gm;
    Extent bytes = {};
  };

  bool wholly = false;  // It has noted origins for all that it writes, and need not run.
  std::array<Detour, 2> detours = {};
};

// An effect may have `Forwarded forward(Origins&)`, which is called if it is about to lag.
class KeptEffect {
 public:
  KeptEffect() = default;
  template <typename Effect>
  explicit KeptEffect(Effect effect) : held_(new Holder<Effect>(std::move(effect))) {}

  void operator()(Port& port) const { held_->run(port); }
  Forwarded forward(Origins& origins) const { return held_->forward(origins); }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual void run(Port& port) = 0;
    virtual Forwarded forward(Origins& origins) = 0;
  };

  template <typename Effect>
  struct Holder final : Held {
    explicit Holder(Effect given) : effect(std::move(given)) {}

    void run(Port& port) override { effect(port); }
    Forwarded forward([[maybe_unused]] Origins& origins) override {
      if constexpr (requires { effect.forward(origins); }) {
        return effect.forward(origins);
      } else {
        return {};
      }
    }

    Effect effect;
  };

  std::unique_ptr<Held> held_;
};

}  // namespace shmsim
