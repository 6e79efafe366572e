#include "runtime/parallel.h"

#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "runtime/fork.h"
#include "runtime/team.h"
#include "simd/denormals.h"

namespace ecpe {
namespace {

// Waking a team costs about a microsecond, in which one core does twice this much.
constexpr Index kFlopsPerThread = 200'000;

// OMP_DYNAMIC=false asks for exactly the threads named, whatever the work or the machine's load.
const bool teams_adapt = [] {
  const char* dynamic = std::getenv("OMP_DYNAMIC");
  return !dynamic || strcasecmp(dynamic, "false") != 0;
}();

#ifdef _OPENMP
// Returns false, with nothing done, if the caller is better off alone.
bool run_on_team(int wanted, Index tasks, void (*run)(const void*, Index), const void* body) {
  thread_local TeamSizer sizer;
  const double start = omp_get_wtime();
  const int size = teams_adapt ? sizer.size_for(wanted, start) : wanted;
  if (size == 1) return false;
  std::atomic<Index> taken{0}, worked_nanoseconds{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
#pragma omp parallel num_threads(size)
  try {
    const Index workers = std::min(wanted, omp_get_num_threads());
    // Thread i starts on task i, so that short calls find their weights in that core's cache.
    if (Index task = omp_get_thread_num(); task < workers) {
      const FlushDenormals flush;
      const double joined = omp_get_wtime();
      for (; task < tasks; task = workers + taken++) run(body, task);
      worked_nanoseconds += static_cast<Index>((omp_get_wtime() - joined) * 1e9);
    }
  } catch (...) {
    if (!failed.exchange(true)) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
  const double end = omp_get_wtime();
  sizer.record(end - start, static_cast<double>(worked_nanoseconds) / 1e9, end);
  return true;
}
#endif

}  // namespace

bool has_openmp() {
#ifdef _OPENMP
  return true;
#else
  return false;
#endif
}

bool can_use_threads() { return has_openmp() && !may_have_lost_threads(); }

int team_size(int threads, Index flops) {
  if (!can_use_threads()) return 1;
  if (!teams_adapt) return threads;
  return static_cast<int>(std::clamp<Index>(flops / kFlopsPerThread, 1, threads));
}

void run_tasks(int team, Index tasks, void (*run)(const void*, Index), const void* body) {
  [[maybe_unused]] const int wanted = static_cast<int>(std::min<Index>(team, tasks));
#ifdef _OPENMP
  if (wanted > 1 && run_on_team(wanted, tasks, run, body)) return;
#endif
  const FlushDenormals flush;
  for (Index task = 0; task < tasks; ++task) run(body, task);
}

}  // namespace ecpe
