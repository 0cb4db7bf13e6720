"""The panels are the tree and the tabs under the canvas. A tab is imported and mounted when it is first shown."""
