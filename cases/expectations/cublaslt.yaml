# What cuBLASLt 13.1 fails on Hopper. docs/findings.md explains each entry under the name that starts its reason.
known:
  - case: "*f16/*"
    has: short-tail
    variant: "algo66-*-split*"
    status: wrong
    check: &every [signs, wide, cancel, full, real, special, range, stale, repeat, pages]
    when: &library {backend: cublaslt, capability: "9.0", cublaslt: "13.1.*"}
    reason: "split-k: drops the last terms of a sum that its splits do not share evenly"

  - case: "*f16/*"
    has: [short-sum, short-tail]
    variant: "algo66-*-split*"
    status: [crash, timeout, unstable]
    check: *every
    when: *library
    reason: "split-k-smallest: crashes or hangs with more splits than terms"

  - case: "*/empty-batch/*"
    has: empty
    status: memory
    check: *every
    cause: [writes past the output, "touches memory past the end of *"]
    when: *library
    reason: "empty-batch: multiplies one pair of matrices where the batch count is 0"

  - case: ["*one-column*vast-operand*", "cublaslt/vast-vector/*"]
    variant: "algo13-*"
    status: [crash, memory]
    check: *every
    when: *library
    reason: "vast-vector: reads far outside a vector whose offsets pass 2^31 elements"
