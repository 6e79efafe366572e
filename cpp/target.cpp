// Compiled once for each instruction set, each time into the namespace that ECPE_TARGET names.
// It uses no standard containers: the linker would share their code among the targets.
#include "gemm/ceiling.h"
#include "kernels/attention.h"
#include "kernels/dense.h"
#include "kernels/lookup.h"
#include "kernels/lstm.h"
#include "kernels/optimiser.h"
#include "kernels/pooling.h"
#include "kernels/softmax.h"
#include "runtime/dispatch.h"

namespace ecpe::ECPE_TARGET {

extern const Kernels kernels{
    .name = ECPE_TARGET_NAME,
    .has_bf16 = Bf16::kGroup > 1,
    .has_int8 = Int8::kGroup > 1,
    .packed_bytes = packed_bytes,
    .pack = pack,
    .dense_forward = dense_forward,
    .scale_shift = scale_shift,
    .dense_backward = dense_backward,
    .lstm_forward = lstm_forward,
    .lstm_backward = lstm_backward,
    .pool_forward = pool_forward,
    .pool_backward = pool_backward,
    .window_forward = window_forward,
    .window_backward = window_backward,
    .question_forward = question_forward,
    .question_backward = question_backward,
    .softmax_forward = softmax_forward,
    .softmax_backward = softmax_backward,
    .cross_entropy = cross_entropy,
    .dropout = dropout,
    .sum_rows = sum_rows,
    .add_rows = add_rows,
    .compose_rows = compose_rows,
    .compose_int8_rows = compose_int8_rows,
    .adam = adam,
    .run_at_peak = run_at_peak,
};

}  // namespace ecpe::ECPE_TARGET
