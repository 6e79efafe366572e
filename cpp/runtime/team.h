// How many threads a calling thread's parallel regions should have.
#pragma once

#include <algorithm>

namespace ecpe {

// Two things keep a region from simply having the threads that its work deserves.
// - libgomp ends and restarts threads whenever a team changes size. So a team grows at once, but
//   shrinks only after a whole period in which it was larger than needed.
// - When other processes want the cores, each region waits out a time slice for some thread, and
//   takes tens of times as long as on one. So repeated stalls halve the team, and each period
//   without them lets it double again.
// Times are in seconds.
class TeamSizer {
 public:
  int size_for(int wanted, double now) {
    if (now >= period_end_) {
      limit_ = std::min(2 * limit_, kNoLimit);
      size_ = most_wanted_;
      start_period(now);
    }
    most_wanted_ = std::max(most_wanted_, wanted);
    return size_ = std::min(std::max(size_, wanted), limit_);
  }

  // After a region: how long it took, and the sum of its threads' times at work.
  void record(double elapsed, double worked, double now) {
    if (elapsed < worked + kStall || ++stalls_ < kStallsToHalve) return;
    limit_ = std::max(size_ / 2, 1);
    start_period(now);
  }

 private:
  static constexpr double kPeriod = 0.2, kStall = 0.0005;
  static constexpr int kStallsToHalve = 3, kNoLimit = 1024;

  void start_period(double now) {
    period_end_ = now + kPeriod;
    most_wanted_ = stalls_ = 0;
  }

  int size_ = 1, limit_ = kNoLimit, most_wanted_ = 0, stalls_ = 0;
  double period_end_ = 0;
};

}  // namespace ecpe
