# Tile tails: sizes one either side of a tile, on each axis in turn.
defaults:
  direction: [forward, backward_data, backward_weight]
  dtype: [f32, f16, bf16]
  layout: [channels_first, channels_last]
  in_channels: 8
  out_channels: 8
  input: [6, 6]
  filter: 3
  padding: 1
  tags: [gate]
cases:
  - {name: odd, batch: 3, in_channels: 5, out_channels: 9, input: [5, 11], tags: [smoke, gate]}
  - {name: in-channels, sweep: {in_channels: [1, 3, 15, 17, 33, 63, 72, 129]}}
  - {name: out-channels, sweep: {out_channels: [1, 7, 17, 31, 65, 120, 136]}}
  - {name: positions, sweep: {input: [[1, 1], [1, 127], [3, 43], [15, 17], [33, 8]]}}
  - {name: batch, sweep: {batch: [7, 31, 33]}}
  - {name: pointwise, filter: 1, padding: 0, input: [9, 15], sweep: {in_channels: [56, 264], out_channels: [24, 129]}}
  - {name: five-taps, filter: 5, padding: 2, sweep: {input: [[8, 10], [19, 17]]}}
  - {name: line, sweep: {input: [[31], [129]]}}
  - {name: volume, in_channels: 9, out_channels: 17, input: [3, 5, 9]}
  - {name: five-tap-volume, dtype: [f32, f16], input: [6, 6, 6], filter: 5, padding: 1}
  - {name: batch-with-beta, direction: backward_weight, batch: 33, beta: 0.5}
  - {name: other-dtypes, dtype: [f64, tf32, e4m3, i8], in_channels: 48, input: [3, 11], sweep: {out_channels: [15, 80]}}
  - {name: bias-gradient, direction: backward_bias, batch: 3, sweep: {out_channels: [1, 7, 33, 129], input: [[1, 11], [19, 9], [43, 3]]}}
