"""Forms are generated from the models that declare the files."""
