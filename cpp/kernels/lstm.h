// The recurrence of a bidirectional LSTM with H units a direction. Its input is already projected
// (x W + b, a dense layer), so that prediction can look a word's projection up instead.
// A row of gates is [i f g o] of the forward direction and then of the backward one: 8H wide.
#pragma once

#include "kernels/activations.h"
#include "kernels/dense.h"

namespace ecpe::ECPE_TARGET {

// One task: a block of sequences in one direction. They take their slots longest first, so the
// ones still live at any step are the first slots, and nothing is padded.
class Sweep {
 public:
  Sweep(Ragged sequences, Range block, Index direction)
      : starts_(block.count), lengths_(block.count), step_(direction == 0 ? 1 : -1) {
    for (Index s = block.first; s < block.end(); ++s) steps = most(steps, sequences.length(s));
    const Scratch<Index> next_slot(steps + 1);  // a counting sort
    for (Index length = 0; length <= steps; ++length) next_slot[length] = 0;
    for (Index s = block.first; s < block.end(); ++s) ++next_slot[sequences.length(s)];
    for (Index length = steps; length > 0; --length) {
      const Index count = next_slot[length];
      next_slot[length] = slots;
      slots += count;
    }
    for (Index s = block.first; s < block.end(); ++s) {
      const Index length = sequences.length(s);
      if (length == 0) continue;
      const Index slot = next_slot[length]++;
      starts_[slot] = sequences.offsets[s] + (direction == 0 ? 0 : length - 1);
      lengths_[slot] = length;
    }
  }

  ECPE_INLINE Index row(Index slot, Index t) const { return starts_[slot] + t * step_; }
  // How many slots have a step t, searching from a nearby answer.
  ECPE_INLINE Index live(Index t, Index near) const {
    while (near > 0 && lengths_[near - 1] <= t) --near;
    while (near < slots && lengths_[near] > t) ++near;
    return near;
  }

  Index slots = 0, steps = 0;

