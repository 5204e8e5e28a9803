"""The background passes: the review, expectations and the curator, and the worker that runs them."""
