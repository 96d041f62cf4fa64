# Arithmetic: every dtype, long sums, and what follows the sum.
defaults:
  direction: [forward, backward_data, backward_weight]
  layout: [channels_first, channels_last]
  batch: 2
  in_channels: 32
  out_channels: 32
  input: [6, 6]
  filter: 3
  padding: 1
  tags: [gate]
cases:
  - {name: dtypes, dtype: [f64, f32, tf32, f16, bf16, e4m3, e5m2, i8, u8, i32], in_channels: 16, out_channels: 16, tags: [smoke, gate]}
  - {name: wide-output, dtype: [f16, bf16, i8, e4m3], out_dtype: f32}
  - {name: quantised, direction: forward, dtype: [i8, {x: u8, w: i8}], out_dtype: [i8, i32], bias: [false, true], sweep: {activation: [none, relu]}}
  - {name: factors, dtype: [f64, f32, f16, bf16], in_channels: 8, out_channels: 8, sweep: {alpha: [1, 0.3], beta: [1, -1.7]}}
  - {name: fused, direction: forward, dtype: [f32, f16, bf16], in_channels: 8, out_channels: 8, bias: true,
     sweep: {activation: [none, relu], beta: [0, 1]}, tags: [smoke, gate]}
  - &many {name: many-channels, dtype: bf16, batch: 1, in_channels: 1024, out_channels: 1024, input: [3, 3]}
  - {name: many-positions, direction: [backward_weight, backward_bias], dtype: [f32, f16, bf16], in_channels: 8, out_channels: 8,
     sweep: {batch: [1, 8], input: [[112, 112]]}}
  - &long {name: long-filter, direction: [forward, backward_weight], dtype: [f32, f16], in_channels: 1, out_channels: 8,
     input: [4000], filter: 1025, padding: 0}

  # Outside the gate, for their time.
  - {<<: *many, dtype: [f32, f16], tags: []}
  - {<<: *long, direction: backward_data, tags: []}
