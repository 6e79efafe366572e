// OpenMP's threads do not survive a fork, and a child that waits for them hangs. So they are ended
// before each fork, whether we or another library such as PyTorch started them, and both
// processes start new ones when they need them.
#pragma once

namespace ecpe {

// True where that could not be done, as when the fork came before this library was loaded.
bool may_have_lost_threads();

}  // namespace ecpe
