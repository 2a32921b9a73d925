#include "backend/generator.h"

#include <ATen/EmptyTensor.h>

#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <random>

#include "backend/devices.h"

namespace shmsim::pytorch {
namespace {

class Generator final : public c10::GeneratorImpl {
 public:
  struct State {
    std::uint64_t seed;
    std::uint64_t offset = 0;
  };

  Generator(c10::Device device, State state)
      : GeneratorImpl(device, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)), state_(state) {}
  static c10::DeviceType device_type() { return c10::kPrivateUse1; }

  void set_current_seed(std::uint64_t seed) override { state_ = {seed}; }
  std::uint64_t current_seed() const override { return state_.seed; }
  std::uint64_t seed() override {
    return (state_ = {c10::detail::getNonDeterministicRandom()}).seed;
  }
  void set_offset(std::uint64_t offset) override { state_.offset = offset; }
  std::uint64_t get_offset() const override { return state_.offset; }

  void set_state(const c10::TensorImpl& state) override {
    at::detail::check_rng_state(state);
    TORCH_CHECK(state.numel() == sizeof state_, "this is no state of an NPU's generator");
    std::memcpy(&state_, state.data(), sizeof state_);
  }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    at::TensorBase state = at::detail::empty_cpu({sizeof state_}, c10::kByte);
    std::memcpy(state.data_ptr(), &state_, sizeof state_);
    return state.unsafeReleaseIntrusivePtr();
  }

  std::uint64_t draw() {
    constexpr std::uint64_t kOffsetStep = 4;  // PyTorch expects multiples of it.
    std::seed_seq mixer{state_.seed, state_.seed >> 32, state_.offset, state_.offset >> 32};
    state_.offset += kOffsetStep;
    std::array<std::uint32_t, 1> mixed{};
    mixer.generate(mixed.begin(), mixed.end());
    return mixed.front();  // The CPU's generator takes 32 bits.
  }

 private:
  Generator* clone_impl() const override { return new Generator(device_, state_); }

  State state_;
};

struct Defaults {
  static Defaults& only() {
    static Defaults& defaults = *new Defaults;
    return defaults;
  }

  std::mutex mutex;
  std::uint64_t seed = c10::default_rng_seed_val;  // For those that are yet to be made.
  std::map<c10::DeviceIndex, at::Generator> by_device;
};

c10::Device device_or_chosen(c10::DeviceIndex device) {
  return npu(device < 0 ? chosen_device() : device);
}

}  // namespace

const at::Generator& default_generator(c10::DeviceIndex index) {
  Defaults& defaults = Defaults::only();
  const c10::Device device = device_or_chosen(index);
  const std::lock_guard lock(defaults.mutex);
  at::Generator& generator = defaults.by_device[device.index()];
  if (!generator.defined()) {
    generator = at::make_generator<Generator>(device, Generator::State{defaults.seed});
  }
  return generator;
}

at::Generator new_generator(c10::DeviceIndex device) {
  return at::make_generator<Generator>(device_or_chosen(device),
                                       Generator::State{c10::default_rng_seed_val});
}

void seed_all_devices(std::uint64_t seed) {
  Defaults& defaults = Defaults::only();
  const std::lock_guard lock(defaults.mutex);
  defaults.seed = seed;
  for (auto& [device, generator] : defaults.by_device) {
    const std::lock_guard own(generator.mutex());
    generator.set_current_seed(seed);
  }
}

std::uint64_t draw_seed(const std::optional<at::Generator>& given, c10::DeviceIndex device) {
  auto* generator = at::get_generator_or_default<Generator>(given, default_generator(device));
  const std::lock_guard lock(generator->mutex_);
  return generator->draw();
}

}  // namespace shmsim::pytorch
