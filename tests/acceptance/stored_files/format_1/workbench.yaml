format: 1
connections:
  here: {type: files, path: .}
  out: {type: files, path: out}
history: {keep: 36500d}
