#include "runtime/dispatch.h"

#include <string_view>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace ecpe {

// CMake defines ECPE_WITH_<target> for each target that the compiler could build.
#define ECPE_DECLARE(target)    \
  namespace target {            \
  extern const Kernels kernels; \
  }
ECPE_DECLARE(generic)
ECPE_DECLARE(avx2)
ECPE_DECLARE(avx2_vnni)
ECPE_DECLARE(avx512)
ECPE_DECLARE(avx512_vnni)
ECPE_DECLARE(avx512_bf16)
ECPE_DECLARE(amx)
ECPE_DECLARE(neon)
ECPE_DECLARE(neon_dot)

namespace {

#ifdef ECPE_WITH_amx
// Linux lends a process the matrix registers only on request. Forked children inherit the leave.
bool enable_amx() {
  constexpr unsigned kBf16TileAndInt8 = 1u << 22 | 1u << 24 | 1u << 25;
  constexpr long kRequestPermission = 0x1023, kTileData = 18;
  unsigned features = 0, unused;
  __get_cpuid_count(7, 0, &unused, &unused, &unused, &features);
  return (features & kBf16TileAndInt8) == kBf16TileAndInt8 &&
         syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
}
#endif

std::vector<const Kernels*> detect() {
  std::vector<const Kernels*> found;
#if defined(__x86_64__)
  // The builtins also ask whether the OS saves the registers. Not all compilers know the names
  // of the two newest features, so those come from cpuid.
  unsigned features = 0, unused;
  __get_cpuid_count(7, 1, &features, &unused, &unused, &unused);
  [[maybe_unused]] const bool vex_vnni = features & 1u << 4, bf16 = features & 1u << 5;
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                          __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  [[maybe_unused]] const bool vnni = has_avx512 && __builtin_cpu_supports("avx512vnni");
#endif
#ifdef ECPE_WITH_amx
  if (vnni && bf16 && enable_amx()) found.push_back(&amx::kernels);
#endif
#ifdef ECPE_WITH_avx512_bf16
  if (vnni && bf16) found.push_back(&avx512_bf16::kernels);
#endif
#ifdef ECPE_WITH_avx512_vnni
  if (vnni) found.push_back(&avx512_vnni::kernels);
#endif
#ifdef ECPE_WITH_avx512
  if (has_avx512) found.push_back(&avx512::kernels);
#endif
#ifdef ECPE_WITH_avx2_vnni
  if (has_avx2 && vex_vnni) found.push_back(&avx2_vnni::kernels);
#endif
#ifdef ECPE_WITH_avx2
  if (has_avx2) found.push_back(&avx2::kernels);
#endif
#if defined(ECPE_WITH_neon_dot) && defined(__linux__)
  if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) found.push_back(&neon_dot::kernels);
#elif defined(ECPE_WITH_neon_dot) && defined(__APPLE__)
  found.push_back(&neon_dot::kernels);
#endif
#ifdef ECPE_WITH_neon
  found.push_back(&neon::kernels);
#endif
  found.push_back(&generic::kernels);
  return found;
}

}  // namespace

const Kernels* runnable_kernels(int rank) {
  static const std::vector<const Kernels*> found = detect();
  return rank < static_cast<int>(found.size()) ? found[rank] : nullptr;
}

bool is_bf16_faster(const Kernels& kernels) {
#if defined(__x86_64__)
  // Intel's vector instruction for bf16 runs at half the rate of its fp32 one; AMD's at twice.
  if (__builtin_cpu_is("intel")) return std::string_view(kernels.name) == "amx";
#endif
  return kernels.has_bf16;
}

}  // namespace ecpe
