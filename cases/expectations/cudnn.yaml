# What cuDNN 9.14 and 9.19 fail on Hopper. docs/findings.md explains each entry under the name that starts its reason.
# A pattern such as engine47* takes in all of that engine's knobs. A wrong result shows in most checks, so its entry has them all.
known:
  - case: "*"
    has: [weight-gradient, unequal-padding]
    variant: [engine1, "engine1-*", engine4, "engine4-*", "engine18*", "engine20*"]
    status: [wrong, memory, unstable]
    check: &every [signs, wide, cancel, full, real, special, range, stale, repeat, pages]
    when: &library {backend: cudnn, capability: "9.0", cudnn: "9.1[49].*"}
    reason: "unequal-padding: wrong weight gradients, and reads past the output gradient"

  - case: "*"
    has: [input-gradient, unequal-padding]
    variant: "engine50*"
    status: [wrong, memory, unstable]
    check: *every
    when: *library
    reason: "unequal-padding-writes: wrong input gradients, and writes past them"

  - case: "*"
    has: [weight-gradient, groups]
    status: memory
    check: *every
    cause: [writes past the output, "touches memory past the end of *"]
    when: *library
    reason: "group-overrun: writes the weight gradient of one group too many"

  - case: ["*/out_dtype=i32*", "*/u8-i8/*"]
    has: [forward-conv, integer-result]
    variant: [engine0, "engine0-*", "engine28*"]
    status: wrong
    check: *every
    when: *library
    reason: "integer-alpha: an i32 output is multiplied by the bits of the float alpha"

  - &lost-infinity
    case: "*"
    has: [forward-conv, fused]
    variant: "engine32*"
    status: wrong
    check: [special, range]
    cause: [swallows NaN or infinity, mishandles results that overflow]
    when: *library
    reason: "lost-infinity: gives 0 where the answer is infinite"
  - {<<: *lost-infinity, has: forward-conv, lacks: fused, variant: "engine47*"}

  - &misaligned-fusion
    case: "*"
    has: [input-gradient, bias, offset]
    variant: [engine4, "engine4-*"]
    status: wrong
    check: *every
    when: *library
    reason: "misaligned-fusion: accepts tensors that are not aligned to 16 bytes, and gives wrong values"
  - {<<: *misaligned-fusion, has: [forward-conv, fused, offset]}

  - case: ["*vast-result*", "*gapped-result*", "cudnn/gapped-fusion/*"]
    has: [forward-conv, fused]
    variant: [engine4, "engine4-*", engine7, "engine7-*"]
    status: [wrong, memory]
    check: *every
    when: *library
    reason: "gapped-fusion: writes the result's rows side by side, whatever their stride"

  - &tanh-gelu
    case: "*"
    has: [matmul, gelu]
    variant: &engine0 [engine0, "engine0-*"]
    status: wrong
    check: *every
    cause: [computes another activation, wrong values]
    when: *library
    reason: "tanh-gelu: computes GELU's tanh form where the exact one is asked for"
  - {<<: *tanh-gelu, status: imprecise, cause: "has an activation that is good to * bits"}

  - case: "*"
    has: [matmul, beta, one-result]
    variant: *engine0
    status: wrong
    check: *every
    when: *library
    reason: "ignored-factor: adds the old output of a 1 by 1 matmul without multiplying it by beta"

  - case: ["*batch*one-row+one-column*", "cudnn/batched-addend/*"]
    has: [matmul, beta, fused]
    variant: *engine0
    status: [wrong, unstable]
    check: *every
    when: *library
    reason: "batched-addend: a batch of 1 by 1 results with an addend is wrong"

  - case: "*/f32/*out_dtype=*f16*"
    has: [matmul, 16-bit-result]
    variant: *engine0
    status: [memory, wrong]
    check: *every
    when: *library
    reason: "narrowed-result: writes f32 values into a 16-bit result, and past its end"

  - case: ["*one-row+one-column*block-scales*", "cudnn/scaled-vector/*"]
    has: [matmul, one-result]
    variant: "engine7*"
    status: [crash, memory]
    check: *every
    when: *library
    reason: "scaled-vector: crashes on a 1 by 1 result with block scales"

  - case: "*/f64/*"
    has: forward-conv
    variant: "engine2-k2=[78]*"
    status: crash
    check: [variant, prepare, signs, wide]
    when: *library
    reason: "tile-knob: the process crashes under the last values of the knob TILE_SIZE"

  - case: "*/f64/*"
    has: forward-conv
    variant: "engine2-k2=5-k3=1"
    status: error
    check: *every
    when: *library
    reason: "texture-f64: accepts TILE_SIZE 5 with USE_TEX, and refuses them when it runs"

  - case: "cudnn/padding-query/*"
    variant: "candidate*"
    status: crash
    check: variant
    when: *library
    reason: "padding-query: the process crashes while the engines are listed"

  - case: "cudnn/vast-batch-stride/*"
    variant: *engine0
    status: error
    check: *every
    when: *library
    reason: "vast-batch-stride: accepts a stride of 2^32, and fails when it runs"

  - case: "*f16/*"
    has: weight-gradient
    variant: ["engine1-*k3=1*", "engine20-*k3=1*"]
    status: wrong
    check: *every
    when: *library
    reason: "texture-knob: wrong 16-bit weight gradients under the knob USE_TEX"

  - case: "*/f32/*"
    has: [weight-gradient, offset]
    variant: "engine67*"
    status: crash
    check: &first-two [signs, wide]
    when: *library
    reason: "misaligned: accepts a tensor that is aligned to one element, and crashes on it"

  - case: "*"
    has: [forward-conv, offset-bias]
    variant: ["engine10*", "engine23*", "engine3[23]*", "engine41*", "engine51*"]
    status: crash
    check: *first-two
    when: *library
    reason: "misaligned-bias: accepts a bias that is aligned to one element, and crashes on it"

  - &refused
    case: "*"
    has: [forward-conv, fused, offset]
    variant: ["engine10*", "engine2[369]*", "engine3[23]*", "engine41*"]
    status: error
    check: *every
    when: *library
    reason: "misaligned-refused: accepts an alignment, and refuses it when it runs"
  # Where each group is a call, the later ones may start off an aligned address.
  - {<<: *refused, has: [forward-conv, fused, groups]}

  - case: "*"
    has: [matmul, offset]
    variant: *engine0
    status: error
    check: *every
    when: *library
    reason: "misaligned-matmul: accepts an alignment, and fails inside cuBLASLt when it runs"

  - &empty
    case: "*"
    has: [matmul, empty]
    variant: *engine0
    status: error
    check: *every
    when: *library
    reason: "empty-matmul: accepts an axis of length 0, and then divides by it or fails"
  # The process may die before the variant has a name.
  - {<<: *empty, variant: ["candidate*", engine0, "engine0-*"], status: crash, check: [variant, prepare]}
  - {<<: *empty, variant: "engine7*"}
  - {<<: *empty, variant: [engine1, "engine1-*"], status: memory, reason: "empty-sum: reads an operand that has no elements"}

  - case: "*"
    has: shared-matrix
    variant: *engine0
    status: [wrong, memory]
    check: *every
    when: {<<: *library, cudnn: "9.14.*"}
    reason: "broadcast-reads: steps through a matrix that the batch shares, and past its end"

  - &transform
    case: "*"
    has: forward-conv
    variant: [engine4, "engine4-*", "engine13*"]
    status: imprecise
    check: *every
    when: *library
    reason: "unstated-transform: inexact on small integers, with no FFT or Winograd note"
  - {<<: *transform, has: input-gradient, variant: [engine5, "engine5-*"]}
  - {<<: *transform, has: weight-gradient, variant: [engine4, "engine4-*", "engine17*"]}
  # On these long sums, Assay does not put the same errors down to rounding.
  - <<: *transform
    case: ["precision/many-positions/*f16/*", "grid/positions/*f16/*", "vision/vae-out/*f16/*"]
    has: weight-gradient
    variant: "engine17*"
    status: wrong
  # A transform's sums also overflow sooner.
  - &overflow {<<: *transform, status: wrong, check: range, cause: overflows}
  - {<<: *overflow, has: input-gradient, variant: [engine5, "engine5-*"]}
  - {<<: *overflow, has: weight-gradient, variant: [engine4, "engine4-*", "engine17*"]}
  # Its rounding errors show among f16's subnormals too.
  - {<<: *overflow, case: "tails/positions/*/f16/*input=1x1", has: weight-gradient, variant: engine17, cause: gets some values wrong}

  - case: "*"
    has: [forward-conv, bias]
    variant: ["engine2[69]*", "engine33*"]
    status: imprecise
    check: *every
    when: *library
    reason: "shifted-bias: adds a bias that is too large by half a step of TF32"

  - case: "*/f32/*"
    has: matmul
    variant: *engine0
    status: imprecise
    check: *every
    when: *library
    reason: "unstated-tf32: an f32 matmul keeps 11 bits of its inputs, with no tensor-core note"

  - &narrow
    case: "*"
    has: [weight-gradient, 16-bit-result]
    variant: ["engine37*", "engine47*", "engine61*"]
    status: imprecise
    check: *every
    cause: ["keeps sums in * bits", "accumulates in * bits"]
    when: *library
    reason: "narrow-sums: partial sums pass through the output dtype, with no reduced-precision note"
  - {<<: *narrow, status: wrong, check: range, cause: overflows}
  # Other knobs get only `signs`, which alone does not put these errors down to rounding.
  - {<<: *narrow, case: "tails/batch-with-beta/*", variant: "engine47-*", status: wrong, check: signs, cause: wrong values}
  - {<<: *narrow, has: [input-gradient, 16-bit-result], variant: [engine2, "engine2-*", "engine63*"]}
  - {<<: *narrow, has: [matmul, 16-bit-result], lacks: short-sum, variant: *engine0}

  - case: "*/f32/*"
    has: bias-gradient
    variant: [engine1, "engine1-*"]
    status: unstable
    check: repeat
    when: *library
    reason: "unstated-nondeterminism: the last bits vary between runs, with no such note"
