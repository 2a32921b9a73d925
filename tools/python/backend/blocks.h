// The memory of tensors. Each has a block of its own, so that the checker knows its bounds, its
// line and whether it has been written.
//
// A block lives as long as it would in a caching allocator: past its tensor, until its stream asks
// for memory that it could serve. Extensions count on that, when they free a workspace before they
// launch its kernel. It is then freed in the order of that stream and of those recorded for it.
#pragma once

#include <ATen/core/CachingHostAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>

#include <memory>
#include <optional>
#include <vector>

#include "shmsim/framework.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace shmsim::pytorch {

class GraphMemory;

// The matrices that a block holds in FRACTAL_NZ.
struct Fractals {
  std::vector<std::int64_t> sizes;
  c10::ScalarType type;
};

struct Block {
  framework::Release release;  // The first of its streams has allocated it.
  framework::Memory kind;
  std::size_t bytes;
  c10::DeviceIndex device;
  std::weak_ptr<GraphMemory> graph;
  std::optional<Fractals> fractals = std::nullopt;
};

Block* block_of(const c10::DataPtr& data);  // Null for another's memory.
bool is_pinned(const void* data);

// The memory is not freed before this stream's work on it.
void record_use(const c10::DataPtr& data, c10_npu::NPUStream stream);
void record_use_of_pinned(const void* data, c10_npu::NPUStream stream);

// Keeps the blocks that are allocated from its making to the end of its capture, for as long as
// their graph can be replayed.
class C10_NPU_API GraphMemory {
 public:
  static std::shared_ptr<GraphMemory> begin_capture();
  static void end_capture();
  ~GraphMemory();

  std::vector<std::unique_ptr<Block>> kept;
};

}  // namespace shmsim::pytorch