 private:
  const Scratch<Index> starts_, lengths_;
  const Index step_;
};

// Calls body(sweep, direction) for blocks of the sequences. Time steps need no barrier.
template <class Body>
ECPE_INLINE void parallel_sweeps(Ragged sequences, Index hidden, int threads, const Body& body) {
  constexpr Index kRowsABlock = 1024;
  const int team = team_size(threads, 16 * sequences.rows() * hidden * hidden);
  // The two directions share cache lines, so they go to different threads only if work is scarce.
  const bool scarce =
      sequences.rows() < team * kRowsABlock / 3 || sequences.count < team * kTileRows;
  const Index sides = scarce ? 2 : 1;
  const Index blocks = parts_for(sequences.rows(), kRowsABlock, ceil_div(team, sides));
  parallel_for(team, sides * blocks, [&](Index task) {
    const Range block = share(sequences, blocks, task / sides);
    for (Index direction = task % sides; direction < 2; direction += sides) {
      body(Sweep(sequences, block, direction), direction);
    }
  });
}

// Slots that share one recurrent product, whose result is then used while it is in cache.
constexpr Index kSlotsAPass = kRowsAPass;

// All four gates in one run of whole vectors, whatever H is. Each column has its slope, and g is
// left as the sigmoid from which its tanh follows.
ECPE_INLINE void open_gates(const float* input, const float* product, const float* slopes,
                            float* gates, Index count) {
  each_vector(
      count, ECPE_STEP(i, lanes) {
        const Vec sum =
            product ? load(input + i, lanes) + load(product + i) : load(input + i, lanes);
        store(gates + i, sigmoid(sum, load(slopes + i)), lanes);
      });
}

// c = f c + i g; h = o tanh(c). The live rows are padded to whole vectors; `cell` may be null.
ECPE_INLINE void update_cell(const float* gates, float* live_cell, float* live_state, float* cell,
                             float* state, Index H) {
  each_vector(
      H, ECPE_STEP(u, lanes) {
        const auto gate = [&](Index k) { return load(gates + k * H + u, lanes); };
        const Vec c = fma(gate(1), load(live_cell + u), gate(0) * tanh_from_sigmoid(gate(2)));
        const Vec h = gate(3) * tanh(c);
        store(live_cell + u, c);
        store(live_state + u, h);
        store(state + u, h, lanes);
        if (cell) store(cell + u, c, lanes);
      });
}

// projected: [rows, 8H]; recurrent: two of [H, 4H]; states: [rows, 2H].
// For a backward pass, `gates` [rows, 8H] (it may be `projected`) and `cells` [rows, 2H] are
// filled too; otherwise they are absent.
inline void lstm_forward(Lookup projected, Ragged sequences, const Packed* recurrent, Out states,
                         Out gates, Out cells, int threads) {
  const Index H = recurrent->depth, stride = padded(H), gate_stride = odd_stride(4 * H);
  parallel_sweeps(sequences, H, threads, [&](const Sweep& sweep, Index direction) {
    const Packed weights = recurrent[direction];
    const Scratch<float> live_states(sweep.slots * stride), live_cells(sweep.slots * stride);
    const Scratch<float> products(kSlotsAPass * gate_stride), slopes(gate_stride);
    Prefetcher ahead(3 * kSlotsAPass);
    const Index side = direction * H;
    set_zero(live_cells, sweep.slots * stride);
    for (Index col = 0; col < gate_stride; ++col) {
      slopes[col] = col >= 2 * H && col < 3 * H ? kTanhSlope : kSigmoidSlope;
    }

    for (Index t = 0, live = sweep.slots; t < sweep.steps; ++t) {
      live = sweep.live(t, live);
      const Index passes = ceil_div(live, kSlotsAPass);
      for (Index pass = 0; pass < passes; ++pass) {
        const Range slots = share(live, passes, pass);
        const Out product{products, slots.count, 4 * H, gate_stride};
        if (t > 0) {  // step 0 has no earlier state to multiply
          ahead.clear();
          for (Index slot = slots.first; slot < slots.end(); ++slot) {
            const Index row = sweep.row(slot, t);
            ahead.add(projected[row] + 4 * side, 4 * H);
            ahead.add(states[row] + side, H);
            if (cells.data) ahead.add(cells[row] + side, H);
          }
          multiply({live_states + slots.first * stride, slots.count, H, stride}, weights,
                   all_panels(weights), {}, product, &ahead, true);
        }
        const auto gates_of = [&](Index slot) {
          return gates.data ? gates[sweep.row(slot, t)] + 4 * side : product[slot - slots.first];
        };
        const auto open = [&](Index slot) {
          if (t == 0 && slot + 2 < live) {
            prefetch(projected[sweep.row(slot + 2, t)] + 4 * side, 4 * H);
          }
          open_gates(projected[sweep.row(slot, t)] + 4 * side,
                     t > 0 ? product[slot - slots.first] : nullptr, slopes, gates_of(slot), 4 * H);
        };
        // The gates run one slot ahead, so that their stores have landed when they are read.
        open(slots.first);
        for (Index slot = slots.first; slot < slots.end(); ++slot) {
          if (slot + 1 < slots.end()) open(slot + 1);
          const Index row = sweep.row(slot, t);
          update_cell(gates_of(slot), live_cells + slot * stride, live_states + slot * stride,
                      cells.data ? cells[row] + side : nullptr, states[row] + side, H);
        }
      }
    }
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

// Turns `gates` into the gradient of `projected`, in place, and adds to d_recurrent [2H, 4H].
// transposed: two of [4H, H].
inline void lstm_backward(In d_states, In states, Out gates, In cells, Ragged sequences,
                          const Packed* transposed, Out d_recurrent, int threads) {
  const Index H = transposed->cols, stride = padded(H), gate_stride = odd_stride(4 * H);
  parallel_sweeps(sequences, H, threads, [&](const Sweep& sweep, Index direction) {
    const Packed weights = transposed[direction];
    // What later steps pass back to each slot's state and cell.
    const Scratch<float> d_live_states(sweep.slots * stride), d_live_cells(sweep.slots * stride);
    const Scratch<float> d_pass(kSlotsAPass * gate_stride), no_cell(stride);
    Prefetcher ahead(3 * kSlotsAPass);
    set_zero(d_live_states, sweep.slots * stride);
    set_zero(d_live_cells, sweep.slots * stride);
    set_zero(no_cell, stride);

    const auto retreat = [&](Index slot, Index t, float* d_gates) {
      const Index hidden = H, row = sweep.row(slot, t), side = direction * hidden;
      float* gate = gates[row] + 4 * side;
      const float *cell = cells[row] + side, *d_state = d_states[row] + side;
      const float* earlier_cell = t > 0 ? cells[sweep.row(slot, t - 1)] + side : no_cell;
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

    for (Index t = sweep.steps - 1, live = 0; t >= 0; --t) {
      live = sweep.live(t, live);
      const Index passes = ceil_div(live, kSlotsAPass);
      for (Index pass = 0; pass < passes; ++pass) {
        const Range slots = share(live, passes, pass);
        const Out d_gates{d_pass, slots.count, 4 * H, gate_stride};
        for (Index slot = slots.first; slot < slots.end(); ++slot) {
          retreat(slot, t, d_gates[slot - slots.first]);
        }
        if (t == 0) continue;
        // What the next pass reads: the following slots, or the first ones a step earlier.
        const bool wraps = slots.end() == live;
        const Index first = wraps ? 0 : slots.end(), next_t = wraps ? t - 1 : t;
        ahead.clear();
        for (Index slot = first; slot < least(first + kSlotsAPass, sweep.live(next_t, live));
             ++slot) {
          const Index row = sweep.row(slot, next_t), side = direction * H;
          ahead.add(gates[row] + 4 * side, 4 * H);
          ahead.add(d_states[row] + side, H);
          if (next_t > 0) ahead.add(cells[sweep.row(slot, next_t - 1)] + side, H);
        }
        multiply(d_gates, weights, all_panels(weights), {},
                 {d_live_states + slots.first * stride, slots.count, H, stride}, &ahead);
      }
    }
  });
  recurrent_gradient(states, gates, sequences, d_recurrent, transposed->precision, threads);
}

}  // namespace ecpe::ECPE_TARGET
