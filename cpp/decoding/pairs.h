// SLSN's pair scores, from what one subnetwork says of its anchors and their windows.
#pragma once

#include <algorithm>

#include "types.h"

namespace ecpe {

// A pair scores the product, or else the lesser, of its anchor's and its partner's probability.
// The score stands in the anchor's row of the band, or if `mirrored` in the partner's.
// anchors: [rows, 1]; partners: [windows * S, 1]; places: [windows, S]; band: [rows, S]
inline void score_pairs(In anchors, In partners, View<const Index> places, bool product,
                        bool mirrored, Out band) {
  const Index S = places.cols;
  std::fill_n(band.data, band.rows * S, 0.0f);
  for (Index window = 0; window < places.rows; ++window) {
    const Index anchor = places[window][S / 2];
    for (Index place = 0; place < S; ++place) {
      const Index partner = places[window][place];
      if (partner < 0) continue;
      const float own = *anchors[anchor], other = *partners[window * S + place];
      float& cell = mirrored ? band[partner][S - 1 - place] : band[anchor][place];
      cell = product ? own * other : std::min(own, other);
    }
  }
}

}  // namespace ecpe
