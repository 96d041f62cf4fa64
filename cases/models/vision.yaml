# Layers of image models, at a small batch: the shapes that libraries tune hardest.
defaults:
  direction: [forward, backward_data, backward_weight]
  dtype: [f32, f16, bf16]
  layout: [NCHW, NHWC]
  batch: 2
  filter: 3
  padding: 1
  tags: [gate]
cases:
  - {name: resnet-stem, in_channels: 3, out_channels: 64, input: [224, 224], filter: 7, stride: 2, padding: 3, batch: 1}
  - {name: resnet-3x3, in_channels: 64, out_channels: 64, input: [56, 56]}
  - {name: resnet-down, in_channels: 128, out_channels: 256, input: [28, 28], stride: 2}
  - {name: resnet-expand, in_channels: 256, out_channels: 1024, input: [14, 14], filter: 1, padding: 0}
  - {name: resnet-shortcut, in_channels: 512, out_channels: 1024, input: [28, 28], filter: 1, stride: 2, padding: 0}
  - {name: resnext, groups: 32, in_channels: 128, out_channels: 128, input: [28, 28]}
  - {name: mobilenet-stem, in_channels: 3, out_channels: 32, input: [224, 224], stride: 2, padding: same, batch: 1}
  - &mobilenet {name: mobilenet-depthwise, dtype: f16, groups: 144, in_channels: 144, out_channels: 144, input: [56, 56], stride: 2, padding: same}
  - {name: mobilenet-project, in_channels: 144, out_channels: 24, input: [28, 28], filter: 1, padding: 0}
  - {name: convnext-stem, in_channels: 3, out_channels: 96, input: [224, 224], filter: 4, stride: 4, padding: 0}
  - &convnext {name: convnext-depthwise, dtype: bf16, groups: 96, in_channels: 96, out_channels: 96, input: [56, 56], filter: 7, padding: 3, batch: 1}
  - {name: vae-down, in_channels: 128, out_channels: 128, input: [64, 64], stride: 2, padding: [[0, 1], [0, 1]], batch: 1}
  - {name: vae-out, in_channels: 128, out_channels: 3, input: [64, 64], batch: 1}

  # What follows the sum, over many tiles and an odd batch.
  - &block {name: resnet-residual, direction: forward, dtype: f16, batch: 5, in_channels: 64, out_channels: 64, input: [28, 28],
     bias: true, addend: true, beta: 1, activation: relu}
  - {<<: *block, name: resnet-int8, dtype: i8, layout: NHWC, addend: false, beta: 0}
  - {name: summed-gradients, direction: [backward_data, backward_weight], dtype: bf16, layout: NHWC, batch: 5, in_channels: 64,
     out_channels: 64, input: [28, 28], beta: 1}

  # Outside the gate, for their time.
  - {<<: *mobilenet, dtype: [f32, bf16], tags: []}
  - {<<: *convnext, dtype: [f32, f16], tags: []}
  - {name: convnext-deep, groups: 384, in_channels: 384, out_channels: 384, input: [14, 14], filter: 7, padding: 3, tags: []}
  - {name: vae-middle, in_channels: 512, out_channels: 512, input: [64, 64], batch: 1, tags: []}
