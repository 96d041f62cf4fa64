# What cuDNN 9.14 and 9.19 fail on an H100. docs/findings.md explains each entry under the name that starts its reason.
# The forward engines also run a transposed convolution's backward_data, and the backward_data engines its forward.
known:
  - case: ["padding/*/backward_weight/*", "cudnn/unequal-padding*/backward_weight/*",
           "vision/mobilenet-[sd]*/backward_weight/*", "vision/vae-down/backward_weight/*"]
    variant: [engine1, engine4, engine18, engine20]
    status: [wrong, memory]
    when: &library {backend: cudnn, device: "*H100*", cudnn: "9.1[49].*"}
    reason: "unequal-padding: wrong weight gradients, and reads past the output gradient"

  - case: ["padding/*/backward_data/*", "cudnn/unequal-padding*/backward_data/*"]
    variant: engine50
    status: [wrong, memory]
    when: *library
    reason: "unequal-padding-writes: wrong input gradients, and writes past them"

  - case: ["*/*-YXCK-*", "*/*-CYXK-*"]
    status: wrong
    when: *library
    reason: "filter-order: accepts the strides of a filter that is neither KCYX nor KYXC, and then ignores them"

  - case: ["precision/quantised/forward/*", "cudnn/integer-alpha/*"]
    variant: [engine0, engine28]
    status: wrong
    when: *library
    reason: "integer-alpha: an i32 output is multiplied by the bits of the float alpha"

  - case: ["*/forward/f16/*", "*/forward/*f32/*", "*/transposed/backward_data/f*", "*-up/backward_data/f*"]
    variant: [engine32, engine47]
    status: wrong
    check: special
    when: *library
    reason: "lost-infinity: gives 0 where the answer is infinite"

  - &lost-nan
    case: "*/forward/*"
    variant: [engine6, engine14]
    status: wrong
    check: special
    when: *library
    reason: "lost-nan: a NaN comes out as the lowest float, or as minus infinity"
  - {<<: *lost-nan, case: "*/backward_data/*", variant: engine7}

  - case: "cudnn/ignored-factor/*"
    variant: engine0
    status: wrong
    when: *library
    reason: "ignored-factor: adds the old output of a 1 by 1 matmul without multiplying it by beta"

  - case: "*/misaligned/backward_weight/f32/NHWC*"
    variant: engine67
    status: crash
    when: *library
    reason: "misaligned: accepts a tensor that is aligned to one element, and crashes on it"

  - case: "*/misaligned-bias/*"
    variant: [engine10, engine23, engine32, engine33, engine41, engine51]
    status: crash
    when: *library
    reason: "misaligned-bias: accepts a bias that is aligned to one element, and crashes on it"

  - case: ["groups/odd/forward/*/bias=true", "cudnn/misaligned-refused/*"]
    variant: engine33
    status: error
    when: *library
    reason: "misaligned-refused: accepts an alignment, and refuses it when it runs"

  - case: ["*/misaligned*_major*"]
    variant: engine0
    status: error
    when: *library
    reason: "misaligned-matmul: accepts an alignment, and fails inside cuBLASLt when it runs"

  - case: "*/empty-*_major*"
    variant: [candidate0, engine0]
    status: [crash, error]
    when: *library
    reason: "empty-matmul: accepts an axis of length 0, and then divides by it or fails"

  - case: ["memory/shared-weights/*", "layouts/repeated-matrix/*", "transformer/grouped-query/*", "transformer/projection/*",
           "cudnn/broadcast-reads/*"]
    variant: engine0
    status: memory
    when: {<<: *library, cudnn: "9.14.*"}
    reason: "broadcast-reads: steps through a matrix that the batch shares, and past its end"

  - &transform
    case: ["*/forward/*", "*/transposed/backward_data/*"]
    variant: [engine4, engine13, engine26, engine29, engine33]
    status: imprecise
    when: *library
    reason: "unstated-transform: inexact on small integers, with no FFT or Winograd note"
  - {<<: *transform, case: "*/backward_data/*", variant: engine5}
  - {<<: *transform, case: "*/backward_weight/*", variant: [engine4, engine17]}

  - case: "*/f32/*_major*"
    variant: engine0
    status: imprecise
    when: *library
    reason: "unstated-tf32: an f32 matmul keeps 11 bits of its inputs, with no tensor-core note"

  - case: ["scaled/tensor/*", "cudnn/unstated-fp8/*"]
    variant: engine0
    status: imprecise
    when: *library
    reason: "unstated-fp8: sums fp8 products in 14 bits, with no tensor-core note"

  - &narrow
    case: "*/backward_weight/*f16/*"
    variant: [engine47, engine61]
    status: imprecise
    when: *library
    reason: "narrow-sums: partial sums pass through the output dtype, with no reduced-precision note"
  - {<<: *narrow, case: "*/backward_data/f16/*", variant: [engine2, engine63]}
  - {<<: *narrow, case: ["precision/split/forward/f16/*", "cudnn/narrow-sums-matmul/*"], variant: engine0}

  - case: ["precision/factors/*/*f16/*", "cudnn/early-rounding/*"]
    status: imprecise
    when: *library
    reason: "early-rounding: rounds the sum to the output dtype before it adds beta times the old output"

  - case: "*/backward_bias/f32/*"
    variant: engine1
    status: unstable
    when: *library
    reason: "unstated-nondeterminism: the last bits vary between runs, with no such note"
