steps:
  a: {type: wait, duration: 0s}
