# Kernels that pad both sides alike, every axis alike, or never by more than the filter.
defaults:
  direction: [forward, backward_data, backward_weight]
  dtype: [f32, f16, bf16]
  layout: [channels_first, channels_last]
  batch: 2
  in_channels: 8
  out_channels: 8
  filter: 3
  tags: [gate]
cases:
  - {name: same-stride-2, input: [8, 8], stride: 2, padding: same, tags: [smoke, gate]}
  - {name: every-side, input: [6, 7], padding: [[0, 1], [2, 3]], tags: [smoke, gate]}
  - {name: cropped, input: [9, 8], padding: [[-1, 0], [1, -2]], tags: [smoke, gate]}
  - &unequal {name: unequal, direction: [forward, backward_data], input: [7, 7],
     sweep: {padding: [[[1, 0], [1, 0]], [[0, 2], [0, 2]], [[2, 1], [0, 0]]], stride: [1, 2]}}
  - {<<: *unequal, direction: backward_weight, dtype: f16}
  - {name: per-axis, input: [6, 9], sweep: {padding: [[0, 2], [2, 1]]}}
  - {name: wider-than-filter, input: [5, 5], sweep: {padding: [3, 5], stride: [1, 2]}}
  - {name: pointwise, input: [6, 6], filter: 1, sweep: {padding: [1, 2]}}
  - {name: even-filter, input: [9, 9], padding: same, sweep: {filter: [2, 4]}}
  - {name: dilated, input: [10, 10], stride: 2, dilation: 2, sweep: {padding: [same, same_undilated]}}
  - &causal {name: causal, direction: [forward, backward_data], input: [40], filter: 4, sweep: {padding: [[[3, 0]], [[0, 3]]]}}
  - {<<: *causal, direction: backward_weight, dtype: f32}
  - {name: volume, input: [4, 5, 6], sweep: {padding: [same, [[0, 1], [1, 0], [2, 1]]], stride: [1, 2]}}
  - {name: depthwise, groups: 8, input: [8, 8], stride: 2, padding: same}
  - {name: other-dtypes, dtype: [f64, tf32, e4m3, i8], in_channels: 16, out_channels: 16, input: [6, 7], padding: [[0, 1], [2, 1]]}

  # Outside the gate, for their time: they repeat a stray read that the gate finds, and each one costs two restarts.
  - {<<: *unequal, direction: backward_weight, dtype: [f32, bf16], tags: []}
  - {<<: *causal, direction: backward_weight, dtype: [f16, bf16], tags: []}
