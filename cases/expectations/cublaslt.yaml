# What cuBLASLt 13.1 fails on an H100. docs/findings.md explains each entry under the name that starts its reason.
known:
  - case: "*f16/*"
    variant: "algo66-*-split*"
    status: wrong
    when: &library {backend: cublaslt, device: "*H100*", cublaslt: "13.1.*"}
    reason: "split-k: drops the last terms of a sum that its splits do not share evenly"

  - case: ["tails/rows/backward_y/*f16/*x=7x64", "tails/columns/backward_x/*f16/*y=64x15", "cublaslt/split-k-smallest/*",
           "cublaslt/early-rounding/*"]
    variant: "algo66-*-split16-*"
    status: [crash, timeout, unstable]
    when: *library
    reason: "split-k-smallest: crashes or hangs with more splits than terms"

  - case: "*/empty-*"
    variant: ["algo10-*", "algo11*", "algo16*"]
    status: error
    when: *library
    reason: "empty-result: accepts a result with no elements, and fails when it runs"

  - case: ["*/*f16/*bias=true*", "cublaslt/early-rounding-bias/*"]
    variant: ["algo13-*-split*", "algo2[134]-*"]
    status: imprecise
    when: *library
    reason: "early-rounding-bias: rounds the sum to the output dtype before it adds the bias"

  - case: ["*f16/*beta=1*", "cublaslt/early-rounding/*", "reported/NVIDIA.cutlass.2121/*"]
    variant: "algo66-*"
    status: imprecise
    when: *library
    reason: "early-rounding: rounds the sum to the output dtype before it adds beta times the old output"
