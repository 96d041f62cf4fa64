# Grid limits: one axis at 65,535, 65,536 and 65,537.
defaults:
  direction: [forward, backward_data, backward_weight]
  dtype: [f32, f16]
  layout: [channels_first, channels_last]
  in_channels: 1
  out_channels: 1
  input: [2, 2]
  filter: 1
  tags: [gate]
cases:
  # With one channel the layouts hold the same bytes, so the gate takes one of them.
  - &batch {name: batch, batch: 65537, layout: channels_first}
  - {<<: *batch, layout: channels_last, tags: []}
  - {name: batch-at-the-limit, sweep: {batch: [65535, 65536]}, tags: []}
  - {name: in-channels, in_channels: 65537}
  - {name: out-channels, out_channels: 65537}
  # Outside the gate: an engine that launches once per group takes minutes over these.
  - {name: groups, groups: 65537, in_channels: 65537, out_channels: 65537, tags: []}
  - &positions {name: positions, filter: [3, 3], padding: 1, layout: channels_last, sweep: {input: [[65537, 1], [1, 65537]]}}
  - {<<: *positions, layout: channels_first, tags: []}
  - {name: bf16, dtype: bf16, batch: 65537, input: [1, 1]}
  - {name: bias-gradient, direction: backward_bias, input: [1, 1], sweep: {batch: [65537], out_channels: [1, 2]}}
