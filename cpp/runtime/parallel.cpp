#include "runtime/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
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

#ifdef _OPENMP
double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// When another process wants a core, each call waits out a time slice at the team's barrier, and
// runs tens of times slower than on one thread. So each caller keeps account of the seconds that
// its team saves, and works alone for a while whenever the account runs dry.
class TeamAccount {
 public:
  bool is_resting(double time) const { return time < rest_until_; }

  void book(double saved, double time) {
    balance_ = std::min(balance_ + saved, kReserve);
    if (balance_ == kReserve) rest_ = kShortestRest;
    if (balance_ >= 0) return;
    rest_until_ = time + rest_;
    rest_ = std::min(2 * rest_, kLongestRest);
    balance_ = kReserve / 10;
  }

 private:
  static constexpr double kReserve = 0.02, kShortestRest = 0.02, kLongestRest = 0.5;
  double balance_ = kReserve, rest_ = kShortestRest, rest_until_ = 0;
};

// Returns false, with nothing done, if the caller is better off alone.
bool run_on_team(int team, Index tasks, void (*run)(const void*, Index), const void* body) {
  thread_local TeamAccount account;
  const double start = now();
  if (account.is_resting(start)) return false;
  std::atomic<Index> taken{0}, busy_nanoseconds{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
#pragma omp parallel num_threads(team)
  try {
    const FlushDenormals flush;
    const double joined = now();
    // Thread i starts on task i, so that short calls find their weights in that core's cache.
    const Index started = omp_get_num_threads();
    for (Index task = omp_get_thread_num(); task < tasks; task = started + taken++) run(body, task);
    busy_nanoseconds += static_cast<Index>((now() - joined) * 1e9);
  } catch (...) {
    if (!failed.exchange(true)) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
  const double end = now();
  account.book(static_cast<double>(busy_nanoseconds) / 1e9 - (end - start), end);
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

int team_size(int threads, Index flops) {
  return has_openmp() && !forked && flops >= kFlopsWorthATeam ? threads : 1;
}

void run_tasks([[maybe_unused]] int team, Index tasks, void (*run)(const void*, Index),
               const void* body) {
#ifdef _OPENMP
  if (team > 1 && tasks > 1 && run_on_team(team, tasks, run, body)) return;
#endif
  const FlushDenormals flush;
  for (Index task = 0; task < tasks; ++task) run(body, task);
}

}  // namespace ecpe
