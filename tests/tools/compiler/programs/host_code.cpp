// Plain C++ that CUDA mode would read differently. It prints what each part has meant.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>
#include <functional>
#include <streambuf>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

// ---- Overrides ----

struct Unmarked : std::exception {
  const char* what() const noexcept { return "unmarked"; }
};

struct Category : std::error_category {
  const char* name() const noexcept override { return "category"; }
  std::string message(int /*code*/) const final { return "message"; }
};

template <typename Character>
struct Sink : std::basic_streambuf<Character> {
  int overflow(int character) override { return character + 1; }
};

struct Plan {
  constexpr virtual int blocks() const { return 1; }
  virtual int tiles() const = 0;
  constexpr virtual int rows() const;
};
constexpr int Plan::rows() const { return 1; }

struct WidePlan : Plan {
  int blocks() const { return 2; }
  constexpr int tiles() const { return 3; }
};

template <typename Base>
struct TallPlan : Base {
  constexpr int tiles() const override { return 4; }
  int rows() const override { return 5; }
};

// ---- Overloads ----

constexpr int pick(int /*exact*/) { return 1; }
template <typename T>
int pick(T /*deduced*/) {
  return 2;
}

constexpr int tie(long /*wider*/) { return 1; }
int tie(char /*narrower*/);
int half_deleted(long);
int half_deleted(char) = delete;

template <typename T>
constexpr bool kTies = !requires(T value) { tie(value); };
template <typename T>
auto calls_deleted(T value) -> decltype(half_deleted(value), 1) {
  return 1;
}
int calls_deleted(...) { return 0; }

struct Anything {
  template <typename T>
  operator T() const;
};
struct Assigned {
  Assigned& operator=(int);
};

// ---- Redeclarations and specialisations ----

struct Key {
  int value;
};

template <>
struct std::hash<Key> {
  std::size_t operator()(const Key& key) const { return key.value; }
};

template <typename T>
constexpr int checked(T /*value*/) {
  return 0;
}
template <>
int checked(Key key) {
  try {
    throw key;
  } catch (const Key& thrown) {
    return std::printf("%s", "") + thrown.value;
  }
}

template class std::vector<Key>;

template <typename T>
class Befriending {
  template <typename Exception>
  friend std::exception_ptr std::make_exception_ptr(Exception) noexcept;
};
Befriending<Key> befriending;

// ---- Tokens and macros ----

template <typename T>
struct Box;
template <typename T>
int operator<<(const Box<T>& box, int shift) {
  return box.value << shift;
}

template <typename T>
struct Box {
  // clang-format off
  friend int operator<<<T>(const Box& box, int shift);
  // clang-format on

 private:
  T value = 1;
};

#if defined(__CUDA__) || defined(__CUDA_ARCH__) || defined(__NVPTX__) || defined(__CUDACC__)
#error libraries would take this for CUDA
#endif

// ---- Initialisers and arithmetic ----

int next_number() {
  static thread_local int number = 0;
  return ++number;
}
const int kFirst = next_number();
const auto kSecond = [] { return next_number(); }();

double fused(double a, double b, double c) { return a * b + c; }

#if defined(__NPU_DEVICE__) && defined(WITH_KERNEL)
__global__ __vector__ void makes_the_device_passes_run(__gm__ float* x) { *x = std::sqrt(*x); }
#elif defined(__NPU_HOST__) && defined(WITH_KERNEL)
__global__ __vector__ void makes_the_device_passes_run(__gm__ float* x);
#endif

extern "C" double sqrt(double) noexcept;

int main() {
  const Unmarked unmarked;
  const Category category;
  const WidePlan wide;
  const TallPlan<Plan> tall;
  Sink<char> sink;
  const Plan* plans[] = {&wide, &tall};
  std::printf("%s %s %d\n", static_cast<const std::exception&>(unmarked).what(),
              std::error_code(1, category).message().c_str(), sink.sputc(6));
  for (const Plan* plan : plans) {
    std::printf("%d %d %d\n", plan->blocks(), plan->tiles(), plan->rows());
  }
  int (*const picked)(int) = pick;
  std::printf("%d %d %d %d\n", picked(0), kTies<int>, calls_deleted(0),
              std::is_assignable_v<Assigned&, Anything>);
  std::printf("%zu %d %d\n", std::hash<Key>()({8}), checked(Key{9}), Box<int>() << 4);
  std::printf("%d %d %g\n", kFirst, kSecond, fused(sqrt(4), 2, 1));
}
