#include "observers/debugger/view.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "device/ascendc/core/place.h"
#include "device/ascendc/numbers/convert.h"
#include "device/core/core.h"
#include "device/memory/window.h"
#include "device/order/observer.h"
#include "shmsim/numbers.h"

shmsim::gdb::View shmsim_debugger_view{};

namespace shmsim::gdb {
namespace {

template <typename Record>
List<Record> list_of(const std::vector<Record>& records) {
  return {records.data(), records.size()};
}

std::vector<MemoryRecord> buffers_by_position(const Core& core) {
  std::vector<MemoryRecord> buffers;
  for (std::uint8_t position = 0; position < raw(AscendC::TPosition::MAX); ++position) {
    const Space space = ascendc::space_of(core, AscendC::TPosition{position});
    buffers.push_back({name_of(space).data(), 0, core.has(space) ? core.chip().capacity(space) : 0,
                       core.buffer(space)});
  }
  return buffers;
}

class ViewKeeper final : public Observer {
 public:
  ViewKeeper() {
    for (std::uint8_t number = 0; number < raw(ElementType::float16); ++number) {
      const ElementType type{number};
      std::vector<double>& values = number_values_.emplace_back();
      for (std::uint64_t code = 0; bits_of(type) <= 8 && code >> bits_of(type) == 0; ++code) {
        values.push_back(decode_element(type, code));
      }
      numbers_.push_back({name_of(type).data(), bits_of(type), list_of(values)});
    }
    shmsim_debugger_view = {.cores = {}, .windows = {}, .numbers = list_of(numbers_)};
  }

  void on_map(const Window& window) override {
    windows_.push_back({"GM", raw(window.range.start), window.range.bytes, window.backing});
    shmsim_debugger_view.windows = list_of(windows_);
  }

  void on_unmap(const Window& window) override {
    std::erase_if(windows_, [&](const auto& record) { return record.contents == window.backing; });
    shmsim_debugger_view.windows = list_of(windows_);
  }

  void on_block_begin(Core& core) override {
    forget(core);
    if (core.launch().internal) {
      return;
    }
    Block& block = blocks_[&core];
    block = {&core.launch(), describe(core.agent().name()), {}, buffers_by_position(core)};
    cores_.push_back({.name = block.name.c_str(),
                      .index = core.index(),
                      .kernel = core.launch().kernel->site->function,
                      .registers = &core.registers(),
                      .buffers = list_of(block.buffers),
                      .state = nullptr,
                      .waits_for = nullptr,
                      .resumes_at = {}});
    shmsim_debugger_view.cores = list_of(cores_);
  }

  void on_suspend(const Fiber& fiber, const ResumePoint& point) override {
    const auto block = blocks_.find(fiber.core);
    if (block == blocks_.end()) {
      return;
    }
    block->second.waits_for = fiber.reason != nullptr ? fiber.reason->words() : "";
    CoreRecord& record = *record_of(*fiber.core);
    record.state = &fiber.state;
    record.waits_for = block->second.waits_for.c_str();
    record.resumes_at = point;
  }

  void on_block_end(Core& core) override { forget(core); }

  // The blocks of a kernel that has trapped never end.
  void on_kernel_end(Agent&, const Launch& launch) override {
    for (auto next = blocks_.begin(); next != blocks_.end();) {
      if (const auto& [core, block] = *next++; block.launch == &launch) {
        forget(*core);
      }
    }
  }

 private:
  // What a CoreRecord points to.
  struct Block {
    const Launch* launch;
    std::string name;
    std::string waits_for;
    std::vector<MemoryRecord> buffers;
  };

  std::vector<CoreRecord>::iterator record_of(const Core& core) {
    return std::ranges::find(cores_, &core.registers(), &CoreRecord::registers);
  }

  void forget(const Core& core) {
    if (blocks_.erase(&core) != 0) {
      cores_.erase(record_of(core));
      shmsim_debugger_view.cores = list_of(cores_);
    }
  }

  std::map<const Core*, Block> blocks_;
  std::vector<CoreRecord> cores_;
  std::vector<MemoryRecord> windows_;
  std::vector<std::vector<double>> number_values_;
  std::vector<NumberRecord> numbers_;
};

std::unique_ptr<Observer> make_view_keeper(const Settings& settings) {
  return settings.patient ? std::make_unique<ViewKeeper>() : nullptr;
}

[[maybe_unused]] const bool registered = register_observer("gdb", make_view_keeper);

}  // namespace
}  // namespace shmsim::gdb
