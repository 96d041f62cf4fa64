# Strides and dilations: above the filter or the input, both at once, and inputs that no window reaches.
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
  - {name: per-axis, input: [11, 13], stride: [3, 2], dilation: [1, 2], padding: 1, tags: [smoke, gate]}
  - {name: unreached, input: [9, 9], filter: 2, stride: 4, tags: [smoke, gate]}
  - {name: both, input: [14, 14], padding: 2, sweep: {stride: [2, 3], dilation: [2, 3]}}
  - {name: above-filter, input: [12, 12], sweep: {filter: [1, 2], stride: [2, 3, 5]}}
  - {name: above-input, input: [4, 4], padding: 1, stride: 7}
  - {name: atrous, input: [9, 9], sweep: {dilation: [4, 12]}, padding: same}
  - {name: one-axis, input: [14, 14], sweep: {filter: [[7, 1], [1, 7]], stride: [[3, 1], [1, 3]]}}
  - {name: patches, input: [16, 16], in_channels: 3, filter: 8, stride: 8}
  - {name: far-taps, input: [1100], filter: 2, dilation: 512}
  - {name: line, input: [71], padding: 1, sweep: {stride: [2, 3], dilation: [1, 2]}}
  - {name: volume, input: [7, 8, 9], padding: 1, sweep: {stride: [2, [1, 2, 3]], dilation: [1, [2, 1, 2]]}}
  - {name: transposed, op: conv_transpose, input: [5, 5], stride: 2, padding: 1, sweep: {output_padding: [0, 1]}, bias: [false, true]}
  - {name: four-axes, input: [3, 4, 5, 6], in_channels: 3, out_channels: 2, filter: 2, stride: [1, 2, 1, 2], padding: 1, tags: [smoke, gate]}
  - {name: other-dtypes, dtype: [f64, tf32, e4m3, i8], in_channels: 16, out_channels: 16, input: [9, 11], stride: [4, 2], dilation: [1, 2]}
