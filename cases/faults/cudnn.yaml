# Small cases on which cuDNN's engines fail. docs/findings.md describes each, under the same name.
defaults: {in_channels: 8, out_channels: 8, batch: 2, input: [6, 6], filter: 3, tags: [gate, faults]}
cases:
  - {name: unequal-padding, direction: backward_weight, input: [8, 8], stride: 2, padding: same}
  - {name: unequal-padding-causal, direction: backward_weight, input: [40], filter: 4, padding: [[0, 3]]}
  - {name: unequal-padding-reads, direction: backward_weight, dtype: bf16, batch: 1, in_channels: 1, out_channels: 16,
     input: [11, 8], filter: 1, padding: [[0, 0], [1, 0]]}
  - {name: unequal-padding-writes, direction: backward_data, input: [6, 7], padding: [[0, 1], [2, 3]]}
  - {name: integer-alpha, dtype: i8, out_dtype: i32, layout: NHWC, in_channels: 32, out_channels: 32, padding: 1}
  - {name: lost-infinity, batch: 1, in_channels: 1, out_channels: 2, input: [1, 1], filter: 1}
  - {name: ignored-factor, op: matmul, x: [1, 1], y: [1, 1], beta: 2, addend: true}
  - {name: misaligned, direction: backward_weight, layout: NHWC, padding: 1, offset: {x: 1}}
  - {name: misaligned-bias, padding: 1, bias: true, offset: {bias: 1}}
  - {name: unstated-transform, direction: backward_weight, batch: 1, in_channels: 1, out_channels: 1, input: [3, 3]}
  - {name: unstated-tf32, op: matmul, x: [2, 2], y: [2, 2]}
  - {name: narrow-sums, direction: backward_weight, dtype: bf16, layout: NWC, groups: 3, in_channels: 6, out_channels: 9,
     input: [19], padding: 1}
  - {name: narrow-sums-data, direction: backward_data, dtype: f16, batch: 1, input: [129], padding: 1}
  - {name: narrow-sums-matmul, op: matmul, dtype: f16, x: [4, 2064], y: [4, 2064], transpose_y: true}
  - {name: unstated-nondeterminism, direction: backward_bias, layout: NHWC, in_channels: 4, out_channels: 4, input: [16, 16], filter: 1}
  - {name: misaligned-refused, layout: NHWC, in_channels: 2, out_channels: 5, input: [7, 7], padding: 1, bias: true, offset: {out: 2}}
  - {name: misaligned-matmul, op: matmul, x: [16, 32], y: [24, 32], transpose_y: true, offset: {x: 1}}
  - {name: empty-matmul, op: matmul, x: [0, 32], y: [32, 24]}
  - {name: broadcast-reads, op: matmul, x: [3, 16, 32], y: [32, 24]}
  - {name: group-overrun, direction: backward_weight, dtype: f16, batch: 1, groups: 17, in_channels: 68, out_channels: 68,
     input: [1, 1], filter: 1}
  - {name: misaligned-fusion, direction: backward_data, layout: NWC, batch: 1, in_channels: 16, out_channels: 16, input: [6],
     bias: true, offset: {out: 2, bias: 2}}
  - {name: tanh-gelu, op: matmul, dtype: f16, x: [48, 128], y: [64, 128], transpose_y: true, activation: gelu}
  - {name: shifted-bias, dtype: bf16, batch: 1, in_channels: 1, out_channels: 1, input: [3], filter: 1, padding: 1, bias: true}
  # This one needs --variants engine1-k2=0-k3=1.
  - {name: texture-knob, direction: backward_weight, dtype: bf16, batch: 1, in_channels: 1, out_channels: 1, input: [1, 1],
     filter: 1}
  - {name: gapped-fusion, dtype: i8, layout: NHWC, batch: 1, in_channels: 16, out_channels: 16, input: [3, 4], filter: 1,
     padding: [0, 1], beta: 1, addend: true, strides: {out: [384, 1, 128, 16]}}
  - {name: batched-addend, op: matmul, dtype: bf16, x: [8, 1, 41], y: [8, 41, 1], beta: 1, addend: true}
  - {name: narrowed-result, op: matmul, x: [16, 48], y: [32, 48], transpose_y: true, out_dtype: f16}
  - {name: empty-sum, op: matmul, x: [16, 0], y: [0, 24]}
  - {name: scaled-vector, op: matmul, dtype: e5m2, out_dtype: i32, x: [1, 272], y: [272, 1], scale_x: [1, 128], scale_y: [128, 128],
     beta: 1}
  # This one needs --variants engine2-k2=8-k3=0.
  - {name: tile-knob, dtype: f64, batch: 1, in_channels: 1, out_channels: 1, input: [1, 1], filter: 1}
  - {name: vast-batch-stride, direction: backward_data, in_channels: 1, out_channels: 1, input: [1, 1], filter: 1,
     strides: {x: [4294967296, 1, 1, 1]}}

  # Outside the gate: only a hunt has shown these. The second needs --variants engine2-k2=5-k3=1.
  - {name: padding-query, direction: backward_weight, batch: 1, in_channels: 1, out_channels: 1, input: [1, 1], filter: [1, 2],
     padding: [[0, 0], [0, 1]], tags: [faults]}
  - {name: texture-f64, dtype: f64, batch: 1, in_channels: 1, out_channels: 1, input: [1, 1], filter: 1, tags: [faults]}
