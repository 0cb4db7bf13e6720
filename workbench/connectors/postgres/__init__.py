"""PostgreSQL, through psycopg. Rows travel by COPY."""
