"""`rowmill mcp`: tools with which an assistant reads, steers and saves tables."""
