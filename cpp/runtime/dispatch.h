// The table of kernels that each instruction set fills in, and the choice among the tables.
// cpp/kernels/ documents each function. None of them checks its arguments: the bindings do.
#pragma once

#include "types.h"

namespace ecpe {

struct Kernels {
  const char* name;
  bool has_bf16, has_int8;

  Index (*packed_bytes)(Precision, Index depth, Index cols);
  void (*pack)(In weights, bool transposed, Packed, int threads);
  void (*dense_forward)(In x, Packed, const float* bias, Out y, int threads);
  void (*scale_shift)(In x, const float* scale, const float* shift, Out y, int threads);
  void (*dense_backward)(In x, In d_y, Out d_weights, float* d_bias, Precision, int threads);

  void (*lstm_forward)(const LstmInput&, Ragged, const Packed* recurrent, Out states, Out gates,
                       Out cells, int threads);
  void (*lstm_backward)(In d_states, In states, Out gates, In cells, Ragged,
                        const Packed* transposed, Out d_recurrent, int threads);

  void (*pool_forward)(In x, Ragged, Packed, const float* bias, const float* query, Out pooled,
                       float* weights, Out keys, int threads);
  void (*pool_backward)(In d_pooled, In x, Ragged, Packed transposed, const float* query,
                        const float* weights, Out keys, Out d_x, Out d_query, int threads);

  void (*window_forward)(In queries, In keys, Windows, Out attended, Out weights, Index* places,
                         int threads);
  void (*window_backward)(In d_attended, In queries, In keys, Windows, In weights, Out d_queries,
                          Out d_keys, int threads);

  void (*question_forward)(In queries, In keys, Ragged, Out answers, float* weights, int threads);
  void (*question_backward)(In d_answers, In queries, In keys, Ragged, const float* weights,
                            Out d_queries, Out d_keys, int threads);

  void (*softmax_forward)(In logits, Out probabilities, int threads);
  void (*softmax_backward)(In d_probabilities, In probabilities, Out d_logits, int threads);
  void (*cross_entropy)(In logits, const Index* labels, const float* row_weights, float* losses,
                        Out d_logits, int threads);

  void (*dropout)(Lookup x, float rate, std::uint64_t key, Out y, int threads);
  void (*sum_rows)(const Lookup* picks, Index count, Out y, int threads);
  void (*add_rows)(In rows, const Index* ids, Out sums, int threads);
  void (*compose_rows)(View<const std::uint16_t> table, const Index* ids, Ragged, float rms,
                       Out rows, int threads);
  void (*compose_int8_rows)(View<const std::int8_t> table, const float* scales, const Index* ids,
                            Ragged, float rms, Out rows, int threads);

  double (*adam)(const AdamStep&, int threads);
  double (*run_at_peak)(Precision, Index rounds, int threads);
};

// The rank-th table that this CPU can run, best first; null past the last.
const Kernels* runnable_kernels(int rank);

// Whether a table trains faster in bf16 than in fp32 on this CPU.
bool is_bf16_faster(const Kernels& kernels);

}  // namespace ecpe
