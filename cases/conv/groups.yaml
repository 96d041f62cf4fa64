# Group offsets: few channels in a group, odd counts of groups, and a bias that differs between them.
defaults:
  direction: [forward, backward_data, backward_weight]
  dtype: [f32, f16, bf16]
  layout: &layouts [NCHW, NHWC, GNHWC-GKYXC-GNHWK]
  batch: 2
  input: [7, 7]
  filter: 3
  padding: 1
  tags: [gate]
cases:
  - {name: odd, groups: 3, in_channels: 6, out_channels: 15, bias: [false, true], tags: [smoke, gate]}
  - {name: narrow, in_channels: 32, out_channels: 32, sweep: {groups: [2, 4, 8, 16]}}
  - &depthwise {name: depthwise, groups: 8, in_channels: 8, out_channels: 8, layout: [NCHW, NHWC],
     sweep: {filter: [1, 3, 5, 7], stride: [1, 2]}}
  - {name: depthwise-odd, groups: 7, in_channels: 7, sweep: {out_channels: [7, 14, 21]}}
  - {name: one-output-each, groups: 5, in_channels: 20, out_channels: 5}
  - {name: single-pixel, groups: 2, in_channels: 4, out_channels: 16, input: [1, 1], filter: 1, padding: 0}
  - {name: volume, groups: 3, in_channels: 12, out_channels: 6, input: [3, 4, 5], layout: [NCDHW, NDHWC]}
  - {name: bias-gradient, direction: backward_bias, groups: 3, in_channels: 3, out_channels: 15, tags: [smoke, gate]}
  - {name: line, groups: 3, in_channels: 6, out_channels: 9, input: [19], layout: [NCW, NWC], bias: [false, true]}
  - {name: other-dtypes, dtype: [f64, tf32, e4m3, i8], groups: 3, in_channels: 48, out_channels: 48, input: [4, 4], layout: [NCHW, NHWC]}
  - {name: depthwise-bias-gradient, direction: backward_bias, groups: 8, in_channels: 8, sweep: {out_channels: [8, 16, 24, 40]}}

  # Outside the gate, for their time: many engines launch once per group.
  - {<<: *depthwise, layout: GNHWC-GKYXC-GNHWK, tags: []}
  - {<<: *depthwise, name: depthwise-wide, groups: 24, in_channels: 24, out_channels: 24, layout: *layouts, tags: []}
