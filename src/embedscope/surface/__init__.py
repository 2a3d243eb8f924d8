"""The surface study: what vectors know of their own spelling."""
