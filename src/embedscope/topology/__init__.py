"""Point clouds, their persistence diagrams, and distances between diagrams.

A Numba kernel calls only kernels of its own file. Numba's cache watches that one file, so a call
across files would keep running the old code after an upgrade.
"""
