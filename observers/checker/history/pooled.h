// Memory for what the checker makes and drops at every step. Only for the machine's thread.
#pragma once

#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <boost/pool/pool_alloc.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstddef>
#include <memory>
#include <utility>

#include "device/base/prefetch.h"
#include "device/base/units.h"

namespace shmsim::checker {

// Single values come from a pool. A pool is slow to find room for several, so arrays do not.
template <typename Value>
struct Pooled {
  using value_type = Value;

  Pooled() = default;
  template <typename Other>
  Pooled(const Pooled<Other>&) {}
  bool operator==(const Pooled&) const = default;

  static Value* allocate(std::size_t count) {
    return count == 1 ? Pool::allocate() : std::allocator<Value>().allocate(count);
  }
  static void deallocate(Value* values, std::size_t count) {
    count == 1 ? Pool::deallocate(values) : std::allocator<Value>().deallocate(values, count);
  }

 private:
  using Pool = boost::fast_pool_allocator<Value, boost::default_user_allocator_new_delete,
                                          boost::details::pool::null_mutex, 64, 64>;
};

// The base of a pooled value that counts its references. A copy starts with none.
template <typename Value>
struct Counted : boost::intrusive_ref_counter<Value, boost::thread_unsafe_counter> {
  static void* operator new(std::size_t) { return Pooled<Value>::allocate(1); }
  static void operator delete(void* value) {
    Pooled<Value>::deallocate(static_cast<Value*>(value), 1);
  }
};

template <typename Value>
using Shared = boost::intrusive_ptr<Value>;

// With many cores, what a core needs has left the CPU's cache by its next turn.
inline void prefetch(const void* start, std::size_t bytes) {
  prefetch_lines</*kForWriting=*/true>(start, bytes);
}

// Unlike a deque, such a queue keeps its room when it is emptied.
template <typename Value>
Value& enqueue(boost::circular_buffer<Value>& queue, Value value) {
  if (queue.full()) {
    queue.set_capacity(std::max<std::size_t>(1, 2 * queue.capacity()));
  }
  queue.push_back(std::move(value));
  return queue.back();
}

}  // namespace shmsim::checker
