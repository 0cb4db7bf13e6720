"""The tabs under the canvas. Each is imported and mounted when it is first shown."""
