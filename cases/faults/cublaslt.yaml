# Small cases on which cuBLASLt's algorithms fail. docs/findings.md describes each, under the same name.
defaults: {op: matmul, tags: [gate, faults]}
cases:
  - {name: split-k, dtype: bf16, out_dtype: f32, x: [128, 1032], y: [128, 1032], transpose_y: true}
  - {name: split-k-smallest, dtype: bf16, x: [1, 8], y: [8, 8]}
  - {name: empty-batch, x: [0, 16, 32], y: [32, 24]}
  - {name: vast-vector, dtype: f16, x: [3, 16, 48], y: [48, 1], activation: gelu_tanh, strides: {y: [45691392, 1]}}
