# Quantised convolution. Padding stands for the zero point, and not for a stored 0.
defaults:
  dtype: [u8, {x: u8, w: i8}]
  layout: [NCHW, NHWC]
  batch: 2
  in_channels: 6
  out_channels: 10
  input: [7, 5]
  filter: 3
  padding: 1
  zero_x: tensor
  tags: [gate]
cases:
  - {name: integer, out_dtype: i32, sweep: {zero_w: [none, channel]}}
  - &linear {name: requantised, scale_x: tensor, scale_w: channel, zero_w: tensor, bias: accumulator, scale_out: tensor, zero_out: tensor}
  - {<<: *linear, name: requantised-relu, dtype: i8, layout: NHWC, activation: relu, tags: [smoke, gate]}
  - {<<: *linear, name: grouped, dtype: u8, groups: 2, zero_w: channel, stride: 2, dilation: [2, 1], padding: [[0, 2], [1, 0]]}
  - {<<: *linear, name: depthwise, dtype: u8, groups: 6, out_channels: 6}
  - {<<: *linear, name: 1d, layout: NCW, input: [9]}
  - {<<: *linear, name: 3d, layout: NDHWC, input: [4, 3, 5]}
  - {<<: *linear, name: many-channels, layout: NHWC, out_channels: 272, zero_w: channel}
  - {name: long-sum, layout: NHWC, out_dtype: i32, in_channels: 512, out_channels: 4, input: [4, 4]}
  - {name: dequantised, dtype: {x: u8, w: i8}, out_dtype: f32, scale_x: tensor, scale_w: channel, bias: true}
  - {name: four-bit-weights, dtype: {x: f16, w: u4, scale_w: f16}, in_channels: 5, zero_x: none, scale_w: channel, zero_w: channel}
  - {name: fp8, dtype: e4m3, out_dtype: e4m3, layout: NHWC, in_channels: 16, out_channels: 16, zero_x: none, scale_x: tensor, scale_w: tensor,
     scale_out: tensor}
