#include "tools/bench/simt_elements.h"

namespace shmsim::bench {

template <typename Work, typename Element>
void native_loop(const Element* x, const Element* y, Element* z, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    Work::apply(x, y, z, i);
  }
}

#define SIMT_LOOP(Work)                                                                       \
  template void native_loop<Work>(const Work::Element*, const Work::Element*, Work::Element*, \
                                  std::uint32_t)
SIMT_LOOP(AddFloats);
SIMT_LOOP(AddBytes);
SIMT_LOOP(CopyPixels);
SIMT_LOOP(LeakyRelu);
SIMT_LOOP(Relu);
SIMT_LOOP(FloorModulo);
SIMT_LOOP(Sigmoid);

}  // namespace shmsim::bench
