// The recurrence of a bidirectional LSTM with H units a direction. Its input is projected first
// (x W + b, a dense layer), so that prediction can look a word's projection up instead.
// A row of gates is [i f g o] of the forward direction and then of the backward one: 8H wide.
#pragma once

#include <type_traits>

#include "gemm/weight_gradients.h"
#include "kernels/lstm_cell.h"

namespace ecpe::ECPE_TARGET {

// Each visit's x W + b: read where it lies, or computed just before it is needed. That keeps the
// widest array of a prediction in cache, where it would go out to memory and back.
template <class Format>
class GateInputs {
 public:
  GateInputs(const LstmInput& input, const Sweep& sweep, Index width)
      : input_(input),
        sweep_(sweep),
        first_col_(sweep.direction * width),
        stride_(odd_stride(width)),
        projected_(input.weights ? kRowsPerPass * stride_ : 0),
        operands_(input.weights ? input.weights->depth : 0),
        prefetcher_(kRowsPerPass) {}

  // Readies step t, and with it as many of the next steps as fill a pass.
  ECPE_INLINE void prepare(Index t) {
    const Index first = sweep_.visits(t).first;
    if (!input_.weights || first < ready_.end()) return;
    while (t + 1 < sweep_.steps && sweep_.visits(t + 1).end() - first <= kRowsPerPass) ++t;
    ready_ = {first, sweep_.visits(t).end() - first};

    const Packed weights = input_.weights[sweep_.direction];
    const auto x = [&](Index visit) { return input_.rows[sweep_.row(visit)]; };
    prefetcher_.clear();
    for (Index next = ready_.end(); next < min(ready_.end() + kRowsPerPass, sweep_.size());
         ++next) {
      prefetcher_.add(x(next), weights.depth);
    }
    multiply_panels(operands_.gather(ready_.count, [&](Index i) { return x(first + i); }),
                    Panels<Format>(weights), all_panels(weights),
                    every_row(input_.bias + first_col_),
                    {projected_, ready_.count, weights.cols, stride_}, &prefetcher_);
  }

  ECPE_INLINE const float* operator[](Index visit) const {
    if (!input_.weights) return input_.rows[sweep_.row(visit)] + first_col_;
    return projected_ + min(visit - ready_.first, kRowsPerPass - 1) * stride_;
  }

