// Times an element-wise SIMT kernel or its native loop. The kernel's result must be the loop's.
//
// Usage: simt_kernels WORK ELEMENTS [BLOCKS THREADS]. With 0 blocks each element has its own
// thread.
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "simt_api/asc_simt.h"
#include "tools/bench/simt_elements.h"
#include "tools/bench/stopwatch.h"

namespace shmsim::bench {
namespace {

struct Request {
  std::uint32_t elements;
  std::uint32_t blocks;
  std::uint32_t threads;  // 0 for the native loop.
};

template <typename Work, typename Element>
__global__ __launch_bounds__(2048) void striding(Element* x, Element* y, Element* z,
                                                 std::uint32_t count) {
  for (std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x) {
    Work::apply(x, y, z, i);
  }
}

template <typename Work, typename Element>
__global__ __launch_bounds__(2048) void one_each(Element* x, Element* y, Element* z,
                                                 std::uint32_t count) {
  if (const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
    Work::apply(x, y, z, i);
  }
}

void require(aclError status) {
  if (status != ACL_SUCCESS) {
    std::fprintf(stderr, "simt_kernels: ACL error %d\n", status);
    std::exit(1);
  }
}

// Odd numbers, which are small as floats.
template <typename Element>
std::vector<Element> random_elements(std::uint32_t count, unsigned seed) {
  std::minstd_rand generator(seed);
  std::vector<Element> elements(count);
  for (Element& element : elements) {
    const auto number = static_cast<std::int32_t>(generator() % 1000) * 2 - 999;
    if constexpr (std::is_floating_point_v<Element>) {
      element = static_cast<Element>(number) / 256;
    } else {
      std::memcpy(&element, &number, sizeof element);
    }
  }
  return elements;
}

template <typename Element>
Element* copy_to_device(const std::vector<Element>& elements) {
  const std::size_t bytes = elements.size() * sizeof(Element);
  void* memory = nullptr;
  require(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  require(aclrtMemcpy(memory, bytes, elements.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return static_cast<Element*>(memory);
}

template <typename Work>
bool measure(const Request& request) {
  using Element = typename Work::Element;
  const std::uint32_t count = request.elements;
  const std::vector<Element> x = random_elements<Element>(count, 1);
  const std::vector<Element> y = random_elements<Element>(count, 2);
  std::vector<Element> z(count);
  const auto natively = [&] { native_loop<Work>(x.data(), y.data(), z.data(), count); };
  if (request.threads == 0) {
    time_turns(1, natively);
    return true;
  }
  require(aclrtSetDevice(0));
  Element* const arrays[] = {copy_to_device(x), copy_to_device(y), copy_to_device(z)};
  time_turns(1, [&] {
    if (request.blocks != 0) {
      striding<Work>
          <<<request.blocks, request.threads, 0, nullptr>>>(arrays[0], arrays[1], arrays[2], count);
    } else {
      const std::uint32_t blocks = (count + request.threads - 1) / request.threads;
      one_each<Work>
          <<<blocks, request.threads, 0, nullptr>>>(arrays[0], arrays[1], arrays[2], count);
    }
    require(aclrtSynchronizeDevice());
  });
  natively();
  const std::size_t bytes = count * sizeof(Element);
  std::vector<Element> found(count);
  require(aclrtMemcpy(found.data(), bytes, arrays[2], bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  const bool is_right = std::memcmp(found.data(), z.data(), bytes) == 0;
  std::printf("%u elements compared: %s\n", count, is_right ? "ok" : "wrong");
  return is_right;
}

}  // namespace
}  // namespace shmsim::bench

int main(int argc, char** argv) {
  using namespace shmsim::bench;
  const std::map<std::string, bool (*)(const Request&)> works = {
      {"add", measure<AddFloats>},        {"add_bytes", measure<AddBytes>},
      {"copy", measure<CopyPixels>},      {"floor_mod", measure<FloorModulo>},
      {"leaky_relu", measure<LeakyRelu>}, {"relu", measure<Relu>},
      {"sigmoid", measure<Sigmoid>}};
  if ((argc != 3 && argc != 5) || works.count(argv[1]) == 0) {
    std::fputs("usage: simt_kernels WORK ELEMENTS [BLOCKS THREADS]\n", stderr);
    return 2;
  }
  const auto number = [&](int at) {
    return at < argc ? static_cast<std::uint32_t>(std::stoul(argv[at])) : 0;
  };
  return works.at(argv[1])({number(2), number(3), number(4)}) ? 0 : 1;
}
