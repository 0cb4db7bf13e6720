"""From relations to SQL: one builder, and what each engine can do."""
