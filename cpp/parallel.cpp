#include "parallel.h"

#include <pthread.h>

#include <atomic>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "simd/denormals.h"

namespace ecpe {
namespace {

// Waking a team costs about a microsecond, in which one core does this much.
constexpr Index kFlopsWorthATeam = 400'000;

// libgomp's threads do not survive a fork, and a child that waits for them hangs.
bool forked = false;
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

}  // namespace

bool has_openmp() {
#ifdef _OPENMP
  return true;
#else
  return false;
#endif
}

int team_size(int threads, Index flops) {
  return has_openmp() && !forked && flops >= kFlopsWorthATeam ? threads : 1;
}

void run_tasks([[maybe_unused]] int team, Index tasks, void (*run)(const void*, Index),
               const void* body) {
#ifdef _OPENMP
  if (team > 1 && tasks > 1) {
    std::atomic<Index> taken{0};
    std::atomic<bool> failed{false};
    std::exception_ptr failure;
#pragma omp parallel num_threads(team)
    try {
      const FlushDenormals flush;
      // Thread i starts on task i, so that short calls find their weights in that core's cache.
      const Index started = omp_get_num_threads();
      for (Index task = omp_get_thread_num(); task < tasks; task = started + taken++) {
        run(body, task);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    if (failure) std::rethrow_exception(failure);
    return;
  }
#endif
  const FlushDenormals flush;
  for (Index task = 0; task < tasks; ++task) run(body, task);
}

}  // namespace ecpe
