"""Results as files: pages, tables and summaries. Nothing here computes a result."""
