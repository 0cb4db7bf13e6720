"""Forms, generated from the models that declare the files."""
