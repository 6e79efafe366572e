// One time step of an LSTM, after its products:
//   i, f, o = sigmoid(input + product); g = tanh(input + product); c = f c + i g; h = o tanh(c)
#pragma once

#include "kernels/activations.h"
#include "kernels/sweep.h"

namespace ecpe::ECPE_TARGET {

// What a step reads and writes for one sequence.
struct Slot {
  const float* input;             // [4H]
  const float* product;           // [4H], as the GEMM's sums; null at step 0
  float *live_cell, *live_state;  // [H], padded to whole vectors
  float* gates;                   // [4H]; may be `input` or `product`
  float *state, *cell;            // [H] of the results; `cell` may be null
  // The same of a row a few visits later, fetched a line at a time amid the arithmetic.
  const float *later_input, *later_state, *later_cell;
};

// Activations within 3e-7, and the gates kept for a backward pass.
class ExactCell {
 public:
  explicit ExactCell(Packed recurrent) : hidden_(recurrent.depth), slopes_(padded(4 * hidden_)) {
    for (Index col = 0; col < padded(4 * hidden_); ++col) {
      slopes_[col] = col >= 2 * hidden_ && col < 3 * hidden_ ? kTanhSlope : kSigmoidSlope;
    }
  }

  // slot(i) gives each of the `live` slots.
  template <class SlotAt>
  ECPE_INLINE void step(Index live, const SlotAt& slot) const {
    // The gates run one slot ahead, so that their stores have landed when they are read.
    open_gates(slot(0));
    for (Index i = 0; i < live; ++i) {
      if (i + 1 < live) open_gates(slot(i + 1));
      update(slot(i));
    }
  }

 private:
  // All four gates in one run of whole vectors, whatever H is. Each column has its slope, and g
  // is left as the sigmoid from which its tanh follows.
  ECPE_INLINE void open_gates(const Slot slot) const {
    const float* slopes = slopes_;
    each_vector(
        4 * hidden_, ECPE_STEP(i, lanes) {
          prefetch_line(slot.later_input + i);
          const Vec input = load(slot.input + i, lanes);
          const Vec sum = slot.product ? input + load(slot.product + i) : input;
          store(slot.gates + i, sigmoid(sum, load(slopes + i)), lanes);
        });
  }

  ECPE_INLINE void update(const Slot slot) const {
    const Index H = hidden_;
    each_vector(
        H, ECPE_STEP(u, lanes) {
          prefetch_line(slot.later_state + u);
          const auto gate = [&](Index k) { return load(slot.gates + k * H + u, lanes); };
          const Vec c =
              fma(gate(1), load(slot.live_cell + u), gate(0) * tanh_from_sigmoid(gate(2)));
          const Vec h = gate(3) * tanh(c);
          store(slot.live_cell + u, c);
          store(slot.live_state + u, h);
          store(slot.state + u, h, lanes);
          if (slot.cell) {
            prefetch_line(slot.later_cell + u);
            store(slot.cell + u, c, lanes);
          }
        });
  }

  const Index hidden_;
  const Scratch<float> slopes_;
};

// For int8, whose products are so quick that exact activations would take most of the time, and
// whose rounding is coarser than these. There is no backward pass.
class RoughCell {
 public:
  explicit RoughCell(Packed recurrent) : hidden_(recurrent.depth), scales_(padded(4 * hidden_)) {
    const Cell* of_columns = Panels<Int8>(recurrent).scales();
    for (Index col = 0; col < 4 * hidden_; col += kLanes) {
      store(scales_ + col, load(of_columns + col) * (1.0f / 127));  // a state is within one
    }
  }

  template <class SlotAt>
  ECPE_INLINE void step(Index live, const SlotAt& slot) const {
    for (Index i = 0; i < live; ++i) update(slot(i));
  }

 private:
  ECPE_INLINE void update(const Slot slot) const {
    const Index H = hidden_;
    const float* scales = scales_;
    const auto gate = [&](Index k, Index u, auto lanes) __attribute__((always_inline)) {
      const Index col = k * H + u;
      const Vec input = load(slot.input + col, lanes);
      if (!slot.product) return input;
      const Vec sum = __builtin_convertvector((Ints)load(slot.product + col, lanes), Vec);
      return fma(sum, load(scales + col, lanes), input);
    };
    // Two loops, whose shorter chains of dependent instructions overlap better.
    each_vector(
        H, ECPE_STEP(u, lanes) {
          for (int i = 0; i < 4 * kLanes; i += kLineFloats)
            prefetch_line(slot.later_input + 4 * u + i);
          const Vec added = rough_sigmoid(gate(0, u, lanes)) * rough_tanh(gate(2, u, lanes));
          const Vec f = rough_sigmoid(gate(1, u, lanes));
          store(slot.live_cell + u, fma(f, load(slot.live_cell + u), added));
        });
    each_vector(
        H, ECPE_STEP(u, lanes) {
          prefetch_line(slot.later_state + u);
          const Vec h = rough_sigmoid(gate(3, u, lanes)) * rough_tanh(load(slot.live_cell + u));
          store(slot.live_state + u, h);
          store(slot.state + u, h, lanes);
        });
  }

  const Index hidden_;
  const Scratch<float> scales_;
};

}  // namespace ecpe::ECPE_TARGET
