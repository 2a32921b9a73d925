// Runs a list of puts and gets round a ring of PEs, and checks every byte that they should and
// should not have written.
//
// A list is a macro that calls `F(layout, element bytes, statement)` for each form. The statement
// moves bytes from `src` on the left to `dst`, by a put to `right` or a get from `left`.
#pragma once

#include <cstring>
#include <span>

#include "tests/runtime/aclshmem/kernels.h"

namespace shmsim::test {

inline constexpr uint32_t kCount = 37;
inline constexpr ptrdiff_t kDstStride = 3;
inline constexpr ptrdiff_t kSrcStride = 2;
inline constexpr std::size_t kSliceBytes = 2560;  // Each form has a slice of the inbox.
#define ROWS non_contiguous_copy_param{3, 32, 64, 96}
#define ROWS_AGAIN non_contiguous_copy_param{3, 32, 96, 96}

struct Layout {
  std::size_t rows;
  std::size_t length;
  std::size_t src_stride;
  std::size_t dst_stride;
  int hops = 1;
};
inline constexpr Layout kRun{1, kCount, 0, 0};
inline constexpr Layout kRows{3, 32, 64, 96};
inline constexpr Layout kElements{kCount, 1, kSrcStride, kDstStride};
// A get from the left, then a put to the right.
inline constexpr Layout kRelayedOne{1, 1, 0, 0, 2};
inline constexpr Layout kRelayedRun{1, kCount, 0, 0, 2};
inline constexpr Layout kRelayedRows{3, 32, 64, 96, 2};

struct Form {
  Layout layout;
  std::size_t width;
  const char* text;
};

struct Ring {
  uint8_t* inbox;
  uint8_t* outbox;
  int32_t* signal;
};

#define QUOTE(...) #__VA_ARGS__
#define DESCRIBE_FORM(layout, width, ...) {layout, width, QUOTE(__VA_ARGS__)},
// For a function with `ring`, the type `Element`, and `complete()` to wait for a form's transfers.
#define RUN_FORM(layout, width, ...)                                      \
  {                                                                       \
    [[maybe_unused]] auto* dst = reinterpret_cast<Element*>(ring.inbox);  \
    [[maybe_unused]] auto* src = reinterpret_cast<Element*>(ring.outbox); \
    __VA_ARGS__;                                                          \
    complete();                                                           \
    ring.inbox += kSliceBytes;                                            \
  }

inline void check_forms(Pe& pe, const std::vector<Form>& forms,
                        const std::function<void(Ring)>& run) {
  const auto outbox = pe.symmetric(pattern(pe.id(), kSliceBytes));
  const auto inbox = pe.symmetric<uint8_t>(forms.size() * kSliceBytes);
  const auto signal = pe.symmetric<int32_t>(kLineWords);
  run(Ring{inbox.data(), outbox.data(), signal.data()});
  pe.wait_all();

  const std::vector<uint8_t> received = inbox.read();
  int signals = 0;
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const auto& [layout, width, text] = forms[index];
    const auto sent = pattern((pe.id() + pe.count() - layout.hops) % pe.count(), kSliceBytes);
    std::vector<uint8_t> expected(kSliceBytes);
    for (std::size_t row = 0; row < layout.rows; ++row) {
      std::memcpy(&expected[row * layout.dst_stride * width],
                  &sent[row * layout.src_stride * width], layout.length * width);
    }
    EXPECT_EQ(std::memcmp(&received[index * kSliceBytes], expected.data(), kSliceBytes), 0) << text;
    signals += std::strstr(text, "SIGNAL_ADD") != nullptr ? 1 : 0;
  }
  EXPECT_EQ(signal.read()[0], signals);
}

#define KERNEL_TEST(name, FORMS, T, stem, job)                              \
  ACLSHMEM_GLOBAL_VECTOR void run_##name(Ring ring, int left, int right) {  \
    using Element = T;                                                      \
    const auto complete = [] { aclshmemx_mte_quiet(); };                    \
    FORMS(RUN_FORM, stem, T)                                                \
  }                                                                         \
  SHMSIM_TEST(KernelTransfers, name, job) {                                 \
    check_forms(pe, {FORMS(DESCRIBE_FORM, stem, T)}, [&](Ring ring) {       \
      run_##name<<<1, nullptr, pe.stream()>>>(ring, pe.left(), pe.right()); \
    });                                                                     \
  }

}  // namespace shmsim::test
