"""The Dialect type, and the code that writes expressions and relations as SQL in any dialect."""
