"""What the catalogue's forms are written with: templates, constants, type names and text comparison per engine."""
