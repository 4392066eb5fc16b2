"""What the reader of tables in text has learned."""
