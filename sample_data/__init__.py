"""The workspace that `workbench demo` copies: a made-up wholesaler of coffee and café supplies."""
