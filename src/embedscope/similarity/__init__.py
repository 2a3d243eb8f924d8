"""The similarity study: which distances between sentence vectors follow human scores."""
