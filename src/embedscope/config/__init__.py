"""Settings, the built-in catalogue, and the plan of work that follows from them."""
