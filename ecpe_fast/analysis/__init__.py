"""What predictions add up to: scores, comparisons and themes."""
