"""The sizes of cloud that are refused. The config checks them too, so there are no imports."""

# The most points in a cloud: for alpha by the cloud's dimension, for Rips by the homology.
ALPHA_POINTS = {1: 100_000, 2: 100_000, 3: 100_000, 4: 10_000, 5: 4096, 6: 512}
RIPS_POINTS = {0: 4096, 1: 4096, 2: 1024}


def check_cloud_size(points: int, dimension: int, homology: int, filtration: str) -> None:
    """Refuse a cloud whose complex would outgrow an ordinary computer."""
    if filtration == "rips":
        most, case = RIPS_POINTS[homology], f"Rips in homology {homology}"
    elif dimension in ALPHA_POINTS:
        most, case = ALPHA_POINTS[dimension], f"alpha in {dimension} dimensions"
    else:
        raise ValueError(
            f"alpha takes {max(ALPHA_POINTS)} dimensions at most, but a cloud has {dimension}: "
            'use filtration="rips"'
        )
    if points > most:
        raise ValueError(
            f"{case} takes {most:,} points at most, but a cloud has {points:,}: "
            "use a longer stride or a smaller cloud"
        )