 private:
  const LstmInput input_;
  const Sweep& sweep_;
  const Index first_col_, stride_;
  const Scratch<float> projected_;
  OperandBuffer<Format> operands_;
  Prefetcher prefetcher_;
  Range ready_{0, 0};
};

template <class Format>
void sweep_forward(const Sweep& sweep, const LstmInput& input, Packed recurrent, Out states,
                   Out gates, Out cells) {
  constexpr Index kVisitsAhead = 4;  // about as long as memory takes to answer
  const Index H = recurrent.depth, stride = padded(H), gate_stride = odd_stride(4 * H);
  const Index side = sweep.direction * H;
  const std::conditional_t<Format::kIsScaled, RoughCell, ExactCell> cell(recurrent);
  const Scratch<float> live_states(sweep.slots * stride), live_cells(sweep.slots * stride);
  const Scratch<float> products(kMaxSlots * gate_stride);
  GateInputs<Format> inputs(input, sweep, 4 * H);
  OperandBuffer<Format> operands(H);
  set_zero(live_cells, sweep.slots * stride);

  for (Index t = 0; t < sweep.steps; ++t) {
    const Range visits = sweep.visits(t);
    inputs.prepare(t);
    if (t > 0) {  // step 0 has no earlier state to multiply
      multiply_to_sums(operands.convert({live_states, visits.count, H, stride}, true),
                       Panels<Format>(recurrent), {products, visits.count, 4 * H, gate_stride}, t);
    }
    cell.step(visits.count, [&](Index slot) __attribute__((always_inline)) {
      const Index visit = visits.first + slot, later = min(visit + kVisitsAhead, sweep.size() - 1);
      const Index row = sweep.row(visit), later_row = sweep.row(later);
      float* product = products + slot * gate_stride;
      return Slot{.input = inputs[visit],
                  .product = t > 0 ? product : nullptr,
                  .live_cell = live_cells + slot * stride,
                  .live_state = live_states + slot * stride,
                  .gates = gates.data ? gates[row] + 4 * side : product,
                  .state = states[row] + side,
                  .cell = cells.data ? cells[row] + side : nullptr,
                  .later_input = inputs[later],
                  .later_state = states[later_row] + side,
                  .later_cell = cells.data ? cells[later_row] + side : nullptr};
    });
  }
}

// recurrent: two of [H, 4H]; states: [rows, 2H]. For a backward pass, `gates` [rows, 8H] (it may
// be the projected input) and `cells` [rows, 2H] are filled too; otherwise they are absent.
inline void lstm_forward(const LstmInput& input, Ragged sequences, const Packed* recurrent,
                         Out states, Out gates, Out cells, int threads) {
  with_format(recurrent->precision, [&](auto format) {
    parallel_sweeps(sequences, recurrent->depth, threads, [&](const Sweep& sweep) {
      sweep_forward<decltype(format)>(sweep, input, recurrent[sweep.direction], states, gates,
                                      cells);
    });
  });
}

// d_recurrent [2H, 4H] += each state times the gate gradients of the step after it.
inline void recurrent_gradient(In states, In d_gates, Ragged sequences, Out d_recurrent,
                               Precision precision, int threads) {
  const Index H = states.cols / 2;
  const Scratch<Index> followed(states.rows);  // the rows that are not last in their sequence
  Index count = 0;
  for (Index s = 0; s < sequences.count; ++s) {
    for (Index row = sequences.offsets[s]; row + 1 < sequences.offsets[s + 1]; ++row) {
      followed[count++] = row;
    }
  }
  if (count == 0) return;
  const In next_states = states.row_range(1, states.rows - 1);
  const In next_gates = d_gates.row_range(1, states.rows - 1);
  const WeightGradient jobs[] = {{states.col_range(0, H), next_gates.col_range(0, 4 * H), followed,
                                  count, d_recurrent.row_range(0, H), nullptr},
                                 {next_states.col_range(H, H), d_gates.col_range(4 * H, 4 * H),
                                  followed, count, d_recurrent.row_range(H, H), nullptr}};
  weight_gradients(jobs, 2, precision, threads);
}

template <class Format>
void sweep_backward(const Sweep& sweep, In d_states, Out gates, In cells, Packed transposed) {
  const Index H = transposed.cols, stride = padded(H), gate_stride = odd_stride(4 * H);
  const Index side = sweep.direction * H;
  // What later steps pass back to each slot's state and cell.
  const Scratch<float> d_live_states(kMaxSlots * stride), d_live_cells(sweep.slots * stride);
  const Scratch<float> d_live_gates(sweep.slots * gate_stride), no_cell(stride);
  OperandBuffer<Format> operands(4 * H);
  Prefetcher prefetcher(3 * kMaxSlots);
  set_zero(d_live_cells, sweep.slots * stride);
  set_zero(no_cell, stride);

  const auto row_at = [&](Index slot, Index t) { return sweep.row(sweep.visits(t).first + slot); };
  const auto cell_backward = [&](Index slot, Index t) {
    const Index hidden = H, row = row_at(slot, t);
    float *gate = gates[row] + 4 * side, *d_gates = d_live_gates + slot * gate_stride;
    const float *cell = cells[row] + side, *d_state = d_states[row] + side;
    const float* earlier_cell = t > 0 ? cells[row_at(slot, t - 1)] + side : no_cell;
    const float* d_live_state = d_live_states + slot * stride;
    float* d_live_cell = d_live_cells + slot * stride;
    each_vector(
        hidden, ECPE_STEP(u, lanes) {
          const Vec i = load(gate + u, lanes), f = load(gate + hidden + u, lanes);
          const Vec g = tanh_from_sigmoid(load(gate + 2 * hidden + u, lanes));
          const Vec o = load(gate + 3 * hidden + u, lanes);
          const Vec squashed = tanh(load(cell + u, lanes));
          const Vec d_h = load(d_state + u, lanes) + load(d_live_state + u);
          const Vec d_c = fma(d_h * o, tanh_derivative(squashed), load(d_live_cell + u));
          store(d_live_cell + u, d_c * f);
          const Vec d[] = {d_c * g * sigmoid_derivative(i),
                           d_c * load(earlier_cell + u, lanes) * sigmoid_derivative(f),
                           d_c * i * tanh_derivative(g), d_h * squashed * sigmoid_derivative(o)};
          ECPE_UNROLL for (int k = 0; k < 4; ++k) {
            store(gate + k * hidden + u, d[k], lanes);
            store(d_gates + k * hidden + u, d[k], lanes);
          }
        });
  };

  for (Index t = sweep.steps - 1, started = 0; t >= 0; --t) {
    const Index live = sweep.visits(t).count;
    set_zero(d_live_states + started * stride, (live - started) * stride);
    started = live;
    for (Index slot = 0; slot < live; ++slot) cell_backward(slot, t);
    if (t == 0) break;
    prefetcher.clear();
    for (Index slot = 0; slot < sweep.visits(t - 1).count; ++slot) {
      const Index row = row_at(slot, t - 1);
      prefetcher.add(gates[row] + 4 * side, 4 * H);
      prefetcher.add(d_states[row] + side, H);
      if (t > 1) prefetcher.add(cells[row_at(slot, t - 2)] + side, H);
    }
    multiply_to_sums(operands.convert({d_live_gates, live, 4 * H, gate_stride}),
                     Panels<Format>(transposed), {d_live_states, live, H, stride}, t, &prefetcher);
  }
}

// Turns `gates` into the gradient of the projected input, in place, and adds to d_recurrent
// [2H, 4H]. transposed: two of [4H, H].
inline void lstm_backward(In d_states, In states, Out gates, In cells, Ragged sequences,
                          const Packed* transposed, Out d_recurrent, int threads) {
  const auto run =
      transposed->precision == Precision::bf16 ? sweep_backward<Bf16> : sweep_backward<Fp32>;
  parallel_sweeps(sequences, transposed->cols, threads, [&](const Sweep& sweep) {
    run(sweep, d_states, gates, cells, transposed[sweep.direction]);
  });
  recurrent_gradient(states, gates, sequences, d_recurrent, transposed->precision, threads);
}

}  // namespace ecpe::ECPE_TARGET
